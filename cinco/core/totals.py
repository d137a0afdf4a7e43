"""The totals that a job adds up: whole numbers or integer arrays, alone or in tuples and dicts.

Integers give the same sum in any order, so the cutting of a run into chunks leaves no trace.
The numbers and arrays inside such a structure are called its leaves.
"""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

import numpy as np

Totals = TypeVar("Totals")


def add_totals(left: Totals, right: Totals) -> Totals:
    """Add two totals of the same structure leaf by leaf, leaving both as they are."""
    pairs = zip(leaves(left), leaves(right), strict=True)
    sums = (left_leaf + right_leaf for left_leaf, right_leaf in pairs)
    return shaped_like(left, sums)


def leaves(totals: Any) -> Iterator[Any]:
    """Yield all that nested tuples and dicts hold, depth first. Any other value yields itself."""
    if isinstance(totals, dict):
        for part in totals.values():
            yield from leaves(part)
    elif isinstance(totals, tuple):
        for part in totals:
            yield from leaves(part)
    else:
        yield totals


def shaped_like(model: Totals, values: Iterator[Any]) -> Totals:
    """Build the structure of `model` with its leaves taken from `values`, undoing `leaves`.

    Named tuples keep their class, and where the model has a Python int so does the result.
    """
    if isinstance(model, dict):
        return cast(Totals, {name: shaped_like(part, values) for name, part in model.items()})
    if isinstance(model, tuple):
        parts = [shaped_like(part, values) for part in model]
        make_tuple = getattr(model, "_make", tuple)
        return cast(Totals, make_tuple(parts))
    value = next(values)
    return cast(Totals, int(value) if isinstance(model, int) else value)


def check_integers(totals: object) -> None:
    """Raise TypeError unless every leaf of the totals is a 64-bit integer or an array of them."""
    for leaf in leaves(totals):
        dtype = np.asarray(leaf).dtype
        if dtype not in (np.int64, np.uint64):
            raise TypeError(f"A job's totals must be 64-bit integers, not {dtype}.")
