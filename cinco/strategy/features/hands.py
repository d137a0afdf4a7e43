"""Hands as strategies tell them apart: by their 1s to 5s, and by how many big cards they hold.

A card's *grade* is 0 to 4 for ranks 1 to 5, and BIG for the rest, none of which fits in a 5.
A hand's *shape* numbers its counts by grade, each cut off where more make no difference.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import inlined
from cinco.engine.config import GOAL
from cinco.engine.house import ALL_CARDS

BIG, BUCKETS = 5, 6
SMALL_CARDS = (1 << 4 * BIG) - 1
BIG_CARDS = ALL_CARDS ^ SMALL_CARDS
CARDS_OF_BUCKET = np.array([*(0xF << 4 * bucket for bucket in range(BIG)), BIG_CARDS])

# A shape is a number in mixed radix, with a digit for each grade: the 1s first, the big cards last.
_MOST = np.array([4, 3, 2, 2, 2, 3])
SHAPES = int(np.prod(_MOST + 1))
COUNTS = np.stack(np.unravel_index(np.arange(SHAPES), _MOST + 1), axis=1)  # by shape and grade
_STRIDES = np.array([np.prod(_MOST[bucket + 1 :] + 1) for bucket in range(BUCKETS)])
_WORTH = np.arange(1, BUCKETS + 1)


def _part_of_shape(buckets: Iterable[int]) -> np.ndarray:
    """For each mask over the cards of some neighbouring grades."""
    listed = list(buckets)
    masks = np.arange(1 << 4 * len(listed))
    counts = np.stack([np.bitwise_count(masks >> 4 * n & 0xF) for n in range(len(listed))], axis=1)
    return np.asarray(np.minimum(counts, _MOST[listed]) @ _STRIDES[listed], np.int16)


_LOW, _HIGH = _part_of_shape(range(2)), _part_of_shape(range(2, BIG))


@inlined
def bucket_of(card: int) -> int:
    """0 for no card, too."""
    return min(bit_length(card >> 1) >> 2, BIG)


@inlined
def shape_of(cards: int) -> int:
    # Looked up in two parts: the 8 bits of the 1s and 2s, and the 12 of the 3s to 5s.
    return int(_LOW[cards & 0xFF]) + int(_HIGH[cards >> 8 & 0xFFF]) + min(popcount(cards >> 20), 3)


def makings_in(ranks: Iterable[int]) -> tuple[int, ...]:
    """The *makings* of a 5: the fewest of these ranks that sum to it. Empty if none do."""
    small = sorted(rank for rank in ranks if rank <= GOAL)
    subsets = (some for size in range(1, GOAL + 1) for some in combinations(small, size))
    return next((some for some in subsets if sum(some) == GOAL), ())


def _numbered(longest: int) -> np.ndarray:
    """A number for each shape of few cards. Longer ones share a few, by their big cards and 5s."""
    short = COUNTS.sum(axis=1) <= longest
    shared = short.sum() + 2 * np.minimum(COUNTS[:, BIG], 2) + (COUNTS[:, GOAL - 1] > 0)
    return np.asarray(np.where(short, short.cumsum() - 1, shared), np.int16)


UP_TO_THREE, UP_TO_FIVE = _numbered(3), _numbered(5)
SMALL_SUM = (COUNTS[:, :BIG] @ _WORTH[:BIG]).astype(np.int16)

NO_FIVE, A_SUM, A_LONE_FIVE = range(3)


def _five_made(got: int | None) -> np.ndarray:
    """The best that each shape can make by giving up one card for one of grade `got`, or none."""
    rest = COUNTS @ _WORTH + (0 if got is None else _WORTH[got])
    possible = ((rest[:, None] - _WORTH == GOAL) & (COUNTS > 0)).any(axis=1)
    alone = COUNTS.sum(axis=1) + (got is not None) == 2
    return np.asarray(possible * (1 + alone), np.int8)


FIVE_BY_DISCARD = _five_made(None)
FIVE_BY_SWAP = np.stack([_five_made(bucket) for bucket in range(BUCKETS)], axis=1)
