"""What a newcomer waits for: `make play` in a fresh copy, until Chromium shows a first hint."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.async_api import Browser

from benchmarks.tavern.hosting import HERE, PATIENCE
from benchmarks.tavern.speed import open_chromium
from cinco.core.documents import Json

_NOT_IN_A_CLONE = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "build")
_OUR_VARIABLES = ("CINCO_", "NUMBA_", "PYTHON", "VIRTUAL_ENV", "MAKE")


async def fresh(rounds: int = 1, beside: Path | None = None) -> Json:
    """Time `make play` in a fresh copy until a first hint, and weigh what it installs.

    So it does for any checkout of Cinco that `beside` names. The packages come from wherever pip
    finds them, so a first run may also time their download. The target is 850 MB.
    """
    checkouts = {"cinco": HERE} | ({"beside": beside} if beside else {})
    starts: dict[str, list[Json]] = {name: [] for name in checkouts}
    async with open_chromium() as browser:
        for _ in range(rounds):
            for name, checkout in checkouts.items():
                starts[name].append(await _start_afresh(browser, checkout))
    return {
        name: {figure: round(median(start[figure] for start in each), 1) for figure in each[0]}
        for name, each in starts.items()
    }


async def _start_afresh(browser: Browser, checkout: Path) -> Json:
    """Return the seconds from `make play` to each step of a first game, and the megabytes."""
    figures = {}
    with TemporaryDirectory(prefix="cinco-fresh-") as folder:
        copy = shutil.copytree(checkout, Path(folder) / "cinco", ignore=_NOT_IN_A_CLONE)
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE * 1000)
        began = time.perf_counter()
        with _make_play(copy, home=Path(folder) / "home") as url:
            figures["installed_s"] = time.perf_counter() - began
            await page.goto(url)
            await page.click(".mode[data-mode=tutorial]")
            figures["menu_s"] = time.perf_counter() - began
            await page.click("dialog .go")
            await page.locator(".table:is([data-phase=turn], [data-phase=over])").wait_for()
            figures["table_s"] = time.perf_counter() - began
            next_deal = page.locator(".ending .go")  # El Cuervo may be dealt 5, and call at once
            await page.add_locator_handler(next_deal, lambda: next_deal.click())
            await page.locator(".guide .source").wait_for()
            figures["hint_s"] = time.perf_counter() - began
        await page.close()
        files = [file for file in (copy / ".venv").rglob("*") if file.is_file()]
        return figures | {"megabytes": sum(file.lstat().st_size for file in files) / 1e6}


@contextmanager
def _make_play(copy: Path, home: Path) -> Iterator[str]:
    """Run `make play` with nothing of Cinco's at hand, and yield its address once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = {
        name: os.environ[name] for name in os.environ if not name.startswith(_OUR_VARIABLES)
    }
    make = psutil.Popen(
        ["make", "play", f"PYTHON={sys.executable}", f"ARGS=--no-browser --port {port}"],
        cwd=copy,
        env=variables | {"CINCO_HOME": str(home)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        if not any(line.startswith("Cinco is at") for line in make.stdout):
            raise RuntimeError("`make play` failed.")
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in (make, *make.children(recursive=True)):
                process.kill()
        make.communicate()
