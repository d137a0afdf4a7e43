"""Tables of all that three dice can show, and of the ways to alter them.

A *roll* is the three faces in order, numbered below 216. A *throw* ignores the order, and is
numbered below 56. A *result* is what the dice amount to, such as a double 5, numbered from the
worst of the 16 to the best. To *repair* a roll is to shift dice by one pip, for a command point
each.
"""

from itertools import product

import numpy as np

from cinco.core.jit.compiling import inlined

SIDES = 6  # of a die
FACES = tuple(product(range(1, SIDES + 1), repeat=3))  # of each roll
THROWS = tuple(faces for faces in FACES if list(faces) == sorted(faces))
# Each result is (matching dice, face). The highest of three different faces is at least 3.
RESULTS = (
    *((1, face) for face in range(3, SIDES + 1)),
    *((2, face) for face in range(1, SIDES + 1)),
    *((3, face) for face in range(1, SIDES + 1)),
)
ROLL_COUNT = len(FACES)
THROW_COUNT = len(THROWS)
RESULT_COUNT = len(RESULTS)
_OUT_OF_REACH = 9  # a cost in command points that no card can pay


def _result(faces: tuple[int, ...]) -> int:
    """Return the number of the result that these faces make."""
    return RESULTS.index(max((faces.count(face), face) for face in faces))


RESULT_OF = np.array([_result(faces) for faces in FACES], np.int64)  # by roll
THROW_OF = np.array([THROWS.index(tuple(sorted(faces))) for faces in FACES], np.int64)  # by roll
MATCHING = np.array([matching for matching, _ in RESULTS], np.int64)  # by result


def _cheapest_repairs() -> tuple[np.ndarray, np.ndarray]:
    """Return, by roll and result, the fewest command points that reach it and the new roll."""
    faces = np.array(FACES)
    pips_apart = np.abs(faces[:, None] - faces[None])  # by old roll, new roll and die
    too_far = pips_apart.max(axis=2) > 1
    cost = np.where(too_far, _OUT_OF_REACH, pips_apart.sum(axis=2))  # by old roll and new roll

    makes_result = np.arange(RESULT_COUNT)[:, None] == RESULT_OF  # by result and new roll
    cost_by_result = np.where(makes_result, cost[:, None], _OUT_OF_REACH)
    cheapest = cost_by_result.min(axis=2).astype(np.int64)
    new_roll = cost_by_result.argmin(axis=2).astype(np.int64)
    return cheapest, new_roll


REPAIR_COST, REPAIRED = _cheapest_repairs()


@inlined
def losses(one: int, other: int) -> int:
    """Return how many troops the worse of two results loses, which is 0 for a tie.

    The loss is one troop, and one more for each matching die that the better result has over it.
    """
    if one == other:
        return 0
    return 1 + abs(int(MATCHING[one] - MATCHING[other]))
