"""Friends and pupils as they really behave, in Chromium: every tap of theirs is a double one."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, Served, wait_until
from tests.tavern import action, assert_fits

SMALL_PHONE = {**PHONE, "viewport": {"width": 667, "height": 375}}
BETWEEN_TAPS = 0.2  # seconds
PLAY = ("cinco", "play", "--no-browser")

pytestmark = pytest.mark.slow


def tap_twice(guest, name):
    """Taps a button twice in the same spot, whatever has come to be there for the second tap."""
    button = guest.button(name) if isinstance(name, str) else name
    button.hover()  # which waits until it is there, and in sight
    box = wait_until(button.bounding_box, "the button")
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    if not guest.touch:
        guest.page.mouse.dblclick(**spot, delay=20)  # with none, both clicks can bear one time
        return
    # The taps carry their own times, so that a busy machine cannot draw them apart.
    time.sleep(3 * BETWEEN_TAPS)  # or the first would be the second half of the last
    first = time.time() - BETWEEN_TAPS
    browser = guest.page.context.new_cdp_session(guest.page)
    for when in (first, first + BETWEEN_TAPS):
        for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": when}
            browser.send("Input.dispatchTouchEvent", touch)


def field(guest, name):
    return guest.page.get_by_role("textbox", name=name, exact=True)


@pytest.mark.parametrize(("path", "rule"), [("", "Juego a 15"), ("cousins", "Lancaster")])
def test_a_guest_sits_down_the_host_hears_and_it_is_called_off(server, enter, path, rule):
    host = enter(f"{server.url}/{path}")
    tap_twice(host, "Con un amigo")
    field(host, "Tu nombre").fill("Ana")
    expect(field(host, "Enlace")).to_have_value(re.compile("invite="))
    link = field(host, "Enlace").input_value()
    host.tap(host.button("Copiar"))
    guest = enter(link, SMALL_PHONE)
    expect(guest("dialog h2")).to_have_text("Ana te invita a jugar")
    host.page.goto(f"{server.url}/stats" if path else f"{server.url}/puzzles")

    guest.page.reload()
    expect(guest(".terms")).to_contain_text(rule)
    assert_fits(guest)
    field(guest, "Tu nombre").fill("Beto")
    tap_twice(guest, "Sentarme")
    expect(host(".shell-summons")).to_contain_text("Beto se sentó a tu mesa")
    host.tap(".shell-summons a")
    expect(guest(".company .said")).to_contain_text(re.compile("Te toca|Juega Ana"))
    turn = guest(".company .said span").first
    expect(turn).to_be_visible()
    assert turn.evaluate("line => line.scrollWidth <= line.clientWidth")
    assert_fits(guest, [SMALL_PHONE["viewport"]])

    tap_twice(guest, guest(".company .round"))
    tap_twice(guest, "Anular el juego")
    tap_twice(guest, "Sí, anularlo")
    expect(host(".shell-summons")).to_contain_text("Beto anuló el juego")
    expect(host.button("Con un amigo")).to_be_visible()
    host.page.close()


def test_nothing_that_was_said_at_a_shared_table_outlasts_the_curtain(server, enter):
    guest = enter(server.url, SMALL_PHONE, animated=True)
    for button in ("Con un amigo", "En este dispositivo", "Empezar"):
        tap_twice(guest, button)
    guest.tap(".cover .go")
    guest.play(action("draw"))
    expect(guest("[role=log]")).to_contain_text(re.compile(r"\d+ de \w+"))
    guest.tap(action("done"))
    expect(guest(".cover")).to_be_visible()
    assert guest.heard() == ""
    guest.tap(".cover .go")
    guest.rest()
    guest.tap(".menu-button")
    expect(guest(".resume button")).to_be_visible()
    guest.page.go_back()
    expect(guest(".cover")).to_be_visible()
    assert (guest.hand(), guest.heard()) == ([], "")


def test_a_shared_computer_behind_the_key(home, enter):
    with Served(home, (*PLAY, "--public-url", "http://tavern.test/")) as served:
        key = wait_until(lambda: re.search(r"key=\w+", served.log.read_text("utf-8")), "it")[0]
        teacher = enter(f"{served.url}/class?{key}")
        field(teacher, "Nombre de la clase").fill("5.º B")
        tap_twice(teacher, "Crear")
        code = teacher(".class-code").inner_text()

        shared = enter(f"{served.url}/class?code={code}", SMALL_PHONE)
        for name in ("Ana", "Beto"):
            field(shared, "Tu nombre").fill(name)
            tap_twice(shared, "Entrar")
            expect(shared("h2")).to_have_text([f"Hola, {name}"])
            tap_twice(shared, f"No soy {name}")
        expect(shared.button("Soy Beto")).to_be_visible()
        assert_fits(shared)
        tap_twice(shared, "Soy Ana")
        shared.tap("text=Lecciones >> nth=0")
        shared.rest()

        # The list is drawn anew when it changes, and a tap in that very moment would be lost.
        expect(teacher("tr:has(.presence[data-present=true]) th")).to_have_text(["Ana"])
        tap_twice(teacher, "Código para que vuelva Beto")
        ticket = teacher("dialog .class-code").inner_text()
        assert_fits(teacher)
        teacher.tap("dialog .close-button")
        other = enter(f"{served.url}/class?code={ticket[:-1]}", SMALL_PHONE)
        expect(other("p[role=alert]")).to_contain_text("Ninguna clase tiene ese código")
        other.page.get_by_label("código de tu clase").fill(ticket.lower())
        other.tap(other.button("Entrar"))
        tap_twice(other, "Soy Beto")
        expect(teacher(".presence[data-present=true]")).to_have_count(2)

        tap_twice(teacher, "Armar parejas")
        expect(shared(".shell-summons")).to_contain_text("jugás con Beto")
        shared.tap(".shell-summons a")
        expect(shared(".rival-plate")).to_contain_text("Beto")
        assert other.page.url == shared.page.url
        shared.tap(".menu-button")
        expect(shared(".pupil-name")).to_have_text("Ana")
        assert_fits(shared)

        expect(teacher("tbody tr")).to_contain_text(["Beto", "Ana"])  # each is playing the other
        tap_twice(teacher, "Sacar a Beto")
        tap_twice(teacher, teacher(".sure"))
        expect(other("p[role=alert]")).to_contain_text("Ya no estás en la clase")
        expect(teacher("tbody tr")).to_have_count(1)
        other.visit.errors.clear()  # the door's 403s
        for guest in (teacher, shared, other):
            guest.page.close()


def test_deleted_games_come_back_and_the_clock_waits_for_the_server(home, enter):
    with Served(home) as served:
        guest = enter(served.url, SMALL_PHONE)
        for _ in range(2):
            guest.start()
            guest.tap(".menu-button")
        tap_twice(guest, "Mis juegos")
        for left in (1, 0):
            tap_twice(guest, guest(".bin-button").first)
            expect(guest(".bin-button")).to_have_count(left)
        assert_fits(guest)
        for left in (1, 0):
            tap_twice(guest, guest.button("Recuperar").first)
            expect(guest(".deleted li")).to_have_count(left)
        tap_twice(guest, guest("dialog").get_by_role("button", name="Continuar").first)
        expect(guest(".clock:not([data-paused])")).to_be_visible()

        served.kill()
        expect(guest(".clock[data-paused]")).to_be_visible()
        reading = guest(".clock").inner_text()
        guest.page.wait_for_timeout(2500)
        assert guest(".clock").inner_text() == reading
        guest.page.close()
        guest.visit.errors.clear()  # the lost socket's
