"""The battle's equilibrium: one linear programme for each stand, from the smallest up.

Both last cards are taken to be known, and only winning the battle to matter.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from cinco.cousins.engine.state import MOST_TROOPS
from cinco.cousins.strategy import exchange as ex
from cinco.cousins.strategy.exchange import Floats, Stand
from cinco.cousins.strategy.plans import PLAN, SCALE, Plans

# Among equally good strategies, prefer telling the truth and believing it.
_GOODWILL = 1e-5


def solve_battle(
    most_troops: int = MOST_TROOPS, progress: Callable[[], object] = lambda: None
) -> Plans:
    """The plan of every stand. `progress` is called once for each of `exchange.stands`."""
    plans = np.zeros(ex.SHAPE, PLAN)
    plans["value"], plans["settled"] = ex.fresh_values(), ex.fresh_settled()
    for stand in ex.stands(most_troops):
        plans["value"][stand] = _guess(plans["value"], stand)
        ex.settle(partial(_solve_pair, plans, stand), 1e-5)
        progress()
    return plans


def _guess(values: Floats, stand: Stand) -> float:
    return float(values[stand[0], stand[1], max(stand[2] - 1, 0), max(stand[3] - 1, 0)])


def _solve_pair(plans: Plans, stand: Stand) -> float:
    for each in (ex.turned(stand), stand):
        accepted = plans["settled"][each] = ex.best_defence(plans["value"], each)
        challenged = ex.best_when_caught(plans["settled"], each)
        claims, challenges = _equilibrium(accepted, challenged)
        replies = accepted + challenges * (challenged - accepted)
        plans["value"][each] = ex.CHANCE @ replies.max(axis=1)
        plans["claims"][each] = _whole_shares(claims)
        plans["challenges"][each] = np.rint(challenges * SCALE)
    return float(plans["value"][stand])


def _equilibrium(accepted: Floats, challenged: Floats) -> tuple[Floats, Floats]:
    """How often each throw makes each claim, and how often each claim is challenged.

    The defender picks the challenges that hold the attacker's best claims lowest. The claims
    are the prices of that programme's constraints.
    """
    low = min(accepted.min(), challenged.min())
    span = max(accepted.max(), challenged.max()) - low or 1.0
    # Throws with the same prospects share a row.
    rows, row_of = np.unique(np.hstack([challenged, ex.HONEST]), axis=0, return_inverse=True)
    chances, count = np.bincount(row_of, ex.CHANCE), len(rows)
    base = (accepted - low) / span + _GOODWILL * rows[:, 16:]
    constraints = np.arange(count * 16)
    entries = np.concatenate([((rows[:, :16] - accepted) / span).ravel(), -np.ones(count * 16)])
    columns = np.concatenate([constraints % 16, 16 + constraints // 16])
    solved = linprog(
        np.concatenate([np.full(16, _GOODWILL / 10), chances]),
        A_ub=sparse.coo_array((entries, (np.tile(constraints, 2), columns))),
        b_ub=-base.ravel(),
        bounds=[(0, 1)] * 16 + [(None, None)] * count,
        method="highs-ds",
        options={"presolve": False},
    )
    if not solved.success:
        raise RuntimeError(f"A battle's linear programme failed: {solved.message}")
    claims = np.maximum(-solved.ineqlin.marginals, 0).reshape(count, 16)
    return (claims / claims.sum(axis=1, keepdims=True))[row_of], solved.x[:16].clip(0, 1)


def _whole_shares(claims: Floats) -> Floats:
    """Rounded so that each row sums to exactly SCALE."""
    return np.asarray(np.diff(np.rint(claims.cumsum(axis=1) * SCALE), axis=1, prepend=0))
