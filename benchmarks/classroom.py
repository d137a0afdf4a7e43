"""How long the teacher's list holds the thread that answers moves, by the games of each pupil."""

import json
import os
import secrets
import statistics
import tempfile
import time
from typing import TYPE_CHECKING
from unittest.mock import patch

from benchmarks.measuring import Check, Finding

if TYPE_CHECKING:
    from cinco.store import Owner

PUPILS = 30
MANY_GAMES = 200  # for each pupil
REFRESHES = 41
MOST_RATIO = 1.25  # of the cost with many games to that with one: more than the noise, and no more
_MISTAKES = [(0, move, "five", 0.5) for move in range(8)]


def add_games(owner: "Owner", games: int) -> None:
    """Give an owner finished and reviewed games against El Cuervo, lost and won by turns."""
    from cinco import Match
    from cinco.coach.progress import Progress, Tally
    from cinco.store import open_store
    from cinco.ui.board.lobby import LobbyPage

    store = open_store()
    with store.database.transaction(durable=False):
        for number in range(games):
            saved = store.matches.add(owner, LobbyPage.game_type(), Match(seed=number))
            saved.game.resign(number % 2)
            saved.save()
            saved.set("review", {"version": 2, "digest": saved.id, "rate": 1.0})
            Progress(owner).note(
                saved.id, Tally(when=time.time(), decisions=60, mistakes=_MISTAKES)
            )


def _refresh_milliseconds(games: int) -> float:
    """Return the median processor time of a refresh of a class whose pupils have so many games."""
    from cinco.store import open_store
    from cinco.ui.board.matches import warm_up_engine
    from cinco.ui.classroom.page import ClassPage
    from cinco.ui.server import background
    from cinco.ui.server.protocol import TabConnection

    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CINCO_HOME=home):
        store = open_store()
        token = secrets.token_hex(16)
        group = store.classes.create(store.owners.of_browser(token), "A class")
        for number in range(PUPILS):
            owner = store.owners.new()
            store.classes.join(group, owner, f"Pupil {number}")
            add_games(owner, games)

        tab = TabConnection(ClassPage(), wake=lambda: None)
        background.start_warm_up(warm_up_engine).wait()

        def send(type: str, **body: object) -> float:
            """Have the tab answer a message, and return the milliseconds that it took."""
            message = json.dumps({"id": secrets.token_hex(10), "type": type, "body": body})
            started = time.thread_time()
            tab.receive(message)
            return 1000 * (time.thread_time() - started)

        send("hello", token=token, query={"code": group.code})
        while not tab.warm:  # or the warm-up would share the processor's caches
            time.sleep(0.1)
        times = [send("look") for _ in range(REFRESHES)]
        if f"Pupil {PUPILS - 1}" not in tab.outbox[-2]:
            raise RuntimeError(f"The teacher was not sent the list: {tab.outbox[-1]}")
        store.database.close()
    return statistics.median(times)


def _refreshes() -> list[Finding]:
    """Measure the refresh at one game a pupil and at many."""
    few = _refresh_milliseconds(1)
    many = _refresh_milliseconds(MANY_GAMES)
    what = f"The teacher's refresh, {PUPILS} pupils"
    is_met = many <= MOST_RATIO * few
    return [
        Finding(f"{what}, 1 game each", f"{few:.1f} ms"),
        Finding(f"{what}, {MANY_GAMES} games each", f"{many:.1f} ms", "as at 1 game", is_met),
    ]


CHECKS = [Check("teacher's refresh", _refreshes)]
