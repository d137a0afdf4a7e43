"""Two people at one table, message by message."""

import json
import random
import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from cinco.core.documents import compact
from cinco.cousins.strategy.match import Match as War
from cinco.store import Store, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.cousins.page import CousinsPage
from cinco.ui.server import limits
from tests.pairs import HERE, invited, pair, seated, step
from tests.processes import ROOT, python
from tests.tabs import Tab
from tests.tavern import cards_in, known_to

GAMES = {LobbyPage: {"mode": "traditional"}, CousinsPage: {"house": "york"}}
either_game = pytest.mark.parametrize("page", GAMES)


def everything(tab):
    assert tab.state
    return json.dumps(tab.received, ensure_ascii=False)


@pytest.mark.parametrize(
    "setup",
    [
        {"mode": "traditional"},
        {"mode": "traditional", "call": "at_once", "house": {"deck": 40, "hand_size": 4}},
        {"mode": "standard"},
        pytest.param({"mode": "challenge"}, marks=pytest.mark.slow),
    ],
    ids=["traditional", "house", "standard", "challenge"],
)
def test_no_frame_holds_the_others_cards_notes_or_hints(setup):
    tabs, choices = pair(**setup), random.Random(1)
    match, id = tabs[0].page.saved.game, tabs[0].match
    for seat, tab in enumerate(tabs):
        tab.send("notes", match=id, text=f"secret of {seat}")
        tab.send("wish_hints", match=id, wanted=True)
    hinted = set()
    while match.deal_number < 2 and not match.over:
        marks = [len(tab.received) for tab in tabs if tab.state]
        before = [known_to(match.view(seat)) for seat in (0, 1)]
        shown = {f"{c.rank}-{c.suit}" for hand in match.open_hands or () for c in hand}
        assert "code" not in step(tabs, choices)
        shown |= {f"{c.rank}-{c.suit}" for hand in match.open_hands or () for c in hand}
        for seat, tab in enumerate(tabs):
            frames = json.dumps(tab.received[marks[seat] :] if tab.state else None)
            assert cards_in(frames) <= before[seat] | known_to(match.view(seat)) | shown
            if "hint" in tab.state:
                hinted.add(seat)
                assert not re.search(r"\b([Hh]e|[Hh]is|him)\b", json.dumps(tab.state["hint"]))
                assert match.to_move == seat
    assert hinted == {0, 1}
    for seat, (tab, other) in enumerate((tabs, tabs[::-1])):
        secrets = f"secret of {1 - seat}", str(match._seed), other.token, other.page.owner.code
        assert not any(secret in everything(tab) for secret in secrets)


def test_what_the_other_cannot_see_sends_them_no_frame():
    host, guest = pair()
    frames = everything(guest)
    host.send("notes", match=host.match, text="hm")
    host.send("order", cards=host.state["table"]["position"]["hand"][::-1])
    assert everything(guest) == frames


def test_each_house_sees_only_its_own_war():
    tabs, choices = pair(CousinsPage, house="lancaster", variant=True), random.Random(2)
    assert [tab.state["table"]["house"] for tab in tabs] == ["lancaster", "york"]
    while not tabs[0].state["table"]["outcome"]:
        mover, other = sorted(tabs, key=lambda tab: tab.state["company"]["turn"])
        action = choices.choice(mover.state["table"]["options"])["text"]
        assert other.send("act", action=action)["code"] == "refusal.illegal"
        assert other.send("reply").get("code") is None and other.at == mover.at
        assert "code" not in mover.send("act", action=action)
    for tab in tabs:
        table = tab.state["table"]
        others = [e for e in table["events"] if e.get("house") not in (None, table["house"])]
        assert {len(e) for e in others if e["what"] in ("dealt", "secret_roll")} == {2}
        assert str(tab.page.saved.game._seed) not in everything(tab)


@either_game
def test_an_invitation_seats_one_guest_and_no_other(page):
    host = Tab(page)
    token = invited(host, **GAMES[page])
    assert len(token) == 32 and invited(host, **GAMES[page]) == token
    assert Tab(page, host.token, query={"invite": token}).state["turned_away"] == "own"
    guest = seated(page, f"{token.upper()}).")
    assert guest.state["company"]["names"] == ["", "Ana"]
    third = Tab(page, query={"invite": token})
    assert (third.state["turned_away"], third.match) == ("full", None)
    assert third.send("resume", match=guest.match)["code"] == "unknown_match"
    assert third.send("await_guest", token=token)["code"] == "friends.unknown"
    assert Tab(page, guest.token, query={"invite": token}).match == guest.match
    host.send("beat", visible=True)
    assert host.state["unfinished"]["id"] == guest.match

    another = invited(host, **GAMES[page])
    host.send("withdraw")
    for gone in (another, "0" * 32, "' OR 1 --", ""):
        assert Tab(page, query={"invite": gone}).state["turned_away"] == "unknown"


