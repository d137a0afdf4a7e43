"""The action space of every mode: actions, with the cards of a bucket taken as one *choice*.

    0 to 23    four groups, each of a choice for each bucket given up: discard it, or replace it
               with the face-up card, with an untouched face-down one, or with the one just laid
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
    CardMask,
)
from cinco.game.view import View
from cinco.strategy.features.hands import (
    BIG,
    BUCKETS,
    CARDS_OF_BUCKET,
    COUNTS,
    FIVE_BY_SWAP,
    FIVES,
    bucket_of,
    shape_of,
)
from cinco.strategy.features.memory import NO_SLOT, Memory, recall

# The first choice of each group. Add the bucket of the card given up to any of the first four.
GIVE_UP, TAKE_FACE_UP, TAKE_HIDDEN, TAKE_LAID, CARDLESS = range(0, 5 * BUCKETS, BUCKETS)
_CARDLESS_KINDS = (DRAW, STEAL, PASS, CALL, REFILL, DONE)
PLAIN_CHOICES = CARDLESS + len(_CARDLESS_KINDS)
_DECLINE = PLAIN_CHOICES - 1
FIRST_USE = PLAIN_CHOICES + 1  # stored networks have an unused output between
ALL_CHOICES = FIRST_USE + NO_EXTRA
assert ALL_CHOICES < 64, "The catalogue has more extras than a mask of choices holds."

SUMS_MATTER = 8  # with fewer cards in the deck, an approximation is near

_GROUP_NAMES = ("discard", "replace_face_up", "replace_face_down", "replace_laid")
CHOICE_NAMES = (  # of the plain choices, each with the bucket given up, or -1
    *((name, bucket) for name in _GROUP_NAMES for bucket in range(BUCKETS)),
    *((name, -1) for name in ("draw", "steal", "pass", "call", "refill", "done")),
)
KIND_OF_CHOICE = np.array([DISCARD] * BUCKETS + [REPLACE] * 3 * BUCKETS + [*_CARDLESS_KINDS])
_CARDS_OF_CHOICE = np.concatenate(  # that a plain choice may give up
    [np.tile(CARDS_OF_BUCKET, len(_GROUP_NAMES)), [0] * len(_CARDLESS_KINDS)]
)
_FIRST_OF_KIND = np.array([KIND_OF_CHOICE.tolist().index(kind) for kind in range(DONE + 1)])

_CARDLESS_CHOICES = -1 << CARDLESS
_FACE_DOWN_CHOICES = (1 << CARDLESS) - (1 << TAKE_HIDDEN)
_USUAL_GROUPS = (1 << GIVE_UP) | (1 << TAKE_FACE_UP) | (1 << TAKE_HIDDEN)  # their first choices
_LAID_GROUP = 1 << TAKE_LAID


def _as_masks(flags: np.ndarray) -> np.ndarray:
    """Return each row of flags as a mask, with the first column in the lowest bit."""
    return np.asarray(flags @ (1 << np.arange(flags.shape[1])))


def _tabulate_choices_of_kinds() -> np.ndarray:
    """Return, for each mask of kinds of action, the mask of the plain choices of those kinds."""
    kind_masks = np.arange(1 << (DONE + 1))
    return _as_masks((kind_masks[:, None] >> KIND_OF_CHOICE) & 1)


def _tabulate_appeal() -> np.ndarray:
    """Return how much each shape wants a card of each bucket. Only the order matters.

    Best is a card that makes 5 at once, then a first 5, then the missing half of a pair that sums
    to 5, then any small card.
    """
    appeal = 16 * FIVE_BY_SWAP
    appeal[COUNTS[:, FIVES] == 0, FIVES] += 4
    for rank in range(1, GOAL):
        bucket = rank - 1
        partner = GOAL - rank - 1
        completes_pair = (COUNTS[:, partner] > 0) & (COUNTS[:, bucket] == 0)
        appeal[completes_pair, bucket] += 2
    appeal[:, :BIG] += 1
    return np.asarray(appeal, np.int8)


_BUCKETS_OF_SHAPE = _as_masks(COUNTS > 0).astype(np.int8)
_CHOICES_OF_KINDS = _tabulate_choices_of_kinds()
_APPEAL = _tabulate_appeal()


class Decision(NamedTuple):
    """All that a player decides from: the compiled form of a `View` on turn."""

    sight: Sight
    observation: ModeObservation | None  # None in the traditional game
    memory: Memory
    legal: int  # a bit for each legal choice
    card: CardMask  # the one that TAKE_FACE_UP takes
    slot: int  # where that card lies
    choosing: int  # 1 while an extra awaits its cards
    offer: CardMask  # the cards that this extra lets the player take one of


def decision_in(view: View) -> Decision:
    """Return the decision that faces a view's seat, which must be the one to move."""
    observation = view.mode_observation if view.mode_log else None
    return decision_of(view.sight, observation, recall(view))


