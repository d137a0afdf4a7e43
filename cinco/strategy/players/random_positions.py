"""Random positions to start a deal from, of kinds that play from the opening seldom reaches.

Each draw reads its own numbered place in one random stream. Seeded results depend on the numbers.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, any_bit, below, random_bits_at
from cinco.engine.house import FORFEIT_EMPTIES, deck_of, rule
from cinco.engine.opening import position, some_cards
from cinco.engine.state import NOTHING, PASS, State
from cinco.strategy.features.hands import SMALL_CARDS

_FACE_DOWN_CARDS = 2
_PLAIN_KINDS = PASS + 1  # draw, steal, replace, discard and pass

# What `any_position` draws from. A number that is listed twice is twice as likely.
_HAND_SIZES = np.array([1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 8])
_LAST_ACTIONS = np.array([*range(_PLAIN_KINDS), NOTHING, NOTHING])
_MOSTLY_NONE = np.array([0, 0, 0, 0, 0, 1, 1, 2])


@called
def late_position(key: StreamKey, house: int, most_in_deck: int, most_in_hand: int) -> State:
    """Return a random position near the end of the deck, with the starter to move.

    The hands' sizes and the deck's are drawn evenly from 1 to the given limits, and so are the
    cards and the last actions. All other cards are discards.
    """
    rest = deck_of(house)
    my_size = 1 + _draw_below(key, 1, most_in_hand)
    mine = some_cards(random_bits_at(key, 0), rest, my_size)
    rest ^= mine
    their_size = 1 + _draw_below(key, 3, most_in_hand)
    theirs = some_cards(random_bits_at(key, 2), rest, their_size)
    rest ^= theirs
    face_up = any_bit(random_bits_at(key, 4), rest)
    rest ^= face_up
    deck_size = 1 + _draw_below(key, 6, most_in_deck)
    stock = some_cards(random_bits_at(key, 5), rest, deck_size + _FACE_DOWN_CARDS)
    discards = rest ^ stock
    my_last = _draw_below(key, 7, _PLAIN_KINDS)
    their_last = _draw_below(key, 8, _PLAIN_KINDS)
    return position(house, (mine, theirs), face_up, discards, (my_last, their_last), (0, 0), 0)


@called
def any_position(key: StreamKey, house: int) -> State:
    """Return a random position with few discards, such as a person might set up to ask about.

    The mover's cards lean small, as in positions worth a question; the rival's are any.
    """
    deck = deck_of(house)
    my_size = _draw_one_of(key, 0, _HAND_SIZES)
    small_count = _draw_below(key, 2, my_size + 1)
    small = some_cards(random_bits_at(key, 1), SMALL_CARDS, small_count)
    mine = small | some_cards(random_bits_at(key, 3), deck ^ small, my_size - popcount(small))

    discard_count = 2 * _draw_one_of(key, 5, _MOSTLY_NONE)
    discards = some_cards(random_bits_at(key, 4), deck ^ mine, discard_count)
    rest = deck ^ mine ^ discards
    their_size = _draw_one_of(key, 7, _HAND_SIZES)
    theirs = some_cards(random_bits_at(key, 6), rest, their_size)
    face_up = any_bit(random_bits_at(key, 12), rest ^ theirs)

    my_last = _draw_one_of(key, 8, _LAST_ACTIONS)
    their_last = _draw_one_of(key, 9, _LAST_ACTIONS)
    most_empties = rule(house, FORFEIT_EMPTIES) - 1
    my_empties = min(_draw_one_of(key, 10, _MOSTLY_NONE), most_empties)
    their_empties = min(_draw_one_of(key, 11, _MOSTLY_NONE), most_empties)
    turn = random_bits_at(key, 13) & 1

    lasts = (my_last, their_last)
    empties = (my_empties, their_empties)
    return position(house, (mine, theirs), face_up, discards, lasts, empties, turn)


@inlined
def _draw_below(key: StreamKey, place: int, limit: int) -> int:
    """Return a number from 0 to `limit` - 1, by the random bits at one place in a stream."""
    return below(random_bits_at(key, place), limit)


@inlined
def _draw_one_of(key: StreamKey, place: int, numbers: NDArray[np.int64]) -> int:
    """Return one of some numbers, by the random bits at one place in a stream."""
    return int(numbers[_draw_below(key, place, len(numbers))])
