"""What a careful player remembers of a deal. Both seats could have written all of it down."""

from typing import NamedTuple

import numpy as np

from cinco.core.bits import popcount, select
from cinco.core.jit import inlined
from cinco.engine.sight import is_open
from cinco.engine.state import DISCARD, DONE, DRAW, FACE_UP, PASS, REFILL, REPLACE, STEAL, Act
from cinco.strategy.hands import GRADES, SMALL_CARDS, grade_of

NO_SLOT = -1


class Trail(NamedTuple):
    """As the player to move has it. Cards are masks."""

    my_shown: int  # cards that the rival knows I hold
    my_doubtful: int  # shown once, but a card has since gone face down
    my_recent: int  # a note for each of my last moves, the newest in the low bits
    their_shown: int
    their_doubtful: int
    their_recent: int
    laid_slot: int  # where the starter has put a card face down in this round
    laid: int  # that card: the one secret here, read only by `followed` when it is taken


BLANK = Trail(0, 0, 0, 0, 0, 0, NO_SLOT, 0)

# A note is a deed and the grade of the face-up card at the time. Deeds that show a card come in
# threes: a 1 to 4, a 5, a big one.
_DEEDS = np.zeros((8, GRADES), np.int64)
_DEEDS[[DRAW, PASS, REFILL, DONE]] = [[1], [2], [3], [4]]
_DEEDS[[STEAL, DISCARD, REPLACE]] = np.add([[7], [10], [13]], [0, 0, 0, 0, 1, 2])
_TOOK_FACE_DOWN, _TOOK_LAID = 5, 6
DEEDS = 16
NOTES = DEEDS * GRADES
_NOTE_BITS, _NOTES_KEPT = 7, 8


@inlined
def note(recent: int, age: int) -> int:
    """0 before the deal's start."""
    return recent >> _NOTE_BITS * age & (1 << _NOTE_BITS) - 1


@inlined
def followed(
    t: Trail, act: Act, got: int, face_up: int, turn: int, mine: int, theirs: int
) -> Trail:
    """After a move that left `mine` and `theirs` cards, still as its player has it.

    The result is the same whichever seat's sight of `act.card` and `got` it is given.
    """
    in_the_open = is_open(act.kind, act.slot)
    face_down = (act.kind == REPLACE) & (act.slot != FACE_UP)
    handed = face_down & (act.slot == t.laid_slot)
    gave = select(in_the_open, act.card, 0)
    taken = select(in_the_open, got, select(handed, got | t.laid, 0))
    gone = gave | taken | face_up
    # Big cards are the first to go, so they are forgotten at the second doubt.
    doubtful = select(face_down, t.my_shown | t.my_doubtful & SMALL_CARDS, t.my_doubtful)
    shown = select(face_down, 0, t.my_shown & ~gave) | taken
    their_shown = t.their_shown & ~taken
    deed = _DEEDS[act.kind, grade_of(select(act.kind == STEAL, taken, gave))]
    deed = select(face_down, select(handed, _TOOK_LAID, _TOOK_FACE_DOWN), deed)
    older = t.my_recent & (1 << _NOTE_BITS * (_NOTES_KEPT - 1)) - 1
    lays = face_down & (turn & 1 == 0)
    return Trail(
        shown,
        select(mine > popcount(shown) + face_down, doubtful & ~gone, 0),
        older << _NOTE_BITS | deed * GRADES + grade_of(face_up),
        their_shown,
        select(theirs > popcount(their_shown), t.their_doubtful & ~gone, 0),
        t.their_recent,
        select(lays, act.slot, select((act.kind == DONE) & (turn & 1 == 0), t.laid_slot, NO_SLOT)),
        select(lays, act.card, select(act.kind == DONE, t.laid, 0)),
    )


@inlined
def handed_over(t: Trail) -> Trail:
    """The same trail from the other seat."""
    return Trail(
        t.their_shown, t.their_doubtful, t.their_recent, t.my_shown, t.my_doubtful, t.my_recent,
        t.laid_slot, t.laid,
    )  # fmt: skip
