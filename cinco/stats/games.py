"""Whole games are worked out here from the results of single deals.

Deals are independent, so the chances of a deal's results decide a game's. Only those chances
are sampled. Their error is carried through to the game by the delta method, with slopes taken
by finite differences.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import whole_number
from cinco.stats.estimates import Columns, normal
from cinco.strategy.arena.equity import length_chances, win_chances

_HIGHEST_TARGET = 45
_NUDGE = 1e-6  # the step of the finite differences


def check_target(target: int) -> int:
    """Return the points that win a game, or raise ValueError unless they are from 1 to 45."""
    return whole_number("The target", target, 1, _HIGHEST_TARGET)


def game_measures(results: NDArray[Any], target: int = 15) -> dict[str, Columns]:
    """Estimate how a game to `target` points goes, from counts of a deal's seven net results.

    The measures are the chance of winning (`win_game`), the mean number of deals (`game_deals`)
    and the chance of ending with the 1st, 2nd, ... deal (`by_length`). The samples are deals.
    """
    samples = results.sum()
    chances = results / samples
    # Row n has the chances moved a little towards result n being certain.
    nudged = chances + _NUDGE * (np.eye(len(chances)) - chances)
    odds = np.vstack([chances, nudged]).T

    def with_error(figures: NDArray[Any]) -> Columns:
        """Make an estimate from a figure under the true chances and then under each nudge."""
        slopes = (figures[1:] - figures[0]) / _NUDGE
        error = np.sqrt(chances @ slopes**2 / samples)
        return normal(figures[0], error, samples)

    wins_from_no_score = win_chances(odds, target)[0, 0]
    by_length = length_chances(odds, target)
    lengths = np.arange(1, by_length.shape[-1] + 1)
    return {
        "win_game": with_error(wins_from_no_score),
        "game_deals": with_error(by_length @ lengths),
        "by_length": with_error(by_length),
    }
