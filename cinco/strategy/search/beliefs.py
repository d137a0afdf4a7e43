"""What the rival may hold: a particle filter (Gordon, Salmond and Smith 1993) over a history.

A *particle* is one guess at the whole deal, hidden cards included. The filter works in four steps:

1. It deals each particle a first hand for the rival, at random from the cards that the viewer
   cannot see. A position with signs of earlier play takes its hands from `precedents` instead.
2. For each move of the history, or its last 40 or so, it puts the cards that the viewer saw where
   they must have been (see `placing`), and lets the engine make the move.
3. It multiplies the particle's weight by how likely the move was there: the chance that those cards
   lay there, times, for a move of the rival's, the chance that El Cuervo would make it with that
   hand.
4. When a few particles hold most of the weight, it *resamples*: heavy particles are copied and
   light ones dropped. `sampling` has that, and the way in which the guesses are spread.

It resamples once more at the end, so the particles that it returns are equally likely. The share of
them in which the rival holds 5 is then the chance that he does.

No weight is ever zero, so there is an answer however strangely the rival plays.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined, light_kernel, light_kernel_if, unless_none
from cinco.core.jit.storage import columns_for, load, store
from cinco.core.streams import RandomBits, StreamKey, any_bit, fraction, random_bits_at
from cinco.engine import chance
from cinco.engine.chance import ChanceOutcome
from cinco.engine.config import GOAL
from cinco.engine.history import Rows
from cinco.engine.modes.sight import ModeObservation, is_secret
from cinco.engine.modes.state import (
    CHOOSE,
    EFFECT,
    NEW_CENTRE,
    PEEK_CENTRE,
    QUICK,
    TRADE,
    USE,
    Extras,
    RawEvent,
    Side,
    deal_extras,
    event_at,
    first_extras,
)
from cinco.engine.sight import some_position, unseen_cards
from cinco.engine.state import (
    DONE,
    OFFERED,
    OVER,
    REFILL,
    REPLACE,
    Act,
    CardMask,
    State,
    swap_sides,
)
from cinco.strategy.features.choices import Decision, cards_to_give_up, choice_of
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET, bucket_of
from cinco.strategy.features.memory import swap_seats
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World, advance, decision_at
from cinco.strategy.players.policy import Policy, probabilities
from cinco.strategy.search.evidence import Evidence, KnownExtras
from cinco.strategy.search.memo import Memo, clear_memo, digest_of, memo_line, new_memo
from cinco.strategy.search.placing import (
    RULED_OUT,
    exchange_cards,
    place_in_centre_and_deck,
    place_in_rivals_hand,
    shown_in_rivals_hand,
    turn_up,
)
from cinco.strategy.search.precedents import borrow_worlds
from cinco.strategy.search.sampling import (
    Workspace,
    effective_share,
    even_bits,
    even_cards,
    new_workspace,
    order_by_hand,
    resample,
)

EPSILON = 0.003  # how often the rival is taken to play any choice at all, however poor
_LEAST_EFFECTIVE_SHARE = 0.7  # of the particles; below it, they are resampled
_MOST_IN_PLAIN_PYTHON = 3000  # particles, which is as many as an instant hint has
_SEEN_COLUMN = -1  # after a particle's World: those of its hidden cards that the viewer once saw
_HAND_COLUMN = State._fields.index("theirs")
_MOVERS_HAND_COLUMN = State._fields.index("mine")
_TURN_COLUMN = State._fields.index("turn")
_SUM_COLUMN = State._fields.index("their_sum")
_CARD_PICK = -20  # where guessing a card reads a move's bits
_BITS_A_GIVEN_CARD = 6  # in ChanceOutcome.given


class Particles(NamedTuple):
    """A belief: equally likely worlds behind a view, as rows of numbers, in order of his hand."""

    rows: NDArray[np.int64]
    like: World  # any world of the same mode, by which kernels know how to read a row
    survivors: float = np.inf  # their effective number, at the move that thinned them most
    has_borrowed_histories: bool = False

    @property
    def hands(self) -> NDArray[np.int64]:
        """The hand of the mover's rival in each particle, as a mask of cards."""
        return self.rows[:, _HAND_COLUMN].copy()

    @property
    def movers_hands(self) -> NDArray[np.int64]:
        """The mover's own hand in each particle, which is hidden if the viewer is not on turn."""
        return self.rows[:, _MOVERS_HAND_COLUMN].copy()

    @property
    def rival_five(self) -> float:
        """The chance that the hand of the mover's rival sums to 5."""
        return float((self.rows[:, _SUM_COLUMN] == GOAL).mean())

    def thin_to(self, count: int) -> "Particles":
        """Return `count` evenly spaced particles, or all of them if there are no more."""
        count = min(count, len(self.rows))
        middles = (2 * np.arange(count) + 1) * len(self.rows) // (2 * count)
        return self._replace(rows=self.rows[middles])


