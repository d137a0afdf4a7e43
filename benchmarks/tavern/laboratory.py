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
    """Enters once deals are being played."""
    session = await Session.opened(f"{url}/stats?view=laboratory&lang=en&deals=100M")
    label = text("stats", "en", "laboratory.run")
    button = next(m for m in session.models if m.get("attributes", {}).get("label") == label)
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
        tasks = group.create_task(click()), group.create_task(watch())
        await asyncio.wait_for(running.wait(), PATIENCE)
        yield
        for task in tasks:
            task.cancel()
    session.close()
