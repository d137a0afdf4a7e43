"""Exercises: a wrong answer gets a nudge, then a hint, and the solution comes only when asked for.

The course's own have their texts in `notebook.po`, as `nudge.NAME`, `tip.NAME` and `why.NAME`.
"""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cinco.core.checks import brief, named
from cinco.game.scenes import paper, say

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
_YES, _NO = ("yes", "y", "si", "s", "true"), ("no", "n", "false")
_NUMBER = re.compile(r"([+-]?[\d.,]{1,40}(?:e[+-]?\d{1,2})?)(?:/([\d.,]{1,40}))?(%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")


class Texts(NamedTuple):
    nudge: str
    hint: str
    solution: str


@dataclass
class Exercise:
    answer: float | bool
    tolerance: float
    texts: Texts | None = None  # None for one of the course's, which follow the reader's language
    wrong: tuple[object, ...] = ()  # the different wrong answers so far
    solved: bool = False  # by the latest answer


@dataclass(frozen=True, repr=False)
class Verdict:
    right: bool | None  # None until there is an answer to judge
    words: str

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        look = {True: "cinco-right", False: "cinco-wrong", None: ""}[self.right]
        return paper(self.words, look=look)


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
    """Set one of your own, for `check`. The answer is a number, or True or False."""
    if not (isinstance(name, str) and name.strip()):
        raise ValueError(f"An exercise needs a name, not {brief(name)}.")
    if not (isinstance(tolerance, int | float) and 0 <= tolerance < math.inf):
        raise ValueError(f"The tolerance must be a number from 0 up, not {brief(tolerance)}.")
    texts = Texts(str(nudge), str(hint), str(solution or answer))
    _exercises[name] = Exercise(_right_answer(answer), tolerance, texts)


def check(exercise: str, answer: object = ...) -> Verdict:
    """Judge the reader's answer. Only a right one is explained."""
    name, asked = _find(exercise)
    asked.solved, texts = False, _texts(name, asked)
    if answer is ...:
        return Verdict(None, say("check.empty"))
    yes_or_no = isinstance(asked.answer, bool)
    readings = _truths(answer) if yes_or_no else _numbers(answer)
    if not readings:
        return Verdict(None, say("check.yes_or_no" if yes_or_no else "check.number"))
    margin = asked.tolerance + 1e-12
    asked.solved = any(
        math.isclose(each, asked.answer, rel_tol=1e-6, abs_tol=margin) for each in readings
    )
    if asked.solved:
        return Verdict(True, f"{say('check.right')} {texts.solution}")
    # Running a cell again is no new try; but yes or no has only one wrong answer.
    if readings not in asked.wrong or yes_or_no:
        asked.wrong += (readings,)
    later = f"{texts.hint} {say('check.ask', call=f'solution({name!r})')}"
    advice = texts.nudge if len(asked.wrong) == 1 else later
    return Verdict(False, f"{say('check.wrong', answer=brief(answer))} {advice.strip()}".strip())


def solution(exercise: str) -> Verdict:
    """The right answer, explained."""
    return Verdict(None, _texts(*_find(exercise)).solution)


def grade(exercise: str) -> None:
    """For a graded cell of nbgrader's: fails unless the latest answer checked was right."""
    name, asked = _find(exercise)
    if not asked.solved:
        raise AssertionError(say("check.unsolved", name=name))


def _find(exercise: str) -> tuple[str, Exercise]:
    name = named("exercise", exercise, {**ANSWERS, **_exercises})
    if name not in _exercises:
        answer, tolerance = ANSWERS[name]
        _exercises[name] = Exercise(_right_answer(answer), tolerance)
    return name, _exercises[name]


def _texts(name: str, asked: Exercise) -> Texts:
    return asked.texts or Texts(*(say(f"{kind}.{name}") for kind in ("nudge", "tip", "why")))


def _right_answer(answer: object) -> float | bool:
    readings = _truths(answer) or _numbers(answer)
    if len(readings) != 1:
        raise ValueError(f"The answer must be one number, or True or False, not {brief(answer)}.")
    return readings[0]


def _truths(answer: object) -> list[float]:
    with suppress(ValueError):
        return [named("answer", str(answer), (*_YES, *_NO)) in _YES]
    return []


def _numbers(answer: object) -> list[float]:
    """Each way to read it: 1,000 may be one or a thousand. A Card stands for its rank."""
    if isinstance(answer, tuple) and len(answer) == 2:  # what Python makes of a decimal comma
        answer = ",".join(map(str, answer))
    with suppress(AttributeError, ValueError):  # numpy's and pandas' single values
        answer = answer.item()  # type: ignore[attr-defined]
    with suppress(ValueError, ZeroDivisionError, OverflowError):
        typed = unicodedata.normalize("NFKC", str(getattr(answer, "rank", answer))).lower()
        typed = re.sub(r"[\s\ufeff_]", "", typed).replace("−", "-").replace("⁄", "/")
        if found := _NUMBER.fullmatch(typed):
            top, bottom, percent = found.groups()
            tops = _decimals(top) if isinstance(answer, str) else [Fraction(top)]
            bottoms = _decimals(bottom or "1")
            return [float(a / b / (100 if percent else 1)) for a in tops for b in bottoms]
    return []


def _decimals(digits: str) -> list[Fraction]:
    """With a decimal point or comma, and perhaps the other between thousands."""
    marks = re.findall("[.,]", digits)
    grouped = [Fraction(re.sub("[.,]", "", digits))] if _THOUSANDS.fullmatch(digits) else []
    if grouped and len(marks) > 1:
        return grouped
    whole, _, part = digits.rpartition(marks[-1]) if marks else (digits, "", "")
    if len(marks) > 1 and not (_THOUSANDS.fullmatch(whole) and marks[0] != marks[-1]):
        raise ValueError(digits)
    return [Fraction(re.sub("[.,]", "", whole) + f".{part}" * bool(part)), *grouped]
