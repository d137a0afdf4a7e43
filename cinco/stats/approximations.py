"""How often deals come to an approximation and who wins it, each player against itself.

Good players almost never get there from the `opening`, so there is also a `late` start: random
positions with at most ten cards in the deck.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import named
from cinco.core.tables import TableFile
from cinco.stats.estimates import TIED, WON, Columns, framed, share
from cinco.stats.table_cache import cached_frame, table_of

__all__ = ["by_final", "by_late_position", "rarity"]

# Each band's lowest value.
_SUM_BANDS = {"0–3": 0, "4": 4, "5": 5, "6": 6, "7–9": 7, "10–14": 10, "15–19": 15, "20–29": 20}
_SUM_BANDS["30+"] = 30
_CARD_BANDS = {**{str(n): n for n in range(8)}, "8+": 8}


def rarity(call: str = "own_turn") -> pd.DataFrame:
    """The chance of reaching an approximation, a tie included, by player and start."""
    return _rarity(table_of("approximation", call))


def by_final(by: str = "sum", call: str = "own_turn") -> pd.DataFrame:
    """The chance of winning or tying it by the `sum` or the number of `cards` held at the end."""
    return _by_final(table_of("approximation", call), named("column", by, ("sum", "cards")))


def by_late_position(call: str = "own_turn") -> pd.DataFrame:
    """The chances of reaching it, and then of winning it, by a late position's deck and hand."""
    return _by_late_position(table_of("approximation", call))


@cached_frame
def _rarity(table: TableFile) -> pd.DataFrame:
    return _with_players(table, {}, {"reach": _measures(table["final"].sum((1, 2)))["reach"]})


@cached_frame
def _by_final(table: TableFile, by: str) -> pd.DataFrame:
    bands, other = (_SUM_BANDS, 2) if by == "sum" else (_CARD_BANDS, 1)
    measures = _measures(np.add.reduceat(table["final"].sum(other), list(bands.values()), axis=1))
    del measures["reach"]
    return _with_players(table, {by: bands}, measures)


@cached_frame
def _by_late_position(table: TableFile) -> pd.DataFrame:
    counts = np.add.reduceat(table["late"][:, 1:, :, 1:], list(_SUM_BANDS.values()), axis=2)
    counts = np.concatenate([counts.sum(3, keepdims=True), counts], axis=3)
    sizes = ["any", *map(str, range(1, counts.shape[3]))]
    axes = {"deck": range(1, counts.shape[1] + 1), "sum": _SUM_BANDS, "cards": sizes}
    frame = _with_players(table, axes, _measures(counts))
    return frame[frame["start"] == "late"].reset_index(drop=True)


def _measures(counts: NDArray[Any]) -> dict[str, Columns]:
    """The last axis is lost, tied, won, and ended otherwise."""
    reached = counts[..., : WON + 1].sum(-1)
    return {
        "reach": share(reached, counts.sum(-1)),
        "win_approximation": share(counts[..., WON], reached),
        "tie_approximation": share(counts[..., TIED], reached),
    }


def _with_players(
    table: TableFile, axes: dict[str, Any], measures: dict[str, Columns]
) -> pd.DataFrame:
    frame = framed({"duel": range(len(table["start"])), **axes}, measures)
    duels = frame.pop("duel")
    frame.insert(0, "start", table["start"][duels])
    frame.insert(0, "player", table["players"][duels, 0])
    return frame
