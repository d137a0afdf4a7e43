"""Trained strategies as table files. A file's shapes are checked, since kernels check nothing."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import Table, TableError, load_table
from cinco.core.vectors import WIDTH
from cinco.game.rules import Mode, Rules
from cinco.strategy.appraisal import APPRAISER_SHAPE, Towers
from cinco.strategy.minds import (
    NETWORK,
    NETWORK_ROWS,
    Mind,
    mind_of,
)

Arrays = dict[str, NDArray[Any]]
LAYOUT = 1  # of features, choices and situations; a strategy means nothing under another
_TOWER_STEPS = 1024  # to a weight of 1


def table_name(kind: str, rules: Rules) -> str:
    return f"{kind}-{rules.call if rules.mode is Mode.TRADITIONAL else rules.mode}"


def table_of(kind: str, rules: Rules) -> Table:
    return load_table(table_name(kind, rules))


def checked(table: Table, name: str, *shape: int | None) -> NDArray[Any]:
    """An array of whole numbers. None in `shape` stands for any length."""
    array = table[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if table.provenance.get("layout") != LAYOUT or not fits or array.dtype.kind not in "iu":
        raise TableError(
            f"The table {table.path} is not laid out as this Cinco needs. "
            "Build it again, or delete it to use the shipped table."
        )
    return array


@lru_cache(maxsize=4)
def network_in(table: Table) -> Mind:
    return mind_of(NETWORK, checked(table, "weights", NETWORK_ROWS, WIDTH))


def packed_towers(towers: NDArray[np.float32]) -> NDArray[np.int16]:
    return np.asarray(np.rint(towers * _TOWER_STEPS), np.int16)


def unpacked_towers(packed: NDArray[Any]) -> Towers:
    first, second = np.ascontiguousarray(packed, np.float32) / np.float32(_TOWER_STEPS)
    return first, second


@lru_cache(maxsize=4)
def towers_in(table: Table) -> Towers:
    return unpacked_towers(checked(table, "appraiser", *APPRAISER_SHAPE, WIDTH))
