"""Hands as strategies tell them apart: by their 1s to 5s, and by how many big cards they hold.

A card's *bucket* is 0 to 4 for ranks 1 to 5, and BIG for the rest, none of which fits in a 5.
A hand's *shape* is one number for its counts by bucket, each cut off where more cards make no
difference. There are few shapes, so most questions about a hand are one look-up in a table.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import inlined
from cinco.engine.config import GOAL
from cinco.engine.house import ALL_CARDS
from cinco.engine.state import CardMask, Rank

SUITS = 4  # a mask of cards has this many bits for each rank
TOP_RANK = 12
ONE_RANK = 0xF  # the cards of rank 1, which a shift turns into those of any other

BIG = 5
BUCKETS = 6
FIVES = GOAL - 1  # the bucket of the 5s
SMALL_CARDS = (1 << (SUITS * BIG)) - 1
BIG_CARDS = ALL_CARDS ^ SMALL_CARDS
CARDS_OF_BUCKET = np.array([*(ONE_RANK << (SUITS * bucket) for bucket in range(BIG)), BIG_CARDS])
RANK_OF_BUCKET = np.arange(1, BUCKETS + 1)  # a big card counts as a 6

# A shape is a number in mixed radix, with a digit for each bucket: the 1s first, the big ones last.
_MOST_BIG = 3
_MOST = np.array([4, 3, 2, 2, 2, _MOST_BIG])  # the greatest count that each digit tells
SHAPES = int(np.prod(_MOST + 1))
COUNTS = np.stack(np.unravel_index(np.arange(SHAPES), _MOST + 1), axis=1)  # by shape and bucket
_STRIDES = np.array([np.prod(_MOST[bucket + 1 :] + 1) for bucket in range(BUCKETS)])
SMALL_SUM = (COUNTS[:, :BIG] @ RANK_OF_BUCKET[:BIG]).astype(np.int16)  # of the 1s to 5s, by shape


def _tabulate_digits(buckets: range) -> np.ndarray:
    """Return what some neighbouring buckets add to a shape, for each mask over their cards."""
    masks = np.arange(1 << (SUITS * len(buckets)))
    part = np.zeros(len(masks), np.int64)
    for place, bucket in enumerate(buckets):
        counts = np.bitwise_count((masks >> (SUITS * place)) & ONE_RANK)
        part += np.minimum(counts, _MOST[bucket]) * _STRIDES[bucket]
    return part.astype(np.int16)


# Two small tables stay in the processor's cache, where one for all 20 bits would not.
_PART_OF_1_TO_2 = _tabulate_digits(range(2))
_PART_OF_3_TO_5 = _tabulate_digits(range(2, BIG))


@inlined
def bucket_of(card: CardMask) -> int:
    """Return a card's bucket: 0 to 4 for ranks 1 to 5, else BIG. An empty mask also gives 0."""
    index = bit_length(card >> 1)
    return min(index >> 2, BIG)  # the shift divides by the four suits


@inlined
def cards_of_rank(rank: Rank) -> CardMask:
    """Return the four cards of a rank, or no cards if the number is not from 1 to 12."""
    if 1 <= rank <= TOP_RANK:
        return ONE_RANK << (SUITS * (rank - 1))
    return 0


@inlined
def shape_of(cards: CardMask) -> int:
    """Return the shape of a set of cards, which is the row of COUNTS that describes it."""
    ones_and_twos = cards & 0xFF
    threes_to_fives = (cards >> (2 * SUITS)) & 0xFFF
    big_count = min(popcount(cards >> (BIG * SUITS)), _MOST_BIG)
    return int(_PART_OF_1_TO_2[ones_and_twos]) + int(_PART_OF_3_TO_5[threes_to_fives]) + big_count


def makings_in(ranks: Iterable[Rank]) -> tuple[Rank, ...]:
    """Return the *makings* of a 5: the fewest of these ranks that sum to 5, or () if none do."""
    small = sorted(rank for rank in ranks if rank <= GOAL)
    for size in range(1, GOAL + 1):
        for subset in combinations(small, size):
            if sum(subset) == GOAL:
                return subset
    return ()


def _number_shapes(longest: int) -> np.ndarray:
    """Renumber the shapes, so that only those of up to `longest` cards keep a number to themselves.

    Longer ones share six more numbers, by their big cards (0, 1, more) and whether they have a 5.
    """
    is_short = COUNTS.sum(axis=1) <= longest
    own_number = is_short.cumsum() - 1
    big_count = np.minimum(COUNTS[:, BIG], 2)
    five_count = np.minimum(COUNTS[:, FIVES], 1)
    shared_number = is_short.sum() + 2 * big_count + five_count
    return np.asarray(np.where(is_short, own_number, shared_number), np.int16)


UP_TO_THREE = _number_shapes(3)
UP_TO_FIVE = _number_shapes(5)

NO_FIVE, A_SUM, A_LONE_FIVE = range(3)  # what a move can make


def _tabulate_fives(taken: int | None) -> np.ndarray:
    """Return, by shape, the 5 that giving up one card can make: NO_FIVE, A_SUM or A_LONE_FIVE.

    `taken` is the bucket of the card that comes in its place, or None for a discard.
    """
    total = COUNTS @ RANK_OF_BUCKET
    cards_after = COUNTS.sum(axis=1) - 1
    if taken is not None:
        total += RANK_OF_BUCKET[taken]
        cards_after += 1
    leaves_five = total[:, None] - RANK_OF_BUCKET == GOAL  # by shape and bucket given up
    possible = (leaves_five & (COUNTS > 0)).any(axis=1)
    five = np.where(cards_after == 1, A_LONE_FIVE, A_SUM)
    return np.where(possible, five, NO_FIVE).astype(np.int8)


FIVE_BY_DISCARD = _tabulate_fives(None)  # by shape
# By shape and the bucket taken.
FIVE_BY_SWAP = np.stack([_tabulate_fives(bucket) for bucket in range(BUCKETS)], axis=1)
