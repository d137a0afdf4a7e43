"""York's chance of winning between two rounds: a logistic model of the standing."""

import math

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called
from cinco.core.tables import load_table, unfit
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import YORK, State

TABLE = "cousins-judge"
# York's lead in each region, clipped to 1, to 2, to 3 and whole; then four of the whole board.
FEATURES = 4 * st.REGIONS + 4
SHAPE = (st.ROUNDS - 1, FEATURES)  # a row for each round but the last
Weights = NDArray[np.float64]


def load_weights() -> Weights:
    table = load_table(TABLE)
    if table["weights"].shape != SHAPE:
        raise unfit(table)
    return np.array(table["weights"], np.float64)


@called
def feature(s: State, index: int) -> int:
    if index < 4 * st.REGIONS:
        lead, most = board.lead(s, YORK, index % st.REGIONS), (1, 2, 3, 12)[index // st.REGIONS]
        return min(max(lead, -most), most)
    if index == FEATURES - 4:
        return board.lead(s, YORK, st.RESERVE)
    if index == FEATURES - 3:
        return popcount(s.won[YORK]) - popcount(s.won[1 - YORK])
    if index == FEATURES - 2:
        return min(max(board.regions_held(s, YORK) - board.regions_held(s, 1 - YORK), -1), 1)
    return 1


@called
def yorks_chance(s: State, weights: Weights) -> float:
    if s.phase == st.OVER:
        return 1.0 if s.victor == YORK else 0.0
    total = 0.0
    for index in range(FEATURES):
        total += weights[board.battles_fought(s) - 1, index] * feature(s, index)
    return 1 / (1 + math.exp(-total))
