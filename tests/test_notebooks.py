import json
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient

import cinco
from cinco.game.scenes import READER
from cinco.stats import exact
from cinco.ui.notebook import cards, check
from cinco.ui.notebook.exercises import ANSWERS

ROOT = Path(__file__).parent.parent
ENGLISH, SPANISH = (sorted((ROOT / "notebooks" / code).glob("*.ipynb")) for code in ("en", "es"))


def cells_of(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


@pytest.mark.parametrize(("english", "spanish"), list(zip(ENGLISH, SPANISH, strict=True)))
def test_both_languages_have_the_same_code_and_no_outputs(english, spanish):
    for ours, theirs in zip(cells_of(english), cells_of(spanish), strict=True):
        assert ours["cell_type"] == theirs["cell_type"]
        assert not ours.get("outputs") and not theirs.get("outputs")
        source = "".join(ours["source"]).replace('start("en")', 'start("es")')
        assert (source == "".join(theirs["source"])) == (ours["cell_type"] == "code")


@pytest.fixture(scope="module")
def kernel():
    """One for all, since most of a notebook's time goes in imports."""
    manager = KernelManager(kernel_name="python3")
    manager.start_kernel(cwd=str(ROOT))
    yield manager
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("path", ENGLISH + SPANISH, ids=lambda path: path.stem)
def test_the_notebook_runs_and_draws(path, kernel):
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    NotebookClient(notebook, km=kernel, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("cinco-felt" in output.get("data", {}).get("text/html", "") for output in outputs)


def test_the_exercises_answers_are_the_engines():
    def scored(hands, action, **more):
        deal = cinco.Deal.arrange(hands, (10, 4, 11), **more)
        deal.play(cinco.Action(action))
        return deal.outcome.points[0]

    assert ANSWERS["lone"] == scored(([5], [9]), "call")
    assert ANSWERS["empty"] == scored(([6, 7], [9]), "steal", empties=(0, 2))
    assert ANSWERS["ways"] == exact.ways((1, 2, 2))
    grid = exact.approximation_grid().set_index(["sum", "rival_sum"])["result"]
    assert grid[ANSWERS["nearest"], 7] == "win"


@pytest.mark.parametrize(
    ("exercise", "answer", "right"),
    [
        ("sum", ..., None),
        ("sum", " 23 ", True),
        ("sum", 22, False),
        ("sum", "many", None),
        ("swap", cinco.Card(9, "copas"), True),
        ("safe", "NO", True),
        ("safe", "Sí", False),
        ("safe", False, True),
        ("value", "1,1", True),
        ("value", 0.5 + 1.2 - 0.6, True),
    ],
)
def test_an_answer_is_judged_and_explained(exercise, answer, right):
    verdict = check(exercise, answer)
    assert verdict.right is right
    assert (verdict.words in check(exercise, "?").words + check(exercise).words) == (right is None)


def test_a_view_draws_only_what_its_seat_sees(monkeypatch):
    monkeypatch.setattr(READER, "language", "es")
    deal = cinco.Deal.arrange(([1, 2], [7, 8]), (9, 10, 11), discards=[12])
    seen, whole = deal.view(0)._repr_html_(), deal._repr_html_()
    for rank in (1, 2, 7, 8, 9, 10, 11, 12):
        assert f'aria-label="{rank} de' in whole
        assert (f'aria-label="{rank} de' in seen) == (rank in (1, 2, 10, 12))
    assert "suma 15" in whole and "suma 15" not in seen
    assert cinco.Card(5, "oros")._repr_svg_() in cards([5])._repr_html_()
