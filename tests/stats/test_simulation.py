import threading

import duckdb
import numpy as np
import pandas as pd
import pytest

import cinco
from cinco import Action, IllegalAction, Rules
from cinco.core.bits import bit_length, lowest_bit
from cinco.engine.state import DISCARD, REPLACE, Act
from cinco.strategy.arena.equity import match_equity
from tests.processes import python

RANDOM = ("random", "random")
PUBLISHED = {
    "lone_five": 0.3398, "sum_five": 0.2867, "forfeit": 0.2095, "approximation": 0.1625,
    "tie": 0.0016, "turns": 72.80,
}  # fmt: skip


def totals(result):
    return result.to_dict() | {"seconds": None}


def first_action(view):
    return (
        view.legal_actions[-1] if view.legal_actions[-1].kind == "call" else view.legal_actions[0]
    )


def test_random_play_gives_the_published_figures():
    result = cinco.simulate(1_000_000, RANDOM, seed=1)
    for measure, figure in PUBLISHED.items():
        row, rounding = result.summary.loc[measure], 0.005 if measure == "turns" else 0.00005
        assert abs(row["estimate"] - figure) < 4 * row["error"] + rounding, measure
    assert np.divide(result.starter_points, 10**6) == pytest.approx((1.292, 1.355), abs=0.008)


@pytest.mark.parametrize("players", [RANDOM, ("cuervo", "greedy")])
def test_a_seed_gives_the_same_totals_for_any_number_of_workers(players):
    one, two, five = (cinco.simulate(30_011, players, seed=3, workers=n) for n in (1, 2, 5))
    assert totals(one) == totals(two) == totals(five)
    assert one.points != cinco.simulate(30_011, players, seed=4).points


@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_kernels_agree_with_the_jit_off(call):
    source = f"cinco.simulate(12, p, rules=cinco.Rules('{call}'), seed=2, start=s).to_dict()"
    script = (
        "import cinco\n"
        "for p in ('random', 'random'), ('greedy', 'random'):\n"
        f"  for s in 'opening', 'late': print({source} | {{'seconds': 0}})"
    )
    assert python("-c", script, NUMBA_DISABLE_JIT=1).stdout == python("-c", script).stdout


def test_the_frames_agree_with_the_rows(tmp_path):
    result = cinco.simulate("20k", ("greedy", "random"), seed=5, out=tmp_path)
    rows = pd.read_parquet(tmp_path)
    assert list(rows["deal"]) == list(range(20_000))
    net = rows["points_a"] - rows["points_b"]
    assert (result.net, result.net_error) == pytest.approx((net.mean(), net.sem()))
    measures = {"net": net, "starter_net": net * (1 - 2 * rows["starter"]), "win_a": net > 0}
    for name, values in (measures | dict(rows[["points_a", "points_b", "turns"]])).items():
        assert result.summary.loc[name, "estimate"] == pytest.approx(values.mean()), name
    assert dict(result.endings["deals"]) == dict(rows["ending"].value_counts())
    assert result.endings["won_by_b"].sum() == (net < 0).sum()
    assert dict(result.lengths.query("deals > 0")["deals"]) == dict(rows["turns"].value_counts())
    query = f"select count(*), sum(turns), sum(points_a) from '{tmp_path}/*.parquet'"
    assert duckdb.sql(query).fetchall() == [(20_000, result.turns, result.points[0])]


def test_the_difference_of_two_runs():
    a, b = (cinco.simulate(2000, (name, "random"), seed=1) for name in ("greedy", "random"))
    net = a.minus(b).loc["net"]
    assert net["estimate"] == pytest.approx(a.net - b.net)
    assert net["error"] == pytest.approx(np.hypot(a.net_error, b.net_error))
    assert 0 < net["lower"] < net["estimate"] < net["upper"]


def test_a_cancelled_run_is_a_shorter_run():
    cancel, seen = threading.Event(), []

    def progress(so_far):
        seen.append(so_far)
        if so_far.deals:
            cancel.set()

    result = cinco.simulate(10**12, RANDOM, progress=progress, cancel=cancel)
    assert not result.complete
    assert result.points == cinco.simulate(result.deals, RANDOM, seed=result.seed).points
    empty = seen[0]
    assert (empty.to_dict()["net"], len(empty.lengths), len(empty.endings)) == (None, 0, 6)
    assert "0 of" in empty._repr_html_()


@pytest.mark.parametrize("start", ["opening", "late"])
def test_a_function_of_a_view_plays_as_its_compiled_self_does(start):
    greedy = cinco.player("greedy", 1)
    plain = cinco.simulate(400, ("random", lambda view: greedy.choose(view)), seed=1, start=start)
    compiled = cinco.simulate(50_000, ("random", "greedy"), seed=1, start=start)
    gap = plain.minus(compiled).loc[["net", "turns", "starter_net", "sum_five"]]
    assert (gap["estimate"].abs() < 4 * gap["error"]).all()


def test_a_function_of_a_view_gets_the_same_openings_and_a_repeatable_result(tmp_path):
    a, b = (cinco.simulate(30, (first_action, "random"), seed=8, out=tmp_path / n) for n in "ab")
    assert totals(a) == totals(b)
    assert a.players == ("first_action", "random")
    cinco.simulate(30, RANDOM, seed=8, out=tmp_path / "c")
    columns = ["starter", "hand_a", "hand_b", "first_deck"]
    assert pd.read_parquet(tmp_path / "a")[columns].equals(pd.read_parquet(tmp_path / "c")[columns])


