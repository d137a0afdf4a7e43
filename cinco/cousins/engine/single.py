"""One game, a move at a time, for Python. Records cross as arrays of one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import kernel
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import step

Records = NDArray[Any]


def blank(dtype: np.dtype[Any], count: int = 1) -> Records:
    return np.zeros(count, dtype)


@kernel
def advance(states: Records, boxes: Records, tapes: Records, act: int, out: Actions) -> int:
    """Play `act`, and list in `out` what may follow. Returns how many actions that is."""
    step(states[0], boxes[0], tapes[0], act)
    return list_options(states[0], boxes[0], out)
