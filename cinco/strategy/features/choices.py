"""The action space of every mode: actions, with the cards of a grade taken as one *choice*.

    0 to 23    four groups of a choice for each grade given up: discard it, or replace it with the
               face-up card, with an untouched face-down one, or with the one just laid
    24 to 29   draw, steal, pass, call, refill, done
    31 on      play an extra, by its number in the catalogue

A set of choices is a mask with a bit for each. A network knows what to do with a face-up card, so
it is shown the best card that an extra offers or has revealed as if that lay face up; and "done"
declines an offer.
"""

from typing import NamedTuple

import numpy as np

from cinco.core.bits import highest_bit, lowest_bit, select
from cinco.core.jit.compiling import inlined
from cinco.engine.config import GOAL
from cinco.engine.modes.sight import ModeObservation
from cinco.engine.modes.state import CHOOSE, NO_EXTRA, USE
from cinco.engine.sight import Sight
from cinco.engine.state import (
    CALL,
    DISCARD,
    DONE,
    DRAW,
    FACE_UP,
    LEFT,
    PASS,
    REFILL,
    REPLACE,
    RIGHT,
    STEAL,
    Act,
)
from cinco.game.view import View
from cinco.strategy.features.hands import (
    BIG,
    BUCKETS,
    CARDS_OF_BUCKET,
    COUNTS,
    FIVE_BY_SWAP,
    bucket_of,
    shape_of,
)
from cinco.strategy.features.memory import NO_SLOT, Memory, recall

GIVE_UP, TAKE_FACE_UP, TAKE_HIDDEN, TAKE_LAID, CARDLESS = range(0, 5 * BUCKETS, BUCKETS)
_CARDLESS_KINDS = (DRAW, STEAL, PASS, CALL, REFILL, DONE)
PLAIN_CHOICES = CARDLESS + len(_CARDLESS_KINDS)
_DECLINE = PLAIN_CHOICES - 1
FIRST_USE = PLAIN_CHOICES + 1  # stored networks have an unused output between
ALL_CHOICES = FIRST_USE + NO_EXTRA
assert ALL_CHOICES < 64, "The catalogue has more extras than a mask of choices holds."

_GROUP_NAMES = ("discard", "replace_face_up", "replace_face_down", "replace_laid")
CHOICE_NAMES = (  # of the plain ones, each with the grade given up, or -1
    *((name, bucket) for name in _GROUP_NAMES for bucket in range(BUCKETS)),
    *((name, -1) for name in ("draw", "steal", "pass", "call", "refill", "done")),
)
KIND_OF_CHOICE = np.array([DISCARD] * BUCKETS + [REPLACE] * 3 * BUCKETS + [*_CARDLESS_KINDS])
_CARDS_OF_CHOICE = np.concatenate([*[CARDS_OF_BUCKET] * 4, [0] * len(_CARDLESS_KINDS)])
_FIRST_OF_KIND = np.array([KIND_OF_CHOICE.tolist().index(kind) for kind in range(DONE + 1)])
_BUCKETS_OF_SHAPE = ((COUNTS > 0) @ (1 << np.arange(BUCKETS))).astype(np.int8)
_OF_KINDS = (np.arange(256)[:, None] >> KIND_OF_CHOICE & 1) @ (1 << np.arange(PLAIN_CHOICES))
_THREE_GROUPS = 1 << GIVE_UP | 1 << TAKE_FACE_UP | 1 << TAKE_HIDDEN
SUMS_MATTER = 8  # with fewer cards in the deck, an approximation is near
_FACE_DOWN = (1 << CARDLESS) - (1 << TAKE_HIDDEN)


def _appeal() -> np.ndarray:
    """By shape and grade: a card that makes 5 now, a first 5, the other of a pair, a small."""
    pairs = np.zeros_like(COUNTS)
    for bucket in range(GOAL - 1):
        partner = GOAL - 2 - bucket
        pairs[:, bucket] = (COUNTS[:, partner] > 0) & (COUNTS[:, bucket] == 0)
    buckets = np.arange(BUCKETS)
    first_five = (buckets == GOAL - 1) * (COUNTS == 0)
    return np.asarray(16 * FIVE_BY_SWAP + 4 * first_five + 2 * pairs + (buckets < BIG), np.int8)


