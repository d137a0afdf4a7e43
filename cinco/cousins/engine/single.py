"""The way to play one game from Python, a move at a time. Records cross as arrays of one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import kernel
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import step
from cinco.cousins.engine.state import PackedAction

Records = NDArray[Any]


def new_records(dtype: np.dtype[Any], count: int = 1) -> Records:
    """Return an array of `count` records of this type, with every field zero."""
    return np.zeros(count, dtype)


@kernel
def advance(
    states: Records, boxes: Records, tapes: Records, action: PackedAction, out: Actions
) -> int:
    """Play an action in place, list the next legal actions in `out`, and return their count."""
    step(states[0], boxes[0], tapes[0], action)
    return list_options(states[0], boxes[0], out)
