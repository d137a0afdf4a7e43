"""Rules of thumb in a kernel: a decision list (Rivest 1987), whose first rule that fits is played.

A rule is some *conditions* and a *way* to move, both named in `advice.py`. Here it is one number:
a bit for each of its conditions, above _WAY_BITS that hold its way. A hand's *makings* are the
fewest of its cards that sum to 5, and its *spare* card is the highest of the others.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import highest_bit, popcount, select
from cinco.core.jit.compiling import brief_kernel, called, inlined
from cinco.engine.config import GOAL
from cinco.engine.house import LAST_STRIKE, barred_after, strikes
from cinco.engine.sight import Sight
from cinco.engine.state import CALL, DISCARD, DRAW, LONE_FIVES, PASS, REPLACE, STEAL, Rank, rank_of
from cinco.strategy.features.choices import (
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
    COUNTS,
    RANK_OF_BUCKET,
    SMALL_CARDS,
    SMALL_SUM,
    bucket_of,
    cards_of_rank,
    makings_in,
    shape_of,
)
from cinco.strategy.features.memory import SWAPPED_UP, Memory, log_entry_at
from cinco.strategy.players.advice import CONDITIONS, WAYS, Rule

NO_CHOICE = -1
_NO_BUCKET = -1
_WAY_BITS = 8
_WAY_MASK = (1 << _WAY_BITS) - 1

_DRAW_CHOICE = KIND_OF_CHOICE.tolist().index(DRAW)
_STEAL_CHOICE = KIND_OF_CHOICE.tolist().index(STEAL)
_PASS_CHOICE = KIND_OF_CHOICE.tolist().index(PASS)
_CALL_CHOICE = KIND_OF_CHOICE.tolist().index(CALL)


def _tabulate_makings() -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Return, by shape, how many cards its makings are, and its spare's bucket or _NO_BUCKET."""
    sizes = np.zeros(len(COUNTS), np.int8)
    spares = np.full(len(COUNTS), _NO_BUCKET, np.int8)
    for shape, counts in enumerate(COUNTS):
        ranks = np.repeat(RANK_OF_BUCKET, counts).tolist()
        makings = makings_in(ranks)
        sizes[shape] = len(makings)
        for rank in makings:
            ranks.remove(rank)
        if ranks:
            spares[shape] = max(ranks) - 1
    return sizes, spares


_MAKINGS_SIZE, _SPARE_BUCKET = _tabulate_makings()


def pack(rules: Iterable[Rule]) -> NDArray[np.int64]:
    """Return rules of thumb in the form that kernels take: one number for each, in their order."""
    packed = []
    for rule in rules:
        conditions = sum(1 << CONDITIONS.index(name) for name in rule.conditions)
        packed.append((conditions << _WAY_BITS) | WAYS.index(rule.way))
    return np.array(packed, np.int64)


@brief_kernel
def rule_at(rules: NDArray[np.int64], decision: Decision) -> tuple[int, int]:
    """Return the index of the first packed rule that fits, and its choice; (-1, -1) if none does.

    This is `first_rule` compiled for Python to call.
    """
    return first_rule(rules, decision, NO_CHOICE)


@called
def first_rule(rules: NDArray[np.int64], decision: Decision, ruled_out: int) -> tuple[int, int]:
    """Return the index of the first packed rule that fits, and its choice; (-1, -1) if none does.

    A rule fits if its conditions hold and its way comes to a legal choice other than `ruled_out`.
    """
    holding = conditions_in(decision)
    for index in range(len(rules)):
        rule = int(rules[index])
        unmet = (rule >> _WAY_BITS) & ~holding
        if unmet == 0:
            choice = choice_by(rule & _WAY_MASK, decision)
            if choice != NO_CHOICE and choice != ruled_out:
                return index, choice
    return -1, NO_CHOICE


@called
def conditions_in(decision: Decision) -> int:
    """Return a mask of the CONDITIONS that hold at a decision, the first in the lowest bit."""
    own = _own_conditions(decision.sight)
    rivals = _rivals_conditions(decision.sight, decision.memory)
    return _mask_of(own) | (_mask_of(rivals) << len(own))


