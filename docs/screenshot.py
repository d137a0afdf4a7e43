"""Remakes docs/tutorial.png: `python docs/screenshot.py`. It needs Chromium on PATH."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

import panel as pn
from playwright.sync_api import sync_playwright

import cinco
from cinco.strategy.hints.ranking import REFINED
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.component import PageComponent
from cinco.ui.page import handler

PATIENCE_MS = 300_000  # a first run compiles the engine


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


def photograph(url, path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="es-AR")
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url)
        page.click(".mode[data-mode=tutorial]")
        page.click("dialog .go")
        page.wait_for_selector(".source[data-status=refined]")
        page.mouse.move(0, 0)
        page.screenshot(path=path, animations="disabled")


def main():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CINCO_HOME"] = home
        options = {"address": "127.0.0.1", "port": port, "show": False, "threaded": True}
        server = pn.serve(
            lambda: PageComponent(UnderWay), websocket_origin=f"127.0.0.1:{port}", **options
        )
        try:
            photograph(f"http://127.0.0.1:{port}", Path(__file__).with_name("tutorial.png"))
        finally:
            server.stop()


if __name__ == "__main__":
    main()
