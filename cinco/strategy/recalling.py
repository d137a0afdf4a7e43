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


@inlined
def first_sizes(past: Past, mine: int, theirs: int) -> tuple[int, int]:
    """The sizes of the two hands before the first event, from their sizes now."""
    for n in range(len(past.events)):
        mover, other = cards_gained(field(past.events[n], sight.KIND))
        if field(past.events[n], sight.SEAT) != past.seat:
            mover, other = other, mover
        mine, theirs = mine - mover, theirs - other
    return mine, theirs


@kernel
def _trail(events: Events, seat: int, starter: int, shown: int, mine: int, theirs: int) -> Numbers:
    mine, theirs = first_sizes(Past(events, seat, starter, shown), mine, theirs)
    t, holder = Trail(0, 0, 0, shown, 0, 0, NO_SLOT, 0), seat
    for n in range(len(events)):
        event = events[n]
        if field(event, sight.SEAT) != holder:
            t, holder, mine, theirs = handed_over(t), 1 - holder, theirs, mine
        act, face_up = act_in(event), card_field(event, sight.WAS_FACE_UP)
        gained, lost = cards_gained(act.kind)
        mine, theirs = mine + gained, theirs + lost
        t = followed(t, act, card_field(event, sight.GOT), face_up, holder ^ starter, mine, theirs)
    return (t if holder == seat else handed_over(t))[:]
