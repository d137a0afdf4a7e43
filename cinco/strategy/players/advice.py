"""The rules of thumb as they are stored and told. This needs no kernel, so a page can ask at once.

`cinco tables --only thumb` derives them. Their words are in the `thumb` catalogue, as `if.NAME`
for a condition and `way.NAME` for a way to move.
"""

from functools import lru_cache
from typing import NamedTuple

from babel.lists import format_list

from cinco.core.tables import TableFile, load_table, unfit_table_error
from cinco.core.texts import language_named, text

MOST_RULES = 10

# thumb.py tests these conditions, and makes these moves, in the same order.
CONDITIONS = (
    # The player's own hand.
    "five_card",
    "no_five_card",
    "makings",
    "no_makings",
    "all_big",
    "some_big",
    "one_card",
    "two_cards",
    "few_cards",
    "three_cards",
    "four_cards",
    "stole",
    "may_empty",
    "no_big",
    "below_five",
    "one_spare",
    # The rival.
    "steal_spent",
    "steal_free",
    "he_discarded",
    "he_swapped",
    "he_shed",
    "he_took_small",
    "he_drew",
    "he_passed",
    "his_one",
    "his_two",
    "his_few",
    "his_many",
    "his_last_empty",
    "may_hold",
    "cannot_hold",
    "his_five_card",
    "his_small",
    "first",
    "second",
    "his_fit",
    "he_looks_close",
)
LAST_WAYS = ("swap_or_pass", "swap_or_draw", "draw_or_pass")  # always legal, so fit to end a list
WAYS = (
    "call",
    "make_five",
    "discard_to_five",
    "take_makings",
    "take_five",
    "take_small",
    "take_laid",
    "swap",
    "discard",
    "discard_big",
    "discard_last",
    "steal",
    "draw",
    "pass",
    "take_useful",
    "swap_big",
    "discard_or_swap",
    "swap_or_discard",
    "lone_five",
    *LAST_WAYS,
)


class Rule(NamedTuple):
    """A rule of thumb: when all of its CONDITIONS hold, move in one of the WAYS."""

    conditions: tuple[str, ...]
    way: str

    def describe(self, language: str) -> str:
        """Return the rule as one sentence in a language, "en" or "es"."""
        language = language_named(language)
        move = text("thumb", language, f"way.{self.way}")
        if not self.conditions:
            return f"{move[0].upper()}{move[1:]}."
        clauses = [text("thumb", language, f"if.{name}") for name in self.conditions]
        when = format_list(clauses, locale=language)
        return text("thumb", language, "rule", when=when, move=move)


class Measured(NamedTuple):
    """A rule of thumb, with how often it applies and how much it matters."""

    rule: Rule
    share: float  # of the decisions of a player who follows the list
    cost: float  # in points, of breaking it once
    error: float  # the standard error of the cost
    samples: int


def thumb_table(call: str) -> TableFile:
    """Return the table file of the rules of thumb for a call rule, "own_turn" or "at_once"."""
    return load_table(f"thumb-{call}")


@lru_cache(maxsize=4)
def measured_rules(table: TableFile) -> tuple[Measured, ...]:
    """Return a table file's rules of thumb in the order in which they are tried.

    It raises TableError if the list is malformed or empty, or names an unknown condition or way.
    """
    try:
        rules = [Rule(tuple(conditions), way) for conditions, way in table.provenance["list"]]
        columns = [table[name].tolist() for name in ("share", "cost", "error", "samples")]
        measured = tuple(Measured(*line) for line in zip(rules, *columns, strict=True))
        all_known = all(_is_known(rule) for rule in rules)
    except (LookupError, TypeError, ValueError):
        raise unfit_table_error(table) from None
    if not (all_known and rules):
        raise unfit_table_error(table)
    return measured


def _is_known(rule: Rule) -> bool:
    return set(rule.conditions) <= set(CONDITIONS) and rule.way in WAYS
