"""The kernels with which Python plays one deal, a move at a time.

Each number that crosses between Python and a kernel costs more than the rules do, so a position
crosses packed into four. They go as plain tuples, which numba takes in several times faster than
named ones. Such a deal is recorded, so its face-down cards are chosen as soon as they are laid.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import brief_kernel, entry, inlined
from cinco.core.streams import StreamKey, random_bits_at, stream_key
from cinco.engine.chance import CHANCE_LANE, ChanceOutcome, moment
from cinco.engine.house import ALL_CARDS, CARD_BITS, HOUSE_BITS
from cinco.engine.opening import open_deal
from cinco.engine.rules import points, step, with_face_down_chosen
from cinco.engine.sight import (
    PackedEvent,
    as_card_field,
    as_field,
    as_rival_sees,
    card_field,
    event_of,
    field,
    sight_of,
)
from cinco.engine.state import ACTING, Act, CardMask, State, sum_of, swap_sides

Numbers = tuple[Any, ...]  # a packed position, or a Sight or an Act as a plain tuple
Advance = tuple[Numbers, Numbers, PackedEvent, PackedEvent, PackedEvent]

_FIRST_CENTRE = -4  # the position in the stream of chance for the first face-down cards
_HALF_HOUSE_BITS = HOUSE_BITS // 2
_HALF_HOUSE_MASK = (1 << _HALF_HOUSE_BITS) - 1

# The six-bit fields of a packed position's last number.
_MY_LAST, _THEIR_LAST, _MY_EMPTIES, _THEIR_EMPTIES, _DECK_SIZE, _PHASE = range(6)
# The centre's fields come after an event's own, so that an event can carry them too.
CENTRE_FIELDS = (7, 8, 9)
_LEFT_CARD, _FACE_UP_CARD, _RIGHT_CARD = CENTRE_FIELDS


@brief_kernel
def open_packed_deal(
    seed: int, number: int, house: int, shown: NDArray[np.int64]
) -> tuple[Numbers, int, StreamKey]:
    """Set up deal `number` of a seed: return its packed position, starter and key of chance.

    Each seat's row of `shown` gets the cards that it cut, and then any hands that it returned.
    """
    state, starter, key = set_up_deal(seed, number, house, shown)
    return pack_state(state), starter, key


@brief_kernel
def advance_packed(
    state: Numbers, act: Numbers, seat: int, key: StreamKey, given: int, at_once: bool
) -> Advance:
    """Play a legal action of `seat` in a packed position.

    `key`, `given` and `at_once` are as for `play_recorded_move`.

    Returns:
        The next position, packed; the Sight of whoever moves in it; the event as seat 0 saw it;
        the event as seat 1 saw it; and the whole event, for the record. If the move ended a round,
        the whole event also has the new centre, in the CENTRE_FIELDS.
    """
    before = unpack_state(state)
    action = Act(*act)
    after, got = play_recorded_move(before, action, key, given, at_once)
    movers_event = event_of(seat, action, got, before.face_up)
    rivals_event = as_rival_sees(movers_event)

    whole_event = movers_event
    if after.phase == ACTING and (after.turn & 1) == 0:
        whole_event |= _pack_centre(after)
    first_seats_event = movers_event if seat == 0 else rivals_event
    second_seats_event = rivals_event if seat == 0 else movers_event
    sight = sight_of(after)[:]  # the slice makes a plain tuple
    return pack_state(after), sight, first_seats_event, second_seats_event, whole_event


@cache
def bound_advance_kernel() -> Callable[..., Advance]:
    """Return `advance_packed` bound to its usual argument types, which is faster to call."""
    number = np.int64(0)
    state = (number, number, number, number)
    act = (number, number, number)
    return entry(advance_packed, state, act, number, number, number, False)


@brief_kernel
def packed_sight(state: Numbers, by_mover: bool) -> Numbers:
    """Return, as a plain tuple, the mover's Sight of a packed position, or else the rival's."""
    position = unpack_state(state)
    if not by_mover:
        position = swap_sides(position)
    return sight_of(position)[:]


@brief_kernel
def packed_points(state: Numbers) -> tuple[int, int]:
    """Return the points of a finished, packed position: those of whoever moved last come second."""
    return points(unpack_state(state))


@inlined
def set_up_deal(
    seed: int, number: int, house: int, shown: NDArray[np.int64] | None
) -> tuple[State, int, StreamKey]:
    """Set up deal `number` of a seed: return its first position, starter and key of chance.

    Unlike `open_deal`, this chooses the face-down cards. `shown` is as for that function.
    """
    key = stream_key(seed, number, CHANCE_LANE)
    state, starter = open_deal(key, house, shown)
    outcome = ChanceOutcome(random_bits_at(key, _FIRST_CENTRE), 0)
    return with_face_down_chosen(state, outcome), starter, key


@inlined
def play_recorded_move(
    state: State, act: Act, key: StreamKey, given: int, at_once: bool
) -> tuple[State, CardMask]:
    """Play a legal action as `step` does, and then choose any new face-down cards.

    `key` is that of the deal's chance. `given` names any cards that must come up, as in a
    ChanceOutcome. Return the next position, and the cards that the action brought to the hand.
    """
    bits = random_bits_at(key, moment(state.turn, state.phase))
    outcome = ChanceOutcome(bits, given)
    after, got = step(state, act, outcome, at_once)
    return with_face_down_chosen(after, outcome), got


@inlined
def pack_state(state: State) -> Numbers:
    """Pack a position into four 64-bit numbers, which `unpack_state` reads.

    The first three are the mover's hand, the rival's and the stock. Half of the house rules lies
    above each hand, and the turn above the stock. The fourth has all the rest, in six-bit fields.
    """
    house_high = state.house >> _HALF_HOUSE_BITS
    house_low = state.house & _HALF_HOUSE_MASK
    mine_and_house = state.mine | (house_high << CARD_BITS)
    theirs_and_house = state.theirs | (house_low << CARD_BITS)
    stock_and_turn = state.stock | (state.turn << CARD_BITS)
    fields = (
        as_field(state.my_last, _MY_LAST)
        | as_field(state.their_last, _THEIR_LAST)
        | as_field(state.my_empties, _MY_EMPTIES)
        | as_field(state.their_empties, _THEIR_EMPTIES)
        | as_field(state.deck_size, _DECK_SIZE)
        | as_field(state.phase, _PHASE)
        | _pack_centre(state)
    )
    return mine_and_house, theirs_and_house, stock_and_turn, fields


@inlined
def unpack_state(state: Numbers) -> State:
    """Rebuild a position from the four numbers that `pack_state` made of it."""
    mine_and_house, theirs_and_house, stock_and_turn, fields = state
    mine = mine_and_house & ALL_CARDS
    theirs = theirs_and_house & ALL_CARDS
    house_high = mine_and_house >> CARD_BITS
    house_low = theirs_and_house >> CARD_BITS
    return State(
        mine=mine,
        theirs=theirs,
        my_sum=sum_of(mine),
        their_sum=sum_of(theirs),
        my_last=field(fields, _MY_LAST),
        their_last=field(fields, _THEIR_LAST),
        my_empties=field(fields, _MY_EMPTIES),
        their_empties=field(fields, _THEIR_EMPTIES),
        left=card_field(fields, _LEFT_CARD),
        face_up=card_field(fields, _FACE_UP_CARD),
        right=card_field(fields, _RIGHT_CARD),
        stock=stock_and_turn & ALL_CARDS,
        deck_size=field(fields, _DECK_SIZE),
        turn=stock_and_turn >> CARD_BITS,
        phase=field(fields, _PHASE),
        house=(house_high << _HALF_HOUSE_BITS) | house_low,
    )


@inlined
def _pack_centre(state: State) -> int:
    """Return a number with the three cards of the centre in the CENTRE_FIELDS."""
    return (
        as_card_field(state.left, _LEFT_CARD)
        | as_card_field(state.face_up, _FACE_UP_CARD)
        | as_card_field(state.right, _RIGHT_CARD)
    )
