"""`cinco play` and its door. Every request goes over loopback."""

import asyncio
import http.client
import json
import re
import signal
import socket
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.tavern.session import Session
from cinco.cli.play import _invite
from cinco.ui.server import addresses
from tests.browsing import PATIENCE, Served, wait_until
from tests.processes import python

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyEhIQ==",
    "Sec-WebSocket-Version": "13",
}


def get(served, path="/", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", served.port, PATIENCE)) as asking:
        asking.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        response = asking.getresponse()
        return response.status, response.read(), response.headers


@pytest.fixture(scope="module")
def open_to_phones(tmp_path_factory):
    command = ("cinco", "play", "--no-browser", "--host", "0.0.0.0")
    with Served(tmp_path_factory.mktemp("phones"), command) as served:
        served.key = wait_until(
            lambda: re.search(r"key=(\w+)", served.log.read_text("utf-8")), "it"
        )[1]
        yield served


def test_it_listens_on_this_machine_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_the_page_has_icons_and_a_manifest(server):
    status, page, headers = get(server, Host=f"localhost:{server.port}")
    assert status == 200 and b'rel="manifest"' in page and b"width=device-width" in page
    assert headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    manifest = json.loads(get(server, "/manifest.webmanifest")[1])
    assert (manifest["start_url"], manifest["display"]) == ("./", "fullscreen")
    for path in ("/favicon.ico", *(f"/{icon['src']}" for icon in manifest["icons"])):
        assert get(server, path)[2]["Content-Type"].startswith("image/")
    assert get(server, "/nowhere")[0] == 404


@pytest.mark.parametrize(
    ("path", "headers", "cause"),
    [
        ("/", {"Host": "rebound.test"}, b"that name"),
        ("/", {"Host": "127.0.0.1.rebound.test"}, b"that name"),
        ("/ws", {"Host": "rebound.test", "Origin": "http://rebound.test", **UPGRADE}, b"that name"),
        ("/ws", {"Origin": "http://other.test", **UPGRADE}, b"other sites"),
        ("/ws", {"Origin": "http://127.0.0.1:1", **UPGRADE}, b"other sites"),
        ("/ws", {"Origin": "null", **UPGRADE}, b"other sites"),
        ("/?bokeh-session-id=chosen", {}, b"naming a session"),
        ("/autoload.js?bokeh-autoload-element=x", {}, b"other sites"),
        ("/", {"Host": "rebound.test", "Accept-Language": "es"}, b"ese nombre"),
    ],
)
def test_foreign_requests_are_refused(server, path, headers, cause):
    status, text, _ = get(server, path, **headers)
    assert status == 403 and cause in text


def test_panel_serve_refuses_the_socket_to_other_sites(stage):
    assert get(stage, "/play/ws", Origin="http://other.test", **UPGRADE)[0] == 403
    assert get(stage, "/play/ws", Origin=stage.url, **UPGRADE)[0] == 101


@pytest.mark.parametrize(("query", "is_shown"), [("", True), ("?bokeh-session-id=chosen", False)])
def test_panel_serve_builds_no_page_for_a_request_that_cinco_play_refuses(stage, query, is_shown):
    async def models():
        session = await Session.open(f"{stage.url}/play{query}")
        session.close()
        return json.dumps(session.models)

    built = asyncio.run(models())
    assert ("cinco/board/main" in built) is is_shown
    assert is_shown or "only on its own computer" in built


def test_a_second_start_points_to_the_running_game(server):
    get(server, "/about.json")
    done = python("-m", "cinco", "--no-browser", "--port", server.port)
    assert done.stdout == f"Cinco is already running at {server.url}/\n"


def test_a_port_that_another_program_has_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        threading.Thread(target=lambda: other.accept()[0].close(), daemon=True).start()
        done = python("-m", "cinco", "play", "--no-browser", "--port", port, check=False)
    assert done.returncode == 2 and f"Port {port} is in use" in done.stderr


def test_only_the_key_lets_a_phone_in(open_to_phones):
    served, key = open_to_phones, open_to_phones.key
    for path in (
        "/",
        "/?key=wrong",
        "/?key=%ff",
        "/stats",
        "/ws",
        "/manifest.webmanifest",
        "/?invite=" + "0" * 32,
        "/class?code=AAAA-AAAA",
    ):
        status, text, _ = get(served, path, Cookie="cinco-key=wrong")
        assert status == 403 and b"access key" in text
    assert key.encode() not in get(served, "/about.json")[1]
    assert get(served, f"/?key={key}", Host="rebound.test")[0] == 403

    status, _, headers = get(served, f"//other.test/?key={key}&view=a")
    assert (status, headers["Location"]) == (302, "./?view=a")
    cookie = headers["Set-Cookie"].partition(";")[0]
    assert "HttpOnly" in headers["Set-Cookie"]
    assert get(served, Cookie=cookie, Host=f"192.168.0.9:{served.port}")[0] == 200
    assert key.encode() in get(served, "/manifest.webmanifest", Cookie=cookie)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_stops_it_quietly_and_the_key_outlasts_it(open_to_phones):
    served = open_to_phones
    get(served, "/about.json")
    served.process.send_signal(signal.SIGINT)
    assert served.process.wait(PATIENCE) == 0
    assert "Traceback" not in served.log.read_text("utf-8")
    served.start()
    assert get(served, f"/?key={served.key}")[0] == 302


def test_the_invitation_has_a_qr_code_and_a_home_address_first(monkeypatch, capsys):

    found = ["127.0.0.1", "172.17.0.1", "169.254.1.1", "192.168.0.9"]
    entries = [SimpleNamespace(family=socket.AF_INET, address=address) for address in found]
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"any": entries})
    assert addresses.network_addresses("0.0.0.0") == ["192.168.0.9", "172.17.0.1"]
    _invite([addresses.url_of("192.168.0.9", 5055, "abc")])
    printed = capsys.readouterr().out
    assert "http://192.168.0.9:5055/?key=abc" in printed and printed.count("█") > 100


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" HTTPS://Example.org:443/cinco ", "https://example.org/cinco/"),
        ("http://[::1]:8080", "http://[::1]:8080/"),
        ("https://ñandú.example/a/b/", "https://xn--and-6ma2c.example/a/b/"),
        *((wrong, None) for wrong in ("example.org", "ftp://a/", "https://a/?b", "https://a:x/")),
        *((wrong, None) for wrong in ("https://u@a/", "https://a/b c/", "https://a/../", "")),
    ],
)
def test_a_public_url_is_read_as_a_browser_writes_it_or_refused(typed, read):
    if read:
        assert addresses.public_url(typed) == read
    else:
        with pytest.raises(ValueError, match="must be a whole address"):
            addresses.public_url(typed)
