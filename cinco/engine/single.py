"""One deal, a move at a time, for Python.

Positions cross as plain tuples, which numba takes in several times faster than named ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import inlined, kernel
from cinco.core.streams import stream_key, word_at
from cinco.engine.chance import CHANCE_LANE, Luck, moment
from cinco.engine.opening import open_deal
from cinco.engine.rules import step, with_face_down_chosen
from cinco.engine.sight import as_rival_sees, event_of, sight_of
from cinco.engine.state import Act, State, turned

Numbers = tuple[Any, ...]
_FIRST_CENTRE = -4


@kernel
def opened(seed: int, number: int, shown: NDArray[np.int64]) -> tuple[Numbers, int, int]:
    """The first position, the starter, and the key of the deal's chance."""
    key = stream_key(seed, number, CHANCE_LANE)
    s, starter = open_deal(key, shown)
    return _plain(with_face_down_chosen(s, Luck(word_at(key, _FIRST_CENTRE), 0))), starter, key


@kernel
def advanced(
    state: Numbers, seat: int, kind: int, card: int, slot: int, key: int, given: int, at_once: bool
) -> tuple[Numbers, Numbers, int, int]:
    """The next position, what its mover sees of it, and the event as each player saw it."""
    before, act = State(*state), Act(kind, card, slot)
    luck = Luck(word_at(key, moment(before.turn, before.phase)), given)
    s, got = step(before, act, luck, at_once)
    s = with_face_down_chosen(s, luck)
    event = event_of(seat, act, got, before.face_up)
    return _plain(s), _plain(sight_of(s)), event, as_rival_sees(event)


@kernel
def seen(state: Numbers, by_mover: bool) -> Numbers:
    s = State(*state)
    return _plain(sight_of(s if by_mover else turned(s)))


@inlined
def _plain(named: Numbers) -> Numbers:
    return named[:]
