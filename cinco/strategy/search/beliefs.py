"""What the rival may hold: a particle filter (Gordon, Salmond and Smith 1993) over a history.

A particle is a whole deal. Before each move, the cards that the viewer saw are put where they must
have been. The engine then makes the move, and the particle is weighted by how likely El Cuervo was
to do what the rival did. One that the history rules out is mended and all but dropped, so that
there is an answer however strangely the rival plays.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, highest_bit, lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined, kernel, unless_none
from cinco.core.jit.storage import columns_for, load, store
from cinco.core.streams import any_bit, below, fraction, random_bits_at
from cinco.engine import chance
from cinco.engine.chance import ChanceOutcome
from cinco.engine.config import GOAL
from cinco.engine.history import Rows, rewind
from cinco.engine.modes.sight import ModeObservation, is_secret
from cinco.engine.modes.state import (
    CHOOSE,
    EFFECT,
    NEW_CENTRE,
    NO_EXTRA,
    PEEK_CENTRE,
    PEEK_HAND,
    QUICK,
    SEARCH_DECK,
    SEARCH_PILE,
    SWAP_HANDS,
    TRADE,
    USE,
    Extras,
    Pools,
    RawEvent,
    Side,
    dealt_extras,
    event_at,
    first_extras,
)
from cinco.engine.sight import Sight, some_position
from cinco.engine.state import (
    DONE,
    FACE_UP,
    LEFT,
    OFFERED,
    REFILL,
    REPLACE,
    STEAL,
    Act,
    State,
    sum_of,
    turned,
)
from cinco.game.extras import pools_of
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.features.choices import ALL_CHOICES, Decision, choice_of, discreet_card
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET, bucket_of, shape_of
from cinco.strategy.features.memory import Memory, recall, swap_seats
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World, advance, decision_at
from cinco.strategy.players.policy import Policy, probabilities

EPSILON = 0.003  # how often the rival is taken to play any choice at all
MENDED = 1e-9  # the weight left to a particle that the history rules out
LOW_DECK = 12  # from here on, one big card is told from another
_RESAMPLE_BELOW = 0.5  # the effective share of the particles
_SEEN = -1  # the column after a particle's World: those of its hidden cards that were once seen

_MEMO_LINES = 512
_MOVES_FILTERED = 40
_GUARDED_MOVES = 8  # a guard that was set longer ago has lapsed
_TURN, _EXTRA = map(RawEvent._fields.index, ("turn", "extra"))


class Memo(NamedTuple):
    """A network's outputs, shared by the particles in which a hand has the same shape."""

    keys: NDArray[np.int64]
    lines: Floats


def new_memo() -> Memo:
    return Memo(np.zeros(_MEMO_LINES, np.int64), np.empty((_MEMO_LINES, ALL_CHOICES), np.float32))


@inlined
def line_for(memo: Memo, hand: int, s: State, more: int) -> tuple[Floats, bool]:
    """A line, and whether it is filled in. `more` is anything else that tells worlds apart."""
    total = sum_of(hand) if s.deck_size <= LOW_DECK else 0
    key = random_bits_at(random_bits_at(more, shape_of(hand)), total) | 1  # 0 marks an empty line
    place = below(key, len(memo.keys))
    known, memo.keys[place] = memo.keys[place] == key, key
    return memo.lines[place], known


