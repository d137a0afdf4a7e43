import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings

from cinco import Line, Rules, hint
from cinco.coach.mining import CLEAR_LEAD, RANGE_SHIFT, mine, range_shift
from cinco.coach.mistakes import Evaluation, suitless_key
from cinco.coach.puzzles import LEVELS, format_puzzles, load_puzzles, read_puzzles
from cinco.core.tables import tables_folder
from cinco.strategy.hints.reasons import Motive
from cinco.ui.coach.questions import serialise_puzzle
from tests.fuzzing import mutated

SAMPLES = Path(__file__).parent.parent / "samples"
SAMPLE = (SAMPLES / "puzzles-1.json").read_text(encoding="utf-8")
LINES_SAMPLE = (SAMPLES / "puzzles-3.json").read_text(encoding="utf-8")


def assert_one_clear_best(puzzle):
    best = suitless_key(puzzle.answers[0].action)[:2]
    for action, _, cost in puzzle.answers:
        assert cost >= CLEAR_LEAD or (cost == 0 and suitless_key(action)[:2] == best)
    assert puzzle.theme in list(Motive)


def test_the_shipped_puzzles_are_many_varied_and_graded():
    puzzles = load_puzzles()
    assert len({puzzle.key for puzzle in puzzles}) == len(puzzles) == 300
    assert all(puzzle.line.moves and not puzzle.line.start.setup for puzzle in puzzles)
    assert sum(1 for puzzle in puzzles if puzzle.without_history) == 100

    themes = Counter(puzzle.theme for puzzle in puzzles)
    assert len(themes) >= 10
    assert max(themes.values()) <= len(puzzles) / 5
    levels = Counter(puzzle.level for puzzle in puzzles)
    assert all(levels[level] >= 50 for level in LEVELS)
    positions = [puzzle.position for puzzle in puzzles]
    rivals = Counter((position.last_actions[1], position.rival_cards) for position in positions)
    assert max(rivals.values()) <= len(puzzles) / 5
    for puzzle in puzzles:
        assert_one_clear_best(puzzle)


@pytest.mark.slow
def test_the_shipped_tables_still_agree_with_every_solution():
    """After retraining, mine the puzzles again."""
    for puzzle in load_puzzles():
        assert Evaluation(puzzle.line.view()).verdict(puzzle.answers[0].action).cost == 0


@pytest.mark.slow
def test_a_reading_puzzle_has_another_answer_without_its_history():
    """The hints here have other luck than those that found the puzzles, so a few may differ."""
    reading = [puzzle for puzzle in load_puzzles() if puzzle.without_history]
    confirmed = 0
    for puzzle in reading:
        with_history = hint(puzzle.line.view())
        without = hint(puzzle.position.view())
        best = suitless_key(without.actions[0].action)
        shift = range_shift(with_history.rival_hands, without.rival_hands)
        if best != suitless_key(puzzle.answers[0].action) and shift >= 0.8 * RANGE_SHIFT:
            confirmed += 1
    assert confirmed >= 0.95 * len(reading)


@pytest.mark.slow
@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_a_mined_puzzle_is_what_the_classifier_says_and_survives_its_file(call):
    puzzles = list(mine(3, 1, Rules(call)))
    assert [bool(puzzle.without_history) for puzzle in puzzles] == [True, False, False]
    for puzzle, read in zip(puzzles, read_puzzles(format_puzzles(puzzles, "")), strict=True):
        assert_one_clear_best(read)
        evaluation = Evaluation(puzzle.line.view())
        assert read == puzzle
        assert read.line.moves
        for answer in read.answers:
            assert bool(evaluation.verdict(answer.action).cost) == bool(answer.cost)


def test_the_users_own_puzzles_come_before_the_shipped_ones(home):
    tables_folder().mkdir(parents=True)
    (tables_folder() / "puzzles.json").write_text(SAMPLE.replace('"pass', '" Pass'), "utf-16")
    assert [puzzle.theme for puzzle in load_puzzles()] == ["call", "safe_five"]


@pytest.mark.parametrize("name", ["puzzles-1.json", "puzzles-2.json"])
def test_a_file_of_positions_is_read_and_keeps_its_keys(name):
    source = (SAMPLES / name).read_bytes()
    puzzles = read_puzzles(source)
    assert [puzzle.theme for puzzle in puzzles] == ["call", "safe_five"]
    assert [puzzle.key for puzzle in puzzles] == [
        entry["position"] for entry in json.loads(source)["puzzles"]
    ]
    assert read_puzzles(format_puzzles(puzzles, "")) == puzzles


def test_a_position_keeps_every_part_of_its_key():
    key = "hand 5 / up 9 / rival 3 / known 2 / discards 7 8 / empties 1 2 / second / score 3 4"
    first, _ = read_puzzles(SAMPLE.replace("hand 5 / up 9 / rival 3", key))
    assert first.key == key


def test_a_file_of_lines_is_read_and_written_back():
    puzzles = read_puzzles(LINES_SAMPLE)
    assert puzzles[0].line == Line.parse("deal 2 4 8 / up 3: I swap 8, he swaps left / up 6:")
    assert [bool(puzzle.without_history) for puzzle in puzzles] == [False, True, False]
    assert format_puzzles(puzzles, "") == LINES_SAMPLE


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"line":', '"position":"hand 5 / up 9","line":', "Puzzle 1: .* either"),
        (" / up 6:", "", "Puzzle 1: .* face-up card"),
        (", he swaps left / up 6:", "", "Puzzle 1: The move .* is not legal"),
        ('"without_history":["replace",9', '"without_history":["replace",5', "Puzzle 2: .* legal"),
    ],
)
def test_a_wrong_line_is_refused_with_the_reason(old, new, reason):
    with pytest.raises(ValueError, match=reason):
        read_puzzles(LINES_SAMPLE.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version":1', '"version":4', "newer Cinco"),
        ('"draw"', '"refill"', "Puzzle 1: The move .* is not legal"),
        ("hand 5", "hand 5 5 5 5 5", "5 cards of rank 5"),
    ],
)
def test_a_wrong_file_is_refused_with_the_reason(old, new, reason):
    with pytest.raises(ValueError, match=reason):
        read_puzzles(SAMPLE.replace(old, new, 1))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(mutated(json.loads(SAMPLE)) | mutated(json.loads(LINES_SAMPLE)))
def test_no_file_does_worse_than_be_refused(value):
    with suppress(ValueError):
        assert all(serialise_puzzle(puzzle)["why"] for puzzle in read_puzzles(json.dumps(value)))
