"""The shell in a browser, around the least of pages."""

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, Served

# Keeps hold of the sockets, and can lose what goes either way.
SOCKETS = """
const Real = WebSocket;
window.WebSocket = class extends Real {
  constructor(...given) { super(...given); window.socket = this; window.lose = null; }
  send(data) { if (window.lose !== "sent") super.send(data); }
  set onmessage(handle) { super.onmessage = (e) => window.lose !== "received" && handle(e); }
};
"""
VISIBILITY = """(state) => {
  Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("bare"), ("tests.ui.bare_page",)) as served:
        yield served


def started(tab):
    expect(tab.page.locator("main")).to_contain_text('"open"')
    assert tab.page.evaluate("link.send('start', {seed: 1})")["ok"]
    return tab.page


def test_a_page_gets_texts_modules_and_refusals_as_text(visit, bare):
    tab = visit(bare.url, PHONE)
    page = started(tab)
    assert page.locator("main").get_attribute("data-icon") == "<svg"
    assert page.locator(".shell-page").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": 844,
        "height": 390,
    }
    assert not page.evaluate("link.send('<img src=x>')")["ok"]
    expect(page.get_by_role("alert")).to_contain_text("No se pudo: Unknown message '<img src=x>'")
    page.evaluate("link.setLanguage('en')")
    assert "limit is 1 MB" in page.evaluate("link.send('write', {text: 'x'.repeat(1e6)})")["text"]
    page.reload()
    expect(page.locator("main")).to_contain_text('"turn":0')
    assert page.evaluate("[link.language, document.documentElement.lang]") == ["en", "en"]
    assert (tab.errors, tab.outside, tab.serious_violations()) == ([], [], [])


@pytest.mark.parametrize("lost", ["sent", "received"])
def test_a_message_lost_with_its_socket_is_applied_once(visit, bare, lost):
    tab = visit(bare.url, script=SOCKETS)
    page = started(tab)
    page.evaluate("() => { window.online = []; link.on('online', (is) => online.push(is)); }")
    page.wait_for_function("link.send('beat').then(() => true)")
    page.evaluate(f"() => {{ lose = '{lost}'; window.sent = link.send('write', {{text: 'a'}}); }}")
    page.evaluate("socket.close()")
    assert page.evaluate("sent") == {"ok": True, "value": 1, "code": None, "text": None}
    expect(page.locator("main")).to_contain_text('"notes":"a"')
    expect(page.get_by_role("status")).to_be_empty()
    assert page.evaluate("[starts, online]") == [1, [False, True]]
    assert tab.errors == []


def test_a_locked_phone_outlasts_a_killed_server(visit, bare):
    page = started(visit(bare.url, PHONE))
    page.evaluate("link.send('act', {kind: 'draw'})")
    page.evaluate(VISIBILITY, "hidden")
    bare.kill()
    expect(page.get_by_role("status")).to_contain_text("Reconectando")
    page.evaluate("() => { window.sent = link.send('act', {kind: 'draw'}); }")
    bare.start()
    assert not page.evaluate("link.online")
    page.evaluate(VISIBILITY, "visible")
    assert page.evaluate("sent")["ok"]
    expect(page.locator("main")).to_contain_text('"turn":2')
    expect(page.locator("main")).to_be_in_viewport()
    assert page.evaluate("starts") == 1
