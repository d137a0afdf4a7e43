import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings

from cinco import Rules
from cinco.coach.mining import CLEAR_LEAD, mine
from cinco.coach.mistakes import Evaluation, suitless_key
from cinco.coach.puzzles import LEVELS, format_puzzles, load_puzzles, read_puzzles
from cinco.core.tables import tables_folder
from cinco.strategy.hints.reasons import Motive
from cinco.ui.coach.serialise import serialise_puzzle
from tests.fuzzing import mutated

SAMPLE = (Path(__file__).parent.parent / "samples" / "puzzles-1.json").read_text(encoding="utf-8")


def assert_one_clear_best(puzzle):
    best = suitless_key(puzzle.answers[0].action)[:2]
    for action, _, cost in puzzle.answers:
        assert cost >= CLEAR_LEAD or (cost == 0 and suitless_key(action)[:2] == best)
    assert puzzle.theme in list(Motive)


def test_the_shipped_puzzles_are_many_varied_and_graded():
    puzzles = load_puzzles()
    assert len({puzzle.position for puzzle in puzzles}) == len(puzzles) >= 100
    themes, levels = (Counter(getattr(p, name) for p in puzzles) for name in ("theme", "level"))
    assert len(themes) >= 7 and max(themes.values()) <= len(puzzles) / 4
    assert all(levels[level] >= 10 for level in LEVELS)
    for puzzle in puzzles:
        assert_one_clear_best(puzzle)


@pytest.mark.slow
def test_the_shipped_tables_still_agree_with_every_solution():
    """After retraining, mine the puzzles again."""
    for puzzle in load_puzzles():
        assert Evaluation(puzzle.position.view()).verdict(puzzle.answers[0].action).cost == 0


@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_a_mined_puzzle_is_what_the_classifier_says_and_survives_its_file(call):
    puzzles = list(mine(3, 1, Rules(call)))
    assert len(puzzles) == 3
    for puzzle, read in zip(puzzles, read_puzzles(format_puzzles(puzzles, "")), strict=True):
        assert_one_clear_best(read)
        evaluation = Evaluation(puzzle.position.view())
        assert read.position == puzzle.position
        assert [round(evaluation.verdict(a.action).cost, 2) for a in read.answers] == [
            answer.cost for answer in puzzle.answers
        ]


def test_the_users_own_puzzles_come_before_the_shipped_ones(home):
    tables_folder().mkdir(parents=True)
    (tables_folder() / "puzzles.json").write_text(SAMPLE.replace('"pass', '" Pass'), "utf-16")
    assert [puzzle.theme for puzzle in load_puzzles()] == ["call", "safe_five"]


def test_the_second_format_is_read():
    sample = Path(__file__).parent.parent / "samples" / "puzzles-2.json"
    assert [puzzle.theme for puzzle in read_puzzles(sample.read_bytes())] == ["call", "safe_five"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version":1', '"version":3', "newer Cinco"),
        ('"draw"', '"refill"', "Puzzle 1: The move .* is not legal"),
        ("hand 5", "hand 5 5 5 5 5", "5 cards of rank 5"),
    ],
)
def test_a_wrong_file_is_refused_with_the_reason(old, new, reason):
    with pytest.raises(ValueError, match=reason):
        read_puzzles(SAMPLE.replace(old, new, 1))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(mutated(json.loads(SAMPLE)))
def test_no_file_does_worse_than_be_refused(value):
    with suppress(ValueError):
        assert all(serialise_puzzle(puzzle)["why"] for puzzle in read_puzzles(json.dumps(value)))
