"""Kernels are plain Python too: with compiling off, they give the same results."""

import json

import pytest

from tests.processes import python

pytestmark = pytest.mark.slow

HINT_IN_MID_DEAL = """
import json, cinco
deal = cinco.Deal(seed=26)
cuervo = cinco.player("cuervo", seed=26)
for _ in range(5):
    deal.play(cuervo.choose(deal.view(deal.to_move)))
hint = cinco.hint(deal.view(deal.to_move), seed=1)
values = [[str(move.action), move.value, move.error] for move in hint.actions]
print(json.dumps([hint.rival_five, values]))
"""
SIMULATIONS = """
import json, cinco
runs = [
    cinco.simulate(10, ("cuervo", "greedy"), rules=cinco.Rules(mode=mode), seed=1)
    for mode in ("traditional", "standard", "challenge")
]
print(json.dumps([[*run.points, run.turns] for run in runs]))
"""
COUSINS_GAME = """
from cinco import cousins
game = cousins.Game(seed=7)
greedy = cousins.player("greedy", seed=1)
while game.outcome is None:
    game.play(greedy.choose(game.view(game.to_move)))
print(cousins.dumps(game))
"""
PROGRAMS = {
    "a hint that reads the rival": ("-c", HINT_IN_MID_DEAL),
    "a simulation in each mode": ("-c", SIMULATIONS),
    "a game of The Cousins' War": ("-c", COUSINS_GAME),
}


def near(digits):
    """Compiled code may add floats in another order."""
    return pytest.approx(float(digits), abs=1e-4)


@pytest.mark.parametrize("arguments", PROGRAMS.values(), ids=PROGRAMS)
def test_plain_python_agrees_with_compiled_code(arguments):
    compiled = python(*arguments, NUMBA_DISABLE_JIT=None).stdout
    plain = python(*arguments, NUMBA_DISABLE_JIT=1).stdout
    assert json.loads(plain) == json.loads(compiled, parse_float=near)


def test_cinco_hint_prints_the_same_as_plain_python():
    # Its JSON also has every move's continuations, which take plain Python many minutes.
    arguments = ("-m", "cinco", "hint", "hand 5 9 / up 7", "--rollouts", "20")
    compiled = python(*arguments, NUMBA_DISABLE_JIT=None).stdout
    assert python(*arguments, NUMBA_DISABLE_JIT=1).stdout == compiled
