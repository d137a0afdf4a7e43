"""The Cousins' War on a small phone: all that a choice needs is in sight, and in words."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cinco.cousins import Game, dumps, load_deck
from cinco.ui.cousins.page import CousinsPage
from cinco.ui.cousins.serialise import serialise_table
from tests.browsing import PHONE
from tests.tabs import Tab
from tests.tavern import LANDSCAPES, assert_fits
from tests.ui.test_cousins import PLAY_THE_FIRST_CHOICE, READY

SMALL_PHONE = {**PHONE, "viewport": {"width": 667, "height": 375}}
COMMON_ANDROID = {"width": 740, "height": 360}
LISTS_THAT_DO_NOT_FIT = Path(__file__).with_name("cousins_choices.js").read_text(encoding="utf-8")


def random_decisions(games):
    """Each decision of so many random games, as the game and its mover's view."""
    choices = random.Random(1)
    for seed in range(games):
        game = Game(seed=seed)
        while game.outcome is None:
            view = game.view(game.to_move)
            yield game, view
            game.play(choices.choice(view.legal_actions))


def test_a_repair_is_offered_only_if_it_saves_or_takes_troops():
    offered, withheld = 0, 0
    defences = (view for _, view in random_decisions(12) if view.phase == "defend")
    for view in defences:
        rolled = max((view.dice.count(face), face) for face in view.dice)
        swings = {each.get("result"): each["swing"] for each in serialise_table(view)["options"]}
        as_they_lie = swings.pop(None)
        assert all(result > rolled and swing > as_they_lie for result, swing in swings.items())
        assert (as_they_lie > 0, as_they_lie < 0) == (rolled > view.attack, rolled < view.attack)
        repairs = {action.result for action in view.legal_actions if action.result}
        assert {each for each in repairs if rolled < view.attack <= each} <= swings.keys()
        offered += len(swings)
        withheld += len(repairs) - len(swings)
    assert offered and withheld


def load_own_deck(guest, text):
    guest("[type=file]").set_input_files(
        {"name": "mine.toml", "mimeType": "", "buffer": text.encode()}
    )


def sit_down(guest):
    guest.tap("label:has([name=rival][value=random])")
    guest.tap(".banner.york")
    guest(READY).wait_for()


@pytest.mark.slow
def test_there_is_a_way_back_from_ones_own_deck(enter, server):
    guest = enter(f"{server.url}/cousins", SMALL_PHONE)
    way_back = guest.button("Volver a las cartas de siempre")
    load_own_deck(guest, load_deck().text.replace('"Barnet"', '"Luján"'))
    expect(guest(".notice")).to_contain_text("mine.toml")
    guest.page.reload()
    expect(way_back).to_be_visible()
    assert_fits(guest, [SMALL_PHONE["viewport"]])
    guest.tap(way_back)
    expect(way_back).to_be_hidden()
    guest.page.reload()
    sit_down(guest)
    expect(guest(".sites")).to_contain_text("Barnet")


@pytest.mark.slow
def test_every_choice_of_a_game_is_in_sight(enter, server):
    guest = enter(f"{server.url}/cousins", SMALL_PHONE)
    sit_down(guest)
    filtered, faults = False, []
    while guest(READY).wait_for() or guest(".verdict").is_hidden():
        guest("[data-best]").first.wait_for()
        phase = guest(".options").get_attribute("data-phase")
        faults += guest(".desk").evaluate(LISTS_THAT_DO_NOT_FIT)
        if phase in ("swap", "commit", "act"):
            assert guest(".held .printed:visible, .held .main:visible").count() == (
                guest(".held").count()
            )
        elif guest(".held").count():
            guest(".held").first.dispatch_event("click")
            expect(guest(".detail")).to_contain_text(guest(".held .name").first.inner_text())
        if phase == "act" and not filtered:
            guest(".held").last.dispatch_event("click")
            guest(".use[data-use=move]").dispatch_event("click")
            guest.tap(".plaque[data-region=central]")
            expect(guest(".wanted")).to_contain_text("que tocaste en el mapa")
            guest.tap(guest.button("Ver todo"))
            expect(guest(".wanted")).not_to_contain_text("mapa")
            filtered = True
        assert guest(".desk").evaluate(PLAY_THE_FIRST_CHOICE)
    assert filtered and faults == []

    guest.tap(".verdict .go")
    sit_down(guest)
    guest.page.set_viewport_size({"width": 568, "height": 240})
    guest(".held").first.dispatch_event("click")
    expect(guest(".desk")).to_have_attribute("data-more", "")


