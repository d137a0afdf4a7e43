"""What the rival may hold in a position that comes without its history.

His hand is far from random: one who has just discarded down to one card mostly holds a 5. So the
position borrows the hands, and the histories, of its *precedents*, which are the decisions most
like it in some thousands of El Cuervo's deals against himself.

1. The deals are played once, and each decision is kept with its action and its *traits*: the hands'
   sizes, the last actions, the top of the pile and so on.
2. A position keeps the decisions that share its traits, one trait at a time. A trait that would
   leave too few is passed over, so a position that good play never reaches still has precedents.
3. A precedent's deal is replayed up to it. The rival gets unseen cards like those that he held
   there, and both players get the memories that they had there. The result is weighted by how much
   more or less of each of those cards is unseen here (*card removal*, as poker players call it).
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.core.jit.storage import store
from cinco.core.streams import RandomBits, StreamKey, any_bit, fraction, random_bits_at
from cinco.engine import sight
from cinco.engine.config import GOAL
from cinco.engine.history import Rows
from cinco.engine.opening import position, some_cards
from cinco.engine.sight import Sight, card_field, event_of, unseen_cards
from cinco.engine.state import ACTING, DISCARD, NOTHING, OVER, Act, CardMask, rank_of
from cinco.strategy.features.hands import (
    BUCKETS,
    CARDS_OF_BUCKET,
    FIVE_BY_DISCARD,
    bucket_of,
    shape_of,
)
from cinco.strategy.features.memory import NO_SLOT, Memory, swap_seats
from cinco.strategy.players.play import (
    OPENING,
    Dealer,
    World,
    advance,
    begin,
    chance_outcome_at,
    decision_at,
    players_bits,
)
from cinco.strategy.players.policy import Policy, choose, identity_of
from cinco.strategy.search.evidence import Evidence, PileTop
from cinco.strategy.search.placing import RULED_OUT

Integers = NDArray[np.int64]

DECISIONS = 500_000  # about half a second of self-play
_SEED = 5
_MOST_CARDS = 7  # larger hands are all alike
_REFILLED = NOTHING + 1  # in place of a last action
_ARRANGED_CARDS = -1  # where the cards that no precedent accounts for read a particle's bits


class Traits(NamedTuple):
    """What positions are compared by, with what tells most of the rival's hand first."""

    rival_cards: int
    their_last: int
    my_last: int
    known_count: int
    their_discard: int  # its bucket plus 1, if his last action was a discard
    known: int  # the shape of his known cards
    their_empties: int
    my_cards: int
    my_prospects: int  # whether I hold 5, or a discard would make one
    my_empties: int
    place: int
    pile_size: int  # which stands for how long the deal has lasted
    my_hand: int  # its shape
    face_up: int  # its bucket
    my_discard: int


# By trait: the fewest precedents that it may leave. The first ones are worth a noisier answer.
_FEWEST = (10, 30, 30, 30, 30, 30, 100, 200, 200, 300, 300, 300, 300, 300, 300)
_TRAITS_OF_A_HISTORY = 4  # the first ones, without which a precedent's history cannot be borrowed


class _Library(NamedTuple):
    """Deals of self-play, as a row of decisions in the order in which they were made."""

    dealer: Dealer
    traits: NDArray[np.int16]  # by trait and decision; -1 for an offered call, which is no position
    events: Integers  # by decision: its action, as a packed event
    deals: Integers  # by decision: the number of its deal


@dataclass(frozen=True)
class _SelfPlay:
    """Who plays the deals and by what rules. It is compared by the policy's identity."""

    identity: str
    at_once: int
    house: int
    policy: Policy = field(compare=False)


def borrow_worlds(
    rows: Rows, weights: NDArray[np.float64], evidence: Evidence, policy: Policy, key: StreamKey
) -> bool:
    """Fill each row with a World that may have stood at the evidence's outset, and weigh it.

    Returns whether those worlds have histories. They have none if the precedents' last actions are
    not the position's, since a network would believe the history and mistake who may steal.
    """
    self_play = _SelfPlay(identity_of(policy), evidence.at_once, evidence.outset.house, policy)
    library = _library_of(self_play)
    traits = _traits_of(evidence.outset, evidence.memory.their_shown, evidence.pile_top)
    precedents = _precedents_of(traits, library)

    # Even steps from a random offset, so that all the precedents are used about equally.
    steps = np.arange(len(rows)) + fraction(key)
    chosen = precedents[(steps * len(precedents) / len(rows)).astype(int)]
    theirs = library.traits[:_TRAITS_OF_A_HISTORY, chosen].T
    with_history = bool((theirs == traits[:_TRAITS_OF_A_HISTORY]).all())
    _borrow_worlds(rows, weights, evidence, library, chosen, with_history, key)
    return with_history


