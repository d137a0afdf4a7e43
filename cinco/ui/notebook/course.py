"""The two sets of notebooks to hand out, and a class's results.

The pupils' set is the notebooks as they are. The teacher's set is a course for nbgrader. It is made
from the pupils' by solving each exercise, so the two cannot differ in anything else.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.core.extras import requiring_extra
from cinco.core.files import checked_path
from cinco.core.texts import LANGUAGES, text
from cinco.ui.notebook.exercises import ANSWERS

if TYPE_CHECKING:
    import pandas as pd

_PACKAGE = Path(__file__).parents[2]
_UNANSWERED = re.compile(r'check\("(\w+)", \.\.\.\)')
_COMMENT_WIDTH = 90
_LESSONS = "??/*.ipynb"  # each is in a folder named by its language's two letters
_NBGRADER_DEFAULTS = {
    "schema_version": 3,
    "grade": False,
    "locked": False,
    "solution": False,
    "task": False,
}


def course_folder() -> Path:
    """Return the notebooks' folder: inside the package in a wheel, and beside it in a checkout."""
    for folder in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks"):
        if any(folder.glob(_LESSONS)):
            return folder
    raise ValueError("The notebooks are missing. Install Cinco again.")


def pupils_set() -> Iterator[tuple[Path, bytes]]:
    """Yield the relative path and the content of each lesson, in every language."""
    folder = course_folder()
    for path in sorted(folder.glob(_LESSONS)):
        yield path.relative_to(folder), path.read_bytes()


def teachers_set() -> Iterator[tuple[Path, bytes]]:
    """Yield the relative path and the content of each file of the teacher's set.

    Each language is a course folder of nbgrader's, with an assignment for each lesson.
    """
    teacher = course_folder() / "teacher"
    for language in LANGUAGES:
        yield Path(language, "README.md"), (teacher / f"{language}.md").read_bytes()
        yield Path(language, "nbgrader_config.py"), (teacher / "nbgrader_config.py").read_bytes()
    for path, content in pupils_set():
        language = path.parent.name
        notebook = json.loads(content)
        cells = []
        for cell in notebook["cells"]:
            cells += _teachers_cells(cell, language)
        notebook["cells"] = cells
        solved = json.dumps(notebook, indent=1, ensure_ascii=False)
        yield Path(language, "source", path.stem, path.name), solved.encode()


def results(course: str | PathLike[str] = ".") -> "pd.DataFrame":
    """Return a class's marks, once `nbgrader autograde` has marked its notebooks.

    Args:
        course: The course's folder, which holds nbgrader's `gradebook.db`.

    Returns:
        A row for each pupil, with a column of points for each lesson and exercise, and a `total`.

    Raises:
        ValueError: If the folder has no gradebook.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> from nbgrader.api import Gradebook
        >>> from cinco.ui.notebook import results
        >>> with TemporaryDirectory() as course:
        ...     with Gradebook(f"sqlite:///{course}/gradebook.db") as book:  # as nbgrader fills it
        ...         _ = book.add_student("ana")
        ...         _ = book.add_assignment("rules")
        ...         _ = book.add_notebook("rules", "rules")
        ...         _ = book.add_grade_cell("sum", "rules", "rules", max_score=1, cell_type="code")
        ...         book.add_submission("rules", "ana").notebooks[0].grades[0].auto_score = 1
        ...         book.db.commit()
        ...     results(course)["total"].to_dict()
        {'ana': 1.0}
    """
    import pandas as pd

    path = checked_path("The course's folder", course) / "gradebook.db"
    if not path.is_file():
        raise ValueError(f"There is no {path}. Run `nbgrader autograde` in that folder first.")
    with requiring_extra("teach"):
        from nbgrader.api import Gradebook
    rows = []
    with Gradebook(f"sqlite:///{path}") as book:
        for pupil in book.students:
            for submission in pupil.submissions:
                for notebook in submission.notebooks:
                    for grade in notebook.grades:
                        rows.append((pupil.id, notebook.name, grade.name, grade.score))
    frame = pd.DataFrame(rows, columns=["pupil", "lesson", "exercise", "points"])
    marks = frame.pivot_table("points", "pupil", ["lesson", "exercise"], aggfunc="sum")
    marks["total", ""] = marks.sum(axis=1)
    return marks


def _teachers_cells(cell: Json, language: str) -> list[Json]:
    """Turn an exercise into a cell with its solution and a graded one. Keep any other as it is."""
    exercise = _UNANSWERED.fullmatch("".join(cell["source"]))
    if not exercise:
        return [cell]
    name = exercise[1]
    answer, _ = ANSWERS[name]
    explanation = textwrap.wrap(text("notebook", language, f"why.{name}"), _COMMENT_WIDTH)
    answering = [
        "answer = ...",
        "### BEGIN SOLUTION",
        *(f"# {line}" for line in explanation),
        f"answer = {answer!r}",
        "### END SOLUTION",
        f'check("{name}", answer)',
    ]
    grading = ["from cinco.ui.notebook import grade", "", f'grade("{name}")']
    return [
        _nbgrader_cell(cell, f"{name}-answer", answering, solution=True),
        _nbgrader_cell(cell, name, grading, grade=True, locked=True, points=1),
    ]


def _nbgrader_cell(cell: Json, name: str, lines: list[str], **settings: object) -> Json:
    """Return a copy of a cell with this name and source, and with nbgrader's metadata."""
    metadata = {"nbgrader": _NBGRADER_DEFAULTS | settings | {"grade_id": name}}
    return cell | {"id": name, "metadata": metadata, "source": "\n".join(lines)}
