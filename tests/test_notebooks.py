"""The course: each lesson runs, and what its text says of a result is true."""

import ast
import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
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
from cinco.ui.notebook.live import LiveBoard
from tests.processes import ROOT, python

ENGLISH, SPANISH = (sorted((ROOT / "notebooks" / code).glob("*.ipynb")) for code in ("en", "es"))


def cells_of(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


@pytest.fixture(autouse=True)
def _no_tries_yet(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exercises, "_exercises", {})
    monkeypatch.setattr(notebook, "start", lambda language, plots=True: None)


def lesson(number):
    """Its names after its last cell, and as `shown` what each cell displayed."""
    names, shown = {}, []
    for cell in cells_of(ENGLISH[number - 1]):
        heading, *lines = cell["source"]
        if heading.startswith("%%writefile"):
            Path(heading.split()[1]).write_text("".join(lines))
        elif cell["cell_type"] == "code" and not heading.startswith("#"):
            *first, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(first, []), "cell", "exec"), names)
            if isinstance(last, ast.Expr):
                value = eval(ast.unparse(last), names)
                shown.append(value)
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
        assert ours["metadata"] == theirs["metadata"]
        if ours["cell_type"] == "code":
            assert code_without_words(ours) == code_without_words(theirs)
        else:
            assert ours["source"] != theirs["source"]


def code_without_words(cell):
    """A cell's syntax, with each position or line as it reads, and other texts left out."""
    tree = ast.parse("".join(line for line in cell["source"] if not line.startswith("%%")))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if node.value.startswith(("hand ", "mano ")):
                node.value = str(cinco.Position.parse(node.value))
            elif node.value.startswith(("up ", "centro ")):
                node.value = str(cinco.Line.parse(node.value))
            else:
                node.value = ""
    return ast.dump(tree)


def test_lesson_1_plays_first_and_each_small_board_shows_its_rule():
    def after(board, *moves):
        """The view after these moves, each a kind and any card's rank, and the rival's replies."""
        match = board.page.session.match
        for kind, rank in moves:
            legal = [each for each in match.view(0).legal_actions if each.kind == kind]
            fitting = (each for each in legal if each.slot in (None, 1))
            match.play(next(each for each in fitting if not rank or each.card.rank == rank))
            while match.view(0).to_move == 1:
                match.play(board.page.session.rival(match.view(1)))
        return match.view(0)

    shown = lesson(1).shown
    assert isinstance(shown[1], LiveBoard)
    boards = [each for each in shown if isinstance(each, LiveBoard)]
    _, discard, swap, twice, broken, safe, lone, empty, nearest, _ = boards
    call = ("call", None)
    assert after(discard, ("discard", 9), call).outcome.points == (2, 0)
    assert after(swap, ("replace", 9), call).outcome.points == (2, 0) and is_right("swap", 9)
    assert "discard" not in {each.kind for each in after(twice, ("discard", 11)).legal_actions}
    assert after(twice, ("pass", None), ("discard", 8), call).outcome.points == (2, 0)
    assert len(after(broken, ("discard", 9)).hand) == 1
    assert is_right("safe", len(after(safe, ("replace", 9)).hand) < 2)
    assert is_right("lone", after(lone, ("discard", 9), call).outcome.points[0])
    assert is_right("empty", after(empty, ("steal", None)).outcome.points[0])
    assert after(nearest, ("pass", None)).outcome.ending == "approximation"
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
    assert max(v.error for v in n.refined.actions) < min(v.error for v in n.risky.actions)
    assert n.worst["1"] < 0 == n.worst["0"] and is_right("mix", max(n.worst, key=n.worst.get))
    assert max(n.worst.values()) == 1.25 == -1 / 4 + 2 * 3 / 4
    reach = n.rarity.set_index("player")["estimate"]
    assert reach.pop("random") == pytest.approx(1 / 6, abs=0.02) and reach.max() < 0.001
    wins = where(n.late, measure="win_approximation").set_index("sum")["estimate"]
    assert wins[:"7–9"].min() > 0.75 and wins["15–19":].max() < 0.35


