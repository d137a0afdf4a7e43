"""One exchange of a battle as arrays: what each line of play leads to.

A *stand* is (attacker's troops, defender's troops, attacker's spare points, defender's).
Every value is the attacker's chance of winning the battle.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cinco.cousins.engine import dice
from cinco.cousins.engine.state import MOST_POINTS, MOST_TROOPS

Stand = tuple[int, int, int, int]
Floats = NDArray[np.float64]

SHAPE = (MOST_TROOPS + 1, MOST_TROOPS + 1, MOST_POINTS + 1, MOST_POINTS + 1)
_ROLLS = [dice.FACES.index(throw) for throw in dice.THROWS]
CHANCE = np.bincount(dice.THROW_OF) / len(dice.FACES)  # of each of the 56 throws
RESULT = dice.RESULT_OF[_ROLLS]
COST = dice.REPAIR_COST[_ROLLS]  # by throw and result
HONEST = COST == 0
# By spare points and throw: the best result within reach.
BEST = np.array([[np.flatnonzero(cost <= n)[-1] for cost in COST] for n in range(MOST_POINTS + 1)])
# By the attacker's result and the defender's: the troops that the attacker loses.
LOST = np.array([[dice.losses(a, d) * (a < d) for d in range(16)] for a in range(16)])


def turned(stand: Stand) -> Stand:
    return stand[1], stand[0], stand[3], stand[2]


def stands(most_troops: int = MOST_TROOPS) -> Iterator[Stand]:
    """One of each stand and its turned twin, after all those that they can lead to."""
    troops, points = range(1, most_troops + 1), range(MOST_POINTS + 1)
    for stand in sorted(product(troops, troops, points, points), key=sum):
        if stand <= turned(stand):
            yield stand


def fresh_values() -> Floats:
    """Right for a side with no troops; an even guess elsewhere."""
    values = np.full(SHAPE, 0.5)
    values[0], values[:, 0] = 0.0, 1.0
    return values


def clashes(following: Floats, stand: Stand) -> tuple[Floats, Floats]:
    """By the two results: the value if the defender has kept their card, and if not.

    `following` holds the values of the next exchange, in which the defender attacks.
    """
    attackers, defenders, points, spare = stand
    left = following[np.maximum(defenders - LOST.T, 0), np.maximum(attackers - LOST, 0)]
    return 1 - left[:, :, spare, points], 1 - left[:, :, 0, points]


def caught(settled: Floats, stand: Stand) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """By throw and claim, after a challenge: the value without a repair, with one, and where
    one is possible. `settled` holds each stand's value once the attacker's result is known."""
    attackers, defenders, points, spare = stand
    lied = settled[attackers - 1, defenders, points, spare][RESULT, None]
    left = np.where(HONEST, settled[attackers, defenders - 1, points, spare], lied)
    return left, settled[attackers, defenders, 0, spare], ~HONEST & (points >= COST)


def fresh_settled() -> Floats:
    return np.repeat(fresh_values()[..., None], 16, axis=-1)


def best_defence(following: Floats, stand: Stand) -> Floats:
    """By the attacker's result: the value if the defender repairs as well as can be."""
    kept, spent = clashes(following, stand)
    repaired = np.where((stand[3] >= COST) & ~HONEST, spent[:, None, :], 1.0).min(axis=2)
    return np.asarray(np.minimum(kept[:, RESULT], repaired) @ CHANCE)


def best_when_caught(settled: Floats, stand: Stand) -> Floats:
    left, repaired, possible = caught(settled, stand)
    return np.where(possible, np.maximum(left, repaired), left)


def settle(update: Callable[[], float], tolerance: float) -> None:
    """A tie repeats the stand with the roles swapped, so the pair's values are a fixed point.

    Ties are rare enough for each pass to gain more than a digit.
    """
    last = np.inf
    while abs(last - (last := update())) > tolerance:
        pass
