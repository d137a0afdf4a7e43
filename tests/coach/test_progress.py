"""Attempts, the rating, what is due, the trends, and the file that carries them."""

import json
from pathlib import Path

import pytest

from cinco.coach.progress import Progress, Tally, rating, read_progress, trends
from cinco.store import open_store

DAY = 24 * 3600
SAMPLE = Path(__file__).parent.parent / "samples" / "progress-1.json"


def fresh():
    return Progress(open_store().owners.new())


def results(progress, key="a"):
    return [result for _, result in progress.records()[key].attempts]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        (["first_try"], ["first_try"]),
        (["missed", "missed", "first_try"], ["later"]),
        (["missed", "failed", "first_try"], ["failed", "first_try"]),
        (["missed"], ["missed"]),
    ],
)
def test_a_first_try_is_told_from_a_later_one_and_from_a_failure(sent, kept):
    progress = fresh()
    for now, result in enumerate(sent):
        progress.attempt("a", "easy", result, now)
    assert results(progress) == kept


def test_only_the_first_attempt_at_a_puzzle_of_the_set_is_rated():
    def rated(*attempts):
        progress = fresh()
        for now, attempt in enumerate(attempts):
            progress.attempt(*attempt, now)
        return rating(progress.records().values())

    # At 1,000 against 1,200, Elo expects 0.24 of a point, and the first step is 80.
    assert rated() == 1000 and rated(("a", "medium", "first_try")) == 1061
    assert rated(("a", "medium", "failed")) == 981
    assert rated(("a", "medium", "failed"), *[("a", "medium", "first_try")] * 30) == 981
    assert rated(("own", None, "first_try"), ("b", "hard", "solved")) == 1000
    assert rated(("a", "easy", "first_try")) < rated(("a", "hard", "first_try"))


def test_a_mistake_waits_longer_after_each_solve_and_comes_back_soon_after_a_failure():
    progress, waits = fresh(), []
    for result in ["first_try"] * 3 + ["failed", "first_try"]:
        progress.attempt("a", None, result, 1000)
        waits.append(progress.records()["a"].due - 1000)
    assert waits == [DAY, 3 * DAY, 7 * DAY, 600, DAY]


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
def test_the_sample_opens_whole_and_joining_twice_changes_nothing(encoding):
    progress, text = fresh(), SAMPLE.read_text(encoding="utf-8")
    for _ in range(2):
        progress.join(read_progress(text.replace("\n", "\r\n").encode(encoding)))
    assert json.loads(progress.to_json()) == json.loads(text)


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
        ('"version": 1', '"version": 2', "newer Cinco"),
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
