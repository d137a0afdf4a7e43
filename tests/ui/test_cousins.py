"""The table of The Cousins' War: its messages, and whole games in Chromium."""

import base64
import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from cinco.cousins import load_deck, loads
from cinco.cousins.strategy.match import Match
from cinco.ui.cousins.page import CousinsPage
from tests.browsing import DESKTOP, PHONE
from tests.fuzzing import json_values
from tests.tabs import Tab
from tests.tavern import RAW_KEY, assert_fits

PLAY_THE_FIRST_CHOICE = Path(__file__).with_name("cousins_turn.js").read_text(encoding="utf-8")
READY = ".desk[data-turn], .verdict:not([hidden])"


def seated(**body):
    tab = Tab(CousinsPage)
    assert "code" not in tab.send("start", **{"house": "york", "rival": "greedy", **body})
    return tab


def advance(tab, choices):
    table = tab.state["table"]
    if table["mover"] == table["house"]:
        return tab.send("act", action=choices.choice(table["options"])["text"])
    return tab.send("reply")


def test_nothing_hidden_is_sent_and_a_save_resumes():
    always_swapping = load_deck().text.replace('["swap", "repair"]', '"repair"').encode()
    tab = seated(house="lancaster", variant=True, deck=base64.b64encode(always_swapping).decode())
    choices = random.Random(1)
    assert tab.send("record")["code"] == "refusal.unfinished"
    while not tab.state["table"]["outcome"]:
        assert "code" not in advance(tab, choices)
    rivals = [event for event in tab.state["table"]["events"] if event.get("house") == "york"]
    assert {len(e) for e in rivals if e["what"] in ("dealt", "secret_roll")} == {2}
    assert {len(e["action"]) for e in rivals if e.get("action", {}).get("kind") == "swap"} == {1}
    assert str(tab.page.saved.game._seed) not in json.dumps(tab.received)
    tab.page.saved.forget()
    assert Tab(CousinsPage, tab.token, tab.match).state == tab.state
    record = tab.send("record")["value"]
    assert Match.from_json(record).view() == loads(record).view("lancaster")


def test_the_server_judges_every_move():
    tab = seated(house="lancaster")
    before = tab.state
    for action in ("swap [towton]", "keep", None, {"kind": "swap"}, ["keep"]):
        assert tab.send("act", action=action)["code"] == "refusal.illegal"
    assert tab.state == before
    tab.send("reply")
    tab.send("reply")  # it is no longer the rival's turn
    assert (tab.state["table"]["turn"], tab.state["table"]["mover"]) == (1, "lancaster")


@pytest.mark.parametrize(
    "body", [{"house": "tudor"}, {"variant": "yes"}, {"rival": 3}, {"deck": "%%"}, {"deck": "AAAA"}]
)
def test_a_bad_start_is_refused(body):
    tab = Tab(CousinsPage)
    assert tab.send("start", **{"house": "york", **body})["text"]
    assert tab.state == {"table": None, "unfinished": None, "ownDeck": False}


def test_no_message_makes_the_page_fail():
    tab = seated()
    names = ["start", "resume", "menu", "act", "reply", "record", "cards", "recover", "delete"]
    fields = st.sampled_from(
        ["house", "variant", "placing", "rival", "deck", "match", "action", "code"]
    )

    @settings(max_examples=150)
    @given(st.sampled_from(names), st.dictionaries(fields, json_values, max_size=2))
    def send(name, body):
        if tab.state["table"] is None:
            tab.send("start", house="york", rival="random")
        assert tab.send(name, **{"house": "york", "rival": "random", **body}).get("code") != "fault"

    send()


def test_a_deck_comes_from_the_browser_or_the_command_line(monkeypatch, tmp_path):
    text = load_deck().text.replace("Barnet", "Tewkesbury")
    assert (
        "tewkesbury" in seated(deck=base64.b64encode(text.encode()).decode()).state["table"]["deck"]
    )
    (tmp_path / "deck.toml").write_text(text, encoding="utf-8")
    monkeypatch.setattr(CousinsPage, "deck", load_deck(tmp_path / "deck.toml"))
    assert "tewkesbury" in seated().state["table"]["deck"]


def sit(visit, server, device, house, variant, **options):
    seen = visit(f"{server.url}/cousins", device, **options)
    page = seen.page
    page.locator(".options-button").click()
    page.locator("[name=speed][value=none]").check()
    page.keyboard.press("Escape")
    page.locator(f"[name=variant][value={variant}]").check()
    return seen, page, page.locator(f".banner.{house}")


