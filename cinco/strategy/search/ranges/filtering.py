"""The ranges after a line: a particle filter in which both hands may be hidden.

Each particle is a whole deal with a weight. The hidden cards are dealt, and each step of the line
is then made in every particle (see `stepping`). El Cuervo is taken to play for both seats, for the
points of the deal, and now and then to move at random, as the hints take him to. So every legal
line has an answer, however poor its moves.

The particles come in *batches* that never mix, and whose disagreement gives the errors. Before each
move a batch is resampled, with rare hands getting more than their share of particles and less
weight for each. If even so no particle of a batch allows a step, its hidden cards are dealt again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit
from cinco.core.errors import InputError, at
from cinco.core.jit.storage import columns_for, store
from cinco.engine.house import deck_of
from cinco.engine.state import OFFERED, CardMask, Rank, State, sum_of
from cinco.game.actions import KINDS
from cinco.game.cards import mask_of
from cinco.game.lines.line import Line
from cinco.game.lines.stages import Stage, follow
from cinco.game.lines.steps import ANSWERS, BIG, ME, FaceUp, LineMove, Step, blur
from cinco.game.lines.suits import CardsByToken, name_cards
from cinco.game.lines.whereabouts import Tokens
from cinco.game.lines.writing import write_step
from cinco.game.rules import CallRule
from cinco.strategy.features.choices import PLAIN_CHOICES
from cinco.strategy.features.hands import BIG_CARDS, BUCKETS, CARDS_OF_BUCKET, cards_of_rank
from cinco.strategy.features.memory import BLANK, swap_seats
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World
from cinco.strategy.players.policy import Policy
from cinco.strategy.search.beliefs import EPSILON, Particles, possible_worlds
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.ranges import stepping
from cinco.strategy.search.ranges.stepping import ANY_CARD, NAMED_COLUMN, SeenMove, Weights

Codes = NDArray[np.int64]  # hands, each with a digit for its count of cards in each bucket

BATCHES = 8
_DIGIT = 32  # more than the cards of any bucket
_DIGIT_OF_BUCKET = _DIGIT ** np.arange(BUCKETS)
_MOVERS_HAND = State._fields.index("mine")
_OTHER_HAND = State._fields.index("theirs")

# The work is particles times moves, so a longer line gets smaller batches.
_STEPS = 20_000  # in a batch
_SMALLEST_BATCH = 512
_LARGEST_BATCH = 6000
_MOVES_FILTERED = 40  # of what came before, only the cards that are surely held still count
_TRIES = 24  # at dealing a batch that allows a step
_TRIES_KEEPING_NAMED = 8  # after these, a card that was seen to enter a hand may have left it


@dataclass(frozen=True, eq=False)
class Ranges:
    """A weighted sample of the whole deals behind a line.

    Attributes:
        particles: The deals, one batch after another.
        weights: Their weights, by batch and particle.
        policy: How both seats are taken to play.
    """

    particles: Particles
    weights: Weights
    policy: Policy

    @cached_property
    def mixes(self) -> Floats:
        """How often the mover makes each choice, by particle and choice. It is 0 if illegal."""
        mixes = np.zeros((self.weights.size, PLAIN_CHOICES), np.float32)
        stepping.find_mixes(self.particles, self.weights.ravel(), self.policy, mixes)
        return mixes

    @property
    def effective_size(self) -> float:
        """How many equally likely particles would be as precise as these (Kish's formula)."""
        return float(self.weights.sum() ** 2 / (self.weights**2).sum())

    def group_by_hand(self, of_mover: bool) -> tuple[Codes, NDArray[np.intp]]:
        """Return the hands that the mover or the other player may hold, and each particle's index.

        A particle without weight is put with the first hand.
        """
        has_weight = self.weights.ravel() > 0
        masks = self.particles.rows[has_weight, _MOVERS_HAND if of_mover else _OTHER_HAND]
        codes = np.zeros(len(masks), np.int64)
        for cards, digit in zip(CARDS_OF_BUCKET, _DIGIT_OF_BUCKET, strict=True):
            codes += np.bitwise_count(masks & cards) * digit
        distinct = np.unique(codes)
        indexes = np.zeros(self.weights.size, np.intp)
        indexes[has_weight] = np.searchsorted(distinct, codes)
        return distinct, indexes

    def add_up(self, groups: NDArray[np.intp], count: int, factors: Floats | float = 1) -> Weights:
        """Add up the particles' weights, each times its factor, by batch and by group."""
        batches, size = self.weights.shape
        cells = np.repeat(np.arange(batches) * count, size) + groups
        sums = np.bincount(cells, self.weights.ravel() * factors, minlength=batches * count)
        return np.reshape(sums, (batches, count)).astype(float)

    def after(
        self, step: Step, offered: bool, epsilon: float, rng: np.random.Generator
    ) -> "Ranges":
        """Return the ranges after a step, with each weight multiplied by the step's chance.

        `offered` says whether the step is an action that was followed by the offer of a call.
        """
        after = self._with_rows(self.particles.rows.copy(), self.weights.copy())
        weights = after.weights.reshape(-1)
        if isinstance(step, FaceUp):
            stepping.turn_up(after.particles, weights, _cards_named(step.rank), new_key(rng))
        else:
            move = _seen_move(step, offered)
            stepping.make_move(after.particles, weights, self.mixes, move, epsilon, new_key(rng))
        return after

    def resample(self, size: int, rng: np.random.Generator) -> "Ranges":
        """Return batches of `size` particles, in which each hand has about the root of its share.

        Each batch's weights sum to 1, and its particles are in the order of the mover's hand.
        """
        weights = self.weights / self.weights.sum(axis=1, keepdims=True)
        _, movers_hands = self.group_by_hand(of_mover=True)
        _, other_hands = self.group_by_hand(of_mover=False)
        commonness = np.ones(weights.size)
        for hands in (movers_hands, other_hands):
            commonness *= np.sqrt(np.bincount(hands, weights.ravel())[hands])
        odds = weights.ravel() / commonness

        pairs = movers_hands * (other_hands.max() + 1) + other_hands
        orders = np.argsort(pairs.reshape(weights.shape), axis=1)
        orders += weights.shape[1] * np.arange(len(weights))[:, None]
        rows = np.array([order[pick_evenly(odds[order], size, rng)] for order in orders])
        new_weights = commonness[rows]
        new_weights /= new_weights.sum(axis=1, keepdims=True)
        return self._with_rows(self.particles.rows[rows.ravel()], new_weights)

    def deal_again(self, is_opening: bool, rng: np.random.Generator) -> None:
        """Deal anew, in place, the cards that nobody has seen."""
        weights = self.weights.reshape(-1)
        stepping.deal_hidden_cards(self.particles, weights, is_opening, new_key(rng))

    def select(self, batches: NDArray[np.bool_] | NDArray[np.intp]) -> "Ranges":
        """Return a copy of some of the batches."""
        rows = self.rows_by_batch[batches]
        return self._with_rows(rows.reshape(-1, rows.shape[-1]), self.weights[batches])

    def put(self, batches: NDArray[np.bool_], others: "Ranges") -> None:
        """Put other batches in the place of some of these."""
        self.rows_by_batch[batches] = others.rows_by_batch
        self.weights[batches] = others.weights

    @property
    def rows_by_batch(self) -> NDArray[np.int64]:
        """The particles' own rows, by batch and particle."""
        return self.particles.rows.reshape(*self.weights.shape, -1)

    def _with_rows(self, rows: NDArray[np.int64], weights: Weights) -> "Ranges":
        return Ranges(Particles(rows, self.particles.like), weights, self.policy)


def ranges_after(line: Line, policy: Policy, rng: np.random.Generator) -> Ranges:
    """Return the ranges at the end of a line, with each batch's weights summing to 1.

    Under "at_once", a last action that the line does not answer is taken not to have made 5. It
    raises InputError for the rare line that cannot have happened, though `Line` accepts it.
    """
    first = _first_step_to_filter(line.steps)
    moves = sum(1 for step in line.steps[first:] if isinstance(step, LineMove))
    size = min(max(_STEPS // (moves + 1), _SMALLEST_BATCH), _LARGEST_BATCH)
    if line.start.setup and first == 0:
        ranges = _start_at_position(line, policy, size, rng)
        first = 1  # its face-up card is laid
    else:
        ranges = _start_before(line, first, policy, size, rng)

    for index in range(first, len(line.steps)):
        if isinstance(line.steps[index], LineMove):
            ranges = ranges.resample(size, rng)
        ranges = _follow_step(ranges, line, index, rng)
    if not line.steps:
        stepping.turn_up(ranges.particles, ranges.weights.reshape(-1), ANY_CARD, new_key(rng))
    return replace(ranges, weights=ranges.weights / ranges.weights.sum(axis=1, keepdims=True))


def ranks_in(code: int) -> tuple[Rank, ...]:
    """Return the ranks of the hand that a code stands for, lowest first, with BIG for "6+"."""
    ranks: list[Rank] = []
    for bucket in range(BUCKETS):
        code, count = divmod(code, _DIGIT)
        ranks += [BIG if bucket == BUCKETS - 1 else bucket + 1] * count
    return tuple(ranks)


def pick_evenly(weights: Weights, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Pick `count` indexes in proportion to their weights, at even steps along their sum."""
    reached = weights.cumsum()
    marks = (np.arange(count) + rng.random()) * (reached[-1] / count)
    last_with_weight = np.flatnonzero(weights)[-1]  # rounding may carry a mark past it
    picked = np.searchsorted(reached, marks, side="right")
    return np.asarray(np.minimum(picked, last_with_weight))


def _follow_step(before: Ranges, line: Line, index: int, rng: np.random.Generator) -> Ranges:
    """Return the ranges after a step of the line, dealing again any batch that rules it out."""
    step = line.steps[index]
    offered = _is_offered(line, index)
    after = before.after(step, offered, EPSILON, rng)
    for tries in range(_TRIES):
        ruled_out = np.asarray(after.weights.sum(axis=1) == 0)
        if not ruled_out.any():
            return after
        again = before.select(ruled_out).resample(before.weights.shape[1], rng)
        if tries >= _TRIES_KEEPING_NAMED:
            _forget_named(again, line, index)
        if tries > 0:
            again.deal_again(False, rng)
        # An earlier "6+" may have been given the wrong rank in every particle.
        after.put(ruled_out, again.after(blur(step), offered, EPSILON, rng))

    allowing = np.flatnonzero(after.weights.any(axis=1))
    if len(allowing) > 0:  # so few hands allow the step that batches could not disagree on them
        return after.select(np.resize(allowing, BATCHES))
    rounds = sum(1 for each in line.steps[: index + 1] if isinstance(each, FaceUp))
    with at("Round {number} ({move})", number=rounds, move=write_step(line.steps[index])):
        raise InputError("No hands can have led to this move.")


def _forget_named(ranges: Ranges, line: Line, index: int) -> None:
    """Let every card of a hidden hand be dealt again before a step, unless both know of it."""
    rows = ranges.particles.rows
    if line.is_public:
        rows[:, NAMED_COLUMN] = 0
        return
    step = line.steps[index]
    mover = step.seat if isinstance(step, LineMove) else line.start.starter
    rows[:, NAMED_COLUMN] &= rows[:, _MOVERS_HAND if mover == ME else _OTHER_HAND]


def _is_offered(line: Line, index: int) -> bool:
    """Return whether a step of the line is followed by the offer of a call, in the same turn."""
    if index == len(line.steps) - 1:
        return line.stage.state.phase == OFFERED
    step, following = line.steps[index : index + 2]
    if isinstance(step, FaceUp) or isinstance(following, FaceUp):
        return False
    return following.seat == step.seat and following.kind in ANSWERS


def _first_step_to_filter(steps: Sequence[Step]) -> int:
    """Return 0, or for a long line the index of the step that opens a late round."""
    moves = [index for index, step in enumerate(steps) if isinstance(step, LineMove)]
    if len(moves) <= _MOVES_FILTERED:
        return 0
    earlier = range(moves[-_MOVES_FILTERED])
    return max(index for index in earlier if isinstance(steps[index], FaceUp))


def _start_at_position(line: Line, policy: Policy, size: int, rng: np.random.Generator) -> Ranges:
    """Return the ranges at the arranged start of a line, which are those that a hint assumes."""
    evidence = evidence_in(line.prefix(1).view())
    particles = possible_worlds(evidence, policy, BATCHES * size, new_key(rng))
    particles.rows[:, NAMED_COLUMN] |= evidence.outset.hand | evidence.face_up
    shuffled = Particles(rng.permutation(particles.rows), particles.like)
    return Ranges(shuffled, np.ones((BATCHES, size)), policy)


def _start_before(
    line: Line, first: int, policy: Policy, size: int, rng: np.random.Generator
) -> Ranges:
    """Return the ranges before the step that opens a round, from the cards known then alone."""
    stages = follow(line.start, line.steps, line.rules)
    world, named = _some_world(stages[first], name_cards(stages))
    row = np.zeros(columns_for(world) + 1, np.int64)
    store(row, world)
    row[NAMED_COLUMN] = named
    particles = Particles(np.tile(row, (BATCHES * size, 1)), world)
    ranges = Ranges(particles, np.ones((BATCHES, size)), policy)
    ranges.deal_again(first == 0, rng)
    return ranges


def _some_world(stage: Stage, cards: CardsByToken) -> tuple[World, CardMask]:
    """Return a world at a stage that awaits its centre, and the known cards of its hands.

    Any cards at all stand for the hidden ones.
    """

    def mask(tokens: Tokens) -> CardMask:
        return mask_of(cards[token.number] for token in tokens)

    seats = (stage.mover, 1 - stage.mover)
    known = [mask(stage.cards.hands[seat].sure) for seat in seats]
    stock = deck_of(stage.state.house) ^ (known[0] | known[1] | mask(stage.cards.pile))
    hands = []
    for seat, hand in zip(seats, known, strict=True):
        holding = stage.cards.hands[seat]
        for _ in range(holding.size - len(holding.sure)):
            hand |= lowest_bit(stock)
            stock &= ~hand
        hands.append(hand)
    mine, theirs = hands
    state = stage.state._replace(mine=mine, theirs=theirs, stock=stock, left=0, face_up=0, right=0)
    state = state._replace(my_sum=sum_of(mine), their_sum=sum_of(theirs))

    # What is known of a hidden hand was seen by both. The teller's own cards count as secret.
    shown = [0 if stage.open_hands[seat] else hand for seat, hand in zip(seats, known, strict=True)]
    memory = BLANK._replace(my_shown=shown[0], their_shown=shown[1])
    at_once = int(stage.cards.rules.call is CallRule.AT_ONCE)
    return World(state, None, memory, swap_seats(memory), at_once), known[0] | known[1]


def _seen_move(move: LineMove, offered: bool) -> SeenMove:
    got, got_too, *_ = (*move.got, None, None)
    return SeenMove(
        kind=KINDS.index(move.kind),
        slot=move.slot or 0,
        gave=_cards_named(move.gave),
        got=_cards_named(got),
        got_too=_cards_named(got_too),
        offered=offered,
    )


def _cards_named(rank: Rank | None) -> CardMask:
    """Return the cards that a line's rank may be. None stands for a card that was not seen."""
    if rank is None:
        return ANY_CARD
    return BIG_CARDS if rank == BIG else cards_of_rank(rank)


def new_key(rng: np.random.Generator) -> int:
    """Return the key of a fresh random stream, for a kernel."""
    return int(rng.integers(2**63))