def _has_few_particles(*arguments: object) -> bool:
    """Return whether a kernel's belief is small enough for plain Python to take a few seconds."""
    beliefs = [argument for argument in arguments if isinstance(argument, Particles)]
    return all(len(belief.rows) <= _MOST_IN_PLAIN_PYTHON for belief in beliefs)


belief_kernel = light_kernel_if(_has_few_particles)  # for one that goes through its particles


def possible_worlds(evidence: Evidence, policy: Policy, count: int, key: StreamKey) -> Particles:
    """Return `count` equally likely worlds behind a seat's view.

    The rival is taken to play by `policy`. The same `key` gives the same worlds.
    """
    like = _example_world(evidence)
    rows = np.zeros((count, columns_for(like) + 1), np.int64)
    workspace = new_workspace(rows)
    dealing_key = random_bits_at(key, -1)
    has_borrowed_histories = False
    if evidence.has_past:
        has_borrowed_histories = borrow_worlds(
            rows, workspace.weights, evidence, policy, dealing_key
        )
    else:
        _deal_worlds(rows, evidence, dealing_key)
    rows[:, _SEEN_COLUMN] = evidence.memory.their_shown

    particles = Particles(rows, like)
    least_share = _filter(particles, workspace, new_memo(), evidence, policy, key)
    return Particles(rows, like, least_share * count, has_borrowed_histories)


@inlined
def world_at(particles: Particles, index: int) -> World:
    """Return one of the particles as a World that can be played on."""
    return load(particles.rows[index], particles.like)


@light_kernel
def _example_world(evidence: Evidence) -> World:
    return _first_world(evidence, 0, 0)


@light_kernel_if(lambda rows, evidence, key: len(rows) <= _MOST_IN_PLAIN_PYTHON)
def _deal_worlds(rows: Rows, evidence: Evidence, key: StreamKey) -> None:
    for particle in range(len(rows)):
        store(rows[particle], _first_world(evidence, key, particle))


@belief_kernel
def _filter(
    particles: Particles,
    workspace: Workspace,
    memo: Memo,
    evidence: Evidence,
    policy: Policy,
    key: StreamKey,
) -> float:
    """Take the particles through the history, and return the least effective share on the way."""
    rows = particles.rows
    weights = workspace.weights
    least_share = 1.0
    for move in range(len(evidence.history)):
        if event_at(evidence.history, move).kind == DONE:
            continue  # it was made together with the action that it followed
        move_key = random_bits_at(key, move)
        order_by_hand(rows, _rivals_column(rows, evidence), workspace)
        share = effective_share(weights)
        least_share = min(least_share, share)
        if share < _LEAST_EFFECTIVE_SHARE:
            resample(rows, workspace, random_bits_at(move_key, -1))
        clear_memo(memo)
        for sorted_index in range(len(rows)):
            particle = workspace.order[sorted_index]
            bits = even_bits(move_key, sorted_index, 0)
            weights[particle] *= _make_move(particles, particle, evidence, move, policy, memo, bits)

    order_by_hand(rows, _rivals_column(rows, evidence), workspace)
    least_share = min(least_share, effective_share(weights))
    resample(rows, workspace, random_bits_at(key, -2))
    return least_share


@inlined
def _rivals_column(rows: Rows, evidence: Evidence) -> int:
    """Return the column that now holds the hand of the viewer's rival."""
    own_move = rows[0, _TURN_COLUMN] % 2 == evidence.parity
    return _HAND_COLUMN if own_move else _MOVERS_HAND_COLUMN


@called
def _first_world(evidence: Evidence, key: StreamKey, particle: int) -> World:
    """Return a particle's world as it may have stood before the first move of the history."""
    outset = evidence.outset
    known = evidence.memory.their_shown
    missing = outset.rival_cards - popcount(known)
    hand = known | even_cards(key, particle, unseen_cards(outset) ^ known, missing)
    bits = random_bits_at(random_bits_at(key, -1), particle)
    state = some_position(outset, hand, bits)
    while evidence.dealt and state.their_sum == GOAL:  # such a hand is dealt again (C3)
        bits = random_bits_at(bits, -1)
        state = some_position(outset, known, bits)

    own_move = evidence.outset.turn % 2 == evidence.parity
    extras = _first_extras(evidence.extras, bits, own_move)
    rivals_memory = swap_seats(evidence.memory)
    if own_move:
        return World(state, extras, evidence.memory, rivals_memory, evidence.at_once)
    return World(swap_sides(state), extras, rivals_memory, evidence.memory, evidence.at_once)


