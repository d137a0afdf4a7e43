"""A class as schools have them: shared computers, absences, and pupils who dislike losing."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from benchmarks.classroom import add_games
from cinco.coach.progress import Progress, Tally
from cinco.store import Store, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.classroom.page import ClassPage
from cinco.ui.cousins.page import CousinsPage
from tests.pairs import HERE, class_of, rows
from tests.processes import ROOT
from tests.tabs import Tab


def solve(tab, puzzle):
    Progress(tab.page.owner).attempt(puzzle, "easy", "first_try", time.time())


def results(teacher):
    return {name: (row["won"], row["lost"]) for name, row in rows(teacher).items()}


def come_in(*pupils):
    for pupil in pupils:
        pupil.send("beat", visible=True)


def table_of(pupil):
    pupil.send("look")
    return Tab(LobbyPage, pupil.token, pupil.state["match"])


def test_two_pupils_take_turns_at_one_computer_and_each_keeps_their_own():
    teacher, code, (computer,) = class_of(["Ana"])
    solve(computer, "one")
    left_open = Tab(LobbyPage, computer.token)
    left_open.send("start", mode="traditional")
    assert computer.send("join", code=code, name="Beto")["code"] == "in_a_class"

    computer.send("step_aside")
    assert left_open.pushes("restart") and computer.pushes("new_hands")
    assert Tab(LobbyPage, computer.token, left_open.match).state["unfinished"] is None
    computer.send("join", code=code, name="Beto")
    assert {name: row["puzzles"] for name, row in rows(teacher).items()} == {"Ana": 1, "Beto": 0}

    computer.send("step_aside")
    regulars = {each["name"]: each["owner"] for each in computer.state["regulars"]}
    assert list(regulars) == ["Beto", "Ana"]
    assert Tab(ClassPage).send("take_turn", owner=regulars["Ana"])["code"] == "class.no_regular"
    computer.send("take_turn", owner=regulars["Ana"])
    assert computer.state["me"]["puzzles"] == 1
    assert Tab(LobbyPage, computer.token).state["unfinished"]["id"] == left_open.match


def test_a_newcomer_does_not_inherit_from_a_pupil_who_left():
    teacher, code, (computer,) = class_of(["Ana"])
    solve(computer, "one")
    computer.send("leave")
    assert computer.state["has_history"] and computer.state["was_a_pupil"]
    computer.send("join", code=code, name="Beto", mine=False)
    assert rows(teacher)["Beto"]["puzzles"] == 0


def test_a_pupil_comes_back_on_another_computer_with_the_teachers_code():
    teacher, code, (first, second) = class_of(["Ana", "Beto"])
    solve(first, "one")
    ana = rows(teacher)["Ana"]["id"]
    assert Tab(ClassPage).send("join", code=code, name="ANÁ")["code"] == "name_taken"
    ticket = teacher.send("help_return", code=code, pupil=ana, here=HERE)["value"]["code"]
    opened = Tab(ClassPage, second.token, query={"code": ticket.lower()})
    assert opened.state["returning"]["name"] == "Ana" and opened.page.owner.id != ana
    opened.send("come_back", code=ticket)
    assert (opened.state["me"]["name"], opened.state["me"]["puzzles"]) == ("Ana", 1)
    assert list(rows(teacher)) == ["Ana", "Beto"]
    assert Tab(ClassPage).send("come_back", code=ticket)["code"] == "class.unknown"

    # While she is at that computer, nobody can be her at the first.
    come_in(opened)
    first.send("step_aside")
    assert first.send("take_turn", owner=ana)["code"] == "class.elsewhere"


def test_a_return_code_lasts_a_day_and_opens_no_class_of_the_pupils_own(monkeypatch):
    teacher, code, (pupil,) = class_of(["Ana"])
    asked = {"code": code, "pupil": pupil.page.owner.id, "here": HERE}
    ticket = teacher.send("help_return", **asked)["value"]["code"]
    monkeypatch.setattr("cinco.store.classes.RETURN_CODE_SECONDS", -1)
    assert Tab(ClassPage).send("come_back", code=ticket)["code"] == "class.unknown"
    pupil.send("create", name="Mine")
    assert teacher.send("help_return", **asked)["code"] == "class.teaches"


def test_a_recovery_code_never_merges_two_pupils():
    teacher, _, (ana, beto) = class_of(["Ana", "Beto"])
    solve(ana, "one")
    Tab(LobbyPage, ana.token).send("recover", code=beto.page.owner.code)
    assert Tab(ClassPage, ana.token).state["me"]["name"] == "Beto"
    assert {name: row["puzzles"] for name, row in rows(teacher).items()} == {"Ana": 1, "Beto": 0}


def test_a_recovery_code_brings_a_pupils_puzzles_and_games_from_home():
    teacher, _, (pupil,) = class_of(["Ana"])
    at_home = Tab(LobbyPage)
    solve(pupil, "one")
    solve(at_home, "two")
    add_games(at_home.page.owner, 3)
    assert rows(teacher)["Ana"]["puzzles"] == 1
    pupil.send("recover", code=at_home.page.owner.code)
    assert (rows(teacher)["Ana"]["first_try"], results(teacher)) == (2, {"Ana": (1, 2)})


def test_a_second_class_is_joined_only_by_agreeing_to_leave_the_first():
    first, _, (pupil,) = class_of(["Ana"])
    second, code, _ = class_of([])
    opened = Tab(ClassPage, pupil.token, query={"code": code})
    assert opened.state["attending"] == {"name": "Ana", "class": "5.º B"}
    assert opened.send("join", code=code, name="Ana")["code"] == "in_a_class"
    assert list(rows(first)) == ["Ana"]
    opened.send("join", code=code, name="Ana", leaving=True)
    assert (list(rows(first)), list(rows(second))) == ([], ["Ana"])


def test_creating_twice_makes_one_class():
    teacher, _, _ = class_of([])
    assert teacher.send("create", name="5.º b")["code"] == "title_taken"
    assert len(teacher.state["teaching"]) == 1


def test_only_those_who_are_here_are_paired_and_only_once():
    teacher, code, pupils = class_of(["Ana", "Beto", "Caro"])
    assert teacher.send("pair", code=code)["code"] == "class.nobody_here"
    come_in(*pupils[:2])
    teacher.send("pair", code=code)
    assert teacher.send("pair", code=code)["code"] == "class.nobody_free"
    assert [bool(row["table"]) for row in rows(teacher).values()] == [True, True, False]

    waiting = table_of(pupils[0])
    teacher.send("pair", code=code, everyone=True)
    assert waiting.state["table"] is None
    assert waiting.pushes("summons")[-1]["match"] == table_of(pupils[1]).match
    assert len(waiting.send("history")["value"]["matches"]) == 1


def test_a_pupil_in_a_lesson_or_at_the_other_game_hears_of_the_pairing():
    teacher, code, (ana, beto) = class_of(["Ana", "Beto"])
    tabs = Tab(LobbyPage, ana.token, query={"lesson": "sum"}), Tab(CousinsPage, beto.token)
    come_in(*tabs)
    teacher.send("pair", code=code)
    come_in(*tabs)
    told = [summons["text"] for tab in tabs for summons in tab.pushes("summons")]
    assert told == [f"Your teacher has paired you with {name}." for name in ("Beto", "Ana")]


def test_a_loss_outlasts_deleting_the_match_and_leaving_the_class():
    teacher, code, (ana, beto) = class_of(["Ana", "Beto"])
    come_in(ana, beto)
    teacher.send("pair", code=code)
    table = table_of(ana)
    match = table.match
    table.send("resign", match=match)
    table.send("delete", match=match)
    assert rows(teacher)["Ana"]["table"]["over"]
    ana.send("leave")
    ana.send("join", code=code, name="Ana")
    assert results(teacher) == {"Ana": (0, 1), "Beto": (1, 0)}


def test_games_at_one_screen_count_for_nobody():
    teacher, _, (pupil,) = class_of(["Ana"])
    table = Tab(LobbyPage, pupil.token)
    table.send("together", setup={"mode": "traditional"}, names=["", ""])
    table.send("resign", match=table.match)
    assert results(teacher) == {"Ana": (0, 0)}


def test_the_list_counts_past_200_games_and_costs_as_at_one():
    teacher, _, (pupil,) = class_of(["Ana"])
    connection = open_store().database._open_connection()
    costs = []
    for games in (1, 209):
        add_games(pupil.page.owner, games)
        teacher.page.state()
        steps = []
        connection.set_progress_handler(lambda steps=steps: steps.append(1), 1)
        (row,) = teacher.page.state()["pupils"]
        connection.set_progress_handler(None, 1)
        costs.append(len(steps))
    assert row["won"] + row["lost"] == 210 and costs[1] <= costs[0] * 1.1

    Progress(pupil.page.owner).note("new", Tally(when=time.time(), decisions=7, mistakes=[]))
    assert teacher.page.state()["pupils"][0]["decisions"] == row["decisions"] + 7


@pytest.mark.parametrize("notice", ["deleted", "removed"])
def test_a_pupil_is_told_why_they_are_in_the_class_no_more(notice):
    teacher, code, (pupil,) = class_of(["Ana"])
    assert Tab(ClassPage, pupil.token, query={"code": "ZZZZ"}).state["notice"] == "unknown"
    message = {"deleted": "delete", "removed": "remove"}[notice]
    teacher.send(message, code=code, pupil=pupil.page.owner.id)
    assert Tab(ClassPage, pupil.token).state["notice"] == notice


def test_a_new_code_keeps_the_pupils_and_admits_nobody_by_the_old():
    teacher, code, (pupil,) = class_of(["Ana"])
    teacher.send("change_code", code=code)
    pupil.send("look")
    assert pupil.state["class"] == teacher.state["class"] and not pupil.state["notice"]
    assert Tab(ClassPage).send("join", code=code, name="Beto")["code"] == "class.unknown"


def test_lessons_go_on_from_the_first_that_is_not_learned():
    _, _, (pupil,) = class_of(["Ana"])
    for name in ("sum", "replace"):
        pupil.page.owner.set(f"learned.{name}", True)
    pupil.send("look")
    assert pupil.state["lesson"] == "lone"
    assert Tab(LobbyPage, pupil.token).state["learned"] == ["replace", "sum"]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_pupil_of_version_2_starts_from_their_games_even_the_deleted(damaged, tmp_path):
    path = tmp_path / "store.sqlite3"
    shutil.copy(ROOT / "tests/samples/store-2.sqlite3", path)
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE seats SET hidden = 1 WHERE owner = 1")
        old.execute(
            "UPDATE matches SET finished = 1, updated = updated + 100, "
            "summary = json_set(summary, '$.winner', 1) WHERE game = 'cinco'"
        )
    store = Store(path)
    if damaged:
        store.database._mend()
    (pupil,) = store.classes.pupils(store.classes.named("D2Q0-BX91"))
    assert (pupil.name, pupil.won, pupil.lost) == ("A pupil", 0, 1)
    store.database.close()
