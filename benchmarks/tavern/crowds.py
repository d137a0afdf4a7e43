"""Many players at once, many visits, and many saved matches."""

import asyncio
import gc
import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from statistics import median, quantiles

from benchmarks.tavern.audit import audit
from benchmarks.tavern.guest import Guest, next_to_move, seat_guests
from benchmarks.tavern.hosting import HERE, Host, run_server
from benchmarks.tavern.laboratory import simulating
from cinco.core.documents import Json
from cinco.game.match import Match
from cinco.store import Store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.page import BEAT_SECONDS
from cinco.ui.server.sockets import allow_many_sockets

SESSION_SECONDS = 45  # Bokeh frees a session within this long of its tab closing


async def load(
    players: int = 1000, seconds: float = 60, pace: float = 10, laboratory: bool = False
) -> Json:
    """Time the answers to many players at once, half of them in pairs and half with hints.

    Each moves every `pace` seconds. With `laboratory`, a simulation runs meanwhile. The target is
    to answer 95% of the moves within 100 ms.
    """
    waits: list[float] = []
    hints: Counter[str] = Counter()

    async def beat(guest: Guest) -> None:
        """Report that the tab is in sight, as often as a page does."""
        await asyncio.sleep(random.uniform(0, BEAT_SECONDS))
        for _ in range(round(seconds / BEAT_SECONDS)):
            await asyncio.gather(guest.send("beat", visible=True), asyncio.sleep(BEAT_SECONDS))

    async def play(table: list[Guest]) -> None:
        """Make a table's moves on schedule, and note how long each one waited."""
        pause = pace / len(table)
        due = time.monotonic() + random.uniform(0, pause)
        for _ in range(round(seconds / pause)):
            await asyncio.sleep(due - time.monotonic())
            guest = await next_to_move(table)
            hint = guest.state.get("hint")
            if hint:
                hints[hint["status"]] += 1
            await guest.move()
            waits.append(time.monotonic() - due)  # so that a late start counts as waiting
            due += pause

    allow_many_sockets()
    with run_server() as host:
        pairs = players // 4
        sizes = [2] * pairs + [1] * (players - 2 * pairs)
        tables = [
            await seat_guests(host.url, size, hints=number % 2 == 0, seed=2 * number)
            for number, size in enumerate(sizes)
        ]
        guests = [guest for table in tables for guest in table]
        gc.freeze()  # or this process's own pauses would be timed too
        async with simulating(host.url) if laboratory else nullcontext():
            before = host.answering_seconds
            await asyncio.gather(*map(play, tables), *map(beat, guests))
            answering = host.answering_seconds - before
        for guest in guests:
            guest.leave()
        return {
            "players": players,
            "moves": len(waits),
            **summarise_waits(waits),
            "cpu_ms_a_move": round(1000 * answering / len(waits), 2),
            "hints": dict(hints),
            "megabytes": host.megabytes,
            "positions": audit(host.store, guests),
            "server_errors": host.complaints,
        }


async def loads(
    runs: int = 5, players: int = 1000, seconds: float = 60, beside: Path | None = None
) -> Json:
    """Run `load` several times afresh, and then once in any checkout that `beside` names.

    The target is to answer 95% of the moves within 100 ms in every run.
    """
    checkouts = [("cinco", HERE)] * runs + ([("beside", beside)] if beside else [])
    command = ["-m", "benchmarks.tavern", "load", f"--players={players}", f"--seconds={seconds}"]
    figures: dict[str, list[Json]] = {name: [] for name, _ in checkouts}
    for name, checkout in checkouts:
        printed = subprocess.check_output([sys.executable, *command], cwd=checkout)
        figures[name].append(json.loads(printed))
        print(f"{name}: {figures[name][-1]['p95_ms']} ms", file=sys.stderr)
    p95 = {name: [run["p95_ms"] for run in each] for name, each in figures.items()}
    return {"runs": figures, "p95_ms": p95}


async def visits(times: int = 300, rounds: int = 10, settle: float = SESSION_SECONDS) -> Json:
    """Measure the server's memory after each round of visitors, who move once and leave.

    A round has `times` visitors and then `settle` seconds of rest. The target is under 2% more
    memory in round 10 than in round 2.
    """
    megabytes = []
    with run_server() as host:
        for _ in range(rounds):
            for _ in range(times):
                (guest,) = await seat_guests(host.url, 1, hints=True)
                await guest.move()
                guest.leave()
            await asyncio.sleep(settle)
            megabytes.append(host.megabytes)
        return {"visits": times, "megabytes": megabytes, "server_errors": host.complaints}


async def saves(matches: int = 10_000) -> Json:
    """Time the menu and the list of matches, for an owner of ten matches and for one of many.

    The target is that both are as quick.
    """
    with run_server() as host:
        guests = {count: Guest(host.url) for count in (10, matches)}
        waits: dict[str, list[float]] = {}
        listed: Json = {}
        for count, guest in guests.items():
            _save_matches(host, guest.token, count)
            await guest.arrive()
            await guest.send("lesson", name="sum")  # outlasts the warm-up
        for _ in range(60):
            for count, guest in guests.items():
                for kind in ("menu", "history"):
                    began = time.perf_counter()
                    answer = await guest.send(kind)
                    seconds = time.perf_counter() - began
                    waits.setdefault(f"{kind}_ms_{count}", []).append(seconds)
                listed[f"listed_{count}"] = len(answer["matches"])
        for guest in guests.values():
            guest.leave()
        medians = {name: round(1000 * median(times), 2) for name, times in sorted(waits.items())}
        return {**medians, **listed, "server_errors": host.complaints}


def summarise_waits(waits: list[float]) -> Json:
    """Return the median, the 95th percentile and the worst of waits in seconds, as milliseconds."""
    twentieths = quantiles(waits, n=20, method="inclusive")
    figures = {"median_ms": median(waits), "p95_ms": twentieths[-1], "worst_ms": max(waits)}
    return {name: round(1000 * seconds, 1) for name, seconds in figures.items()}


def _save_matches(host: Host, token: str, count: int) -> None:
    """Write `count` matches for a browser straight into the store, every other one finished."""
    store = Store(host.store)
    with store.database.transaction():
        owner = store.owners.of_browser(token)
        for number in range(count):
            match = Match(seed=number)
            if number % 2:
                match.resign(0)
            store.matches.add(owner, LobbyPage.game_type(), match)
    store.database.close()
