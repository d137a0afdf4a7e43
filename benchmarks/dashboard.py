"""How long the dashboard takes to repaint in Chromium, from a filter's change to the last frame."""

import statistics
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.measuring import Check, Finding

TARGET_MS = 200
CHANGES = 3  # of each filter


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
        # In the view "rules", every change runs a simulation.
        views = [view for view in TOPICS if view != "rules"]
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


CHECKS = [Check("dashboard repaint", _repaints)]
