"""Nobody sees what is not theirs, and nothing happens that was not meant, in either game."""

import json
import random

import pytest

from cinco.store import open_store
from cinco.ui import friends
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.classroom.page import ClassPage
from cinco.ui.cousins.page import CousinsPage
from tests.pairs import invited, pair, seated, step
from tests.processes import ROOT
from tests.tabs import Tab
from tests.tavern import cards_in

GAMES = {LobbyPage: {"mode": "traditional"}, CousinsPage: {"house": "york"}}
RECORDS = {LobbyPage: "match-1.json", CousinsPage: "cousins-record-2.json"}
either_game = pytest.mark.parametrize("page", GAMES)


def move(tab):
    """Makes one of the moves that the tab's own seat has, and never ends a deal."""
    if isinstance(tab.page, CousinsPage):
        reply = tab.send("act", action=tab.state["table"]["options"][0]["text"])
    elif tab.state["table"]["phase"] == "acted":
        reply = tab.send("play", kind="done")
    else:
        reply = tab.send("play", kind="draw" if "draw" in tab.state["table"]["legal"] else "pass")
    assert "code" not in reply


def take_a_turn(tabs):
    """Plays until the turn has passed, and returns the tab that played."""
    mover = min(tabs, key=lambda tab: tab.state["company"]["turn"])
    while mover.state["company"]["turn"] == 0:
        move(mover)
    return mover


def listed(tab, which="matches"):
    return [line["id"] for line in tab.send("history")["value"][which]]


def lift_curtain(tab):
    tab.send("uncover", match=tab.match, seat=tab.state["company"]["screen"]["seat"])
    assert tab.state["table"]


def assert_covered(tab):
    assert tab.state["company"]["screen"] and tab.state["table"] is None
    assert not cards_in(json.dumps(tab.state))


def by_the_menu(tab):
    match = tab.match
    tab.send("menu")
    tab.send("resume", match=match)


def by_another_match(tab):
    match = tab.match
    tab.send("start", **GAMES[type(tab.page)])
    tab.send("resume", match=match)


def by_waking_the_phone(tab):
    tab.send("beat", visible=False)
    tab.send("beat", visible=True)


def by_a_round_in_another_tab(tab):
    twin = Tab(type(tab.page), tab.token, tab.match)
    for _ in range(2):
        lift_curtain(twin)
        while twin.state["table"]:
            move(twin)


def by_a_rematch(tab):
    tab.send("resign", match=tab.match)
    tab.send("wish_rematch", match=tab.match, wanted=True)


def by_reloading(tab):
    return Tab(type(tab.page), tab.token, tab.match)


WAYS_IN = (
    *(by_the_menu, by_another_match, by_waking_the_phone),
    *(by_a_round_in_another_tab, by_a_rematch, by_reloading),
)


@either_game
@pytest.mark.parametrize("come_in", WAYS_IN)
def test_every_way_into_a_shared_table_is_through_the_curtain(page, come_in):
    tab = Tab(page)
    tab.send("together", setup=GAMES[page], names=["Ana", "Beto"])
    assert_covered(tab)
    lift_curtain(tab)
    assert_covered(come_in(tab) or tab)


@pytest.mark.slow
def test_each_deal_begins_behind_the_curtain_whoever_starts():
    tab = Tab(LobbyPage)
    choices = random.Random(1)
    tab.send("together", setup={"mode": "traditional", "target": 45}, names=["Ana", "Beto"])
    same_holder = set()
    while len(same_holder) < 2:
        if tab.state["company"]["screen"]:
            lift_curtain(tab)
        elif tab.state["table"]["phase"] == "over":
            holder = tab.state["company"]["seat"]
            tab.send("next")
            assert_covered(tab)
            same_holder.add(tab.state["company"]["screen"]["seat"] == holder)
        else:
            step((tab, tab), choices)


@either_game
def test_opening_an_invitation_shows_its_terms_and_takes_nothing(page):
    host = Tab(page)
    token = invited(host, hints=True, **GAMES[page])
    scanner = Tab(page, query={"invite": token})
    offer = scanner.state["offer"]
    assert (offer["host"], offer["hints"], scanner.match) == ("Ana", True, None)
    assert GAMES[page].items() <= offer["setup"].items()
    assert host.send("await_guest", token=token)["value"] == {"pending": True}

    guest = seated(page, token, name="Beto")
    assert guest.state["company"]["names"] == ["Beto", "Ana"]
    guest.send("sit", token=token, terms=offer["terms"])
    assert listed(guest) == listed(host) == [guest.match]
    assert scanner.send("sit", token=token, terms=offer["terms"])["code"] == "friends.full"
    scanner.send("beat", visible=True)
    assert scanner.state["turned_away"] == "full"


