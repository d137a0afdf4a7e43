from types import SimpleNamespace

from bokeh.document import Document
from bokeh.models import ImportedStyleSheet
from panel.io.state import set_curdoc

from cinco.ui.board.page import board_page


def test_a_session_that_no_page_load_began_links_no_outside_style_sheet():
    document = Document()
    request = SimpleNamespace(arguments={}, cookies={}, headers={})
    session = SimpleNamespace(id="reconnected", request=request, server_context=None)
    document._session_context = lambda: session
    with set_curdoc(document):
        page = board_page()
    urls = [sheet.url for sheet in page.get_root(document).select({"type": ImportedStyleSheet})]
    assert urls and not [url for url in urls if "//" in url]
