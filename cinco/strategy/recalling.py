"""From a `View` back to the numbers that kernels decide on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import inlined, kernel
from cinco.engine import sight
from cinco.engine.sight import Sight, card_field, field
from cinco.engine.state import DISCARD, DRAW, REFILL, STEAL, Act
from cinco.game.cards import mask_of
from cinco.game.view import View
from cinco.strategy.trail import NO_SLOT, Trail, followed, handed_over

Numbers = tuple[Any, ...]
Events = NDArray[np.int64]


class Past(NamedTuple):
    """A view's history."""

    events: Events
    seat: int
    starter: int
    shown: int  # the rival's cards that were known before the first event


def past_of(view: View) -> Past:
    shown = mask_of(view._known[1].shown)
    return Past(np.array(view._events, np.int64), view.seat, view.starter, shown)


def recalled(view: View) -> tuple[Sight, Trail]:
    """For a view on turn."""
    seen = view._sight
    return seen, Trail._make(_trail(*past_of(view), len(view.hand), seen.rival_cards))


@inlined
def act_in(event: int) -> Act:
    return Act(field(event, sight.KIND), card_field(event, sight.GAVE), field(event, sight.SLOT))


@inlined
def cards_gained(kind: int) -> tuple[int, int]:
    """By the mover and by the other, in a move after which the deal goes on."""
    robbed = int(kind == STEAL)
    return (kind == DRAW) + robbed + 2 * (kind == REFILL) - (kind == DISCARD), -robbed


class Recall(NamedTuple):
    """The trail and the hands' sizes part-way through a history, as `seat` has them."""

    seat: int
    trail: Trail
    mine: int
    theirs: int


@inlined
def first_recall(past: Past, mine: int, theirs: int) -> Recall:
    """Before the first event, from the viewer's and the rival's card counts now."""
    for n in range(len(past.events)):
        mover, other = cards_gained(field(past.events[n], sight.KIND))
        if field(past.events[n], sight.SEAT) != past.seat:
            mover, other = other, mover
        mine, theirs = mine - mover, theirs - other
    return Recall(past.seat, Trail(0, 0, 0, past.shown, 0, 0, NO_SLOT, 0), mine, theirs)


@inlined
def from_seat(r: Recall, seat: int) -> Recall:
    return r if r.seat == seat else Recall(seat, handed_over(r.trail), r.theirs, r.mine)


@inlined
def after_event(r: Recall, event: int, starter: int) -> Recall:
    r, act = from_seat(r, field(event, sight.SEAT)), act_in(event)
    gained, lost = cards_gained(act.kind)
    mine, theirs = r.mine + gained, r.theirs + lost
    got, face_up = card_field(event, sight.GOT), card_field(event, sight.WAS_FACE_UP)
    trail = followed(r.trail, act, got, face_up, r.seat ^ starter, mine, theirs)
    return Recall(r.seat, trail, mine, theirs)


@kernel
def _trail(events: Events, seat: int, starter: int, shown: int, mine: int, theirs: int) -> Numbers:
    r = first_recall(Past(events, seat, starter, shown), mine, theirs)
    for n in range(len(events)):
        r = after_event(r, events[n], starter)
    return from_seat(r, seat).trail[:]
