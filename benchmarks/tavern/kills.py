"""Kills the server at random moments of play."""

import asyncio
import random
from contextlib import suppress

from benchmarks.tavern.audit import audit
from benchmarks.tavern.guest import Guest, next_to_move, seated
from benchmarks.tavern.hosting import hosted
from cinco.core.documents import Json


async def kills(times: int = 1000) -> Json:
    """Two players and two pairs move as fast as they can. A move cut off is sent again."""
    resent = 0
    with hosted() as host:
        sizes = enumerate((1, 1, 2, 2))
        tables = [await seated(host.url, people, False, 2 * seed) for seed, people in sizes]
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
            await (await next_to_move(table)).move()
    for guest in table:
        guest.leave()


async def _come_back(guest: Guest) -> None:
    match, acknowledged, seen = guest.match, guest.at or 0, len(guest.shown)
    await guest.arrive()
    found, revision, _ = guest.shown[seen]
    if found != match or revision < acknowledged:
        raise AssertionError(f"Match {match} was at {acknowledged} and came back at {revision}.")
