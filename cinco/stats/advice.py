"""The rules of thumb are given here as a frame."""

import pandas as pd

from cinco.core.texts import language_named
from cinco.stats.estimates import normal
from cinco.stats.table_cache import load_table_for_call
from cinco.strategy.players.advice import measured_rules

__all__ = ["rules_of_thumb"]


def rules_of_thumb(call: str = "own_turn", language: str = "en") -> pd.DataFrame:
    """List the rules of thumb in the order in which to try them.

    Args:
        call: The call rule, "own_turn" or "at_once".
        language: The language of the rules' text, "en" or "es".

    Returns:
        A row for each rule: its `number`, the `rule` as a sentence, the `share` of decisions
        that it settles, and an estimate of what breaking it costs in net points.

    Raises:
        ValueError: If the call rule or the language is unknown.

    Example:
        >>> from cinco.stats.advice import rules_of_thumb
        >>> rules_of_thumb()["rule"][0]
        'Call whenever you can.'
    """
    measured = measured_rules(load_table_for_call("thumb", call))
    rules, shares, costs, errors, samples = zip(*measured, strict=True)
    language = language_named(language)
    return pd.DataFrame(
        {
            "number": range(1, len(rules) + 1),
            "rule": [rule.describe(language) for rule in rules],
            "share": shares,
            "measure": "cost",
            **normal(costs, errors, samples),
        }
    )
