"""What the networks of the modes are told besides. These rows follow a traditional network's."""

from itertools import accumulate
from math import prod

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit import inlined
from cinco.engine.modes.sight import Glimpse
from cinco.engine.modes.state import NO_EXTRA, Extras, number_of
from cinco.engine.state import FACE_UP, GOAL, STEAL, State, sum_of
from cinco.strategy.features import FEATURE_ROWS, Features, hidden_features, own_features
from cinco.strategy.hands import FIVE_BY_DISCARD, FIVE_BY_SWAP, UP_TO_THREE, grade_of, shape_of
from cinco.strategy.modes.choices import ALL_CHOICES, Prospect
from cinco.strategy.trail import Trail

_EXTRAS, _SHORT = NO_EXTRA + 1, int(UP_TO_THREE.max()) + 1
_LASTS, _REACH, _GUARD = 6, 10, 3
_OWN_SIZES = [
    *[(_EXTRAS, _REACH, _LASTS, 2)] * 2, *[(_EXTRAS, _SHORT)] * 3, *[(_EXTRAS, _EXTRAS)] * 2,
    (_EXTRAS, _LASTS, 4), (_GUARD, _GUARD, _REACH, 2), (_EXTRAS, 3, 3, _REACH),
    (_REACH + 2, 2, 2, 2),
]  # fmt: skip
_HIDDEN_SIZES = [(_EXTRAS, _REACH, 2)] * 2
_STARTS = tuple(
    accumulate(map(prod, _OWN_SIZES + _HIDDEN_SIZES), initial=FEATURE_ROWS + ALL_CHOICES)
)
_OWN, _HIDDEN = _STARTS[: len(_OWN_SIZES)], _STARTS[len(_OWN_SIZES) :]
MODE_ROWS = _STARTS[-1]


@inlined
def players_features(p: Prospect, g: Glimpse, t: Trail) -> Features:
    seen, (first, second) = p.seen, _two_of(g.mine.held)
    short, reach = int(UP_TO_THREE[shape_of(seen.hand)]), _reach(seen.hand, seen.face_up)
    mine, theirs = min(seen.my_last, _LASTS - 1), min(seen.their_last, _LASTS - 1)
    safe, rival = int(theirs == STEAL), min(seen.rival_cards, 3)
    moment = (reach * _LASTS + mine) * 2 + safe
    guards = min(g.mine.guard, _GUARD - 1) * _GUARD + min(g.theirs.guard, _GUARD - 1)
    doing = (g.doing.extra * 3 + min(g.doing.choices, 2)) * 3 + g.doing.looked + (p.slot != FACE_UP)
    known = _REACH + (t.their_shown != 0)
    if popcount(t.their_shown) == seen.rival_cards:
        known = _reach(t.their_shown, seen.face_up)
    return own_features(seen, t) + (  # noqa: RUF005 - numba cannot unpack into a tuple
        _OWN[0] + first * _REACH * _LASTS * 2 + moment,
        _OWN[1] + second * _REACH * _LASTS * 2 + moment,
        _OWN[2] + first * _SHORT + short,
        _OWN[3] + second * _SHORT + short,
        _OWN[4] + g.doing.extra * _SHORT + short,
        _OWN[5] + _pair(g.mine.played),
        _OWN[6] + _pair(g.theirs.played) * (g.theirs.held == 0) + _open(g.theirs.held),
        _OWN[7] + (number_of(g.theirs.lately) * _LASTS + theirs) * 4 + rival,
        _OWN[8] + (guards * _REACH + reach) * 2 + safe,
        _OWN[9] + doing * _REACH + reach,
        _OWN[10] + ((known * 2 + safe) * 2 + (mine == STEAL)) * 2 + (seen.turn & 1),
    )


@inlined
def critics_features(s: State, x: Extras) -> Features:
    """What only the critic is told."""
    first, second = _two_of(x.theirs.held)
    threat = _reach(s.theirs, s.face_up) * 2 + (s.their_last == STEAL)
    return hidden_features(s, False) + (  # noqa: RUF005
        _HIDDEN[0] + first * _REACH * 2 + threat,
        _HIDDEN[1] + second * _REACH * 2 + threat,
    )


@inlined
def _reach(hand: int, face_up: int) -> int:
    """What five a discard and a swap would make; or that the hand is one."""
    shape = shape_of(hand)
    if popcount(hand) <= 4 and sum_of(hand) == GOAL:
        return _REACH - 1
    return int(FIVE_BY_DISCARD[shape]) * 3 + int(FIVE_BY_SWAP[shape, grade_of(face_up)])


@inlined
def _two_of(extras: int) -> tuple[int, int]:
    return number_of(lowest_bit(extras)), number_of(extras & extras - 1)


@inlined
def _pair(extras: int) -> int:
    first, second = _two_of(extras)
    return first * _EXTRAS + second


@inlined
def _open(held: int) -> int:
    """A character's unplayed action takes a row that no pair of played extras has."""
    return NO_EXTRA * _EXTRAS + number_of(held) if held else 0
