"""The analysis board, in Chromium."""

from urllib.parse import parse_qs, quote, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from cinco.game.position import Position
from tests.browsing import PHONE, PORTRAIT
from tests.tavern import RAW_KEY, action, assert_fits, own

pytestmark = pytest.mark.slow

SMALL_PHONE = {**PHONE, "viewport": {"width": 667, "height": 375}}
START = "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8"
EXAMPLE = f"{START}, I swap 5 for 5 left / up 11: he swaps left, I draw 7 / up 6: he discards 11"
BOX = "[name=position]"


def rank(number):
    return f".picker [data-rank='{number}']"


def his(kind):
    return f"[data-his={kind}]"


def query_of(guest):
    return parse_qs(urlsplit(guest.page.url).query)


def tap_in(guest, *taps):
    """Makes one step, and waits until the board shows it."""
    before = guest(BOX).input_value()
    for target in taps:
        guest.tap(target)
    expect(guest(BOX)).not_to_have_value(before)


def assert_sound(guest, audit=False):
    assert not RAW_KEY.search(guest(".room").inner_text())
    assert_fits(guest)
    assert not audit or guest.visit.serious_violations() == []


def test_a_deal_at_a_real_table_is_tapped_in_on_a_phone(server, enter):
    position = "hand 2 5 7 / up 6 / rival 1 / discards 8 10 11 / last draw discard / second"
    guest = enter(f"{server.url}/analysis?position={quote(position)}", SMALL_PHONE)
    expect(guest(".no-history")).to_contain_text("promedio de las partidas")
    guest.tap(guest.button("Agregar la historia"))
    for number in (10, 2, 5):
        guest.tap(f"dialog [data-rank='{number}']")
    assert_sound(guest)
    tap_in(guest, guest.button("Empieza él"))
    expect(guest("#question")).to_have_text("¿Qué carta quedó boca arriba?")
    assert_sound(guest, audit=True)

    tap_in(guest, rank(2))
    assert_sound(guest)
    tap_in(guest, his("replace"), ".picker [data-slot='1']", rank(11))
    tap_in(guest, own(10), ".pile")
    tap_in(guest, rank(10))
    guest.tap(his("replace"))
    expect(guest(".prompt")).to_contain_text("no la puede repetir")
    tap_in(guest, ".pile", rank(8))
    guest.page.reload()
    expect(guest(".goal")).to_contain_text(position)
    tap_in(guest, own(5), ".centre[data-slot='0']", rank(5))
    tap_in(guest, rank(11))
    tap_in(guest, ".centre[data-slot='0']")
    guest.tap(".deck")
    expect(guest("#question")).to_have_text("¿Qué carta tomaste?")
    tap_in(guest, rank(7))
    tap_in(guest, rank(6))
    tap_in(guest, his("discard"), rank(11))

    assert query_of(guest) == {"line": [EXAMPLE]}
    expect(guest(".source")).to_have_attribute("data-status", "refined")
    expect(guest(".his-hands li").first).to_have_attribute("data-five", "")
    expect(guest(".rival")).to_have_attribute("data-hint", "best")
    assert_sound(guest)


def test_variations_are_kept_in_the_address_and_played_out(server, enter):
    guest = enter(f"{server.url}/analysis?{urlencode({'line': EXAMPLE, 'lang': 'en'})}")
    expect(guest(BOX)).to_have_value(EXAMPLE)
    for _ in range(6):
        guest.page.keyboard.press("ArrowLeft")
    expect(guest(BOX)).to_have_value(START)
    expect(guest(".values [data-played]")).to_contain_text("5")

    guest(action("pass")).dblclick(delay=60)
    expect(guest(BOX)).to_have_value(f"{START}, I pass")
    tap_in(guest, rank(3))
    guest(his("pass")).dblclick(delay=60)
    variation = f"{START}, I pass / up 3: he passes"
    expect(guest(BOX)).to_have_value(variation)
    guest.page.reload()
    expect(guest(".variation [aria-current]")).to_have_text("passes")
    assert query_of(guest) == {"line": [EXAMPLE], "variation": [variation], "branch": ["1"]}
    assert_sound(guest, audit=True)

    guest.tap(guest.button("Make it the main line"))
    expect(guest(".variation")).to_contain_text("discards 11")
    tap_in(guest, ".variation button >> nth=0")
    tap_in(guest, guest.button("Delete from here"))
    expect(guest(".variation")).to_have_count(0)
    guest.page.go_back()
    expect(guest(".variation")).to_have_count(1)
    guest.page.keyboard.press("ArrowUp")
    expect(guest(BOX)).to_have_value(f"{START}, I pass")

    guest(BOX).fill(f"{START}, I discard 5")
    guest(BOX).press("Enter")
    expect(guest(".trouble")).to_contain_text("Round 2 (I discard 5): You cannot make the same")
    guest.tap(".language")
    expect(guest(".trouble")).to_contain_text("Ronda 2")
    tap_in(guest, "[data-step=back]")

    guest.tap(".study-tools a")
    guest.play(action("draw"), action("done"))
    guest.tap(".menu-button")
    expect(guest(BOX)).to_have_value(START)
    expect(guest(".variation")).to_have_count(2)