class Particles(NamedTuple):
    rows: NDArray[np.int64]
    like: World  # any world of the same mode, by which kernels know how to read a row

    @property
    def hands(self) -> NDArray[np.int64]:
        """The rival's."""
        return self.rows[:, State._fields.index("theirs")].copy()

    def about(self, count: int) -> "Particles":
        """Evenly thinned to that many, or a few more."""
        return Particles(self.rows[:: max(len(self.rows) // count, 1)].copy(), self.like)

    @property
    def rival_five(self) -> float:
        return float((self.rows[:, State._fields.index("their_sum")] == GOAL).mean())


class Evidence(NamedTuple):
    """What the viewer knows."""

    outset: Sight  # before the first move
    memory: Memory  # then
    extras: tuple[int, Pools, int] | None  # then: own, the rival's pools, how many he hid
    dealt: bool  # so the rival's first hand did not sum to 5
    history: Rows
    parity: int  # of the viewer's turns
    face_up: int  # now
    at_once: int


def possible_worlds(evidence: Evidence, policy: Policy, count: int, key: int) -> Particles:
    """`count` equally likely worlds behind a view on turn."""
    like = _example(evidence)
    rows = np.zeros((count, columns_for(like) + 1), np.int64)
    spare = np.zeros_like(rows)
    _filter(Particles(rows, like), spare, np.ones(count), new_memo(), evidence, policy, key)
    return Particles(rows, like)


def evidence_in(view: View) -> Evidence:
    history, parity, extras = view.raw_events, view.seat ^ view.starter, None
    first = _first_filtered(history)
    if first:
        outset, observation = rewind(history[first:], view.sight, parity), view.mode_observation
    else:
        outset, observation = view.first_sight
    if view.rules.has_extras:
        hidden, played = observation.their_hidden, observation.theirs.played
        quick, power = (
            0 if pool & played else pool for pool in pools_of(view.rules, 1 - view.seat)
        )
        extras = (
            observation.mine.held,
            (quick, power) if hidden else (observation.theirs.held, 0),
            hidden,
        )
    at_once = int(view.rules.call is CallRule.AT_ONCE)
    return Evidence(
        outset, recall(view, first), extras, bool(view.cuts) and not first, history[first:], parity,
        view.sight.face_up, at_once,
    )  # fmt: skip


def _first_filtered(history: Rows) -> int:
    """A long history is filtered from the start of a late round, so that a hint's cost is bounded.

    Of what came before, only the cards that are surely held count. Extras cannot be rewound.
    """
    if len(history) <= _MOVES_FILTERED:
        return 0
    first = int(np.searchsorted(history[:, _TURN], history[-_MOVES_FILTERED, _TURN] & ~1))
    plain = (history[max(first - _GUARDED_MOVES, 0) :, _EXTRA] == NO_EXTRA).all()
    return first if plain else 0


@inlined
def world_at(particles: Particles, index: int) -> World:
    return load(particles.rows[index], particles.like)


@kernel
def _example(e: Evidence) -> World:
    return _first_world(e, 0)


@kernel
def _filter(
    particles: Particles,
    spare: Rows,
    weights: NDArray[np.float64],
    memo: Memo,
    e: Evidence,
    policy: Policy,
    key: int,
) -> None:
    rows = particles.rows
    for n in range(len(rows)):
        store(rows[n], _first_world(e, random_bits_at(random_bits_at(key, -1), n)))
        rows[n, _SEEN] = e.memory.their_shown
    for index in range(len(e.history)):
        if event_at(e.history, index).kind == DONE:  # made with the action before it
            continue
        key_of_move = random_bits_at(key, index)
        for place in range(len(memo.keys)):
            memo.keys[place] = 0
        for n in range(len(rows)):
            weights[n] *= _update(
                particles, n, e, index, (policy, memo), random_bits_at(key_of_move, n)
            )
        _resample(rows, spare, weights, random_bits_at(key_of_move, -1), _RESAMPLE_BELOW)
    _resample(rows, spare, weights, random_bits_at(key, -2), np.inf)


@called
def _first_world(e: Evidence, bits: int) -> World:
    o, shown = e.outset, e.memory.their_shown
    s = some_position(o, shown, bits)
    while e.dealt and s.their_sum == GOAL:
        bits = random_bits_at(bits, -1)
        s = some_position(o, shown, bits)
    own = o.turn & 1 == e.parity
    extras = _first_extras(e.extras, bits, own)
    if own:
        return World(s, extras, e.memory, swap_seats(e.memory), e.at_once)
    return World(turned(s), extras, swap_seats(e.memory), e.memory, e.at_once)


@unless_none
def _first_extras(known: tuple[int, Pools, int], bits: int, own: bool) -> Extras:
    held, pools, hidden = known
    rivals = dealt_extras(bits, 0, pools)
    if hidden == 1:  # as an arranged position may have
        rivals = any_bit(random_bits_at(bits, -2), rivals)
    return first_extras(held, rivals) if own else first_extras(rivals, held)


@called
def _update(
    particles: Particles, n: int, e: Evidence, index: int, rival: tuple[Policy, Memo], bits: int
) -> float:
    """Make a move of the history in one particle. Returns how likely it was there."""
    w, seen, h = world_at(particles, n), particles.rows[n, _SEEN], event_at(e.history, index)
    own, moves = h.turn & 1 == e.parity, len(e.history)
    declined = index + 1 < moves and event_at(e.history, index + 1).kind == DONE
    following = index + 1 + declined
    face_up = event_at(e.history, following).face_up if following < moves else e.face_up

    from_rival = _from_rivals_hand(h, own)
    s, weight = _put_in_rivals_hand(w, own, from_rival, seen, bits)
    s, fit = _put_elsewhere(s, h, seen, bits)
    laid, act = s.left | s.right, _act_in(h)
    # A call is offered only where the history has one, so that every particle keeps in step.
    offered = int(e.at_once and (declined or (own and following == moves)))
    w = World(s, _given_extra(w.extras, h), w.memory, w.rivals_memory, offered)
    if not own:
        act, likely = _rivals_act(w, h, rival[0], rival[1], bits)
        fit *= likely * _extra_fit(world_at(particles, n).extras, h)

    outcome = ChanceOutcome(bits, _given(h, face_up))
    w = advance(w, act, outcome)
    if declined and w.state.phase == OFFERED:
        w = advance(w, Act(DONE, 0, 0), outcome)
    s = w.state
    if s.face_up != face_up:
        s, fit = _exchange(s, face_up, s.face_up), fit * MENDED
    if e.at_once and not own and h.kind != REFILL and declined != (s.their_sum == GOAL):
        fit *= MENDED

    store(particles.rows[n], World(s, w.extras, w.memory, w.rivals_memory, e.at_once))
    seen |= from_rival | h.gave | h.got | h.saw | h.saw_too | laid & (s.mine | s.theirs)
    particles.rows[n, _SEEN] = seen & (s.mine | s.theirs | s.left | s.right)
    return weight * fit


@inlined
def _act_in(h: RawEvent) -> Act:
    if h.kind == USE:
        return Act(USE, 0, h.extra)
    if h.kind == CHOOSE:
        return Act(CHOOSE, h.gave, 0 if EFFECT[h.extra] == TRADE else h.got)
    return Act(h.kind, h.gave, h.slot)


@inlined
def _from_rivals_hand(h: RawEvent, own: bool) -> int:
    """The cards that the move shows to have been there."""
    if not own:
        return h.gave
    effect = int(EFFECT[h.extra])
    if effect == PEEK_HAND:
        return h.saw
    return h.got if h.kind == STEAL or effect in (SWAP_HANDS, TRADE) else 0


@inlined
def _put_in_rivals_hand(
    w: World, own: bool, cards: int, seen: int, bits: int
) -> tuple[State, float]:
    s, weight, sure = w.state, 1.0, (w.memory if own else w.rivals_memory).their_shown
    placed = cards & (s.theirs if own else s.mine) & seen
    while cards & ~placed:
        card, hand = lowest_bit(cards & ~placed), s.theirs if own else s.mine
        s, likely = _put(s, hand & ~placed, card, seen | placed, sure, random_bits_at(bits, card))
        weight, placed = weight * likely, placed | card
    return s, weight


@inlined
def _put_elsewhere(s: State, h: RawEvent, seen: int, bits: int) -> tuple[State, float]:
    """Put what the viewer saw come from the deck or the centre there."""
    effect, weight = int(EFFECT[h.extra]), 1.0
    left, right, stock = 0, 0, 0
    if effect == PEEK_CENTRE:
        left, right = h.saw, h.saw_too
    elif effect in (SEARCH_DECK, SEARCH_PILE):
        stock = h.saw
    elif h.kind == REPLACE and h.slot != FACE_UP:
        left, right = (h.got, 0) if h.slot == LEFT else (0, h.got)
    elif h.extra == NO_EXTRA and h.kind not in (STEAL, REPLACE):
        stock = h.got
    for card, lying in ((left, s.left), (right, s.right)):
        if card and lying:
            s, likely = _put(s, lying, card, seen, 0, bits)
            weight *= likely
        else:
            stock |= card
    while stock & ~s.stock:
        missing, stray = lowest_bit(stock & ~s.stock), any_bit(bits, s.stock & ~stock)
        s, weight = _exchange(s, missing, stray), weight * MENDED
    return s, weight


@called
def _put(s: State, pile: int, card: int, seen: int, sure: int, bits: int) -> tuple[State, float]:
    """The position with `card` in `pile`, and the chance that it was there.

    Cards of a grade that the viewer never saw could be one another. `sure` cards stay in the pile.
    """
    if card & pile & seen:
        return s, 1.0
    unplaced = s.stock | ~seen & (s.mine | s.theirs | s.left | s.right) & (pile | card)
    alike = CARDS_OF_BUCKET[bucket_of(card)] & unplaced
    if card & alike and alike & pile:
        stand_in = card if card & pile else any_bit(random_bits_at(bits, -1), alike & pile)
        return _exchange(s, card, stand_in), popcount(alike & pile) / popcount(alike)
    return _exchange(s, card, any_bit(random_bits_at(bits, -1), pile & ~sure)), MENDED


@unless_none
def _given_extra(x: Extras, h: RawEvent) -> Extras:
    """With the extra that is being played in the mover's hand, in place of one of its kind."""
    if h.kind != USE or x.mine.held >> h.extra & 1:
        return x
    alike = QUICK if QUICK >> h.extra & 1 else ~QUICK
    others = x.mine.held & ~alike if popcount(x.mine.held) > 1 else 0
    side = Side(others | 1 << h.extra, x.mine.played, x.mine.lately, x.mine.guard)
    return Extras(side, x.theirs, x.doing, x.moves)


@inlined
def _extra_fit(x: Extras | None, h: RawEvent) -> float:
    if x is None:
        return 1.0
    return MENDED if h.kind == USE and not x.mine.held >> h.extra & 1 else 1.0


@inlined
def _rivals_act(w: World, h: RawEvent, policy: Policy, memo: Memo, bits: int) -> tuple[Act, float]:
    """His act, with a guess for a card that he gave up unseen, and how likely it was."""
    d, act, hand = decision_at(w), _act_in(h), w.state.mine
    mix, known = line_for(memo, hand, w.state, _options(d))
    if not known:
        probabilities(policy, d, mix)
    epsilon = EPSILON / popcount(d.legal)
    if not (is_secret(h) and h.kind in (REPLACE, CHOOSE) and not h.idle):
        choice = choice_of(act, d)
        alike = popcount(hand & int(CARDS_OF_BUCKET[bucket_of(act.card)])) if act.card else 1
        share, preferred = 1 / alike, discreet_card(act.card, d)
        if preferred & d.memory.my_shown:
            share = 1.0 * (preferred == act.card)
        return act, (mix[choice] * share if d.legal >> choice & 1 else 0.0) + epsilon / alike
    total, where = 0.0, d.card if h.kind == CHOOSE else h.slot
    for bucket in range(BUCKETS):
        card = highest_bit(hand & int(CARDS_OF_BUCKET[bucket]))
        guess = Act(h.kind, discreet_card(card, d), where)
        if card:
            choice = choice_of(guess, d)
            likely = (mix[choice] if d.legal >> choice & 1 else 0.0) + epsilon
            total += likely
            if fraction(random_bits_at(bits, -2 - bucket)) * total <= likely:
                act = guess
    return act, total


@inlined
def _options(d: Decision) -> int:
    """A digest of what else may differ from one particle to another."""
    return random_bits_at(random_bits_at(d.legal, bucket_of(d.card)), _held(d.observation))


@inlined
def _held(observation: ModeObservation | None) -> int:
    return 0 if observation is None else observation.mine.held


@inlined
def _given(h: RawEvent, face_up: int) -> int:
    """What chance must come up with, as far as the viewer saw."""
    effect, given = int(EFFECT[h.extra]), bit_length(face_up) << 6 * chance.NEW_FACE_UP
    if effect == PEEK_CENTRE:
        given |= bit_length(h.saw) << 6 * chance.NEW_LEFT
        return given | bit_length(h.saw_too) << 6 * chance.NEW_RIGHT
    cards = 0 if effect == NEW_CENTRE else h.got | h.saw
    for purpose in (chance.TAKEN, chance.TAKEN_TOO, chance.TAKEN_THIRD):
        given |= bit_length(lowest_bit(cards)) << 6 * purpose
        cards &= cards - 1
    return given


@called
def _exchange(s: State, a: int, b: int) -> State:
    """With two cards in each other's places."""
    mine, theirs = _swap(s.mine, a, b), _swap(s.theirs, a, b)
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs), s.my_last, s.their_last,
        s.my_empties, s.their_empties,
        _swap(s.left, a, b), _swap(s.face_up, a, b), _swap(s.right, a, b),
        _swap(s.stock, a, b), s.deck_size, s.turn, s.phase, s.house,
    )  # fmt: skip


@inlined
def _swap(cards: int, a: int, b: int) -> int:
    return cards ^ a ^ b if (cards & a != 0) != (cards & b != 0) else cards


@called
def _resample(
    rows: Rows, spare: Rows, weights: NDArray[np.float64], bits: int, least: float
) -> None:
    """Systematic resampling, unless the weights' effective share is `least` or more."""
    count, total, squares = len(weights), 0.0, 0.0
    for n in range(count):
        total += weights[n]
    for n in range(count):
        weights[n] *= count / total
        squares += weights[n] ** 2
    if count >= least * squares:
        return
    source, reached = 0, weights[0]
    for n in range(count):
        while reached < n + fraction(bits) and source + 1 < count:
            source += 1
            reached += weights[source]
        for column in range(rows.shape[1]):
            spare[n, column] = rows[source, column]
    for n in range(count):
        for column in range(rows.shape[1]):
            rows[n, column] = spare[n, column]
        weights[n] = 1
