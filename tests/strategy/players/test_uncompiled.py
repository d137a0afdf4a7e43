"""The players' kernels give the same results as plain Python, and overflow nowhere."""

import json

import numpy as np
import pytest

import cinco
from cinco.strategy.arena.duel import Duel
from cinco.strategy.features.choices import decision_in
from cinco.strategy.players.files import table_of, value_network
from cinco.strategy.players.registry import policy_named
from cinco.strategy.players.values import FOR_THE_DEAL, evaluate, new_prediction
from tests.processes import python

RULES = cinco.Rules()


def deals():
    duels = [
        Duel(("cuervo", "thumb"), RULES, 1),
        Duel(("regular", "greedy"), cinco.Rules("at_once"), 1, "late"),
        Duel(("fox", "random"), cinco.Rules(mode="challenge"), 1),
    ]
    return [part.tolist() for duel in duels for part in duel.rows_and_moves(0, 5)]


def chances():
    decision = decision_in(cinco.Position.parse("hand 5 9 / up 7").view())
    net, prediction = value_network(table_of("cuervo", RULES)), new_prediction()
    evaluate(net, policy_named("cuervo", RULES), decision, prediction, FOR_THE_DEAL)
    return np.column_stack(prediction).tolist()


def results():
    games = cinco.arena(["cuervo", "regular"], deals=0, games=2, seed=1, workers=1)
    return json.dumps([deals(), games["estimate"].tolist(), chances()])


@pytest.mark.slow
def test_deals_games_and_values_are_the_same_uncompiled():
    script = "from tests.strategy.players.test_uncompiled import results; print(results())"
    plain = json.loads(python("-W", "error", "-c", script, NUMBA_DISABLE_JIT=1).stdout)
    compiled = json.loads(results())
    assert plain[:2] == compiled[:2]
    # numpy and the compiler may round a 32-bit exponential differently in its last place.
    assert np.array(plain[2]) == pytest.approx(np.array(compiled[2]), abs=1e-6)