def test_he_calls_at_once_and_the_next_deal_keeps_the_rules_and_the_score(server, enter):
    line = "deal 7 10 12 / at_once / deck 40 / score 3 4 / up 7: I draw 1, he discards 11"
    guest = enter(f"{server.url}/analysis?{urlencode({'line': line})}", SMALL_PHONE)
    expect(guest(rank(8))).to_be_disabled()
    assert_sound(guest)
    tap_in(guest, guest.button("Cantó en el acto"))
    expect(guest(".advised")).to_contain_text("Quedan 3 a 6")
    guest.tap(guest.button("Siguiente partida"))
    for number in (1, 2, 2):
        guest.tap(f"dialog [data-rank='{number}']")
    guest.tap(guest.button("Empiezo yo"))
    expect(guest("dialog .trouble")).to_contain_text("no suman 5")
    guest.tap(guest.button("Sacar el 1"))
    tap_in(guest, "dialog [data-rank='3']", guest.button("Empiezo yo"))
    expect(guest(BOX)).to_have_value("deal 2 2 3 / at_once / deck 40 / score 3 6")


@pytest.mark.parametrize(
    "line",
    [
        "deal 1 4 9 / at_once / up 3: I discard 9",
        "hand 1 2 3 4 6 7 9 / rival 6 / up 3: I draw 8, he passes / up 1",
    ],
)
def test_an_offered_call_and_a_long_hand_fit(server, enter, line):
    guest = enter(f"{server.url}/analysis?{urlencode({'line': line})}", PHONE)
    expect(guest(".action[data-hint=best]")).to_be_visible()
    assert_fits(guest)


def test_a_position_is_linked_edited_pasted_shared_and_played_out(server, enter):
    guest = enter(f"{server.url}/analysis?position={quote('Mano 1 Rey centro 7')}&lang=en", PHONE)
    box = guest(BOX)
    expect(box).to_have_value("hand 1 12 / up 7 / rival 3")
    expect(guest(".source")).to_have_attribute("data-status", "refined")
    assert_sound(guest)

    for name in ("Set up", "Put down the 4", "Take away the 12", "His", "Put down the 5"):
        guest.tap(guest.button(name))
    guest.page.get_by_label("His last action").select_option(label="Steal")
    guest.page.get_by_label("At stake").select_option(index=2)
    built = "hand 1 4 / up 7 / rival 3 / known 5 / last none steal / score 0 0 / to 45"
    expect(box).to_have_value(built)
    guest.tap(guest.button("Share"))
    address = guest("#shared-link").input_value()
    assert Position.parse(*parse_qs(urlsplit(address).query)["position"]) == Position.parse(built)
    expect(guest("#shared-line")).to_have_value(built)
    guest.page.keyboard.press("Escape")
    guest.page.set_viewport_size(PORTRAIT["viewport"])
    assert_sound(guest, audit=True)

    box.fill("hand 5 5 5 5 up 5")
    box.press("Enter")
    expect(guest(".trouble")).to_have_text("There are 5 cards of rank 5; the deck has four.")
    box.fill(address)
    box.press("Enter")
    expect(box).to_have_value(built)

    guest.tap(".study-tools a")
    assert guest.play(action("call")) == "over"
    guest.tap(".ending .go")
    expect(guest(".table")).to_have_attribute("data-phase", "turn")
    guest.tap(".menu-button")
    expect(box).to_have_value(built)


def test_cards_set_out_before_the_server_answers_are_all_kept(server, enter):
    guest = enter(f"{server.url}/analysis?position={quote('hand 12 up 7')}&lang=en", PHONE)
    guest.tap(guest.button("Set up"))
    guest(".findings:has(.palette)").evaluate(
        """(editor) => {
            for (const key of ["add-1", "add-4", "remove-0"]) {
                editor.querySelector(`[data-key=${key}]`).click();
            }
        }"""
    )
    expect(guest(BOX)).to_have_value("hand 1 4 / up 7 / rival 3")
