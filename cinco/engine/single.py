"""One deal, a move at a time, for Python.

Each number that crosses costs more than the rules do, so a position crosses packed into four.
They go as plain tuples, which numba takes in several times faster than named ones.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length
from cinco.core.jit.compiling import brief_kernel, entry, inlined
from cinco.core.streams import random_bits_at, stream_key
from cinco.engine.chance import CHANCE_LANE, ChanceOutcome, moment
from cinco.engine.house import ALL_CARDS, HOUSE_BITS
from cinco.engine.opening import open_deal
from cinco.engine.rules import points, step, with_face_down_chosen
from cinco.engine.sight import as_rival_sees, card_field, event_of, field, sight_of
from cinco.engine.state import ACTING, Act, State, sum_of, turned

Numbers = tuple[Any, ...]
_FIRST_CENTRE = -4
_HALF = HOUSE_BITS // 2
_WIDE = np.int64(0)
CENTRE_FIELDS = (7, 8, 9)  # after an event's own


@brief_kernel
def opened(
    seed: int, number: int, house: int, shown: NDArray[np.int64]
) -> tuple[Numbers, int, int]:
    """The first position, the starter, and the key of the deal's chance."""
    s, starter, key = dealt(seed, number, house, shown)
    return packed(s), starter, key


@brief_kernel
def advanced(
    state: Numbers, act: Numbers, seat: int, key: int, given: int, at_once: bool
) -> tuple[Numbers, Numbers, int, int, int]:
    """The next position, what its mover sees of it, and the event: as each seat saw it, and whole.

    The whole event also has the centre that followed, if it ended a round.
    """
    before = unpacked(state)
    s, got = moved(before, Act(*act), key, given, at_once)
    own = whole = event_of(seat, Act(*act), got, before.face_up)
    if s.phase == ACTING and s.turn & 1 == 0:
        whole |= _centre_of(s)
    first, second = (as_rival_sees(own), own) if seat else (own, as_rival_sees(own))
    return packed(s), sight_of(s)[:], first, second, whole


@cache
def advancer() -> Callable[..., tuple[Numbers, Numbers, int, int, int]]:
    """`advanced`, faster to call."""
    return entry(advanced, (_WIDE,) * 4, (_WIDE,) * 3, _WIDE, _WIDE, _WIDE, False)


@brief_kernel
def seen(state: Numbers, by_mover: bool) -> Numbers:
    s = unpacked(state)
    return sight_of(s if by_mover else turned(s))[:]


@brief_kernel
def scored(state: Numbers) -> tuple[int, int]:
    return points(unpacked(state))


@inlined
def dealt(
    seed: int, number: int, house: int, shown: NDArray[np.int64] | None
) -> tuple[State, int, int]:
    key = stream_key(seed, number, CHANCE_LANE)
    s, starter = open_deal(key, house, shown)
    return (
        with_face_down_chosen(s, ChanceOutcome(random_bits_at(key, _FIRST_CENTRE), 0)),
        starter,
        key,
    )


@inlined
def moved(s: State, act: Act, key: int, given: int, at_once: bool) -> tuple[State, int]:
    """`step`, in a deal whose every card is known."""
    outcome = ChanceOutcome(random_bits_at(key, moment(s.turn, s.phase)), given)
    s, got = step(s, act, outcome, at_once)
    return with_face_down_chosen(s, outcome), got


@inlined
def packed(s: State) -> Numbers:
    """The hands and the stock, and then six-bit fields.

    Half of the house rules lies above each hand, and the turn above the stock.
    """
    lasts_and_empties = s.my_last | s.their_last << 6 | s.my_empties << 12 | s.their_empties << 18
    rest = lasts_and_empties | s.deck_size << 24 | s.phase << 30 | _centre_of(s)
    high, low = s.house >> _HALF, s.house & (1 << _HALF) - 1
    return s.mine | high << 48, s.theirs | low << 48, s.stock | s.turn << 48, rest


@inlined
def unpacked(state: Numbers) -> State:
    mine, theirs, stock, rest = state[0] & ALL_CARDS, state[1] & ALL_CARDS, state[2], state[3]
    house = state[0] >> 48 << _HALF | state[1] >> 48
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs),
        field(rest, 0), field(rest, 1), field(rest, 2), field(rest, 3),
        card_field(rest, 7), card_field(rest, 8), card_field(rest, 9),
        stock & ALL_CARDS, field(rest, 4), stock >> 48, field(rest, 5), house,
    )  # fmt: skip


@inlined
def _centre_of(s: State) -> int:
    cards = bit_length(s.left) | bit_length(s.face_up) << 6 | bit_length(s.right) << 12
    return cards << 6 * CENTRE_FIELDS[0]
