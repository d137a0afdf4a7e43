"""The trials of docs/reliability.md at a small size. Each raises if it finds a fault."""

import asyncio

import psutil
import pytest

from benchmarks.tavern.audit import audit
from benchmarks.tavern.crowds import load, saves, visits
from benchmarks.tavern.guest import Guest, Refused
from benchmarks.tavern.kills import kills
from cinco.ui.server.app import MAX_FRAME_BYTES


def test_players_at_once_are_shown_their_own_saved_cards(server):
    async def play(guest):
        await guest.arrive()
        await guest.send("start", mode="traditional")
        for _ in range(25):
            await guest.move()
        guest.leave()

    async def crowd():
        await asyncio.gather(*map(play, guests))

    guests, store = [Guest(server.url, seed) for seed in range(6)], server.home / "matches.sqlite3"
    asyncio.run(crowd())
    assert audit(store, guests) > 6 * 25

    guests[0].shown[-1][2]["deck"] += 1
    with pytest.raises(AssertionError, match="does not hold what was shown"):
        audit(store, guests)


def test_a_frame_past_the_limit_drops_only_its_own_socket(server):
    async def flood():
        guest = Guest(server.url)
        await guest.arrive()
        with pytest.raises(ConnectionError):
            await guest.send("notes", text="x" * MAX_FRAME_BYTES)
        guest.unanswered = None
        await guest.arrive()
        guest.leave()
        return guest.state

    assert asyncio.run(flood())["table"] is None


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on file size")
def test_a_disk_that_fills_refuses_a_move_until_there_is_room(server):
    async def play():
        await guest.arrive()
        await guest.send("start", mode="traditional")
        shown, usual = guest.at, process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        try:
            with pytest.raises(Refused, match="Free some space"):
                await guest.move()
        finally:
            process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert guest.at == shown
        await guest.move()
        guest.leave()

    guest, process = Guest(server.url), psutil.Process(server.process.pid)
    asyncio.run(play())
    assert audit(server.home / "matches.sqlite3", [guest]) >= 2


@pytest.mark.slow
def test_kills_lose_no_move_and_change_no_card():
    found = asyncio.run(kills(times=4))
    assert found["moves_resent"] > 0 and found["positions"] > 4


@pytest.mark.slow
def test_a_class_plays_during_a_laboratory_run():
    found = asyncio.run(load(players=10, seconds=3, pace=0.5, laboratory=True))
    assert found["server_errors"] == "" and found["positions"] >= found["moves"] == 60


@pytest.mark.slow
def test_visits_and_many_saves_leave_no_error():
    assert asyncio.run(visits(times=10, rounds=2, settle=0.1))["server_errors"] == ""
    found = asyncio.run(saves(matches=200))
    assert (found["listed_10"], found["listed_200"], found["server_errors"]) == (10, 100, "")
