"""One exchange of a battle as arrays, which say what each line of play leads to.

A *stand* is (attacker's troops, defender's troops, attacker's spare points, defender's), and its
*twin* is the same with the roles swapped. Every value is the attacker's chance of winning the
battle. Arrays of *values* hold it by stand, before the attacker rolls. *Settled* values hold it by
stand and result, once the attacker's result stands and before the defender rolls.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cinco.cousins.engine import dice
from cinco.cousins.engine.state import MOST_POINTS, MOST_TROOPS

Stand = tuple[int, int, int, int]
Floats = NDArray[np.float64]

ATTACKER_POINTS, DEFENDER_POINTS = range(2, 4)  # places in a stand
SHAPE = (MOST_TROOPS + 1, MOST_TROOPS + 1, MOST_POINTS + 1, MOST_POINTS + 1)  # of values
_ROLLS = [dice.FACES.index(throw) for throw in dice.THROWS]  # one roll for each throw
CHANCE = np.bincount(dice.THROW_OF) / dice.ROLL_COUNT  # of each throw
RESULT = dice.RESULT_OF[_ROLLS]  # of each throw
COST = dice.REPAIR_COST[_ROLLS]  # in command points, by throw and result
HONEST = COST == 0  # by throw and claim


def _best_within_reach(points: int) -> list[int]:
    """Return, by throw, the best result to which these command points can repair it."""
    return [np.flatnonzero(costs <= points)[-1] for costs in COST]


def _attackers_losses() -> NDArray[np.int64]:
    """Return the troops that the attacker loses, by their result and the defender's."""
    lost = np.zeros((dice.RESULT_COUNT, dice.RESULT_COUNT), np.int64)
    for defence in range(dice.RESULT_COUNT):
        for attack in range(defence):
            lost[attack, defence] = dice.losses(attack, defence)
    return lost


BEST = np.array([_best_within_reach(points) for points in range(MOST_POINTS + 1)])
LOST = _attackers_losses()


def twin_of(stand: Stand) -> Stand:
    """Return the stand with the attacker and the defender swapped."""
    attackers, defenders, attacker_points, defender_points = stand
    return defenders, attackers, defender_points, attacker_points


def stands(most_troops: int = MOST_TROOPS) -> Iterator[Stand]:
    """Yield one stand of each pair of twins, after all the smaller ones that it can lead to."""
    troops = range(1, most_troops + 1)
    points = range(MOST_POINTS + 1)
    for stand in sorted(product(troops, troops, points, points), key=sum):
        if stand <= twin_of(stand):
            yield stand


def initial_values() -> Floats:
    """Return values by stand that are right where a side has no troops, and 0.5 elsewhere."""
    values = np.full(SHAPE, 0.5)
    values[0] = 0.0
    values[:, 0] = 1.0
    return values


def for_each_result(values: Floats) -> Floats:
    """Return settled values that repeat each stand's value for every result."""
    return np.repeat(values[..., None], dice.RESULT_COUNT, axis=-1)


def clash_values(following: Floats, stand: Stand) -> tuple[Floats, Floats]:
    """Return the values after a clash if the defender has kept their card, and if they spent it.

    Both are by the attacker's result and the defender's. `following` holds the values of the next
    exchange, in which the defender attacks.
    """
    attackers, defenders, attacker_points, defender_points = stand
    attackers_left = np.maximum(attackers - LOST, 0)
    defenders_left = np.maximum(defenders - LOST.T, 0)
    next_values = following[defenders_left, attackers_left]
    kept = 1 - next_values[:, :, defender_points, attacker_points]
    spent = 1 - next_values[:, :, 0, attacker_points]
    return kept, spent


def challenge_values(settled: Floats, stand: Stand) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Return the values after a challenge without a repair and with one, and where one is possible.

    The first and the last are by throw and claim. The value with a repair is by claim alone.
    """
    attackers, defenders, attacker_points, defender_points = stand
    if_true = settled[attackers, defenders - 1, attacker_points, defender_points]
    if_false = settled[attackers - 1, defenders, attacker_points, defender_points][RESULT, None]
    unrepaired = np.where(HONEST, if_true, if_false)
    repaired = settled[attackers, defenders, 0, defender_points]
    possible = ~HONEST & (attacker_points >= COST)
    return unrepaired, repaired, possible


def best_defence(following: Floats, stand: Stand) -> Floats:
    """Return a stand's settled values, by result, against a defender who repairs perfectly.

    `following` holds the values of the next exchange, in which the defender attacks.
    """
    kept, spent = clash_values(following, stand)
    possible = ~HONEST & (stand[DEFENDER_POINTS] >= COST)  # by throw and new result
    repaired = np.where(possible, spent[:, None, :], 1.0).min(axis=2)  # by attack and throw
    return np.asarray(np.minimum(kept[:, RESULT], repaired) @ CHANCE)


def best_when_challenged(settled: Floats, stand: Stand) -> Floats:
    """Return the value of a challenge, by throw and claim, if a liar repairs whenever it pays."""
    unrepaired, repaired, possible = challenge_values(settled, stand)
    return np.where(possible, np.maximum(unrepaired, repaired), unrepaired)


def iterate_to_fixed_point(update: Callable[[], float], tolerance: float) -> None:
    """Call `update` until two calls in a row return values within `tolerance` of each other.

    A tie repeats a stand with the roles swapped, so the values of twins depend on each other.
    Ties are rare enough for each pass to gain more than a digit.
    """
    previous = np.inf
    value = update()
    while abs(previous - value) > tolerance:
        previous = value
        value = update()
