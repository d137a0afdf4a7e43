"""A class of thirty, message by message."""

import csv
import io
import json
import random

import pytest

from cinco.store import open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.classroom.page import ClassPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.queue import review_queue
from tests.pairs import class_of, rows, step
from tests.tabs import Tab

NAMES = ["=1+1", '<b>"Ñu"; é', *(f"Pupil {number}" for number in range(28))]
TEACHERS_MESSAGES = (
    "show",
    "download",
    "pair",
    "remove",
    "delete",
    "link",
    "change_code",
    "help_return",
)


@pytest.mark.slow
def test_a_class_of_thirty_learns_plays_and_is_reported():
    teacher, code, pupils = class_of(NAMES)
    for pupil in pupils[:21]:
        pupil.send("beat", visible=True)
    learner = Tab(LobbyPage, pupils[0].token)
    learner.send("lesson", name="sum")
    while learner.state["table"]["phase"] != "over":
        learner.send("play", **(learner.state["table"]["lesson"]["expected"] or {"kind": "done"}))
    solver = Tab(PuzzlePage, pupils[0].token)
    for puzzle, result in zip(
        solver.send("puzzles")["value"], ("first_try", "failed"), strict=False
    ):
        solver.send("attempt", key=puzzle["text"], result=result)
    assert sum(row["here"] for row in rows(teacher).values()) == 21
    assert [rows(teacher)["=1+1"][name] for name in ("lessons", "puzzles")] == [1, 1]

    for pupil in pupils:
        pupil.send("beat", visible=True)
    teacher.send("pair", code=code)
    tables = {}
    for pupil in pupils:
        pupil.send("look")
        tab = Tab(LobbyPage, pupil.token, pupil.state["match"])
        tables.setdefault(tab.match, {})[tab.state["company"]["seat"]] = tab
    assert len(tables) == 15
    choices = random.Random(1)
    for seats in list(tables.values())[:2]:
        for _ in range(20):
            step((seats[0], seats[1]), choices)
    for id, seats in tables.items():
        seats[1].send("resign", match=id)
    review_queue(least_age=0)
    assert sum(row["decisions"] > 0 for row in rows(teacher).values()) == 4
    assert {(row["won"], row["lost"]) for row in rows(teacher).values()} == {(1, 0), (0, 1)}
    (motive, times), *_ = teacher.state["mistakes"]

    text = teacher.send("download", code=code)["value"]["text"]
    sheet = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [row["Name"] for row in sheet] == ["'=1+1", *NAMES[1:]]
    assert (
        sum(int(row[f"Mistakes: {teacher.page.text(f'theme.{motive}')}"]) for row in sheet) == times
    )
    assert "Pupil" not in json.dumps([f for f in pupils[0].received if "friend" not in str(f)])


def test_only_the_teacher_reads_or_changes_the_class():
    teacher, code, (pupil, other) = class_of(["Ana", "Beto"])
    asked = {"code": code, "pupil": other.page.owner.id, "here": "http://tavern.test/class"}
    for tab in (pupil, Tab(ClassPage, query={"code": code})):
        for message in TEACHERS_MESSAGES:
            assert tab.send(message, **asked)["code"] == "class.unknown"
        assert tab.state and "Beto" not in json.dumps(tab.received)
    assert list(rows(teacher)) == ["Ana", "Beto"]


def test_what_cannot_join_is_told_why(monkeypatch):
    monkeypatch.setattr("cinco.store.classes.MAX_PUPILS", 2)
    teacher, code, _ = class_of(["Ana"])
    tab = Tab(ClassPage)
    tries = (("ZZZZ-ZZZZ", "Eva"), (code, " \u200b"), (code, "ANA"), (code, "Eva"))
    told = [tab.send("join", code=typed, name=name).get("code") for typed, name in tries]
    assert told == ["class.unknown", "class.needs_name", "name_taken", None]
    assert Tab(ClassPage).send("join", code=code, name="Leo")["code"] == "class_full"
    assert teacher.send("join", code=code, name="Me")["code"] == "class.own"


def test_the_odd_one_plays_el_cuervo_and_leaving_or_deleting_takes_every_name():
    teacher, code, pupils = class_of(["Anabella", "Bernardo", "Celestina"])
    for arrivals in (pupils[:2], pupils[2:]):
        for pupil in arrivals:
            pupil.send("beat", visible=True)
        teacher.send("pair", code=code)
    friends = [row["table"]["friend"] for row in rows(teacher).values()]
    assert friends == ["Bernardo", "Anabella", None]
    pupils[2].send("look")
    assert (
        Tab(LobbyPage, pupils[2].token, pupils[2].state["match"]).state["table"]["phase"] == "turn"
    )
    pupils[0].send("leave")
    assert list(rows(teacher)) == ["Bernardo", "Celestina"]
    teacher.send("delete", code=code)
    pupils[1].send("look")
    assert pupils[1].state["notice"] == "deleted" and teacher.state["teaching"] == []
    dump = "\n".join(open_store().database._open_connection().iterdump())
    assert not any(word in dump for word in ("Anabella", "Bernardo", "Celestina", "5.º B", code))
    assert Tab(LobbyPage, pupils[1].token).state["unfinished"]