def test_a_setup_or_a_name_past_its_limits_is_refused():
    host = Tab(LobbyPage)
    for wrong in ({"target": 16}, {"house": {"deck": 41}}, {"mode": "chess"}):
        assert host.send("invite", here=HERE, setup={"mode": "traditional"} | wrong)["code"]
    usual = {"here": HERE, "setup": {"mode": "traditional"}}
    assert "24 characters" in host.send("invite", **usual, name="x" * 25)["text"]
    token = invited(host, " Jose\u0301\n\u202e <b>\ufeff", mode="traditional")
    assert seated(LobbyPage, token).state["company"]["names"][1] == "José <b>"


def test_hints_need_both_and_both_see_it():
    tabs = pair()
    mover, other = sorted(tabs, key=lambda tab: tab.state["company"]["turn"])
    mover.send("wish_hints", match=mover.match, wanted=True)
    assert "hint" not in mover.state and "code" in mover.send("consult", kind="pass")
    assert other.state["company"]["hints"] == [False, True]
    other.send("wish_hints", match=mover.match, wanted=True)
    assert mover.state["hint"] and all(tab.state["table"]["guided"] for tab in tabs)
    other.send("wish_hints", match=mover.match, wanted=False)
    assert "hint" not in mover.state
    assert pair(CousinsPage, house="york")[0].send("guide")["code"] == "friends.no_hints"


@either_game
def test_it_is_closed_until_it_ends_and_a_rematch_needs_both(page):
    host, guest = pair(page, **GAMES[page])
    id = host.match
    for tab in (host, guest):
        assert tab.send("export", match=id)["code"] == "friends.unfinished"
        assert tab.send("delete", match=id)["code"] == "in_play"
        assert tab.send("wish_rematch", match=id, wanted=True)["code"] == "friends.unfinished"
        assert "code" in Tab(ReviewPage, tab.token).send("review", match=id)
    assert python("-m", "cinco", "matches", "export", id, check=False).returncode == 2
    host.send("resign", match=id)
    host.page.saved.forget()
    assert page().saves.read_file(guest.send("export", match=id)["value"]["text"].encode()).over
    rows = json.loads(python("-m", "cinco", "matches", "list", "--json").stdout)
    assert {row["code"]: row["won"] for row in rows} == {
        host.page.owner.code: False,
        guest.page.owner.code: True,
    }

    guest.send("wish_rematch", match=id, wanted=True)
    assert host.state["company"]["rematch"] == [False, True] and guest.match == id
    host.send("wish_rematch", match=id, wanted=True)
    assert guest.state["company"]["next"] == host.match != id
    guest.send("wish_rematch", match=id, wanted=True)
    assert guest.match == host.match and guest.state["company"]["names"] == ["", "Ana"]

    host.send("delete", match=id)
    listed = [[m["id"] for m in t.send("history")["value"]["matches"]] for t in (host, guest)]
    assert listed == [[host.match], [host.match, id]]
    host.send("undelete", match=id)
    assert len(host.send("history")["value"]["matches"]) == 2


def test_each_gets_their_own_review():
    tabs, choices = pair(), random.Random(3)
    for _ in range(8):
        step(tabs, choices)
    tabs[1].send("resign", match=tabs[1].match)
    for seat, tab in enumerate(tabs):
        reviewing = Tab(ReviewPage, tab.token)
        while (review := reviewing.send("review", match=tab.match, seat=1)["value"]).get("pending"):
            time.sleep(0.02)
        moves = tab.page.saved.game.open_deals[0].moves
        assert review["winner"] == seat and review["friend"]["seat"] == 1 - seat
        assert all(moves[mistake["move"]].seat == seat for mistake in review["mistakes"])


def test_a_move_sent_twice_is_made_once_and_the_next_deal_waits_for_both():
    tabs, choices = pair(), random.Random(4)
    mover = min(tabs, key=lambda tab: tab.state["company"]["turn"])
    message, before = mover.message("play", kind="draw"), mover.at
    mover.deliver(message)
    assert "code" not in Tab(LobbyPage, mover.token, mover.match).deliver(message)
    assert mover.state and mover.at == before + 1
    while tabs[0].state["table"]["phase"] != "over":
        step(tabs, choices)
    tabs[0].send("next")
    assert [(t.state["table"]["deal"], t.state["company"]["ready"]) for t in tabs] == [
        (0, True),
        (0, False),
    ]
    tabs[1].send("next")
    assert all(tab.state["table"]["deal"] == 1 and tab.state["table"]["first"] for tab in tabs)


