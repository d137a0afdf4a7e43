"""The set-up of a deal: C1 to C4."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, select
from cinco.core.jit.compiling import inlined
from cinco.core.streams import any_bit, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import HAND_SIZE, deck_of, rule
from cinco.engine.state import ACTING, NOTHING, State, rank_of, sum_of

Shown = NDArray[np.int64] | None
_CUTS, _HANDS, _CENTRE = -1, -2, -3


@inlined
def open_deal(key: int, house: int, shown: Shown) -> tuple[State, int]:
    """The first position and the starter's seat.

    `shown`, unless None, gets in its two rows each seat's cut cards and then its returned hands.
    """
    deck, size = deck_of(house), rule(house, HAND_SIZE)
    starter, cuts = _cut(random_bits_at(key, _CUTS), deck, shown)
    key_of_hands = random_bits_at(key, _HANDS)
    first = some_cards(random_bits_at(key_of_hands, 0), deck, size)
    second = some_cards(random_bits_at(key_of_hands, 1), deck ^ first, size)
    first = _redealt(first, deck ^ second, random_bits_at(key_of_hands, 2), shown, 0, cuts)
    second = _redealt(second, deck ^ first, random_bits_at(key_of_hands, 3), shown, 1, cuts)
    face_up = any_bit(random_bits_at(key, _CENTRE), deck ^ first ^ second)
    hands = select(starter, second, first), select(starter, first, second)
    return position(house, hands, face_up, 0, (NOTHING, NOTHING), (0, 0), 0), starter


@inlined
def position(
    house: int,
    hands: tuple[int, int],
    face_up: int,
    discards: int,
    lasts: tuple[int, int],
    empties: tuple[int, int],
    turn: int,
) -> State:
    """The start of a turn, with the face-down cards yet to be chosen. The mover's come first."""
    mine, theirs = hands
    stock = deck_of(house) ^ (mine | theirs | face_up | discards)
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs), lasts[0], lasts[1], empties[0], empties[1],
        0, face_up, 0, stock, popcount(stock) - 2, turn, ACTING, house,
    )  # fmt: skip


@inlined
def some_cards(key: int, pile: int, count: int) -> int:
    cards = 0
    for n in range(count):
        cards |= any_bit(random_bits_at(key, n), pile ^ cards)
    return cards


@inlined
def _cut(key: int, deck: int, shown: Shown) -> tuple[int, int]:
    cuts = 0
    while True:
        first = any_bit(random_bits_at(key, 2 * cuts), deck)
        second = any_bit(random_bits_at(key, 2 * cuts + 1), deck ^ first)
        if shown is not None:
            shown[0, cuts], shown[1, cuts] = first, second
        cuts += 1
        if rank_of(first) != rank_of(second):
            return int(second < first), cuts


@inlined
def _redealt(hand: int, pile: int, key: int, shown: Shown, seat: int, column: int) -> int:
    attempt = 0
    while sum_of(hand) == GOAL:
        if shown is not None:
            shown[seat, column + attempt] = hand
        hand = some_cards(random_bits_at(key, attempt), pile, popcount(hand))
        attempt += 1
    return hand
