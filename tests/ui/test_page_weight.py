"""What a visit fetches: compressed files that the browser keeps, and no more than it needs."""

import gzip
import re
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.server.access import Access
from cinco.ui.server.files import publish
from cinco.ui.server.page_setup import page_files
from tests.browsing import DESKTOP

KILOBYTE = 1000
get = build_opener(ProxyHandler({})).open


def test_an_address_changes_with_the_content_and_only_with_it():
    assert publish("a.js", "one") == publish("a.js", "one") != publish("a.js", "two")


def test_the_menu_does_not_wait_for_the_table():
    files = page_files(LobbyPage)
    assert files.imports["cinco/board/menu"] in files.first
    assert files.imports["cinco/board/table"] not in files.first
    assert len(files.setup) < 3 * KILOBYTE


def test_the_files_need_no_key_and_the_pages_still_do():
    def stopped_for(path):
        line = RequestStartLine("GET", path, "HTTP/1.1")
        request = HTTPServerRequest(start_line=line, headers=HTTPHeaders(Host="localhost"))
        return Access(frozenset({"localhost"}), "secret").reason_to_stop(request)

    assert stopped_for(publish("a.js", "one").removeprefix(".")) is None
    assert stopped_for("/") == "key"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["", "review", "review/", "cousins", "stats"])
def test_every_page_shows_the_tavern_before_scripts_that_are_kept(server, page):
    answer = get(f"{server.url}/{page}")
    html = answer.read().decode()
    assert html.index('class="threshold') < html.index("<script src=")
    scripts = re.findall(r'<script [^>]*src="([^"]+)"', html)
    assert any("bokeh-widgets" in script for script in scripts) == (page == "stats")
    for script in scripts:
        address = urljoin(answer.url, script)
        packed = get(Request(address, headers={"Accept-Encoding": "gzip"}))
        assert "immutable" in packed.headers["Cache-Control"]
        assert gzip.decompress(packed.read()) == get(address).read()


@pytest.mark.slow
def test_a_file_of_another_version_is_not_found(server):
    with pytest.raises(HTTPError, match="404"):
        get(f"{server.url}/static/cinco/000000000000/main.js")


@pytest.mark.slow
def test_the_menu_weighs_little_and_next_to_nothing_coming_back(server, visit):
    def weigh(**options):
        sizes = []

        def listen(page):
            tools = page.context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.on("Network.loadingFinished", lambda got: sizes.append(got["encodedDataLength"]))

        tab = visit(server.url, prepare=listen, **options)
        expect(tab.page.locator(".mode").first).to_be_visible()
        tab.page.wait_for_load_state("networkidle")
        assert not tab.errors and not tab.page.locator(".threshold").count()
        return tab, sum(sizes) + sum(map(len, tab.frames))

    first, first_bytes = weigh()
    _, bytes_coming_back = weigh(beside=first)
    assert 500 * KILOBYTE < first_bytes < 900 * KILOBYTE
    assert bytes_coming_back < 50 * KILOBYTE


@pytest.mark.slow
def test_a_table_whose_files_were_lost_on_the_way_still_opens(server, visit):
    def lose_once(page):
        page.route("**/table.js", lambda route: route.abort(), times=1)

    tab = visit(server.url, DESKTOP, prepare=lose_once)
    tab.page.locator(".mode[data-mode=traditional]").click()
    expect(tab.page.locator(".table")).to_be_visible()
    assert any("ERR_FAILED" in error for error in tab.errors)
