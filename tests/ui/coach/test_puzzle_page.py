"""The messages of the puzzles' page, without a browser."""

import re
import shutil
import time
from pathlib import Path

import pytest

from cinco import Line, Position
from cinco.coach.progress import Progress, read_progress
from cinco.core.tables import tables_folder
from cinco.core.texts import catalogue
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach import puzzles
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.resources import ASSETS
from tests.coaching import BLUNDER, answer, blundered, saved, with_extras_played
from tests.tabs import Tab

SAMPLES = Path(__file__).parents[2] / "samples"
DAY = 24 * 3600


@pytest.fixture
def tab(home):
    """The page, with the three puzzles of the sample."""
    tables_folder().mkdir(parents=True)
    shutil.copy(SAMPLES / "puzzles-3.json", tables_folder() / "puzzles.json")
    return Tab(PuzzlePage)


def ranks(cards):
    return [card and int(card.partition("-")[0]) for card in cards]


def test_a_puzzle_comes_with_each_earlier_move_as_its_solver_saw_it(tab):
    shown = answer(tab, "puzzle", number=1)
    mine, his = shown["history"]
    assert (mine["move"]["seat"], his["move"]["seat"]) == (0, 1)
    assert ranks(mine["position"]["hand"]) == [2, 3, 4]
    assert ranks(mine["position"]["centre"]) == ranks(his["position"]["centre"]) == [None, 8, None]
    assert ranks(shown["position"]["centre"]) == [None, 6, None]
    assert his["position"]["hand"] == shown["position"]["hand"]
    assert (his["move"]["gave"], his["move"]["got"]) == (None, [None])
    assert shown["line"] == "deal 2 4 8 / up 3: I swap 8, he swaps left / up 6:"


def test_a_shown_answer_is_never_a_first_try_even_in_another_tab(tab):
    key = tab.send("puzzles")["value"][0]["text"]
    tab.send("attempt", key=key, result="failed")
    failed = answer(tab, "standing")
    Tab(PuzzlePage, tab.token).send("attempt", key=key, result="first_try")
    replayed = answer(tab, "standing")
    assert replayed["results"] == {key: "replayed"}
    assert replayed["rating"] == failed["rating"] < 1000


def test_progress_on_a_position_is_kept_and_not_credited_to_a_line_that_reaches_it(tab):
    line = Line.parse(tab.send("puzzles")["value"][0]["text"])
    position = str(Position.of(line.view()))
    version_1 = (SAMPLES / "progress-1.json").read_text(encoding="utf-8")
    version_1 = version_1.replace("hand 5 9 / up 7 / rival 3 / last pass steal", position)
    Progress(tab.page.owner).join(read_progress(version_1.encode()))
    standing = answer(tab, "standing")
    assert standing["results"][position] == "later"
    assert str(line) not in standing["results"]
    assert (standing["retired"], standing["rating"]) == (1, 969)


def test_what_a_browser_had_solved_is_kept_but_not_rated(tab):
    key = "hand 5 / up 9 / rival 3"
    tab.send("earlier", keys=[key, "not a position"])
    standing = answer(tab, "standing")
    assert standing["results"] == {key: "solved"}
    assert (standing["retired"], standing["rating"]) == (1, 1000)


def test_an_own_mistake_carries_its_history_and_its_line():
    match = blundered()
    lobby, id = saved(match)
    tab = Tab(PuzzlePage, lobby.token)
    shown = answer(tab, "mistake", match=id, deal=0, move=BLUNDER)
    kinds = [frame["move"]["kind"] for frame in shown["history"]]
    assert kinds == ["discard", "draw", "pass", "pass", "discard", "draw"]
    assert [len(frame["position"]["hand"]) for frame in shown["history"]] == [2, 2, 2, 2, 1, 1]
    assert not any(card for frame in shown["history"] for card in frame["position"]["rival"])
    line = Line.parse(shown["line"])
    assert (len(line.moves), line.score) == (BLUNDER, (0, 0))
    assert shown["actions"][0]["kind"] == "call"


@pytest.mark.slow
def test_an_own_mistake_with_extras_has_a_history_but_no_line():
    match = with_extras_played()
    lobby, id = saved(match)
    shown = answer(Tab(PuzzlePage, lobby.token), "mistake", match=id, deal=0, move=1)
    assert (len(shown["history"]), shown["line"], shown["rival"]) == (1, None, "fox")


def test_an_own_mistake_in_a_deal_with_real_cards_has_its_history_and_no_cuervo():
    lobby = Tab(LobbyPage)
    text = "deal 5 9 12 / up 7: I discard 12, he draws / up 8: I pass, he passes"
    text += " / up 6: I discard 9, he draws / up 10: I draw 11"
    lobby.upload(text.encode())
    [listed] = lobby.page.matches(True)
    shown = answer(Tab(PuzzlePage, lobby.token), "mistake", match=listed.id, deal=0, move=6)
    assert (len(shown["history"]), shown["friend"]) == (6, "")
    assert shown["line"].endswith("he draws / up 10:")


def test_repeats_that_are_due_come_before_any_number_of_new_mistakes(tab, monkeypatch):
    costs = {f"new {number}": 2 + number / 100 for number in range(puzzles.OWN_LISTED + 5)}
    costs |= {"overdue": 0.1, "due": 0.2, "waiting": 5}
    own = {key: {"text": key, "cost": cost} for key, cost in costs.items()}
    monkeypatch.setattr(PuzzlePage, "_own_mistakes", lambda _: (own, 0))
    progress = Progress(tab.page.owner)
    for key, days_ago in [("overdue", 9), ("due", 2), ("waiting", 0)]:
        progress.attempt(key, None, "first_try", time.time() - days_ago * DAY)
    standing = answer(tab, "standing")
    order = [mistake["text"] for mistake in standing["own"]]
    assert order[:3] == ["overdue", "due", f"new {puzzles.OWN_LISTED + 4}"]
    assert order[-1] == "waiting"
    assert standing["due"] == len(costs) - 1


def test_every_text_that_the_pages_scripts_name_exists():
    scripts = (ASSETS / "coach").glob("puzzle*.js")
    source = "".join(path.read_text(encoding="utf-8") for path in scripts)
    keys = {key for domain in PuzzlePage.domains for key in catalogue(domain, "en")}
    assert set(re.findall(r'\bt\("([^"]+)"', source)) <= keys
