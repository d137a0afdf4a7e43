"""Estándar and Desafíos at the table, without a browser."""

import json
import random
import threading
from dataclasses import replace

import pytest

import cinco
from cinco.core.texts import LANGUAGES, catalogue
from cinco.engine.modes import catalogue as extras
from cinco.engine.modes.catalogue import EXTRA_NAMED, GUEST, LADDER, WHOLE_HAND, Manner
from cinco.store import Store, open_store
from cinco.strategy.player import Player
from cinco.ui.board import matches
from cinco.ui.board.extras import words_for
from cinco.ui.board.ladder import Ladder
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.manual import manual_html
from cinco.ui.board.serialise import serialise_action
from cinco.ui.board.standalone import Setup, StandalonePage
from tests import seeds
from tests.modes.playing import holding
from tests.scripted import HOPELESS, ScriptedLobby, scripted
from tests.tabs import Tab
from tests.tavern import assert_nothing_hidden, cards_in, seen_by_extras, seen_by_reader

FOOT, SECOND, THIRD = LADDER[:3]
CARDS = extras.QUICK_CARDS + extras.POWER_CARDS
NOTHING_EARNED = {"beaten": [], "rivals": [FOOT], "characters": [GUEST]}


def table(tab):
    return tab.state["table"]


def started(page=LobbyPage, token=None, **wanted):
    tab = Tab(page, token)
    assert "code" not in tab.send("start", **wanted)
    return tab


def play_until(tab, choose, finished=lambda table: table["winner"] is not None):
    match = tab.page.saved.game
    while not finished(table(tab)):
        if table(tab)["phase"] == "over":
            reply = tab.send("next")
        elif table(tab)["phase"] == "acted":
            reply = tab.send("play", kind="done")
        else:
            reply = tab.send("play", **serialise_action(choose(match.view(0))))
        assert "code" not in reply
    return match


def whimsical(seed):
    """Any kind of action is as likely as another, so extras get played."""
    chance = random.Random(seed)

    def choose(view):
        kind = chance.choice([*dict.fromkeys(action.kind for action in view.legal_actions)])
        return chance.choice([action for action in view.legal_actions if action.kind == kind])

    return choose


def hopeless():
    return ScriptedLobby(scripted(HOPELESS))


def won_against(rival, token=None):
    tab = started(hopeless(), token, mode="challenge", rival=rival)
    assert play_until(tab, cinco.player("greedy", 1).choose).winner == 0
    return tab


def earned(tab):
    return tab.send("ladder")["value"]


def with_every_rung_open(page=LobbyPage):
    tab = Tab(page)
    for name in LADDER:
        tab.page.owner.set(f"beaten.{name}", True)
    return tab


def staged(deal, rival=("pass", "draw")):
    return Tab(StandalonePage(Setup(scripted(rival), deal, None, 15, None, hints=False)))


def ranks(cards):
    return [card and int(card.partition("-")[0]) for card in cards]


MATCHES = [{"mode": "standard"}] + [
    {"mode": "challenge", "character": mine, "rival": his}
    for mine, his in zip(LADDER, (*LADDER[1:], FOOT), strict=True)
]


@pytest.mark.parametrize("wanted", MATCHES, ids=lambda wanted: wanted.get("rival", "standard"))
def test_no_state_and_no_archive_holds_a_hidden_card_or_extra(request, wanted):
    seeds.begin(request.node.nodeid, 1)
    tab = with_every_rung_open(ScriptedLobby(whimsical(1)))
    tab.send("start", target=45, **wanted)
    match, extras_in_play = tab.page.saved.game, 2 * len(CARDS) if len(wanted) == 1 else 2

    def each_seat_has_played_them_all(table):
        moves = (move for deal in match.open_deals for move in deal.moves if move.action.extra)
        return table["outcome"] and len({(m.seat, m.action) for m in moves}) == extras_in_play

    play_until(tab, whimsical(2), each_seat_has_played_them_all)
    states = [m["data"] for m in tab.received if m["type"] == "state" and m["data"]["table"]]
    for state in states:
        assert state.keys() == {"table"}
        assert_nothing_hidden(state, match.open_deals)
    for number, deal in enumerate(match.open_deals):
        archive, count = tab.send("archive", deal=number, **{"from": 0})["value"], len(deal.moves)
        assert [move["kind"] for move in archive["moves"]] == [m.action.kind for m in deal.moves]
        assert cards_in(str(archive)) <= seen_by_reader(deal, count) | seen_by_extras(deal)[-1]


