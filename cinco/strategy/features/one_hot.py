"""One-hot features, and the ways to make one from a number.

A *feature* is a value and the number of values that it has, its size. It takes that many inputs of
a network, and turns one of them on, or none if the value is -1. The size never depends on the deal.
"""

import numpy as np

from cinco.core.jit.compiling import inlined

Feature = tuple[int, int]  # the value and the size
Features = tuple[Feature, ...]


@inlined
def clip(value: int, size: int) -> Feature:
    """Return a feature of the values 0 to `size` - 1, the last standing for that or more."""
    # Adding 0 makes the size a plain 64-bit integer, as all in a tuple of features must be.
    return min(int(value), size - 1), size + 0


@inlined
def nonzero(value: int, size: int) -> Feature:
    """Return a feature of the values 1 to `size`, the last standing for that or more.

    A value of 0 turns no input on. It is common, and a network runs faster with fewer on.
    """
    return clip(value - 1, size)


@inlined
def flag(on: int) -> Feature:
    """Return a feature of two values: 0 for false and 1 for true."""
    return clip(on, 2)


@inlined
def cross(*features: Feature) -> Feature:
    """Return one feature with a value for each combination of the values of several."""
    value = 0
    size = 1
    for index in range(len(features)):
        part_value, part_size = features[index]
        value = value * part_size + part_value
        size *= part_size
    return value, size


def make_bands(*starts: int) -> np.ndarray:
    """Return the table that `band` needs. Band 0 lies below the first of the rising `starts`."""
    numbers = np.arange(starts[-1] + 1)
    return np.searchsorted(starts, numbers, side="right").astype(np.int8)


@inlined
def band(value: int, bands: np.ndarray) -> Feature:
    """Return a feature that tells which of the bands from `make_bands` a number lies in."""
    last = len(bands) - 1
    return clip(bands[min(value, last)], int(bands[last]) + 1)
