"""The choices that strategies weigh: actions, with the cards of a grade taken as one.

The first 24 are four groups of a choice for each grade given up. Then come the cardless ones.
"""

import numpy as np

from cinco.core.bits import highest_bit, select
from cinco.core.jit import inlined
from cinco.engine.state import (
    CALL,
    DISCARD,
    DONE,
    DRAW,
    FACE_UP,
    LEFT,
    PASS,
    REFILL,
    REPLACE,
    RIGHT,
    STEAL,
    Act,
)
from cinco.strategy.hands import CARDS_OF_GRADE, COUNTS, GRADES, grade_of, shape_of
from cinco.strategy.trail import NO_SLOT

# TAKE_LAID takes the card that the starter has just put face down; TAKE_HIDDEN, an untouched one.
GIVE_UP, TAKE_FACE_UP, TAKE_HIDDEN, TAKE_LAID, CARDLESS = range(0, 5 * GRADES, GRADES)
_CARDLESS_KINDS = (DRAW, STEAL, PASS, CALL, REFILL, DONE)
CHOICES = CARDLESS + len(_CARDLESS_KINDS)
_GROUP_NAMES = ("discard", "replace_face_up", "replace_face_down", "replace_laid")
CHOICE_NAMES = (  # each with the grade given up, or -1
    *((name, grade) for name in _GROUP_NAMES for grade in range(GRADES)),
    *((name, -1) for name in ("draw", "steal", "pass", "call", "refill", "done")),
)

KIND_OF_CHOICE = np.array([DISCARD] * GRADES + [REPLACE] * 3 * GRADES + [*_CARDLESS_KINDS])
_CARDS_OF_CHOICE = np.concatenate([*[CARDS_OF_GRADE] * 4, [0] * len(_CARDLESS_KINDS)])
_FIRST_OF_KIND = np.array([KIND_OF_CHOICE.tolist().index(kind) for kind in range(DONE + 1)])
_GRADES_OF_SHAPE = ((COUNTS > 0) @ (1 << np.arange(GRADES))).astype(np.int8)
_OF_KINDS = (np.arange(256)[:, None] >> KIND_OF_CHOICE & 1) @ (1 << np.arange(CHOICES))
_THREE_GROUPS = 1 << GIVE_UP | 1 << TAKE_FACE_UP | 1 << TAKE_HIDDEN


@inlined
def legal_choices(kinds: int, hand: int, laid_slot: int) -> int:
    """A bit for each choice."""
    groups = _THREE_GROUPS | (laid_slot != NO_SLOT) << TAKE_LAID
    return int(_OF_KINDS[kinds]) & (int(_GRADES_OF_SHAPE[shape_of(hand)]) * groups | -1 << CARDLESS)


@inlined
def act_of(choice: int, hand: int, laid_slot: int) -> Act:
    """Of the big cards the highest goes, in case the deal comes to an approximation."""
    slot = select(choice < TAKE_LAID, select(laid_slot == LEFT, RIGHT, LEFT), laid_slot)
    slot = select(choice < TAKE_HIDDEN, FACE_UP, slot)
    kind = int(KIND_OF_CHOICE[choice])
    card = highest_bit(hand & int(_CARDS_OF_CHOICE[choice]))
    return Act(kind, card, select(kind == REPLACE, slot, 0))


@inlined
def choice_of(act: Act, laid_slot: int) -> int:
    choice = int(_FIRST_OF_KIND[act.kind]) + grade_of(act.card)
    if act.kind == REPLACE and act.slot != FACE_UP:
        choice += (TAKE_LAID if act.slot == laid_slot else TAKE_HIDDEN) - TAKE_FACE_UP
    return choice