@pytest.mark.parametrize("wanted", MATCHES[:2], ids=["standard", "challenge"])
def test_hints_and_the_coach_come_only_when_asked_for(wanted):
    tab = with_every_rung_open(hopeless())
    tab.send("start", **wanted)
    assert "hint" not in tab.state and tab.send("consult", kind="pass")["code"] == "refused"
    tab.send("start", hints=True, **wanted)
    hint = tab.state["hint"]
    assert {a["extra"] for a in hint["actions"] if a["kind"] == "use"} == set(table(tab)["usable"])
    assert tab.send("consult", **hint["actions"][0])["value"] == {} and not hint["tabled"]
    match = play_until(tab, whimsical(3), lambda table: table["results"])
    for state in (m["data"] for m in tab.received if m["type"] == "state" and "hint" in m["data"]):
        assert_nothing_hidden(state, match.open_deals)


def test_tradicional_takes_no_hints_and_the_modes_no_house_rule():
    plain = started(mode="traditional", hints=True)
    assert "hint" not in plain.state and "extras" not in table(plain)["position"]
    assert started(mode="standard", call="at_once").page.saved.game.rules.call == "own_turn"


@pytest.mark.parametrize(
    ("wanted", "name", "face"),
    [
        ({"mode": "standard", "level": "novice"}, "novice", "cuervo"),
        ({"mode": "challenge", "level": "novice", "rival": FOOT}, FOOT, FOOT),
    ],
)
def test_the_level_or_the_animal_plays(monkeypatch, wanted, name, face):
    asked, choose = set(), Player.choose
    tab = started(**wanted)
    monkeypatch.setattr(Player, "choose", lambda self, *a: asked.add(self.name) or choose(self, *a))
    play_until(tab, whimsical(0), lambda _: asked)
    assert (asked, table(tab)["rival"]) == ({name}, face)
    tab.send("menu")
    assert tab.state["unfinished"].items() >= {"mode": wanted["mode"], "rival": face}.items()


def test_a_peek_lasts_for_the_turn():
    tab = staged(holding([3, 9], [2, 7], ["candle"], centre=(4, 8, 1)))
    tab.send("play", kind="use", extra="candle")
    assert ranks(table(tab)["position"]["centre"]) == [4, 8, 1]
    tab.send("play", kind="pass")
    tab.send("play", kind="done")
    assert ranks(table(tab)["position"]["centre"])[::2] == [None, None]

    tab = staged(holding([3, 9], [7], ["mirror"]))
    tab.send("play", kind="use", extra="mirror")
    assert ranks(table(tab)["position"]["rival"]) == [7]
    tab.send("play", kind="pass")
    tab.send("play", kind="done")
    assert table(tab)["position"]["rival"] == [None]


def test_a_match_resumes_in_the_middle_of_a_choice(reader_starts):
    tab = with_every_rung_open()
    tab.send("start", mode="challenge", character="magpie", rival=FOOT)
    tab.send("play", kind="use", extra="magpie")
    before = table(tab)["position"]
    tab.page.saved.forget()
    again = Tab(LobbyPage, tab.token, tab.match)
    assert table(again)["position"] == before and table(again)["legal"] == ["choose"]
    gave, took = before["hand"][0], before["offer"][0]
    assert "code" not in again.send("play", kind="choose", card=gave, take=took)
    assert table(again)["position"]["hand"] == [took, *before["hand"][1:]]