@inlined
def _own_conditions(seen: Sight) -> tuple[bool, ...]:
    cards = popcount(seen.hand)
    makings = int(_MAKINGS_SIZE[shape_of(seen.hand)])
    has_five_card = (seen.hand & LONE_FIVES) != 0
    has_big = (seen.hand & BIG_CARDS) != 0
    return (
        has_five_card,  # five_card
        not has_five_card,  # no_five_card
        makings > 0,  # makings
        makings == 0,  # no_makings
        (seen.hand & SMALL_CARDS) == 0,  # all_big
        has_big,  # some_big
        cards == 1,  # one_card
        cards == 2,  # two_cards
        cards <= 2,  # few_cards
        cards >= 3,  # three_cards
        cards >= 4,  # four_cards
        seen.my_last == STEAL,  # stole
        strikes(seen.house, seen.my_empties) < LAST_STRIKE,  # may_empty
        not has_big,  # no_big
        seen.total < GOAL,  # below_five
        makings > 0 and cards == makings + 1,  # one_spare
    )


@inlined
def _rivals_conditions(seen: Sight, memory: Memory) -> tuple[bool, ...]:
    shown = memory.their_shown
    last = seen.their_last
    unknown = seen.rival_cards - popcount(shown)
    least_sum = int(SMALL_SUM[shape_of(shown)]) + unknown  # if each unknown card is a 1
    can_sum_to_five = least_sum == GOAL or (unknown > 0 and least_sum < GOAL)
    may_hold = (shown & BIG_CARDS) == 0 and can_sum_to_five
    last_move = log_entry_at(memory.their_log, 0, True)
    took_face_up = last == REPLACE and last_move.step == SWAPPED_UP
    took_small = took_face_up and last_move.got <= GOAL
    steal_spent = barred_after(seen.house, last) == (1 << STEAL) or seen.rival_cards == 0
    return (
        steal_spent,  # steal_spent
        not steal_spent,  # steal_free
        last == DISCARD,  # he_discarded
        last == REPLACE,  # he_swapped
        (last == DISCARD) | (last == REPLACE),  # he_shed
        took_small,  # he_took_small
        last == DRAW,  # he_drew
        last == PASS,  # he_passed
        seen.rival_cards == 1,  # his_one
        seen.rival_cards == 2,  # his_two
        seen.rival_cards <= 2,  # his_few
        seen.rival_cards >= 3,  # his_many
        strikes(seen.house, seen.their_empties) == LAST_STRIKE,  # his_last_empty
        may_hold,  # may_hold
        not may_hold,  # cannot_hold
        (shown & LONE_FIVES) != 0,  # his_five_card
        (shown & SMALL_CARDS) != 0,  # his_small
        (seen.turn & 1) == 0,  # first
        (seen.turn & 1) == 1,  # second
        (shown & cards_of_rank(GOAL - seen.total)) != 0,  # his_fit
        may_hold and seen.rival_cards <= 2,  # he_looks_close
        last == STEAL,  # he_stole
        took_face_up,  # he_took_face_up
        last == REPLACE and not took_face_up,  # he_swapped_down
        last == DISCARD and 0 < last_move.gave <= GOAL,  # he_discarded_small
        last == DISCARD and last_move.gave > GOAL,  # he_discarded_big
    )


@inlined
def _mask_of(truths: tuple[bool, ...]) -> int:
    mask = 0
    for index in range(len(truths)):
        mask |= int(truths[index]) << index
    return mask


