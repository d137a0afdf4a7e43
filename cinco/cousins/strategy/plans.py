"""The solved battle as a table: a plan for each count of troops and spare command points."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import TableFile, load_table, unfit
from cinco.cousins.strategy.exchange import SHAPE

TABLE = "cousins-battle"
SCALE = 10_000  # what a frequency of 1 is stored as
PLAN = np.dtype(
    (
        np.record,
        [
            ("value", np.float64),  # the attacker's chance, before rolling
            ("settled", np.float64, 16),  # and once their result is known
            ("claims", np.int16, (56, 16)),  # by throw
            ("challenges", np.int16, 16),  # by claim
        ],
    )
)
Plans = NDArray[Any]


def load_plans() -> Plans:
    return _assembled(load_table(TABLE))


def as_arrays(plans: Plans) -> dict[str, NDArray[Any]]:
    """For `save_table`. Single precision is plenty, and halves the file."""
    fields = {name: plans[name] for name in PLAN.names or ()}
    return fields | {name: fields[name].astype(np.float32) for name in ("value", "settled")}


@lru_cache(maxsize=2)
def _assembled(table: TableFile) -> Plans:
    plans = np.zeros(SHAPE, PLAN)
    for name in PLAN.names or ():
        if table[name].shape != plans[name].shape:
            raise unfit(table)
        plans[name] = table[name]
    return plans
