"""What makes a kernel forgiving: answers need no quotes, and a cell run too early is told so.

This is also an IPython extension, which `notebooks/ipython_startup.py` loads into a lesson's
kernel so that even the first cell may be skipped.
"""

import os
import sys
from typing import Any

from cinco.core.texts import LANGUAGES, text
from cinco.game.scenes import READER, paper
from cinco.ui.notebook.answers import quote_answer


def prepare() -> bool:
    """Make the kernel that runs this forgiving, in the reader's language. Say if there is one."""
    shell = running_shell()
    if shell is None:
        return False
    _forgive(shell, [READER.language])
    return True


def load_ipython_extension(shell: Any) -> None:
    """Make a kernel forgiving in every language, until a lesson chooses one. IPython calls this."""
    _forgive(shell, list(LANGUAGES))


def running_shell() -> Any:
    """Return the IPython shell that runs this code, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _forgive(shell: Any, languages: list[str]) -> None:
    if _quote_answers not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_quote_answers)
    _explain_missing_names(shell, languages)


def _quote_answers(lines: list[str]) -> list[str]:
    # A variable may be set in the same cell as its `check`.
    assigned = {line.partition("=")[0].strip() for line in lines if "=" in line}
    names = assigned | set(running_shell().user_ns)
    return [quote_answer(line, names) for line in lines]


def _explain_missing_names(shell: Any, languages: list[str]) -> None:
    """Show a sentence in place of the traceback of a NameError."""
    if "NBGRADER_EXECUTION" in os.environ:  # there, a test that shows no error earns its points
        return

    def explain(
        shell: Any, kind: type, error: NameError, trace: Any, tb_offset: Any = None
    ) -> None:
        if not error.name or isinstance(error, UnboundLocalError):
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
            return
        sentences = [text("course", each, "run_above", name=error.name) for each in languages]
        shown = {"text/html": paper(*sentences), "text/plain": "\n".join(sentences)}
        shell.display_pub.publish(shown)

    shell.set_custom_exc((NameError,), explain)
