"""What a seat may know of the extras, and of a move made with them: M8."""

from typing import NamedTuple

from cinco.core.bits import popcount
from cinco.core.jit.compiling import inlined, unless_none
from cinco.engine.modes.rules import legal_kinds_with, usable
from cinco.engine.modes.state import (
    EFFECT,
    IDLE,
    NO_EXTRA,
    OPEN,
    PEEK_CENTRE,
    PEEK_HAND,
    SEARCH_DECK,
    Doing,
    Extras,
    RawEvent,
    Side,
)
from cinco.engine.sight import is_open
from cinco.engine.state import State


class ModeObservation(NamedTuple):
    """What goes with a `Sight`."""

    mine: Side
    theirs: Side  # it holds only what is open
    their_hidden: int  # how many more they hold
    doing: Doing
    left: int  # the face-down cards, to one who has looked this turn
    right: int
    usable: int
    legal: int  # a bit for each kind of action


NO_OBSERVATION = ModeObservation(
    Side(0, 0, 0, 0), Side(0, 0, 0, 0), 0, IDLE, 0, 0, 0, 0
)  # of no extras


@unless_none
def observe_mode(x: Extras, s: State) -> ModeObservation:
    """The mover's."""
    looked, hidden = x.doing.looked, popcount(x.theirs.held & ~OPEN)
    return ModeObservation(
        x.mine, _in_the_open(x.theirs), hidden, x.doing,
        s.left * looked, s.right * looked, usable(s, x), legal_kinds_with(s, x),
    )  # fmt: skip


@inlined
def observe_mode_off_turn(x: Extras) -> ModeObservation:
    doing, hidden = Doing(x.doing.extra, x.doing.choices, 0, 0), popcount(x.mine.held & ~OPEN)
    return ModeObservation(x.theirs, _in_the_open(x.mine), hidden, doing, 0, 0, 0, 0)


@inlined
def _in_the_open(side: Side) -> Side:
    return Side(side.held & OPEN, side.played, side.lately, side.guard)


@inlined
def is_secret(h: RawEvent) -> bool:
    """Whether only the mover sees its cards."""
    if h.extra == NO_EXTRA:
        return not is_open(h.kind, h.slot)
    return int(EFFECT[h.extra]) in (PEEK_CENTRE, PEEK_HAND, SEARCH_DECK)


@inlined
def as_rival_sees_it(h: RawEvent) -> RawEvent:
    if not is_secret(h):
        return h
    return RawEvent(
        h.turn, h.kind, h.slot, h.extra, 0, 0, 0, 0, h.face_up, h.idle, h.cards, h.rival_cards
    )
