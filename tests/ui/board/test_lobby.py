"""The table's logic, without a browser: messages in, published state out."""

import json
import math
import random
import re
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cinco
from cinco.coach.mistakes import Evaluation
from cinco.core.texts import catalogue
from cinco.game.records import MAX_RECORD_BYTES
from cinco.strategy.hints.figures import GAME_DECIMALS, round_chance
from cinco.strategy.hints.ranking import REFINED, raced_hint
from cinco.strategy.player import LEVELS, Player
from cinco.ui.board import hints, lessons, matches
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES, MAX_NOTES
from cinco.ui.board.serialise import serialise_action
from cinco.ui.resources import ASSETS
from cinco.ui.server import background
from cinco.ui.server.background import submit  # the real one, which the fixtures replace
from tests.browsing import wait_until
from tests.tabs import Tab
from tests.tavern import assert_nothing_hidden, cards_in, seen_by_reader


def seated(mode="traditional", page=LobbyPage, **options):
    tab = Tab(page)
    tab.send("beat", visible=True)
    assert "code" not in tab.send("start", mode=mode, **options)
    return tab


def table(tab):
    return tab.state["table"]


def play_on(tab, chance):
    if table(tab)["phase"] == "over":
        return tab.send("next")
    actions = tab.page.saved.game.legal_actions
    kind = chance.choice([*dict.fromkeys(action.kind for action in actions)])
    action = chance.choice([action for action in actions if action.kind == kind])
    return tab.send("play", **serialise_action(action))


def play_out(tab):
    chance = random.Random(0)
    while table(tab)["winner"] is None:
        assert "code" not in play_on(tab, chance)
    return tab.page.saved.game


@pytest.mark.parametrize("call", ["own_turn", "at_once"])
@pytest.mark.parametrize("mode", ["traditional", "tutorial"])
def test_no_state_and_no_archive_holds_a_hidden_card(mode, call):
    tab = seated(mode, call=call)
    match = play_out(tab)
    states = [m["data"] for m in tab.received if m["type"] == "state" and m["data"]["table"]]
    for state in states:
        assert_nothing_hidden(state, match.open_deals)
    assert any("hint" in state for state in states) == (mode == "tutorial")
    for number, deal in enumerate(match.open_deals):
        archive = tab.send("archive", deal=number, **{"from": 0})["value"]
        assert [move["kind"] for move in archive["moves"]] == [m.action.kind for m in deal.moves]
        assert cards_in(str(archive)) <= seen_by_reader(deal, len(deal.moves))


@pytest.mark.parametrize("level", LEVELS)
def test_the_chosen_level_plays_and_knows_the_score(monkeypatch, level):
    asked, choose = set(), Player.choose

    def spy(self, view, score, target):
        asked.add((self.name, view.seat, score, target))
        return choose(self, view, score, target)

    tab = seated(level=level, target=45)
    monkeypatch.setattr(Player, "choose", spy)
    chance = random.Random(0)
    while table(tab)["deal"] < 1 or table(tab)["moves"] < 2:
        assert "code" not in play_on(tab, chance)
    scores = {score for _, _, score, _ in asked}
    assert {(name, seat, target) for name, seat, _, target in asked} == {(level, 1, 45)}
    assert tuple(table(tab)["results"][0]["points"]) in scores


@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_the_tables_hint_comes_at_once_and_is_then_refined(jobs, call, reader_starts):
    tab = seated("tutorial", call=call, level="novice")
    view = tab.page.saved.game.view(0)
    assert view.rules.call == call

    def assert_shows(status, rollouts):
        hint = raced_hint(view, (0, 0), 15) if rollouts else cinco.hint(view, score=(0, 0))
        best = hint.actions[0]
        shown = tab.state["hint"]
        assert (shown["status"], shown["rollouts"]) == (status, rollouts)
        assert shown["actions"][0].items() >= serialise_action(best.action).items()
        assert shown["actions"][0]["win_game"] == round_chance(best.win_game, GAME_DECIMALS)

    assert_shows("refining", 0)
    [(work, future)] = jobs
    future.set_result(work())
    wait_until(lambda: tab.state["hint"]["rollouts"], "the refinement")
    assert_shows("refined", REFINED)


def test_a_busy_server_stays_at_the_tables_values_and_says_so(monkeypatch):
    monkeypatch.setattr(background, "submit", lambda work: None)
    assert seated("tutorial").state["hint"]["status"] == "busy"


