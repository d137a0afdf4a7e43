"""Labels and figures in the reader's language."""

import math
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from babel.lists import format_list

from cinco.core.texts import catalogue, fill, format_number, language_named

_POINTS = {"net", "gain", "value", "starter_net", "skill_net"}  # shown with their sign
_AMOUNTS = {"points", "turns", "game_deals", "cost"}


def is_chance(measure: str) -> bool:
    return measure not in _POINTS | _AMOUNTS


def is_signed(measure: str) -> bool:
    return measure in _POINTS


class Words:
    """The `stats` catalogue, after any others that are named."""

    def __init__(self, language: str = "en", *domains: str) -> None:
        self.language = language_named(language)
        catalogues = (dict(catalogue(domain, self.language)) for domain in (*domains, "stats"))
        self._texts: Mapping[str, str] = dict(ChainMap(*catalogues))

    def say(self, key: str, /, **blanks: object) -> str:
        return fill(self._texts, self.language, key, blanks)

    def column(self, name: str) -> str:
        """A column's heading; one without a message keeps its name."""
        return self._texts.get(f"column.{name}", name)

    def name(self, column: str, value: object) -> str:
        """A value of a column, such as an ending or a player."""
        return self._texts.get(f"{column}.{value}") or self._texts.get(f"name.{value}", str(value))

    def axis(self, measure: str) -> str:
        """A measure with its unit."""
        unit = "%" if is_chance(measure) else self._texts.get(f"unit.{measure}")
        return f"{self.name('measure', measure)} ({unit or self.say('unit.net')})"

    def number(self, value: float, decimals: int = 0, sign: bool = False) -> str:
        return format_number(value, self.language, decimals, sign) if math.isfinite(value) else "–"

    def figure(self, measure: str, value: float, error: float = math.nan) -> str:
        """A value with as many decimals as its error warrants."""
        scale, unit = (
            (100, "\u202f%" if self.language == "es" else "%") if is_chance(measure) else (1, "")
        )
        decimals = _decimals(scale * error, 1 if is_chance(measure) else 2)
        written = self.number(scale * value, decimals, is_signed(measure))
        return written + unit if math.isfinite(value) else written

    def interval(self, row: Any) -> str:
        """The 95% interval of a row of estimates."""
        lower, upper = (
            self.figure(row.measure, end, _spread(row)) for end in (row.lower, row.upper)
        )
        return self.say("interval", lower=lower, upper=upper)

    def value(self, row: Any) -> str:
        return self.figure(row.measure, row.estimate, _spread(row))

    def plain(self, row: Any) -> str:
        """A row's value for a sentence, with no more decimals than a reader wants."""
        return self.figure(row.measure, row.estimate)

    def move(self, row: Any) -> str:
        return self.say(f"move.{row.move}", card=row.card)

    def listed(self, names: list[str]) -> str:
        return format_list(names, locale=self.language)

    def estimate(self, row: Any) -> str:
        """A row of estimates in full: its value, interval and sample size."""
        samples = self.number(row.samples)
        return f"{self.value(row)} ({self.interval(row)}; n\u00a0=\u00a0{samples})"


def _spread(row: Any) -> float:
    return float(row.upper - row.lower) / 2


def _decimals(error: float, fewest: int) -> int:
    if not error > 0 or math.isinf(error):
        return fewest
    return min(max(fewest, -math.floor(math.log10(error))), 6)
