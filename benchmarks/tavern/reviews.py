"""A class's finished games, reviewed while others play and no teacher is looking."""

import asyncio
import sqlite3
import time
from contextlib import closing

from benchmarks.reviews import play_game
from benchmarks.tavern.crowds import summarise_waits
from benchmarks.tavern.guest import Guest, seat_guests
from benchmarks.tavern.hosting import Host, run_server
from cinco.core.documents import Json
from cinco.store import Store
from cinco.ui.board.lobby import LobbyPage

_PAUSE_SECONDS = 0.1  # between two moves, of whichever players
_SECONDS_BEFORE = 15  # of play with nothing to review


async def reviews(games: int = 30, players: int = 10, patience: float = 300) -> Json:
    """Time the review of a class's games, and the answers to players before it and meanwhile.

    Each game is a beginner's against El Cuervo. The target is to review 30 in 2 minutes.
    """
    with run_server() as host:
        guests = [
            (await seat_guests(host.url, 1, hints=False, seed=number))[0]
            for number in range(players)
        ]
        waits_before: list[float] = []
        began = time.monotonic()
        while time.monotonic() - began < _SECONDS_BEFORE:
            waits_before += await _move_each(guests)

        ids = _save_class(host, games)
        waits: list[float] = []
        began = time.monotonic()
        while _count_reviewed(host, ids) < games and time.monotonic() - began < patience:
            waits += await _move_each(guests)
        seconds = time.monotonic() - began
        for guest in guests:
            guest.leave()
        return {
            "games": games,
            "reviewed": _count_reviewed(host, ids),
            "seconds": round(seconds, 1),
            "moves_before": summarise_waits(waits_before),
            "moves_meanwhile": summarise_waits(waits),
            "server_errors": host.complaints,
        }


async def _move_each(guests: list[Guest]) -> list[float]:
    """Make one move for each guest, and return the seconds that each waited."""
    waits = []
    for guest in guests:
        await asyncio.sleep(_PAUSE_SECONDS)
        began = time.perf_counter()
        await guest.move()
        waits.append(time.perf_counter() - began)
    return waits


def _save_class(host: Host, games: int) -> set[str]:
    """Write a class into the store, with a finished game for each pupil, and return their ids."""
    matches = [play_game(seed) for seed in range(1, games + 1)]
    ids = set()
    store = Store(host.store)
    with store.database.transaction():
        group = store.classes.create(store.owners.new(), "A class")
        for number, match in enumerate(matches):
            pupil = store.owners.new()
            store.classes.join(group, pupil, f"Pupil {number}")
            ids.add(store.matches.add(pupil, LobbyPage.game_type(), match).id)
    store.database.close()
    return ids


def _count_reviewed(host: Host, ids: set[str]) -> int:
    with closing(sqlite3.connect(host.store)) as store:
        reviewed = store.execute("SELECT id FROM match_values WHERE key = 'review'").fetchall()
    return sum(1 for (id,) in reviewed if id in ids)
