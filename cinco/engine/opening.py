"""The set-up of a deal, C1 to C4: the cut for who starts, the hands and the first centre."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, select
from cinco.core.jit.compiling import inlined
from cinco.core.streams import StreamKey, any_bit, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import HAND_SIZE, deck_of, rule
from cinco.engine.state import ACTING, NOTHING, CardMask, State, rank_of, sum_of

Shown = NDArray[np.int64] | None  # a row for each seat, to note the cards that the set-up shows

# The positions at which the set-up reads the deal's stream of chance.
_CUTS = -1
_HANDS = -2
_CENTRE = -3

_FACE_DOWN_CARDS = 2


@inlined
def open_deal(key: StreamKey, house: int, shown: Shown) -> tuple[State, int]:
    """Cut, deal and lay the centre, and return the first position and the starter's seat.

    The position is from the starter's side. Unless `shown` is None, each seat's row of it gets
    the cards that the seat cut, one to a column, and then any hands that it had to return.
    """
    deck = deck_of(house)
    hand_size = rule(house, HAND_SIZE)
    starter, cuts = _cut(random_bits_at(key, _CUTS), deck, shown)

    hands_key = random_bits_at(key, _HANDS)
    first = some_cards(random_bits_at(hands_key, 0), deck, hand_size)
    second = some_cards(random_bits_at(hands_key, 1), deck ^ first, hand_size)
    first = _redeal_fives(first, deck ^ second, random_bits_at(hands_key, 2), shown, 0, cuts)
    second = _redeal_fives(second, deck ^ first, random_bits_at(hands_key, 3), shown, 1, cuts)
    face_up = any_bit(random_bits_at(key, _CENTRE), deck ^ first ^ second)

    starters_hand = select(starter, second, first)
    other_hand = select(starter, first, second)
    hands = (starters_hand, other_hand)
    return position(house, hands, face_up, 0, (NOTHING, NOTHING), (0, 0), 0), starter


@inlined
def position(
    house: int,
    hands: tuple[CardMask, CardMask],
    face_up: CardMask,
    discards: CardMask,
    lasts: tuple[int, int],
    empties: tuple[int, int],
    turn: int,
) -> State:
    """Build the position at the start of a turn, with the face-down cards yet to be chosen.

    `hands`, `lasts` (the kinds of the last actions) and `empties` (the counts of empty hands) each
    give the mover's and then the rival's. Every card that is not named goes in the stock.
    """
    mine, theirs = hands
    stock = deck_of(house) ^ (mine | theirs | face_up | discards)
    return State(
        mine=mine,
        theirs=theirs,
        my_sum=sum_of(mine),
        their_sum=sum_of(theirs),
        my_last=lasts[0],
        their_last=lasts[1],
        my_empties=empties[0],
        their_empties=empties[1],
        left=0,
        face_up=face_up,
        right=0,
        stock=stock,
        deck_size=popcount(stock) - _FACE_DOWN_CARDS,
        turn=turn,
        phase=ACTING,
        house=house,
    )


@inlined
def some_cards(key: StreamKey, pile: CardMask, count: int) -> CardMask:
    """Pick `count` different cards of `pile` at random, with the stream `key`."""
    cards = 0
    for index in range(count):
        cards |= any_bit(random_bits_at(key, index), pile ^ cards)
    return cards


@inlined
def _cut(key: StreamKey, deck: CardMask, shown: Shown) -> tuple[int, int]:
    """Cut until the ranks differ, and return the lower card's seat and the number of cuts (C2)."""
    cuts = 0
    while True:
        first = any_bit(random_bits_at(key, 2 * cuts), deck)
        second = any_bit(random_bits_at(key, 2 * cuts + 1), deck ^ first)
        if shown is not None:
            shown[0, cuts] = first
            shown[1, cuts] = second
        cuts += 1
        if rank_of(first) != rank_of(second):
            starter = 1 if second < first else 0
            return starter, cuts


@inlined
def _redeal_fives(
    hand: CardMask, pile: CardMask, key: StreamKey, shown: Shown, seat: int, column: int
) -> CardMask:
    """Deal a hand again from `pile` while it sums to 5, and return the one that stays (C3).

    The hands that go back are noted in the seat's row of `shown`, from `column` on.
    """
    attempt = 0
    while sum_of(hand) == GOAL:
        if shown is not None:
            shown[seat, column + attempt] = hand
        hand = some_cards(random_bits_at(key, attempt), pile, popcount(hand))
        attempt += 1
    return hand
