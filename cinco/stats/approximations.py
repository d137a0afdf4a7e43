"""These frames tell how often deals come to an approximation, and who wins it.

Each player plays against itself. Good players almost never get to an approximation from the
`opening`, so there is also a `late` start: random positions with at most ten cards in the deck.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile
from cinco.stats.estimates import TIED, WON, Columns, estimates_frame, share
from cinco.stats.table_cache import cached_frame, load_table_for_call

__all__ = ["by_final", "by_late_position", "rarity"]

# Each band's name and its lowest value.
_SUM_BANDS = {
    "0–3": 0,
    "4": 4,
    "5": 5,
    "6": 6,
    "7–9": 7,
    "10–14": 10,
    "15–19": 15,
    "20–29": 20,
    "30+": 30,
}
_CARD_BANDS = {str(cards): cards for cards in range(8)} | {"8+": 8}

# The table's `final` array is by duel, final sum, final number of cards, and result.
_SUM_AXIS = 1
_CARDS_AXIS = 2


def rarity(call: str = "own_turn") -> pd.DataFrame:
    """Estimate the chance that a deal reaches an approximation, a tied one included.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        The measure `reach`, for each `player` and `start`.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import approximations
        >>> from cinco.stats.estimates import where
        >>> row = where(approximations.rarity(), player="random", start="opening")
        >>> round(row["estimate"].item(), 2)
        0.16
    """
    return _rarity(load_table_for_call("approximation", call))


def by_final(by: str = "sum", call: str = "own_turn") -> pd.DataFrame:
    """Estimate the chances of winning and of tying an approximation, by the hand held at the end.

    Args:
        by: "sum" to group the final hands by their sum, or "cards" by their size.
        call: The call rule, "own_turn" or "at_once".

    Returns:
        The measures `win_approximation` and `tie_approximation`, for each `player`, `start`
        and band of `by`, such as "7–9".

    Raises:
        ValueError: If `by` or the call rule is unknown.

    Example:
        >>> from cinco.stats import approximations
        >>> approximations.by_final("sum")["sum"].unique().tolist()
        ['0–3', '4', '5', '6', '7–9', '10–14', '15–19', '20–29', '30+']
    """
    table = load_table_for_call("approximation", call)
    return _by_final(table, choose_by_name("column", by, ("sum", "cards")))


def by_late_position(call: str = "own_turn") -> pd.DataFrame:
    """Estimate the chances of reaching an approximation from a late position, and of winning it.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        The measures `reach`, `win_approximation` and `tie_approximation`, for each `player`,
        size of the `deck`, band of the hand's `sum` and number of `cards` ("any" pools them).
        The last two measures count only the deals that reached an approximation.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import approximations
        >>> from cinco.stats.estimates import where
        >>> late = where(approximations.by_late_position(), player="random", measure="reach")
        >>> round(where(late, deck=1, sum="0–3", cards="any")["estimate"].item(), 2)
        0.95
    """
    return _by_late_position(load_table_for_call("approximation", call))


@cached_frame
def _rarity(table: TableFile) -> pd.DataFrame:
    counts = table["final"].sum((_SUM_AXIS, _CARDS_AXIS))
    reach = _measures(counts)["reach"]
    return _frame_by_player(table, {}, {"reach": reach})


@cached_frame
def _by_final(table: TableFile, by: str) -> pd.DataFrame:
    if by == "sum":
        bands = _SUM_BANDS
        counts = table["final"].sum(_CARDS_AXIS)
    else:
        bands = _CARD_BANDS
        counts = table["final"].sum(_SUM_AXIS)
    by_band = np.add.reduceat(counts, list(bands.values()), axis=1)
    measures = _measures(by_band)
    del measures["reach"]
    return _frame_by_player(table, {by: bands}, measures)


@cached_frame
def _by_late_position(table: TableFile) -> pd.DataFrame:
    # The axes are duel, deck, sum, cards and result. No start has an empty deck or hand.
    counts = table["late"][:, 1:, :, 1:]
    _, largest_deck, _, largest_hand, _ = counts.shape
    by_size = np.add.reduceat(counts, list(_SUM_BANDS.values()), axis=2)
    any_size = by_size.sum(3, keepdims=True)
    measures = _measures(np.concatenate([any_size, by_size], axis=3))
    axes = {
        "deck": range(1, largest_deck + 1),
        "sum": _SUM_BANDS,
        "cards": ["any", *map(str, range(1, largest_hand + 1))],
    }
    frame = _frame_by_player(table, axes, measures)
    return frame[frame["start"] == "late"].reset_index(drop=True)


def _measures(counts: NDArray[Any]) -> dict[str, Columns]:
    """Estimate the chances from counts whose last axis is lost, tied, won and ended otherwise."""
    reached = counts[..., : WON + 1].sum(-1)
    return {
        "reach": share(reached, counts.sum(-1)),
        "win_approximation": share(counts[..., WON], reached),
        "tie_approximation": share(counts[..., TIED], reached),
    }


def _frame_by_player(
    table: TableFile, axes: dict[str, Any], measures: dict[str, Columns]
) -> pd.DataFrame:
    """Build a frame from arrays whose first axis is the duel, named by its player and start."""
    frame = estimates_frame({"duel": range(len(table["start"])), **axes}, measures)
    duels = frame.pop("duel")
    frame.insert(0, "start", table["start"][duels])
    frame.insert(0, "player", table["players"][duels, 0])
    return frame
