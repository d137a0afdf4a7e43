"""Whole columns of the engine's sets of cards, which have four bits for each rank."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

_LOW_BITS, _LOW_PAIRS = 0x5555_5555_5555, 0x3333_3333_3333


def sums_of(masks: ArrayLike) -> NDArray[np.int64]:
    # A card of rank r is still there after 0, 1, ... r - 1 ranks are shifted away.
    cards, total = np.asarray(masks), np.zeros(np.shape(masks), np.int64)
    for rank in range(12):
        total += np.bitwise_count(cards >> 4 * rank)
    return total


def ranks_of(masks: ArrayLike) -> Any:
    """As texts such as "1 4 12". Each distinct one is written once."""
    cards = np.asarray(masks)
    pairs = (cards & _LOW_BITS) + (cards >> 1 & _LOW_BITS)
    counts = (pairs & _LOW_PAIRS) + (pairs >> 2 & _LOW_PAIRS)  # of each rank, in its four bits
    places, distinct = pd.factorize(counts)
    written = [
        " ".join(str(rank + 1) for rank in range(12) for _ in range(each >> 4 * rank & 15))
        for each in distinct.tolist()
    ]
    return pd.array(written, dtype="str").take(places)