@unless_none
def _first_extras(known: KnownExtras, bits: RandomBits, own_move: bool) -> Extras:
    """Return both players' extras, with a random guess for those that the rival hides."""
    rivals = deal_extras(bits, 0, known.rivals_pools)
    if known.rivals_hidden == 1:  # an arranged position may give him one of the two
        rivals = any_bit(random_bits_at(bits, -2), rivals)
    if own_move:
        return first_extras(known.own, rivals)
    return first_extras(rivals, known.own)


@inlined  # passing its many arguments would take as long as making the move
def _make_move(
    particles: Particles,
    particle: int,
    evidence: Evidence,
    move: int,
    policy: Policy,
    memo: Memo,
    bits: RandomBits,
) -> float:
    """Make a move of the history in one particle, and return how likely the move was there."""
    before = world_at(particles, particle)
    seen = particles.rows[particle, _SEEN_COLUMN]
    event = event_at(evidence.history, move)
    own_move = event.turn % 2 == evidence.parity
    declined, is_last, next_face_up = _what_follows(evidence, move)

    # Put the cards that the viewer saw where they must have been.
    from_rival = shown_in_rivals_hand(event, own_move)
    state, hand_weight = place_in_rivals_hand(before, own_move, from_rival, seen, bits)
    state, weight = place_in_centre_and_deck(state, own_move, event, seen, bits)
    laid = state.left | state.right

    # A call is offered only where the history has an offer, so that every particle keeps in step.
    offered = evidence.at_once == 1 and (declined or (own_move and is_last))
    extras = _with_extra_in_hand(before.extras, event)
    world = World(state, extras, before.memory, before.rivals_memory, int(offered))

    # Weigh a move of the rival's by how likely El Cuervo was to make it.
    act = _act_in(event)
    if not own_move:
        act, likelihood = _rivals_act(world, event, policy, memo, bits)
        weight *= likelihood * _extra_weight(before.extras, event)

    # Make the move, with chance turning up the cards that it really did.
    outcome = ChanceOutcome(bits, _cards_from_chance(event, next_face_up))
    world = advance(world, act, outcome)
    if declined and world.state.phase == OFFERED:
        world = advance(world, Act(DONE, 0, 0), outcome)
    state = world.state
    in_hands = state.mine | state.theirs
    seen |= from_rival | event.gave | event.got | event.saw | event.saw_too | (laid & in_hands)
    is_new_round = state.phase < OVER and state.turn > before.state.turn and state.turn % 2 == 0
    if is_new_round:
        state, centre_weight = turn_up(state, evidence.parity == 0, next_face_up, seen, bits)
        weight *= centre_weight
    elif state.face_up != next_face_up:  # an extra turned up a card that lay elsewhere here
        state = exchange_cards(state, next_face_up, state.face_up)
        weight *= RULED_OUT
    # Under at_once he is offered a call just when his action leaves him with 5.
    may_be_offered = evidence.at_once == 1 and not own_move and event.kind != REFILL
    if may_be_offered and declined != (state.their_sum == GOAL):
        weight *= RULED_OUT

    after = World(state, world.extras, world.memory, world.rivals_memory, evidence.at_once)
    store(particles.rows[particle], after)
    out_of_stock = state.mine | state.theirs | state.left | state.right
    particles.rows[particle, _SEEN_COLUMN] = seen & out_of_stock
    return hand_weight * weight


@inlined
def _what_follows(evidence: Evidence, move: int) -> tuple[bool, bool, CardMask]:
    """Return whether a call is declined after a move, whether it is last, and the face-up card."""
    history = evidence.history
    following = move + 1
    declined = following < len(history) and event_at(history, following).kind == DONE
    if declined:
        following += 1
    if following == len(history):
        return declined, True, evidence.face_up
    return declined, False, event_at(history, following).face_up


@inlined
def _act_in(event: RawEvent) -> Act:
    """Return the action of an event. Its card is 0 if the viewer did not see it."""
    if event.kind == USE:
        return Act(USE, 0, event.extra)
    if event.kind == CHOOSE:
        taken = 0 if EFFECT[event.extra] == TRADE else event.got  # a trade takes a card blind
        return Act(CHOOSE, event.gave, taken)
    return Act(event.kind, event.gave, event.slot)


