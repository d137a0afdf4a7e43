import json
import re

import pytest
from typer.testing import CliRunner

import cinco
from cinco.cli import app
from cinco.cli.review import _situation
from cinco.coach.puzzles import load_puzzles
from cinco.coach.review import moment_at
from tests.coaching import BLUNDER, blundered, with_extras_played, with_lone_five


def run(*arguments, typed=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def record(tmp_path):
    (path := tmp_path / "match.json").write_text(blundered().to_json(), encoding="utf-8")
    return path


def test_a_hint_is_the_same_for_a_text_its_words_and_its_link():
    told = run("hint", "hand 5 / up 12 / score 3 4")
    assert "* call" in told and "+5.00" in told and "win game" in told
    assert run("hint", "MANO", "5", "centro", "Rey", "puntos", "3-4") == told
    assert run("hint", "http://localhost/analysis?position=hand+5+%2F+up+12+score+3+4") == told


def test_a_hint_as_json_has_the_librarys_values():
    told = json.loads(run("hint", "hand 1 9 up 4", "--rollouts", "200", "--json"))
    hint = cinco.hint(cinco.Position.parse(told["position"]).view(), 200)
    assert [move["value"] for move in told["actions"]] == [move.value for move in hint.actions]


def test_an_impossible_position_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="5 cards of rank 5"):
        run("hint", "hand 5 5 5 5 up 5")


def test_a_review_tells_the_graph_the_luck_the_moves_and_the_worst_mistake(record):
    told = run("review", record, "--moves", "--top", 1)
    assert "100% |" in told and "Luck" in told and "draw (blunder" in told
    assert f"1. Deal 1, move {BLUNDER + 1}: draw" in told and "Best: call" in told
    assert "\n2. " not in told


def test_a_review_as_json_adds_up(record):
    told = json.loads(run("review", record, "--json", "--top", 1))
    assert told["luck"] + told["gifts"] - told["losses"] == pytest.approx(told["margin"])
    assert (told["mistakes"][0]["move"], told["mistakes"][0]["best"]) == (BLUNDER, "call")


def test_trying_again_asks_until_the_move_is_good(record):
    call = len(with_lone_five().legal_actions)
    told = run("review", record, "--again", "--top", 1, typed=f"x\n1\n{call}\n")
    assert told.index("Choose from") < told.index("That costs") < told.index("Good move")


def test_an_unfinished_match_is_not_reviewed(record):
    record.write_text(with_lone_five().to_json(), encoding="utf-8")
    with pytest.raises(ValueError, match="not over"):
        run("review", record)


def test_mined_puzzles_become_the_pages():
    assert "Wrote 2 of 2" in run("puzzles", "--count", 2, "--seed", 1)
    assert len(load_puzzles()) == 2


@pytest.mark.slow
def test_a_review_tells_of_extras(record):
    record.write_text((match := with_extras_played()).to_json(), encoding="utf-8")
    told = run("review", record, "--moves")
    assert "extras: magpie; the rival's: fox" in told and "use fox" in told
    assert re.search(r"give up \d+ for \d+", told)
    assert re.search(r"playing magpie / offer \d+", _situation(moment_at(match, 0, 1)))
