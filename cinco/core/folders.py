"""Where the program writes. CINCO_HOME moves all of it to one folder."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """For what cannot be rebuilt, such as saved matches. Not created here."""
    return _home() or platformdirs.user_data_path("cinco", appauthor=False)


def cache_folder() -> Path:
    """For what can be deleted at any time, such as compiled code. Not created here."""
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path("cinco", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("CINCO_HOME", "").strip()
    return Path(home).expanduser().absolute() if home else None
