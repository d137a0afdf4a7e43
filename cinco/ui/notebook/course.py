"""The sets of files to hand out.

The pupils' set is the notebooks as they are, with the cells by which nbgrader marks them. The
teacher's set is a course for nbgrader. It is made from the pupils' by adding each solution and
hidden test, so the two cannot differ in anything else.
"""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES, text
from cinco.ui.notebook.exercises import ANSWERS

ANSWER_SUFFIX = "-answer"  # after an exercise's name, it names the cell in which pupils answer

_PACKAGE = Path(__file__).parents[2]
_COMMENT_WIDTH = 90
_LESSONS = "??/*.ipynb"  # each is in a folder named by its language's two letters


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
        notebook["cells"] = [_teachers_cell(cell, language) for cell in notebook["cells"]]
        solved = json.dumps(notebook, indent=1, ensure_ascii=False)
        yield Path(language, "source", path.stem, path.name), solved.encode()


def hub_set() -> Iterator[tuple[Path, bytes]]:
    """Yield the relative path and the content of each file that a JupyterHub needs."""
    folder = course_folder() / "teacher" / "hub"
    for path in sorted([*folder.glob("*.py"), *folder.glob("labconfig/*.json")]):
        yield path.relative_to(folder), path.read_bytes()
    yield from pupils_set()


def _teachers_cell(cell: Json, language: str) -> Json:
    """Return a cell with what nbgrader takes out for the pupils: a solution, or a hidden test."""
    marking = cell["metadata"].get("nbgrader")
    if not marking:
        return cell
    name = marking["grade_id"].removesuffix(ANSWER_SUFFIX)
    if marking["solution"]:
        answer, _ = ANSWERS[name]
        explanation = textwrap.wrap(text("notebook", language, f"why.{name}"), _COMMENT_WIDTH)
        added = [
            "### BEGIN SOLUTION",
            *(f"# {line}" for line in explanation),
            f'check("{name}", {answer!r})',
            "### END SOLUTION",
        ]
    else:
        added = [
            "### BEGIN HIDDEN TESTS",
            "from cinco.ui.notebook import grade",
            "",
            f'grade("{name}")',
            "### END HIDDEN TESTS",
        ]
    return cell | {"source": "\n".join(["".join(cell["source"]), *added])}
