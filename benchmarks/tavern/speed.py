"""What a person waits for, timed in Chromium: the menu after a start, and the answer to a tap."""

import shutil
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.measuring import median_ratio
from benchmarks.tavern.crowds import summarise_waits
from benchmarks.tavern.guest import Guest, seat_guests
from benchmarks.tavern.hosting import PATIENCE, PLAY, run_server
from benchmarks.tavern.laboratory import simulating
from cinco.core.documents import Json

_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
_NO_COACH = 'localStorage.setItem("cinco.board.coach", "false")'  # it would stop these moves
_AT_REST = ".table:is([data-phase=turn], [data-phase=acted], [data-phase=over])"
# The command of each app, and the selector of what shows that it has loaded.
APPS = {"cinco": (PLAY, ".mode"), "empty": (("benchmarks.tavern.empty",), "pre")}


async def start(rounds: int = 7) -> Json:
    """Time a launch until the menu is on screen, and the same for an empty Panel app.

    The target is at most 1.5 times the empty app's time.
    """
    seconds: dict[str, list[float]] = {name: [] for name in APPS}
    async with open_chromium() as browser:
        for _ in range(rounds + 1):
            for name, (command, content) in APPS.items():
                page = await _new_page(browser)
                began = time.perf_counter()
                with run_server(command) as host:
                    await page.goto(host.url)
                    await page.locator(content).first.wait_for()
                    seconds[name].append(time.perf_counter() - began)
                    await page.close()
    # The first round only warms the disk's cache.
    ours = seconds["cinco"][1:]
    theirs = seconds["empty"][1:]
    ratio = median_ratio(ours, theirs)
    figures = {"cinco_s": median(ours), "empty_s": median(theirs), "ratio": ratio}
    return {name: round(figure, 2) for name, figure in figures.items()}


async def first(rounds: int = 1) -> Json:
    """Time a launch with nothing compiled, until the menu, a lesson and a hinted match.

    The target is that the lesson waits for no compiling.
    """
    waits: dict[str, list[float]] = {"menu_s": [], "lesson_s": [], "hint_s": []}
    async with open_chromium() as browser:
        for _ in range(rounds):
            page = await _new_page(browser)
            began = time.perf_counter()
            with TemporaryDirectory() as empty, run_server(cache=Path(empty)) as host:
                await page.goto(host.url)
                await page.click(".mode[data-mode=tutorial]")
                waits["menu_s"].append(time.perf_counter() - began)
                await page.click(".lesson")
                await page.locator(".table").wait_for()
                waits["lesson_s"].append(time.perf_counter() - began)
                (guest,) = await seat_guests(host.url, 1, hints=True)
                await guest.until(partial(_is_hinted, guest))
                waits["hint_s"].append(time.perf_counter() - began)
                await page.close()
    return {name: round(median(seconds), 1) for name, seconds in waits.items()}


def _is_hinted(guest: Guest) -> bool:
    """Return whether the guest has a hint, or can get none since the rival called at once."""
    return "hint" in guest.state or guest.state["table"]["phase"] == "over"


async def taps(times: int = 100) -> Json:
    """Time taps in the Tutorial, with its animations, on an idle server and on a simulating one.

    The target is to show 95% of the answers within 100 ms.
    """
    async with open_chromium() as browser:
        with run_server() as host:
            page = await _new_page(browser)
            await page.add_init_script(_STOPWATCH)
            await page.add_init_script(_NO_COACH)
            await page.goto(host.url)
            await page.click(".mode[data-mode=tutorial]")
            await page.click("dialog .go")
            idle = [await _tap(page) for _ in range(times)]
            async with simulating(host.url):
                busy = [await _tap(page) for _ in range(times)]
    return {"taps": times, "idle": summarise_waits(idle), "simulating": summarise_waits(busy)}


async def _tap(page: Page) -> float:
    """Tap draw, pass or «Listo», whichever is open, and return the seconds until the answer."""
    table = page.locator(_AT_REST)
    phase = await table.get_attribute("data-phase")
    while phase == "over":
        await page.click(".ending .go")
        await page.locator(".table:not([data-phase=over])").wait_for()
        phase = await table.get_attribute("data-phase")
    kinds = ("done",) if phase == "acted" else ("draw", "pass")
    buttons = ", ".join(f".action[data-kind={kind}]" for kind in kinds)
    await page.evaluate("nextLap()")
    await page.locator(f":is({buttons}):not([aria-disabled=true]):visible").first.click()
    return float(await page.evaluate("lap")) / 1000


async def _new_page(browser: Browser) -> Page:
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE * 1000)
    return page


@asynccontextmanager
async def open_chromium() -> AsyncIterator[Browser]:
    """Run the Chromium that is on PATH, or exit if there is none."""
    path = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chrome"))), None)
    if path is None:
        raise SystemExit("This trial needs Chromium on PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
        yield browser
        await browser.close()