@pytest.mark.slow
def test_a_compiled_player():
    def lowest(seen, word):
        kind = bit_length(lowest_bit(seen.legal)) - 1
        return Act(kind, lowest_bit(seen.hand) if kind in (REPLACE, DISCARD) else 0, 0)

    result = cinco.simulate(2000, (lowest, "greedy"), seed=1)
    assert (result.players[0], result.points[0] < result.points[1]) == ("lowest", True)


@pytest.mark.slow
def test_a_compiled_player_may_allocate_and_leaves_its_rivals_arrays_whole():
    """Counting references around the play loop once freed them, and the process with them."""
    script = """
import numpy as np
import cinco
from cinco.core.bits import lowest_bit, lowest_index
from cinco.engine.state import DISCARD, REPLACE, Act

def lowest(seen, word):
    kind = np.full(3, lowest_index(seen.legal))[1]
    return Act(kind, lowest_bit(seen.hand) if kind in (REPLACE, DISCARD) else 0, 0)

print(len({cinco.simulate(20_000, (lowest, "cuervo"), seed=1).points for _ in range(3)}))
"""
    assert python("-c", script, MALLOC_PERTURB_="85").stdout == "1\n"


def test_an_illegal_action_names_its_player_and_deal():
    def stubborn(view):
        return Action("pass")

    with pytest.raises(IllegalAction, match=r"stubborn, in deal \d+ of seed 1: "):
        cinco.simulate(5, (stubborn, "random"), seed=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"deals": 0}, "number of deals"),
        ({"players": "cuervo"}, "two players"),
        ({"players": ("random", 3)}, "Unknown player"),
        ({"players": (first_action, "nobody")}, "Unknown player"),
        ({"players": ("nowhere.py:player", "random")}, "no file nowhere.py"),
        ({"start": "hand 5 / up 7 / deck 48", "rules": Rules(deck=40)}, "position is under"),
        ({"start": "hand 5 / up 7 / own_turn", "rules": Rules("at_once")}, "position is under"),
        ({"rules": "at_once"}, "cinco.Rules"),
        ({"rules": Rules(), "seed": -1}, "seed"),
        ({"start": "middle"}, "opening, late"),
        ({"start": "up 7: he discards 9"}, "does not name your cards"),
        ({"start": "deal 1 4 9 / up 7: I discard 9, he draws / up 2: I call"}, "is over"),
        ({"start": "deal 1 4 9 / up 7: I discard 9, he draws"}, "name its face-up card"),
        ({"start": "hand 5 / up 7", "rules": Rules(mode="standard")}, "traditional"),
        ({"start": 3}, "opening, late"),
        ({"workers": 0}, "workers"),
        ({"workers": 2, "scheduler": object()}, "not both"),
        ({"progress": True}, "function"),
        ({"checkpoint": 3}, "path"),
        ({"out": ""}, "path"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        cinco.simulate(**{"deals": 5, "players": RANDOM} | arguments)


@pytest.mark.slow
def test_a_processor_without_special_instructions_plays_the_same_deals():
    script = (
        "import cinco\n"
        "for p in 'random', 'cuervo': print(cinco.simulate(5000, (p, p), seed=1).lengths.to_csv())"
    )
    assert python("-c", script, NUMBA_CPU_NAME="generic").stdout == python("-c", script).stdout


def test_a_subclass_of_a_named_player_chooses_for_itself():
    class Stubborn(type(cinco.player("greedy"))):
        def choose(self, view):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as raised:
        cinco.simulate(1, (Stubborn("greedy"), "random"), seed=1)
    assert raised.value.__notes__ == ["The player Stubborn raised this, in deal 0 of seed 1."]


def test_a_score_is_played_out_to_the_games_end(tmp_path):
    sure = cinco.simulate(50, start="hand 5 / up 7 / score 10 13", seed=1)
    assert sure.games_won == (50, 0) and sure.to_dict()["games_won"] == [50, 0]
    assert "100.00% of games to 15" in repr(sure)
    assert cinco.simulate(5, start="hand 5 / up 7").games_won is None

    # After the call it is 12 to 13, and his table of match equity ignores the score.
    behind = cinco.simulate(4000, start="hand 1 4 / up 7 / score 10 13", seed=1, out=tmp_path)
    won = behind.summary.loc["win_game"]
    assert won["estimate"] == pytest.approx(match_equity()[0][12, 13], abs=0.05)
    assert pd.read_parquet(tmp_path)["win_game"].sum() == behind.games_won[0]
    assert "win_game" not in behind.minus(cinco.simulate(5)).index
    series = cinco.simulate(500, start="hand 5 / up 7 / score 10 13 / to 45", seed=1)
    assert series.target == 45 and 200 < series.games_won[0] < 400


@pytest.mark.parametrize("house", ["", " / deck 40"])
def test_el_cuervo_takes_a_call_that_wins_the_game(house):
    start = f"hand 1 4 / up 5 / rival 9 / score 13 14{house}"
    for rival in ("cuervo", first_action):
        assert cinco.simulate(40, ("cuervo", rival), start=start, seed=1).games_won == (40, 0)


def test_a_python_player_that_asks_for_the_score_is_told_it():
    scores = []

    def minder(view, score, target):
        scores.append((score, target))
        return first_action(view)

    cinco.simulate(1, (minder, "greedy"), start="hand 1 4 / up 7 / score 3 9", seed=1)
    assert scores[0] == ((3, 9), 15) and scores[1][0] == (5, 9)
