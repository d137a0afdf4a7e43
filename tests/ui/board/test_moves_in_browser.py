"""Every action, by each means of making it, from arranged positions."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import DESKTOP, PHONE
from tests.tavern import action, first_seed, own, page_script

POSITION = {"hands": [[3, 9, 11], [7, 7, 7]], "centre": [8, 2, 12]}
DONE = action("done")
RED, GREEN = "rgb(158, 36, 32)", "rgb(29, 122, 60)"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(guest, source, target):
    (x0, y0), (x1, y1) = middle(guest(source)), middle(guest(target))
    path = [{"x": x0 + (x1 - x0) * i / 4, "y": y0 + (y1 - y0) * i / 4} for i in range(5)]
    if guest.touch:
        finger = guest.page.context.new_cdp_session(guest.page)
        for kind, points in [("Start", path[:1]), *(("Move", [p]) for p in path[1:]), ("End", [])]:
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        return
    guest.page.mouse.move(x0, y0)
    guest.page.mouse.down()
    guest.page.mouse.move(x1, y1, steps=4)
    guest.page.mouse.up()


def test_each_action_is_made_by_tapping_and_waits_for_listo(staged):
    guest = staged(PHONE, **POSITION, starter=1)
    guest.play(DONE)
    expect(guest(".prompt")).to_contain_text("Primero hacé una acción")
    expect(guest(DONE)).not_to_have_css("background-color", GREEN)

    assert guest.play(own(11), ".centre[data-slot='1']") == "acted"
    assert guest.ranks() == [3, 9, 2]
    expect(guest(DONE)).to_have_css("background-color", GREEN)
    expect(guest(".centre[data-slot='1']")).to_have_accessible_name(re.compile("11 de"))
    expect(guest(".rival .count")).to_have_text("3")
    assert guest.play(action("pass")) == "acted"
    expect(guest(".prompt")).to_contain_text("Ya jugaste")

    guest.play(DONE)
    expect(guest(".rival .count")).to_have_text("4")
    expect(guest(".rival-plate")).to_contain_text("Tomar")
    expect(guest(action("replace"))).to_have_css("background-color", RED)
    expect(guest(f"{action('replace')} .label")).to_have_css("text-decoration-line", "line-through")
    guest.play(action("replace"))
    expect(guest(".prompt")).to_contain_text("no se puede repetir")

    guest.play(action("steal"))
    expect(guest(".rival .card").first).to_have_css("box-shadow", re.compile(r"255, 226, 61"))
    assert guest.play(guest.button("Cancelar")) == "turn"
    expect(guest("[data-target]")).to_have_count(0)
    guest.play(action("steal"), ".rival .card >> nth=-1")
    expect(guest(".rival .count")).to_have_text("3")
    expect(guest.button("Cancelar")).to_be_hidden()

    guest.play(DONE, action("discard"), own(9))
    expect(guest(".pile")).to_have_accessible_name(re.compile("Descarte: 9 de"))
    guest.play(DONE)
    deck = int(guest(".deck .count").inner_text())
    guest.play(".deck")
    expect(guest(".deck .count")).to_have_text(str(deck - 1))
    assert len(guest.hand()) == 4
    expect(guest(".sum b")).to_have_text(str(sum(guest.ranks())))
    assert guest.play(DONE, action("pass")) == "acted"


def test_the_cards_of_a_move_rise_before_the_server_answers(staged):
    guest = staged(PHONE, **POSITION)
    guest.play(own(11))
    guest.page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    guest.tap(".centre[data-slot='1']")
    expect(guest(".place[data-sent]")).to_have_count(2)
    expect(guest(".own[data-sent]")).to_have_attribute("data-card", re.compile("^11-"))
    expect(guest(".own[data-sent] .stack")).not_to_have_css("translate", "none")


def test_a_deal_is_played_by_keyboard_and_heard(staged):
    guest = staged(**POSITION, rival=["discard", "pass"])
    guest.rest()
    guest(".tavern").focus()
    guest.press("4", "Escape")
    expect(guest("[data-target]")).to_have_count(0)
    guest.press("3")
    guest(own(3)).focus()
    guest.press("ArrowRight", "ArrowRight", "Enter")
    guest(".centre[data-slot='0']").focus()
    guest.press("Tab", "Enter", "Enter")
    assert guest.ranks() == [3, 9, 2]
    assert re.search("Cambiaste el 11 de .*El Cuervo descartó el 7 .*Centro nuevo", guest.heard())

    guest(own(9)).focus()
    guest.press("Enter", "4")
    expect(guest(".prompt")).to_contain_text("Se canta en tu próximo turno")
    expect(guest(action("call"))).to_be_hidden()
    guest.press("0", "s")
    assert re.search(r"Tu mano: 3 de \w+ y 2 de", guest.heard())
    expect(guest(action("call"))).to_have_css("background-color", GREEN)
    assert guest.press("Enter") == "over"
    expect(guest(".ending")).to_contain_text("vale 2 puntos")
    expect(guest(".shown-hand").last).to_have_accessible_name(re.compile(r"7 de \w+ y 7 de"))
    assert "¡Ganaste la partida!" in guest.heard()
    expect(guest(".ending .go")).to_be_focused()


def test_under_at_once_listo_is_done(staged):
    guest = staged(hands=[[1, 4, 9], [7]], centre=[8, 2, 12], call="at_once")
    guest.play(own(9), ".pile")
    expect(guest(action("call"))).to_be_visible()
    expect(guest(DONE)).to_have_css("background-color", GREEN)
    expect(guest(".rival .count")).to_have_text("1")
    guest.play(DONE)
    assert "No cantaste" in guest.heard()
    expect(guest(".rival .count")).to_have_text("2")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_cards_are_dragged_into_order_and_onto_the_pile(staged, device):
    guest = staged(device, **POSITION)
    guest.rest()
    drag(guest, own(3), own(11))
    expect(guest(".own").last).to_have_attribute("data-card", re.compile("^3-"))
    expect(guest(".own[aria-pressed=true]")).to_have_count(0)
    guest(own(11)).focus()
    guest.press("Shift+ArrowLeft")
    expect(guest(own(11))).to_be_focused()
    drag(guest, own(9), ".pile")
    expect(guest(".table")).to_have_attribute("data-phase", "acted")
    assert guest.ranks() == [11, 3]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
@pytest.mark.slow
def test_the_cut_a_redeal_and_his_move_are_acted_out(staged, motion):
    def eventful(deal):
        view = deal.view(0)
        return len(view.cuts) == 2 and view.redeals == (1,) and view.starter == 1

    options = {"animated": True, "script": page_script("watch_scenes"), "reduced_motion": motion}
    guest = staged(options=options, seed=first_seed(eventful), rival=["steal"])
    guest.rest()
    seen = guest.page.evaluate("seen")
    assert seen["stages"] == [
        "Iguales: se corta de nuevo.",
        "Empieza El Cuervo.",
        "La mano de El Cuervo sumaba 5: se reparte de nuevo.",
    ]
    assert seen["moods"][-2:] == ["thinking", "pleased"]
    assert seen["flights"] == (0 if motion == "reduce" else 3 + 3 + 1)
    expect(guest(".prompt")).to_contain_text("El Cuervo te robó el")
    assert len(guest.hand()) == 2


def test_a_thousand_turn_deal_fills_the_archive_and_ends(staged):
    guest = staged(**POSITION, rival=["replace", "pass"], played=998)
    guest.play(".notepad-button", guest.page.get_by_role("tab", name="Archivo"))
    expect(guest(".moves [data-seat]")).to_have_count(998)
    guest.play(action("pass"), DONE)
    expect(guest(".moves [data-seat]")).to_have_count(1000)
    expect(guest(".moves .round-line")).to_have_count(500)
    expect(guest(".moves .result")).to_be_in_viewport()
    expect(guest(".ending")).to_contain_text("1000 turnos")


def test_the_button_of_a_draw_also_refills(staged):
    guest = staged(hands=[[9], [7, 8]], centre=[10, 11, 12])
    guest.play(own(9), ".pile", action("done"), action("draw"))
    assert len(guest.hand()) == 2
