"""What a position and an action look like inside kernels.

A set of cards is a 48-bit mask, and a card is a mask of one bit. Each rank has four bits, one for
each suit, with the 1s in the lowest four. So a higher rank is always a larger number.
"""

from typing import NamedTuple

from cinco.core.bits import bit_length, lowest_bit
from cinco.core.jit.compiling import inlined
from cinco.engine.config import ENDING_POINTS, GOAL
from cinco.engine.house import SUITS, deck_of

CardMask = int  # a set of cards, or one card: a bit for each
Rank = int  # a card's number, from 1 to 12

RULES_VERSION = 1
LONE_FIVES = 0xF << (SUITS * (GOAL - 1))  # the four cards that make the goal alone
LEFT, FACE_UP, RIGHT = range(3)  # the centre's slots

# Kinds of action. The first three take a card. NOTHING stands for "no last action".
DRAW, STEAL, REPLACE, DISCARD, PASS, CALL, REFILL, DONE = range(8)
NOTHING = REFILL

# Phases. In OFFERED the mover has just made 5, and may call at once or be done.
# From OVER on, a phase is OVER plus the ending.
ACTING, OFFERED, OVER = range(3)
LONE_FIVE, SUM_FIVE, APPROXIMATION, TIE, FORFEIT, CAPPED = range(6)
ENDINGS = len(ENDING_POINTS)


class State(NamedTuple):
    """A whole position, hidden cards included, from the side of the player to move.

    "My" fields are the mover's and "their" fields the rival's, so they swap after each turn.
    It is all integers, so that it fits in registers.
    """

    mine: CardMask  # the hands
    theirs: CardMask
    my_sum: int  # the sums of the hands' ranks
    their_sum: int
    my_last: int  # the kind of each player's last action, or NOTHING
    their_last: int
    my_empties: int  # how many times each hand has been emptied in this deal
    their_empties: int
    # The centre. A face-down card that nobody has touched is 0, and still in `stock` with the
    # deck: choosing it only when it is taken gives the same odds for less work.
    left: CardMask
    face_up: CardMask
    right: CardMask
    stock: CardMask
    deck_size: int  # without the face-down cards, chosen or not
    turn: int  # from 0; even when the starter is to move
    phase: int
    house: int  # the house rules, packed


class Act(NamedTuple):
    """An action as kernels hold it.

    `kind` is one of DRAW to DONE. `card` is the card given up by a replace or a discard, and must
    otherwise be 0. `slot` is LEFT, FACE_UP or RIGHT, and matters only to a replace.
    """

    kind: int
    card: CardMask
    slot: int


@inlined
def rank_of(card: CardMask) -> Rank:
    """Return the card's number, from 1 to 12, or 0 if the mask is empty."""
    return (bit_length(card) + 3) >> 2  # divides by the four suits, rounding up


@inlined
def sum_of(cards: CardMask) -> int:
    """Add up the ranks of a set of cards."""
    total = 0
    while cards:
        total += rank_of(lowest_bit(cards))
        cards &= cards - 1  # drops the lowest card
    return total


@inlined
def discards_of(state: State) -> CardMask:
    """Return the discard pile, which is every card in play that lies nowhere else."""
    hands = state.mine | state.theirs
    centre = state.left | state.face_up | state.right
    return deck_of(state.house) ^ (hands | centre | state.stock)


@inlined
def swap_sides(state: State) -> State:
    """Return the same position from the other seat, with "my" and "their" fields swapped."""
    return State(
        mine=state.theirs,
        theirs=state.mine,
        my_sum=state.their_sum,
        their_sum=state.my_sum,
        my_last=state.their_last,
        their_last=state.my_last,
        my_empties=state.their_empties,
        their_empties=state.my_empties,
        left=state.left,
        face_up=state.face_up,
        right=state.right,
        stock=state.stock,
        deck_size=state.deck_size,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )


@inlined
def with_centre(
    state: State, left: CardMask, face_up: CardMask, right: CardMask, stock: CardMask
) -> State:
    """Return the position with another centre and stock. The deck's size stays as it is."""
    # numba cannot compile `_replace`, so each of these functions spells out every field.
    return State(
        mine=state.mine,
        theirs=state.theirs,
        my_sum=state.my_sum,
        their_sum=state.their_sum,
        my_last=state.my_last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=left,
        face_up=face_up,
        right=right,
        stock=stock,
        deck_size=state.deck_size,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )


@inlined
def with_progress(state: State, turn: int, phase: int) -> State:
    """Return the position with another turn number and phase, and the seats as they are."""
    return State(
        mine=state.mine,
        theirs=state.theirs,
        my_sum=state.my_sum,
        their_sum=state.their_sum,
        my_last=state.my_last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=state.left,
        face_up=state.face_up,
        right=state.right,
        stock=state.stock,
        deck_size=state.deck_size,
        turn=turn,
        phase=phase,
        house=state.house,
    )
