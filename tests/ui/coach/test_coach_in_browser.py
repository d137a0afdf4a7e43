"""The coach's dialog and pages, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cinco.core.tables import tables_folder
from cinco.core.texts import text
from tests.browsing import PHONE, Served
from tests.coaching import BLUNDER, blundered, with_extras_played
from tests.tavern import action, assert_fits, own

HERE = Path(__file__).parent
RAW_KEY = re.compile(r"\b[a-z]+\.[a-z_]{2,}|undefined|null|false|NaN|\[object|[{}]")


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """The dashboards' scripts under `panel serve`, with the sample's two puzzles."""
    home = tmp_path_factory.mktemp("school")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CINCO_HOME", str(home))
        tables_folder().mkdir(parents=True)
        shutil.copy(HERE.parents[1] / "samples/puzzles-1.json", tables_folder() / "puzzles.json")
    scripts = "dashboards/puzzles.py", str(HERE / "staged_tutorial.py")
    with Served(home, ("panel", "serve", "--address", "127.0.0.1", *scripts)) as served:
        yield served


def assert_sound(guest, audit=False):
    """An audit of accessibility takes seconds, so each page has one."""
    # The school's puzzles are home-made, and a notice that says so lies over the page.
    guest(".shell-close").evaluate_all("buttons => buttons.forEach((button) => button.click())")
    assert not RAW_KEY.search(guest(".room").inner_text())
    assert_fits(guest)
    assert not audit or guest.visit.serious_violations() == []


def test_the_coach_stops_the_clock_and_offers_three_ways(school, enter):
    guest = enter(f"{school.url}/staged_tutorial", PHONE).start("tutorial")
    guest.tap(action("draw"))
    expect(guest("dialog")).to_contain_text("error grave")
    expect(guest("dialog")).not_to_contain_text("Tengo 5")
    expect(guest(".clock")).to_have_attribute("data-paused", "")
    guest.tap(guest.button("Pensarlo de nuevo"))
    expect(guest(".clock:not([data-paused])")).to_be_visible()
    assert guest.ranks() == [5]

    guest.press("1")
    guest.tap(guest.button("Mostrame"))
    expect(guest("dialog h3")).to_contain_text("Tengo 5")
    expect(guest(".clock")).to_have_attribute("data-paused", "")
    guest.tap(guest.button("Jugarla igual"))
    expect(guest(".own")).to_have_count(2)


@pytest.mark.slow
def test_a_match_is_reviewed_stepped_through_and_tried_again(server, enter):
    guest, record = enter(server.url), blundered().to_json().encode()
    guest.tap(guest.button("Mis juegos"))
    guest("input[type=file]").set_input_files({"name": "m", "mimeType": "", "buffer": record})
    guest.tap(guest.button("Repaso"))
    expect(guest(".ledger")).to_contain_text("Suerte")
    expect(guest(".trend a")).to_have_count(1)
    expect(guest(".rival use[href='#card-back'], .centre use[href='#card-back']")).to_have_count(0)
    assert_sound(guest, audit=True)

    for _ in range(BLUNDER):
        guest.page.keyboard.press("ArrowRight")
    expect(guest(".plot")).to_have_attribute("aria-valuenow", str(BLUNDER))
    expect(guest(".verdict")).to_contain_text("Error grave")
    guest.page.set_viewport_size(PHONE["viewport"])
    guest.tap(guest.button("Errores"))
    expect(guest(".mistakes li").first).to_contain_text(f"jugada {BLUNDER + 1}")
    assert_sound(guest)

    guest.tap(".mistakes button >> nth=0")
    guest.tap(guest.button("Probar de nuevo"))
    expect(guest(".rival use[href='#card-back']")).to_have_count(5)
    guest.page.keyboard.press("1")
    expect(guest(".outcome")).to_contain_text("Probá otra")
    guest.tap(action("call"))
    guest.tap(".language")
    expect(guest(".outcome")).to_contain_text("The best move")
    assert_sound(guest)

    guest.tap("[data-key=leave]")
    guest.tap(guest.button("Progress"))
    expect(guest(".motives a").first).to_contain_text(text("coach", "en", "theme.call"))
    assert_sound(guest)
    guest.tap(".leaf a.go")
    expect(guest(".puzzle-name")).to_contain_text("A mistake of yours")
    assert_sound(guest)
    guest.tap(action("call"))
    expect(guest(".outcome")).to_contain_text("The best move")
    expect(guest(".leaf")).to_contain_text("in 1 day")
    guest.tap("[data-key=tab-own]")
    expect(guest(".mistakes li").last).to_contain_text("in 1 day")
    assert_sound(guest)

    guest.page.goto(f"{server.url}/review?match=another")
    expect(guest(".trouble")).to_be_visible()


@pytest.mark.slow
def test_a_challenge_is_replayed_with_its_animal_and_its_extras(server, enter):
    guest, record = enter(server.url, PHONE), with_extras_played().to_json().encode()
    guest.tap(guest.button("Mis juegos"))
    guest("input[type=file]").set_input_files({"name": "m", "mimeType": "", "buffer": record})
    guest.tap(guest.button("Repaso"))
    expect(guest(".rival-plate")).to_contain_text("El Zorro")
    guest.tap("[data-step=forward]")
    expect(guest(".prompt")).to_contain_text("del descarte")
    guest.tap(guest.button(text("coach", "es", "review.reveal")))
    expect(guest(".values [data-played]")).to_contain_text("Cambiá el")
    expect(guest(".offered:not([data-hint])")).to_have_count(0)
    assert_sound(guest)


@pytest.mark.slow
def test_puzzles_are_solved_by_touch_and_remembered(school, enter):
    guest = enter(f"{school.url}/puzzles?number=2", PHONE)
    guest.tap(action("pass"))
    expect(guest(".outcome")).to_contain_text("Probá otra")
    expect(guest(".rating em")).to_contain_text("−")
    guest.page.reload()  # which must not make the next try a first one
    guest.tap(own(9))
    guest.tap(".pile")
    expect(guest(".advised")).to_contain_text(text("hints", "es", "five.safe"))
    assert_sound(guest, audit=True)
    guest.tap(guest.button("Siguiente"))
    expect(guest(".puzzle-name")).to_contain_text("Acertijo 1")
    guest.tap(guest.button("Mostrame"))
    expect(guest(".advised")).to_contain_text("Tengo 5")
    expect(guest(".leaf")).to_contain_text("sin resolver")
    guest.page.reload()
    guest.tap(guest.button("Todos (1/2)"))
    expect(guest(".tiles [data-solved]")).to_have_text("2↻")
    expect(guest(".tiles [data-result=failed]")).to_have_text("1✗")
    assert_sound(guest)
