import json
import signal

import pytest
from typer.testing import CliRunner

import cinco
from cinco.cli import app
from cinco.core.tables import load_table
from cinco.strategy.arena import edge
from cinco.strategy.minds import identity_of
from cinco.strategy.training.courses import NetworkCourse
from cinco.strategy.training.studying import study

RULES = cinco.Rules()


def printed(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.slow
def test_self_play_learns_and_an_interrupted_course_resumes_to_the_same_strategy(tmp_path):
    whole, stopped, resumed = (NetworkCourse(RULES, 3, 100_000) for _ in range(3))
    study(whole, None)
    assert edge(whole.mind, "greedy", RULES, 20_000, 1).interval[0] > 0

    def study_and_interrupt(first, stop, study_stretch=stopped.study):
        if first:
            signal.raise_signal(signal.SIGINT)
        study_stretch(first, stop)

    stopped.study, seen = study_and_interrupt, []
    with pytest.raises(KeyboardInterrupt):
        study(stopped, tmp_path)
    study(resumed, tmp_path, lambda run: seen.append(run.done))
    assert seen[0] == 2 * whole.stretch
    assert identity_of(resumed.mind) == identity_of(whole.mind)


@pytest.mark.slow
def test_the_exploiter_punishes_fixed_habits():
    arguments = "exploit", "novice", "--deals", "150k", "--test-deals", "40k", "--json"
    found = json.loads(printed(*arguments))
    assert found["interval"][0] > edge("cuervo", "novice", RULES, 40_000, 1).interval[1]


@pytest.mark.slow
def test_what_a_user_trains_is_what_then_plays_and_hints(home):
    view = cinco.Position.parse("hand 2 9 / up 4").view()
    shipped = cinco.hint(view)
    printed("train", "--deals", "20k", "--seed", "5")
    assert load_table("cuervo-own_turn").path.is_relative_to(home)
    assert load_table("values-own_turn").provenance["command"].endswith("--deals 20000 --seed 5")
    assert cinco.hint(view) != shipped and not list(home.glob("cache/training/*"))


def test_the_arena_plays_each_pair_and_saves_its_cross_table(home):
    arguments = "arena", "Greedy", "random", "novice", "--deals", "4k", "--seed", "1", "--json"
    pairs = json.loads(printed(*arguments, "--out", str(home / "tables")))["pairs"]
    assert [pair["players"] for pair in pairs][::2] == [["greedy", "random"], ["random", "novice"]]
    net = load_table("arena-own_turn")["net"]
    assert net[0, 1] == -net[1, 0] == pairs[0]["net"] > 2


def test_the_same_shuffles_cancel_out_between_equals():
    assert edge("cuervo", "cuervo", RULES, 2000, 1)[:2] == (0, 0)


@pytest.mark.slow
def test_minding_the_score_loses_no_games():
    arguments = "arena", "random", "novice", "--deals", "2", "--games", "20k", "--seed", "1"
    games = json.loads(printed(*arguments, "--json"))["games"]
    assert 0 < games["error"] < 0.01 and games["won"] > 0.5 - 2 * games["error"]


def test_calibration_is_measured_and_saved(home):
    folder = str(home / "tables")
    report = printed("calibrate", "--decisions", "600", "--deals", "40", "--out", folder)
    table = load_table("calibration-own_turn")
    assert "Following the hints" in report and table["cases"].sum(axis=1).tolist() == [600, 600]
    gaps = ((table["forecast"] - table["happened"]) * table["cases"]).sum(axis=1) / 600
    assert abs(gaps).max() < 0.08
