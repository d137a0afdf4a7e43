"""These functions decode whole columns of card masks, which have four bits for each rank."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

BITS_PER_RANK = 4
_RANKS = range(1, 13)
_ONE_RANK = 0b1111
_EVERY_OTHER_BIT = 0x5555_5555_5555
_EVERY_OTHER_PAIR = 0x3333_3333_3333


def sums_of(masks: ArrayLike) -> NDArray[np.int64]:
    """Return the sum of the ranks of the cards in each mask."""
    cards = np.asarray(masks)
    total = np.zeros(cards.shape, np.int64)
    # A card of rank r is counted r times: once for each rank from 1 up to its own.
    for rank in _RANKS:
        this_rank_or_higher = cards >> _shift_of(rank)
        total += np.bitwise_count(this_rank_or_higher)
    return total


def ranks_of(masks: ArrayLike) -> Any:
    """Return a pandas array with the ranks in each mask as a text, such as "1 4 12"."""
    cards = np.asarray(masks)
    # Adding neighbouring bits, and then neighbouring pairs, leaves each rank's count in its bits.
    pairs = (cards & _EVERY_OTHER_BIT) + ((cards >> 1) & _EVERY_OTHER_BIT)
    counts = (pairs & _EVERY_OTHER_PAIR) + ((pairs >> 2) & _EVERY_OTHER_PAIR)
    # Few hands are distinct, so each is written only once.
    indexes, distinct = pd.factorize(counts)
    texts = [_write_ranks(packed_counts) for packed_counts in distinct.tolist()]
    return pd.array(texts, dtype="str").take(indexes)


def _write_ranks(packed_counts: int) -> str:
    ranks = []
    for rank in _RANKS:
        copies = (packed_counts >> _shift_of(rank)) & _ONE_RANK
        ranks += [str(rank)] * copies
    return " ".join(ranks)


def _shift_of(rank: int) -> int:
    return BITS_PER_RANK * (rank - 1)
