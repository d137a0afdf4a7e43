"""What a position, an action and their result look like inside kernels.

A set of cards is a 48-bit mask with four bits to a rank, and a card is a mask of one bit.
"""

from typing import NamedTuple

from cinco.core.bits import bit_length, lowest_bit
from cinco.core.jit.compiling import inlined
from cinco.engine.config import ENDING_POINTS, GOAL
from cinco.engine.house import deck_of

CardMask = int  # a set of cards, or one card: a bit for each
Rank = int  # a card's number, from 1 to 12

RULES_VERSION = 1
LONE_FIVES = 0xF << 4 * (GOAL - 1)
LEFT, FACE_UP, RIGHT = range(3)  # the centre's slots

# Kinds of action. The first three take a card. NOTHING stands for "no last action".
DRAW, STEAL, REPLACE, DISCARD, PASS, CALL, REFILL, DONE = range(8)
NOTHING = REFILL

# Phases. From OVER on, a phase is OVER plus the ending.
ACTING, OFFERED, OVER = range(3)
LONE_FIVE, SUM_FIVE, APPROXIMATION, TIE, FORFEIT, CAPPED = range(6)
ENDINGS = len(ENDING_POINTS)


class State(NamedTuple):
    """A position as the player to move has it: `mine` is theirs. It fits in registers."""

    mine: int
    theirs: int
    my_sum: int
    their_sum: int
    my_last: int
    their_last: int
    my_empties: int
    their_empties: int
    # A face-down card that nobody has touched is 0, and still in `stock` with the deck:
    # choosing it only when it is taken gives the same odds for less work.
    left: int
    face_up: int
    right: int
    stock: int
    deck_size: int
    turn: int
    phase: int
    house: int  # the house rules


class Act(NamedTuple):
    """An action. `card` is 0 unless one is given up; `slot` matters only to a replace."""

    kind: int
    card: int
    slot: int


@inlined
def rank_of(card: int) -> int:
    """0 for no card."""
    return bit_length(card) + 3 >> 2


@inlined
def sum_of(cards: int) -> int:
    total = 0
    while cards:
        total += rank_of(lowest_bit(cards))
        cards &= cards - 1
    return total


@inlined
def discards_of(s: State) -> int:
    return deck_of(s.house) ^ (s.mine | s.theirs | s.left | s.face_up | s.right | s.stock)


@inlined
def turned(s: State) -> State:
    """The same position from the other seat."""
    return State(
        s.theirs, s.mine, s.their_sum, s.my_sum, s.their_last, s.my_last,
        s.their_empties, s.my_empties,
        s.left, s.face_up, s.right, s.stock, s.deck_size, s.turn, s.phase, s.house,
    )  # fmt: skip


@inlined
def with_centre(s: State, left: int, face_up: int, right: int, stock: int) -> State:
    return State(
        s.mine, s.theirs, s.my_sum, s.their_sum, s.my_last, s.their_last,
        s.my_empties, s.their_empties,
        left, face_up, right, stock, s.deck_size, s.turn, s.phase, s.house,
    )  # fmt: skip


@inlined
def with_progress(s: State, turn: int, phase: int) -> State:
    return State(
        s.mine, s.theirs, s.my_sum, s.their_sum, s.my_last, s.their_last,
        s.my_empties, s.their_empties,
        s.left, s.face_up, s.right, s.stock, s.deck_size, turn, phase, s.house,
    )  # fmt: skip
