"""The battle's equilibrium, by one linear programme for each stand, from the smallest up.

Each exchange is a zero-sum game whose payoffs are the values of smaller stands, and of its own
twin after a tie. Both last cards are taken to be known, and only winning the battle to matter.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from cinco.cousins.engine.dice import RESULT_COUNT
from cinco.cousins.engine.state import MOST_TROOPS
from cinco.cousins.strategy import exchange
from cinco.cousins.strategy.exchange import Floats, Stand
from cinco.cousins.strategy.plans import PLAN, SCALE, Plans

# Among equally good strategies, prefer telling the truth and believing it.
_GOODWILL = 1e-5
_TOLERANCE = 1e-5  # of a stand's value, from one pass to the next


def solve_battle(
    most_troops: int = MOST_TROOPS, progress: Callable[[], object] = lambda: None
) -> Plans:
    """Solve every stand with up to `most_troops` a side, and return the plans.

    `progress` is called once for each of `exchange.stands`.
    """
    plans = np.zeros(exchange.SHAPE, PLAN)
    plans["value"] = exchange.initial_values()
    plans["settled"] = exchange.for_each_result(plans["value"])
    for stand in exchange.stands(most_troops):
        plans["value"][stand] = _first_guess(plans["value"], stand)
        exchange.iterate_to_fixed_point(partial(_solve_twins, plans, stand), _TOLERANCE)
        progress()
    return plans


def _first_guess(values: Floats, stand: Stand) -> float:
    """Return the value of the same troops with a point less on each side, which is close."""
    attackers, defenders, attacker_points, defender_points = stand
    nearby = (attackers, defenders, max(attacker_points - 1, 0), max(defender_points - 1, 0))
    return float(values[nearby])


def _solve_twins(plans: Plans, stand: Stand) -> float:
    """Solve a stand's twin and then the stand once, in place, and return the stand's value."""
    for each in (exchange.twin_of(stand), stand):
        accepted = exchange.best_defence(plans["value"], each)
        plans["settled"][each] = accepted
        challenged = exchange.best_when_challenged(plans["settled"], each)
        claims, challenges = _equilibrium(accepted, challenged)
        claim_values = accepted + challenges * (challenged - accepted)
        plans["value"][each] = exchange.CHANCE @ claim_values.max(axis=1)
        plans["claims"][each] = _round_to_scale(claims)
        plans["challenges"][each] = np.rint(challenges * SCALE)
    return float(plans["value"][stand])


def _equilibrium(accepted: Floats, challenged: Floats) -> tuple[Floats, Floats]:
    """Return how often each throw makes each claim, and how often each claim is challenged.

    `accepted` holds the attacker's value by claim, and `challenged` by throw and claim. The
    defender picks the challenges that hold the attacker's best claims lowest. The claims are the
    dual prices of that programme's constraints.
    """
    # The solver is given payoffs between 0 and 1, however close together they are.
    lowest = min(accepted.min(), challenged.min())
    span = (max(accepted.max(), challenged.max()) - lowest) or 1.0

    # Throws with the same prospects form one group.
    prospects = np.hstack([challenged, exchange.HONEST])
    groups, group_of = np.unique(prospects, axis=0, return_inverse=True)
    group_challenged, group_honest = np.hsplit(groups, 2)
    group_chances = np.bincount(group_of, exchange.CHANCE)
    if_accepted = (accepted - lowest) / span + _GOODWILL * group_honest
    challenge_effects = (group_challenged - accepted) / span

    # The variables are each claim's frequency of challenge, and then each group's value.
    solution = linprog(
        np.concatenate([np.full(RESULT_COUNT, _GOODWILL / 10), group_chances]),
        A_ub=_constraints(challenge_effects),
        b_ub=-if_accepted.ravel(),
        bounds=[(0, 1)] * RESULT_COUNT + [(None, None)] * len(groups),
        method="highs-ds",
        options={"presolve": False},
    )
    if not solution.success:
        raise RuntimeError(f"A battle's linear programme failed: {solution.message}")
    prices = np.maximum(-solution.ineqlin.marginals, 0).reshape(len(groups), RESULT_COUNT)
    claims = prices / prices.sum(axis=1, keepdims=True)
    challenges = solution.x[:RESULT_COUNT].clip(0, 1)
    return claims[group_of], challenges


def _constraints(challenge_effects: Floats) -> sparse.coo_array:
    """Return the left sides of the constraints that no claim is worth more than its group's value.

    There is a row for each group and claim: the claim's frequency of challenge times what a
    challenge changes, less the group's value.
    """
    rows = np.arange(challenge_effects.size)
    claim_columns = rows % RESULT_COUNT
    value_columns = RESULT_COUNT + rows // RESULT_COUNT
    columns = np.concatenate([claim_columns, value_columns])
    entries = np.concatenate([challenge_effects.ravel(), -np.ones(len(rows))])
    return sparse.coo_array((entries, (np.tile(rows, 2), columns)))


def _round_to_scale(claims: Floats) -> Floats:
    """Turn frequencies into whole numbers such that each row sums to exactly SCALE."""
    running_totals = np.rint(claims.cumsum(axis=1) * SCALE)
    return np.asarray(np.diff(running_totals, axis=1, prepend=0))