@pytest.mark.slow
def test_lesson_4():
    Path("class").mkdir()
    Path("class/ana.py").write_text("def player(view):\n    return view.legal_actions[0]")
    Path("class/beto.py").write_text("def player(view):\n    return 1 / 0")
    n = lesson(4)
    assert list(n.meeting.attrs["faults"]) == ["beto"]
    ratings = n.meeting.groupby("player")["rating"].first()
    assert ratings["cuervo"] > ratings["my_player"] > ratings["ana"]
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
    assert n.by_card[1] > where(study.battle_odds(), attackers=4, defenders=3)["chance"].item()
    strict, lenient = n.early.values()
    assert is_right("lenient", lenient > strict) and strict - lenient < 0.05


@pytest.mark.slow
def test_lesson_6():
    n = lesson(6)
    assert n.tiny[3] == Fraction(1, 2) and is_right("bluff", n.tiny[3])
    warier = n.bayes({True: 1, False: 3}, lambda five: 1 if five else Fraction(1, 6))
    assert is_right("bayes", warier[True])
    assert n.discarding[["1 4 6+", "2 3 6+"]].min() > 0.95 and (n.discarding > 0.3).sum() > 10
    assert n.before == pytest.approx(1 / 20, abs=0.007)
    assert n.after == pytest.approx(1 / 11, abs=0.01)
    assert n.really == pytest.approx(n.after, abs=0.02) and n.sums.total() > 3000
    drawn = n.posterior.set_index("hand")["estimate"]
    assert n.really == pytest.approx(drawn[["1 4", "2 3"]].sum(), abs=0.02)
    assert n.worths["0"] == 0 and max(n.worths, key=n.worths.get) not in ("0", "1")
    assert 0.02 < n.kept[5] < 0.5


@pytest.mark.slow
def test_his_hand_is_guessed_move_by_move_and_shown_only_at_the_end():
    game = notebook.guess_his_hand(seed=1)
    panel = game.__panel__()
    for moment in game.moments:
        assert len(moment.hand.split()) == moment.view.rival_cards
        offered = {button.label: button for button in panel[-1]}
        truth = offered.get(moment.hand, offered["Something else"])
        truth.clicks += 1
        truth.clicks += 1  # a second tap is no second guess
        assert "The truth comes at the end" in panel[-2].object
        panel[-1][0].clicks += 1
    assert f"You got {len(game.moments)} of {len(game.moments)}." in panel[0].object
    panel[-1][0].clicks += 1
    assert game.guesses == []


@pytest.mark.slow
def test_lesson_7():
    n = lesson(7)
    assert is_right("truco", exact.opening_chances(cinco.Rules(deck=40))["cut_ties"])
    assert n.fives[40] > n.fives[48] and n.usual.endings.loc["lone_five", "estimate"] < 0.1
    assert n.naive.endings["deals"].equals(n.usual.endings["deals"])
    assert n.duel.summary.loc["net", "lower"] > 0
    assert n.change.loc["lone_five", "lower"] > 0 and is_right("repay", False)


def search_path():
    return os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One for all, since most of a notebook's time goes in imports."""
    manager = KernelManager(kernel_name="python3")
    folder = tmp_path_factory.mktemp("lessons")
    manager.start_kernel(cwd=str(folder), env=os.environ | {"PYTHONPATH": search_path()})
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
    assert len(nbformat.writes(run)) < (1e6 if path == SPANISH[0] else 3e6)


