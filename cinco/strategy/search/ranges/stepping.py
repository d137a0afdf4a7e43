"""The kernels that take every particle through one step of a line.

A step says of each card that it moves only that it is one of a set: the four of a rank, all those
above 5, or any card at all. A particle picks one of the set, and its weight is multiplied by the
chance of the step over the chance of that pick (importance sampling). Picks go by the square root
of their chance, so that a rare hand has enough particles for a later move to reveal it. Cards
from the deck are spread evenly over the particles, as `sampling` explains.

As in `placing`, big cards that nobody has named stand for one another. A particle that holds an
unnamed 11 when a 9 is discarded swaps the two, instead of being dropped.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.core.jit.storage import store
from cinco.core.streams import RandomBits, StreamKey, any_bit, fraction, random_bits_at
from cinco.engine import chance
from cinco.engine.chance import ChanceOutcome
from cinco.engine.config import GOAL
from cinco.engine.house import ALL_CARDS
from cinco.engine.state import (
    DISCARD,
    DRAW,
    FACE_UP,
    LEFT,
    OFFERED,
    REFILL,
    REPLACE,
    STEAL,
    Act,
    CardMask,
    State,
    with_centre,
)
from cinco.strategy.features.choices import Decision
from cinco.strategy.features.hands import BIG_CARDS, BUCKETS, CARDS_OF_BUCKET
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World, advance, decision_at
from cinco.strategy.players.policy import Policy, probabilities
from cinco.strategy.search.beliefs import Particles, chance_of_open_act, given_for, world_at
from cinco.strategy.search.placing import exchange_cards
from cinco.strategy.search.sampling import even_bits

Weights = NDArray[np.float64]

ANY_CARD = ALL_CARDS  # the set for a card that the line's teller did not see
NAMED_COLUMN = -1  # after a particle's World: its cards out of the deck that the line has named
_EVEN_CARDS = 5  # of those dealt to a particle; `even_bits` has no more dimensions


class SeenMove(NamedTuple):
    """A move of a line as kernels take it, with a set of cards for each one that it may move."""

    kind: int
    slot: int
    gave: CardMask
    got: CardMask
    got_too: CardMask  # a refill's second card
    offered: bool  # whether the move left 5 in hand, and a call was offered at once


@kernel
def deal_hidden_cards(
    particles: Particles,
    weights: Weights,
    is_opening: bool,
    key: StreamKey,
) -> None:
    """Deal anew each particle's cards in hand or laid face down, unless they are named or shown.

    At the opening no hand may sum to 5 (C3).
    """
    for particle in range(len(weights)):
        world = world_at(particles, particle)
        state = world.state
        memory = world.memory
        staying = particles.rows[particle, NAMED_COLUMN] | memory.my_shown | memory.their_shown
        hidden = (state.mine | state.theirs | state.left | state.right) & ~staying
        pool = state.stock | hidden
        for dealt in range(popcount(hidden)):
            old = lowest_bit(hidden)
            bits = even_bits(key, particle, dealt)
            if dealt >= _EVEN_CARDS:
                bits = random_bits_at(bits, dealt)
            new, weight = _take_unseen(pool, bits)
            weights[particle] *= weight
            state = exchange_cards(state, old, new)
            pool ^= new
            hidden &= ~new if new & hidden else ~old  # `old` has taken the place of `new`
        if is_opening and GOAL in (state.my_sum, state.their_sum):
            weights[particle] = 0
        _keep(particles, particle, _with_state(world, state), staying)


@kernel
def turn_up(particles: Particles, weights: Weights, named: CardMask, key: StreamKey) -> None:
    """Lay each particle's new face-up card, which is one of `named`."""
    for particle in range(len(weights)):
        world = world_at(particles, particle)
        stock = world.state.stock | world.state.face_up  # the engine has laid one at random
        card, weight = _take_from_stock(stock, named, random_bits_at(key, particle))
        weights[particle] *= weight
        if card:
            state = with_centre(world.state, 0, card, 0, stock ^ card)
            _keep(particles, particle, _with_state(world, state), _named(card, named))


@kernel
def find_mixes(particles: Particles, weights: Weights, policy: Policy, mixes: Floats) -> None:
    """Fill in how often the mover makes each legal choice, in each particle that has weight."""
    for particle in range(len(weights)):
        if weights[particle] > 0:
            probabilities(policy, decision_at(world_at(particles, particle)), mixes[particle])