def test_a_server_busy_with_messages_sends_the_hint_after_the_move(
    jobs, monkeypatch, reader_starts
):
    monkeypatch.setattr(background, "LOAD", background.Load())
    assert not background.LOAD.heavy
    monkeypatch.setattr(background, "_LOAD_SECONDS", 600)
    background.LOAD.add(600)
    tab = seated("tutorial")
    assert table(tab)["phase"] == "turn" and "hint" not in tab.state
    [(work, future)] = jobs
    future.set_result(work())
    shown = wait_until(lambda: tab.state.get("hint"), "the hint")
    best = cinco.hint(tab.page.saved.game.view(0), score=(0, 0)).actions[0]
    assert shown["actions"][0].items() >= serialise_action(best.action).items()
    assert (shown["status"], len(jobs)) == ("busy", 1)


@pytest.mark.parametrize("rules", [{}, {"lone_five": 3}, {"mode": "standard"}])
def test_another_process_gives_a_crowd_the_same_hints(rules):
    deal = cinco.Deal(seed=3, rules=cinco.Rules(**rules))
    evaluate = partial(Evaluation, deal.view(deal.to_move), (3, 7), 15)
    work = background.Portable(hints._instant_hint, evaluate)
    here = work()
    assert here["actions"] and submit(work).result(timeout=200) == here


