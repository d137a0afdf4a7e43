"""Deals played with real cards, pasted into «Mis juegos» and reviewed in Chromium."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from cinco.game.transcript import Transcript
from tests.ui.coach.test_coach_in_browser import assert_sound
from tests.ui.coach.test_real_cards import TEXT, UNCALLED


@pytest.mark.slow
def test_lines_are_pasted_reviewed_and_copied_out(server, enter):
    guest = enter(server.url)
    guest.tap(guest.button("Mis juegos"))
    guest.tap(guest.button("Con cartas de verdad"))
    guest("textarea").fill("deal 1 4 9 / up 7: I discard 8")
    guest.tap(guest.button("Guardar"))
    expect(guest(".lines .status")).to_contain_text("Renglón 1: Ronda 1")

    guest.page.reload()
    guest.tap(guest.button("Mis juegos"))
    guest.tap(guest.button("Con cartas de verdad"))
    expect(guest("textarea")).to_have_value("deal 1 4 9 / up 7: I discard 8")
    guest("textarea").fill(TEXT)
    guest.button("Guardar").dblclick(delay=60)
    expect(guest(".matches li")).to_have_count(1)
    expect(guest(".matches li")).to_contain_text("3 partidas")

    guest.tap(guest.button("Repaso"))
    expect(guest(".leaf h2")).to_have_text("Hasta acá, 2 a 5")
    expect(guest(".trend a")).to_have_count(1)
    expect(guest(".rival use[href='#card-back']")).to_have_count(3)
    assert_sound(guest)

    guest.tap(guest.button("Copiar como texto"))
    expect(guest("textarea")).to_have_value(str(Transcript.parse(TEXT)))
    guest.tap(guest.button("Copiar"))
    expect(guest(".lines .status")).to_have_text("Copiado.")

    guest.page.keyboard.press("Escape")

    guest.page.keyboard.press("ArrowRight")
    expect(guest(".verdict")).to_contain_text("No se juzga")

    for _ in range(UNCALLED["move"] - 1):
        guest.page.keyboard.press("ArrowRight")
    expect(guest(".verdict")).to_contain_text("Error grave")
    guest.tap(guest.button("Ver los valores"))
    expect(guest(".advised")).to_contain_text("Tengo 5")
    assert_sound(guest)

    asked = parse_qs(urlsplit(guest("[data-key=analyse]").get_attribute("href")).query)
    assert asked == {"line": [str(Transcript.parse(TEXT).lines[0])], "step": ["10"]}
    guest.page.keyboard.press("End")
    expect(guest(".leaf")).to_contain_text("anotada hasta acá")
    assert_sound(guest)