@kernel
def make_move(
    particles: Particles,
    weights: Weights,
    mixes: Floats,
    move: SeenMove,
    epsilon: float,
    key: StreamKey,
) -> None:
    """Make a move in each particle, and multiply its weight by the chance of seeing it there.

    The mover plays by `mixes`, but at random with the chance `epsilon`. A particle in which the
    move cannot be made gets a weight of 0, and is then of no use.
    """
    for particle in range(len(weights)):
        if weights[particle] > 0:
            bits = even_bits(key, particle, 0)
            weights[particle] *= _make_move(
                particles, particle, mixes[particle], move, epsilon, bits
            )


@called
def _make_move(
    particles: Particles,
    particle: int,
    mix: Floats,
    move: SeenMove,
    epsilon: float,
    bits: RandomBits,
) -> float:
    """Make a move in one particle, and return the factor for its weight."""
    world = world_at(particles, particle)
    state = world.state
    decision = decision_at(world)
    if not decision.sight.legal & (1 << move.kind):  # a call without a 5
        return 0.0
    unnamed = _unnamed_big_cards(world, particles.rows[particle, NAMED_COLUMN])

    gave = 0
    if move.kind in (REPLACE, DISCARD):
        gave, weight = _give_up(decision, mix, move, unnamed, epsilon, random_bits_at(bits, 1))
        state, gave = _reveal(state, gave, move.gave, unnamed, random_bits_at(bits, 2))
    else:
        weight = chance_of_open_act(Act(move.kind, 0, 0), decision, mix, epsilon)
    if weight == 0:
        return 0.0

    state, got, got_too, chance_of_cards = _take(state, move, unnamed & ~gave, bits)
    if chance_of_cards == 0:
        return 0.0
    given = given_for(chance.TAKEN, got) | given_for(chance.TAKEN_TOO, got_too)
    act = Act(move.kind, gave, move.slot)
    outcome = ChanceOutcome(random_bits_at(bits, 5), given)
    after = advance(_with_state(world, state), act, outcome)
    if (after.state.phase == OFFERED) != move.offered:
        return 0.0

    named = _named(gave, move.gave) | _named(got, move.got) | _named(got_too, move.got_too)
    _keep(particles, particle, after, named)
    return weight * chance_of_cards


@inlined
def _give_up(
    decision: Decision,
    mix: Floats,
    move: SeenMove,
    unnamed: CardMask,
    epsilon: float,
    bits: RandomBits,
) -> tuple[CardMask, float]:
    """Pick the card that the mover gives up, and return it with the factor for the weight."""
    pick = _NO_PICK
    cards = decision.sight.hand
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        fits = _chance_of_being(card, move.gave, unnamed)
        if fits > 0:
            played = chance_of_open_act(Act(move.kind, card, move.slot), decision, mix, epsilon)
            pick = _consider(pick, card, fits * played, bits)
    return pick.card, pick.root * pick.sum_of_roots


@inlined
def _take(
    state: State, move: SeenMove, unnamed: CardMask, bits: RandomBits
) -> tuple[State, CardMask, CardMask, float]:
    """Pick the one or two cards that a move takes by chance.

    Returns the position with any stand-in swapped, the cards, and the factor for the weight.
    """
    takes_face_down = move.kind == REPLACE and move.slot != FACE_UP
    pile = state.theirs if move.kind == STEAL else 0
    if takes_face_down:
        pile = state.left if move.slot == LEFT else state.right  # 0 if nobody has touched it
    if pile:
        card, weight = _take_from_pile(pile, move.got, unnamed, random_bits_at(bits, 3))
        state, card = _reveal(state, card, move.got, unnamed, random_bits_at(bits, 4))
        return state, card, 0, weight
    if not takes_face_down and move.kind not in (DRAW, REFILL):
        return state, 0, 0, 1.0

    card, weight = _take_from_stock(state.stock, move.got, bits)
    if move.kind != REFILL or state.deck_size == 1:
        return state, card, 0, weight
    second, seconds_weight = _take_from_stock(
        state.stock ^ card, move.got_too, random_bits_at(bits, 6)
    )
    orders = 1 if move.got == move.got_too else 2  # a line names the lower card first
    return state, card, second, weight * seconds_weight * orders