_APPEAL = _appeal()


class Decision(NamedTuple):
    """All that a player decides from: the compiled form of a `View` on turn."""

    sight: Sight
    observation: ModeObservation | None
    memory: Memory
    legal: int  # choices
    card: int  # the one that TAKE_FACE_UP takes
    slot: int  # where that card lies
    choosing: int  # 1 while an extra awaits its cards
    offer: int


def decision_in(view: View) -> Decision:
    return decision_of(view.sight, view.mode_log and view.mode_observation, recall(view))


@inlined
def decision_of(seen: Sight, observation: ModeObservation | None, m: Memory) -> Decision:
    legal = _legal_choices(seen.legal, seen.hand, m.laid_slot)
    if observation is None:
        return Decision(seen, observation, m, legal, seen.face_up, FACE_UP, 0, 0)
    if observation.doing.extra == NO_EXTRA:
        card = _best_of(observation.left | observation.right, seen.face_up, seen.hand)
        slot = LEFT if card == observation.left else RIGHT if card == observation.right else FACE_UP
        return Decision(
            seen, observation, m, legal | observation.usable << FIRST_USE, card, slot, 0, 0
        )
    offer = observation.doing.offer
    card = _best_of(offer, lowest_bit(offer) or seen.face_up, seen.hand)
    kinds = 1 << REPLACE | 1 << DONE if offer else 1 << DISCARD
    legal = _legal_choices(kinds, seen.hand, NO_SLOT) & ~_FACE_DOWN
    return Decision(seen, observation, m, legal, card, FACE_UP, 1, offer)


@inlined
def act_of(choice: int, d: Decision) -> Act:
    """Of the big cards the highest goes, in case the deal comes to an approximation."""
    if choice >= FIRST_USE:
        return Act(USE, 0, choice - FIRST_USE)
    kind = int(KIND_OF_CHOICE[choice])
    card = highest_bit(d.sight.hand & int(_CARDS_OF_CHOICE[choice]))
    if d.choosing:
        return Act(CHOOSE, card, d.card if kind == REPLACE else 0)
    laid_slot = d.memory.laid_slot
    slot = select(choice < TAKE_LAID, select(laid_slot == LEFT, RIGHT, LEFT), laid_slot)
    slot = select(choice < TAKE_HIDDEN, d.slot, slot)
    return Act(kind, card, select(kind == REPLACE, slot, 0))


@inlined
def discreet_card(card: int, d: Decision) -> int:
    """In its place, one of its grade that the rival knows of, so as to leave him knowing less."""
    shown = d.memory.my_shown & d.sight.hand & int(CARDS_OF_BUCKET[bucket_of(card)])
    return highest_bit(shown) if card and shown and d.sight.deck_size >= SUMS_MATTER else card


@inlined
def choice_of(act: Act, d: Decision) -> int:
    """The nearest, if no choice stands for this very act."""
    if act.kind == USE:
        return FIRST_USE + act.slot
    bucket = bucket_of(act.card)
    if act.kind == CHOOSE:
        return (TAKE_FACE_UP if d.offer else GIVE_UP) + bucket if act.card else _DECLINE
    if act.kind == REPLACE and act.slot != FACE_UP and act.slot != d.slot:
        return (TAKE_LAID if act.slot == d.memory.laid_slot else TAKE_HIDDEN) + bucket
    return int(_FIRST_OF_KIND[act.kind]) + bucket


@inlined
def _legal_choices(kinds: int, hand: int, laid_slot: int) -> int:
    groups = _THREE_GROUPS | (laid_slot != NO_SLOT) << TAKE_LAID
    with_a_card = int(_BUCKETS_OF_SHAPE[shape_of(hand)]) * groups  # a copy of the grades in each
    return int(_OF_KINDS[kinds]) & (with_a_card | -1 << CARDLESS)


@inlined
def _best_of(cards: int, best: int, hand: int) -> int:
    shape = shape_of(hand)
    while cards:
        if _APPEAL[shape, bucket_of(lowest_bit(cards))] > _APPEAL[shape, bucket_of(best)]:
            best = lowest_bit(cards)
        cards &= cards - 1
    return best
