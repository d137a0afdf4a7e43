"""Whatever an address holds, the answer is a page or a refusal."""

from urllib.parse import urlencode

import panel as pn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from cinco.ui.dashboard.page import TOPICS, Dashboard
from cinco.ui.server.access import Access

ODD = ["", "-1", "0", "13", "1e99", "nan", "None", "{x}", "<x-bold>", "5·5·5·5", "9" * 5000]
TEXTS = st.sampled_from(ODD) | st.text(max_size=12)
KEY = "0123456789abcdef0123"


@settings(max_examples=3 * len(TOPICS))
@given(st.sampled_from(list(TOPICS)), st.data())
@pytest.mark.slow
def test_any_filters_give_a_view_and_stay_text(view, data):
    names = [*TOPICS[view]("en").filters, "lang", "name", "_news"]
    query = {name: data.draw(TEXTS) for name in names} | {"view": view}
    dashboard = Dashboard(query, "en")
    markup = " ".join(pane.object for pane in dashboard.panel.select(pn.pane.HTML))
    assert 'class="answer"' in markup and "<x-bold>" not in markup
    dashboard.close()


@settings(max_examples=300)
@given(
    host=st.sampled_from(["localhost", "127.0.0.1", "[::1]"]),
    path=st.sampled_from(["/", "/ws", "/stats", "//", "/about.json/", "/manifest.webmanifest"]),
    query=st.dictionaries(st.just("key") | TEXTS, TEXTS | st.binary(max_size=24), max_size=3),
    cookie=st.text(st.characters(min_codepoint=33, max_codepoint=126), max_size=30),
)
def test_nothing_but_the_key_opens_the_door(host, path, query, cookie):
    def reason(query):
        headers = HTTPHeaders({"Host": f"{host}:5055", "Cookie": f"cinco-key={cookie}"})
        line = RequestStartLine("GET", f"{path}?{urlencode(query)}", "HTTP/1.1")
        request = HTTPServerRequest(start_line=line, headers=headers)
        return Access(frozenset(["localhost"]), KEY).match(request)["target_kwargs"]["reason"]

    assert (reason(query), reason(query | {"key": KEY})) == ("key", "welcome")
