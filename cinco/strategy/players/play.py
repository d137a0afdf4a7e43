"""The play loop: a deal of any mode, played to its end inside a kernel.

Simulations, training and the play-outs of hints all go through it. `begin` sets up a numbered deal
as a `World`, and `play_out` repeats these steps until the deal is over:

1. `decision_at` reduces the world to what the mover may know. Its memory may name cards that the
   mover did not see, which no feature of a policy reads (see `memory`).
2. The mover's policy picks an action, with the random bits from `players_bits`.
3. `advance` applies the rules, with the cards that `chance_outcome_at` brings up, and updates what
   both players remember.

**Whose side.** A world is always told from the side of the player to move: `mine` and `memory` are
theirs, and the sides change over when the turn passes. A turn may take several moves, as when a
player makes 5 and is offered the call, or plays an extra. The *starter* has the even turns and the
other player the odd ones, so `turn & 1` is the mover's *place*: 0 for the starter. The loop knows
only places. The cut decides which *seat* starts, and `by_place` goes from seats to places.

**Randomness.** Nothing here has a generator with a state. A deal has three random streams, one for
chance and one for each player, and a move reads them at a position given by how far the deal has
gone. So any deal can be played alone, on any thread, and one player's draws never move the cards.

**Compiling.** numba compiles a function apart for each argument that is None, without the branches
that this rules out. So the traditional game pays nothing for extras, nor a plain run for traces.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, signed
from cinco.core.jit.compiling import called, inlined, unless_none
from cinco.core.jit.storage import store
from cinco.core.streams import RandomBits, StreamKey, random_bits_at, stream_key
from cinco.engine.chance import CHANCE_LANE, PLAYER_LANE, ChanceOutcome, moment
from cinco.engine.config import RESULTS
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import as_rival_sees_it, observe_mode
from cinco.engine.modes.state import (
    NO_EXTRA,
    USE,
    Extras,
    Pools,
    RawEvent,
    deal_extras,
    first_extras,
)
from cinco.engine.opening import open_deal
from cinco.engine.rules import points, step
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import OVER, REPLACE, Act, CardMask, State
from cinco.game.extras import both_pools
from cinco.game.rules import CallRule, Rules
from cinco.strategy.features.choices import Decision, decision_of
from cinco.strategy.features.memory import (
    BLANK,
    NO_SLOT,
    Memory,
    remember,
    remember_plain,
    swap_seats,
)
from cinco.strategy.players.baselines import random_act
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.players.random_positions import any_position, late_position

Streams = tuple[StreamKey, StreamKey, StreamKey]  # of chance, the starter and the other player
Policies = tuple[Policy, Policy]  # the starter's and the other player's
# Players that users wrote. A policy with a negative kind stands for one, and the kind says which.
UserPlayers = Callable[[int, Sight, RandomBits], Act]

# How a deal begins: with a cut, or at one of two kinds of random position.
OPENING, LATE, ANYWHERE = range(3)
LATE_DECK = 10  # the most cards in the deck of a LATE position
LATE_HAND = 6  # and in a hand
_ARRANGING = -5  # where setting up a position reads the stream of chance; moves read from 0 on

# The results that a deal can have, for the tables of values, which are of the usual rules.
OUTCOMES = len(RESULTS)
POINTS = np.array(RESULTS, np.float64)  # net points, by result
_MOST_POINTS = max(RESULTS)
_RESULT_OF_POINTS = np.searchsorted(RESULTS, np.arange(-_MOST_POINTS, _MOST_POINTS + 1))


class World(NamedTuple):
    """A deal in play with nothing hidden, from the side of the player to move."""

    state: State
    extras: Extras | None  # None in the traditional game
    memory: Memory  # the mover's
    rivals_memory: Memory
    at_once: int  # 1 under the rule that a 5 may be called in the turn that makes it


class Dealer(NamedTuple):
    """All that decides how each numbered deal of a run begins."""

    seed: int
    at_once: int  # as in a World
    pools: tuple[Pools, Pools] | None  # the extras that seats 0 and 1 may be dealt
    swapped: int  # 1 gives each seat the other's cards and place, though not its extras
    house: int  # the house rules, packed


class Trace(NamedTuple):
    """A move with nothing hidden, and the deal as it stood before it."""

    turn: int
    kind: int
    slot: int  # of a replace, or else -1
    extra: int  # the one played or being resolved, or NO_EXTRA
    hand: CardMask
    rival_hand: CardMask
    face_up: CardMask
    deck: int  # its size
    hand_after: CardMask


@called
def play_out(
    world: World,
    policies: Policies | None,
    streams: Streams,
    users: UserPlayers | None,
    traces: NDArray[np.int64] | None,
) -> tuple[State, Extras | None, int]:
    """Play a deal to its end, and return its last state, its last extras and the moves it took.

    `policies` are by place. None stands for `random` on both sides, which is much faster, since the
    compiler then drops the memories that nobody reads. `users` plays for any policy of a negative
    kind. If there are `traces`, each move writes a Trace in the next row; there must be room.
    """
    moves = 0
    while world.state.phase < OVER:
        decision = decision_at(world)
        bits = players_bits(world, streams)
        if policies is None:
            act = random_act(decision.sight, decision.observation, bits)
        else:
            policy = policies[1] if world.state.turn & 1 else policies[0]
            if users is not None and policy.kind < 0:
                act = users(policy.kind, decision.sight, bits)
            else:
                act = choose(policy, decision, bits)
        after = advance(world, act, chance_outcome_at(world, streams))
        if traces is not None:
            store(traces[moves], trace_of(world.state, world.extras, act, after.state))
        world = after
        moves += 1
    return world.state, world.extras, moves


@inlined
def decision_at(world: World) -> Decision:
    """Return what the player to move sees and remembers, and the choices that they have."""
    observation = observe_mode(world.extras, world.state)
    return decision_of(sight_of(world.state), observation, world.memory)


@inlined
def players_bits(world: World, streams: Streams) -> RandomBits:
    """Return the random bits with which the player to move makes this decision."""
    _, starters_stream, others_stream = streams
    stream = others_stream if world.state.turn & 1 else starters_stream
    return random_bits_at(stream, _stream_position(world.state, world.extras))


@inlined
def chance_outcome_at(world: World, streams: Streams) -> ChanceOutcome:
    """Return the chance that settles any card drawn, stolen or turned up by the next move."""
    chance_stream = streams[0]
    bits = random_bits_at(chance_stream, _stream_position(world.state, world.extras))
    return ChanceOutcome(bits, 0)


@inlined
def _stream_position(state: State, extras: Extras | None) -> int:
    """Return where the next move reads the streams. No two moves of a deal read the same place."""
    return moment(state.turn, state.phase) if extras is None else extras.moves


@inlined
def advance(world: World, act: Act, outcome: ChanceOutcome) -> World:
    """Return the world after the mover's action, from the side of whoever moves next.

    The action must be legal: nothing checks it.
    """
    state, extras, movers_memory, rivals_memory = _apply(world, world.extras, act, outcome)
    if state.turn == world.state.turn:  # the turn has not passed
        return World(state, extras, movers_memory, rivals_memory, world.at_once)
    return World(state, extras, rivals_memory, movers_memory, world.at_once)


@inlined
def _apply(
    world: World, extras: Extras | None, act: Act, outcome: ChanceOutcome
) -> tuple[State, Extras | None, Memory, Memory]:
    """Return the state and the extras after an action, and the memories of its player and rival.

    `extras` is the world's own; numba drops the branch for None only if it is an argument.
    """
    before = world.state
    if extras is None:
        after, got = step(before, act, outcome, world.at_once == 1)
        movers_memory = remember_plain(world.memory, _plain_event(before, act, got))
        # Without a peek both remember the same, and no feature reads the other's secret cards.
        return after, extras, movers_memory, swap_seats(movers_memory)

    after, extras_after, event = step_with(before, extras, act, outcome)
    movers_memory = remember(world.memory, event)
    # `remember` takes the mover for "my" side, so the rival's memory is turned round and back.
    turned_round = remember(swap_seats(world.rivals_memory), as_rival_sees_it(event))
    return after, extras_after, movers_memory, swap_seats(turned_round)


@inlined
def _plain_event(before: State, act: Act, got: CardMask) -> RawEvent:
    """Return the event of a traditional move that brought its player the cards `got`."""
    return RawEvent(
        turn=before.turn,
        kind=act.kind,
        slot=act.slot,
        extra=NO_EXTRA,
        gave=act.card,
        got=got,
        saw=0,
        saw_too=0,
        face_up=before.face_up,
        idle=0,
        cards=popcount(before.mine ^ act.card ^ got),
        rival_cards=popcount(before.theirs & ~got),
    )


@inlined
def trace_of(before: State, extras: Extras | None, act: Act, after: State) -> Trace:
    """Return the record of an action, from the state and extras before it and the state after."""
    pending_extra = NO_EXTRA if extras is None else extras.doing.extra
    return Trace(
        turn=before.turn,
        kind=act.kind,
        slot=act.slot if act.kind == REPLACE else NO_SLOT,
        extra=act.slot if act.kind == USE else pending_extra,
        hand=before.mine,
        rival_hand=before.theirs,
        face_up=before.face_up,
        deck=before.deck_size,
        hand_after=after.mine if after.turn == before.turn else after.theirs,
    )


def dealer_of(rules: Rules, seed: int, swapped: bool = False) -> Dealer:
    """Return the dealer of a seeded run.

    With `swapped`, each deal is the same but for the two seats changing places.
    """
    return Dealer(
        seed=signed(seed),
        at_once=int(rules.call is CallRule.AT_ONCE),
        pools=both_pools(rules),
        swapped=int(swapped),
        house=rules.packed_house,
    )


@inlined
def with_seed_and_seats(dealer: Dealer, seed: int, swapped: int) -> Dealer:
    """Return the same dealer with another `seed` and `swapped`. Kernels have no `_replace`."""
    return Dealer(seed, dealer.at_once, dealer.pools, swapped, dealer.house)


@called
def begin(dealer: Dealer, number: int, start: int) -> tuple[World, int, Streams]:
    """Set up deal `number` of a run, and return its first world, its starter's seat and streams.

    `start` is OPENING, LATE or ANYWHERE.
    """
    chance_stream = stream_key(dealer.seed, number, CHANCE_LANE)
    house = dealer.house
    state, starter = open_deal(chance_stream, house, None)
    arranging_key = random_bits_at(chance_stream, _ARRANGING)
    if start == LATE:
        state = late_position(arranging_key, house, LATE_DECK, LATE_HAND)
    elif start == ANYWHERE:
        state = any_position(arranging_key, house)

    # The streams are handed out before the seats are swapped, so that they go with the cards.
    starters_stream = stream_key(dealer.seed, number, PLAYER_LANE + starter)
    others_stream = stream_key(dealer.seed, number, PLAYER_LANE + 1 - starter)
    starter ^= dealer.swapped

    extras = _deal_extras(dealer.pools, chance_stream, starter)
    world = World(state, extras, BLANK, BLANK, dealer.at_once)
    return world, starter, (chance_stream, starters_stream, others_stream)


@unless_none
def _deal_extras(pools: tuple[Pools, Pools], key: StreamKey, mover: int) -> Extras:
    """Deal each seat its extras, told from the side of seat `mover`. With no pools, return None."""
    other = 1 - mover
    movers_extras = deal_extras(key, mover, pools[mover])
    others_extras = deal_extras(key, other, pools[other])
    return first_extras(movers_extras, others_extras)


@inlined
def streams_from(bits: RandomBits) -> Streams:
    """Return the three streams of a play-out that is no numbered deal, made from random bits."""
    return random_bits_at(bits, 1), random_bits_at(bits, 2), random_bits_at(bits, 3)


@unless_none
def by_place(policies: tuple[Policy, Policy], starter: int) -> Policies:
    """Reorder the policies of seats 0 and 1 so that seat `starter`'s is first. None stays None."""
    return (policies[1], policies[0]) if starter else policies


@called
def points_after(world: World, act: Act, policy: Policy, streams: Streams) -> int:
    """Return the mover's net points if they take `act`, and `policy` then plays on for both."""
    after = advance(world, act, chance_outcome_at(world, streams))
    last, _, _ = play_out(after, (policy, policy), streams, None, None)
    return net_points(last, world.state.turn)


@inlined
def result_of(world: World, act: Act, policy: Policy, streams: Streams) -> int:
    """Play on as `points_after` does, and return the mover's result as an index of RESULTS.

    It is for the usual rules only.
    """
    return result_index(points_after(world, act, policy, streams))


@inlined
def net_points(last: State, turn: int) -> int:
    """Return the points that a finished deal gave whoever moved on `turn`, less the rival's."""
    mine, theirs = points(last)
    sides_changed = (last.turn ^ turn) & 1
    return theirs - mine if sides_changed else mine - theirs


@inlined
def result_index(net: int) -> int:
    """Return the index in RESULTS of a deal's net points, under the usual rules."""
    return int(_RESULT_OF_POINTS[net + _MOST_POINTS])
