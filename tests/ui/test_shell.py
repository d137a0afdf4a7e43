"""The shell in a browser, around the least of pages."""

from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import Error, expect

from tests.browsing import PHONE, Served, wait_until
from tests.processes import ROOT

# Keeps hold of the sockets, and can lose what goes either way.
SOCKETS = """
const Real = WebSocket;
window.WebSocket = class extends Real {
  constructor(url, protocols) {
    super(url, window.expired ? "bokeh" : protocols);  // the server refuses one with no token
    window.socket = this;
    window.lose = null;
  }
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
    expect(page.locator(".shell-toast")).to_contain_text(
        "No se pudo: Unknown message '<img src=x>'"
    )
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


def test_a_state_that_was_overtaken_is_ignored(visit, bare):
    tab = visit(bare.url, script=SOCKETS)
    page = started(tab)
    page.evaluate("link.send('write', {text: 'old'})")
    old = next(frame for frame in reversed(tab.frames) if "state" in frame)
    page.evaluate("link.send('write', {text: 'new'})")
    frames = ['{"msgid": "1", "msgtype": "PATCH-DOC"}', "{}", old]
    page.evaluate(
        "(all) => all.forEach((data) => socket.dispatchEvent(new MessageEvent('message', {data})))",
        frames,
    )
    page.evaluate("link.send('beat')")
    assert "old" in old and page.evaluate("link.state.notes") == "oldnew"


def test_a_socket_that_closes_in_the_middle_of_a_message_reconnects(visit, bare):
    page = started(visit(bare.url, script=SOCKETS))
    page.evaluate("""() => {
      const header = JSON.stringify({ msgid: "1", msgtype: "PATCH-DOC" });
      socket.dispatchEvent(new MessageEvent("message", { data: header }));
      socket.close();
      link.send("write", { text: "a" });
      window.old = true;
    }""")
    expect(page.locator("main")).to_contain_text('"notes":"a"')
    assert page.evaluate("window.old")  # without a reload


def test_a_locked_phone_outlasts_a_killed_server(visit, bare):
    tab = visit(bare.url, PHONE)
    page = started(tab)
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
    assert (page.evaluate("starts"), tab.outside) == (1, [])


def test_a_socket_that_dies_in_silence_costs_no_move(visit, bare):
    page = started(visit(bare.url, script=SOCKETS))
    page.clock.install()
    page.evaluate("() => { lose = 'sent'; link.send('write', {text: 'a'}); window.old = true; }")
    wait_until(lambda: ticked(page, 1000, '"notes":"a"'), "the reload")
    assert page.evaluate("window.old") is None


def ticked(page, milliseconds, wanted):
    """Hurries the page's timers until it reloads; whether it then shows what is wanted."""
    with suppress(Error):
        if page.evaluate("window.old"):
            page.clock.run_for(milliseconds)
        return wanted in "".join(page.locator("main").all_inner_texts())


@pytest.mark.slow
def test_under_panel_serve_a_refused_session_reloads_and_keeps_its_move(visit, tmp_path):
    script = tmp_path / "bare.py"
    script.write_text("from tests.ui.bare_page import bare_page\nbare_page().servable()")
    command = ("panel", "serve", str(script), "--address", "127.0.0.1")
    with Served(tmp_path, command) as served:
        page = started(visit(f"{served.url}/bare", script=SOCKETS))
        page.evaluate("window.expired = true")
        page.evaluate("() => { lose = 'sent'; link.send('act', {kind: 'draw'}); socket.close(); }")
        expect(page.locator("main")).to_contain_text('"turn":1')
        assert page.evaluate("window.expired") is None


@pytest.mark.slow
def test_a_page_works_in_a_notebook_cell(visit, tmp_path):
    source = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import panel as pn; pn.extension(inline=True)\n"
        "from tests.ui.bare_page import bare_page; bare_page()"
    )
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "bare.ipynb")
    options = (f"--notebook-dir={tmp_path}", "--IdentityProvider.token=test", "--allow-root")
    offline = ("--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--no-browser")
    with pytest.MonkeyPatch.context() as patch:
        for folder in ("JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"):
            patch.setenv(folder, str(tmp_path / folder))
        with Served(tmp_path, ("jupyterlab", *options, *offline)) as lab:
            page = visit(f"{lab.url}/lab/tree/bare.ipynb?token=test").page
            page.get_by_text("| Idle").wait_for()
            page.locator(".jp-Cell .cm-content").click()
            page.keyboard.press("Shift+Enter")
            shown = page.locator(".shell-page main")
            expect(shown).to_contain_text('"open"')
            assert page.evaluate("link.send('start')")["ok"]
            assert page.evaluate("link.send('think')")["ok"]
            page.wait_for_function("window.thought === 5")
            assert page.evaluate("link.send('act', {kind: 'draw'})")["ok"]
            expect(shown).to_contain_text('"turn":1')
            lab.process.terminate()  # so that it stops its kernel
            lab.process.wait()
