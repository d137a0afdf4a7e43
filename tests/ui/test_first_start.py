"""What can be played before anything is compiled, and that it is the same as afterwards."""

import json
import threading

import pytest
from playwright.sync_api import expect

import cinco
from cinco.core.jit.workshop import WORKSHOP
from cinco.strategy.player import LEVELS
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.lobby import LobbyPage
from tests.browsing import Served, wait_until
from tests.processes import python
from tests.tabs import Tab
from tests.tavern import action
from tests.test_plain_python import near


def results():
    records = []
    for level in LEVELS:
        match = cinco.Match(seed=4)
        rival = cinco.player(level, seed=1)
        while not match.deal.outcome:
            match.play(rival.choose(match.view(match.to_move), match.score))
        records.append([match.journal, match.score])
    deal = cinco.Deal(seed=5)
    hint = cinco.hint(deal.view(deal.to_move), score=(0, 0))
    return json.dumps([records, serialise_hint(hint)])


@pytest.mark.slow
def test_games_and_a_hint_are_the_same_before_anything_is_compiled(tmp_path):
    program = (
        "from tests.stalled import stall; stall();"
        "from tests.ui.test_first_start import results; print(results())"
    )
    plain = python("-c", program, NUMBA_CACHE_DIR=tmp_path, CINCO_COMPILE_FIRST=None)
    assert json.loads(plain.stdout) == json.loads(results(), parse_float=near)
    assert plain.stderr == ""
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.slow
def test_a_hinted_move_is_played_while_the_page_tells_of_the_compiling(home, monkeypatch, enter):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(home / "empty"))
    monkeypatch.delenv("CINCO_COMPILE_FIRST")
    with Served(home, ("tests.stalled", "play", "--no-browser")) as server:
        guest = enter(server.url).start("tutorial")
        expect(guest(".shell-banner")).to_contain_text("Partes listas: 0 de")
        expect(guest(".source")).to_contain_text("todavía se está compilando")
        expect(guest(".shell-banner")).to_be_empty()
        if guest.follow_the_star() == "acted":
            guest.play(action("done"))
        expect(guest(".table")).not_to_have_attribute("data-step", "0")
        guest.page.close()
    assert server.log.read_text(encoding="utf-8").count("\n") == 1  # its address, and no complaint
    assert not list(home.rglob("*.nbc"))


def test_a_hint_given_during_the_compiling_is_refined_after_it(monkeypatch, reader_starts):
    tab = Tab(LobbyPage)
    tab.send("start", mode="traditional")  # which waits for the warm-ups
    compiled = threading.Event()
    monkeypatch.setattr(WORKSHOP, "_orders", {"a kernel": compiled})
    tab.send("start", mode="tutorial")
    assert wait_until(lambda: tab.state.get("hint"), "the hint")["status"] == "compiling"
    compiled.set()
    tab.send("beat", visible=True)
    wait_until(lambda: tab.state["hint"]["status"] == "refined", "the refinement")
