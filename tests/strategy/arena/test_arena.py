import json

import numpy as np
import pytest

import cinco
from cinco.core.tables import load_table
from cinco.strategy.arena.edges import edge
from tests.processes import ROOT
from tests.strategy.playthrough import printed

RULES = cinco.Rules()


@pytest.mark.slow
def test_the_arena_plays_each_pair_and_saves_its_cross_table(home):
    arguments = "arena", "Greedy", "random", "novice", "--deals", "4k", "--seed", "1", "--json"
    pairs = json.loads(printed(*arguments, "--out", str(home / "tables")))["pairs"]
    assert [pair["players"] for pair in pairs][::2] == [["greedy", "random"], ["random", "novice"]]
    net = load_table("arena-own_turn")["net"]
    assert net[0, 1] == -net[1, 0] == pairs[0]["net"] > 2


def test_a_strategy_file_takes_a_seat():
    file = str(ROOT / "tests/samples/strategy-1.npz")
    found = json.loads(printed("arena", file, "greedy", "--deals", "40k", "--seed", "1", "--json"))
    assert found["pairs"][0]["net"] == pytest.approx(0.949, abs=0.04)


def test_the_same_shuffles_cancel_out_between_equals():
    assert edge("cuervo", "cuervo", RULES, 2000, 1)[:2] == (0, 0)


def test_an_edges_error_is_its_spread_over_seeds():
    edges = [edge("greedy", "novice", RULES, 2000, seed, workers=1) for seed in range(200)]
    spread = np.std([found.mean for found in edges])
    assert np.mean([found.error for found in edges]) == pytest.approx(spread, rel=0.15)


@pytest.mark.slow
def test_minding_the_score_wins_games():
    for_points = str(ROOT / "cinco/data/cuervo-own_turn.npz")
    arguments = "arena", "cuervo", for_points, "--deals", "0", "--games", "20k", "--seed", "1"
    (games,) = json.loads(printed(*arguments, "--json"))["games"]
    assert 0 < games["error"] < 0.01 and games["won"] > 0.5 + 3 * games["error"]