def fullest_decisions():
    """For each phase, the record that ends in the most options, out of many random games."""
    most, records = Counter(), {}
    for game, view in random_decisions(150):
        if len(view.legal_actions) <= most[view.phase]:
            continue  # it cannot be fuller, and serialising is slow
        offered = len(serialise_table(view)["options"])
        if offered > most[view.phase]:
            most[view.phase] = offered
            records[view.phase] = {**json.loads(dumps(game)), "house": view.house}
    assert most["defend"] == 6 and most["act"] > 120
    return records.values()


def open_in_browser(enter, server, tab, **options):
    token = f"""localStorage.setItem("cinco.token", '"{tab.token}"')"""
    guest = enter(f"{server.url}/cousins?match={tab.match}", SMALL_PHONE, script=token, **options)
    guest("[data-best]").first.wait_for()
    return guest


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["es-AR", "en-GB"])
def test_the_fullest_decision_of_each_kind_fits_with_its_guide(enter, server, monkeypatch, locale):
    monkeypatch.setenv("CINCO_HOME", str(server.home))
    screens = [*LANDSCAPES, COMMON_ANDROID]
    for record in fullest_decisions():
        tab = Tab(CousinsPage)
        tab.upload(json.dumps(record).encode())
        (imported,) = tab.send("history")["value"]["matches"]
        tab.send("resume", match=imported["id"])
        guest = open_in_browser(enter, server, tab, locale=locale)
        assert_fits(guest, screens)
        for screen in screens:
            if screen["height"] >= COMMON_ANDROID["height"]:
                guest.page.set_viewport_size(screen)
                assert guest(".desk").evaluate(LISTS_THAT_DO_NOT_FIT) == [], screen
        guest.page.close()


def play_until_moves_into_one_region_are_many(tab):
    """Returns the card that has more than six ways to move into the centre."""
    choices = random.Random(1)
    while True:
        table = tab.state["table"]
        if table is None or table["outcome"]:
            tab.send("start", house="york", rival="random")
            continue
        options = table["options"]
        moves = [each for each in options if each["kind"] == "move" and each["target"] == "central"]
        for card, ways in Counter(each["card"] for each in moves).items():
            if ways > 6:
                return card, {each["text"] for each in moves if each["card"] == card}
        ends = [each for each in options if each.get("target") in ("north", "south")]
        if options:
            tab.send("act", action=choices.choice(ends or options)["text"])
        else:
            tab.send("reply")


@pytest.mark.slow
def test_a_long_list_of_moves_comes_in_steps_that_lose_none(enter, server, monkeypatch):
    monkeypatch.setenv("CINCO_HOME", str(server.home))
    tab = Tab(CousinsPage)
    card, moves = play_until_moves_into_one_region_are_many(tab)
    guest = open_in_browser(enter, server, tab)
    assert guest(".desk").evaluate(LISTS_THAT_DO_NOT_FIT) == []
    for step in (f".held[data-card={card}]", ".use[data-use=move]", ".plaque[data-region=central]"):
        guest.tap(step)

    def on_show():
        return set(guest("[data-action]").evaluate_all("all => all.map(e => e.dataset.action)"))

    reached = on_show()
    for number in range(guest(".route").count()):
        guest.tap(f".route >> nth={number}")
        reached |= on_show()
        guest.tap(".option.back")
    assert reached == moves