@lru_cache(maxsize=4)
def _library_of(self_play: _SelfPlay) -> _Library:
    library = _Library(
        dealer=Dealer(_SEED, self_play.at_once, pools=None, swapped=0, house=self_play.house),
        traits=np.full((len(Traits._fields), DECISIONS), -1, np.int16),
        events=np.zeros(DECISIONS, np.int64),
        deals=np.zeros(DECISIONS, np.int64),
    )
    _play_deals(library, self_play.policy)
    return library


@kernel
def _play_deals(library: _Library, policy: Policy) -> None:
    """Fill the library with decisions, from as many numbered deals as that takes."""
    index = 0
    number = 0
    while index < len(library.deals):
        world, _, streams = begin(library.dealer, number, OPENING)
        pile_top = (0, 0)
        while world.state.phase < OVER and index < len(library.deals):
            decision = decision_at(world)
            if world.state.phase == ACTING:
                traits = _traits_of(decision.sight, world.memory.their_shown, pile_top)
                for trait in range(len(traits)):
                    library.traits[trait, index] = traits[trait]
            act = choose(policy, decision, players_bits(world, streams))
            library.events[index] = event_of(0, act, 0, 0)
            library.deals[index] = number
            if act.kind == DISCARD:
                pile_top = (act.card, pile_top[0])
            world = advance(world, act, chance_outcome_at(world, streams))
            index += 1
        number += 1


@inlined
def _traits_of(seen: Sight, known: CardMask, pile_top: PileTop) -> Traits:
    """Return the traits of a position, in which these cards of the rival's are `known`."""
    top, under = pile_top
    their_discard = top if seen.their_last == DISCARD else 0
    my_discard = 0
    if seen.my_last == DISCARD:
        my_discard = under if seen.their_last == DISCARD else top
    my_prospects = 3 if seen.total == GOAL else int(FIVE_BY_DISCARD[shape_of(seen.hand)])
    return Traits(
        rival_cards=min(seen.rival_cards, _MOST_CARDS),
        their_last=_last_action(seen.their_last, seen.their_empties),
        my_last=_last_action(seen.my_last, seen.my_empties),
        known_count=popcount(known),
        their_discard=min(rank_of(their_discard), BUCKETS),
        known=shape_of(known),
        their_empties=seen.their_empties,
        my_cards=min(popcount(seen.hand), _MOST_CARDS),
        my_prospects=my_prospects,
        my_empties=seen.my_empties,
        place=seen.turn & 1,
        pile_size=bit_length(popcount(seen.discards)),  # 0, 1, 2 to 3, 4 to 7 and so on
        my_hand=shape_of(seen.hand),
        face_up=bucket_of(seen.face_up),
        my_discard=min(rank_of(my_discard), BUCKETS),
    )


@inlined
def _last_action(kind: int, empties: int) -> int:
    """Return a last action's kind, telling a player who has refilled from one yet to move."""
    return _REFILLED if kind == NOTHING and empties > 0 else kind


def _precedents_of(traits: Traits, library: _Library) -> Integers:
    """Return the indexes of the decisions that are most like a position with these traits."""
    sizes = library.traits[0]
    precedents = np.flatnonzero(sizes == traits.rival_cards)
    if len(precedents) < _FEWEST[0]:
        precedents = np.flatnonzero(sizes >= 0)
    for value, values, fewest in zip(traits, library.traits, _FEWEST, strict=True):
        alike = precedents[values[precedents] == value]
        if len(alike) >= fewest:
            precedents = alike
    return precedents


@kernel
def _borrow_worlds(
    rows: Rows,
    weights: NDArray[np.float64],
    evidence: Evidence,
    library: _Library,
    chosen: Integers,
    with_history: bool,
    key: StreamKey,
) -> None:
    precedent = _replay_to(library, chosen[0])
    for particle in range(len(rows)):
        if particle > 0 and chosen[particle] != chosen[particle - 1]:
            precedent = _replay_to(library, chosen[particle])
        bits = random_bits_at(key, particle)
        world, weight = _borrow_world(precedent, evidence, with_history, bits)
        store(rows[particle], world)
        weights[particle] = weight