@inlined
def _take_from_pile(
    pile: CardMask, named: CardMask, unnamed: CardMask, bits: RandomBits
) -> tuple[CardMask, float]:
    """Pick blind from a hand or a slot a card that is one of `named`, and weigh the pick."""
    pick = _NO_PICK
    cards = pile
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        pick = _consider(pick, card, _chance_of_being(card, named, unnamed) / popcount(pile), bits)
    return pick.card, pick.root * pick.sum_of_roots


@inlined
def _take_from_stock(stock: CardMask, named: CardMask, bits: RandomBits) -> tuple[CardMask, float]:
    """Pick from the stock a card that is one of `named`, and weigh the pick."""
    if named == ANY_CARD:
        return _take_unseen(stock, bits)
    return any_bit(bits, stock & named), popcount(stock & named) / popcount(stock)


@called
def _take_unseen(stock: CardMask, bits: RandomBits) -> tuple[CardMask, float]:
    """Pick any card of the stock, a small one oftener than is due, and weigh the pick."""
    sum_of_roots = 0.0
    for bucket in range(BUCKETS):
        sum_of_roots += math.sqrt(popcount(stock & int(CARDS_OF_BUCKET[bucket])))

    # The buckets lie side by side along the range of `bits`, so even bits pick them evenly.
    to_pass = fraction(bits) * sum_of_roots
    cards = 0
    for bucket in range(BUCKETS):
        in_bucket = stock & int(CARDS_OF_BUCKET[bucket])
        if in_bucket and to_pass >= 0:
            cards = in_bucket
            to_pass -= math.sqrt(popcount(cards))
    weight = math.sqrt(popcount(cards)) * sum_of_roots / popcount(stock)
    return any_bit(random_bits_at(bits, 0), cards), weight


class _Pick(NamedTuple):
    """A pick among the options considered so far, each by the square root of its chance."""

    card: CardMask
    root: float  # of the chance of that option
    sum_of_roots: float


_NO_PICK = _Pick(0, 0.0, 0.0)


@inlined
def _consider(pick: _Pick, card: CardMask, its_chance: float, bits: RandomBits) -> _Pick:
    """Return the pick after one more option has had its turn (reservoir sampling)."""
    root = math.sqrt(its_chance)
    total = pick.sum_of_roots + root
    if fraction(random_bits_at(bits, card)) * total < root:
        return _Pick(card, root, total)
    return _Pick(pick.card, pick.root, total)


@inlined
def _unnamed_big_cards(world: World, named: CardMask) -> CardMask:
    """Return the big cards in play that neither the line nor the players' memory tells apart."""
    state = world.state
    memory = world.memory
    shown = memory.my_shown | memory.their_shown
    doubtful = (memory.my_doubtful | memory.their_doubtful) & ~state.stock
    in_play = state.mine | state.theirs | state.left | state.right | state.stock
    return BIG_CARDS & in_play & ~(named | shown | doubtful)


@inlined
def _chance_of_being(card: CardMask, named: CardMask, unnamed: CardMask) -> float:
    """Return the chance that a particle's card is really one of `named`."""
    if card & unnamed:
        return popcount(named & unnamed) / popcount(unnamed)
    return 1.0 if card & named else 0.0


@inlined
def _reveal(
    state: State, card: CardMask, named: CardMask, unnamed: CardMask, bits: RandomBits
) -> tuple[State, CardMask]:
    """Return the position with one of `named` where a stand-in for it was, and that card."""
    if not card or card & named:
        return state, card
    real = any_bit(bits, named & unnamed)
    return exchange_cards(state, card, real), real


@inlined
def _named(card: CardMask, named: CardMask) -> CardMask:
    """Return the card if the line names it, and otherwise no card."""
    return 0 if named == ANY_CARD else card


@inlined
def _with_state(world: World, state: State) -> World:
    return World(state, world.extras, world.memory, world.rivals_memory, world.at_once)


@inlined
def _keep(particles: Particles, particle: int, world: World, newly_named: CardMask) -> None:
    """Store a particle's new world. A card that is back in the stock is as if never named."""
    named = particles.rows[particle, NAMED_COLUMN] | newly_named
    store(particles.rows[particle], world)
    particles.rows[particle, NAMED_COLUMN] = named & ~world.state.stock
