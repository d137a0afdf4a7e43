"""Kills the server at random moments of play."""

import asyncio
import random
from contextlib import suppress

from benchmarks.tavern.audit import audit
from benchmarks.tavern.guest import Guest, next_to_move, seat_guests
from benchmarks.tavern.hosting import run_server
from cinco.core.documents import Json


async def kills(times: int = 1000) -> Json:
    """Kill and restart the server many times, while two players and two pairs move without pause.

    A move that was cut off is sent again. Raises AssertionError if an acknowledged move is lost.
    """
    resent = 0
    with run_server() as host:
        tables = [
            await seat_guests(host.url, people, hints=False, seed=2 * number)
            for number, people in enumerate((1, 1, 2, 2))
        ]
        guests = [guest for table in tables for guest in table]
        for _ in range(times):
            playing = asyncio.gather(*map(_play_until_cut_off, tables))
            shown = len(guests[0].shown)
            while len(guests[0].shown) == shown and not playing.done():
                await asyncio.sleep(0.01)
            await asyncio.sleep(random.uniform(0, 0.4))
            host.kill()
            await playing
            resent += sum(guest.unanswered is not None for guest in guests)
            host.start()
            for guest in guests:
                await _come_back(guest)
        for guest in guests:
            guest.leave()
        return {"kills": times, "moves_resent": resent, "positions": audit(host.store, guests)}


async def _play_until_cut_off(table: list[Guest]) -> None:
    with suppress(ConnectionError):
        while True:
            mover = await next_to_move(table)
            await mover.move()
    for guest in table:
        guest.leave()


async def _come_back(guest: Guest) -> None:
    """Reconnect a guest, and check that its match is no further back than it was last shown."""
    match = guest.match
    acknowledged = guest.at or 0
    seen = len(guest.shown)
    await guest.arrive()
    found, revision, _ = guest.shown[seen]
    if found != match or revision < acknowledged:
        raise AssertionError(f"Match {match} was at {acknowledged} and came back at {revision}.")
