"""Messages between a tab and its page, without a browser."""

import json
import threading
from collections import deque
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco.store import Store, open_store
from cinco.ui.page import handler
from cinco.ui.server import background, limits
from cinco.ui.server.protocol import BURST, MAX_MESSAGE_BYTES, MESSAGES_A_SECOND
from tests.browsing import wait_until
from tests.fuzzing import json_values, mutated
from tests.matches import CINCO
from tests.tabs import Tab
from tests.ui.bare_page import Bare


@pytest.fixture
def tab():
    tab = Tab(Bare)
    tab.send("start", seed=1)
    return tab


def on_disk(tab):
    """The match as a server started afresh would find it."""
    store = Store(open_store().database.path)
    return store.matches.open(store.owners.of_browser(tab.token), CINCO, tab.match)


def test_a_move_is_committed_before_it_is_shown(tab):
    turns = []

    class WatchedOutbox(deque):
        def append(self, text):
            turns.append(on_disk(tab).game.view(0).turn)
            super().append(text)

    tab.link.outbox = WatchedOutbox()
    tab.send("act", kind="draw")
    assert turns == [1, 1, 1]  # the push, the state and the reply
    assert tab.state["turn"] == 1


def test_a_repeated_message_is_applied_once_even_after_a_restart(tab):
    message = tab.message("write", text="a")
    reply = tab.deliver(message)
    assert tab.deliver(message) == reply
    tab.send("write", text="b")
    assert tab.deliver(message) == reply
    assert Tab(Bare, tab.token, tab.match).deliver(message) == reply
    assert on_disk(tab).get("notes") == "ab"


def test_two_tabs_stay_alike_and_cannot_both_move(tab):
    twin = Tab(Bare, tab.token, tab.match)
    late = twin.message("act", kind="pass")
    tab.send("act", kind="draw")
    assert twin.deliver(late)["code"] == "stale"
    twin.send("write", text="a")
    assert twin.state == tab.state and (tab.state["turn"], tab.state["notes"]) == (1, "a")
    twin.send("start")
    tab.send("act", kind="draw")
    assert twin.state["turn"] == 0


def test_a_move_made_by_another_server_wins(tab):
    elsewhere = on_disk(tab)
    elsewhere.game.play(elsewhere.game.legal_actions[0])
    elsewhere.save()
    assert tab.send("act", kind="pass")["code"] == "stale"
    assert tab.page.saved.game.journal == elsewhere.game.journal and tab.state["turn"] == 1


def test_nobody_opens_anothers_match(tab):
    stranger = Tab(Bare, match=tab.match)
    assert stranger.state == {"open": []}
    assert stranger.send("resume", id=tab.match)["code"] == "unknown_match"
    assert stranger.deliver(tab.message("act", kind="draw"))["code"] == "stale"
    assert stranger.send("recover", code=tab.page.owner.code)["value"] is True
    assert stranger.state == {"open": [tab.match]}


def test_a_new_token_loses_the_old_ones_match(tab):
    tab.send("hello", token="c" * 32)
    assert tab.state == {"open": []}


@pytest.mark.parametrize("name", ["state", "start_match", "__init__", "owner", "_link", "nothing"])
def test_only_handlers_can_be_called(tab, name):
    assert "Unknown message" in tab.send(name)["text"]


def test_a_fault_changes_nothing_and_tells_no_secret(tab, caplog):
    reply = tab.send("act", kind="draw", crash=True)
    assert reply["code"] == "fault" and "a secret" not in json.dumps(tab.received)
    assert "a secret" in caplog.text and tab.pushes("acted") == []
    assert "code" not in tab.send("act", kind="draw")
    assert tab.state["turn"] == on_disk(tab).game.view(0).turn == 1


def test_a_refusal_is_in_the_tabs_language(tab):
    tab.language = "es"
    assert tab.send("refuse")["text"].endswith("el límite es de 7 MB.")


def test_a_full_disk_refuses_the_move_and_keeps_the_rest(tab):
    database = open_store().database
    database.run("PRAGMA max_page_count = 1")  # it cannot go below the pages in use
    for turn in range(200):
        kind = "pass" if turn % 4 < 2 else "steal"
        if "code" in (reply := tab.send("act", kind=kind)):
            break
    assert "Free some space" in reply["text"]
    assert tab.state["turn"] == on_disk(tab).game.view(0).turn == turn
    database.run("PRAGMA max_page_count = 1000000")
    assert "code" not in tab.send("act", kind=kind)
    assert on_disk(tab).game.view(0).turn == turn + 1


