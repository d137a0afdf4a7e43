"""Estándar and Desafíos in Chromium."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from cinco import Match
from cinco.engine.modes.catalogue import EXTRA_NAMED, LADDER
from cinco.ui.board.extras import words_for
from tests import seeds
from tests.browsing import PHONE
from tests.scripted import HOPELESS
from tests.tavern import RAW_KEY, action, assert_fits, own, page_script

DONE, PLAY = action("done"), ".note .go"
EAGER = ["use", "choose", "steal", "pass"]
SHORN = EXTRA_NAMED["shears"].count
MOST_GESTURES = 6  # for one move


def extra(name):
    return f".extra[data-extra={name}]"


def name_of(character):
    return words_for(EXTRA_NAMED[character], "es")["name"]


def play_the_game(guest):
    """By touch, or else by the keyboard where there is a key, and the mouse. Gives all it read."""
    script, read, page = page_script("next_gesture"), set(), guest.page
    guest.rest()
    table = guest(".table").element_handle()
    made = Counter()
    while max(made.values(), default=0) < MOST_GESTURES:
        gesture = table.evaluate(script)
        made[gesture["step"]] += 1
        read.update(gesture["said"])
        if "at" not in gesture:
            assert not any(map(RAW_KEY.search, read))
            return " ".join(read)
        if guest.touch:
            guest.touch_at(gesture["at"])
        elif gesture["key"]:
            page.keyboard.press(gesture["key"])
        else:
            page.mouse.click(*gesture["at"])
    raise AssertionError(f"Stuck at: {table.inner_text()}")


@pytest.mark.slow
def test_a_whole_game_of_estandar_by_keyboard_and_mouse(server, enter):
    guest = enter(server.url).start("standard")
    assert "«" in play_the_game(guest)
    expect(guest("[data-hint], .guide:visible")).to_have_count(0)
    score = [int(points) for points in guest(".slate-row b").all_inner_texts()]
    guest.play(".notepad-button", guest.page.get_by_role("tab", name="Archivo"))
    guest(".notepad select").select_option("0")
    expect(guest(".moves [data-seat='0']").first).to_contain_text("«")
    guest.page.keyboard.press("Escape")
    guest.tap(guest.button("Revancha"))
    expect(guest(".slate-row b")).to_have_text(["0", "0"])
    expect(guest(".extra")).to_have_count(2)
    guest.tap(".menu-button")
    guest.tap(guest.button("Mis juegos"))
    expect(guest(".matches li")).to_contain_text(["Estándar"] * 2)
    with guest.page.expect_download() as download:
        guest.tap(guest.button("Exportar"))
    match = Match.from_json(download.value.path().read_bytes())
    assert (match.rules.mode, list(match.score), match.over) == ("standard", score, True)


@pytest.mark.slow
def test_a_whole_challenge_by_touch_opens_the_next(request, staged):
    seeds.begin(request.node.nodeid, 1)
    guest, (first, second) = staged(PHONE, tavern=True, rival=HOPELESS), LADDER[:2]
    guest.tap(".mode[data-mode=challenge]")
    guest.tap(f"[name=rival][value={second}]")
    expect(guest("dialog .go")).to_have_text(f"Primero ganale a {name_of(first)}")
    expect(guest("[name=character]:enabled")).to_have_count(1)
    assert_fits(guest)
    assert guest.visit.serious_violations() == []
    guest.tap(f"[name=rival][value={first}]")
    guest.tap("dialog .go")
    read = play_the_game(guest)
    assert name_of(first) in read and "Cuervo" not in read + guest.heard()
    expect(guest(".ending")).to_contain_text(f"Ya podés jugar como {name_of(first)}")

    guest.page.reload()
    guest.play(guest.button("Siguiente desafío"))
    guest.tap(f"[name=character][value={first}]")
    guest.tap(guest.button(f"Desafiar a {name_of(second)}"))
    expect(guest(".rival-plate")).to_contain_text(name_of(second))
    expect(guest(extra(first))).to_be_visible()


@pytest.mark.slow
def test_an_extra_is_read_before_it_is_played_and_a_peek_does_not_aim_a_steal(staged):
    guest = staged(
        mode="standard", hands=[[9], [7]], centre=[4, 8, 1], extras=[["mirror", "swap"], []]
    )
    guest.rest()
    guest(extra("swap")).hover()
    expect(guest(".note")).to_contain_text("toda la mano")
    guest(".deck").focus()  # a notebook's board has the keyboard only with the focus
    guest.press("7", "Escape")
    expect(guest(".note")).to_be_hidden()
    expect(guest(extra("mirror"))).to_be_focused()
    guest.press("7")
    assert guest.visit.serious_violations() == []
    assert guest.press("Enter") == "turn"
    expect(guest(".rival")).to_have_attribute("aria-label", re.compile("tiene: 7 de"))
    guest.press("7")
    expect(guest(".note")).to_contain_text("Se juega una vez por partida")
    expect(guest(PLAY)).to_have_count(0)
    guest.press("2")
    expect(guest(".rival use[href='#card-back']")).to_have_count(1)
    expect(guest(".prompt")).to_contain_text("a ciegas")


SCENES = [
    (["broom", "swap"], ["candle"], [], ["centro nuevo", "te quedaste con", "miró las"]),
    (["candle", "padlock"], ["mirror"], [], ["las tapadas son 4 y 1", "tu guardia lo frenó"]),
    (["lantern"], ["broom", "swap"], [".offered >> nth=0", own(9)], ["del mazo", "tu mano ("]),
    (["shears"], ["shears"], [".own >> nth=0"] * SHORN, ["Descartaste el", "descartó el"]),
    (["lantern"], ["lantern"], [action("choose")], ["No cambiaste", "una carta con el mazo"]),
    (["fox"], ["magpie"], [own(9)], ["Le diste el 9", "del descarte"]),
    (["owl"], ["fox"], [action("pass")], ["te dio el"]),
]


@pytest.mark.parametrize(("mine", "his", "taps", "heard"), SCENES, ids=range(len(SCENES)))
@pytest.mark.slow
def test_each_effect_is_acted_out_and_announced(staged, mine, his, taps, heard):
    mode = "challenge" if mine[0] in LADDER else "standard"
    hands = [[9] if "swap" in mine else [3, 9, 11, 12], [6] if "swap" in his else [6, 7, 8, 10]]
    quick = {"animated": True, "script": """localStorage.setItem("cinco.board.speed", '"fast"')"""}
    guest = staged(
        options=quick, mode=mode, hands=hands, centre=[4, 8, 1], extras=[mine, his], rival=EAGER
    )
    for name in mine:
        guest.play(extra(name), PLAY)
    assert guest.play(*taps, DONE) == "turn"
    assert [line for line in heard if line not in guest.heard()] == []
    expect(guest(".rival-extras [data-played-out]")).to_have_count(len(his))


def test_a_guard_shows_its_turns_and_foils_a_steal(staged):
    position = {"hands": [[3, 9], [7, 8]], "centre": [4, 8, 1], "extras": [[], ["padlock"]]}
    guest = staged(PHONE, mode="standard", rival=EAGER, **position)
    guest.play(action("pass"), DONE)
    expect(guest(".rival-plate .guard")).to_have_text(str(EXTRA_NAMED["padlock"].count))
    guest.play(".rival", ".rival")
    expect(guest(".prompt")).to_contain_text("Su guardia frenó tu robo")
    assert guest.ranks() == [3, 9] and guest(".guard").count() == 0