@pytest.mark.slow
def test_cells_as_pupils_type_and_run_them_give_no_traceback(kernel):
    typed = ["0,67", "2 de 3", "66,7 %", "“2/3”", "dos tercios", "(1 + 1) / 3"]
    sources = [
        "%reset -f",
        "".join(cells_of(SPANISH[0])[1]["source"]),
        *(f'check("bayes", {answer})' for answer in typed),
        'check("safe", no)',
        'check("gain", sí)',
        'check("deals", 100,000)',
        "posterior",
    ]
    run = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    NotebookClient(run, km=kernel, allow_errors=True).execute()
    outputs = [output for cell in run.cells for output in cell.outputs]
    *right, wrong, early = (output["data"]["text/plain"] for output in outputs)
    assert [words.split()[0] for words in right] == ["¡Bien!"] * (len(typed) + 2)
    assert wrong.startswith("No es") and "«posterior»" in early


@pytest.mark.slow
@pytest.mark.parametrize(("path", "is_lesson"), [(SPANISH[0], True), (ROOT / "README.md", False)])
def test_only_a_lessons_kernel_forgives_a_skipped_first_cell(path, is_lesson):
    variables = {"PYTHONPATH": search_path(), "JPY_SESSION_NAME": str(path)}
    run = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell('check("sum", 2 de 3)')])
    NotebookClient(run, allow_errors=True).execute(env=os.environ | variables)
    shown = run.cells[0].outputs[0]
    assert (shown.output_type == "error") != is_lesson
    assert ("«check»" in shown.get("data", {}).get("text/plain", "")) == is_lesson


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
def test_the_pupils_set_is_marked_and_what_cannot_be_is_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PYTHONPATH", search_path())
    name = "1-learn-cinco"

    def nbgrader(*arguments, check=True):
        command = sys.executable, "-m", "nbgrader", *arguments
        subprocess.run(command, cwd=course, check=check, capture_output=True)

    def hand_in(pupil, text, file=f"{name}.ipynb"):
        folder = course / "submitted" / pupil / name
        folder.mkdir(parents=True)
        (folder / file).write_text(text, "utf-8")

    def answered(keep=lambda cell: True, **answers):
        copy = nbformat.read(tmp_path / f"pupils/en/{name}.ipynb", 4)
        for cell in copy.cells:
            for exercise, answer in answers.items():
                cell.source = cell.source.replace(f'"{exercise}", ...', f'"{exercise}", {answer}')
        copy.cells = list(filter(keep, copy.cells))
        return nbformat.writes(copy)

    def without_boards(cell):
        return "board(" not in cell.source

    python("-m", "cinco", "notebooks", tmp_path / "pupils")
    python("-m", "cinco", "notebooks", tmp_path / "teacher", "--teacher")
    course = tmp_path / "teacher/en"
    nbgrader("generate_assignment", name)
    released = nbformat.read(course / f"release/{name}/{name}.ipynb", 4)
    pupils = nbformat.reads(answered(), 4)
    assert [each.source.strip() for each in released.cells] == [c.source for c in pupils.cells]

    right = {"sum": 23, "starter": 1, "swap": 9, "safe": "no", "lone": 5, "empty": 1, "nearest": 3}
    hand_in("ana", answered(**right))
    hand_in("beto", answered(without_boards, sum=22, swap="the 9"))
    hand_in("no-cells", answered(lambda cell: cell.cell_type == "markdown"))
    hand_in("no-start", answered(lambda cell: "nbgrader" in cell.metadata, **right))
    hand_in("renamed", answered(**right), "Copy of it.ipynb")
    hand_in("torn", answered(**right)[:500])
    nbgrader("autograde", name, check=False)
    hand_in("late", answered(**right))

    marks = notebook.results(course)
    assert marks["total"].dropna().to_dict() == {"ana": 7, "beto": 1}
    assert marks[name].loc["beto", ["sum", "swap"]].tolist() == [0, 1]
    unmarked = marks["unmarked"].dropna()
    assert list(unmarked.index) == ["late", "no-cells", "no-start", "renamed", "torn"]
    assert marks[name].loc[unmarked.index].isna().all(axis=None)
    assert f"{name}.ipynb" in unmarked["renamed"] and "no-start could not be" in caplog.text
    nbgrader("export")
    assert "\ntorn,,,,,,,,," in (course / "grades.csv").read_text("utf-8")