def test_a_lesson_does_not_wait_for_the_hints_to_compile(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(matches, "warm_up_engine", compiled.wait)
    tab = Tab(LobbyPage)
    tab.send("lesson", name="sum")
    while table(tab)["phase"] != "over":
        tab.send("play", **(table(tab)["lesson"]["expected"] or {"kind": "done"}))
    tab.link.receive(json.dumps(tab.message("start", mode="tutorial")))
    assert table(tab)["lesson"] and "retry" in tab.received[-1]
    compiled.set()
    assert "code" not in tab.send("start", mode="tutorial") and "lesson" not in table(tab)


def test_a_refinement_that_the_player_has_outrun_is_not_worked_out(jobs):
    tab = seated("tutorial")
    tab.send("play", kind="pass")
    assert jobs[0][0]() == {} and "hint" not in tab.state


def test_a_replaced_card_keeps_its_place_and_a_drawn_one_comes_last():
    tab = seated()
    hand = table(tab)["position"]["hand"][::-1]
    face_up = table(tab)["position"]["centre"][1]
    tab.send("order", cards=[*hand, face_up])
    assert table(tab)["position"]["hand"] == hand
    tab.send("play", kind="replace", card=hand[0], slot=1)
    assert table(tab)["position"]["hand"] == [face_up, *hand[1:]]

    tab = seated()
    hand = table(tab)["position"]["hand"][::-1]
    tab.send("order", cards=hand)
    tab.send("play", kind="draw")
    assert table(tab)["position"]["hand"][:-1] == hand


def test_notes_past_the_limit_are_refused_and_the_old_ones_stay():
    tab = seated()
    tab.send("notes", match=tab.match, text="🃏" * MAX_NOTES)
    assert "20,000" in tab.send("notes", match=tab.match, text="x" * (MAX_NOTES + 1))["text"]
    assert table(tab)["notes"] == "🃏" * MAX_NOTES


class TestClock:
    @pytest.fixture(autouse=True)
    def _stopped_time(self):
        self.now = 0.0

    def sit(self, mode="traditional"):
        page = LobbyPage(now=lambda: self.now)
        page.timekeeper.lease = math.inf
        return seated(mode, page)

    def left_after(self, tab, seconds):
        self.now += seconds
        tab.send("tick")
        return table(tab)["clock"]["left"]

    def test_it_runs_until_listo_and_starts_afresh(self):
        tab = self.sit()
        tab.send("play", kind="pass")
        assert self.left_after(tab, 500) == 100
        assert not table(tab)["clock"]["extendable"] and "code" in tab.send("extend")
        tab.send("play", kind="done")
        if table(tab)["phase"] == "over":
            tab.send("next")
        assert table(tab)["clock"]["left"] == 600

    def test_five_minutes_come_once_from_minute_eight(self):
        tab = self.sit()
        assert self.left_after(tab, 479) == 121 and "code" in tab.send("extend")
        assert self.left_after(tab, 1) == 120 and "code" not in tab.send("extend")
        assert self.left_after(tab, 400) == 20 and "code" in tab.send("extend")

    def test_a_move_that_comes_too_late_loses_the_game(self):
        tab = self.sit()
        moves = table(tab)["moves"]
        self.now = 600
        tab.send("play", kind="pass")
        assert table(tab).items() >= {"winner": 1, "timed_out": True, "moves": moves}.items()

    @pytest.mark.parametrize(("mode", "left"), [("tutorial", 600), ("traditional", 550)])
    def test_only_the_tutorials_manual_stops_it(self, mode, left):
        tab = self.sit(mode)
        tab.send("reading", open=True)
        assert self.left_after(tab, 50) == left

    def test_it_stands_still_in_the_menu_and_out_of_sight(self):
        tab = self.sit()
        self.now = 10
        tab.send("menu")
        self.now = 5000
        tab.send("resume", match=tab.state["unfinished"]["id"])
        assert self.left_after(tab, 10) == 580
        tab.send("beat", visible=False)
        assert self.left_after(tab, 5000) == 580


ENDINGS = {"lone": "lone_five", "empty": "forfeit", "nearest": "approximation"}


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_a_lesson_is_won_whatever_chance_does_and_has_all_its_texts(monkeypatch, name):
    lesson, texts, tab = lessons.LESSONS[name], catalogue("board", "es"), Tab(LobbyPage)
    for seed in range(12):
        reseeded = replace(lesson, arranged={**lesson.arranged, "seed": seed})
        monkeypatch.setitem(lessons.LESSONS, name, reseeded)
        tab.send("lesson", name=name)
        assert tab.send("play", kind="draw")["code"] == "refusal.lesson"
        while table(tab)["phase"] != "over":
            step = table(tab)["lesson"]
            assert f"lesson.{name}.{step['step']}{'' if step['expected'] else '.done'}" in texts
            assert "code" not in tab.send("play", **(step["expected"] or {"kind": "done"}))
        outcome = table(tab)["outcome"]
        assert (outcome["ending"], outcome["points"][1]) == (ENDINGS.get(name, "sum_five"), 0)
    assert tab.send("history")["value"]["matches"] == []


def test_an_imported_record_may_name_any_mode_and_rival():
    tab = Tab(LobbyPage)
    record = cinco.Match(details={"mode": "<b>", "rival": 7}).to_json()
    assert "code" not in tab.upload(record.encode("utf-16"))
    assert tab.state["table"] is None and tab.state["unfinished"]["mode"] == "traditional"
    tab.send("resume", match=tab.state["unfinished"]["id"])
    assert play_out(tab).over


def test_an_upload_that_unpacks_past_the_limit_is_refused():
    reply = Tab(LobbyPage).upload(b" " * (2 * MAX_RECORD_BYTES))
    assert "16" in reply["text"]


def test_the_list_of_matches_comes_in_pages(monkeypatch):
    monkeypatch.setattr("cinco.ui.saves.MATCHES_A_PAGE", 2)
    tab = seated()
    for _ in range(2):
        tab.send("start", mode="tutorial")
    pages = [tab.send("history", pages=count)["value"] for count in (1, 2)]
    assert [(len(page["matches"]), page["more"]) for page in pages] == [(2, True), (3, False)]


MESSAGES = sorted(LobbyPage().handlers)
FIELDS = "kind card slot cards match text deal from mode level call target name pages gzip open"
FIELDS += " extra take rival character hints"
ODD = [None, True, -1, 0, 1, 1.5, 10**30, "", "\ud800", [], [[]], ["5-oros"], {}, {"a": []}]
VALUES = st.sampled_from([*ODD, "replace", "discard", "done", "5-oros", "tutorial", "sum"])
VALUES |= st.sampled_from(["use", "choose", "candle", "standard", "challenge", "mouse"])


def test_no_message_makes_the_page_fail():
    tab = seated()

    @settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
    @given(st.sampled_from(MESSAGES), VALUES, st.sampled_from(FIELDS.split()), VALUES)
    def send(name, usual, field, value):
        if table(tab) is None:
            tab.send("start", mode="traditional")
        body = dict.fromkeys(FIELDS.split(), usual) | {"match": tab.match, field: value}
        assert tab.send(name, **body).get("code") != "fault"

    send()


def test_the_menu_is_made_without_numba():
    script = (
        "import sys; from cinco.ui.board.lobby import LobbyPage; from tests.tabs import Tab;"
        "LobbyPage.warm_up = staticmethod(lambda: None); LobbyPage.constants();"
        "assert Tab(LobbyPage).state == {'table': None, 'unfinished': None};"
        "assert not {'numba', 'panel', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ASSETS.parents[2])


def test_every_text_that_a_script_names_exists():
    scripts = [*ASSETS.glob("board/*.js"), *ASSETS.glob("common/cards/*.js")]
    source = "".join(path.read_text(encoding="utf-8") for path in scripts)
    texts = {
        key: text
        for domain in (*LobbyPage.domains, "shell")
        for key, text in catalogue(domain, "en").items()
    }
    assert set(re.findall(r'\bt\("([^"]+)"', source)) <= texts.keys()
    for pattern in re.findall(r"\bt\(`([^`]+)`", source):
        key = re.compile(re.sub(r"\$\{[^}]*\}", ".*", pattern))
        assert any(map(key.fullmatch, texts)), pattern
