"""What the modes add to a position, inside kernels. A set of extras is a mask, as a hand is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import inlined
from cinco.core.jit.storage import load
from cinco.core.streams import any_bit, random_bits_at
from cinco.engine.modes.catalogue import CHARACTERS, EFFECTS, EXTRAS, bits_of
from cinco.engine.state import DISCARD, DONE, DRAW, NOTHING, PASS, REPLACE, STEAL, State, sum_of

# Two more kinds of action. A USE's `slot` is the extra's number; a CHOOSE's, the card to take.
USE, CHOOSE = DONE + 1, DONE + 2

(
    NO_EFFECT, PEEK_CENTRE, PEEK_HAND, NEW_CENTRE, REPEAT,
    SWAP_HANDS, DISCARD_SOME, SEARCH_DECK, SEARCH_PILE, TRADE, GUARD,
) = range(len(EFFECTS))  # fmt: skip

# By the extra's number. The last entry is for NO_EXTRA.
NO_EXTRA = len(EXTRAS)
_KINDS = {"draw": DRAW, "steal": STEAL, "replace": REPLACE, "discard": DISCARD, "pass": PASS}
EFFECT = np.array([*(EFFECTS.index(extra.effect) for extra in EXTRAS), NO_EFFECT])
COUNT = np.array([*(extra.count for extra in EXTRAS), 0])
COUNTS_AS = np.array([*(_KINDS[e.counts_as] if e.counts_as else NOTHING for e in EXTRAS), NOTHING])
QUICK = bits_of(*(extra.name for extra in EXTRAS if extra.quick))
OPEN = bits_of(*CHARACTERS)  # the rival knows who holds these

Pools = tuple[int, int]  # a player is dealt one extra from each that is not empty
_DEALING = -7


class Side(NamedTuple):
    held: int
    played: int
    lately: int  # played in this player's last turn, or so far in this one
    guard: int  # the rival's turns that it will last


class Doing(NamedTuple):
    """The turn so far."""

    extra: int  # the number of the one that awaits a choice
    choices: int  # still to make
    offer: int  # cards, one of which may be taken
    looked: int  # 1 once the mover has seen the face-down cards


class Extras(NamedTuple):
    """As the player to move has it, like a `State`."""

    mine: Side
    theirs: Side
    doing: Doing
    moves: int  # so far in the deal: a turn may have several, and each needs its own luck


class RawEvent(NamedTuple):
    """A move. Cards are masks, and 0 if there are none or the viewer did not see them."""

    turn: int
    kind: int
    slot: int
    extra: int
    gave: int
    got: int
    saw: int  # looked at or turned up; of the centre, the left card
    saw_too: int  # the right card
    face_up: int  # as it lay before
    idle: int  # 1 for a foiled steal, and for a choice to keep the hand as it is
    cards: int  # left to the mover
    rival_cards: int


IDLE = Doing(NO_EXTRA, 0, 0, 0)
_ANY_EVENT = RawEvent._make([0] * len(RawEvent._fields))


@inlined
def number_of(extra: int) -> int:
    """Of the highest extra in a mask."""
    return bit_length(extra) - 1 if extra else NO_EXTRA


@inlined
def event_at(rows: NDArray[np.int64], index: int) -> RawEvent:
    return load(rows[index], _ANY_EVENT)


@inlined
def first_extras(mine: int, theirs: int) -> Extras:
    return Extras(Side(mine, 0, 0, 0), Side(theirs, 0, 0, 0), IDLE, 0)


@inlined
def dealt_extras(key: int, seat: int, pools: Pools) -> int:
    bits = random_bits_at(random_bits_at(key, _DEALING), seat)
    return any_bit(random_bits_at(bits, 0), pools[0]) | any_bit(random_bits_at(bits, 1), pools[1])


@inlined
def with_cards(s: State, mine: int, theirs: int, stock: int) -> State:
    """The deck grows or shrinks with the stock."""
    from_deck = popcount(s.stock) - popcount(stock)
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs), s.my_last, s.their_last,
        s.my_empties, s.their_empties,
        s.left, s.face_up, s.right, stock, s.deck_size - from_deck, s.turn, s.phase, s.house,
    )  # fmt: skip


@inlined
def with_last(s: State, last: int) -> State:
    return State(
        s.mine, s.theirs, s.my_sum, s.their_sum, last, s.their_last, s.my_empties, s.their_empties,
        s.left, s.face_up, s.right, s.stock, s.deck_size, s.turn, s.phase, s.house,
    )  # fmt: skip
