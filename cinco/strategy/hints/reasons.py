"""What a reason is: a sentence that is true of a move, with a theme and a weight.

`merits` and `faults` each offer many reasons for one move, and the heaviest is told. A weight is a
rough count, in points, of how much of the gap between two moves the reason explains.
"""

from collections.abc import Iterable
from enum import StrEnum

DECISIVE = 100.0  # the weight of a reason that needs no comparison

# Chances, by which reasons decide whether something happens often enough to be told.
NOW_AND_THEN = 0.05
SOMETIMES = 0.1
OFTEN = 0.3
MOSTLY = 0.6

# What fills a blank: a count or a rank, a chance, or some ranks that are added up.
Fact = int | float | tuple[int, ...]


class Motive(StrEnum):
    """The theme of a reason."""

    CALL = "call"
    SAFE_FIVE = "safe_five"  # make 5 when he cannot break it, and not before
    OPEN_FIVE = "open_five"  # make 5 although he may
    LONE_FIVE = "lone_five"
    BREAK = "break"
    KEEP_STEAL = "keep_steal"
    BAIT = "bait"
    OUTS = "outs"
    BUILD = "build"  # get or keep the makings of a 5
    SHED = "shed"
    SHIELD = "shield"
    DENY = "deny"
    HIDE = "hide"
    RACE = "race"  # to empty hands
    NEARNESS = "nearness"
    EXTRA = "extra"
    ODDS = "odds"  # nothing stands out but how the deal ends


class Reason:
    """Something that speaks for a move, or against it.

    Attributes:
        key: Its sentence, in the `hints` catalogue. The key of a fault begins with "not.".
        motive: Its theme.
        weight: Roughly how many points it accounts for.
        facts: What fills the sentence's blanks, by name.
    """

    def __init__(self, key: str, motive: Motive, weight: float = DECISIVE, **facts: Fact) -> None:
        self.key = key
        self.motive = motive
        self.weight = weight
        self.facts = facts

    def __repr__(self) -> str:
        return f"<Reason {self.key} of weight {self.weight:.2f}: {self.facts}>"


def heaviest(reasons: Iterable[Reason]) -> Reason:
    """Return the reason of most weight, or the first of several."""
    return max(reasons, key=lambda reason: reason.weight)
