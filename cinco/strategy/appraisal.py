"""The appraiser: a network that gives the chance of each result after each choice.

It is two towers of one hidden layer whose outputs add up. A result's score is the choice's own
output, plus one common to all choices, one that grows as El Cuervo likes the choice less, and one
for its tactic.
"""

import math
from typing import NamedTuple

import numpy as np

from cinco.core.jit import called, inlined
from cinco.core.vectors import Row, Rows, dot, gated, row
from cinco.engine.sight import Sight
from cinco.strategy.choices import CHOICES
from cinco.strategy.features import FEATURE_ROWS, Features, older_features, own_features
from cinco.strategy.minds import Floats, Mind, first_of, softmax, summed, weigh_odds
from cinco.strategy.playing import RESULTS
from cinco.strategy.tactics import TACTICS, tactic_of
from cinco.strategy.trail import Trail

OUTCOMES = len(RESULTS)
POINTS = np.array(RESULTS, np.float64)
COMMON, DISLIKED, TACTICAL, RIVAL_FIVE = (OUTCOMES * (CHOICES + n) for n in (0, 1, 2, 2 + TACTICS))
APPRAISER_OUTPUTS = RIVAL_FIVE + 1
APPRAISER_SHAPE = (2, FEATURE_ROWS + APPRAISER_OUTPUTS)

Towers = tuple[Rows, Rows]
Thoughts = tuple[Row, Row]


class Appraisal(NamedTuple):
    """Room for the answer."""

    odds: Floats  # how often El Cuervo plays each choice
    chances: Floats  # by choice and result
    common: Floats


def new_appraisal() -> Appraisal:
    shapes = CHOICES, (CHOICES, OUTCOMES), (2, OUTCOMES)
    return Appraisal._make(np.zeros(shape, np.float32) for shape in shapes)


@inlined
def appraisers_features(seen: Sight, t: Trail) -> Features:
    return own_features(seen, t) + older_features(seen, t)


@inlined
def thoughts_of(towers: Towers, features: Features) -> Thoughts:
    first, second = summed(towers[0], features), summed(towers[1], features)
    return gated(first, first), gated(second, second)


@inlined
def dislike(odds: float) -> float:
    """0 for a sure choice, 1 for one that is all but never played."""
    return min(-math.log(odds) / 10, 1.0)


@called
def appraise(towers: Towers, mind: Mind, seen: Sight, t: Trail, a: Appraisal) -> tuple[int, float]:
    """Fill in `a`. Returns the legal choices, and the chance that the rival holds 5."""
    thoughts = thoughts_of(towers, appraisers_features(seen, t))
    legal = choices = weigh_odds(mind, seen, t, a.odds)
    for result in range(OUTCOMES):
        a.common[0, result] = _output(towers, thoughts, COMMON + result)
        a.common[1, result] = _output(towers, thoughts, DISLIKED + result)
    while choices:
        choice = first_of(choices)
        scores, disliked = a.chances[choice], dislike(a.odds[choice])
        tactic, chance = tactic_of(seen, t, choice)
        for result in range(OUTCOMES):
            own = _output(towers, thoughts, choice * OUTCOMES + result)
            if chance:
                own += math.sqrt(chance) * _output(
                    towers, thoughts, TACTICAL + tactic * OUTCOMES + result
                )
            scores[result] = own + a.common[0, result] + disliked * a.common[1, result]
        softmax(scores, scores, (1 << OUTCOMES) - 1)
        choices &= choices - 1
    return legal, 1 / (1 + math.exp(-_output(towers, thoughts, RIVAL_FIVE)))


@inlined
def expected(chances: Floats, worth: np.ndarray) -> float:
    total = 0.0
    for result in range(OUTCOMES):
        total += chances[result] * worth[result]
    return total


@inlined
def _output(towers: Towers, thoughts: Thoughts, index: int) -> float:
    first, second = row(towers[0], FEATURE_ROWS + index), row(towers[1], FEATURE_ROWS + index)
    return float(dot(thoughts[0], first) + dot(thoughts[1], second))
