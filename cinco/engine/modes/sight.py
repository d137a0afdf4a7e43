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
    Extras,
    PendingEffect,
    RawEvent,
    Side,
)
from cinco.engine.sight import is_open
from cinco.engine.state import CardMask, State


class ModeObservation(NamedTuple):
    """What one seat sees of the extras. It goes with a `Sight`, which has the cards."""

    mine: Side
    theirs: Side  # its `held` has only the extras that are known to both
    their_hidden: int  # how many more extras the rival holds
    doing: PendingEffect
    left: CardMask  # the face-down cards if the seat has looked this turn, and otherwise 0
    right: CardMask
    usable: int  # a mask of the extras that the seat may play now
    legal: int  # a mask of the legal kinds of action, USE and CHOOSE included


_EMPTY_SIDE = Side(held=0, played=0, lately=0, guard=0)
# What a seat sees in a game without extras.
NO_OBSERVATION = ModeObservation(_EMPTY_SIDE, _EMPTY_SIDE, 0, IDLE, 0, 0, 0, 0)


@unless_none
def observe_mode(extras: Extras, state: State) -> ModeObservation:
    """Return what the player to move sees of the extras, or None if `extras` is None."""
    looked = extras.doing.looked
    return ModeObservation(
        mine=extras.mine,
        theirs=_open_part(extras.theirs),
        their_hidden=popcount(extras.theirs.held & ~OPEN),
        doing=extras.doing,
        left=state.left if looked else 0,
        right=state.right if looked else 0,
        usable=usable(state, extras),
        legal=legal_kinds_with(state, extras),
    )


@inlined
def observe_mode_off_turn(extras: Extras) -> ModeObservation:
    """Return what the player who is not to move sees of the extras.

    They see which extra awaits a choice, but not the cards that it offers, and have nothing legal.
    """
    return ModeObservation(
        mine=extras.theirs,
        theirs=_open_part(extras.mine),
        their_hidden=popcount(extras.mine.held & ~OPEN),
        doing=PendingEffect(extras.doing.extra, extras.doing.choices, 0, 0),
        left=0,
        right=0,
        usable=0,
        legal=0,
    )


@inlined
def _open_part(side: Side) -> Side:
    """Return a player's extras without those that are held in secret."""
    return Side(side.held & OPEN, side.played, side.lately, side.guard)


@inlined
def is_secret(event: RawEvent) -> bool:
    """Say whether only the mover sees the cards that a move handles or looks at."""
    if event.extra == NO_EXTRA:
        return not is_open(event.kind, event.slot)
    return int(EFFECT[event.extra]) in (PEEK_CENTRE, PEEK_HAND, SEARCH_DECK)


@inlined
def as_rival_sees_it(event: RawEvent) -> RawEvent:
    """Return a move with the cards given, taken and looked at erased, unless both saw them."""
    if not is_secret(event):
        return event
    return RawEvent(
        turn=event.turn,
        kind=event.kind,
        slot=event.slot,
        extra=event.extra,
        gave=0,
        got=0,
        saw=0,
        saw_too=0,
        face_up=event.face_up,
        idle=event.idle,
        cards=event.cards,
        rival_cards=event.rival_cards,
    )
