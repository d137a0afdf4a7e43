"""The page at `/`, from the menu on."""

import json
import re

import pytest
from playwright.sync_api import expect

from cinco import Match
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES
from cinco.ui.server.page_setup import page_files
from tests.browsing import PHONE
from tests.tavern import (
    RAW_KEY,
    action,
    assert_fits,
    assert_nothing_hidden,
    cards_in,
    own,
    page_script,
)

DONE = action("done")


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def states_and_the_rest(frames):
    """The tables that the page was sent, and all else but the texts and art that everyone gets."""
    states, rest = [], []
    for text in strings_in([json.loads(frame) for frame in frames]):
        if text.startswith('[{"type"'):
            for arrival in json.loads(text):
                seated = arrival["type"] == "state" and arrival["data"]["table"]
                states.append(arrival["data"]) if seated else rest.append(json.dumps(arrival))
        elif text != page_files(LobbyPage).setup:
            rest.append(text)
    return states, " ".join(rest)


@pytest.mark.slow
def test_a_whole_tutorial_game_by_following_the_hints(server, enter):
    guest = enter(server.url).start("tutorial")
    read = guest(".table").evaluate(page_script("follow_hints"))
    assert not any(map(RAW_KEY.search, read))
    score = [int(points) for points in guest(".slate-row b").all_inner_texts()]
    expect(guest(".ending h2")).to_contain_text(f"el juego, {max(score)} a {min(score)}")
    states, rest = states_and_the_rest(guest.visit.frames)

    guest.play(".notepad-button", guest.page.get_by_role("tab", name="Puntaje"))
    expect(guest(".notepad tfoot td")).to_have_text(["Total", *map(str, score)])
    deals = guest(".notepad tbody tr").count()
    guest.page.keyboard.press("Escape")
    guest.tap(guest.button("Revancha"))
    expect(guest(".slate-row b")).to_have_text(["0", "0"])
    guest.tap(".menu-button")
    guest.tap(guest.button("Mis juegos"))
    with guest.page.expect_download() as download:
        guest.tap(guest.button("Exportar"))
    record = download.value.path().read_bytes()
    match = Match.from_json(record)
    assert (list(match.score), len(match.outcomes)) == (score, deals) and max(score) >= 15

    assert {state["table"]["deal"] for state in states} == set(range(deals))
    assert not cards_in(rest)
    for state in states:
        assert_nothing_hidden(state, match.open_deals)

    picker = guest("input[type=file]")
    picker.set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"<b>no</b>"})
    expect(guest(".status")).to_contain_text("No se pudo")
    picker.set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": record})
    expect(guest(".status")).to_have_text("Ese juego ya está en tu lista.")
    expect(guest.button("Exportar")).to_have_count(1)


@pytest.mark.slow
def test_the_lessons_teach_by_doing_on_a_phone(server, enter):
    guest = enter(server.url, PHONE)
    guest.tap(".mode[data-mode=tutorial]")
    guest.tap(".lesson >> nth=0")
    guest.play(action("pass"))
    expect(guest(".prompt")).to_contain_text("seguí la ★")
    for number in range(1, len(LESSON_NAMES) + 1):
        expect(guest(".guide h2")).to_contain_text(f"{number}/")
        expect(guest(".clock")).to_be_hidden()
        while (phase := guest.rest()) != "over":
            assert not RAW_KEY.search(guest(".room").inner_text())
            assert guest(".guide").evaluate("paper => paper.scrollHeight <= paper.clientHeight")
            guest.follow_the_star() if phase == "turn" else guest.play(DONE)
        expect(guest(".ending h2")).to_have_text("¡Ganaste la partida!")
        guest.tap(".ending .go")
    expect(guest(".guide")).to_contain_text("Puntos esperados")
    guest.tap(".menu-button")
    guest.tap(".mode[data-mode=tutorial]")
    expect(guest(".learned")).to_have_count(len(LESSON_NAMES))
    guest.tap(guest.button("Leer el manual"))
    expect(guest(".manual")).to_be_visible()


@pytest.mark.slow
def test_the_guide_explains_refines_and_hides(staged):
    guest = staged(hands=[[3, 11], [7, 7]], centre=[8, 2, 12], last_actions=[None, "steal"])
    expect(guest(".source")).to_contain_text("Simulado")
    expect(guest(".guide h2")).to_contain_text("Cambiá el 11 por la destapada")
    expect(guest(".guide dd").first).to_have_text(re.compile(r"\+\d,\d\d ± 0,\d\d"))
    expect(guest(".guide")).to_contain_text("Él tiene 5 ahora")
    expect(guest(own(11))).to_contain_text("★")
    expect(guest(".guide .his-hands li")).to_have_count(3)
    assert_fits(guest)
    guest(".tavern").focus()
    guest.press("w")
    expect(guest("dialog .moves li")).to_have_count(3 + 2 * 4)
    expect(guest(".answer")).to_contain_text("no puede romper el 5")
    guest.press("ArrowDown")
    expect(guest(".answer h3")).to_contain_text("¿Por qué no")
    guest.tap(guest("dialog").get_by_role("button", name="Descartá el 3"))
    expect(guest(".answer .why")).to_contain_text("cede 2,")
    expect(guest(".answer .replies li").first).to_contain_text("%")
    assert guest.ranks() == [3, 11] and not RAW_KEY.search(guest(".answer").inner_text())
    assert_fits(guest)
    assert guest.visit.serious_violations() == []
    guest.play(guest.button("Cerrar"), ".hint-button")
    expect(guest(".guide")).to_be_hidden()
    expect(guest("[data-hint]")).to_have_count(0)


