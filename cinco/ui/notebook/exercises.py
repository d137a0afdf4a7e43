"""Exercises: a wrong answer gets a nudge, then a hint, and the solution comes only when asked for.

The course's own have their texts in `notebook.po`, as `nudge.NAME`, `tip.NAME` and `why.NAME`.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from cinco.core.checks import brief, choose_by_name
from cinco.game.scenes import paper, say
from cinco.ui.notebook.answers import read_number, read_yes_or_no
from cinco.ui.notebook.pictures import answer_box, course_text

# The right answer, and how far from it an answer may be.
ANSWERS: dict[str, tuple[object, float]] = {
    "sum": (23, 0),
    "starter": (1, 0),
    "swap": (9, 0),
    "safe": (False, 0),
    "lone": (5, 0),
    "empty": (1, 0),
    "nearest": (3, 0),
    "ways": (24, 0),
    "five": ("23.4%", 0.005),
    "misses": (5, 0),
    "deals": (100, 0),
    "value": (1.1, 0),
    "mix": ("1/4", 0),
    "gain": (True, 0),
    "doubles": (True, 0),
    "lenient": (False, 0),
    "bayes": ("2/3", 0.005),
    "bluff": ("1/2", 0.005),
    "truco": ("3/39", 0.0005),
    "repay": (False, 0),
}
# Floats may differ by this much through rounding alone, whatever an exercise's tolerance.
_RELATIVE_ROUNDING = 1e-6
_ABSOLUTE_ROUNDING = 1e-12
_NEAR = 0.05  # of the right answer
_NEAR_IF_ROUNDED = 0.15  # likewise, for the right answer with too few digits
_MOST_DECIMALS = 6


class Texts(NamedTuple):
    """What a pupil is told after a first wrong answer, after later ones, and once it is solved."""

    nudge: str
    hint: str
    solution: str


@dataclass
class Exercise:
    """An exercise's right answer, and how the pupil has done at it since the notebook started."""

    answer: float | bool
    tolerance: float
    texts: Texts | None = None  # None for one of the course's, which follow the reader's language
    wrong: tuple[object, ...] = ()  # the different wrong answers so far
    solved: bool = False  # by the latest answer
    is_percentage: bool = False  # so that its % sign may be left out


@dataclass(frozen=True, repr=False)
class Verdict:
    """The reply to a pupil, which draws itself at the end of a cell."""

    right: bool | None  # None until there is an answer to judge
    words: str
    exercise: str = ""  # the one for which it offers a box to answer in

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        look = {True: "cinco-right", False: "cinco-wrong", None: ""}[self.right]
        sheet = paper(self.words, look=look)
        if not self.exercise or self.right:
            return sheet
        return answer_box(self.exercise, sheet, is_first_try=self.words == say("check.empty"))


_exercises: dict[str, Exercise] = {}


def exercise(
    name: str,
    answer: object,
    *,
    tolerance: float = 0,
    nudge: str = "",
    hint: str = "",
    solution: str = "",
) -> None:
    """Set an exercise of your own, for `check` to judge. It replaces any of the same name.

    Args:
        name: What `check`, `solution` and `grade` call it.
        answer: True or False, or a number, which may be a text such as "1/4" or "25%".
        tolerance: How far from that number a right answer may be.
        nudge: What the pupil is told after a first wrong answer.
        hint: What the pupil is told after later ones.
        solution: The explanation of the answer. By default it is the answer alone.

    Raises:
        ValueError: If the name is empty, the tolerance is negative, or the answer has no reading
            or more than one, as "1,500" has.

    Example:
        >>> from cinco.ui.notebook import check, exercise
        >>> exercise("fives", 4, nudge="Count the suits.")
        >>> check("fives", 5)
        Not 5. Count the suits.
    """
    if not (isinstance(name, str) and name.strip()):
        raise ValueError(f"An exercise needs a name, not {brief(name)}.")
    if not (isinstance(tolerance, int | float) and 0 <= tolerance < math.inf):
        raise ValueError(f"The tolerance must be a number from 0 up, not {brief(tolerance)}.")
    texts = Texts(str(nudge), str(hint), str(solution or answer))
    _exercises[name] = _set_exercise(answer, tolerance, texts)


def check(exercise: str, answer: object = ...) -> Verdict:
    """Judge a pupil's answer. A right one is explained; a wrong one gets a nudge, then a hint.

    In JupyterLab the verdict has a box to answer in, which writes the answer into the cell.

    Args:
        exercise: The exercise's name.
        answer: Yes or no in either language, or a number, which may be a text such as "3/4",
            "0,75" or "75 %". Left as `...`, it only gets a reminder to answer.

    Returns:
        A verdict with the `words` to show, and `right`, which is None if nothing could be judged.

    Raises:
        ValueError: If there is no such exercise.

    Example:
        >>> from cinco.ui.notebook import check
        >>> check("mix", "25 %").right
        True
        >>> check("mix", 0.5).right
        False
    """
    name, asked = _find(exercise)
    return replace(_judge(name, asked, answer), exercise=name)


