"""The solved battle as a table, with a plan for each stand (see `exchange`)."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import TableFile, load_table, unfit_table_error
from cinco.cousins.engine.dice import RESULT_COUNT, THROW_COUNT
from cinco.cousins.strategy.exchange import SHAPE

TABLE = "cousins-battle"
SCALE = 10_000  # what a frequency of 1 is stored as
_PLAN_FIELDS = [
    ("value", np.float64),  # the attacker's chance of winning the battle, before rolling
    ("settled", np.float64, RESULT_COUNT),  # and once their result is known
    ("claims", np.int16, (THROW_COUNT, RESULT_COUNT)),  # how often each throw makes each claim
    ("challenges", np.int16, RESULT_COUNT),  # how often each claim is challenged
]
PLAN = np.dtype((np.record, _PLAN_FIELDS))
Plans = NDArray[Any]  # of PLAN records, indexed by stand


def load_plans() -> Plans:
    """Return the plans from their table. The array is shared, so copy it before changing it."""
    return _assemble(load_table(TABLE))


def as_arrays(plans: Plans) -> dict[str, NDArray[Any]]:
    """Return each field of the plans as an array of its own, for `save_table`."""
    arrays = {name: plans[name] for name in PLAN.names or ()}
    for name in ("value", "settled"):  # single precision is plenty, and halves the file
        arrays[name] = arrays[name].astype(np.float32)
    return arrays


@lru_cache(maxsize=2)
def _assemble(table: TableFile) -> Plans:
    """Join a table's arrays into one array of plans, and refuse any of the wrong shape."""
    plans = np.zeros(SHAPE, PLAN)
    for name in PLAN.names or ():
        if table[name].shape != plans[name].shape:
            raise unfit_table_error(table)
        plans[name] = table[name]
    return plans
