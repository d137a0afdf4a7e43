"""Makes the kernel of a Cinco lesson forgiving, even if its first cell is skipped.

Cinco installs this among its environment's IPython startup files. It does nothing in a kernel that
belongs to any other notebook, or to none.
"""


def _prepare_lesson() -> None:
    import os
    from pathlib import Path

    from IPython import get_ipython

    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))  # Jupyter's server sets it
    if notebook.is_file() and b"from cinco.ui.notebook import" in notebook.read_bytes():
        get_ipython().extension_manager.load_extension("cinco.ui.notebook.shell")


_prepare_lesson()
del _prepare_lesson  # a startup file runs among the user's own names
