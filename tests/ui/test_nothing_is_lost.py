"""The real table in Chromium, through reloads, crashes, second tabs and other people."""

import re

import pytest
from playwright.sync_api import expect

from cinco import Action, Match
from cinco.store import Store
from cinco.ui.board.menu import LESSON_NAMES
from tests.browsing import INSECURE_HOST, PHONE, Served, wait_until
from tests.matches import CINCO, stalling
from tests.tavern import NO_ANIMATIONS, Guest, action

DONE = action("done")


def store_of(served):
    return Store(served.home / "matches.sqlite3")


def owner_of(guest, store):
    return store.owners.of_browser(guest.page.evaluate("JSON.parse(localStorage['cinco.token'])"))


def saved_by(guest, served):
    store = store_of(served)
    owner = owner_of(guest, store)
    (listed,) = store.matches.list_matches_of(owner, CINCO, finished=False)
    return store.matches.open(owner, CINCO, listed.id)


def seen(guest):
    phase = guest.rest()
    return phase, guest.hand(), guest(".centre").evaluate_all("all => all.map(c => c.cards)")


@pytest.mark.slow
def test_a_reload_and_a_kill_keep_the_turn_notes_and_order(visit, tmp_path, reader_starts):
    with Served(tmp_path) as served:
        guest = Guest(visit(served.url, script=NO_ANIMATIONS)).start()
        guest.play(".deck")
        expect(guest(".table")).to_have_attribute("data-phase", "acted")
        guest(".own").first.focus()
        guest.press("Shift+ArrowRight")
        guest.play(".notepad-button")
        guest("textarea").fill("<b>tiene un 4</b>")
        guest.page.keyboard.press("Escape")
        wait_until(lambda: saved_by(guest, served).get("notes"), "the notes")
        before, saved = seen(guest), saved_by(guest, served)
        twin = saved.game  # never interrupted
        guest.page.reload()
        assert seen(guest) == before

        served.kill()
        expect(guest(".shell-banner")).to_contain_text("Reconectando")
        guest.tap(DONE)
        served.start()
        expect(guest(".shell-banner")).to_be_empty()
        expect(guest(".table")).not_to_have_attribute("data-phase", "acted")
        journal = saved_by(guest, served).game.journal
        twin.done()
        assert journal[: len(twin.journal)] == twin.journal
        assert sum(entry == {"done": 0} for entry in journal) == 1
        expect(guest("textarea")).to_have_value("<b>tiene un 4</b>")
        assert "Traceback" not in served.log.read_text("utf-8")


def test_two_tabs_stay_alike_and_another_browser_sees_nothing(server, enter):
    first = enter(server.url).start()
    second = enter(server.url, beside=first.visit)
    second.tap(".resume button")
    second.play(".deck")
    for tab in (first, second):
        expect(tab(".table")).to_have_attribute("data-phase", "acted")
    assert seen(first) == seen(second)

    place = first.page.evaluate("JSON.stringify({...sessionStorage})")
    stranger = enter(server.url, script=f"Object.assign(sessionStorage, {place})")
    expect(stranger(".mode").first).to_be_visible()
    expect(stranger(".resume button")).to_have_count(0)


def test_a_deal_resumes_at_its_last_turn_with_its_clock(server, enter):
    guest = enter(server.url)
    expect(guest(".mode").first).to_be_visible()
    match = Match(seed=next(seed for seed in range(99) if Match(seed=seed).to_move == 1))
    for _ in range(999):
        match.play(stalling(match))
    assert Action("draw") in match.legal_actions
    store = store_of(server)
    saved = store.matches.add(owner_of(guest, store), CINCO, match)
    saved.set("clock", {"used": 200, "extended": False})
    guest.page.reload()
    guest.tap(".resume button")
    expect(guest(".clock")).to_have_text(re.compile(r"^[56]:\d\d"))
    guest.play(".deck")
    expect(guest(".ending")).to_be_visible()
    assert saved_by(guest, server).game.outcomes[0].ending == "capped"


