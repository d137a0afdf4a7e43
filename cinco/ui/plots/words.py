"""Labels and figures in the reader's language.

A *measure* is what a row of estimates estimates, such as "net" or "win_game". It decides the unit:
a chance is written as a percentage, and net points with their sign.
"""

import math
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from babel.lists import format_list

from cinco.core.texts import catalogue, fill, format_number, language_named

_SIGNED_MEASURES = {"net", "gain", "value", "starter_net", "skill_net"}
_UNSIGNED_MEASURES = {"points", "turns", "game_deals", "cost"}
_MOST_DECIMALS = 6
_LEAST_PERCENT = 0.001  # the smallest chance that `percent` writes out
_LEAST_MARGIN = 0.005  # points; a smaller one would be written as 0.00
_HALF_A_PERCENT = 0.005
_ROUNDING = 1e-9  # chances that sum to 1 may miss it by this much


def is_chance(measure: str) -> bool:
    """Tell whether a measure is a probability, as is any that is not a known amount."""
    return measure not in _SIGNED_MEASURES | _UNSIGNED_MEASURES


def is_signed(measure: str) -> bool:
    """Tell whether a measure is in net points, which are written with their sign."""
    return measure in _SIGNED_MEASURES


class Words:
    """Writes the labels and figures of the statistics in one language.

    A message is looked up in the catalogues that `domains` names, in order, and then in `stats`.
    A `row` is one of `itertuples()` of a frame of estimates.
    """

    def __init__(self, language: str = "en", *domains: str) -> None:
        self.language = language_named(language)
        catalogues = [dict(catalogue(domain, self.language)) for domain in (*domains, "stats")]
        self._texts: Mapping[str, str] = dict(ChainMap(*catalogues))
        self._percent_sign = "\u202f%" if self.language == "es" else "%"

    def say(self, key: str, /, **blanks: object) -> str:
        """Return the message with this key, with its blanks filled in."""
        return fill(self._texts, self.language, key, blanks)

    def column(self, name: str) -> str:
        """Return a column's heading, or its name if it has no translation."""
        return self._texts.get(f"column.{name}", name)

    def name(self, column: str, value: object) -> str:
        """Return the label of a column's value, such as an ending, or the value if it has none."""
        return self._texts.get(f"{column}.{value}") or self._texts.get(f"name.{value}", str(value))

    def axis(self, measure: str) -> str:
        """Return the label of an axis: the measure's name, and its unit in brackets."""
        if is_chance(measure):
            unit = "%"
        else:
            unit = self._texts.get(f"unit.{measure}") or self.say("unit.net")
        return f"{self.name('measure', measure)} ({unit})"

    def number(self, value: float, decimals: int = 0, sign: bool = False) -> str:
        """Write a number with the language's separators, or a dash if it is NaN or infinite."""
        if not math.isfinite(value):
            return "–"
        return format_number(value, self.language, decimals, sign)

    def figure(self, measure: str, value: float, error: float = math.nan) -> str:
        """Write a value of a measure, with decimals down to the first digit of its error.

        A chance becomes a percentage with at least one decimal. Anything else has at least two.
        """
        if not is_chance(measure):
            return self.number(value, _decimals(error, fewest=2), is_signed(measure))
        percentage = self.number(100 * value, _decimals(100 * error, fewest=1))
        if not math.isfinite(value):
            return percentage
        return percentage + self._percent_sign

    def short_figure(self, measure: str, value: float) -> str:
        """Write a value for a narrow cell: a chance as a whole percentage without its sign."""
        if not is_chance(measure):
            return self.number(value, 1, is_signed(measure))
        if 0 < value < _HALF_A_PERCENT:
            return "<1"
        return ">99" if 1 - _HALF_A_PERCENT <= value < 1 else self.number(100 * value)

    def percent(self, chance: float) -> str:
        """Write a chance in a few figures, and never as 0% or 100% unless it is that."""
        if 0 < chance < _LEAST_PERCENT:
            return f"<{self.figure('chance', _LEAST_PERCENT)}"
        if 1 - _LEAST_PERCENT < chance < 1 - _ROUNDING:
            return f">{self.figure('chance', 1 - _LEAST_PERCENT)}"
        needs_decimal = 0 < chance < 0.095 or 0.99 < chance < 1 - _ROUNDING
        return self.number(100 * chance, 1 if needs_decimal else 0) + self._percent_sign

    def interval(self, row: Any) -> str:
        """Write a row's 95% interval."""
        lower = self.figure(row.measure, row.lower, _half_width(row))
        upper = self.figure(row.measure, row.upper, _half_width(row))
        return self.say("interval", lower=lower, upper=upper)

    def value(self, row: Any) -> str:
        """Write a row's estimate, with as many decimals as its interval warrants."""
        return self.figure(row.measure, row.estimate, _half_width(row))

    def give_or_take(self, row: Any) -> str:
        """Write a row's estimate of points in brief, with half the width of its interval."""
        margin = _half_width(row)
        if margin >= _LEAST_MARGIN:
            return f"{self.plain(row)} ±\u00a0{self.number(margin, 2)}"
        return self.plain(row)

    def plain(self, row: Any) -> str:
        """Write a row's estimate for a sentence, with few decimals however precise it is."""
        return self.figure(row.measure, row.estimate)

    def move(self, row: Any) -> str:
        """Name the move of a row that has the columns `card`, and `action` or else `move`."""
        action = getattr(row, "action", row.move)
        return self.say(f"move.{action}", card=row.card)

    def join_names(self, names: list[str]) -> str:
        """Join names as the language does, as in "a, b, and c"."""
        return format_list(names, locale=self.language)

    def estimate(self, row: Any) -> str:
        """Write a row in full: its estimate, its interval and its sample size."""
        samples = self.number(row.samples)
        return f"{self.value(row)} ({self.interval(row)}; n\u00a0=\u00a0{samples})"


def _half_width(row: Any) -> float:
    """Return half the width of a row's 95% interval."""
    return float(row.upper - row.lower) / 2


def _decimals(error: float, fewest: int) -> int:
    """Return how many decimals reach the error's first digit, or `fewest` if it is unknown."""
    if not math.isfinite(error) or error <= 0:
        return fewest
    first_digit = -math.floor(math.log10(error))
    return min(max(fewest, first_digit), _MOST_DECIMALS)
