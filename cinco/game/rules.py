"""The house rules of a deal, and how it can end."""

from dataclasses import dataclass
from enum import StrEnum

from cinco.core.checks import brief, named


class CallRule(StrEnum):
    OWN_TURN = "own_turn"
    AT_ONCE = "at_once"


@dataclass(frozen=True, init=False)
class Rules:
    """`call`: a 5 is called as the next turn's action ("own_turn") or as it is made ("at_once")."""

    call: CallRule

    def __init__(self, call: CallRule | str = CallRule.OWN_TURN) -> None:
        object.__setattr__(self, "call", named("call rule", call, CallRule))

    def __repr__(self) -> str:
        return f"Rules(call='{self.call}')"


_DEFAULT = Rules()


def checked_rules(rules: object) -> Rules:
    """The default rules for None."""
    if rules is None:
        return _DEFAULT
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be a cinco.Rules, such as Rules(), not {brief(rules)}.")
    return rules


class Ending(StrEnum):
    LONE_FIVE = "lone_five"
    SUM_FIVE = "sum_five"
    APPROXIMATION = "approximation"
    TIE = "tie"
    FORFEIT = "forfeit"
    CAPPED = "capped"


ENDINGS = tuple(Ending)  # in the order of the engine's numbers


@dataclass(frozen=True)
class Outcome:
    points: tuple[int, int]  # seat 0, seat 1
    ending: Ending
