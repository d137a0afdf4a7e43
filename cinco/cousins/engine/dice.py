"""Three dice, counted out. A roll is a number below 216; a result is its rank among the 16."""

from itertools import product

import numpy as np

from cinco.core.jit.compiling import inlined

FACES = tuple(product(range(1, 7), repeat=3))  # of each roll
# (matching dice, face), worst first.
RESULTS = tuple((n, face) for n in (1, 2, 3) for face in range(3 if n == 1 else 1, 7))
THROWS = tuple(faces for faces in FACES if list(faces) == sorted(faces))  # order ignored


def _result(faces: tuple[int, ...]) -> int:
    return RESULTS.index(max((faces.count(face), face) for face in faces))


RESULT_OF = np.array([_result(faces) for faces in FACES], np.int64)
THROW_OF = np.array([THROWS.index(tuple(sorted(faces))) for faces in FACES], np.int64)
MATCHING = np.array([matching for matching, _ in RESULTS], np.int64)


def _repairs() -> tuple[np.ndarray, np.ndarray]:
    gaps = np.abs(np.array(FACES)[:, None] - np.array(FACES)[None])
    moved = np.where(gaps.max(axis=2) > 1, 9, gaps.sum(axis=2))
    by_result = np.where(np.arange(16)[:, None] == RESULT_OF, moved[:, None], 9)
    return by_result.min(axis=2).astype(np.int64), by_result.argmin(axis=2).astype(np.int64)


# By roll and result: the fewest command points that get there (9 if none do), and the new roll.
REPAIR_COST, REPAIRED = _repairs()


@inlined
def losses(one: int, other: int) -> int:
    """Troops lost by the worse of two results."""
    return 0 if one == other else 1 + abs(int(MATCHING[one] - MATCHING[other]))