def take_the_advice(page):
    turn = page.locator(".desk").get_attribute("data-turn")
    phase = page.locator(".options").get_attribute("data-phase")
    steps = {"act": [".held", ".use"], "swap": [".held"], "commit": [".held"]}.get(phase, [])
    for step in steps:
        page.locator(f"{step}:has([data-best])").press("Enter")
    while not (best := page.locator(".option:has([data-best])")).get_attribute("data-action"):
        best.press("Enter")
    best.press("Enter")
    expect(page.locator(f'.desk[data-turn="{turn}"]')).to_have_count(0)


def check_the_board_against_the_record(page, house):
    with page.expect_download() as download:
        page.locator(".verdict .plain:not(.go)").click()
    view = loads(download.value.path().read_bytes()).view(house)
    expect(page.locator(".verdict")).to_have_attribute("data-winner", view.outcome.winner)
    for zone, pair in view.cubes.items():
        drawn = [
            page.locator(f'[data-spot="{h}-{zone}"] .cube').count() for h in ("york", "lancaster")
        ]
        assert tuple(drawn) == pair
    assert page.locator(".held").count() == len(view.hand)
    return view


@pytest.mark.slow
def test_a_whole_game_by_keyboard_with_a_reload(visit, server):
    seen, page, banner = sit(visit, server, DESKTOP, "york", "false", locale="en-GB")
    expect(page.locator(".credit")).to_contain_text("David J. Mortimer")
    page.locator("[name=rival][value=random]").check()
    banner.press("Enter")
    expect(page.locator(".wanted")).to_contain_text("Swap")
    page.keyboard.press("2")
    expect(page.locator(".held").nth(1)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Enter")
    expect(page.locator(".wanted")).to_contain_text("Commit")
    hand = page.locator(".held .name").all_inner_texts()
    page.reload()
    expect(page.locator(".held .name")).to_have_text(hand)
    expect(page.locator("[data-best]")).to_have_count(1)
    assert seen.serious_violations() == []
    while page.locator(READY).wait_for() or page.locator(".verdict").is_hidden():
        take_the_advice(page)
    assert check_the_board_against_the_record(page, "york").change is None
    assert seen.errors == seen.outside == []


@pytest.mark.slow
def test_a_whole_game_of_the_variant_on_a_phone(visit, server):
    seen, page, banner = sit(visit, server, PHONE, "lancaster", "true")
    banner.tap()
    expect(page.locator(".wanted")).to_contain_text(re.compile("Intercambio|Proponé"))
    page.locator(".menu-button").tap()
    page.locator(".save").tap()
    page.locator(".hint-button").tap()
    while page.locator(READY).wait_for() or page.locator(".verdict").is_hidden():
        assert page.locator(".desk").evaluate(PLAY_THE_FIRST_CHOICE)
    assert check_the_board_against_the_record(page, "lancaster").change
    page.locator(".manual-button").tap()
    expect(page.locator(".gallery .face")).to_have_count(23)
    assert seen.errors == seen.outside == []


def test_a_decks_names_stay_text_and_its_mistakes_are_shown(visit, server):
    seen, page, _ = sit(visit, server, DESKTOP, "york", "false")

    def load(old, new):
        data = load_deck().text.replace(old, new, 1).encode()
        page.locator("[type=file]").set_input_files(
            {"name": "a.toml", "mimeType": "", "buffer": data}
        )

    load("points = 1", "points = 9")
    expect(page.locator(".notice")).to_contain_text("[[battle]] 1 (St Albans): campo 'points'")
    load('"Barnet"', '"<u>Barnet</u>"')
    expect(page.locator(".notice")).to_contain_text("cartas de a.toml")
    page.locator(".banner.york").click()
    expect(page.locator(".sites")).to_contain_text("<u>Barnet</u>")
    assert seen.errors == []


@pytest.mark.slow
def test_a_newcomer_is_guided_through_the_first_round(enter, server):
    guest, notes = enter(f"{server.url}/cousins", PHONE), set()
    guest.tap(".learn")
    expect(guest("dialog")).to_contain_text("Sos York")
    guest.tap("dialog .go")
    guest.page.reload()
    while (
        guest(".desk[data-turn] .odds, .hand .odds").first.wait_for()
        or not guest("dialog[open]").count()
    ):
        note = guest(".mentor").inner_text()
        assert note and not RAW_KEY.search(note)
        if note not in notes:
            assert_fits(guest, [PHONE["viewport"], DESKTOP["viewport"]])
        notes.add(note)
        guest(
            ".option:has([data-best]), .held[aria-pressed=false]:has([data-best])"
        ).first.dispatch_event("click")
    expect(guest("dialog")).to_contain_text("Eso fue una ronda")
    assert len(notes) >= 5 and guest(".mentor").inner_text() == ""
