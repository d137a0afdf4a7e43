"""How even Estándar and Desafíos are, from the table that `cinco balance` makes."""

import pandas as pd

from cinco.core.tables import TableFile, load_table
from cinco.engine.modes.catalogue import CHARACTERS
from cinco.stats.estimates import framed, normal

__all__ = ["extras", "ladder", "modes"]


def table() -> TableFile:
    return load_table("balance")


def extras() -> pd.DataFrame:
    """Each card and character against the field: games won, net points, and deals played in."""
    frame = _framed("extra", "extras", win_game="extra_games", net="extra_net", used="extra_used")
    modes = ["challenge" if name in CHARACTERS else "standard" for name in frame["extra"]]
    frame.insert(0, "mode", modes)
    return frame


def modes() -> pd.DataFrame:
    """The length of a deal and the starter's edge, in each mode."""
    return _framed("mode", "modes", turns="mode_turns", starter_net="mode_starter_net")


def ladder() -> pd.DataFrame:
    """From its foot: the games that each animal wins against a guest who plays like El Cuervo."""
    return _framed("rival", "ladder", win_game="ladder_games")


def _framed(column: str, names: str, **arrays: str) -> pd.DataFrame:
    found = table()
    samples = found.provenance["samples"]
    measures = {m: normal(found[a][:, 0], found[a][:, 1], samples) for m, a in arrays.items()}
    return framed({column: found.provenance[names]}, measures)