@called
def choice_by(way: int, decision: Decision) -> int:
    """Return the legal choice that a way to move comes to, or NO_CHOICE. `way` indexes WAYS."""
    seen = decision.sight
    cards = popcount(seen.hand)
    shape = shape_of(seen.hand)
    spare = int(_SPARE_BUCKET[shape])

    # Making 5 in one move.
    five_by_discard = _give_rank(GIVE_UP, seen.total - GOAL, decision)
    five_by_swap = _give_rank(TAKE_FACE_UP, seen.total + rank_of(seen.face_up) - GOAL, decision)
    lone_by_swap = select(cards == 1, five_by_swap, NO_CHOICE)
    lone_by_discard = select(cards == 2, five_by_discard, NO_CHOICE)

    # Taking the face-up card, for the card that would be spare with it in the hand.
    shape_with_face_up = shape_of(seen.hand | seen.face_up)
    take_face_up = _give_bucket(TAKE_FACE_UP, int(_SPARE_BUCKET[shape_with_face_up]), decision)
    gives_makings = _MAKINGS_SIZE[shape_with_face_up] > 0 and _MAKINGS_SIZE[shape] == 0
    is_first_five = (seen.face_up & LONE_FIVES) != 0 and (seen.hand & LONE_FIVES) == 0
    take_makings = select(gives_makings or is_first_five, take_face_up, NO_CHOICE)
    pairs_up = (seen.hand & cards_of_rank(GOAL - rank_of(seen.face_up))) != 0
    is_small = bucket_of(seen.face_up) < BIG
    small_for_big = is_small and spare == BIG
    take_small = select(small_for_big, _if_legal(TAKE_FACE_UP + BIG, decision), NO_CHOICE)

    # Giving up the spare card.
    swap = _give_bucket(TAKE_HIDDEN, spare, decision)
    discard_spare = _give_bucket(GIVE_UP, spare, decision)
    discard = select(cards > 1, discard_spare, NO_CHOICE)

    # Giving up the highest card.
    highest = bucket_of(highest_bit(seen.hand))
    discard_highest = _give_bucket(GIVE_UP, highest, decision)
    swap_highest = _give_bucket(TAKE_HIDDEN, highest, decision)
    take_for_highest = _give_bucket(TAKE_FACE_UP, highest, decision)

    draw_or_pass = _either(_if_legal(_DRAW_CHOICE, decision), _PASS_CHOICE)
    pass_or_draw = _either(_if_legal(_PASS_CHOICE, decision), _DRAW_CHOICE)
    choices = (
        _CALL_CHOICE,  # call
        _either(lone_by_swap, _either(five_by_discard, five_by_swap)),  # make_five
        five_by_discard,  # discard_to_five
        _either(lone_by_swap, lone_by_discard),  # lone_five
        take_makings,  # take_makings
        select(is_first_five, take_face_up, NO_CHOICE),  # take_five
        select(pairs_up, take_face_up, NO_CHOICE),  # take_pair
        take_small,  # take_small
        select(is_small, take_for_highest, NO_CHOICE),  # take_small_for_highest
        swap_highest,  # swap_highest
        TAKE_HIDDEN + BIG,  # swap_big_down
        discard_highest,  # discard_highest
        select(cards > 1, discard_highest, NO_CHOICE),  # discard_not_last
        select(cards == 1, discard_spare, NO_CHOICE),  # discard_last
        select(spare == BIG, discard, NO_CHOICE),  # discard_big
        discard,  # discard
        swap,  # swap
        _STEAL_CHOICE,  # steal
        _DRAW_CHOICE,  # draw
        _PASS_CHOICE,  # pass
        _either(swap_highest, _PASS_CHOICE),  # swap_highest_or_pass
        _either(swap_highest, _DRAW_CHOICE),  # swap_highest_or_draw
        pass_or_draw,  # pass_or_draw
        draw_or_pass,  # draw_or_pass
        _give_bucket(TAKE_LAID, spare, decision),  # take_laid
        _either(take_makings, take_small),  # take_useful
        select(spare == BIG, _either(take_small, swap), NO_CHOICE),  # swap_big
        _either(discard, swap),  # discard_or_swap
        _either(swap, discard),  # swap_or_discard
        _either(swap, pass_or_draw),  # swap_or_pass
        _either(swap, draw_or_pass),  # swap_or_draw
    )
    return _if_legal(choices[way], decision)


@inlined
def _if_legal(choice: int, decision: Decision) -> int:
    """Return the choice if it is legal, and else NO_CHOICE."""
    is_legal = choice >= 0 and ((decision.legal >> choice) & 1) == 1
    return select(is_legal, choice, NO_CHOICE)


@inlined
def _give_bucket(group: int, bucket: int, decision: Decision) -> int:
    """Return the legal choice of a group that gives up a card of this bucket, or NO_CHOICE."""
    return select(bucket >= 0, _if_legal(group + bucket, decision), NO_CHOICE)


@inlined
def _give_rank(group: int, rank: Rank, decision: Decision) -> int:
    """Return the legal choice of a group that gives up a card of this rank, or NO_CHOICE.

    What is left must make 5, so a big card of that rank is the only one of its bucket in the hand.
    """
    is_held = (decision.sight.hand & cards_of_rank(rank)) != 0
    bucket = min(rank - 1, BIG) if is_held else _NO_BUCKET
    return _give_bucket(group, bucket, decision)


@inlined
def _either(choice: int, otherwise: int) -> int:
    return select(choice == NO_CHOICE, otherwise, choice)
