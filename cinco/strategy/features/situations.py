"""Situations: the views that share a row of a table, at three levels of detail."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, inlined, kernel
from cinco.core.streams import below, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import strikes
from cinco.engine.sight import Sight
from cinco.engine.state import LONE_FIVES, OFFERED, STEAL
from cinco.strategy.features.hands import BIG_CARDS, SMALL_SUM, bucket_of, shape_of
from cinco.strategy.features.memory import Memory

FULL, COARSE, COARSEST = range(3)
LEVELS_OF_DETAIL = 3
MOST_RIVAL_CARDS = 4  # stands for that many or more

# What is known of the rival's hand.
KNOWN = ("nothing", "small cards", "a 5 among them", "too much for 5", "exactly 5")
Keys = NDArray[np.int64]  # a hash table: a situation's row is where its key lies; 0 is free


class Situation(NamedTuple):
    level: int
    shape: int
    face_up: int  # a grade
    my_last: int
    their_last: int
    rival_cards: int
    my_empties: int
    their_empties: int
    second: int  # 0 for the starter
    known: int
    offered: int


# A key is a 1, so that none is 0, followed by the fields in their order, with this many bits each.
FIELD_BITS = (2, 12, 3, 3, 3, 3, 2, 2, 1, 3, 1)


@inlined
def situation_key(seen: Sight, m: Memory, level: int) -> int:
    """COARSE keeps the hand, the face-up card and the threats; COARSEST, little but size."""
    shape, offered = shape_of(seen.hand), int(seen.phase == OFFERED)
    mine, theirs = strikes(seen.house, seen.my_empties), strikes(seen.house, seen.their_empties)
    if level == FULL:
        return _pack(Situation(
            level, shape, bucket_of(seen.face_up), seen.my_last, seen.their_last,
            min(seen.rival_cards, MOST_RIVAL_CARDS), mine, theirs,
            seen.turn & 1, known_of(m.their_shown, seen.rival_cards), offered,
        ))  # fmt: skip
    stole = int(seen.their_last == STEAL)
    if level == COARSE:
        return _pack(Situation(
            level, shape, bucket_of(seen.face_up), seen.my_last, stole, int(seen.rival_cards <= 2),
            mine // 2, theirs // 2 * (seen.rival_cards == 1), 0, 0, offered,
        ))  # fmt: skip
    size = min(popcount(seen.hand), 5) * 2 + (seen.total == GOAL)
    return _pack(Situation(level, size, 0, 0, stole, 0, 0, 0, 0, 0, offered))


@brief_kernel
def situation_keys(seen: Sight, m: Memory) -> tuple[int, int, int]:
    """By level of detail."""
    full, coarse = situation_key(seen, m, FULL), situation_key(seen, m, COARSE)
    return full, coarse, situation_key(seen, m, COARSEST)


@inlined
def known_of(shown: int, rival_cards: int) -> int:
    """An index of KNOWN."""
    unknown = rival_cards - popcount(shown)
    least = int(SMALL_SUM[shape_of(shown)]) + unknown
    if shown == 0:
        return 0
    if least == GOAL and unknown == 0 and not shown & BIG_CARDS:
        return 4
    if shown & LONE_FIVES:
        return 2
    return 3 if least > GOAL or shown & BIG_CARDS else 1


@inlined
def _pack(situation: Situation) -> int:
    key = 1
    for n in range(len(FIELD_BITS)):
        key = key << FIELD_BITS[n] | situation[n]
    return key


def unpack(keys: Keys) -> dict[str, Keys]:
    """The fields of many keys, by name."""
    fields = {}
    for name, bits in reversed(list(zip(Situation._fields, FIELD_BITS, strict=True))):
        fields[name], keys = keys & (1 << bits) - 1, keys >> bits
    return dict(reversed(fields.items()))


@inlined
def place_of(keys: Keys, key: int) -> int:
    """Where a key lies, or the free place where it would. The table must have a free place."""
    place = below(random_bits_at(key, 1), len(keys))
    while keys[place] != key and keys[place] != 0:
        place = place + 1 if place + 1 < len(keys) else 0
    return place


@inlined
def claim(keys: Keys, key: int, used: NDArray[np.int64]) -> int:
    """Like `place_of`, adding the key; -1 if the table is too full for it."""
    place = place_of(keys, key)
    if keys[place] == 0:
        if used[0] * 8 >= len(keys) * 7:
            return -1
        keys[place] = key
        used[0] += 1
    return place


def hash_table(keys: Keys) -> tuple[Keys, NDArray[np.int64]]:
    """A hash table of distinct keys, and the place of each in it."""
    table, places = np.zeros(len(keys) * 3 // 2 + 8, np.int64), np.zeros(len(keys), np.int64)
    _fill(table, np.array(keys, np.int64), places, np.zeros(1, np.int64))
    return table, places


@kernel
def _fill(table: Keys, keys: Keys, places: NDArray[np.int64], used: NDArray[np.int64]) -> None:
    for n in range(len(keys)):
        places[n] = claim(table, keys[n], used)
