"""Pictures in plain HTML, which need neither a kernel nor Panel's scripts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cinco.core.checks import whole_number
from cinco.core.templates import template
from cinco.core.texts import text
from cinco.game.scenes import READER, number, percent

_MOST_DECIMALS = 10


def course_text(key: str, /, **blanks: object) -> str:
    """Return a text of `course.po`, in the reader's language and with its blanks filled."""
    return text("course", READER.language, key, **blanks)


@dataclass(frozen=True)
class Bars:
    """Labelled numbers that draw themselves as bars at the end of a notebook's cell."""

    values: dict[str, float]
    title: str
    figures: list[str]  # each value as the reader writes it

    def _repr_html_(self) -> str:
        lowest = min([0, *self.values.values()])
        span = max([0, *self.values.values()]) - lowest or 1
        rows = []
        for (label, value), figure in zip(self.values.items(), self.figures, strict=True):
            start = 100 * (min(value, 0) - lowest) / span
            length = 100 * abs(value) / span
            rows.append((label, figure, start, length, value < 0))
        return str(_macros().bars(self.title, rows))


def bars(
    values: Mapping[Any, Any], title: str = "", *, chances: bool = False, decimals: int = 1
) -> Bars:
    """Return a bar for each number, with its label and its figure, for a cell to show.

    Args:
        values: The numbers by their labels, in a dict or a pandas Series.
        title: What they are.
        chances: Whether they are chances from 0 to 1, to be written as percentages.
        decimals: How many decimals each figure has.

    Raises:
        ValueError: If a value is not a finite number.

    Example:
        >>> from cinco.ui.notebook import bars
        >>> bars({"before": 1 / 4, "after": 2 / 3}, chances=True).figures
        ['25.0%', '66.7%']
    """
    decimals = whole_number("The number of decimals", decimals, 0, _MOST_DECIMALS)
    numbers = {str(label): float(value) for label, value in values.items()}
    for label, value in numbers.items():
        if not math.isfinite(value):
            raise ValueError(f"The bar {label} cannot be {value} long.")
    write = percent if chances else number
    return Bars(numbers, title, [write(value, decimals) for value in numbers.values()])


def answer_box(exercise: str, verdict: str, is_first_try: bool) -> str:
    """Return the HTML of a verdict with a box in which to answer the exercise."""
    return str(_macros().answer_box(exercise, verdict, is_first_try, course_text))


def _macros() -> Any:
    return template("ui/assets/notebook/pictures.html").module
