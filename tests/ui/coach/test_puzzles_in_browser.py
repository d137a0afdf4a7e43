"""The puzzles' page in Chromium: the history's replay, double taps, and what counts as solved."""

import shutil
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from cinco.core.tables import tables_folder
from tests.browsing import DESKTOP, PHONE, Served
from tests.tavern import action, assert_fits

pytestmark = pytest.mark.slow

SAMPLE = Path(__file__).parents[2] / "samples" / "puzzles-3.json"
SMALL_PHONE = {**PHONE, "viewport": {"width": 667, "height": 375}}


@pytest.fixture(scope="module")
def tavern(tmp_path_factory):
    """`cinco play` with the sample's three puzzles, of which the second is solved by a steal."""
    home = tmp_path_factory.mktemp("puzzles")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CINCO_HOME", str(home))
        tables_folder().mkdir(parents=True)
        shutil.copy(SAMPLE, tables_folder() / "puzzles.json")
    with Served(home) as served:
        yield served


def close_notice(guest):
    """Closes the notice that the puzzles are home-made, if it has not left by itself."""
    guest(".shell-close").evaluate_all("buttons => buttons.forEach((button) => button.click())")


def tap_twice(guest, target):
    """Taps one spot twice, with time between for the page to put something else there."""
    guest.page.wait_for_timeout(400)  # or the first tap may be the second of an earlier one
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    if not guest.touch:
        guest.page.mouse.dblclick(*spot, delay=60)
        return
    # Real taps would be as far apart as the machine is busy, so these carry their own times.
    session = guest.page.context.new_cdp_session(guest.page)
    start = time.time()
    for delay in (0, 0.15):
        for kind, points in [("touchStart", [{"x": spot[0], "y": spot[1]}]), ("touchEnd", [])]:
            event = {"type": kind, "touchPoints": points, "timestamp": start + delay}
            session.send("Input.dispatchTouchEvent", event)
        guest.page.wait_for_timeout(100)


def test_the_history_is_replayed_can_be_stepped_or_skipped_and_stays_readable(tavern, enter):
    guest = enter(f"{tavern.url}/puzzles?number=2", SMALL_PHONE, animated=True)
    expect(guest(action("steal"))).to_be_visible()  # the replay ends by itself
    close_notice(guest)
    expect(guest(".story li")).to_have_count(4)
    expect(guest(".story li").last).to_contain_text("El Cuervo descartó el 7")

    guest.tap(guest(".story li button").nth(1))
    expect(guest(".prompt")).to_contain_text("El Cuervo descartó el 9")
    expect(guest(action("steal"))).to_be_hidden()
    assert guest.ranks() == [9, 11]
    guest.tap(guest.button("Jugada siguiente"))
    expect(guest(".where")).to_contain_text("4 de 7")
    expect(guest(".story [data-shown]")).to_contain_text("Cambiaste el 11")
    assert_fits(guest)
    assert guest.visit.serious_violations() == []

    tap_twice(guest, guest.button("Ir a la pregunta"))
    assert guest.ranks() == [2, 9]
    guest.tap(action("steal"))
    expect(guest(".leaf")).to_contain_text("al primer intento")
    expect(guest(".reading")).to_contain_text("sin saber qué hizo antes")
    expect(guest(".story li")).to_have_count(4)
    assert_fits(guest)


@pytest.mark.parametrize("device", [SMALL_PHONE, DESKTOP], ids=["touch", "mouse"])
def test_a_double_tap_does_only_what_one_tap_does(tavern, enter, device):
    guest = enter(f"{tavern.url}/puzzles?number=1", device)
    name = guest(".puzzle-name")
    expect(name).to_be_visible()
    close_notice(guest)
    tap_twice(guest, guest.button("Mostrame"))
    expect(guest(".leaf")).to_contain_text("sin resolver")
    expect(name).to_contain_text("Acertijo 1")
    tap_twice(guest, guest.button("Siguiente"))
    expect(name).to_contain_text("Acertijo 2")
    tap_twice(guest, guest.button("Saltear"))
    expect(name).to_contain_text("Acertijo 3")
    tap_twice(guest, guest.button("Todos (0/3)"))
    tap_twice(guest, guest.button("Acertijo 2"))
    expect(name).to_contain_text("Acertijo 2")
    tap_twice(guest, guest(action("steal")))
    expect(guest(".leaf")).to_contain_text("al primer intento")
    tap_twice(guest, guest.button("Todos (1/3)"))
    expect(guest(".tiles button")).to_have_text(["1✗", "3", "2✓"])


def test_an_answer_seen_on_the_analysis_board_is_not_then_solved(tavern, enter):
    guest = enter(f"{tavern.url}/puzzles?number=2")
    guest.tap(guest.button("Analizarlo ya (muestra la respuesta)"))
    guest.page.wait_for_url("**/analysis?*")
    [line] = parse_qs(urlsplit(guest.page.url).query)["line"]
    assert line.startswith("deal 9 11 12 / up 7: he swaps left")

    guest.page.goto(f"{tavern.url}/puzzles?number=2")
    guest.tap(action("steal"))
    expect(guest(".leaf")).to_contain_text("con la respuesta vista")
    expect(guest.button("Todos (0/3)")).to_be_visible()
