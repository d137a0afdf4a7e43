"""Fixtures for tests in a real browser: `chromium`, `visit` and a running `cinco play`."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PATIENCE = 240  # seconds: a first start compiles the engine, perhaps on a busy machine
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
PORTRAIT = {**PHONE, "viewport": {"width": 390, "height": 844}}
INSECURE_HOST = "tavern.test"  # Chromium maps it to this machine, and distrusts it as phones do


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, pause=time.sleep):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        pause(0.05)
    return result


class Served:
    """A command that serves pages on a free port of this machine, with the tests' seeds."""

    def __init__(self, home, command=("cinco", "play", "--no-browser")):
        self.home, self.command, self.port = Path(home), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home / f"server-{self.port}.log"

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.seeds", *self.command, "--port", str(self.port)],
                env={**os.environ, "CINCO_HOME": str(self.home)},
                cwd=Path(__file__).parent.parent,
                stdout=log,
                stderr=log,
            )
        wait_until(self._listening, "the server")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def _listening(self):
        assert self.process.poll() is None, self.log.read_text(encoding="utf-8")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@dataclass
class Visit:
    """A page, with all that it complained of, fetched from elsewhere and was sent."""

    page: object
    errors: list = field(default_factory=list)
    outside: list = field(default_factory=list)
    frames: list = field(default_factory=list)

    def open(self, url):
        def note_request(request):
            parts = urlsplit(request.url)
            if parts.scheme in ("http", "https") and parts.netloc != urlsplit(url).netloc:
                self.outside.append(request.url)

        self.page.on("request", note_request)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("websocket", lambda ws: ws.on("framereceived", self._note_frame))
        self.page.goto(url)
        return self

    def _note_frame(self, frame):
        self.frames.append(frame)

    def serious_violations(self):
        """What axe-core holds against the page as it is now."""
        from axe_playwright_python.sync_playwright import Axe

        found = Axe().run(self.page).response["violations"]
        return [
            (violation["id"], [node["html"][:160] for node in violation["nodes"]])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]


@pytest.fixture(scope="module")
def chromium():
    """One browser a module: Playwright's event loop must not outlive the tests that use it."""
    path = chromium_path()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    rules = f"MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[f"--host-resolver-rules={rules}", "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """`visit(url, device)` opens a page in a new profile; `beside=` opens a second tab."""
    contexts = []

    def open_page(url, device=DESKTOP, *, script=None, beside=None, prepare=None, **options):
        if beside is None:
            contexts.append(chromium.new_context(**{"locale": "es-AR", **device, **options}))
        context = contexts[-1] if beside is None else beside.page.context
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        if script:
            page.add_init_script(script)
        if prepare:
            prepare(page)
        return Visit(page).open(url)

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`cinco play`, shared by the tests that leave it running."""
    with Served(tmp_path_factory.mktemp("served")) as served:
        yield served
