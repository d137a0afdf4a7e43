"""The course: each lesson runs, and what its text says of a result is true."""

import ast
import json
import os
import re
import subprocess
import sys
import sysconfig
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient

import cinco
from cinco.cousins.stats import study
from cinco.game.scenes import READER
from cinco.stats import exact
from cinco.stats.estimates import where
from cinco.ui import notebook
from cinco.ui.notebook import cards, check, exercises
from cinco.ui.notebook.course import teachers_set
from tests.processes import ROOT, python

ENGLISH, SPANISH = (sorted((ROOT / "notebooks" / code).glob("*.ipynb")) for code in ("en", "es"))


def cells_of(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


@pytest.fixture(autouse=True)
def _no_tries_yet(monkeypatch):
    monkeypatch.setattr(exercises, "_exercises", {})
    monkeypatch.setattr(notebook, "start", lambda language: None)


def lesson(number):
    """Its names after its last cell, and as `shown` what each cell displayed."""
    names, shown = {}, []
    for cell in cells_of(ENGLISH[number - 1]):
        if cell["cell_type"] == "code":
            *first, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(first, []), "cell", "exec"), names)
            if isinstance(last, ast.Expr):
                value = eval(ast.unparse(last), names)
                shown.append(getattr(value, "_repr_html_", lambda value=value: value)() or value)
            else:
                exec(ast.unparse(last), names)
    return SimpleNamespace(**names, shown=shown)


def is_right(exercise, answer):
    return check(exercise, answer).right


@pytest.mark.parametrize(("english", "spanish"), list(zip(ENGLISH, SPANISH, strict=True)))
def test_both_languages_have_the_same_code_and_no_outputs(english, spanish):
    for ours, theirs in zip(cells_of(english), cells_of(spanish), strict=True):
        assert ours["cell_type"] == theirs["cell_type"]
        assert not ours.get("outputs") and not theirs.get("outputs")
        source = "".join(ours["source"]).replace('"en"', '"es"')
        assert (source == "".join(theirs["source"])) == (ours["cell_type"] == "code")


def test_lesson_1_shows_the_rules_as_the_engine_has_them():
    def scored(hands, action, **more):
        deal = cinco.Deal.arrange(hands, (10, 4, 11), **more)
        deal.play(cinco.Action(action))
        return deal.outcome.points[0]

    shown = lesson(1).shown
    assert ["draw", "pass", "replace", "steal"] in shown
    told = " ".join(each for each in shown if isinstance(each, str))
    assert "Sum of 5: seat 0 scores 2" in told and "Lone 5: seat 0 scores 5" in told
    assert is_right("lone", scored(([5], [9]), "call"))
    assert is_right("empty", scored(([6, 7], [9]), "steal", empties=(0, 2)))
    grid = exact.approximation_grid().set_index(["sum", "rival_sum"])["result"]
    assert is_right("nearest", 3 if grid[3, 7] == "win" else 7)


@pytest.mark.slow
def test_lesson_2():
    n = lesson(2)
    assert {hand for hand in n.hands if sum(hand) == 5} == {(1, 1, 3), (1, 2, 2)}
    assert is_right("ways", n.hands.count((1, 2, 2))) and n.hands.count((1, 1, 3)) == 24
    assert n.chance(lambda hand: 5 in hand) == Fraction(1013, 4324)
    assert is_right("five", Fraction(1013, 4324)) and n.chance(lambda hand: sum(hand) > 10) > 0.9
    assert abs(n.fives.mean() - n.counted) < 2 * n.fives.sem()
    assert n.edge["estimate"].iloc[-1] == pytest.approx(0.3, abs=0.03)
    assert n.edge["error"].iloc[1] / n.edge["error"].iloc[3] == pytest.approx(10, rel=0.1)
    assert 2 <= len(n.missed) <= 10
    above = n.ranking["hand"][: n.ranking["estimate"].diff().idxmin()]
    pairs = ({"1", "4"}, {"2", "3"})
    others = [hand for hand in above if not any(pair <= set(hand.split("·")) for pair in pairs)]
    assert others == ["5·5·5"]