@called
def _replay_to(library: _Library, index: int) -> World:
    """Return the world in which the decision of this index was made."""
    number = int(library.deals[index])
    first = index
    while first > 0 and library.deals[first - 1] == number:
        first -= 1
    world, _, streams = begin(library.dealer, number, OPENING)
    for earlier in range(first, index):
        event = int(library.events[earlier])
        kind = sight.field(event, sight.KIND)
        slot = sight.field(event, sight.SLOT)
        act = Act(kind, card_field(event, sight.GAVE), slot)
        world = advance(world, act, chance_outcome_at(world, streams))
    return world


@called
def _borrow_world(
    precedent: World, evidence: Evidence, with_history: bool, bits: RandomBits
) -> tuple[World, float]:
    """Return the evidence's outset with a precedent's hidden cards and memories, and its weight."""
    seen = evidence.outset
    known = evidence.memory.their_shown
    unseen = unseen_cards(seen) ^ known
    missing = seen.rival_cards - popcount(known)

    past = precedent.state
    hidden_there = past.theirs & ~precedent.memory.their_shown
    unseen_there = hidden_there | past.stock | past.left | past.right
    models = some_cards(bits, hidden_there, min(missing, popcount(hidden_there)))
    hidden = _cards_like(models, unseen, bits)
    weight = _chance_of_drawing(models, unseen) / _chance_of_drawing(models, unseen_there)
    extra_bits = random_bits_at(bits, _ARRANGED_CARDS)
    hidden |= some_cards(extra_bits, unseen ^ hidden, missing - popcount(hidden))

    # The networks judge by the turn too, so it is the precedent's, but with the mover's own place.
    turn = (past.turn & ~1) | (seen.turn & 1) if with_history else seen.turn
    lasts = (seen.my_last, seen.their_last)
    empties = (seen.my_empties, seen.their_empties)
    hands = (seen.hand, known | hidden)
    state = position(seen.house, hands, seen.face_up, seen.discards, lasts, empties, turn)
    memory = evidence.memory
    if with_history:
        memory = _borrow_memory(precedent, seen.hand, known, hidden, state.stock, bits)
    return World(state, None, memory, swap_seats(memory), evidence.at_once), max(weight, RULED_OUT)


@inlined
def _borrow_memory(
    precedent: World,
    hand: CardMask,
    known: CardMask,
    hidden: CardMask,
    stock: CardMask,
    bits: RandomBits,
) -> Memory:
    """Return a precedent's memory, with this position's cards in place of those that it names."""
    memory = precedent.memory
    past = precedent.state
    my_shown = _cards_like(memory.my_shown, hand, bits)
    # A doubtful card may still be in the hand, or may have been laid down.
    mine_kept = _cards_like(memory.my_doubtful & past.mine, hand ^ my_shown, bits)
    mine_gone = _cards_like(memory.my_doubtful & ~past.mine, stock, bits)
    theirs_kept = _cards_like(memory.their_doubtful & past.theirs, hidden, bits)
    theirs_gone = _cards_like(memory.their_doubtful & ~past.theirs, stock ^ mine_gone, bits)
    return Memory(
        my_shown=my_shown,
        my_doubtful=mine_kept | mine_gone,
        my_recent=memory.my_recent,
        their_shown=known,
        their_doubtful=theirs_kept | theirs_gone,
        their_recent=memory.their_recent,
        laid_slot=NO_SLOT,  # a position has no card laid face down
        laid=0,
        my_log=memory.my_log,
        their_log=memory.their_log,
    )


@called
def _cards_like(models: CardMask, pile: CardMask, bits: RandomBits) -> CardMask:
    """Pick a card of `pile` from the bucket of each of the `models`, while there is one."""
    picked = 0
    while models:
        model = lowest_bit(models)
        alike = pile & ~picked & int(CARDS_OF_BUCKET[bucket_of(model)])
        picked |= any_bit(random_bits_at(bits, _ARRANGED_CARDS - bit_length(model)), alike)
        models ^= model
    return picked


@called
def _chance_of_drawing(models: CardMask, pile: CardMask) -> float:
    """Return the chance of drawing from `pile`, in order, a card of each model's bucket."""
    chance = 1.0
    while models:
        model = lowest_bit(models)
        alike = pile & int(CARDS_OF_BUCKET[bucket_of(model)])
        if not alike:
            return 0.0
        chance *= popcount(alike) / popcount(pile)
        pile ^= lowest_bit(alike)
        models ^= model
    return chance