def test_a_damaged_match_is_set_aside_with_a_notice(tab):
    open_store().database.run("UPDATE journal SET entry = 'torn'")
    tab.page.saved.forget()
    again = Tab(Bare, tab.token, tab.match)
    assert (again.received[0]["code"], again.state) == ("damaged_match", {"open": []})
    assert tab.send("act", kind="draw")["code"] == "damaged_match"
    assert tab.state == {"open": []}
    assert open_store().database.run("SELECT entry FROM journal") == [("torn",)]


def test_a_damaged_store_gives_a_notice_and_a_menu(home):
    (home / "matches.sqlite3").write_text("not a database" * 100)
    tab = Tab(Bare)
    assert (tab.received[0]["code"], tab.state) == ("unreadable", {"open": []})


def test_a_store_that_cannot_open_is_the_answer_to_hello(home):
    (home / "matches.sqlite3").mkdir()
    assert "set CINCO_HOME" in Tab(Bare).greeting["text"]


def test_too_long_a_message_is_refused(tab):
    assert "larger than the limit" in tab.send("write", text="x" * MAX_MESSAGE_BYTES)["text"]


def test_a_part_answers_its_own_messages_and_may_not_take_the_pages():
    class Echo:
        @handler
        def echo(self, body):
            return body["text"]

        def unmarked(self, body):
            return "reached"

    page = Bare()
    page.parts = (Echo(),)
    tab = Tab(page)
    assert tab.send("echo", text="hola")["value"] == "hola"
    assert "Unknown message" in tab.send("unmarked")["text"]

    clashing = Bare()
    clashing.parts = (Echo(), Echo())
    with pytest.raises(TypeError, match="two handlers for 'echo'"):
        dict(clashing.handlers)


def test_a_bucket_refills_at_its_rate_up_to_its_capacity(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(limits, "time", clock)
    bucket = limits.TokenBucket(10, per_second=2)
    bucket.take(14)
    assert bucket.tokens == -4
    clock.monotonic = lambda: 3
    assert bucket.tokens == 2
    clock.monotonic = lambda: 100
    assert bucket.tokens == 10


def test_too_many_messages_must_wait(tab):
    tab.link.allowance.per_second = 0
    for _ in range(2 * BURST):
        tab.link.receive(json.dumps(tab.message("write", text="x")))
    assert BURST - 5 < len(tab.state["notes"]) <= BURST and "retry" in tab.received[-1]


def test_the_menu_answers_during_the_warm_up_and_a_move_waits():
    compiled = threading.Event()

    class Cold(Bare):
        warm_up = staticmethod(compiled.wait)

    tab = Tab(Cold)
    assert (tab.greeting["warm"], tab.state) == (False, {"open": []})
    tab.send("start")
    move = tab.message("act", kind="draw")
    tab.link.receive(json.dumps(move))
    assert tab.state["turn"] == 0 and "retry" in tab.received[-1]
    compiled.set()
    assert tab.deliver(move)["warm"] and tab.state["turn"] == 1


def test_background_work_is_bounded_and_its_results_are_pushed():
    go = threading.Event()

    class Thinking(Bare):
        @handler
        def think(self, body):
            return self.later(go.wait, lambda result: self.push("thought", result))

    tab = Tab(Thinking)
    accepted = sum(tab.send("think")["value"] for _ in range(background.MAX_JOBS + 3))
    go.set()
    assert 0 < accepted <= background.MAX_JOBS
    wait_until(lambda: tab.pushes("thought") == [True] * accepted, "the results")


def test_a_closed_tab_stops_watching(tab):
    beats = []
    tab.page.beat = beats.append
    tab.send("beat", visible=True)
    tab.link.close()
    assert beats == [True, False]
    assert "hello" in tab.send("start")["text"]


@settings(max_examples=200)
@given(st.data())
def test_any_message_gets_a_reply_and_no_fault(tab, data):
    message = {"id": "d" * 20, "type": "resume", "body": {"id": "x"}, "language": "es", "at": 1}
    forged = (mutated(message) | json_values).map(json.dumps) | st.text() | json_values
    before = tab.state
    tab.link.allowance = limits.TokenBucket(BURST, MESSAGES_A_SECOND)
    tab.link.receive(data.draw(forged))
    assert tab.state == before
    assert tab.received[-1]["code"] in ("refused", "unknown_match")
