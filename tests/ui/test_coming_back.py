"""After a restart behind a proxy, or a restore from a backup, every open page goes on."""

import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect

from cinco.store import Store, StoreError, database, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.cousins.page import CousinsPage
from tests.browsing import Served, free_port, wait_until
from tests.pairs import pair, step
from tests.tabs import Tab
from tests.tavern import NO_ANIMATIONS, Guest, action
from tests.ui.friends.test_friends_in_browser import PLAY, nginx


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.sqlite3"


@pytest.fixture
def command_line(home):
    """The store as another process has it."""
    with closing(Store(home / "matches.sqlite3").database) as its_database:
        yield its_database


def shown(tab):
    return tab.state["table"]["position"], tab.at


@pytest.mark.parametrize("first", ["beat", "move", "reload", "reconnection"])
def test_both_seats_are_shown_a_restore_whatever_finds_it_first(first, backup, command_line):
    tabs, choices = pair(), random.Random(1)
    step(tabs, choices)
    command_line.back_up(backup)
    then = list(map(shown, tabs))
    step(tabs, choices)
    command_line.restore(backup)
    host, guest = tabs
    assert shown(guest) != then[1]
    if first == "beat":
        host.send("beat", visible=True)
    elif first == "move":
        assert host.send("play", kind="pass")["code"] == "stale"
    elif first == "reload":
        Tab(LobbyPage, host.token, host.match)
    else:
        host.send("hello", token=host.token)
    assert list(map(shown, tabs)) == then
    assert "code" not in step(tabs, choices)


@pytest.mark.parametrize("held", ["store", "backup"])
def test_a_restore_gives_up_on_a_busy_file_and_changes_nothing(held, backup, home, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.05)
    store = open_store()
    store.database.back_up(backup)
    code = store.owners.new().code
    path = backup if held == "backup" else store.database.path
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match=f"Another program is holding .*{path.name}"):
            store.database.restore(backup)
    assert store.owners.of_code(code) and not list(home.glob("*replaced*"))
    assert store.database.restore(backup).exists()


def test_a_restore_gives_up_on_a_writer_who_comes_at_the_last_moment(backup, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.05)
    store = open_store()
    store.database.back_up(backup)
    code = store.owners.new().code
    with closing(sqlite3.connect(store.database.path)) as other:
        monkeypatch.setattr(
            store.database, "_wait_for_writers", lambda: other.execute("BEGIN IMMEDIATE")
        )
        with pytest.raises(StoreError, match="Another program is holding"):
            store.database.restore(backup)
    assert store.owners.of_code(code)


def test_a_wars_events_only_grow_so_that_a_page_can_tell_a_restore_by_them():
    tab, choices = Tab(CousinsPage), random.Random(2)
    tab.send("start", house="york", rival="random", variant=True)
    while not (table := tab.state["table"])["outcome"]:
        if table["options"]:
            tab.send("act", action=choices.choice(table["options"])["text"])
        else:
            tab.send("reply")
        assert tab.state["table"]["events"][: len(table["events"])] == table["events"]


@pytest.mark.slow
def test_a_restore_puts_an_open_war_back(home, backup, command_line, enter):
    with Served(home) as served:
        guest = enter(f"{served.url}/cousins")
        guest.tap("label:has([name=rival][value=random])")
        guest.tap(".banner.york")
        guest(".desk[data-turn]").wait_for()
        hand = guest(".held .name").all_inner_texts()
        told = guest(".chronicle li").all_inner_texts()
        command_line.back_up(backup)
        guest.tap(".held >> nth=0")
        guest.tap(".option")
        expect(guest(".options")).to_have_attribute("data-phase", "commit")
        command_line.restore(backup)
        guest.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # a beat
        expect(guest(".options")).to_have_attribute("data-phase", "swap")
        expect(guest(".held .name")).to_have_text(hand)
        expect(guest(".chronicle li")).to_have_text(told)
        guest.page.close()


@pytest.mark.slow
def test_pages_behind_nginx_outlast_a_restart(home, tmp_path, visit, reader_starts):
    port = free_port()
    public = f"https://tavern.test:{port}/cinco/"
    with (
        Served(home, (*PLAY, "--public-url", public)) as served,
        nginx(tmp_path, port, served.port, cut=True),
    ):
        wait_until(lambda: "?key=" in served.log.read_text("utf-8"), "the key")
        key = (home / "access-key").read_text().strip()
        guest = Guest(visit(f"{public}?key={key}", script=NO_ANIMATIONS, ignore_https_errors=True))
        guest.start().play(action("draw"))
        hand = guest.hand()
        stats = visit(f"{public}stats?view=arena", beside=guest.visit).page
        expect(stats.locator(".answer")).to_be_visible()
        refusals = {guest.page: [], stats: []}
        for page, seen in refusals.items():
            page.evaluate("window.neverReloaded = true")
            page.on("response", lambda r, seen=seen: r.status == 502 and seen.append(r.url))

        served.kill()
        wait_until(
            lambda: len(refusals[guest.page]) >= 5 and len(refusals[stats]) >= 5,
            "more tries than a page makes before it reloads",
            lambda seconds: stats.wait_for_timeout(1000 * seconds),
        )
        assert all(page.evaluate("window.neverReloaded") for page in refusals)

        with stats.expect_navigation():
            served.start()
        expect(stats.locator(".answer")).to_be_visible()
        guest.tap(action("done"))
        expect(guest(".table")).to_have_attribute("data-phase", "turn")
        assert len(set(hand) & set(guest.hand())) >= 3  # he may have stolen one


def test_sessions_that_are_built_at_once_share_one_store(monkeypatch):
    """Bokeh 3.10 builds them in threads. With two, a tab would wait for its own lock file."""
    build = Store.__init__

    def build_slowly(store, path):
        time.sleep(0.05)
        build(store, path)

    monkeypatch.setattr(Store, "__init__", build_slowly)
    with ThreadPoolExecutor(4) as threads:
        stores = list(threads.map(lambda _: open_store(), range(4)))
    assert all(store is stores[0] for store in stores)