def test_nobody_is_seated_at_rules_that_they_were_not_shown():
    host = Tab(LobbyPage)
    token = invited(host, mode="traditional")
    guest = Tab(LobbyPage, query={"invite": token})
    terms = guest.state["offer"]["terms"]
    assert host.send("sit", token=token, terms=terms)["code"] == "friends.own"
    invited(host, mode="traditional", target=45)
    guest.send("sit", token=token, terms=terms)
    assert (guest.match, guest.state["offer"]["setup"]["target"]) == (None, 45)
    host.send("withdraw")
    assert guest.send("sit", token=token, terms=terms)["code"] == "friends.unknown"


@either_game
def test_a_host_elsewhere_hears_that_the_friend_has_sat_down(page):
    host = Tab(page)
    token = invited(host, **GAMES[page])
    elsewhere = Tab(ClassPage, host.token, language="es")
    guest = seated(page, token, name="Beto")
    elsewhere.send("beat", visible=True)
    (summons,) = elsewhere.pushes("summons")
    assert summons["text"] == "Beto se sentó a tu mesa."
    assert summons["href"] == f"{'./' if page is LobbyPage else 'cousins'}?match={guest.match}"
    host.send("resume", match=guest.match)
    elsewhere.send("beat", visible=True)
    assert elsewhere.pushes("summons") == [summons, None]


@either_game
def test_a_game_that_the_other_never_played_is_called_off_for_both(page):
    tabs = pair(page, **GAMES[page])
    match = tabs[0].match
    waiting = take_a_turn(tabs)
    (other,) = set(tabs) - {waiting}
    waiting.send("call_off", match=match, wanted=True)
    for tab in tabs:
        assert tab.state["table"] is None and listed(tab) == listed(tab, "deleted") == []
        assert tab.send("undelete", match=match)["code"] == "unknown_match"
    (summons,) = other.pushes("summons")
    assert "called the game off" in summons["text"] and summons["href"] is None
    other.send("dismiss_summons", match=match)
    assert open_store().summonses.latest_for(other.page.owner) is None


@either_game
def test_a_game_in_play_is_called_off_only_by_both(page):
    tabs = pair(page, **GAMES[page])
    match = tabs[0].match
    for _ in range(2):
        take_a_turn(tabs)
    tabs[0].send("call_off", match=match, wanted=True)
    assert tabs[0].state["table"] and tabs[1].state["company"]["call_off"] == [False, True]
    tabs[1].send("call_off", match=match, wanted=True)
    assert [tab.state["table"] for tab in tabs] == [None, None]


@either_game
def test_a_game_is_abandoned_once_the_one_on_turn_has_been_gone_a_while(page, monkeypatch):
    tabs = pair(page, **GAMES[page])
    gone = take_a_turn(tabs)
    waiting = take_a_turn(tabs)

    def may_call_off(tab):
        tab.send("beat", visible=True)
        return tab.state["company"]["may_call_off"]

    assert not may_call_off(waiting)
    monkeypatch.setattr(friends, "ABANDONED_SECONDS", 0)
    assert may_call_off(waiting)
    waiting.send("beat", visible=False)
    assert not may_call_off(gone) and not may_call_off(waiting)


@either_game
def test_a_record_imported_twice_is_one_match(page):
    tab = Tab(page)
    record = (ROOT / "tests/samples" / RECORDS[page]).read_bytes()

    def upload(content):
        return tab.upload(content)["value"]

    resaved = json.dumps(json.loads(record), indent=1).encode("utf-16")
    assert [upload(record), upload(resaved)] == ["import.done", "import.already"]
    (match,) = listed(tab)
    tab.send("delete", match=match)
    assert upload(record) == "import.done"


@either_game
def test_the_record_of_a_match_played_here_is_not_imported(page):
    host, _ = pair(page, **GAMES[page])
    take_a_turn((host, _))
    host.send("resign", match=host.match)
    record = host.send("export", match=host.match)["value"]["text"].encode()
    assert host.upload(record)["value"] == "import.already"


@either_game
def test_every_match_deleted_this_week_can_be_brought_back(page, monkeypatch):
    host, guest = pair(page, **GAMES[page])
    matches = [guest.match]
    host.send("resign", match=guest.match)
    for _ in range(2):
        guest.send("start", **GAMES[page])
        matches.append(guest.match)
    for match in matches:
        guest.send("delete", match=match)
    assert (listed(guest), listed(guest, "deleted")) == ([], matches[::-1])
    assert listed(host, "deleted") == []
    for match in matches[:2]:
        guest.send("undelete", match=match)
    assert (set(listed(guest)), listed(guest, "deleted")) == (set(matches[:2]), matches[2:])
    monkeypatch.setattr("cinco.store.matches.UNDO_SECONDS", -1)
    assert listed(guest, "deleted") == []
