"""What the networks are told. Each feature picks one row of weights, and the rows are summed."""

from itertools import accumulate
from math import prod

import numpy as np

from cinco.core.bits import popcount
from cinco.core.jit import inlined
from cinco.engine.sight import Sight
from cinco.engine.state import GOAL, OFFERED, STEAL, State
from cinco.strategy.hands import (
    FIVE_BY_DISCARD,
    FIVE_BY_SWAP,
    GRADES,
    SMALL_CARDS,
    SMALL_SUM,
    UP_TO_FIVE,
    UP_TO_THREE,
    grade_of,
    shape_of,
)
from cinco.strategy.trail import DEEDS, NOTES, Trail, note

Features = tuple[int, ...]


def _bands(*starts: int) -> np.ndarray:
    """For each number up to 400, how many of `starts` it has reached."""
    return np.searchsorted(starts, np.arange(400), side="right").astype(np.int8)


_SIZE = _bands(1, 2, 3, 4, 5, 6, 8, 11, 16)
_DECK = _bands(2, 3, 4, 5, 7, 10, 14)
_TOTAL = _bands(*range(1, 13), 14, 17, 22, 30, 42, 60)
_TURN = _bands(1, 2, 3, 4, 6, 9)
_SHORT, _LONG = int(UP_TO_THREE.max()) + 1, int(UP_TO_FIVE.max()) + 1
_LASTS = 6  # five kinds, or none
_FULL_DECK = 7

_SIZES = {
    "own": [
        (_LONG,), (10, 4, 9), (_SHORT, GRADES), (_SHORT, 3, 2), (3, 3, _LASTS, _LASTS, 2),
        (10, 3, _LASTS, 2), (3, 4, _LASTS, 3), *[(_SHORT, 4)] * 4, *[(NOTES,)] * 7, (_SHORT,),
        (_FULL_DECK + 1, 19, 10),
    ],
    "older": [(NOTES,), (NOTES,), (NOTES,), (DEEDS, DEEDS, DEEDS), (DEEDS, DEEDS, 4)],
    "hidden": [
        (_LONG,), (_SHORT, _LASTS, 2), (3, 3, 3, _LASTS, 2, 2), (GRADES + 1, 2),
        (_FULL_DECK + 1, 3),
    ],
}  # fmt: skip
_STARTS = (0, *accumulate(prod(size) for group in _SIZES.values() for size in group))
_OWN_FEATURES, _OLDER_FEATURES = len(_SIZES["own"]), len(_SIZES["older"])
_OWN, _OLDER = _STARTS[:_OWN_FEATURES], _STARTS[_OWN_FEATURES:]
_HIDDEN = _OLDER[_OLDER_FEATURES:]
FIRST_OLDER_ROW, FEATURE_ROWS = _OLDER[0], _STARTS[-1]


@inlined
def own_features(seen: Sight, t: Trail) -> Features:
    """All that El Cuervo plays from."""
    shape, size = shape_of(seen.hand), popcount(seen.hand)
    short, face_up = int(UP_TO_THREE[shape]), grade_of(seen.face_up)
    mine, theirs = min(seen.my_last, _LASTS - 1), min(seen.their_last, _LASTS - 1)
    second, rival = seen.turn & 1, int(_SIZE[seen.rival_cards])
    within_reach = int(FIVE_BY_DISCARD[shape]) * 3 + int(FIVE_BY_SWAP[shape, face_up])
    holding = (seen.total == GOAL) + (seen.phase == OFFERED)
    unknown = min(seen.rival_cards - popcount(t.their_shown), 3)
    unshown = min(size - popcount(t.my_shown), 3)
    bulk = int(_SIZE[size]) * 4 + min(popcount(seen.hand & ~SMALL_CARDS), 3)
    deck = int(_DECK[seen.deck_size])
    # Real sums matter only when the deck is low; until then the same rows tell the turn.
    stage = (deck * 19 + int(_TOTAL[seen.total])) * 10 + rival
    if deck == _FULL_DECK:
        stage = deck * 19 * 10 + int(_TURN[min(seen.turn, 399)])
    return (
        _OWN[0] + int(UP_TO_FIVE[shape]),
        _OWN[1] + bulk * 9 + min(int(SMALL_SUM[shape]), 8),
        _OWN[2] + short * GRADES + face_up,
        _OWN[3] + (short * 3 + min(seen.rival_cards >> 1, 2)) * 2 + (theirs == STEAL),
        _OWN[4] + ((within_reach * _LASTS + mine) * _LASTS + theirs) * 2 + second,
        _OWN[5] + ((rival * 3 + seen.their_empties) * _LASTS + theirs) * 2 + (mine == STEAL),
        _OWN[6] + ((seen.my_empties * 4 + min(size, 3)) * _LASTS + theirs) * 3 + holding,
        _OWN[7] + _short(t.their_shown) * 4 + unknown,
        _OWN[8] + _short(t.their_doubtful & ~seen.hand) * 4 + unknown,
        _OWN[9] + _short(t.my_shown) * 4 + unshown,
        _OWN[10] + _short(t.my_doubtful) * 4 + unshown,
        _OWN[11] + note(t.their_recent, 0),
        _OWN[12] + note(t.their_recent, 1),
        _OWN[13] + note(t.their_recent, 2),
        _OWN[14] + note(t.their_recent, 3),
        _OWN[15] + note(t.my_recent, 0),
        _OWN[16] + note(t.my_recent, 1),
        _OWN[17] + note(t.my_recent, 2),
        _OWN[18] + _short(seen.discards & SMALL_CARDS),
        _OWN[19] + stage,
    )


@inlined
def older_features(seen: Sight, t: Trail) -> Features:
    """What an exploiter sees besides: further back, and the rival's last moves as a pattern."""
    last_two = note(t.their_recent, 0) // GRADES * DEEDS + note(t.their_recent, 1) // GRADES
    return (
        _OLDER[0] + note(t.their_recent, 4),
        _OLDER[1] + note(t.their_recent, 5),
        _OLDER[2] + note(t.my_recent, 3),
        _OLDER[3] + last_two * DEEDS + note(t.their_recent, 2) // GRADES,
        _OLDER[4] + last_two * 4 + min(seen.rival_cards, 3),
    )


@inlined
def hidden_features(s: State, careless_rival: bool) -> Features:
    """What only the critic is told, which judges moves in training and never plays."""
    shape, laid = shape_of(s.theirs), s.left | s.right
    theirs, stole = min(s.their_last, _LASTS - 1), s.my_last == STEAL
    holding = (s.their_sum == GOAL) * (1 + (popcount(s.theirs) == 1))
    threat = (holding * 3 + int(FIVE_BY_DISCARD[shape])) * 3
    threat += int(FIVE_BY_SWAP[shape, grade_of(s.face_up)])
    nearer = abs(s.my_sum - GOAL) - abs(s.their_sum - GOAL)
    return (
        _HIDDEN[0] + int(UP_TO_FIVE[shape]),
        _HIDDEN[1] + (int(UP_TO_THREE[shape]) * _LASTS + theirs) * 2 + stole,
        _HIDDEN[2] + ((threat * _LASTS + theirs) * 2 + stole) * 2 + (s.turn & 1),
        _HIDDEN[3] + (grade_of(laid) + (laid != 0)) * 2 + careless_rival,
        _HIDDEN[4] + int(_DECK[s.deck_size]) * 3 + (nearer >= 0) + (nearer > 0),
    )


@inlined
def _short(cards: int) -> int:
    return int(UP_TO_THREE[shape_of(cards)])
