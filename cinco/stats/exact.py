"""What can be counted needs no simulation: the opening hands, and who wins an approximation."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pandas as pd

from cinco.core.checks import whole_number
from cinco.engine.config import GOAL
from cinco.engine.rules import approximation_points

__all__ = [
    "approximation_grid",
    "fewest_actions",
    "hands",
    "opening_chances",
    "opening_distances",
    "opening_sums",
    "ways",
]

Ranks = tuple[int, int, int]

HANDS: tuple[Ranks, ...] = tuple(combinations_with_replacement(range(1, 13), 3))
ALL_WAYS = comb(48, 3)
HIGHEST_SUM = 4 * sum(range(1, 13))


def ways(hand: Ranks) -> int:
    """How many sets of three cards have these ranks."""
    return prod(comb(4, copies) for copies in Counter(hand).values())


def fewest_actions(hand: Ranks) -> int:
    """Actions that take three cards to a sum of 5, with the best luck and no rival in the way."""
    low, middle, _ = sorted(hand)
    if sum(hand) == GOAL:
        return 0
    if low + middle < GOAL or any(a + b == GOAL for a, b in combinations(hand, 2)):
        return 1  # replace or discard the third card
    # Discard one and replace another; or else discard, replace with a 5, and discard.
    return 2 if low < GOAL else 3


def hands() -> pd.DataFrame:
    """Every three ranks that can be dealt, before a sum of 5 is sent back."""
    frame = pd.DataFrame(HANDS, columns=["low", "middle", "high"])
    return frame.assign(
        sum=[sum(hand) for hand in HANDS],
        holds_five=[GOAL in hand for hand in HANDS],
        fewest_actions=[fewest_actions(hand) for hand in HANDS],
        ways=[ways(hand) for hand in HANDS],
    ).assign(chance=lambda counted: counted["ways"] / ALL_WAYS)


def opening_sums() -> pd.DataFrame:
    """The ways and the chance of each sum of three cards."""
    return _by("sum")


def opening_distances() -> pd.DataFrame:
    """The ways and the chance of each number of actions from a 5. With 0 the hand goes back."""
    return _by("fewest_actions")


def opening_chances() -> dict[str, Fraction]:
    return {
        "cut_ties": Fraction(12 * comb(4, 2), comb(48, 2)),
        "redeal": Fraction(sum(ways(hand) for hand in HANDS if sum(hand) == GOAL), ALL_WAYS),
        "holds_five": Fraction(sum(ways(hand) for hand in HANDS if GOAL in hand), ALL_WAYS),
    }


def approximation_grid(highest: int = 15) -> pd.DataFrame:
    """The result of an approximation (win, tie or lose) for each pair of sums up to `highest`."""
    sums = range(whole_number("The highest sum", highest, 0, HIGHEST_SUM) + 1)
    results = {(1, 0): "win", (1, 1): "tie", (0, 1): "lose"}
    rows = [
        (own, rival, results[approximation_points(own, rival)]) for own in sums for rival in sums
    ]
    return pd.DataFrame(rows, columns=["sum", "rival_sum", "result"])


def _by(column: str) -> pd.DataFrame:
    counted = hands().groupby(column, as_index=False)[["ways"]].sum()
    return counted.assign(chance=counted["ways"] / ALL_WAYS)