def test_presence_follows_the_tab_and_waiting_costs_no_time():
    now = [0.0]
    host, guest = pair(lambda: LobbyPage(lambda: now[0]))
    assert not host.state["company"]["present"]
    for present in (True, False, True):
        guest.send("beat", visible=present)
        assert host.state["company"]["present"] is present
    mover, other = sorted((host, guest), key=lambda tab: tab.state["company"]["turn"])
    for _ in range(130):
        now[0] += 5
        other.send("beat", visible=True)
    mover.send("play", kind="pass")
    mover.send("play", kind="done")
    assert other.state["table"]["clock"]["left"] == 600
    guest.link.close()
    assert not host.state["company"]["present"]


@either_game
def test_one_device_is_covered_between_turns_and_after_a_reload(page):
    tab, choices = Tab(page), random.Random(5)
    tab.send("together", setup=GAMES[page], names=["Ana", "Beto"])
    uncovered = []
    while len(uncovered) < 4:
        if screen := tab.state["company"]["screen"]:
            assert tab.state["table"] is None and not cards_in(json.dumps(tab.state))
            tab.send("uncover", match=tab.match, seat=1 - screen["seat"])
            assert tab.state["table"] is None
            tab.send("uncover", match=tab.match, seat=screen["seat"])
            uncovered.append(tab.state["company"]["names"][0])
        elif page is LobbyPage:
            step((tab, tab), choices)
        else:
            tab.send("act", action=choices.choice(tab.state["table"]["options"])["text"])
    assert uncovered[:2] == uncovered[2:] and set(uncovered) == {"Ana", "Beto"}
    assert Tab(page, tab.token, tab.match).state["table"] is None
    assert len(tab.send("history")["value"]["matches"]) == 1


def test_a_seat_follows_a_recovery_code_and_outlasts_a_salvage():
    _, guest = pair()
    elsewhere = Tab(LobbyPage)
    elsewhere.send("recover", code=guest.page.owner.code)
    open_store().database._mend()
    elsewhere.send("resume", match=guest.match)
    assert elsewhere.state["table"]["position"] == guest.state["table"]["position"]


@pytest.mark.parametrize(
    ("version", "name"), [(1, "store-1.sqlite3"), (2, "store-2.sqlite3"), (3, "store-3.sqlite3")]
)
def test_a_store_of_each_version_opens_whole(version, name, tmp_path):
    path = shutil.copy(ROOT / "tests/samples" / name, tmp_path)
    with closing(sqlite3.connect(path)) as before:
        assert before.execute("PRAGMA user_version").fetchone() == (version,)
        journal = before.execute("SELECT * FROM journal").fetchall()
    store = Store(tmp_path / name)
    assert store.database.run("SELECT * FROM journal") == journal != []
    assert store.database.run("PRAGMA user_version") == [(3,)]
    assert len(store.database.run("SELECT * FROM seats")) == {1: 0, 2: 4, 3: 6}[version]
    for owner in store.owners.with_matches():
        for page in GAMES:
            for listed in store.matches.list_matches_of(owner, page.game_type(), False):
                assert not store.matches.open(owner, page.game_type(), listed.id).game.over


def test_the_sample_of_a_resigned_war_opens():
    text = (ROOT / "tests/samples/cousins-record-2.json").read_text("utf-8")
    war = War.from_json(text)
    assert (war.winner, compact(json.loads(war.to_json()))) == ("york", compact(json.loads(text)))


def test_each_allowance_runs_out_for_a_browser_and_then_for_its_address(monkeypatch):
    monkeypatch.setattr(limits, "AN_HOUR", dict.fromkeys(limits.AN_HOUR, 2))
    monkeypatch.setattr(limits, "BROWSERS_AN_ADDRESS", 2)
    monkeypatch.setattr(limits, "_buckets", {})

    def refusals(tab):
        tries = [
            *(tab.send("start", mode="traditional") for _ in range(3)),
            *(tab.send("upload", gzip="") for _ in range(3)),
        ]
        for _ in range(3):
            tries.append(tab.send("invite", here=HERE, setup={"mode": "traditional"}))
            tab.send("withdraw")
        return sum("an hour. Try again in" in each.get("text", "") for each in tries)

    tabs = [Tab(LobbyPage, address=address) for address in ("192.0.2.1",) * 3 + ("192.0.2.2",)]
    assert list(map(refusals, tabs)) == [3, 3, 9, 3]
