"""Rules of thumb in a kernel: a decision list (Rivest 1987), whose first rule that fits is played.

A rule is some *conditions* and a *way* to move, both named in `advice.py`. Here it is one number:
a bit for each of its conditions, above _WAY_BITS that hold its way.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, select
from cinco.core.jit.compiling import brief_kernel, called, inlined
from cinco.engine.config import GOAL
from cinco.engine.house import LAST_STRIKE, barred, strikes
from cinco.engine.state import CALL, DISCARD, DRAW, LONE_FIVES, PASS, REPLACE, STEAL, rank_of
from cinco.strategy.features.choices import (
    CARDLESS,
    GIVE_UP,
    KIND_OF_CHOICE,
    TAKE_FACE_UP,
    TAKE_HIDDEN,
    TAKE_LAID,
    Decision,
)
from cinco.strategy.features.hands import (
    BIG,
    BIG_CARDS,
    BUCKETS,
    COUNTS,
    SMALL_CARDS,
    SMALL_SUM,
    bucket_of,
    makings_in,
    shape_of,
)
from cinco.strategy.features.memory import SWAPPED_UP, logged
from cinco.strategy.players.advice import CONDITIONS, WAYS, Rule

NO_CHOICE = -1
_WAY_BITS = 8
_DRAW, _STEAL, _PASS, _CALL = (
    KIND_OF_CHOICE.tolist().index(kind, CARDLESS) for kind in (DRAW, STEAL, PASS, CALL)
)


def _spare_buckets() -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """By shape: how many cards are its makings, and the grade of its highest other card, or -1."""
    sizes, spares = np.zeros((2, len(COUNTS)), np.int8)
    for shape, counts in enumerate(COUNTS.tolist()):
        makings = makings_in(np.repeat(np.arange(1, BUCKETS + 1), counts).tolist())
        left = [bucket for bucket in range(BUCKETS) if counts[bucket] > makings.count(bucket + 1)]
        sizes[shape], spares[shape] = len(makings), max(left, default=-1)
    return sizes, spares


_MAKINGS, _SPARE = _spare_buckets()


def pack(rules: Iterable[Rule]) -> NDArray[np.int64]:
    masks = ((sum(1 << CONDITIONS.index(c) for c in rule.conditions), rule.way) for rule in rules)
    return np.array([mask << _WAY_BITS | WAYS.index(way) for mask, way in masks], np.int64)


@brief_kernel
def rule_at(rules: NDArray[np.int64], d: Decision) -> tuple[int, int]:
    return first_rule(rules, d, NO_CHOICE)


@called
def first_rule(rules: NDArray[np.int64], d: Decision, ruled_out: int) -> tuple[int, int]:
    """The index of the first rule that fits, and its choice, which is not the one `ruled_out`."""
    holding = conditions_in(d)
    for index in range(len(rules)):
        if rules[index] >> _WAY_BITS & ~holding == 0:
            choice = choice_by(rules[index] & (1 << _WAY_BITS) - 1, d)
            if choice != NO_CHOICE and choice != ruled_out:
                return index, choice
    return -1, NO_CHOICE


@called
def conditions_in(d: Decision) -> int:
    """A bit for each of the CONDITIONS that holds, in their order."""
    seen, shown = d.sight, d.memory.their_shown
    cards, last = popcount(seen.hand), seen.their_last
    makings, unknown = _MAKINGS[shape_of(seen.hand)], seen.rival_cards - popcount(shown)
    least = int(SMALL_SUM[shape_of(shown)]) + unknown
    may_hold = shown & BIG_CARDS == 0 and (least == GOAL or (unknown > 0 and least < GOAL))
    his_move = logged(d.memory.their_log, 0, True)
    took_small = last == REPLACE and his_move.step == SWAPPED_UP and his_move.got <= GOAL
    steal_spent = barred(seen.house, last) == 1 << STEAL or seen.rival_cards == 0
    mine = (
        seen.hand & LONE_FIVES != 0,
        seen.hand & LONE_FIVES == 0,
        makings > 0,
        makings == 0,
        seen.hand & SMALL_CARDS == 0,
        seen.hand & BIG_CARDS != 0,
        cards == 1,
        cards == 2,
        cards <= 2,
        cards >= 3,
        cards >= 4,
        seen.my_last == STEAL,
        strikes(seen.house, seen.my_empties) < LAST_STRIKE,
        seen.hand & BIG_CARDS == 0,
        seen.total < GOAL,
        makings > 0 and cards == makings + 1,
    )
    his = (
        steal_spent,
        not steal_spent,
        last == DISCARD,
        last == REPLACE,
        (last == DISCARD) | (last == REPLACE),
        took_small,
        last == DRAW,
        last == PASS,
        seen.rival_cards == 1,
        seen.rival_cards == 2,
        seen.rival_cards <= 2,
        seen.rival_cards >= 3,
        strikes(seen.house, seen.their_empties) == LAST_STRIKE,
        may_hold,
        not may_hold,
        shown & LONE_FIVES != 0,
        shown & SMALL_CARDS != 0,
        seen.turn & 1 == 0,
        seen.turn & 1 == 1,
        seen.total < GOAL and shown & _of_rank(GOAL - seen.total) != 0,
        may_hold and seen.rival_cards <= 2,
    )
    return _mask_of(mine) | _mask_of(his) << len(mine)


@inlined
def _mask_of(truths: tuple[bool, ...]) -> int:
    mask = 0
    for n in range(len(truths)):
        mask |= int(truths[n]) << n
    return mask


@called
def choice_by(way: int, d: Decision) -> int:
    """The legal choice that one of the WAYS comes to, or NO_CHOICE."""
    seen = d.sight
    shape, with_up = shape_of(seen.hand), shape_of(seen.hand | seen.face_up)
    spare, cards = int(_SPARE[shape]), popcount(seen.hand)
    by_discard = _giving_rank(GIVE_UP, seen.total - GOAL, d)
    by_swap = _giving_rank(TAKE_FACE_UP, seen.total + rank_of(seen.face_up) - GOAL, d)
    lone_by_swap = by_swap != NO_CHOICE and cards == 1
    completes = _MAKINGS[with_up] > 0 and _MAKINGS[shape] == 0
    first_five = seen.face_up & LONE_FIVES != 0 and seen.hand & LONE_FIVES == 0
    take_up, swap_down = _giving(TAKE_FACE_UP, _SPARE[with_up], d), _giving(TAKE_HIDDEN, spare, d)
    take_makings = select(completes or first_five, take_up, NO_CHOICE)
    take_small = select(
        bucket_of(seen.face_up) < BIG == spare, _if_legal(TAKE_FACE_UP + BIG, d), NO_CHOICE
    )
    make_five = select(lone_by_swap or by_discard == NO_CHOICE, by_swap, by_discard)
    discard = select(cards > 1, _giving(GIVE_UP, spare, d), NO_CHOICE)
    choices = (
        _CALL,
        make_five,
        by_discard,
        take_makings,
        select(first_five, take_up, NO_CHOICE),
        take_small,
        _giving(TAKE_LAID, spare, d),
        swap_down,
        discard,
        select(spare == BIG, discard, NO_CHOICE),
        select(cards == 1, _giving(GIVE_UP, spare, d), NO_CHOICE),
        _STEAL,
        _DRAW,
        _PASS,
        _either(take_makings, take_small),
        select(spare == BIG, _either(take_small, swap_down), NO_CHOICE),
        _either(discard, swap_down),
        _either(swap_down, discard),
        select(lone_by_swap, by_swap, select(cards == 2, by_discard, NO_CHOICE)),
        _either(swap_down, _either(_if_legal(_PASS, d), _DRAW)),
        _either(swap_down, _either(_if_legal(_DRAW, d), _PASS)),
        _either(_if_legal(_DRAW, d), _PASS),
    )
    return _if_legal(choices[way], d)


@inlined
def _if_legal(choice: int, d: Decision) -> int:
    return select(choice >= 0 and d.legal >> choice & 1 == 1, choice, NO_CHOICE)


@inlined
def _giving(group: int, bucket: int, d: Decision) -> int:
    return select(bucket >= 0, _if_legal(group + bucket, d), NO_CHOICE)


@inlined
def _giving_rank(group: int, rank: int, d: Decision) -> int:
    """What is left must make 5, so a big card of that rank is the hand's only one."""
    card = d.sight.hand & _of_rank(rank)
    return _giving(group, min(rank - 1, BIG) if card else -1, d)


@inlined
def _of_rank(rank: int) -> int:
    return 0xF << 4 * (rank - 1) if 1 <= rank <= 12 else 0


@inlined
def _either(choice: int, otherwise: int) -> int:
    return select(choice == NO_CHOICE, otherwise, choice)
