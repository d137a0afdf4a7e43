"""The house rules inside kernels: one number, so that a change of rule compiles nothing again.

It has four bits for each of the HOUSE_RULES, in their order. The deck is given by its ranks.
"""

from collections.abc import Mapping

from cinco.core.jit.compiling import inlined
from cinco.engine.config import HOUSE_RULES, USUAL

(
    LONE_FIVE_POINTS, SUM_FIVE_POINTS, APPROXIMATION_POINTS,
    DECK_RANKS, HAND_SIZE, NO_REPEAT, FORFEIT_EMPTIES,
) = range(len(HOUSE_RULES))  # fmt: skip
HOUSE_BITS = 4 * len(HOUSE_RULES)

ALL_CARDS = (1 << 48) - 1
_EIGHTS_AND_NINES = 0xFF << 4 * 7
_USUAL_EMPTIES = USUAL["forfeit_empties"]


def pack_house(rules: Mapping[str, int]) -> int:
    fields = {**rules, "deck": rules["deck"] // 4}
    return sum(fields[name] << 4 * n for n, name in enumerate(HOUSE_RULES))


USUAL_HOUSE = pack_house(USUAL)


@inlined
def rule(house: int, which: int) -> int:
    return house >> 4 * which & 15


@inlined
def deck_of(house: int) -> int:
    """Every card in play."""
    return ALL_CARDS ^ _EIGHTS_AND_NINES * (rule(house, DECK_RANKS) < 12)


@inlined
def barred(house: int, last: int) -> int:
    """C6: a bit for the kind of action that may not follow `last`, if there is one."""
    return rule(house, NO_REPEAT) << last


@inlined
def strikes(house: int, empties: int) -> int:
    """A count of empty hands as it would stand under the usual rules: at 2, the next one loses."""
    return empties + _USUAL_EMPTIES - rule(house, FORFEIT_EMPTIES)


LAST_STRIKE = _USUAL_EMPTIES - 1