def test_tradicional_has_no_help_and_keeps_notes_order_and_archive(stage, enter, reader_starts):
    guest = enter(f"{stage.url}/play")
    expect(guest.page.get_by_role("link", name="Estadísticas")).to_have_attribute("href", "stats")
    expect(guest(".resume button")).to_have_count(0)
    guest.start().play(".deck")
    guest(".own").first.focus()
    guest.press("Shift+ArrowRight")
    hand = guest.hand()
    guest.play(".notepad-button")
    guest("textarea").press_sequentially("<b>1 5 n m</b>")
    guest.play(guest.page.get_by_role("tab", name="Archivo"))
    expect(guest(".moves")).to_contain_text(re.compile("Corte: .*Ronda 1.*Tomaste el"))
    assert guest.visit.serious_violations() == []
    guest.tap(".menu-button")
    guest.tap(".resume button")
    assert (guest.rest(), guest.hand()) == ("acted", hand)
    expect(guest("textarea")).to_have_value("<b>1 5 n m</b>")
    guest.play(DONE, ".manual-button")
    expect(guest(".manual")).to_be_visible()
    expect(guest("[data-hint], .guide:visible, .hint-button:visible")).to_have_count(0)
    states, _ = states_and_the_rest(guest.visit.frames)
    assert states and all(state.keys() == {"table"} for state in states)


@pytest.mark.slow
def test_opciones_and_the_vinyl(server, enter, reader_starts):
    guest = enter(server.url, locale="en-GB", animated=True)
    expect(guest(".menu h2")).to_have_text("How do you want to play?")
    expect(guest(".vinyl")).not_to_have_attribute("data-playing", "")
    guest.page.get_by_label("Series of three, to 45").check()
    expect(guest(".piece")).to_contain_text("♪")
    guest.tap(".vinyl")
    guest.tap(".options-button")
    for choice in ("Novice", "At once", "None"):
        guest.page.get_by_label(choice).check()
    guest.page.get_by_role("slider", name="Music").fill("0.2")
    guest.tap(guest.button("Turn on"))
    guest.page.wait_for_function("document.fullscreenElement")

    guest.page.reload()
    expect(guest(".piece")).to_have_text("Muted")
    hand = guest.start().hand()
    guest.tap(".options-button")
    expect(guest.page.get_by_role("slider", name="Music")).to_have_value("0.2")
    expect(guest.page.get_by_label("Novice")).to_be_checked()
    guest.page.get_by_label("Español").click()
    expect(guest("dialog h2")).to_have_text("Opciones")
    guest.tap(guest.button("Cerrar"))
    expect(guest(".slate")).to_contain_text("Partida 1 · a 45")
    assert guest.hand() == hand
    guest.tap(".vinyl")
    expect(guest(".vinyl")).to_have_attribute("data-playing", "")


@pytest.mark.slow
def test_a_recovery_code_brings_the_matches_to_a_phone_without_full_screen(server, enter):
    first = enter(server.url).start()
    first.tap(".options-button")
    first.tap(first.button("Ver o usar un código"))
    code = first(".code").inner_text()

    phone = enter(server.url, PHONE, script="delete Element.prototype.requestFullscreen")
    phone.tap(".options-button")
    expect(phone("dialog")).to_contain_text("Agregar a inicio")
    phone.tap(phone.button("Ver o usar un código"))
    for typed, answer in (("nope", "Ningún juego"), (f" {code.lower()} ", "Juegos recuperados")):
        phone("dialog input[type=text]").fill(typed)
        phone.page.keyboard.press("Enter")
        expect(phone(".status")).to_contain_text(answer)
    phone.tap("dialog li .plain")
    phone.rest()
    assert phone.hand() == first.hand()


def test_the_clock_offers_five_minutes_and_then_disqualifies(staged, tmp_path):
    def at(seconds):
        (tmp_path / "next").write_text(str(seconds), encoding="utf-8")
        (tmp_path / "next").replace(tmp_path / "now")

    def beat():
        guest.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    at(0)
    guest = staged(clock=str(tmp_path / "now")).start("tutorial")
    expect(guest(".extend")).to_be_hidden()
    guest.tap(".manual-button")
    expect(guest(".clock")).to_have_attribute("data-paused", "")
    at(5000)
    guest.tap(guest.button("Cerrar"))
    expect(guest(".clock:not([data-paused])")).to_have_text(re.compile(r"10:00|9:\d\d"))
    at(5490)
    beat()
    guest.tap(".extend")
    expect(guest(".clock")).to_have_text(re.compile(r"6:\d\d"))
    expect(guest(".extend")).to_be_hidden()
    at(5900)
    beat()
    expect(guest(".ending h2")).to_have_text("Se acabó tu tiempo.")
