"""A visitor who keeps the laboratory of /stats simulating."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.tavern.hosting import PATIENCE
from benchmarks.tavern.session import Session
from cinco.core.texts import text

_CLICK_SECONDS = 1  # a click is ignored while a run goes on, and starts another after it


@asynccontextmanager
async def simulating(url: str) -> AsyncIterator[None]:
    """Keep the server's laboratory busy. The block is entered once deals are being played."""
    session = await Session.open(f"{url}/stats?view=laboratory&lang=en&deals=100M")
    label = text("stats", "en", "laboratory.run")
    button = next(
        model for model in session.models if model.get("attributes", {}).get("label") == label
    )
    running = asyncio.Event()

    async def click() -> None:
        while True:
            session.fire("button_click", model={"id": button["id"]})
            await asyncio.sleep(_CLICK_SECONDS)

    async def watch() -> None:
        while True:
            if " s left" in json.dumps(await session.read()):
                running.set()

    async with asyncio.TaskGroup() as group:
        clicking = group.create_task(click())
        watching = group.create_task(watch())
        await asyncio.wait_for(running.wait(), PATIENCE)
        yield
        clicking.cancel()
        watching.cancel()
    session.close()
