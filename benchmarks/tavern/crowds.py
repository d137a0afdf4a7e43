"""Many players at once, many visits, and many saved matches."""

import asyncio
import random
import time
from collections import Counter
from statistics import median, quantiles

from benchmarks.tavern.audit import audit
from benchmarks.tavern.guest import Guest
from benchmarks.tavern.hosting import Host, hosted
from benchmarks.tavern.laboratory import simulating
from cinco.core.documents import Json
from cinco.game.match import Match
from cinco.store import Store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.page import BEAT_SECONDS

SESSION_SECONDS = 45  # Bokeh frees a session within this long of its tab closing


async def load(players: int = 100, seconds: float = 60, pace: float = 3) -> Json:
    """Tutorial players, each moving every `pace` seconds, while the laboratory simulates."""
    waits: list[float] = []
    hints: Counter[str] = Counter()

    async def play(guest: Guest) -> None:
        await asyncio.sleep(random.uniform(0, pace))
        beaten = due = time.monotonic()
        for _ in range(round(seconds / pace)):
            if due - beaten > BEAT_SECONDS:
                await guest.send("beat", visible=True)
                beaten += BEAT_SECONDS
            if hint := guest.state.get("hint"):
                hints[hint["status"]] += 1
            began = time.monotonic()
            await guest.move()
            waits.append(time.monotonic() - began)
            due += pace
            await asyncio.sleep(due - time.monotonic())

    with hosted() as host:
        guests = [await _seated(host) for _ in range(players)]
        async with simulating(host.url):
            before = host.answering_seconds
            await asyncio.gather(*map(play, guests))
            answering = host.answering_seconds - before
        for guest in guests:
            guest.leave()
        return {
            "players": players,
            "moves": len(waits),
            **milliseconds(waits),
            "cpu_ms_a_move": round(1000 * answering / len(waits), 2),
            "hints": dict(hints),
            "positions": audit(host.store, guests),
            "server_errors": host.complaints,
        }


async def visits(times: int = 1000, settle: float = SESSION_SECONDS) -> Json:
    """Each visitor starts a Tutorial match, moves and leaves. A tenth as many come beforehand.

    As many again come afterwards, which tells a leak from the room kept for the largest crowd.
    """

    async def memory_after(count: int) -> float:
        for _ in range(count):
            guest = await _seated(host)
            await guest.move()
            guest.leave()
        await asyncio.sleep(settle)
        return host.megabytes

    with hosted() as host:
        before, after = await memory_after(1 + times // 10), await memory_after(times)
        again = await memory_after(times)
        megabytes = {"mb_before": before, "mb_after": after, "mb_after_as_many_again": again}
        return {"visits": times, **megabytes, "server_errors": host.complaints}


async def saves(matches: int = 10_000) -> Json:
    """The menu and the list of matches, for an owner of ten and for one of many."""
    with hosted() as host:
        guests = {count: Guest(host.url) for count in (10, matches)}
        waits: dict[str, list[float]] = {}
        listed: Json = {}
        for count, guest in guests.items():
            _fill(host, guest.token, count)
            await guest.arrive()
            await guest.send("lesson", name="sum")  # outlasts the warm-up
        for _ in range(60):
            for count, guest in guests.items():
                for type in ("menu", "history"):
                    began = time.perf_counter()
                    answer = await guest.send(type)
                    waits.setdefault(f"{type}_ms_{count}", []).append(time.perf_counter() - began)
                listed[f"listed_{count}"] = len(answer["matches"])
        for guest in guests.values():
            guest.leave()
        medians = {name: round(1000 * median(times), 2) for name, times in sorted(waits.items())}
        return {**medians, **listed, "server_errors": host.complaints}


def milliseconds(waits: list[float]) -> Json:
    cuts = quantiles(waits, n=20, method="inclusive")
    figures = {"median_ms": cuts[9], "p95_ms": cuts[18], "worst_ms": max(waits)}
    return {name: round(1000 * seconds, 1) for name, seconds in figures.items()}


async def _seated(host: Host) -> Guest:
    guest = Guest(host.url)
    await guest.arrive()
    await guest.send("start", mode="tutorial")
    return guest


def _fill(host: Host, token: str, count: int) -> None:
    store = Store(host.store)
    with store.database.transaction():
        owner = store.owners.of_browser(token)
        for number in range(count):
            match = Match(seed=number)
            if number % 2:
                match.resign(0)
            store.matches.add(owner, LobbyPage.game_type(), match)
    store.database.close()