def test_lesson_3():
    n = lesson(3)
    best, *others = n.safe.actions
    assert (best.action.kind, best.action.card.rank, best.value > 4.5) == ("discard", 9, True)
    assert all(other.value < 2 and not other.about_as_good for other in others)
    assert n.safe._repr_html_().count(" ★</td>") == 1
    assert next(v.value for v in n.risky.actions if v.action == best.action) < 1
    first, second, *_ = n.risky.actions
    assert first.value - second.value < 2 * (first.error + second.error)
    assert max(value.error for value in n.refined.actions) < 0.1
    assert n.worst["1"] < 0 == n.worst["0"] and is_right("mix", max(n.worst, key=n.worst.get))
    assert max(n.worst.values()) == 1.25 == -1 / 4 + 2 * 3 / 4
    reach = n.rarity.set_index("player")["estimate"]
    assert reach.pop("random") == pytest.approx(1 / 6, abs=0.02) and reach.max() < 0.001
    wins = where(n.late, measure="win_approximation").set_index("sum")["estimate"]
    assert wins[:"7–9"].min() > 0.75 and wins["15–19":].max() < 0.35


@pytest.mark.slow
def test_lesson_4():
    n = lesson(4)
    runs = list(n.steps.values())
    assert n.first.net < -1
    for old, new in pairwise(runs):
        assert n.gain(new, old).loc["net", "lower"] > 0
    assert is_right("gain", n.gain(n.third, n.second).loc["net", "lower"] > 0)
    assert notebook.board(n.mine, name="Bot").page.still()["rival_name"] == "Bot"
    assert notebook.board(n.call).page.still()["rival_name"] == "call"


def test_lesson_5():
    n = lesson(5)
    assert sum(matching == 1 for matching, _ in n.results) > 216 / 2
    assert n.clashes.most_common(1)[0][0] == 2 == n.losses((1, 6), (2, 1))
    plain, carded = (study.bluffing(3, 3, p).set_index(["habit", "dice"])["chance"] for p in (0, 2))
    singles, doubles, triples = (
        [d for d in plain["bluff"].index if d.count("·") == k] for k in range(3)
    )
    assert plain["bluff"][["3", "4", "5"]].min() > 0.9
    assert plain["bluff"][doubles + triples].max() < 0.05
    doubt = plain["challenge"]
    assert doubt[singles].max() < doubt[doubles].min() < doubt[doubles].max() < doubt[triples].min()
    assert is_right("doubles", (carded["challenge"][doubles] > doubt[doubles]).all())
    by_card = next(
        each for each in n.shown if isinstance(each, dict) and 3 in each and 0.5 < each[0] < 1
    )
    assert by_card[1] > where(study.battle_odds(), attackers=4, defenders=3)["chance"].item()
    strict, lenient = next(each for each in n.shown if isinstance(each, list))
    assert is_right("lenient", lenient > strict) and strict - lenient < 0.05


def test_lesson_6():
    n = lesson(6)
    assert n.tiny[3] == Fraction(1, 2) and is_right("bluff", n.tiny[3])
    warier = n.bayes({True: 1, False: 3}, lambda five: 1 if five else Fraction(1, 6))
    assert is_right("bayes", warier[True]) and n.unseen.total() == 43
    assert n.five(n.after) / n.five(n.pairs) == pytest.approx(3, abs=0.5)
    assert n.five(n.after) == pytest.approx(0.1, abs=0.02)
    assert min(map(n.discards_the_rey, [(1, 4), (2, 3)])) > 0.99
    others = {pair: ways for pair, ways in n.pairs.items() if sum(pair) != 5}
    thrown = sum(ways * n.discards_the_rey(pair) for pair, ways in others.items())
    assert thrown / sum(others.values()) > 0.25
    assert n.filtered == pytest.approx(n.five(n.after), abs=0.02)
    assert n.worths["0"] == 0 and max(n.worths, key=n.worths.get) not in ("0", "1")
    assert 0.02 < n.lone_fives < 0.5


@pytest.mark.slow
def test_lesson_7():
    n = lesson(7)
    assert is_right("truco", exact.opening_chances(cinco.Rules(deck=40))["cut_ties"])
    assert n.fives[40] > n.fives[48] and n.usual.endings.loc["lone_five", "estimate"] < 0.1
    assert n.naive.endings["deals"].equals(n.usual.endings["deals"])
    assert n.duel.summary.loc["net", "lower"] > 0
    assert n.change.loc["lone_five", "lower"] > 0 and is_right("repay", False)


