"""The judge: a logistic model of York's chance of winning, from the standing between two rounds."""

import hashlib
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called
from cinco.core.tables import load_table, table_path, unfit_table_error
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import LANCASTER, YORK, State
from cinco.cousins.game.rules import Rules

TABLE = "cousins-judge"
_NAME_DIGITS = 8
# The first features are York's lead in each region, clipped to each of these sizes in turn.
_LEAD_LIMITS = (1, 2, 3, 12)
_REGION_FEATURES = len(_LEAD_LIMITS) * st.REGIONS
# The rest are of the whole board.
_RESERVE_LEAD, _BATTLE_LEAD, _MORE_REGIONS, _BIAS = range(_REGION_FEATURES, _REGION_FEATURES + 4)
FEATURES = _BIAS + 1
SHAPE = (st.ROUNDS - 1, FEATURES)  # of the weights: a row for each round but the last
Weights = NDArray[np.float64]


@lru_cache(maxsize=8)
def judge_name(rules: Rules) -> str:
    """Return the name of the table of a judge that is fitted to these cards and placing rule.

    Other cards or another rule get a judge of their own, so that the usual game never loses its.
    """
    fitted_to = Rules(placing=rules.placing, deck=rules.deck).boxes.tobytes()
    if fitted_to == Rules().boxes.tobytes():
        return TABLE
    return f"{TABLE}-{hashlib.sha256(fitted_to).hexdigest()[:_NAME_DIGITS]}"


def load_weights(rules: Rules) -> Weights:
    """Return the weights of the judge that was fitted to these rules, or else of the usual one.

    It raises TableError if their shape is wrong.
    """
    name = judge_name(rules)
    table = load_table(name if table_path(name).is_file() else TABLE)
    if table["weights"].shape != SHAPE:
        raise unfit_table_error(table)
    return np.array(table["weights"], np.float64)


@called
def feature(state: State, index: int) -> int:
    """Return the judge's feature number `index` of a position. A positive one favours York."""
    if index < _REGION_FEATURES:
        lead = board.lead(state, YORK, index % st.REGIONS)
        limit = _LEAD_LIMITS[index // st.REGIONS]
        return min(max(lead, -limit), limit)
    if index == _RESERVE_LEAD:
        return board.lead(state, YORK, st.RESERVE)
    if index == _BATTLE_LEAD:
        return popcount(state.won[YORK]) - popcount(state.won[LANCASTER])
    if index == _MORE_REGIONS:
        lead = board.regions_held(state, YORK) - board.regions_held(state, LANCASTER)
        return min(max(lead, -1), 1)
    return 1


@called
def yorks_chance(state: State, weights: Weights) -> float:
    """Return York's chance of winning once a round has ended, or 1 or 0 if the game has."""
    if state.phase == st.OVER:
        return 1.0 if state.victor == YORK else 0.0
    last_round = board.battles_fought(state) - 1
    log_odds = 0.0
    for index in range(FEATURES):
        log_odds += weights[last_round, index] * feature(state, index)
    return 1 / (1 + math.exp(-log_odds))
