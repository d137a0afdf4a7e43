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
    "he_stole",
    "he_took_face_up",
    "he_swapped_down",
    "he_discarded_small",
    "he_discarded_big",
)
# One of these is always legal, so they are fit to end a list.
LAST_WAYS = ("swap_highest_or_pass", "swap_highest_or_draw", "pass_or_draw", "draw_or_pass")
PLAIN_WAYS = (
    "call",
    "make_five",
    "discard_to_five",
    "lone_five",
    "take_makings",
    "take_five",
    "take_pair",
    "take_small",
    "take_small_for_highest",
    "swap_highest",
    "swap_big_down",
    "discard_highest",
    "discard_not_last",
    "discard_last",
    "discard_big",
    "discard",
    "swap",
    "steal",
    "draw",
    "pass",
)
# Lists that users have stored may have these. They take too long to say for a new list.
WORDY_WAYS = (
    "take_laid",
    "take_useful",
    "swap_big",
    "discard_or_swap",
    "swap_or_discard",
    "swap_or_pass",
    "swap_or_draw",
)
WAYS = (*PLAIN_WAYS, *LAST_WAYS, *WORDY_WAYS)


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
        pronouns = text("thumb", language, "pronouns").split()
        when = format_list(_drop_repeated_subjects(clauses, pronouns), locale=language)
        return text("thumb", language, "rule", when=when, move=move)


def _drop_repeated_subjects(clauses: list[str], pronouns: list[str]) -> list[str]:
    """Return the clauses without their pronoun after the first, if all begin with the same one."""
    subject = clauses[0].split()[0]
    if subject in pronouns and all(clause.startswith(f"{subject} ") for clause in clauses):
        return [clauses[0], *(clause.removeprefix(f"{subject} ") for clause in clauses[1:])]
    return clauses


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
