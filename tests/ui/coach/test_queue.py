"""Finished games are reviewed with no tab open."""

import os
import subprocess
import sys

import pytest

from cinco import Match
from cinco.coach.progress import Progress
from cinco.store import Seat, open_store
from cinco.store.reviews import next_unreviewed
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach import queue
from tests.coaching import BLUNDER, blundered, with_lone_five

CINCO = LobbyPage.game_type()


def resigned():
    match = Match(seed=1)
    match.resign(0)
    return match


def new_pupil():
    store = open_store()
    pupil = store.owners.new()
    store.classes.join(store.classes.create(store.owners.new(), "5.º B"), pupil, "Ana")
    return pupil


def next_id(least_age=0):
    waiting = next_unreviewed(open_store().database, CINCO, least_age)
    return waiting and waiting.saved.id


def test_both_seats_of_a_game_are_tallied_and_then_it_leaves_the_queue():
    store = open_store()
    people = [store.owners.new(), store.owners.new()]
    store.matches.add_between([Seat(each.id, "") for each in people], CINCO, blundered())
    queue.review_queue(least_age=0)
    [first], [second] = (Progress(each).tallies().values() for each in people)
    assert first.mistakes[0][:3] == (0, BLUNDER, "call")
    assert BLUNDER not in [move for _, move, _, _ in second.mistakes] and second.decisions
    assert next_id() is None


def test_a_pupils_game_comes_first_even_if_it_was_deleted():
    store = open_store()
    pupil = new_pupil()
    pupils = store.matches.add(pupil, CINCO, resigned())
    store.matches.delete(pupil, pupils.id)
    store.matches.add(store.owners.new(), CINCO, resigned())
    assert next_id() == pupils.id
    assert next_id(least_age=3600) is None


def test_what_nobody_would_count_is_not_reviewed():
    store = open_store()
    owner = store.owners.new()
    store.matches.add(owner, CINCO, with_lone_five())
    store.matches.add_between([Seat(owner.id, "")] * 2, CINCO, resigned())
    store.matches.delete(owner, store.matches.add(owner, CINCO, resigned()).id)
    assert next_id() is None


def test_a_damaged_game_holds_up_no_other():
    store = open_store()
    owner = store.owners.new()
    store.matches.add(owner, CINCO, resigned())
    damaged = store.matches.add(owner, CINCO, resigned())
    store.database.run("UPDATE journal SET entry = '?' WHERE id = ?", damaged.id)
    queue.review_queue(least_age=0)
    assert len(Progress(owner).tallies()) == 1 and next_id() is None


@pytest.mark.slow
def test_the_reviewing_process_takes_up_what_an_earlier_one_left():
    store = open_store()
    pupil = new_pupil()
    store.matches.add(pupil, CINCO, blundered())
    store.database.run("UPDATE matches SET updated = updated - ?", queue.HEAD_START)

    command = [sys.executable, "-m", queue.__name__]
    subprocess.run(command, stdin=subprocess.DEVNULL, env=os.environ, check=True)  # no server
    assert not Progress(pupil).tallies()
    queue._run_reviewer()
    assert len(Progress(pupil).tallies()) == 1