@pytest.mark.slow
def test_a_phone_plays_on_an_insecure_origin_with_the_key(visit, tmp_path):
    # The machine's own name stands for its network address, which browsers distrust alike.
    (tmp_path / "named.py").write_text(
        f"import socket\nsocket.gethostname = lambda: {INSECURE_HOST!r}\n"
        "import cinco.cli\ncinco.cli.main()"
    )
    command = ("named", "play", "--no-browser", "--host", "0.0.0.0")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path))
        with Served(tmp_path, command) as served:
            url = f"http://{INSECURE_HOST}:{served.port}/"
            expect(visit(url, PHONE).page.locator("body")).to_contain_text("clave de acceso")
            key = (tmp_path / "access-key").read_text().strip()
            guest = Guest(visit(f"{url}?key={key}", PHONE, script=NO_ANIMATIONS)).start()
            assert guest.page.evaluate("isSecureContext") is False and key not in guest.page.url
            before = seen(guest)
            served.kill()
            served.start()
            guest.page.reload()
            assert seen(guest) == before


def test_back_leads_to_the_menu_and_a_reload_keeps_the_last_move(server, enter, reader_starts):
    guest = enter(server.url).start()
    guest.play(action("pass"), DONE)
    line, before = guest(".news").inner_text(), seen(guest)
    guest.page.reload()
    expect(guest(".news")).to_have_text(line)
    guest.page.go_back()
    expect(guest(".resume button")).to_be_visible()
    guest.page.go_forward()
    assert line and seen(guest) == before


@pytest.mark.slow
def test_a_lesson_and_a_play_out_outlast_a_reload(server, enter):
    for address in (f"/?lesson={LESSON_NAMES[0]}", "/analysis?position=hand+3+9+up+7"):
        guest = enter(server.url + address)
        if "lesson" in address:
            guest.rest()
            guest.follow_the_star()
        else:
            guest.tap("a[href^=playout]")
            guest.play(".deck")
        before = seen(guest)
        guest.page.reload()
        assert seen(guest) == before and before[0] == "acted"


def test_the_cookie_keeps_the_identity_when_the_storage_is_cleared(server, enter):
    guest = enter(server.url).start()
    # Away from the table, since a state that came there afterwards would fill the storage again.
    guest.page.goto(f"{server.url}/about.json")
    guest.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    guest.page.goto(server.url)
    expect(guest(".resume button")).to_be_visible()


def test_a_deleted_match_comes_back_with_undo(server, enter):
    guest = enter(server.url).start()
    guest.tap(".menu-button")
    guest.tap(guest.button("Mis juegos"))
    guest.tap(".matches li .round")
    expect(guest(".matches li, .resume button")).to_have_count(0)
    guest.tap(guest.button("Deshacer"))
    expect(guest(".matches li")).to_have_count(1)


@pytest.mark.slow
def test_the_statistics_follow_back_keep_their_language_and_outlast_a_restart(visit, tmp_path):
    with Served(tmp_path) as served:
        page = visit(f"{served.url}/stats?view=laboratory&deals=2k&player=greedy&rival=random").page

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        press("English")
        press("Run")
        expect(page.locator(".status")).to_contain_text("2,000 deals in")
        result = page.locator(".answer").inner_text()
        press("Español")
        expect(page.locator(".answer")).not_to_have_text(result)
        press("English")
        expect(page.locator(".answer")).to_have_text(result)
        press("Arena")
        page.wait_for_url("**view=arena*")
        page.go_back()
        expect(page.locator(".answer")).to_have_text(result)
        served.kill()
        expect(page.locator(".shell-banner")).not_to_be_empty()
        served.start()
        expect(page.locator(".shell-banner")).to_be_empty()
        press("Arena")
        page.wait_for_url("**view=arena*")
        page.goto(f"{served.url}/stats?view=deals")
        expect(page.locator(".answer")).to_contain_text("commonest ending")
