"""A class's marks, from nbgrader's gradebook.

nbgrader gives 0 to whatever it could not mark. Here that is told apart from a wrong answer.
"""

import json
import logging
import math
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cinco.core.extras import requiring_extra
from cinco.core.files import checked_path
from cinco.ui.notebook.course import ANSWER_SUFFIX
from cinco.ui.notebook.pictures import course_text

if TYPE_CHECKING:
    import pandas as pd


class _Mark(NamedTuple):
    """A pupil's points for one exercise. They are NaN if a `fault` kept it from being marked."""

    pupil: str
    lesson: str
    exercise: str
    points: float
    fault: str


def results(course: str | PathLike[str] = ".") -> "pd.DataFrame":
    """Return a class's marks, once `nbgrader autograde` has marked its notebooks.

    Args:
        course: The course's folder, which holds nbgrader's `gradebook.db`.

    Returns:
        A row for each pupil, with a column of points for each lesson and exercise, and a `total`.
        What could not be marked is NaN, and so is that pupil's total. A column `unmarked` then
        says why, and so does a logged warning with the pupil's name.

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

    folder = checked_path("The course's folder", course)
    path = folder / "gradebook.db"
    if not path.is_file():
        raise ValueError(f"There is no {path}. Run `nbgrader autograde` in that folder first.")
    with requiring_extra("teach"):
        from nbgrader.api import Gradebook
    with Gradebook(f"sqlite:///{path}") as book:
        rows = [mark for assignment in book.assignments for mark in _marks_of(assignment, folder)]
    frame = pd.DataFrame(rows, columns=list(_Mark._fields))
    marks = frame.pivot(index="pupil", columns=["lesson", "exercise"], values="points")
    marks = marks.sort_index(axis="columns")
    marks["total", ""] = marks.sum(axis=1)

    faults = frame[frame["fault"] != ""].drop_duplicates(["pupil", "lesson", "fault"])
    for pupil, own in faults.groupby("pupil"):
        reasons = " ".join(own["lesson"] + ": " + own["fault"])
        marks.loc[pupil, ("total", "")] = math.nan
        marks.loc[pupil, ("unmarked", "")] = reasons
        logging.getLogger("cinco").warning(course_text("unmarked", pupil=pupil, reasons=reasons))
    return marks


def _marks_of(assignment: Any, folder: Path) -> Iterator[_Mark]:
    """Yield a mark for each exercise of each pupil who handed anything in for an assignment."""
    submissions = {each.student_id: each for each in assignment.submissions}
    handed_in = {path.parent.name for path in folder.glob(f"submitted/*/{assignment.name}")}
    for pupil in sorted(handed_in | set(submissions)):
        marked = submissions[pupil].notebooks if pupil in submissions else []
        grades = {(each.name, grade.name): grade for each in marked for grade in each.grades}
        for lesson in assignment.notebooks:
            place = Path(pupil, assignment.name, f"{lesson.name}.ipynb")
            faults = _faults_in(lesson, folder, place) if pupil in handed_in else {}
            for exercise in lesson.grade_cells:
                grade = grades.get((lesson.name, exercise.name))
                fault = faults.get(exercise.name, "")
                if grade and (grade.manual_score is not None or grade.auto_score):
                    fault = ""  # the teacher marked it, or it was solved in another cell
                elif not fault and (grade is None or grade.auto_score is None):
                    fault = course_text("unmarked.by_hand")
                points = math.nan if fault or not grade else grade.score
                yield _Mark(pupil, lesson.name, exercise.name, points, fault)


def _faults_in(lesson: Any, folder: Path, place: Path) -> dict[str, str]:
    """Return why each exercise of a handed-in notebook could not be marked, if it could not."""
    exercises = [cell.name for cell in lesson.grade_cells]
    if not (folder / "submitted" / place).is_file():
        return dict.fromkeys(exercises, course_text("unmarked.no_file", name=place.name))
    graded = folder / "autograded" / place
    if not graded.is_file():
        return dict.fromkeys(exercises, course_text("unmarked.not_run"))

    cells = json.loads(graded.read_bytes())["cells"]
    by_name = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in cells}
    answer_cells = {cell.name for cell in lesson.solution_cells}
    faults = {}
    for exercise in exercises:
        needed = {exercise} | ({exercise + ANSWER_SUFFIX} & answer_cells)
        outputs = by_name.get(exercise + ANSWER_SUFFIX, {}).get("outputs", ())
        if not needed <= by_name.keys():
            faults[exercise] = course_text("unmarked.no_cells")
        elif any(output["output_type"] == "error" for output in outputs):
            faults[exercise] = course_text("unmarked.error")
    return faults
