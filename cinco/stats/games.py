"""Whole games, worked out from single deals.

Each deal has its own cut, so deals between players who ignore the score are independent, and
the chances of a deal's seven results settle those of a game exactly.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.stats.estimates import RESULTS, Columns, normal

_GAINS = [(max(result, 0), max(-result, 0)) if result else (1, 1) for result in RESULTS]
_OVERTIME = 12  # deals allowed for a level finish to be broken; more needs as many ties in a row
_NUDGE = 1e-6
_NEGLIGIBLE = 1e-13  # a chance that the game is still going on


def endings_by_length(chances: NDArray[Any], target: int = 15) -> NDArray[np.float64]:
    """The chance that a game ends with its 1st, 2nd, ... deal: [..., deals - 1, lost or won]."""
    size = target + max(RESULTS) + _OVERTIME
    mine, theirs = np.indices((size, size))
    over = np.maximum(mine, theirs) >= target
    lost, won = over & (mine < theirs), over & (mine > theirs)
    scores = np.zeros((*chances.shape[:-1], size, size))
    scores[..., 0, 0] = 1
    endings = np.zeros((*chances.shape[:-1], 2 * target + _OVERTIME, 2))
    for deal in range(endings.shape[-2]):
        after = np.zeros_like(scores)
        for result, (a, b) in enumerate(_GAINS):
            chance = chances[..., result, None, None]
            after[..., a:, b:] += chance * scores[..., : size - a, : size - b]
        endings[..., deal, :] = np.stack([after[..., end].sum(-1) for end in (lost, won)], axis=-1)
        scores = np.where(lost | won, 0, after)
        if scores.sum() < _NEGLIGIBLE:
            break
    return endings


def game_measures(results: NDArray[Any], target: int = 15) -> dict[str, Columns]:
    """From counts of the seven results: `win_game`, the mean `game_deals`, and `by_length`.

    Errors are carried through by the delta method; the samples are deals.
    """
    samples = results.sum()
    chances = results / samples
    nudged = chances + _NUDGE * (np.eye(len(RESULTS)) - chances)
    endings = endings_by_length(np.vstack([chances, nudged]), target)
    lengths = endings.sum(-1)

    def estimated(figures: NDArray[Any]) -> Columns:
        slopes = (figures[1:] - figures[0]) / _NUDGE
        return normal(figures[0], np.sqrt(chances @ slopes**2 / samples), samples)

    return {
        "win_game": estimated(endings[..., 1].sum(-1)),
        "game_deals": estimated(lengths @ np.arange(1, lengths.shape[-1] + 1)),
        "by_length": estimated(lengths),
    }
