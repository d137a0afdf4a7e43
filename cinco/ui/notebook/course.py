"""The two sets of notebooks to hand out, and a class's results. The teacher's is nbgrader's source.

The teacher's set is made from the pupils', so they cannot differ.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.core.extras import needing
from cinco.core.files import checked_path
from cinco.core.texts import LANGUAGES, text
from cinco.ui.notebook.exercises import ANSWERS

if TYPE_CHECKING:
    import pandas as pd

_PACKAGE = Path(__file__).parents[2]
_UNANSWERED = re.compile(r'check\("(\w+)", \.\.\.\)')
_COMMENT_WIDTH = 90


def course_folder() -> Path:
    """A wheel holds it inside the package, and a checkout beside it."""
    for folder in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks"):
        if any(folder.glob("??/*.ipynb")):
            return folder
    raise ValueError("The notebooks are missing. Install Cinco again.")


def pupils_set() -> Iterator[tuple[Path, bytes]]:
    """Each file's place, and its content."""
    for path in sorted(course_folder().glob("??/*.ipynb")):
        yield path.relative_to(course_folder()), path.read_bytes()


def teachers_set() -> Iterator[tuple[Path, bytes]]:
    """A course folder of nbgrader's for each language, with an assignment for each lesson."""
    kept = course_folder() / "teacher"
    for language in LANGUAGES:
        yield Path(language, "README.md"), (kept / f"{language}.md").read_bytes()
        yield Path(language, "nbgrader_config.py"), (kept / "nbgrader_config.py").read_bytes()
    for place, content in pupils_set():
        language, notebook = place.parent.name, json.loads(content)
        notebook["cells"] = [new for cell in notebook["cells"] for new in _solved(cell, language)]
        written = json.dumps(notebook, indent=1, ensure_ascii=False)
        yield Path(language, "source", place.stem, place.name), written.encode()


def results(course: str | PathLike[str] = ".") -> "pd.DataFrame":
    """A row for each pupil and a column of points for each exercise, after `nbgrader autograde`."""
    import pandas as pd

    path = checked_path("The course's folder", course) / "gradebook.db"
    if not path.is_file():
        raise ValueError(f"There is no {path}. Run `nbgrader autograde` in that folder first.")
    with needing("teach"):
        from nbgrader.api import Gradebook
    with Gradebook(f"sqlite:///{path}") as book:
        rows = [
            (pupil.id, notebook.name, grade.name, grade.score)
            for pupil in book.students
            for submission in pupil.submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        ]
    frame = pd.DataFrame(rows, columns=["pupil", "lesson", "exercise", "points"])
    table = frame.pivot_table("points", "pupil", ["lesson", "exercise"], aggfunc="sum")
    table["total", ""] = table.sum(axis=1)
    return table


def _solved(cell: Json, language: str) -> list[Json]:
    """An exercise becomes a cell with its solution and a graded one. Any other stays as it is."""
    found = _UNANSWERED.fullmatch("".join(cell["source"]))
    if not found:
        return [cell]
    name = found[1]
    why = textwrap.wrap(text("notebook", language, f"why.{name}"), _COMMENT_WIDTH)
    solution = [*(f"# {line}" for line in why), f"answer = {ANSWERS[name][0]!r}"]
    answering = "answer = ...", "### BEGIN SOLUTION", *solution, "### END SOLUTION"
    grading = "from cinco.ui.notebook import grade", "", f'grade("{name}")'
    return [
        _marked(cell, f"{name}-answer", (*answering, f'check("{name}", answer)'), solution=True),
        _marked(cell, name, grading, grade=True, locked=True, points=1),
    ]


def _marked(cell: Json, name: str, lines: tuple[str, ...], **marks: object) -> Json:
    plain = {"schema_version": 3, "grade": False, "locked": False, "solution": False, "task": False}
    metadata = {"nbgrader": plain | marks | {"grade_id": name}}
    return cell | {"id": name, "metadata": metadata, "source": "\n".join(lines)}
