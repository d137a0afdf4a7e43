"""Situations: the views that share a row of the action table, at three levels of detail.

A situation's fields are packed into one number, its *key*. Kernels find a key's row in a hash
table with open addressing and linear probing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, inlined, light_kernel
from cinco.core.streams import below, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import LAST_STRIKE, strikes
from cinco.engine.sight import Sight
from cinco.engine.state import LONE_FIVES, OFFERED, STEAL, CardMask
from cinco.strategy.features.hands import BIG_CARDS, SMALL_SUM, bucket_of, shape_of
from cinco.strategy.features.memory import Memory

FULL, COARSE, COARSEST = range(3)
LEVELS_OF_DETAIL = 3
MOST_RIVAL_CARDS = 4  # stands for that many or more
_MOST_OWN_CARDS = 5  # likewise, at the COARSEST level

# What is known of the rival's hand.
KNOWN = ("nothing", "small cards", "a 5 among them", "too much for 5", "exactly 5")
_NOTHING, _SMALL_CARDS, _A_FIVE, _TOO_MUCH, _EXACTLY_FIVE = range(len(KNOWN))

Keys = NDArray[np.int64]  # as a hash table: a situation's row is where its key lies; 0 is free


class Situation(NamedTuple):
    """The fields of a key, as the FULL level has them. Coarser levels simplify or zero them."""

    level: int
    shape: int  # of the hand
    face_up: int  # a bucket
    my_last: int  # a kind of action
    their_last: int
    rival_cards: int
    my_empties: int
    their_empties: int
    second: int  # 0 for the starter
    known: int  # an index of KNOWN
    offered: int  # 1 if the player has moved, and may only call or decline to


# A key is a 1, so that none is 0, followed by the fields in their order, with this many bits each.
FIELD_BITS = (2, 12, 3, 3, 3, 3, 2, 2, 1, 3, 1)


@inlined
def situation_key(seen: Sight, memory: Memory, level: int) -> int:
    """Return the key of the mover's situation at a level of detail: FULL, COARSE or COARSEST.

    COARSE keeps the hand, the face-up card and the threats; COARSEST, little but the hand's size.
    """
    if level == FULL:
        return _pack(_full_situation(seen, memory))
    if level == COARSE:
        return _pack(_coarse_situation(seen))
    return _pack(_coarsest_situation(seen))


@brief_kernel
def situation_keys(seen: Sight, memory: Memory) -> tuple[int, int, int]:
    """Return the keys of the mover's situation at each level of detail, the fullest first."""
    return (
        situation_key(seen, memory, FULL),
        situation_key(seen, memory, COARSE),
        situation_key(seen, memory, COARSEST),
    )


@inlined
def _full_situation(seen: Sight, memory: Memory) -> Situation:
    return Situation(
        level=FULL,
        shape=shape_of(seen.hand),
        face_up=bucket_of(seen.face_up),
        my_last=seen.my_last,
        their_last=seen.their_last,
        rival_cards=min(seen.rival_cards, MOST_RIVAL_CARDS),
        my_empties=strikes(seen.house, seen.my_empties),
        their_empties=strikes(seen.house, seen.their_empties),
        second=seen.turn & 1,
        known=_classify_known(memory.their_shown, seen.rival_cards),
        offered=int(seen.phase == OFFERED),
    )


@inlined
def _coarse_situation(seen: Sight) -> Situation:
    my_last_strike = strikes(seen.house, seen.my_empties) >= LAST_STRIKE
    their_last_strike = strikes(seen.house, seen.their_empties) >= LAST_STRIKE
    return Situation(
        level=COARSE,
        shape=shape_of(seen.hand),
        face_up=bucket_of(seen.face_up),
        my_last=seen.my_last,
        their_last=int(seen.their_last == STEAL),
        rival_cards=int(seen.rival_cards <= 2),
        my_empties=int(my_last_strike),
        their_empties=int(their_last_strike and seen.rival_cards == 1),
        second=0,
        known=0,
        offered=int(seen.phase == OFFERED),
    )


@inlined
def _coarsest_situation(seen: Sight) -> Situation:
    size = min(popcount(seen.hand), _MOST_OWN_CARDS)
    holds_five = 1 if seen.total == GOAL else 0
    return Situation(
        level=COARSEST,
        shape=2 * size + holds_five,
        face_up=0,
        my_last=0,
        their_last=int(seen.their_last == STEAL),
        rival_cards=0,
        my_empties=0,
        their_empties=0,
        second=0,
        known=0,
        offered=int(seen.phase == OFFERED),
    )


@inlined
def _classify_known(shown: CardMask, rival_cards: int) -> int:
    """Return the index of KNOWN that describes a rival's hand with these cards shown."""
    if shown == 0:
        return _NOTHING
    unknown = rival_cards - popcount(shown)
    least_sum = int(SMALL_SUM[shape_of(shown)]) + unknown  # if each unknown card is a 1
    has_big = (shown & BIG_CARDS) != 0
    if least_sum == GOAL and unknown == 0 and not has_big:
        return _EXACTLY_FIVE
    if shown & LONE_FIVES:
        return _A_FIVE
    if least_sum > GOAL or has_big:
        return _TOO_MUCH
    return _SMALL_CARDS


@inlined
def _pack(situation: Situation) -> int:
    key = 1
    for field in range(len(FIELD_BITS)):
        key = (key << FIELD_BITS[field]) | situation[field]
    return key


def unpack(keys: Keys) -> dict[str, Keys]:
    """Return the fields of many keys: an array for each field of Situation, by its name."""
    fields = {}
    shift = sum(FIELD_BITS)
    for name, bits in zip(Situation._fields, FIELD_BITS, strict=True):
        shift -= bits
        fields[name] = (keys >> shift) & ((1 << bits) - 1)
    return fields


@inlined
def place_of(keys: Keys, key: int) -> int:
    """Return the index of a key in a hash table, or of the free place where it would go.

    The table must have a free place, or the search never ends.
    """
    place = below(random_bits_at(key, 1), len(keys))
    while keys[place] != key and keys[place] != 0:
        place = place + 1 if place + 1 < len(keys) else 0
    return place


@inlined
def claim(keys: Keys, key: int, used: NDArray[np.int64]) -> int:
    """Return the index of a key in a hash table, adding it if it is new. `used[0]` counts the keys.

    A table that is seven eighths full takes no more, and a new key then gives -1.
    """
    place = place_of(keys, key)
    if keys[place] == 0:
        if used[0] * 8 >= len(keys) * 7:
            return -1
        keys[place] = key
        used[0] += 1
    return place


def hash_table(keys: Keys) -> tuple[Keys, NDArray[np.int64]]:
    """Return a hash table of these distinct keys, a third of it free, and each key's index."""
    table = np.zeros(len(keys) * 3 // 2 + 8, np.int64)
    places = np.zeros(len(keys), np.int64)
    used = np.zeros(1, np.int64)
    _fill(table, np.array(keys, np.int64), places, used)
    return table, places


@light_kernel
def _fill(table: Keys, keys: Keys, places: NDArray[np.int64], used: NDArray[np.int64]) -> None:
    for index in range(len(keys)):
        places[index] = claim(table, keys[index], used)
