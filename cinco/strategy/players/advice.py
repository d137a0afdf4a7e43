"""The rules of thumb as they are stored and told. This needs no kernel, so a page can ask at once.

`cinco tables --only thumb` derives them. Their words are in the `thumb` catalogue.
"""

from functools import lru_cache
from typing import NamedTuple

from babel.lists import format_list

from cinco.core.tables import TableFile, load_table, unfit
from cinco.core.texts import language_named, text

MOST_RULES = 10
# thumb.py tests these, and makes those moves, in this order.
CONDITIONS = (
    *("five_card", "no_five_card", "makings", "no_makings", "all_big", "some_big"),
    *("one_card", "two_cards", "few_cards", "three_cards", "four_cards", "stole", "may_empty"),
    *("no_big", "below_five", "one_spare"),
    *("steal_spent", "steal_free", "he_discarded", "he_swapped", "he_shed", "he_took_small"),
    *("he_drew", "he_passed", "his_one", "his_two", "his_few", "his_many", "his_last_empty"),
    *("may_hold", "cannot_hold", "his_five_card", "his_small", "first", "second"),
    *("his_fit", "he_looks_close"),
)
WAYS = (
    *("call", "make_five", "discard_to_five", "take_makings", "take_five", "take_small"),
    *("take_laid", "swap", "discard", "discard_big", "discard_last", "steal", "draw", "pass"),
    *("take_useful", "swap_big", "discard_or_swap", "swap_or_discard", "lone_five"),
    *("swap_or_pass", "swap_or_draw", "draw_or_pass"),
)
LAST_WAYS = WAYS[-3:]  # one of these is always legal, so it can end the list


class Rule(NamedTuple):
    conditions: tuple[str, ...]
    way: str

    def told(self, language: str) -> str:
        language = language_named(language)
        move = text("thumb", language, f"way.{self.way}")
        if not self.conditions:
            return f"{move[0].upper()}{move[1:]}."
        clauses = [text("thumb", language, f"if.{name}") for name in self.conditions]
        return text(
            "thumb", language, "rule", when=format_list(clauses, locale=language), move=move
        )


class Measured(NamedTuple):
    rule: Rule
    share: float  # of the decisions of a player who follows the list
    cost: float  # in points, of breaking it once
    error: float
    samples: int


def thumb_table(call: str) -> TableFile:
    return load_table(f"thumb-{call}")


@lru_cache(maxsize=4)
def measured_rules(table: TableFile) -> tuple[Measured, ...]:
    try:
        rules = [Rule(tuple(conditions), way) for conditions, way in table.provenance["list"]]
        figures = (table[name].tolist() for name in ("share", "cost", "error", "samples"))
        measured = tuple(Measured(*line) for line in zip(rules, *figures, strict=True))
        known = all(set(rule.conditions) <= set(CONDITIONS) and rule.way in WAYS for rule in rules)
    except (LookupError, TypeError, ValueError):
        raise unfit(table) from None
    if not (known and rules):
        raise unfit(table)
    return measured
