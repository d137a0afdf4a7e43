"""What the modes add to a position, inside kernels. A set of extras is a mask, as a hand is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import inlined
from cinco.core.jit.storage import load
from cinco.core.streams import StreamKey, any_bit, random_bits_at
from cinco.engine.modes.catalogue import CHARACTERS, EFFECTS, EXTRAS, bits_of
from cinco.engine.state import (
    DISCARD,
    DONE,
    DRAW,
    NOTHING,
    PASS,
    REPLACE,
    STEAL,
    CardMask,
    State,
    sum_of,
)

# Two more kinds of action. A USE's `slot` is the extra's number; a CHOOSE's, the card to take.
USE = DONE + 1
CHOOSE = DONE + 2

# The catalogue's EFFECTS, as numbers.
(
    NO_EFFECT,
    PEEK_CENTRE,
    PEEK_HAND,
    NEW_CENTRE,
    REPEAT,
    SWAP_HANDS,
    DISCARD_SOME,
    SEARCH_DECK,
    SEARCH_PILE,
    TRADE,
    GUARD,
) = range(len(EFFECTS))

# The catalogue as arrays that kernels can index by an extra's number, which is its place in
# EXTRAS. The last entry of each is for NO_EXTRA.
NO_EXTRA = len(EXTRAS)
_KINDS = {
    "draw": DRAW,
    "steal": STEAL,
    "replace": REPLACE,
    "discard": DISCARD,
    "pass": PASS,
    None: NOTHING,
}
EFFECT = np.array([*(EFFECTS.index(extra.effect) for extra in EXTRAS), NO_EFFECT])
COUNT = np.array([*(extra.count for extra in EXTRAS), 0])
COUNTS_AS = np.array([*(_KINDS[extra.counts_as] for extra in EXTRAS), NOTHING])
QUICK = bits_of(*(extra.name for extra in EXTRAS if extra.quick))
OPEN = bits_of(*CHARACTERS)  # the rival knows who holds these

Pools = tuple[int, int]  # a player is dealt one extra from each that is not empty
_DEALING = -7  # the position in the stream of chance at which extras are dealt


class Side(NamedTuple):
    """The extras that one player holds and has played, and any guard that they have set."""

    held: int  # a mask of those still to play
    played: int  # a mask of those played in this deal
    lately: int  # played in this player's last turn, or so far in this one
    guard: int  # how many more of the rival's turns this player's guard lasts; 0 for none


class PendingEffect(NamedTuple):
    """What the mover's extras have left pending, or have shown, so far in this turn."""

    extra: int  # the number of the extra that awaits a choice, or NO_EXTRA
    choices: int  # how many are still to make
    offer: CardMask  # cards, one of which may be taken
    looked: int  # 1 once the mover has seen the face-down cards


class Extras(NamedTuple):
    """The extras of both players, from the side of the player to move, as in a `State`."""

    mine: Side
    theirs: Side
    doing: PendingEffect
    moves: int  # in the deal so far: a turn may have several, and each needs its own random bits


class RawEvent(NamedTuple):
    """A move of any mode. Its cards are 0 if there are none or the viewer did not see them."""

    turn: int
    kind: int
    slot: int
    extra: int  # its number, or NO_EXTRA
    gave: CardMask
    got: CardMask
    saw: CardMask  # looked at or turned up; of the centre, the left card
    saw_too: CardMask  # the right card
    face_up: CardMask  # as it lay before
    idle: int  # 1 for a foiled steal, and for a choice to keep the hand as it is
    cards: int  # how many the mover holds afterwards
    rival_cards: int


IDLE = PendingEffect(extra=NO_EXTRA, choices=0, offer=0, looked=0)  # how a turn begins
_ANY_EVENT = RawEvent._make([0] * len(RawEvent._fields))


@inlined
def number_of(extra: int) -> int:
    """Return the number of the highest extra in a mask, or NO_EXTRA if the mask is empty."""
    return bit_length(extra) - 1 if extra else NO_EXTRA


@inlined
def event_at(rows: NDArray[np.int64], index: int) -> RawEvent:
    """Return the event that is stored in row `index` of a history."""
    return load(rows[index], _ANY_EVENT)


@inlined
def first_extras(mine: int, theirs: int) -> Extras:
    """Return the extras at the start of a deal, given the masks that the mover and rival hold."""
    return Extras(Side(mine, 0, 0, 0), Side(theirs, 0, 0, 0), IDLE, 0)


@inlined
def deal_extras(key: StreamKey, seat: int, pools: Pools) -> int:
    """Deal a seat one extra at random from each pool that is not empty, and return their mask.

    `key` is that of the deal's chance.
    """
    dealing_key = random_bits_at(key, _DEALING)
    seat_key = random_bits_at(dealing_key, seat)
    first = any_bit(random_bits_at(seat_key, 0), pools[0])
    second = any_bit(random_bits_at(seat_key, 1), pools[1])
    return first | second


@inlined
def with_cards(state: State, mine: CardMask, theirs: CardMask, stock: CardMask) -> State:
    """Return the position with other hands and stock, and the sums and deck size that follow."""
    from_deck = popcount(state.stock) - popcount(stock)
    return State(
        mine=mine,
        theirs=theirs,
        my_sum=sum_of(mine),
        their_sum=sum_of(theirs),
        my_last=state.my_last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=state.left,
        face_up=state.face_up,
        right=state.right,
        stock=stock,
        deck_size=state.deck_size - from_deck,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )


@inlined
def with_last(state: State, last: int) -> State:
    """Return the position with `last` as the kind of the mover's last action."""
    return State(
        mine=state.mine,
        theirs=state.theirs,
        my_sum=state.my_sum,
        their_sum=state.their_sum,
        my_last=last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=state.left,
        face_up=state.face_up,
        right=state.right,
        stock=state.stock,
        deck_size=state.deck_size,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )
