import re
from xml.etree import ElementTree

import pytest

from cinco.game.cards import DECK, Card
from cinco.game.pictures import back_svg, card_svg, deck_sprite

SVG = "{http://www.w3.org/2000/svg}"
FIGURES = {10: "sota", 11: "caballo", 12: "rey"}
SYMBOLS = {
    symbol.get("id"): symbol
    for symbol in ElementTree.fromstring(deck_sprite()).iter(f"{SVG}symbol")
}
PLACES = """(svg, part) => [...svg.querySelectorAll(`use[href="#part-${part}"]`)].map(use => {
    const [card, box] = [svg.getBoundingClientRect(), use.getBoundingClientRect()];
    return {left: box.left - card.left, right: box.right - card.left,
            top: box.top - card.top, bottom: box.bottom - card.top};
})"""


def symbol_of(card):
    return SYMBOLS[f"card-{card.rank}-{card.suit}"]


def overlap(a, b):
    across = a["left"] < b["right"] and b["left"] < a["right"]
    return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]


@pytest.fixture(scope="module")
def places(chromium):
    """`places(card, part)`: the boxes where a part is drawn on a card 44 pixels wide."""
    page = chromium.new_page()
    cards = "".join(
        f'<svg id="drawn-{card.index}" viewBox="0 0 200 310" width="44">'
        + "".join(ElementTree.tostring(child, encoding="unicode") for child in symbol_of(card))
        + "</svg>"
        for card in DECK
    )
    page.set_content(deck_sprite() + cards.replace("ns0:", ""))
    return lambda card, part: page.eval_on_selector(f"#drawn-{card.index}", PLACES, str(part))


def test_the_sprite_holds_the_deck_and_the_back_at_one_size():
    assert set(SYMBOLS) == {f"card-{card.rank}-{card.suit}" for card in DECK} | {"card-back"}
    assert {symbol.get("viewBox") for symbol in SYMBOLS.values()} == {"0 0 200 310"}


def test_the_sprite_defines_once_all_that_it_uses():
    ids = re.findall(r' id="([^"]+)"', deck_sprite())
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#?([^"]+)"', deck_sprite())) <= set(ids)


def test_a_card_shows_its_number_twice_and_its_pips_or_its_figure():
    for card in DECK:
        parts = [use.get("href")[len("#part-") :] for use in symbol_of(card).iter(f"{SVG}use")]
        assert [part for part in parts if part.isdigit()] == [str(card.rank)] * 2, card
        assert parts.count(card.suit) == (1 if card.rank in FIGURES else card.rank), card
        assert [rank for rank, name in FIGURES.items() if name in parts] == (
            [card.rank] if card.rank in FIGURES else []
        )


def test_standalone_pictures_differ_and_can_share_a_page():
    pictures = [*map(card_svg, DECK), back_svg()]
    assert len({picture.partition(">")[2] for picture in pictures}) == 49
    for picture in pictures:
        for element in ElementTree.fromstring(picture).iter():
            assert not {"id", "href"} & set(element.attrib)


def test_a_standalone_picture_is_named_for_screen_readers():
    picture = ElementTree.fromstring(card_svg(Card(5, "oros")))
    assert (picture.get("role"), picture.get("aria-label")) == ("img", "5 de oros")


def test_on_a_phone_the_number_is_large_and_shows_in_a_fan(places):
    for card in DECK:
        number = places(card, card.rank)[0]
        assert number["bottom"] - number["top"] >= 9, card
        assert number["right"] <= 16, card


def test_pips_stay_on_the_card_and_clear_of_the_numbers(places):
    for card in DECK:
        pips = places(card, card.suit)
        assert pips, card
        for pip in pips:
            assert min(pip["left"], pip["top"], 44 - pip["right"], 68 - pip["bottom"]) >= 2, card
            assert not any(overlap(pip, number) for number in places(card, card.rank)), card