@inlined
def decision_of(seen: Sight, observation: ModeObservation | None, memory: Memory) -> Decision:
    """Join what the mover sees and remembers into a decision, and work out its legal choices."""
    legal = _legal_choices(seen.legal, seen.hand, memory.laid_slot)
    if observation is None:
        return Decision(seen, observation, memory, legal, seen.face_up, FACE_UP, 0, 0)

    if observation.doing.extra == NO_EXTRA:
        # A player who has looked at the face-down cards is shown the best of the three.
        card = _best_card(observation.left | observation.right, seen.face_up, seen.hand)
        slot = FACE_UP
        if card == observation.left:
            slot = LEFT
        elif card == observation.right:
            slot = RIGHT
        legal |= observation.usable << FIRST_USE
        return Decision(seen, observation, memory, legal, card, slot, 0, 0)

    # An extra awaits its cards. With an offer that is like a replace, and else like a discard.
    offer = observation.doing.offer
    if offer:
        card = _best_card(offer, lowest_bit(offer), seen.hand)
        kinds = (1 << REPLACE) | (1 << DONE)
    else:
        card = seen.face_up
        kinds = 1 << DISCARD
    legal = _legal_choices(kinds, seen.hand, NO_SLOT) & ~_FACE_DOWN_CHOICES
    return Decision(seen, observation, memory, legal, card, FACE_UP, 1, offer)


@inlined
def act_of(choice: int, decision: Decision) -> Act:
    """Return the action that a legal choice stands for.

    Of the bucket's cards the highest is given up, in case the deal comes to an approximation.
    """
    if choice >= FIRST_USE:
        return Act(USE, 0, choice - FIRST_USE)
    kind = int(KIND_OF_CHOICE[choice])
    card = highest_bit(decision.sight.hand & int(_CARDS_OF_CHOICE[choice]))
    if decision.choosing:
        taken = decision.card if kind == REPLACE else 0
        return Act(CHOOSE, card, taken)
    laid_slot = decision.memory.laid_slot
    untouched_slot = select(laid_slot == LEFT, RIGHT, LEFT)
    face_down_slot = select(choice < TAKE_LAID, untouched_slot, laid_slot)
    slot = select(choice < TAKE_HIDDEN, decision.slot, face_down_slot)
    return Act(kind, card, select(kind == REPLACE, slot, 0))


@inlined
def cards_to_give_up(card: CardMask, decision: Decision) -> CardMask:
    """Return the cards of `card`'s bucket from which El Cuervo gives up any, each as likely.

    He gives up one that the rival knows of if there is one, and otherwise any of the bucket, so
    that the card says nothing about the rest of his hand. Once the deck is so low that the exact
    sum matters more, it is the highest. For no card the mask is empty.
    """
    if not card:
        return 0
    same_bucket = decision.sight.hand & int(CARDS_OF_BUCKET[bucket_of(card)])
    if decision.sight.deck_size < SUMS_MATTER:
        return highest_bit(same_bucket)
    shown = same_bucket & decision.memory.my_shown
    return highest_bit(shown) if shown else same_bucket


@inlined
def choice_of(act: Act, decision: Decision) -> int:
    """Return the choice that stands for an action, or the nearest if none is this very action."""
    if act.kind == USE:
        return FIRST_USE + act.slot
    bucket = bucket_of(act.card)  # 0 if no card is given up
    if act.kind == CHOOSE:
        if not act.card:
            return _DECLINE
        group = TAKE_FACE_UP if decision.offer else GIVE_UP
        return group + bucket
    if act.kind == REPLACE and act.slot != FACE_UP and act.slot != decision.slot:
        group = TAKE_LAID if act.slot == decision.memory.laid_slot else TAKE_HIDDEN
        return group + bucket
    return int(_FIRST_OF_KIND[act.kind]) + bucket


@inlined
def _legal_choices(kinds: int, hand: CardMask, laid_slot: int) -> int:
    """Return the mask of the plain choices that a hand has, given the mask of its legal kinds."""
    groups = _USUAL_GROUPS | (0 if laid_slot == NO_SLOT else _LAID_GROUP)
    # The product puts a copy of the mask of buckets at the start of each group.
    with_a_card = int(_BUCKETS_OF_SHAPE[shape_of(hand)]) * groups
    return int(_CHOICES_OF_KINDS[kinds]) & (with_a_card | _CARDLESS_CHOICES)


@inlined
def _best_card(cards: CardMask, best: CardMask, hand: CardMask) -> CardMask:
    """Return the one of `cards` that the hand wants most, or `best` if it wants none more."""
    shape = shape_of(hand)
    while cards:
        card = lowest_bit(cards)
        if _APPEAL[shape, bucket_of(card)] > _APPEAL[shape, bucket_of(best)]:
            best = card
        cards ^= card
    return best