def _judge(name: str, asked: Exercise, answer: object) -> Verdict:
    """Return the verdict on an answer, and note in `asked` how the pupil has done."""
    asked.solved = False
    texts = _texts_of(name, asked)
    if answer is ...:
        return Verdict(None, say("check.empty"))
    is_yes_or_no = isinstance(asked.answer, bool)
    readings = read_yes_or_no(answer) if is_yes_or_no else read_number(answer)
    if not readings:
        return Verdict(None, say("check.yes_or_no" if is_yes_or_no else "check.number"))
    as_percentages = [reading / 100 for reading in readings if reading > 1]
    if asked.is_percentage:
        readings += as_percentages

    asked.solved = any(_is_right(reading, asked) for reading in readings)
    if asked.solved:
        return Verdict(True, f"{say('check.right')} {texts.solution}")

    typed = brief(answer)
    if any(_is_rounded(reading, asked.answer) for reading in readings):
        return Verdict(False, course_text("near.digits", answer=typed))
    if 0 < asked.answer < 1 and any(_is_right(reading, asked) for reading in as_percentages):
        return Verdict(False, course_text("near.percent", answer=typed))

    # Running a cell again is no new try; but yes or no has only one wrong answer.
    if readings not in asked.wrong or is_yes_or_no:
        asked.wrong += (readings,)
    if len(asked.wrong) == 1:
        advice = texts.nudge
    else:
        how_to_give_up = say("check.ask", call=f"solution({name!r})")
        advice = f"{texts.hint} {how_to_give_up}"
    if any(math.isclose(reading, asked.answer, rel_tol=_NEAR) for reading in readings):
        refusal = course_text("near", answer=typed)
    else:
        refusal = say("check.wrong", answer=typed)
    return Verdict(False, f"{refusal} {advice.strip()}".strip())


def solution(exercise: str) -> Verdict:
    """Return an exercise's right answer with its explanation. That does not count as solving it.

    Args:
        exercise: The exercise's name.

    Raises:
        ValueError: If there is no such exercise.

    Example:
        >>> from cinco.ui.notebook import solution
        >>> solution("sum")
        A figure is worth its number, and suits never count: 2 + 10 + 11 = 23.
    """
    name, asked = _find(exercise)
    return Verdict(None, _texts_of(name, asked).solution)


def grade(exercise: str) -> None:
    """Fail unless the latest answer given to `check` was right, as nbgrader's graded cells must.

    Args:
        exercise: The exercise's name.

    Raises:
        AssertionError: If the exercise is not solved.
        ValueError: If there is no such exercise.

    Example:
        >>> from cinco.ui.notebook import check, grade
        >>> verdict = check("sum", 22)
        >>> grade("sum")
        Traceback (most recent call last):
        AssertionError: The exercise sum has no right answer yet.
        >>> verdict = check("sum", 23)
        >>> grade("sum")
    """
    name, asked = _find(exercise)
    if not asked.solved:
        raise AssertionError(say("check.unsolved", name=name))


def _find(exercise: str) -> tuple[str, Exercise]:
    """Return an exercise's exact name and its state. One of the course's is set on first use."""
    name = choose_by_name("exercise", exercise, {**ANSWERS, **_exercises})
    if name not in _exercises:
        answer, tolerance = ANSWERS[name]
        _exercises[name] = _set_exercise(answer, tolerance, None)
    return name, _exercises[name]


def _texts_of(name: str, asked: Exercise) -> Texts:
    if asked.texts:
        return asked.texts
    return Texts(nudge=say(f"nudge.{name}"), hint=say(f"tip.{name}"), solution=say(f"why.{name}"))


def _is_right(reading: float, asked: Exercise) -> bool:
    margin = asked.tolerance + _ABSOLUTE_ROUNDING
    return math.isclose(reading, asked.answer, rel_tol=_RELATIVE_ROUNDING, abs_tol=margin)


def _is_rounded(reading: float, right: float) -> bool:
    """Return whether a number is the right one, rounded up or down to too few digits."""
    if not math.isclose(reading, right, rel_tol=_NEAR_IF_ROUNDED):
        return False
    for decimals in range(_MOST_DECIMALS):
        if reading == round(reading, decimals):
            last_digit = 10.0**-decimals
            return abs(reading - right) < last_digit - _ABSOLUTE_ROUNDING
    return False


def _set_exercise(answer: object, tolerance: float, texts: Texts | None) -> Exercise:
    is_percentage = isinstance(answer, str) and "%" in answer
    return Exercise(_read_right_answer(answer), tolerance, texts, is_percentage=is_percentage)


def _read_right_answer(answer: object) -> float | bool:
    """Read the answer of whoever sets an exercise, which must have exactly one reading."""
    readings = read_yes_or_no(answer) or read_number(answer)
    if len(readings) != 1:
        raise ValueError(f"The answer must be one number, or True or False, not {brief(answer)}.")
    return readings[0]
