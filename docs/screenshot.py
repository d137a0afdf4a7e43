"""Remakes the README's pictures: `python docs/screenshot.py`. It needs Chromium on PATH."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import panel as pn
from playwright.sync_api import sync_playwright

import cinco
from cinco.strategy.hints.ranking import REFINED
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.component import PageComponent
from cinco.ui.page import handler

PATIENCE_MS = 300_000  # a first run compiles the engine
SETTLING_MS = 3000  # for the last charts and cards to be drawn
LESSON = Path(__file__).parents[1] / "notebooks/en/1-learn-cinco.ipynb"


def worth_showing(match):
    """Both have scored, and the best and usual move takes the face-up card into a hand of three."""
    view = match.view(0)
    ready = match.to_move == 0 and min(match.score) > 0 and len(view.hand) == 3 and view.discards
    hints = (cinco.hint(view, rollouts, score=match.score) for rollouts in (0, REFINED))
    firsts = (hint.actions[0] for hint in hints)
    return ready and all(best.action.slot == 1 and best.mix > 0.5 for best in firsts)


def match_under_way():
    for seed in range(1000):
        match = cinco.Match(seed=seed, details={"mode": "tutorial"})
        player = cinco.player("cuervo", seed)
        while not match.over:
            if worth_showing(match):
                return match
            if match.to_move is None:
                match.next_deal()
            else:
                match.play(player.choose(match.view(match.to_move)))
    raise RuntimeError("No match came to a position worth showing.")


class UnderWay(LobbyPage):
    @handler(warm=True)
    def start(self, body):
        self._sit(lambda: self.start_match(match_under_way()))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*command):
    """Run a Python module that serves pages, and yield its address once it answers."""
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", *command, "--port", str(port)]) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def save(page, name):
    page.mouse.move(0, 0)
    page.wait_for_timeout(SETTLING_MS)
    page.screenshot(path=Path(__file__).with_name(name), animations="disabled")


def photograph_tutorial(page):
    port = free_port()
    options = {"address": "127.0.0.1", "port": port, "show": False, "threaded": True}
    server = pn.serve(
        lambda: PageComponent(UnderWay), websocket_origin=f"127.0.0.1:{port}", **options
    )
    try:
        page.goto(f"http://127.0.0.1:{port}")
        page.click(".mode[data-mode=tutorial]")
        page.click("dialog .go")
        page.wait_for_selector(".source[data-status=refined]")
        save(page, "tutorial.png")
    finally:
        server.stop()


def photograph_explorer(page):
    with serving("cinco", "play", "--no-browser") as url:
        query = urlencode({"view": "ranges", "line": "up 7: he discards 9", "lang": "en"})
        page.goto(f"{url}/stats?{query}")
        page.wait_for_selector("canvas")
        save(page, "explorer.png")


def photograph_notebook(page, folder):
    shutil.copy(LESSON, folder)
    options = (f"--notebook-dir={folder}", "--IdentityProvider.token=t", "--LabApp.news_url=None")
    with serving("jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", *options) as url:
        page.goto(f"{url}/doc/tree/{LESSON.name}?token=t")
        page.get_by_text("| Idle").wait_for()
        for code in ("start(", "board("):
            page.locator(".jp-CodeCell .cm-content", has_text=code).first.click()
            page.keyboard.press("Control+Enter")
        page.locator(".guide", has_text="Expected").wait_for()
        page.get_by_role("button", name="No", exact=True).click()  # to JupyterLab's offer of news
        page.locator(".jp-CodeCell", has_text='board("novice")').evaluate(
            "cell => cell.scrollIntoView()"
        )
        save(page, "notebook.png")


def main():
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as home, sync_playwright() as playwright:
        for variable in ("CINCO_HOME", "JUPYTER_CONFIG_DIR"):
            os.environ[variable] = home
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def new_page(locale):
            page = browser.new_page(viewport={"width": 1366, "height": 768}, locale=locale)
            page.set_default_timeout(PATIENCE_MS)
            return page

        photograph_tutorial(new_page("es-AR"))
        photograph_explorer(new_page("en-GB"))
        photograph_notebook(new_page("en-GB"), home)


if __name__ == "__main__":
    main()
