"""A guest's pass, at the door of a server that has a key. Every request goes over loopback."""

import http.client
import json
import re
from contextlib import closing
from http.cookies import SimpleCookie
from types import SimpleNamespace

import pytest

from cinco.store import open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.classroom.page import ClassPage
from cinco.ui.scripts import is_from_this_machine
from cinco.ui.server.guests import GuestPass
from tests.browsing import PATIENCE, Served, wait_until
from tests.pairs import HERE, class_of, invited
from tests.tabs import Tab


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    command = ("cinco", "play", "--no-browser", "--public-url", "http://tavern.test/")
    with Served(tmp_path_factory.mktemp("keyed"), command) as served:
        log = served.log
        served.key = wait_until(lambda: re.search(r"key=(\w+)", log.read_text("utf-8")), "it")[1]
        yield served


@pytest.fixture(autouse=True)
def _same_store(keyed, home, monkeypatch):
    monkeypatch.setenv("CINCO_HOME", str(keyed.home))


class Browser:
    """Keeps cookies, and opens tabs of this process on the pass that the server gave it."""

    def __init__(self, served):
        self.served = served
        self.cookies = {}

    def get(self, path):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        with closing(http.client.HTTPConnection("127.0.0.1", self.served.port, PATIENCE)) as asking:
            asking.request("GET", path, headers={"Cookie": cookies})
            response = asking.getresponse()
            self.text = response.read().decode()
        assert self.served.key not in self.text + str(response.headers)
        for name, cookie in SimpleCookie(response.headers.get("Set-Cookie", "")).items():
            self.cookies[name] = cookie.value
        return response.status

    def is_in(self):
        return self.get("/manifest.webmanifest") == 200

    def is_told(self, words, path="/"):
        return self.get(path) == 403 and words in self.text

    def tab(self, page, path, token=None, **query):
        tab = Tab(page, token, query=query)
        tab.link.guest_pass = GuestPass(self.cookies["cinco-pass"], self.served.key, path)
        return tab

    def sit(self, token):
        assert self.get(f"/?invite={token}") == 302
        tab = self.tab(LobbyPage, "/ws", invite=token)
        tab.send("sit", token=token, terms=tab.state["offer"]["terms"])
        return tab

    def join(self, code, name):
        assert self.get(f"/class?code={code}") == 302
        tab = self.tab(ClassPage, "/class/ws", code=code)
        assert "code" not in tab.send("join", code=code, name=name)
        return tab


def test_cancelling_an_invitation_takes_its_pass_back(keyed):
    host = Tab(LobbyPage)
    token = invited(host, mode="traditional")
    guest = Browser(keyed)
    assert guest.get(f"/?invite={token}") == 302 and guest.is_in()
    tab = guest.tab(LobbyPage, "/ws")
    host.send("withdraw")
    assert guest.is_told("was cancelled") and guest.is_told("was cancelled", f"/?invite={token}")
    assert tab.send("history")["code"] == "shell.pass_ended" and tab.pushes("restart")


def test_only_the_one_who_sits_stays_in_and_until_a_week_after_the_last_game(keyed):
    host = Tab(LobbyPage)
    token = invited(host, mode="traditional")
    scanner = Browser(keyed)
    guest = Browser(keyed)
    scanner.get(f"/?invite={token}")
    tab = guest.sit(token)
    assert guest.is_in() and scanner.is_told("table is full", f"/?invite={token}")

    first = tab.match
    host.send("resume", match=first)
    tab.send("resign", match=first)
    for each in (host, tab):
        each.send("wish_rematch", match=first, wanted=True)
    age = "UPDATE matches SET updated = updated - 8 * 24 * 3600 WHERE id = ?"
    open_store().database.run(age, first)
    assert guest.is_in()
    tab.send("resign", match=tab.match)
    assert guest.is_in()
    open_store().database.run(age, tab.match)
    assert guest.is_told("is over or was called off")


@pytest.mark.parametrize("messages", [["call_off"], ["resign", "delete"]])
def test_the_host_can_end_a_guests_pass_at_once(keyed, messages):
    host = Tab(LobbyPage)
    guest = Browser(keyed)
    match = guest.sit(invited(host, mode="traditional")).match
    host.send("resume", match=match)
    for message in messages:
        host.send(message, match=match, wanted=True)
    assert not guest.is_in()


def test_a_guest_who_has_no_pass_yet_gets_back_to_their_match_by_its_link(keyed):
    token = invited(Tab(LobbyPage), mode="traditional")
    tab = Browser(keyed).sit(token)
    returning = Browser(keyed)
    returning.cookies[f"cinco-browser-{keyed.port}"] = tab.token
    assert not returning.is_in()
    assert returning.get(f"/?invite={token}") == 302 and returning.is_in()


def test_a_pupils_pass_ends_with_their_place_in_the_class(keyed):
    teacher, code, _ = class_of([])
    ana = Browser(keyed)
    beto = Browser(keyed)
    removed = ana.join(code, "Ana").page.owner.id
    beto.join(code, "Beto")
    assert ana.get("/review") == beto.get("/review") == 200
    teacher.send("remove", code=code, pupil=removed)
    ana.get(f"/class?code={code}")  # the code opens the way in, and nothing else
    assert ana.is_told("no longer in the class", "/review") and ana.get("/ws") == 403
    teacher.send("delete", code=code)
    assert not ana.is_in() and beto.is_told("no longer in the class")
    assert beto.is_told("No class has that code", f"/class?code={code}")


def test_a_mistyped_code_is_explained_and_stays_as_text(keyed):
    visitor = Browser(keyed)
    assert visitor.is_told("No class has that code", "/class?code=%22%3E%3Cb%3EAB")
    assert 'value="&#34;&gt;&lt;b&gt;AB"' in visitor.text and visitor.cookies == {}


def test_a_guest_lets_nobody_else_in(keyed):
    guest = Browser(keyed)
    tab = guest.sit(invited(Tab(LobbyPage), mode="traditional"))
    own = tab.send("invite", here=HERE, setup={"mode": "traditional"})["value"]
    assert own["by_guest"] and Browser(keyed).is_told("a guest too", f"/?invite={own['token']}")
    made = guest.tab(ClassPage, "/class/ws", tab.token).send("create", name="Mine")
    assert made["code"] == "class.needs_key"


def test_a_guests_home_screen_app_has_their_pass_and_a_new_key_ends_it(keyed):
    guest = Browser(keyed)
    guest.sit(invited(Tab(LobbyPage), mode="traditional"))
    guest.get("/manifest.webmanifest")
    app = Browser(keyed)
    assert app.get(json.loads(guest.text)["start_url"].lstrip(".")) == 302 and app.is_in()
    assert not GuestPass(app.cookies["cinco-pass"], "another-access-key", "/").holds()


@pytest.mark.parametrize(
    "difference",
    [
        {"remote_ip": "192.0.2.7"},
        {"host_name": "rebound.test"},
        {"headers": {"X-Forwarded-For": "192.0.2.7"}},
        {"headers": {"Sec-Fetch-Dest": "iframe", "Sec-Fetch-Site": "cross-site"}},
        {"uri": "/play?bokeh-session-id=chosen"},
        {"path": "/play/autoload.js"},
    ],
)
def test_a_script_shows_its_page_only_to_somebody_at_this_machine(difference):
    usual = {
        "remote_ip": "::1",
        "host_name": "[::1]",
        "headers": {},
        "uri": "/play",
        "path": "/play",
    }
    assert is_from_this_machine(SimpleNamespace(**usual))
    assert not is_from_this_machine(SimpleNamespace(**usual | difference))