class TestLadder:
    def test_a_win_opens_the_next_rung_and_the_character_for_good(self):
        tab = won_against(FOOT)
        opened = {"beaten": [FOOT], "rivals": [FOOT, SECOND], "characters": [GUEST, FOOT]}
        assert table(tab)["earned"] and earned(tab) == opened
        assert (
            Ladder(Store(open_store().database.path).owners.of_browser(tab.token)).state() == opened
        )
        assert earned(Tab(LobbyPage)) == NOTHING_EARNED
        assert "code" not in tab.send("rematch") and table(tab)["rival"] == FOOT
        assert "code" not in tab.send("start", mode="challenge", rival=SECOND, character=FOOT)
        assert tab.send("start", mode="challenge", rival=THIRD)["code"] == "ladder.locked_rival"

    @pytest.mark.parametrize(
        ("wanted", "code"),
        [
            ({"rival": SECOND}, "ladder.locked_rival"),
            ({"rival": FOOT, "character": FOOT}, "ladder.locked_character"),
            ({"rival": GUEST}, "refused"),
            ({}, "refused"),
        ],
    )
    def test_a_message_cannot_open_what_is_locked(self, wanted, code):
        tab = Tab(LobbyPage)
        assert tab.send("start", mode="challenge", **wanted)["code"] == code
        assert tab.send("history")["value"]["matches"] == []

    def test_only_a_win_on_points_counts(self):
        tab = started(mode="challenge", rival=FOOT)
        assert play_until(tab, scripted(HOPELESS)).winner == 1
        tab.send("start", mode="challenge", rival=FOOT)
        tab.page.saved.game.resign(1)
        tab.send("resume", match=tab.match)
        assert table(tab)["winner"] == 0 and "earned" not in table(tab)
        assert earned(tab) == NOTHING_EARNED

    def test_an_imported_record_earns_nothing_and_lends_no_rematch(self):
        rules = cinco.Rules(mode="challenge", characters=(LADDER[-1], FOOT))
        tab = Tab(hopeless())
        tab.upload(cinco.Match(rules=rules).to_json().encode())
        tab.send("resume", match=tab.state["unfinished"]["id"])
        won = play_until(tab, cinco.player("greedy", 1).choose)
        assert won.winner == 0 and tab.send("rematch")["code"] == "ladder.locked_character"
        tab.upload(won.to_json().encode())
        for listed in tab.send("history")["value"]["matches"]:
            assert "code" not in tab.send("resume", match=listed["id"])
        assert earned(tab) == NOTHING_EARNED

    def test_a_recovery_code_joins_the_wins_of_both(self):
        first, second = Tab(LobbyPage), Tab(LobbyPage)
        first.page.owner.set(f"beaten.{FOOT}", True)
        second.page.owner.set(f"beaten.{THIRD}", True)
        second.send("recover", code=first.page.owner.code)
        assert earned(first)["beaten"] == earned(second)["beaten"] == [FOOT, THIRD]


@pytest.mark.parametrize("characters", [None, (GUEST, GUEST)])
def test_an_imported_challenge_may_have_any_characters(characters):
    tab = Tab(LobbyPage)
    match = cinco.Match(rules=cinco.Rules(mode="challenge", characters=characters))
    tab.upload(match.to_json().encode())
    tab.send("resume", match=tab.state["unfinished"]["id"])
    play_until(tab, whimsical(0), lambda table: table["results"])
    assert (table(tab)["mode"], table(tab)["rival"]) == ("challenge", "cuervo")


def test_the_words_follow_the_catalogue():
    mirror, fox = EXTRA_NAMED["mirror"], EXTRA_NAMED["fox"]
    told = [words_for(replace(mirror, count=n), "en")["about"] for n in (1, 2, WHOLE_HAND)]
    assert "one of" in told[0] and "2 of" in told[1] and "whole hand" in told[2]
    changed = replace(fox, quick=True, counts_as="draw", manner=Manner(0.1, {"pass": -1}))
    words = words_for(changed, "es")
    assert words["timing"].startswith("Rápida") and "«Tomar»" in words["about"]
    assert words["manner"].endswith("Juega distraído. Le cuesta pasar y esperar.")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_effect_is_told_and_every_extra_is_in_the_manual(language):
    assert {f"effect.{effect}" for effect in extras.EFFECTS} <= catalogue("modes", language).keys()
    manual = manual_html(language)
    for extra in extras.EXTRAS:
        if extra.name != GUEST:
            assert all(told in manual for told in words_for(extra, language).values())


def test_only_a_match_in_a_mode_waits_for_the_modes_to_compile(monkeypatch):
    earlier, compiled = started(mode="standard"), threading.Event()
    monkeypatch.setattr(matches, "warm_up_modes", compiled.wait)
    traditional = started(mode="traditional")
    assert table(traditional)["mode"] == "traditional"

    starter, resumer = Tab(LobbyPage), Tab(LobbyPage, earlier.token)
    waiting = {
        starter: starter.message("start", mode="standard"),
        resumer: resumer.message("resume", match=earlier.match),
    }
    for tab, message in waiting.items():
        tab.link.receive(json.dumps(message))
        assert table(tab) is None and "retry" in tab.received[-1] and not tab.received[-1]["warm"]
    assert starter.page.matches(finished=False) == [] and traditional.page.warm

    compiled.set()
    for tab, message in waiting.items():
        assert "code" not in tab.deliver(message) and table(tab)["mode"] == "standard"
