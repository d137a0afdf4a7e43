"""The play loop: deals of any mode played on inside a kernel, with both memories kept up."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, signed
from cinco.core.jit.compiling import called, inlined, unless_none
from cinco.core.jit.storage import store
from cinco.core.streams import any_bit, below, random_bits_at, stream_key
from cinco.engine.chance import CHANCE_LANE, PLAYER_LANE, ChanceOutcome, moment
from cinco.engine.config import RESULTS
from cinco.engine.house import FORFEIT_EMPTIES, deck_of, rule
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import as_rival_sees_it, observe_mode
from cinco.engine.modes.state import (
    NO_EXTRA,
    USE,
    Extras,
    Pools,
    RawEvent,
    dealt_extras,
    first_extras,
)
from cinco.engine.opening import open_deal, position, some_cards
from cinco.engine.rules import points, step
from cinco.engine.sight import Sight, sight_of, some_position
from cinco.engine.state import NOTHING, OVER, PASS, REPLACE, Act, State
from cinco.game.extras import both_pools
from cinco.game.position import Position
from cinco.game.rules import CallRule, Rules
from cinco.strategy.features.choices import Decision, decision_of
from cinco.strategy.features.hands import SMALL_CARDS
from cinco.strategy.features.memory import Memory, knowing, remember, remember_plain, swap_seats
from cinco.strategy.players.baselines import random_act
from cinco.strategy.players.policy import Policy, choose

Streams = tuple[int, int, int]  # the keys of chance, of the starter and of the other player
Policies = tuple[Policy, Policy]  # the starter's and the other's
UserPlayers = Callable[[int, Sight, int], Act]  # of a policy's negative kind, a sight and a word

# How a deal begins: with a cut, at one of two kinds of random position, or at the dealer's own.
OPENING, LATE, ANYWHERE, GIVEN = range(4)
LATE_DECK, LATE_HAND = 10, 6  # the most cards in the deck and in a hand of a late position
_SIZES = np.array([1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 8])
_LASTS = np.array([*range(PASS + 1), NOTHING, NOTHING])
_EMPTIES = np.array([0, 0, 0, 0, 0, 1, 1, 2])
_ARRANGING = -5  # where a random position reads the stream of chance

# For the tables of values, which are of the usual rules.
OUTCOMES = len(RESULTS)
POINTS = np.array(RESULTS, np.float64)
_MOST_POINTS = max(RESULTS)
_RESULT_OF_POINTS = np.searchsorted(RESULTS, np.arange(-_MOST_POINTS, _MOST_POINTS + 1))


class World(NamedTuple):
    """A deal in play, as the player to move has it."""

    state: State
    extras: Extras | None
    memory: Memory
    rivals_memory: Memory
    at_once: int  # 1 under that call rule


class Dealer(NamedTuple):
    """What decides how each numbered deal begins."""

    seed: int
    at_once: int
    pools: tuple[Pools, Pools] | None
    swapped: int  # 1 gives each seat the other's cards, though not its extras
    given: Sight  # what seat 0 sees at a GIVEN start. Any start takes its house rules
    known: int  # the rival's cards that seat 0 knows there


class Trace(NamedTuple):
    """A move with nothing hidden, as the deal stood before it. Cards are masks."""

    turn: int
    kind: int
    slot: int
    extra: int
    hand: int
    rival_hand: int
    face_up: int
    deck: int
    hand_after: int


def dealer_of(
    rules: Rules, seed: int, swapped: bool = False, given: Position | None = None
) -> Dealer:
    at_once, view = rules.call is CallRule.AT_ONCE, given and given.view()
    blank = Sight._make([0] * len(Sight._fields))._replace(house=rules.packed_house)
    sight, known = (view.sight, view.first_shown[1]) if view else (blank, 0)
    return Dealer(signed(seed), int(at_once), both_pools(rules), int(swapped), sight, known)


@inlined
def reseeded(dealer: Dealer, seed: int, swapped: int) -> Dealer:
    return Dealer(seed, dealer.at_once, dealer.pools, swapped, dealer.given, dealer.known)


@called
def begin(dealer: Dealer, number: int, start: int) -> tuple[World, int, Streams]:
    """A deal's first position, its starter's seat and its streams."""
    key, house = stream_key(dealer.seed, number, CHANCE_LANE), dealer.given.house
    s, starter = open_deal(key, house, None)
    if start == LATE:
        s = _late_position(random_bits_at(key, _ARRANGING), house)
    elif start == ANYWHERE:
        s = _any_position(random_bits_at(key, _ARRANGING), house)
    elif start == GIVEN:
        s = some_position(dealer.given, dealer.known, random_bits_at(key, _ARRANGING))
        starter = s.turn & 1
    first = stream_key(dealer.seed, number, PLAYER_LANE + starter)
    second = stream_key(dealer.seed, number, PLAYER_LANE + 1 - starter)
    starter ^= dealer.swapped
    extras, memory = _deal_extras(dealer.pools, key, starter), knowing(dealer.known)
    w = World(s, extras, memory, swap_seats(memory), dealer.at_once)
    return w, starter, (key, first, second)


@unless_none
def _deal_extras(pools: tuple[Pools, Pools], key: int, mover: int) -> Extras:
    other = 1 - mover
    return first_extras(
        dealt_extras(key, mover, pools[mover]), dealt_extras(key, other, pools[other])
    )


@called
def _late_position(key: int, house: int) -> State:
    """Hands, deck size and last actions drawn evenly; all other cards are discards."""
    deck = deck_of(house)
    mine = some_cards(random_bits_at(key, 0), deck, 1 + below(random_bits_at(key, 1), LATE_HAND))
    theirs = some_cards(
        random_bits_at(key, 2), deck ^ mine, 1 + below(random_bits_at(key, 3), LATE_HAND)
    )
    rest = deck ^ mine ^ theirs
    face_up = any_bit(random_bits_at(key, 4), rest)
    stock = some_cards(
        random_bits_at(key, 5), rest ^ face_up, 3 + below(random_bits_at(key, 6), LATE_DECK)
    )
    lasts = below(random_bits_at(key, 7), PASS + 1), below(random_bits_at(key, 8), PASS + 1)
    return position(house, (mine, theirs), face_up, rest ^ face_up ^ stock, lasts, (0, 0), 0)


@called
def _any_position(key: int, house: int) -> State:
    """The mover's cards lean small, as in positions worth a question; the rival's are any."""
    size, deck = _one_of(_SIZES, key, 0), deck_of(house)
    small = some_cards(random_bits_at(key, 1), SMALL_CARDS, below(random_bits_at(key, 2), size + 1))
    mine = small | some_cards(random_bits_at(key, 3), deck ^ small, size - popcount(small))
    discards = some_cards(random_bits_at(key, 4), deck ^ mine, 2 * _one_of(_EMPTIES, key, 5))
    rest = deck ^ mine ^ discards
    theirs = some_cards(random_bits_at(key, 6), rest, _one_of(_SIZES, key, 7))
    lasts = _one_of(_LASTS, key, 8), _one_of(_LASTS, key, 9)
    most = rule(house, FORFEIT_EMPTIES) - 1
    empties = min(_one_of(_EMPTIES, key, 10), most), min(_one_of(_EMPTIES, key, 11), most)
    face_up = any_bit(random_bits_at(key, 12), rest ^ theirs)
    return position(
        house, (mine, theirs), face_up, discards, lasts, empties, random_bits_at(key, 13) & 1
    )


@inlined
def _one_of(numbers: NDArray[np.int64], key: int, n: int) -> int:
    return int(numbers[below(random_bits_at(key, n), len(numbers))])


@inlined
def streams_from(bits: int) -> Streams:
    """For a play-out."""
    return random_bits_at(bits, 1), random_bits_at(bits, 2), random_bits_at(bits, 3)


@inlined
def players_bits(w: World, streams: Streams) -> int:
    return random_bits_at(
        streams[2] if w.state.turn & 1 else streams[1], _moment(w.state, w.extras)
    )


@inlined
def chance_outcome_at(w: World, streams: Streams) -> ChanceOutcome:
    return ChanceOutcome(random_bits_at(streams[0], _moment(w.state, w.extras)), 0)


@inlined
def _moment(s: State, extras: Extras | None) -> int:
    return moment(s.turn, s.phase) if extras is None else extras.moves


@inlined
def decision_at(w: World) -> Decision:
    return decision_of(sight_of(w.state), observe_mode(w.extras, w.state), w.memory)


@inlined
def advance(w: World, act: Act, outcome: ChanceOutcome) -> World:
    """The world after a legal action."""
    after, extras, mine, theirs = _step(w, w.extras, act, outcome)
    if after.turn == w.state.turn:
        return World(after, extras, mine, theirs, w.at_once)
    return World(after, extras, theirs, mine, w.at_once)


@inlined
def _step(
    w: World, extras: Extras | None, act: Act, outcome: ChanceOutcome
) -> tuple[State, Extras | None, Memory, Memory]:
    s = w.state
    if extras is None:
        after, got = step(s, act, outcome, w.at_once == 1)
        cards, rival_cards = popcount(s.mine ^ act.card ^ got), popcount(s.theirs & ~got)
        mine = remember_plain(w.memory, RawEvent(
            s.turn, act.kind, act.slot, NO_EXTRA, act.card, got, 0, 0, s.face_up, 0,
            cards, rival_cards,
        ))  # fmt: skip
        return after, extras, mine, swap_seats(mine)  # without a peek, both remember the same
    after, extras_after, h = step_with(s, extras, act, outcome)
    theirs = swap_seats(remember(swap_seats(w.rivals_memory), as_rival_sees_it(h)))
    return after, extras_after, remember(w.memory, h), theirs


@called
def play_out(
    w: World,
    policies: Policies | None,
    streams: Streams,
    users: UserPlayers | None,
    traces: NDArray[np.int64] | None,
) -> tuple[State, Extras | None, int]:
    """Play to the end, and count the moves. Any `traces` get a row for each.

    None stands for `random` on both sides, compiled with no memory at all.
    """
    moves = 0
    while w.state.phase < OVER:
        d, bits = decision_at(w), players_bits(w, streams)
        if policies is None:
            act = random_act(d.sight, d.observation, bits)
        else:
            policy = policies[1] if w.state.turn & 1 else policies[0]
            if users is not None and policy.kind < 0:
                act = users(policy.kind, d.sight, bits)
            else:
                act = choose(policy, d, bits)
        after = advance(w, act, chance_outcome_at(w, streams))
        if traces is not None:
            store(traces[moves], trace_of(w.state, w.extras, act, after.state))
        w, moves = after, moves + 1
    return w.state, w.extras, moves


@inlined
def trace_of(s: State, extras: Extras | None, act: Act, after: State) -> Trace:
    extra = act.slot if act.kind == USE else NO_EXTRA if extras is None else extras.doing.extra
    return Trace(
        s.turn, act.kind, act.slot if act.kind == REPLACE else -1, extra, s.mine, s.theirs,
        s.face_up, s.deck_size, after.mine if after.turn == s.turn else after.theirs,
    )  # fmt: skip


@unless_none
def by_place(policies: tuple[Policy, Policy], starter: int) -> Policies:
    """From those of seats 0 and 1."""
    return (policies[1], policies[0]) if starter else policies


@called
def points_after(w: World, act: Act, policy: Policy, streams: Streams) -> int:
    """The mover's net points, if `policy` plays on for both after `act`."""
    after = advance(w, act, chance_outcome_at(w, streams))
    return net_points(play_out(after, (policy, policy), streams, None, None)[0], w.state.turn)


@inlined
def result_of(w: World, act: Act, policy: Policy, streams: Streams) -> int:
    """The same as an index of RESULTS, under the usual rules."""
    return result_index(points_after(w, act, policy, streams))


@inlined
def net_points(last: State, turn: int) -> int:
    """What a finished deal was worth to whoever moved on `turn`, less the rival's points."""
    mine, theirs = points(last)
    return theirs - mine if (last.turn ^ turn) & 1 else mine - theirs


@inlined
def result_index(worth: int) -> int:
    return int(_RESULT_OF_POINTS[worth + _MOST_POINTS])
