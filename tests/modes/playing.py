"""Short ways to set up and play deals of the modes in tests."""

from cinco import Action, Deal, Rules
from cinco.engine.modes.catalogue import CHARACTERS

STANDARD, CHALLENGE = Rules(mode="standard"), Rules(mode="challenge")
MODES = (STANDARD, CHALLENGE)


def holding(mine, theirs, extras, rivals=(), centre=(9, 10, 11), **more):
    """Seat 0 is to move, with these extras."""
    rules = CHALLENGE if {*extras, *rivals} & set(CHARACTERS) else STANDARD
    return Deal.arrange((mine, theirs), centre, rules=rules, extras=(extras, rivals), **more)


def use(deal, name):
    deal.play(Action("use", extra=name))
    return deal
