"""Whether a table's figures are of the El Cuervo that now plays, which retraining can change."""

import logging
from functools import cache

from cinco.core.homemade import homemade_files
from cinco.core.tables import TableError, TableFile
from cinco.core.texts import text

# The command that makes each family of table from his play again, into the user's folder.
_COMMANDS = {
    "opening": "cinco tables --only opening",
    "approximation": "cinco tables --only approximation",
    "deals": "cinco tables --only deals",
    "values": "cinco tables --only actions",
    "thumb": "cinco tables --only thumb",
    "arena": "cinco arena --out FOLDER",
    "calibration": "cinco calibrate --out FOLDER",
    "balance": "cinco balance --out FOLDER",
}


def is_of_another_cuervo(table: TableFile) -> bool:
    """Tell whether a table was made from the play of a strategy other than the one in use."""
    family, _, call = table.path.stem.partition("-")
    if family not in _COMMANDS or not homemade_files():  # the shipped files all agree
        return False
    # These load the compiler, which reading a table otherwise does not need.
    from cinco.game.rules import Rules
    from cinco.strategy.players.registry import cuervo_identity
    from cinco.training.balance import strategies_identity

    try:
        in_use = cuervo_identity(Rules(call)) if call else strategies_identity()
    except TableError:
        return True  # a strategy that cannot be read has made no figures
    return bool(table.provenance.get("identity") != in_use)


def another_cuervo_notice(table: TableFile, language: str) -> str:
    """Say that a table's figures are not his and how to make his, or return "" if they are his."""
    if not is_of_another_cuervo(table):
        return ""
    family, _, call = table.path.stem.partition("-")
    command = _COMMANDS[family]
    if call:
        command += f" --call {call}"
    notice = text("homemade", language, "another_cuervo", command=command)
    if "FOLDER" in command:
        notice += " " + text("homemade", language, "which_folder")
    return notice


def warn_if_of_another_cuervo(table: TableFile) -> TableFile:
    """Return a table, after logging a warning, the first time, if its figures are not his."""
    notice = another_cuervo_notice(table, "en")
    if notice:
        _warn_once(notice)
    return table


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("cinco").warning(message)
