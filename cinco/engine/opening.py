"""The set-up of a deal: C1 to C4."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, select
from cinco.core.jit import inlined
from cinco.core.streams import any_bit, word_at
from cinco.engine.config import GOAL, HAND_SIZE
from cinco.engine.state import ACTING, ALL_CARDS, NOTHING, State, rank_of, sum_of

Shown = NDArray[np.int64] | None
_CUTS, _HANDS, _CENTRE = -1, -2, -3


@inlined
def open_deal(key: int, shown: Shown) -> tuple[State, int]:
    """The first position and the starter's seat.

    `shown`, unless None, gets in its two rows each seat's cut cards and then its returned hands.
    """
    starter, cuts = _cut(word_at(key, _CUTS), shown)
    key_of_hands = word_at(key, _HANDS)
    first = first_hand(word_at(key_of_hands, 0), ALL_CARDS)
    second = first_hand(word_at(key_of_hands, 1), ALL_CARDS ^ first)
    first = _redealt(first, second, word_at(key_of_hands, 2), shown, 0, cuts)
    second = _redealt(second, first, word_at(key_of_hands, 3), shown, 1, cuts)
    face_up = any_bit(word_at(key, _CENTRE), ALL_CARDS ^ first ^ second)
    mine, theirs = select(starter, second, first), select(starter, first, second)
    return position(mine, theirs, face_up, 0, (NOTHING, NOTHING), (0, 0), 0), starter


@inlined
def position(
    mine: int,
    theirs: int,
    face_up: int,
    discards: int,
    lasts: tuple[int, int],
    empties: tuple[int, int],
    turn: int,
) -> State:
    """The start of a turn, with the face-down cards yet to be chosen."""
    stock = ALL_CARDS ^ (mine | theirs | face_up | discards)
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs), lasts[0], lasts[1], empties[0], empties[1],
        0, face_up, 0, stock, popcount(stock) - 2, turn, ACTING,
    )  # fmt: skip


@inlined
def some_cards(key: int, pile: int, count: int) -> int:
    cards = 0
    for n in range(count):
        cards |= any_bit(word_at(key, n), pile ^ cards)
    return cards


@inlined
def first_hand(key: int, pile: int) -> int:
    return some_cards(key, pile, HAND_SIZE)


@inlined
def _cut(key: int, shown: Shown) -> tuple[int, int]:
    cuts = 0
    while True:
        first = any_bit(word_at(key, 2 * cuts), ALL_CARDS)
        second = any_bit(word_at(key, 2 * cuts + 1), ALL_CARDS ^ first)
        if shown is not None:
            shown[0, cuts], shown[1, cuts] = first, second
        cuts += 1
        if rank_of(first) != rank_of(second):
            return int(second < first), cuts


@inlined
def _redealt(hand: int, other: int, key: int, shown: Shown, seat: int, column: int) -> int:
    attempt = 0
    while sum_of(hand) == GOAL:
        if shown is not None:
            shown[seat, column + attempt] = hand
        hand = first_hand(word_at(key, attempt), ALL_CARDS ^ other)
        attempt += 1
    return hand
