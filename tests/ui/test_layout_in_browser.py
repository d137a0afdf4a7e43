"""Every page, in each of its states, fits every screen: nothing is covered, cut or too small."""

from collections import Counter
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from cinco.coach.puzzles import load_puzzles
from cinco.engine.modes.catalogue import LADDER
from cinco.ui.board.menu import LESSON_NAMES
from tests.browsing import PHONE, PORTRAIT
from tests.tavern import LANDSCAPES, action, assert_fits, hoard

RANDOM_COUSIN = """localStorage.setItem("cinco.cousins.rival", '"random"')"""


@pytest.mark.parametrize(
    ("cards", "places"),
    [(40, 12), *(pytest.param(n, n, marks=pytest.mark.slow) for n in (1, 9, 12))],
)
def test_a_hand_of_any_size_fits_and_is_hinted(staged, cards, places):
    guest = staged(PHONE, **hoard(cards))
    guest.rest()
    assert len(guest.hand()) == cards
    expect(guest(".own[data-hint]")).to_have_count(places)
    assert_fits(guest)
    guest.play(".own >> nth=-1", ".pile")
    assert len(guest.hand()) == cards - 1


@pytest.mark.slow
def test_a_hoarding_rival_and_the_ending_fit(staged):
    position = hoard(40)
    position["hands"].reverse()
    guest = staged(PHONE, **position, empties=[2, 0])
    guest.rest()
    assert_fits(guest)
    assert guest.play(".own", ".pile") == "over"
    expect(guest(".ending")).to_contain_text("Te quedaste sin cartas por tercera vez")
    assert_fits(guest)
    assert guest.visit.serious_violations() == []


@pytest.mark.slow
def test_the_menu_the_table_and_every_sheet_fit_and_are_accessible(server, enter, reader_starts):
    uncoached = """localStorage.setItem("cinco.board.coach", "false");
        localStorage.setItem("cinco.board.muted", "false")"""  # so that a song's title shows
    guest = enter(server.url, PHONE, script=uncoached).start("tutorial")

    def check():
        assert_fits(guest)
        assert guest.visit.serious_violations() == []

    guest.play(action("pass"), action("done"))
    check()
    for opener in (".notepad-button", ".pile"):
        guest.tap(opener)
        assert_fits(guest)
        guest.page.keyboard.press("Escape")
    guest.tap(".menu-button")
    expect(guest(".resume button")).to_be_visible()
    check()
    for opener in (".mode[data-mode=tutorial]", ".options-button", guest.button("Mis juegos")):
        guest.tap(opener)
        expect(guest("dialog")).to_be_visible()
        check()
        guest.page.keyboard.press("Escape")
    guest.tap(".mode[data-mode=challenge]")
    for rival in (LADDER[0], LADDER[-1]):
        guest.tap(f"[name=rival][value={rival}]")
        assert_fits(guest)
    guest.page.keyboard.press("Escape")

    expect(guest(".turn-phone")).to_be_hidden()
    guest.page.set_viewport_size(PORTRAIT["viewport"])
    expect(guest(".turn-phone")).to_contain_text("Girá el teléfono")


@pytest.mark.slow
def test_the_extras_their_notes_and_the_widest_offer_fit(staged):
    extras = [["candle", "lantern"], ["mirror", "padlock"]]
    guest = staged(
        PHONE, mode="standard", extras=extras, rival=["use", "choose", "steal", "pass"], **hoard(12)
    )
    guest.rest()
    assert_fits(guest)
    for taps in ([".extra[data-extra=lantern]"], [action("pass"), action("done"), ".rival-extras"]):
        guest.play(*taps)
        assert_fits(guest)
    guest = staged(
        PHONE, mode="challenge", extras=[["magpie"], []], discards=[*range(1, 13)], **hoard(3)
    )
    guest.play(".extra", ".note .go")
    expect(guest(".offered[data-hint]")).to_have_count(12)
    assert_fits(guest)
    assert guest.visit.serious_violations() == []


@pytest.mark.slow
def test_a_lesson_fits(server, enter):
    for name in (LESSON_NAMES[0], LESSON_NAMES[-1]):
        guest = enter(f"{server.url}/?lesson={name}", PHONE)
        guest.rest()
        assert_fits(guest)


@pytest.mark.parametrize("position", ["hand 1 2 3 4 6 7 8 / up 9 / rival 12", "hand 3 / up 1"])
@pytest.mark.slow
def test_the_analysis_board_fits(server, enter, position):
    guest = enter(f"{server.url}/analysis?position={quote(position)}", PHONE)
    expect(guest(".rival > .badge")).not_to_be_empty()
    assert_fits(guest)


@pytest.mark.slow
def test_the_fullest_puzzles_fit(server, enter):
    positions = [puzzle.position for puzzle in load_puzzles()]
    for size in (lambda p: len(p.hand), lambda p: p.rival_cards):
        number = positions.index(max(positions, key=size)) + 1
        guest = enter(f"{server.url}/puzzles?number={number}", PHONE)
        guest.tap(guest.button("Mostrame"))
        expect(guest(".advised")).to_be_visible()
        assert_fits(guest)


@pytest.mark.slow
def test_the_cousins_war_fits_at_every_kind_of_decision(server, enter):
    guest = enter(f"{server.url}/cousins", PHONE, script=RANDOM_COUSIN)
    expect(guest(".banner.york")).to_be_visible()
    assert_fits(guest, LANDSCAPES)
    guest.tap(".banner.york")
    most = Counter()
    while (
        guest(".desk[data-turn], .verdict:not([hidden])").wait_for()
        or guest(".verdict").is_hidden()
    ):
        phase = guest(".options").get_attribute("data-phase")
        sizes = Counter(
            {phase: 1 + guest(".option").count(), "troops": guest(".army .cube").count()}
        )
        if sizes - most:
            most |= sizes
            guest("[data-best]").first.wait_for()  # the guide's figures make the buttons taller
            assert_fits(guest, LANDSCAPES)
        enabled = ":not([aria-disabled=true], .back)"
        buttons = guest(f".option{enabled}").all() or guest(f".held{enabled}").all()
        buttons[0 if guest(".use").count() else -1].dispatch_event("click")  # the most troops
    assert most["troops"] >= 6 and most["claim"]
    assert_fits(guest, LANDSCAPES)
