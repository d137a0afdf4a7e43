"""Firefox and WebKit, as Debian has them: firefox-esr, and webkit2gtk-driver with xvfb."""

import json
import os
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from tests.browsing import PATIENCE, free_port, wait_until
from tests.tavern import AT_REST, LAYOUT_FAULTS, RAW_KEY, page_script

pytestmark = pytest.mark.slow

_FIND = """const find = (selector, root = document) => root.querySelector(selector) ??
    [...root.querySelectorAll("*")].map((e) => e.shadowRoot && find(selector, e.shadowRoot))
        .find(Boolean);"""
_WATCH = """window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));"""
# Without a loudspeaker a live context's clock may stand still, so this one records instead.
_RECORD = """window.AudioContext = class extends OfflineAudioContext {
        constructor() { super(2, 3 * 22050, 22050); window.recording = this; }
        async resume() {}
    };
    if (!navigator.audioSession) navigator.audioSession = {};"""
_PEAK = """const samples = (await recording.startRendering()).getChannelData(0);
    return samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);"""
_SCORE = "(slate) => [...slate.querySelectorAll('.slate-row b')].map((b) => +b.textContent)"


@dataclass
class Browser:
    """What Selenium and Marionette have in common."""

    open: object
    reload: object
    execute: object
    screenshot: object
    click: object

    def run(self, body):
        wrapped = f"""{_FIND} const done = arguments[arguments.length - 1];
            (async () => {{ {body} }})()
                .then((value) => done([value ?? null]), (e) => done(`${{e}}`))"""
        answer = self.execute(wrapped)
        assert isinstance(answer, list), answer
        return answer[0]

    def find(self, selector):
        return wait_until(lambda: self.run(f"return find({json.dumps(selector)})"), selector)

    def on(self, selector, function):
        self.find(selector)
        return self.run(f"return (\n{function}\n)(find({json.dumps(selector)}))")

    def text(self, selector):
        return self.on(selector, "(element) => element.textContent")


def needed(*programs):
    paths = [shutil.which(program) for program in programs]
    if not all(paths):
        pytest.skip(f"needs {' and '.join(programs)}")
    return paths


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    (path,) = needed("firefox-esr")
    driver = Marionette(bin=path, port=free_port(), headless=True, gecko_log=str(folder / "log"))
    try:
        driver.start_session()
        driver.timeout.script = PATIENCE
        driver.set_window_rect(width=1366, height=850)
        yield Browser(
            driver.navigate,
            driver.refresh,
            lambda script: driver.execute_async_script(script, sandbox=None),
            lambda: driver.screenshot(full=False),
            lambda element: element.click(),
        )
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    from selenium import webdriver

    path, screen = needed("WebKitWebDriver", "Xvfb")
    command = [screen, "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            variables = {"DISPLAY": f":{display.stdout.readline().strip()}", "HOME": str(folder)}
            service = webdriver.WebKitGTKService(path, env=os.environ | variables)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                driver.set_script_timeout(PATIENCE)
                driver.set_window_size(1366, 810)
                yield Browser(
                    driver.get,
                    driver.refresh,
                    driver.execute_async_script,
                    driver.get_screenshot_as_base64,
                    # Its own click takes a shadow root's host to be in the way.
                    lambda element: webdriver.ActionChains(driver).click(element).perform(),
                )
        finally:
            display.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture(autouse=True)
def _last_picture(browser, tmp_path):
    yield
    (tmp_path / "last.png").write_bytes(b64decode(browser.screenshot()))


def at_the_menu(browser, url):
    browser.open(f"{url}/icon.svg")
    browser.run("""localStorage.setItem("cinco.board.speed", '"none"'); sessionStorage.clear()""")
    browser.open(url)
    browser.find(".mode")
    browser.run(_WATCH)


def test_a_game_with_a_reload(browser, server):
    def hand():
        return browser.on(".hand", "(row) => [...row.children].flatMap((place) => place.cards)")

    at_the_menu(browser, server.url)
    browser.click(browser.find(".mode[data-mode=tutorial]"))
    browser.click(browser.find("dialog .go"))
    browser.find(".action[data-hint=best]")
    dealt = hand()
    assert browser.on(".tavern", LAYOUT_FAULTS.strip().rstrip(";")) == []
    assert dealt and browser.run("return faults") == []

    browser.reload()
    browser.find(AT_REST)
    browser.run(_WATCH)
    assert hand() == dealt
    read = browser.on(".table", page_script("follow_hints"))
    score = browser.on(".slate", _SCORE)
    assert browser.on(".my-seat", "(seat) => getComputedStyle(seat).visibility") == "hidden"
    assert max(score) >= 15 and not any(map(RAW_KEY.search, read))
    assert browser.run("return faults") == []


def test_the_first_tap_starts_the_music_even_on_a_silenced_phone(browser, server):
    at_the_menu(browser, server.url)
    browser.run(_RECORD)
    browser.click(browser.find(".mode[data-mode=tutorial]"))
    browser.find(".vinyl[data-playing]")
    assert browser.run("return navigator.audioSession.type") == "playback"
    assert 0.01 < browser.run(_PEAK) < 1 and browser.run("return faults") == []


def test_a_dashboard_view_follows_its_filter(browser, server):
    browser.open(f"{server.url}/stats?view=equity&lang=en")
    before = browser.text(".answer")
    browser.run(_WATCH)
    assert browser.on("canvas", "(canvas) => canvas.width") > 300
    browser.on("select", "(s) => { s.selectedIndex = 1; s.dispatchEvent(new Event('change')) }")
    wait_until(lambda: browser.text(".answer") != before, "the new answer")
    assert "%" in browser.text(".answer") and browser.run("return faults") == []
