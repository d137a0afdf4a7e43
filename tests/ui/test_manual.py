import re
from xml.etree import ElementTree

import pytest

from cinco import Rules
from cinco.core.texts import LANGUAGES, catalogue
from cinco.game.pictures import deck_sprite
from cinco.stats.advice import rules_of_thumb
from cinco.ui.board.extras import extras_sprite
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.manual import manual_html
from cinco.ui.resources import ASSETS
from tests.browsing import DESKTOP, PHONE, PORTRAIT
from tests.tabs import Tab

MISFITS = """() => [...document.querySelectorAll('.manual *:not(use)')].filter(element => {
    const frame = element.parentElement.closest('.manual-felt, .manual').getBoundingClientRect();
    const box = element.getBoundingClientRect();
    return box.left < frame.left || box.right > Math.min(frame.right, innerWidth);
}).map(element => element.outerHTML.slice(0, 80))"""


def asset(name):
    return (ASSETS / name).read_text(encoding="utf-8")


def host_page(language):
    return (
        f'<!doctype html><html lang="{language}"><title>Cinco</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>{asset('common/theme.css')}{asset('board/manual.css')}</style>"
        f"{deck_sprite()}{extras_sprite()}{asset('common/art/icons.svg')}{manual_html(language)}"
    )


def body_of(language, **house):
    """The manual's words, without the chapter that lists the house rules."""
    chapters = list(ElementTree.fromstring(manual_html(language, Rules(**house))))
    body = chapters[1:] if house else chapters
    return "\n".join(line for chapter in body for line in chapter.itertext())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_of_the_catalogue_is_in_the_manual_under_some_rules(language):
    assert ElementTree.fromstring(manual_html(language)).get("lang") == language
    houses = [{}, {"deck": 40, "forfeit_empties": 1}, {"forfeit_empties": 2}]
    shown = "".join(body_of(language, **house) for house in houses)
    assert "{" not in shown
    for key, message in catalogue("manual", language).items():
        assert all(part in shown for part in re.split(r"{\w+}|\n", message)), key


@pytest.mark.parametrize(
    ("house", "said", "unsaid"),
    [
        ({}, ["48 Spanish", "The 39 left", "2 points, or 5 points", "1, 2 and 2 make"], []),
        ({"deck": 40}, ["40 Spanish", "The 31 left"], ["48", "39", "from 1 to 12"]),
        ({"lone_five": 9, "sum_five": 1}, ["1 point, or 9 points"], ["2 points", "lone 5: 5"]),
        ({"approximation": 3}, ["scores 3 points", "3 points each"], ["5 scores 1", "a point"]),
        ({"hand_size": 2}, ["get 2 cards", "The 41 left", "2 and 3 make 5, so"], ["get 3"]),
        ({"hand_size": 5}, ["get 5 cards", "The 35 left"], ["shuffled back in"]),
        ({"forfeit_empties": 2}, ["second time", "Refilling"], ["third time", "Three times"]),
        ({"forfeit_empties": 1}, ["Once and you are out"], ["third time", "Refilling"]),
        ({"no_repeat": False}, [], ["cannot repeat", "struck through", "cannot do it again"]),
    ],
)
def test_the_body_follows_the_house_rules(house, said, unsaid):
    body = body_of("en", **house)
    assert [words for words in said if words not in body] == []
    assert [words for words in unsaid if words in body] == []


def test_at_the_menu_it_follows_the_rules_chosen_for_the_next_game():
    tab = Tab(LobbyPage)
    assert "The 31 left over" in tab.send("manual", house={"deck": 40})["value"]
    assert tab.send("manual", house={"deck": 41})["code"] == "refused"


def test_no_picture_shows_a_card_that_the_deck_lacks():
    assert not re.search(r"#card-[89]-", manual_html("es", Rules(deck=40)))


def test_both_languages_give_the_same_numbers():
    def numbers(message):
        return set(re.findall(r"\d+", message.replace("1,000", "1000")))

    spanish, english = (catalogue("manual", language) for language in LANGUAGES)
    for key in spanish:
        assert numbers(spanish[key]) == numbers(english[key]), key


def test_the_spanish_says_vos():
    words = set(re.findall(r"\w+", manual_html("es").lower()))
    assert {"podés", "tenés", "tocá", "elegí"} <= words
    assert not {"tú", "puedes", "tienes", "elige", "quieres", "haces"} & words


def test_every_picture_is_in_the_sprites():
    wanted = set(re.findall(r'href="#([\w-]+)"', manual_html("es")))
    assert len(wanted) > 20
    sprites = deck_sprite() + extras_sprite() + asset("common/art/icons.svg")
    assert wanted <= set(re.findall(r'id="([\w-]+)"', sprites))


def test_no_picture_shows_a_card_twice():
    for figure in ElementTree.fromstring(manual_html("es")).iter("figure"):
        faces = [use.get("href") for use in figure.iter("use") if use.get("href") != "#card-back"]
        assert len(faces) == len(set(faces))


def test_each_suit_is_pictured_over_its_own_name():
    figure = ElementTree.fromstring(manual_html("es")).find(".//figure")
    pictured = {
        "".join(group.itertext()).lower(): group.find(".//use").get("href").rpartition("-")[2]
        for group in figure.iterfind(".//*[@class='manual-cards']")
    }
    assert pictured == {suit: suit for suit in ("oros", "copas", "espadas", "bastos")}


def test_a_language_is_named_loosely_but_must_be_ours():
    assert manual_html("ES-ar") == manual_html("es")
    with pytest.raises(ValueError, match="Unknown language 'fr'"):
        manual_html("fr")


@pytest.mark.parametrize("language", ["es", pytest.param("en", marks=pytest.mark.slow)])
@pytest.mark.parametrize("device", [DESKTOP, PHONE, PORTRAIT], ids=["desktop", "phone", "portrait"])
def test_it_fits_the_screen_and_is_accessible(visit, device, language):
    reader = visit("about:blank", device)
    reader.page.set_content(host_page(language))
    assert reader.page.evaluate(MISFITS) == []
    widths = reader.page.locator(".manual-card").evaluate_all("all => all.map(c => c.clientWidth)")
    assert min(widths) >= 44
    assert reader.serious_violations() == []


def test_the_rules_of_thumb_are_in_the_manual_and_print_on_one_page(visit, server):
    for language, call in (("es", "own_turn"), ("en", "at_once")):
        page = visit(f"{server.url}/thumb?lang={language}&call={call}").page
        assert page.locator("tbody th").all_inner_texts() == list(
            rules_of_thumb(call, language)["rule"]
        )
        assert all(
            page.pdf(format=paper).count(b"/Type /Page\n") == 1 for paper in ("A4", "Letter")
        )
    assert all(rule in manual_html("es") for rule in rules_of_thumb(language="es")["rule"])
    refused = page.request.get(f"{server.url}/thumb?call=<b>")
    assert (refused.status, refused.headers["content-type"]) == (400, "text/plain; charset=utf-8")