@unless_none
def _with_extra_in_hand(extras: Extras, event: RawEvent) -> Extras:
    """Return the extras with the one that is being played in the mover's hand.

    It takes the place of any that the particle had given him from the same pool.
    """
    played = 1 << event.extra
    mine = extras.mine
    if event.kind != USE or mine.held & played:
        return extras
    same_pool = QUICK if QUICK & played else ~QUICK
    kept = mine.held & ~same_pool if popcount(mine.held) > 1 else 0
    side = Side(kept | played, mine.played, mine.lately, mine.guard)
    return Extras(side, extras.theirs, extras.doing, extras.moves)


@inlined
def _extra_weight(extras: Extras | None, event: RawEvent) -> float:
    """Return 1, unless the mover plays an extra that the particle had not given him."""
    if extras is None:
        return 1.0
    held = extras.mine.held & (1 << event.extra)
    return RULED_OUT if event.kind == USE and not held else 1.0


@inlined
def _rivals_act(
    world: World, event: RawEvent, policy: Policy, memo: Memo, bits: RandomBits
) -> tuple[Act, float]:
    """Return the rival's action, and the chance that `policy` makes it in this world."""
    decision = decision_at(world)
    mix, filled = memo_line(memo, world.state.mine, world.state, _context_of(decision))
    if not filled:
        probabilities(policy, decision, mix)
    if is_secret(event) and event.kind in (REPLACE, CHOOSE) and not event.idle:
        return _guess_hidden_act(event, decision, mix, bits)
    act = _act_in(event)
    return act, chance_of_open_act(act, decision, mix, EPSILON)


@inlined
def chance_of_open_act(act: Act, decision: Decision, mix: Floats, epsilon: float) -> float:
    """Return the chance of an action whose card the viewer saw, from one who errs by `epsilon`."""
    choice = choice_of(act, decision)
    alike = 1  # the cards that this choice might have given up
    if act.card:
        alike = popcount(decision.sight.hand & int(CARDS_OF_BUCKET[bucket_of(act.card)]))
    share = 1.0  # of the times that he makes this choice, those in which this card goes
    if act.card:
        candidates = cards_to_give_up(act.card, decision)
        share = 1 / popcount(candidates) if act.card & candidates else 0.0
    intended = mix[choice] * share if decision.legal & (1 << choice) else 0.0
    return intended * (1 - epsilon) + epsilon / popcount(decision.legal) / alike


@inlined
def _guess_hidden_act(
    event: RawEvent, decision: Decision, mix: Floats, bits: RandomBits
) -> tuple[Act, float]:
    """Return an action with a guess for the card that went unseen, and the chance of any such.

    Each bucket of his hand is guessed as often as he would give it up (reservoir sampling).
    """
    act = _act_in(event)
    slot = decision.card if event.kind == CHOOSE else event.slot
    total = 0.0
    for bucket in range(BUCKETS):
        cards = decision.sight.hand & int(CARDS_OF_BUCKET[bucket])
        if not cards:
            continue
        candidates = cards_to_give_up(lowest_bit(cards), decision)
        guess = Act(event.kind, any_bit(random_bits_at(bits, _CARD_PICK), candidates), slot)
        choice = choice_of(guess, decision)
        intended = mix[choice] if decision.legal & (1 << choice) else 0.0
        likelihood = intended * (1 - EPSILON) + EPSILON / popcount(decision.legal)
        total += likelihood
        if fraction(random_bits_at(bits, -2 - bucket)) * total <= likelihood:
            act = guess
    return act, total


@inlined
def _context_of(decision: Decision) -> int:
    """Return a digest of what, besides his hand, may differ from one particle to another."""
    options = random_bits_at(decision.legal, bucket_of(decision.card))
    past = digest_of(decision.memory)
    return random_bits_at(options ^ past, _extras_held(decision.observation))


@inlined
def _extras_held(observation: ModeObservation | None) -> int:
    return 0 if observation is None else observation.mine.held


@inlined
def _cards_from_chance(event: RawEvent, next_face_up: CardMask) -> int:
    """Return the cards that chance must come up with in a move, as far as the viewer saw them."""
    effect = int(EFFECT[event.extra])
    given = given_for(chance.NEW_FACE_UP, next_face_up)
    if effect == PEEK_CENTRE:
        given |= given_for(chance.NEW_LEFT, event.saw)
        return given | given_for(chance.NEW_RIGHT, event.saw_too)
    cards = 0 if effect == NEW_CENTRE else event.got | event.saw
    for purpose in (chance.TAKEN, chance.TAKEN_TOO, chance.TAKEN_THIRD):
        card = lowest_bit(cards)
        given |= given_for(purpose, card)
        cards ^= card
    return given


@inlined
def given_for(purpose: int, card: CardMask) -> int:
    """Return the field of ChanceOutcome.given that names a card for one purpose."""
    return bit_length(card) << (_BITS_A_GIVEN_CARD * purpose)
