"""How long the dashboard takes to repaint in Chromium, from a filter's change to the last frame."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.measuring import Check, Finding

TARGET_MS = 200
CHANGES = 3  # of each filter
LINES = {
    "one move": "up 7: he discards 2",
    "my hand known": "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8",
    "all but impossible": "up 5: he discards 1, I discard 5 / up 4: he swaps 1, I swap 5 / up 3:",
    "400 moves": "up 7: he passes, I pass / up 8: he swaps left, I swap right / " * 100 + "up 3:",
}


def _repaints() -> list[Finding]:
    """Start a server and a browser, and time the filters of each view."""
    from playwright.sync_api import sync_playwright

    from cinco.ui.dashboard.page import TOPICS

    browsing = import_module("tests.browsing")
    with (
        tempfile.TemporaryDirectory() as home,
        browsing.Served(home) as served,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=browsing.chromium_path())
        page = browser.new_page(**browsing.DESKTOP)
        page.set_default_timeout(1000 * browsing.PATIENCE)
        page.goto(f"{served.url}/stats")
        page.locator("a.go").wait_for()  # the engine has been compiled
        # In the view "rules", every change runs a simulation, and "ranges" is timed below.
        views = [view for view in TOPICS if view not in ("rules", "ranges")]
        return [_finding(view, list(_repaint_times(page, served.url, view))) for view in views]


def _repaint_times(page: Any, url: str, view: str) -> Iterator[float]:
    """Change each filter of a view a few times, and yield each repaint's milliseconds."""
    script = Path(__file__).with_name("repaint.js").read_text(encoding="utf-8")
    page.goto(f"{url}/stats?view={view}")
    page.locator(".answer").wait_for()
    page.wait_for_function("Bokeh.documents[0].is_idle")
    for select in page.locator("select").all():
        for _ in range(CHANGES):
            yield select.evaluate(script)


def _finding(view: str, times: list[float]) -> Finding:
    median = statistics.median(times)
    measured = f"{median:.0f} ms (median of {len(times)}; slowest {max(times):.0f})"
    return Finding(f"Dashboard repaint: {view}", measured, f"{TARGET_MS} ms", median <= TARGET_MS)


def _ranges() -> list[Finding]:
    """Time the making of all the range explorer's frames, for a few kinds of line."""
    from cinco.stats import ranges
    from cinco.ui.dashboard.explorer import warm_up

    warm_up()
    findings = []
    for name, line in LINES.items():
        start = time.process_time()
        for make_frame in (ranges.hands, ranges.fives, ranges.strategy, ranges.moves):
            make_frame(line)
        seconds = time.process_time() - start
        findings.append(Finding(f"Ranges: {name}", f"{seconds:.2f} CPU s", "1 s", seconds <= 1))
    return findings


CHECKS = [Check("dashboard repaint", _repaints), Check("ranges", _ranges)]
