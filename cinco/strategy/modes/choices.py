"""The traditional choices, stretched over the modes, and one more for each extra.

The network knows what to do with a face-up card. So it is shown the best card on offer, or the best
that it has seen in the centre, as if that lay face up, and DONE declines an offer.
"""

from typing import NamedTuple

import numpy as np

from cinco.core.bits import lowest_bit
from cinco.core.jit import inlined
from cinco.engine.modes.sight import Glimpse
from cinco.engine.modes.state import CHOOSE, NO_EXTRA, USE
from cinco.engine.sight import Sight
from cinco.engine.state import DISCARD, DONE, FACE_UP, GOAL, LEFT, REPLACE, RIGHT, Act
from cinco.strategy.choices import (
    CHOICES,
    TAKE_FACE_UP,
    TAKE_HIDDEN,
    act_of,
    choice_of,
    legal_choices,
)
from cinco.strategy.hands import BIG, COUNTS, FIVE_BY_SWAP, GRADES, grade_of, shape_of
from cinco.strategy.trail import NO_SLOT

FIRST_USE = CHOICES + 1  # the critic has an output of its own before it
ALL_CHOICES = FIRST_USE + NO_EXTRA
assert ALL_CHOICES < 64, "The catalogue has more extras than a mask of choices holds."

_DECLINE = CHOICES - 1
_BLIND = -1 << TAKE_HIDDEN & (1 << TAKE_HIDDEN + 2 * GRADES) - 1


def _appeal() -> np.ndarray:
    """By shape and grade: a card that makes 5 now, one that completes a pair, a 5, a small one."""
    pairs = np.zeros_like(COUNTS)
    for grade in range(GOAL - 1):
        partner = GOAL - 2 - grade
        pairs[:, grade] = (COUNTS[:, partner] > 0) & (COUNTS[:, grade] == 0)
    grades = np.arange(GRADES)
    first_five = (grades == GOAL - 1) * (COUNTS == 0)
    return np.asarray(16 * FIVE_BY_SWAP + 4 * first_five + 2 * pairs + (grades < BIG), np.int8)


_APPEAL = _appeal()


class Prospect(NamedTuple):
    """A decision as the network is shown it."""

    seen: Sight  # with the best card face up
    slot: int  # where that card really lies
    legal: int  # a bit for each choice


@inlined
def prospect_of(seen: Sight, g: Glimpse, laid_slot: int) -> Prospect:
    if g.doing.extra == NO_EXTRA:
        best = _best_of(g.left | g.right, seen.face_up, seen.hand)
        slot = LEFT if best == g.left else RIGHT if best == g.right else FACE_UP
        legal = legal_choices(seen.legal, seen.hand, laid_slot) | g.usable << FIRST_USE
    else:
        best = _best_of(g.doing.offer, lowest_bit(g.doing.offer) or seen.face_up, seen.hand)
        kinds = 1 << REPLACE | 1 << DONE if g.doing.offer else 1 << DISCARD
        slot, legal = FACE_UP, legal_choices(kinds, seen.hand, NO_SLOT) & ~_BLIND
    shown = Sight(
        seen.hand, seen.total, best, seen.discards, seen.rival_cards, seen.deck_size, seen.my_last,
        seen.their_last, seen.my_empties, seen.their_empties, seen.turn, seen.phase, seen.legal,
    )  # fmt: skip
    return Prospect(shown, slot, legal)


@inlined
def _best_of(cards: int, best: int, hand: int) -> int:
    shape = shape_of(hand)
    while cards:
        if _APPEAL[shape, grade_of(lowest_bit(cards))] > _APPEAL[shape, grade_of(best)]:
            best = lowest_bit(cards)
        cards &= cards - 1
    return best


@inlined
def act_for(choice: int, p: Prospect, g: Glimpse, laid_slot: int) -> Act:
    if choice >= FIRST_USE:
        return Act(USE, 0, choice - FIRST_USE)
    act = act_of(choice, p.seen.hand, laid_slot)
    if g.doing.extra != NO_EXTRA:
        return Act(CHOOSE, act.card, p.seen.face_up if act.kind == REPLACE else 0)
    return Act(REPLACE, act.card, p.slot) if TAKE_FACE_UP <= choice < TAKE_HIDDEN else act


@inlined
def choice_for(act: Act, p: Prospect, g: Glimpse, laid_slot: int) -> int:
    """The nearest, if no choice stands for this very act."""
    if act.kind == USE:
        return FIRST_USE + act.slot
    if act.kind == CHOOSE:
        giving = TAKE_FACE_UP * (g.doing.offer != 0) + grade_of(act.card)
        return giving if act.card else _DECLINE
    if act.kind == REPLACE and act.slot == p.slot:
        return TAKE_FACE_UP + grade_of(act.card)
    return choice_of(act, laid_slot)
