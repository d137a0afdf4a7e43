"""The rules of thumb, as a frame."""

import pandas as pd

from cinco.core.texts import language_named
from cinco.stats.estimates import normal
from cinco.stats.table_cache import table_of
from cinco.strategy.players.advice import measured_rules

__all__ = ["rules_of_thumb"]


def rules_of_thumb(call: str = "own_turn", language: str = "en") -> pd.DataFrame:
    """A row for each rule, in order: its `share` of decisions, and what breaking it costs."""
    rules, shares, *costs = zip(*measured_rules(table_of("thumb", call)), strict=True)
    told = [rule.told(language_named(language)) for rule in rules]
    numbers = range(1, len(rules) + 1)
    return pd.DataFrame(
        {"number": numbers, "rule": told, "share": shares, "measure": "cost", **normal(*costs)}
    )
