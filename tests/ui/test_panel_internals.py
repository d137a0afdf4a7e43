"""If one of these fails, Panel or Bokeh has changed a private part that Cinco relies on."""

import inspect
import json
from pathlib import Path
from types import SimpleNamespace

import bokeh
import panel as pn
from bokeh.document import Document
from bokeh.models import ImportedStyleSheet
from bokeh.protocol import Protocol
from bokeh.server.tornado import BokehTornado
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from panel.models.esm import ESMEvent

from cinco.ui.board.lobby import board_page
from cinco.ui.dashboard.topic import _once_loaded
from cinco.ui.server.panel_internals import _EVENT_CONTENT, extension_loaded


def served_page():
    document = Document()
    request = SimpleNamespace(arguments={}, cookies={}, headers={}, remote_ip="127.0.0.1")
    session = SimpleNamespace(id="reconnected", request=request, server_context=None)
    document._session_context = lambda: session
    with set_curdoc(document):
        return board_page(), document


def test_a_session_that_no_page_load_began_links_no_outside_style_sheet():
    page, document = served_page()
    urls = [sheet.url for sheet in page.get_root(document).select({"type": ImportedStyleSheet})]
    assert urls and not [url for url in urls if "//" in url]


def test_a_page_has_its_own_import_map():
    page, document = served_page()
    assert "cinco/board/main" in page.get_root(document).importmap["imports"]


def test_news_for_a_tab_that_has_left_is_dropped():
    page, document = served_page()
    page.page.connection.push("news", None)
    page._wake()
    assert len(document.session_callbacks) == 1
    document.on_change(session := lambda event: None)
    document.destroy(session)
    page._flush_soon()  # on such a document, Bokeh raises


def test_an_event_written_directly_is_what_bokeh_would_write():
    page, document = served_page()
    document.add_root(model := page.get_root(document))
    document.to_json()
    events = []
    document.on_change(lambda event: events.append(event))
    document.callbacks.send_event(ESMEvent(model=model, data='["é"]'))
    ours = _EVENT_CONTENT % (json.dumps(model.id), json.dumps('["é"]'))
    assert json.loads(ours) == json.loads(Protocol().create("PATCH-DOC", events).content_json)


def test_what_is_overridden_or_read_is_still_there(monkeypatch):
    assert "self._process_event(event)" in inspect.getsource(JSComponent._process_bokeh_event)
    assert "socket" in inspect.signature(BokehTornado.new_connection).parameters
    monkeypatch.setattr(pn.extension, "_loaded", True)
    assert extension_loaded()
    script = Path(bokeh.__file__).parent / "server/static/js/bokeh.js"
    assert "this._receiver.consume(" in script.read_text("utf-8")


def test_a_view_is_not_repainted_while_the_browser_is_still_drawing_it():
    _, document = served_page()
    repaints = []
    _once_loaded(document, lambda: repaints.append(1))()
    assert repaints == []
    pn.state._on_load(document)
    assert repaints == [1]
