"""The house rules inside kernels: one number, so that a change of rule compiles nothing again.

The number has four bits for each of the HOUSE_RULES, in their order from the lowest bit. The deck
is given by its number of ranks, 12 or 10, which fits in four bits.
"""

from collections.abc import Mapping

from cinco.core.jit.compiling import inlined
from cinco.engine.config import HOUSE_RULES, USUAL

# The fields, for `rule`.
(
    LONE_FIVE_POINTS,
    SUM_FIVE_POINTS,
    APPROXIMATION_POINTS,
    DECK_RANKS,
    HAND_SIZE,
    NO_REPEAT,
    FORFEIT_EMPTIES,
) = range(len(HOUSE_RULES))
_RULE_BITS = 4
_RULE_MASK = (1 << _RULE_BITS) - 1
HOUSE_BITS = _RULE_BITS * len(HOUSE_RULES)

SUITS = 4
_RANKS = 12
CARD_BITS = SUITS * _RANKS
ALL_CARDS = (1 << CARD_BITS) - 1
_EIGHTS_AND_NINES = 0xFF << (SUITS * 7)  # eight cards, above those of the seven lower ranks

_USUAL_EMPTIES = USUAL["forfeit_empties"]
LAST_STRIKE = _USUAL_EMPTIES - 1  # at this many `strikes`, the next empty hand loses the deal


def pack_house(rules: Mapping[str, int]) -> int:
    """Pack a value for each of the HOUSE_RULES, by name, into the number that kernels take."""
    fields = {**rules, "deck": rules["deck"] // SUITS}
    house = 0
    for index, name in enumerate(HOUSE_RULES):
        house |= int(fields[name]) << (_RULE_BITS * index)
    return house


USUAL_HOUSE = pack_house(USUAL)


@inlined
def rule(house: int, which: int) -> int:
    """Return the value of one field, such as HAND_SIZE, of the packed house rules."""
    return (house >> (_RULE_BITS * which)) & _RULE_MASK


@inlined
def deck_of(house: int) -> int:
    """Return the mask of every card in play: all 48, or the 40 without eights and nines."""
    left_out = _EIGHTS_AND_NINES if rule(house, DECK_RANKS) < _RANKS else 0
    return ALL_CARDS ^ left_out


@inlined
def barred_after(house: int, last: int) -> int:
    """Return a mask of the kinds of action that a player may not take after one of kind `last`.

    That is the bit of `last` itself (C6), or 0 if the house allows repeats.
    """
    return rule(house, NO_REPEAT) << last


@inlined
def strikes(house: int, empties: int) -> int:
    """Convert a player's count of empty hands to the count that is as near a forfeit as usual.

    So at LAST_STRIKE the next empty hand loses the deal, however many the house allows.
    """
    return empties + _USUAL_EMPTIES - rule(house, FORFEIT_EMPTIES)
