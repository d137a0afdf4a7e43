"""The strategies and tables that a user has made, which Cinco uses in place of the shipped ones.

They change how El Cuervo plays and what the hints say, so every command and page names them.
"""

import shutil
from itertools import count
from pathlib import Path

from cinco.core.folders import data_folder
from cinco.core.tables import SHIPPED_FOLDER, tables_folder
from cinco.core.texts import text

# What is learned for house rules or for a user's cards takes the place of a file of another name.
_FOR_OTHER_RULES = ("cuervo-*.npz", "cousins-judge-*.npz")


def homemade_files() -> list[Path]:
    """Return the user's own strategies, tables and puzzles that are in use, sorted by name."""
    return [path for path in sorted(tables_folder().glob("*")) if _is_used(path)]


def _is_used(path: Path) -> bool:
    replaces_shipped = (SHIPPED_FOLDER / path.name).is_file()
    is_for_other_rules = any(map(path.match, _FOR_OTHER_RULES))
    return path.is_file() and (replaces_shipped or is_for_other_rules)


def homemade_notice(language: str) -> str:
    """Say which home-made files are in use and how to go back, or return "" if there are none."""
    names = [path.stem for path in homemade_files()]
    if not names:
        return ""
    return text("homemade", language, "in_use", names=", ".join(names))


def new_unused_folder() -> Path:
    """Create and return an empty folder for files that are kept, but that Cinco does not use."""
    folders = (data_folder() / "unused-tables" / str(number) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    return folder


def go_back_to_shipped() -> Path | None:
    """Move every home-made file out of use, and return where to, or None if there were none."""
    files = homemade_files()
    if not files:
        return None
    folder = new_unused_folder()
    for path in files:
        shutil.move(path, folder)
    return folder