@pytest.fixture(scope="module")
def kernel():
    """One for all, since most of a notebook's time goes in imports."""
    manager = KernelManager(kernel_name="python3")
    manager.start_kernel(cwd=str(ROOT))
    yield manager
    manager.shutdown_kernel(now=True)


@pytest.mark.slow
@pytest.mark.parametrize("path", SPANISH, ids=lambda path: path.stem)
def test_the_notebook_runs_and_draws_in_jupyter(path, kernel):
    run = nbformat.read(path, 4)
    run.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    NotebookClient(run, km=kernel, timeout=600).execute()
    outputs = [output for cell in run.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("cinco-felt" in output.get("data", {}).get("text/html", "") for output in outputs)


def test_a_view_draws_only_what_its_seat_sees(monkeypatch):
    monkeypatch.setattr(READER, "language", "es")
    deal = cinco.Deal.arrange(([1, 2], [7, 8]), (9, 10, 11), discards=[12])
    seen, whole = deal.view(0)._repr_html_(), deal._repr_html_()
    for rank in (1, 2, 7, 8, 9, 10, 11, 12):
        assert f'aria-label="{rank} de' in whole
        assert (f'aria-label="{rank} de' in seen) == (rank in (1, 2, 10, 12))
    assert "suma 15" in whole and "suma 15" not in seen
    assert cinco.Card(5, "oros")._repr_svg_() in cards([5])._repr_html_()


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_teachers_page_has_every_solution_and_its_example_runs(language):
    page = (ROOT / f"notebooks/teacher/{language}.md").read_text("utf-8")
    stated = dict(
        re.findall(
            r"`(\w+)` ([\w.,/ %]+?)(?=, `| \|)", page.partition("\n\n| ")[2].partition("\n\n")[0]
        )
    )
    asked = [
        name for path in ENGLISH for name in re.findall(r'check\(\\"(\w+)', path.read_text("utf-8"))
    ]
    assert list(stated) == asked and set(asked) == set(exercises.ANSWERS)
    assert all(is_right(*solved) for solved in stated.items())
    *setting, checking = re.search(r"```python\n(.*?)\n```", page, re.S)[1].splitlines()
    exec("\n".join(setting), names := {})
    assert eval(checking, names).right


def test_the_two_sets_are_kept_apart(tmp_path):
    python("-m", "cinco", "notebooks", tmp_path)
    assert not any("SOLUTION" in path.read_text("utf-8") for path in tmp_path.rglob("*.*"))
    assert len(list(tmp_path.rglob("*.*"))) == len(ENGLISH + SPANISH)
    refused = python("-m", "cinco", "notebooks", tmp_path, "--teacher", check=False)
    assert refused.returncode == 2 and "a folder of their own" in refused.stderr
    for place, content in teachers_set():
        if place.suffix == ".ipynb":
            nbformat.validate(solved := nbformat.reads(content.decode(), 4))
            for cell in (cell for cell in solved.cells if "nbgrader" in cell.metadata):
                exec(cell.source, {"check": check})  # a graded cell fails unless it was solved


@pytest.mark.slow
def test_nbgrader_marks_a_class_into_one_table(tmp_path, monkeypatch):
    # As in an activated environment: nbgrader looks for alembic on the PATH.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def nbgrader(*arguments):
        command = sys.executable, "-m", "nbgrader", *arguments, "1-learn-cinco"
        subprocess.run(command, cwd=course, check=True, capture_output=True)

    python("-m", "cinco", "notebooks", tmp_path, "--teacher")
    course = tmp_path / "en"
    nbgrader("generate_assignment")
    released = (course / "release/1-learn-cinco/1-learn-cinco.ipynb").read_text("utf-8")
    assert "answer = 23" not in released and "= 23." not in released
    for pupil, answer in (("ana", "23"), ("beto", "9")):
        folder = course / "submitted" / pupil / "1-learn-cinco"
        folder.mkdir(parents=True)
        (folder / "1-learn-cinco.ipynb").write_text(
            released.replace("answer = ...", f"answer = {answer}"), "utf-8"
        )
    nbgrader("autograde")
    marks = notebook.results(course)
    assert marks["1-learn-cinco"][["sum", "swap"]].to_dict("list") == {
        "sum": [1, 0],
        "swap": [0, 1],
    }
    assert marks["total"].to_dict() == {"ana": 1, "beto": 1}
