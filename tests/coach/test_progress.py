"""Attempts, the rating, what is due, the trends, and the file that carries them."""

import json
from pathlib import Path

import pytest

from cinco.coach.attempts import Record
from cinco.coach.progress import Progress, Tally, rating, read_progress, trends
from cinco.store import open_store

DAY = 24 * 3600
SAMPLE = Path(__file__).parent.parent / "samples" / "progress-1.json"


def fresh():
    return Progress(open_store().owners.new())


def results(progress, key="a"):
    return [result for _, result in progress.records()[key].attempts]


@pytest.mark.parametrize(
    ("sent", "kept", "outcome"),
    [
        (["first_try"], ["first_try"], "first_try"),
        (["first_try", "first_try", "failed"], ["first_try", "again", "failed"], "first_try"),
        (["missed", "missed", "first_try"], ["missed", "missed", "later"], "later"),
        (["missed"], ["missed"], "missed"),
        (["missed", "failed"], ["missed", "failed"], "failed"),
        (["failed", "first_try"], ["failed", "again"], "replayed"),
        (["failed", "missed", "first_try"], ["failed", "missed", "later"], "replayed"),
    ],
)
@pytest.mark.parametrize("seconds_apart", [1, 0, -1])  # a clock can stand still, or be set back
def test_a_first_try_is_told_from_a_later_one_and_from_a_failure(
    sent, kept, outcome, seconds_apart
):
    progress = fresh()
    for number, result in enumerate(sent):
        progress.attempt("a", "easy", result, 1000 + number * seconds_apart)
    record = progress.records()["a"]
    assert results(progress) == kept
    assert record.outcome == outcome
    assert record.is_solved == (outcome in ("first_try", "later"))


def test_a_shown_puzzle_is_solved_only_a_day_later_and_never_at_the_first_try():
    progress = fresh()
    progress.attempt("a", "easy", "failed", 0)
    progress.attempt("a", "easy", "first_try", DAY - 1)
    assert progress.records()["a"].outcome == "replayed"
    progress.attempt("a", "easy", "first_try", DAY)
    assert progress.records()["a"].outcome == "later"


def test_a_replay_that_version_1_stored_as_a_first_try_is_none():
    record = Record(level="easy", attempts=[(10, "failed"), (20, "first_try")])
    assert (record.outcome, record.is_solved) == ("replayed", False)


def test_only_the_first_attempt_at_a_puzzle_of_the_set_is_rated():
    def rated(*attempts):
        progress = fresh()
        for now, attempt in enumerate(attempts):
            progress.attempt(*attempt, now)
        return rating(progress.records().values())

    # At 1,000 against 1,200, Elo expects 0.24 of a point, and the first step is 80.
    assert rated() == 1000 and rated(("a", "medium", "first_try")) == 1061
    assert rated(("a", "medium", "failed")) == 981
    assert rated(("a", "medium", "missed"), ("a", "medium", "first_try")) == 1001
    assert rated(("a", "medium", "failed"), *[("a", "medium", "first_try")] * 30) == 981
    assert rated(("own", None, "first_try"), ("b", "hard", "solved")) == 1000
    assert rated(("a", "easy", "first_try")) < rated(("a", "hard", "first_try"))


def test_a_mistake_waits_longer_after_each_solve_and_comes_back_soon_after_a_failure():
    progress = fresh()
    now = 1000
    waits = []
    for result in ["first_try"] * 6 + ["failed", "first_try"]:
        progress.attempt("a", None, result, now)
        due = progress.records()["a"].due
        waits.append(due - now)
        now = due
    assert waits == [DAY, 3 * DAY, 7 * DAY, 21 * DAY, 60 * DAY, 60 * DAY, 600, DAY]


@pytest.mark.parametrize(("first", "wait"), [("first_try", DAY), ("failed", 600)])
def test_cramming_does_not_put_a_mistake_off(first, wait):
    progress = fresh()
    progress.attempt("a", None, first, 0)
    for now in range(1, 30):
        progress.attempt("a", None, "first_try", now)
    assert progress.records()["a"].due == wait


def test_a_wrong_move_sends_a_mistake_back_to_the_start_even_before_it_is_due():
    progress = fresh()
    for now, result in [(0, "first_try"), (DAY, "first_try"), (DAY + 10, "missed")]:
        progress.attempt("a", None, result, now)
    assert progress.records()["a"].due == DAY + 10
    progress.attempt("a", None, "first_try", DAY + 20)
    assert progress.records()["a"].due == DAY + 620


def test_a_change_is_called_only_beyond_luck():
    def match(when, **counts):
        mistakes = [(0, n, motive, 0.5) for motive, count in counts.items() for n in range(count)]
        return Tally(when=when, decisions=100, mistakes=mistakes)

    found = trends([match(2, bait=1, outs=3, shed=9), match(1, bait=10, outs=2)])
    assert [(t.motive, t.cost, t.before, t.lately, t.change) for t in found] == [
        ("bait", 5.5, 10, 1, "rarer"),
        ("shed", 4.5, 0, 9, "commoner"),
        ("outs", 2.5, 2, 3, "unclear"),
    ]
    assert trends([match(1, bait=9)])[0][3:] == (None, 9, "unclear") and trends([]) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["progress-1.json", "progress-2.json"])
def test_each_sample_opens_whole_and_joining_twice_changes_nothing(name, encoding):
    progress = fresh()
    text = SAMPLE.with_name(name).read_text(encoding="utf-8")
    for _ in range(2):
        progress.join(read_progress(text.replace("\n", "\r\n").encode(encoding)))
    sample = json.loads(text)
    kept = json.loads(progress.to_json())
    assert kept["puzzles"] == sample["puzzles"]
    assert kept["matches"] == {key: {"judged": 0} | m for key, m in sample["matches"].items()}


def test_an_older_review_does_not_replace_a_newer_one():
    progress = fresh()
    progress.note("m", Tally(when=5, decisions=3, mistakes=[(0, 1, "bait", 0.5)]))
    older = progress.export()
    progress.note("m", Tally(when=5, decisions=3, mistakes=[]))
    progress.join(older)
    assert progress.tallies()["m"].mistakes == []


def test_joining_keeps_both_sides_attempts_and_the_earlier_time():
    here, there = fresh(), fresh()
    here.attempt("a", "easy", "first_try", 20)
    there.attempt("a", "easy", "failed", 10)
    for progress, when in ((here, 99), (there, 5)):
        progress.note("m", Tally(when=when, decisions=3, mistakes=[]))
    here.join(read_progress(there.to_json().encode()))
    assert results(here) == ["failed", "first_try"] and here.tallies()["m"].when == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "newer Cinco"),
        ('"later"', '"perhaps"', "perhaps"),
        ('"decisions": 41', '"decisions": -1', "decisions"),
        ('"matches"', '"games"', "games"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_progress(SAMPLE.read_text(encoding="utf-8").replace(old, new).encode())


def test_a_damaged_value_costs_only_itself():
    owner = open_store().owners.new()
    owner.set("progress.puzzle.bad", {"attempts": 3})
    Progress(owner).attempt("a", "easy", "failed", 1)
    assert list(Progress(owner).records()) == ["a"]
