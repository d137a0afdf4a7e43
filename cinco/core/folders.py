"""The folders in which the program writes. The variable CINCO_HOME moves them all into one."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Return the folder for what cannot be rebuilt, such as saved matches. It may not exist yet."""
    return _home() or platformdirs.user_data_path("cinco", appauthor=False)


def cache_folder() -> Path:
    """Return the folder for what is safe to delete, such as compiled code. It may not exist yet."""
    home = _home()
    if home:
        return home / "cache"
    return platformdirs.user_cache_path("cinco", appauthor=False)


def _home() -> Path | None:
    """Return the folder that CINCO_HOME names, or None if it is unset or blank."""
    home = os.environ.get("CINCO_HOME", "").strip()
    return Path(home).expanduser().absolute() if home else None
