"""Whole games, worked out from the results of single deals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.stats.estimates import Columns, normal
from cinco.strategy.arena.equity import length_chances, win_chances

_NUDGE = 1e-6


def game_measures(results: NDArray[Any], target: int = 15) -> dict[str, Columns]:
    """From counts of the seven results: `win_game`, the mean `game_deals`, and `by_length`.

    Errors are carried through by the delta method; the samples are deals.
    """
    samples = results.sum()
    chances = results / samples
    nudged = chances + _NUDGE * (np.eye(len(chances)) - chances)
    odds = np.vstack([chances, nudged]).T
    lengths = length_chances(odds, target)

    def estimated(figures: NDArray[Any]) -> Columns:
        slopes = (figures[1:] - figures[0]) / _NUDGE
        return normal(figures[0], np.sqrt(chances @ slopes**2 / samples), samples)

    return {
        "win_game": estimated(win_chances(odds, target)[0, 0]),
        "game_deals": estimated(lengths @ np.arange(1, lengths.shape[-1] + 1)),
        "by_length": estimated(lengths),
    }
