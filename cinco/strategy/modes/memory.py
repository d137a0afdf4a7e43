"""A seat's trail, kept from the moves as that seat saw them. A peek is in the peeker's alone."""

from cinco.core.bits import popcount
from cinco.core.jit import called, inlined
from cinco.engine.modes.sight import as_rival_sees_it
from cinco.engine.modes.state import (
    CHOOSE,
    DISCARD_SOME,
    EFFECT,
    GUARD,
    NEW_CENTRE,
    NO_EXTRA,
    PEEK_HAND,
    SEARCH_DECK,
    SWAP_HANDS,
    TRADE,
    Happening,
)
from cinco.engine.state import DISCARD, DONE, FACE_UP, LEFT, REPLACE, STEAL, Act
from cinco.game.modes.view import ModeView
from cinco.strategy.trail import BLANK, NO_SLOT, Trail, followed, handed_over

Trails = tuple[Trail, Trail]  # the mover's own, and the other player's own


def trail_in(view: ModeView) -> Trail:
    t, parity = BLANK, view.seat ^ view.starter
    for h in view._story.happenings:
        t = after_mine(t, h) if h.turn & 1 == parity else after_theirs(t, h)
    return t


@inlined
def both_after(trails: Trails, h: Happening, turn: int) -> Trails:
    """For the position that `h` led to, at `turn`."""
    mine, theirs = after_mine(trails[0], h), after_theirs(trails[1], as_rival_sees_it(h))
    return (mine, theirs) if turn == h.turn else (theirs, mine)


@inlined
def after_theirs(t: Trail, h: Happening) -> Trail:
    return handed_over(after_mine(handed_over(t), h))


@called
def after_mine(t: Trail, h: Happening) -> Trail:
    """An extra is remembered as the plain action that it is most like."""
    effect = int(EFFECT[h.extra])
    if h.extra == NO_EXTRA:
        return _as_if(t, h, Act(h.kind, h.gave, h.slot))
    if effect == PEEK_HAND:
        shown = t.their_shown | h.saw
        doubtful = t.their_doubtful & ~shown if h.rival_cards > popcount(shown) else 0
        return Trail(t[0], t[1], t[2], shown, doubtful, t.their_recent, t.laid_slot, t.laid)
    if effect == NEW_CENTRE:
        return _unlaid(t)
    if effect == SWAP_HANDS:
        t = _as_if(t, h, Act(DONE, 0, 0))
        return Trail(h.got, 0, t.my_recent, h.gave, 0, t.their_recent, NO_SLOT, 0)
    if h.kind != CHOOSE:
        return _as_if(t, h, Act(DONE, 0, 0)) if effect == GUARD else t
    if h.idle:
        return _as_if(t, h, Act(DONE, 0, 0))
    if effect == TRADE:
        t = _as_if(t, h, Act(STEAL, h.gave, 0))
        return Trail(t[0], t[1], t[2], t.their_shown | h.gave, t[4], t[5], NO_SLOT, 0)
    if effect == DISCARD_SOME:
        return _as_if(t, h, Act(DISCARD, h.gave, 0))
    slot = LEFT if effect == SEARCH_DECK else FACE_UP
    return _unlaid(_as_if(_unlaid(t), h, Act(REPLACE, h.gave, slot)))


@inlined
def _as_if(t: Trail, h: Happening, act: Act) -> Trail:
    return followed(t, act, h.got, h.face_up, h.turn, h.cards, h.rival_cards)


@inlined
def _unlaid(t: Trail) -> Trail:
    return Trail(t[0], t[1], t[2], t[3], t[4], t[5], NO_SLOT, 0)
