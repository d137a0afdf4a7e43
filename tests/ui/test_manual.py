import re
from xml.etree import ElementTree

import pytest

from cinco.core.texts import LANGUAGES, catalogue
from cinco.game.pictures import deck_sprite
from cinco.stats.advice import rules_of_thumb
from cinco.ui.board.extras import extras_sprite
from cinco.ui.board.manual import manual_html
from cinco.ui.resources import ASSETS
from tests.browsing import DESKTOP, PHONE, PORTRAIT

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


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_of_the_catalogue_is_in_the_manual(language):
    article = ElementTree.fromstring(manual_html(language))
    shown = set(article.itertext())
    assert article.get("lang") == language
    for key, message in catalogue("manual", language).items():
        assert set(message.splitlines()) <= shown, key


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
