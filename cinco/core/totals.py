"""What a job adds up: whole numbers or integer arrays, alone or in tuples and dicts.

Integers give the same sum in any order, so the cutting of a run into chunks leaves no trace.
"""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

import numpy as np

Totals = TypeVar("Totals")


def added(a: Totals, b: Totals) -> Totals:
    return shaped_like(a, (x + y for x, y in zip(leaves(a), leaves(b), strict=True)))


def leaves(totals: Any) -> Iterator[Any]:
    if isinstance(totals, dict | tuple):
        for part in totals.values() if isinstance(totals, dict) else totals:
            yield from leaves(part)
    else:
        yield totals


def shaped_like(model: Totals, values: Iterator[Any]) -> Totals:
    """The inverse of `leaves`."""
    if isinstance(model, dict):
        return cast(Totals, {name: shaped_like(part, values) for name, part in model.items()})
    if isinstance(model, tuple):
        parts = [shaped_like(part, values) for part in model]
        return cast(Totals, getattr(model, "_make", tuple)(parts))
    value = next(values)
    return cast(Totals, int(value) if isinstance(model, int) else value)


def check_integers(totals: object) -> None:
    for leaf in leaves(totals):
        if np.asarray(leaf).dtype not in (np.int64, np.uint64):
            raise TypeError(
                f"A job's totals must be 64-bit integers, not {np.asarray(leaf).dtype}."
            )
