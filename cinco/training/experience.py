"""Deals to learn from: who plays them, where they start, and the batches of their decisions.

The policy that is being trained or measured is the *host*. Each deal draws a *scenario* at random,
which says who the other player, the *guest*, is, whose decisions are recorded, and how the deal
starts. A deal that is under way with its scenario is a *visit*. `collect` plays visits until it has
filled a batch with their recorded decisions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.core.streams import RandomBits, any_bit, below, fraction, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.state import OVER, Act
from cinco.strategy.features.choices import Decision, act_of
from cinco.strategy.features.encoding import Numbers, encode, encode_hidden, most_inputs
from cinco.strategy.players.network import Floats, Shape, input_starts
from cinco.strategy.players.play import (
    ANYWHERE,
    LATE,
    OPENING,
    Dealer,
    Streams,
    World,
    advance,
    begin,
    chance_outcome_at,
    decision_at,
    net_points,
    players_bits,
    result_of,
    streams_from,
)
from cinco.strategy.players.policy import (
    GREEDY,
    NETWORK,
    NOVICE,
    RANDOM,
    Policy,
    choose,
    network_act,
    policy_of,
    probabilities,
)
from cinco.strategy.players.values import tactic_of

# A guest is the kind of a baseline policy, which is never negative, or one of these.
HOST = -1  # the host plays both seats
RIVAL = -2  # the fixed policy in `Source.rival`
WANDERER = -3  # the host, except that one move in four is any legal choice
_WANDERING_BITS = 0b11  # a wanderer strays when these random bits are all 0

# Whose decisions are recorded, as bits.
HOSTS = 1
GUESTS = 2
BOTH = HOSTS | GUESTS

NOBODY = policy_of(RANDOM)  # stands for no policy, since a kernel's field cannot be None
Scenarios = NDArray[np.int64]  # a row for each, with the columns of `_scenario`; all equally likely


def _scenario(
    weight: int, guest: int = HOST, recorded: int = BOTH, start: int = OPENING, ramble: int = 0
) -> Scenarios:
    """Return `weight` copies of a scenario's row.

    A deal begins with up to `ramble` careless moves, from which nothing is learned.
    """
    return np.array([(guest, recorded, start, ramble)] * weight)


# Self-play alone seldom reaches long hands or a low deck. A few deals against `random` teach El
# Cuervo to accept plain gifts; with many more, anyone could exploit him by acting the fool a while.
SELF_PLAY = np.concatenate(
    [
        _scenario(130),
        _scenario(3, start=LATE),
        _scenario(6, start=ANYWHERE),
        _scenario(1, RANDOM, HOSTS),
        *(_scenario(2, ramble=2**power) for power in range(1, 9)),
    ]
)
BEST_RESPONSE = _scenario(1, RIVAL, HOSTS)
# Where hints are asked for: El Cuervo's own decisions, and those of people facing him.
ADVICE = np.concatenate(
    [
        _scenario(58),
        _scenario(12, WANDERER, GUESTS),
        _scenario(4, RANDOM, GUESTS),
        _scenario(4, NOVICE, GUESTS),
        _scenario(4, GREEDY, GUESTS),
        _scenario(15, HOST, GUESTS, ANYWHERE),
        _scenario(3, HOST, GUESTS, LATE),
    ]
)

# Where each kind of draw reads its random stream. Carelessness takes two places, one a player.
_SCENARIO_DRAW = -14
_RAMBLE_DRAW = -13
_PLAY_OUT_DRAW = -12
_CARELESSNESS_DRAW = -11

# A choice whose mix is below _LIKELY is played out at only this share of its decisions.
_LIKELY = 0.003
_UNLIKELY_SHARE = 0.25
_NO_CHOICE = -1
END_OF_INPUTS = -1


class Source(NamedTuple):
    """Everything that decides how the numbered deals are played.

    Attributes:
        dealer: The seed and the rules.
        scenarios: The scenarios that each deal draws one from.
        host: The policy that is being trained or measured.
        rival: The policy of a guest who is the RIVAL.
        stand_in: A network whose mix is recorded in place of the host's, against `random`.
        exploration: The share of the host's recorded moves that are any legal choice.
        played_out: Whether the choices of each recorded decision are played out.
    """

    dealer: Dealer
    scenarios: Scenarios
    host: Policy
    rival: Policy = NOBODY
    stand_in: Policy = NOBODY
    exploration: float = 0.0
    played_out: bool = False


class Visit(NamedTuple):
    """Who plays one deal, whose decisions are recorded, and the deal's random streams."""

    guest: int
    guests_place: int  # 0 if the guest is the starter, and otherwise 1
    recorded: int
    streams: Streams


class Batch(NamedTuple):
    """Recorded decisions in the order of play. Every array has a row for each decision.

    Attributes:
        inputs: The numbers of the network's inputs that are on, filled up with -1.
        critics_inputs: The same for the critic, which may also see the rival's hand.
        mix: By choice, how often the host plays it, or 0 if it is not legal.
        choice: The choice that was drawn.
        behaviour: The chance that this choice had of being drawn, exploration included.
        sign: 1 if the starter decided, and -1 if the other player did.
        last: Whether this is the last recorded decision of a deal that was played to its end.
        points: If so, the deal's net points for the starter.
        rival_five: 1 if the rival's hand summed to 5. This and the rest are for the value network.
        results: By choice, the index of its play-out's result, or -1 if it was not played out.
        tactics: By choice, its tactic, from `cinco.strategy.players.values.tactic_of`.
        tactics_chances: By choice, the chance that it leaves 5 in hand.
    """

    inputs: Numbers
    critics_inputs: Numbers
    mix: Floats
    choice: Numbers
    behaviour: Floats
    sign: Floats
    last: NDArray[np.bool_]
    points: Floats
    rival_five: Floats
    results: NDArray[np.int8]
    tactics: NDArray[np.int8]
    tactics_chances: Floats


def collect(
    source: Source, first: int, size: int, choices: int, shapes: tuple[Shape, Shape]
) -> tuple[Batch, int]:
    """Play deals from number `first` until they have given a batch of `size` decisions.

    Args:
        source: How the deals are played.
        first: The number of the first deal.
        size: The number of decisions to record.
        choices: The number of choices that a policy has under these rules.
        shapes: The shapes of the network and of its critic, which say what inputs each takes.

    Returns:
        The batch, and the number of deals that were begun. The last may have been cut short.
    """
    shape, critics_shape = shapes
    batch = empty_batch(size, choices, shapes)
    next_deal = _fill(batch, source, first, input_starts(shape), input_starts(critics_shape))
    return batch, next_deal - first


def empty_batch(size: int, choices: int, shapes: tuple[Shape, Shape]) -> Batch:
    """Return a batch with room for `size` decisions. The other arguments are as in `collect`."""
    shape, critics_shape = shapes
    by_choice = (size, choices)
    return Batch(
        inputs=np.full((size, most_inputs(shape.groups)), END_OF_INPUTS, np.int32),
        critics_inputs=np.full((size, most_inputs(critics_shape.groups)), END_OF_INPUTS, np.int32),
        mix=np.zeros(by_choice, np.float32),
        choice=np.zeros(size, np.int32),
        behaviour=np.zeros(size, np.float32),
        sign=np.zeros(size, np.float32),
        last=np.zeros(size, np.bool_),
        points=np.zeros(size, np.float32),
        rival_five=np.zeros(size, np.float32),
        results=np.full(by_choice, -1, np.int8),
        tactics=np.zeros(by_choice, np.int8),
        tactics_chances=np.zeros(by_choice, np.float32),
    )


@kernel
def _fill(
    batch: Batch, source: Source, number: int, starts: Numbers, critics_starts: Numbers
) -> int:
    """Fill the batch from deal `number` on, and return the number of the first deal not begun."""
    size = len(batch.choice)
    row = 0
    while row < size:
        world, visit = begin_visit(source, number)
        number += 1
        first_row = row
        while world.state.phase < OVER:
            decision = decision_at(world)
            choice = _NO_CHOICE
            if is_recorded(visit, world):
                if row == size:
                    return number
                _encode(batch.inputs[row], starts, world, decision)
                _encode(batch.critics_inputs[row], critics_starts, world, decision)
                choice = _record(batch, row, source, visit, world, decision)
                row += 1
            if choice != _NO_CHOICE and _mover(visit, world) == HOST:
                act = network_act(choice, decision, players_bits(world, visit.streams))
            else:
                act = next_act(source, visit, world, decision)
            world = advance(world, act, chance_outcome_at(world, visit.streams))
        if row > first_row:
            batch.last[row - 1] = True
            batch.points[row - 1] = net_points(world.state, 0)
    return number


@called
def _encode(inputs: Numbers, starts: Numbers, world: World, decision: Decision) -> None:
    """List in `inputs` those that are on, including any hidden ones that the network takes."""
    count = encode(inputs, starts, decision, decision.observation)
    count = encode_hidden(inputs, count, starts, world.state, world.extras, world.rivals_memory)
    if count < len(inputs):
        inputs[count] = END_OF_INPUTS  # an input that is off may have been left there


@called
def _record(
    batch: Batch, row: int, source: Source, visit: Visit, world: World, decision: Decision
) -> int:
    """Fill in a row, and return a choice drawn from the host's mix or, to explore, from all."""
    mix = batch.mix[row]
    uses_stand_in = visit.guest == RANDOM and source.stand_in.kind == NETWORK
    probabilities(source.stand_in if uses_stand_in else source.host, decision, mix)

    # A random fraction is used up by each choice's chance in turn. The last to get any is drawn.
    fraction_left = fraction(players_bits(world, visit.streams))
    exploration = source.exploration
    chosen = 0
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        remaining &= remaining - 1
        chance = (1 - exploration) * mix[choice] + exploration / popcount(decision.legal)
        if fraction_left >= 0:
            chosen = choice
            batch.behaviour[row] = chance
        fraction_left -= chance

        if source.played_out:
            bits = play_out_bits(visit, world)
            is_sampled = fraction(random_bits_at(bits, -1 - choice)) < _UNLIKELY_SHARE
            if mix[choice] >= _LIKELY or is_sampled:
                act = network_act(choice, decision, bits)
                batch.results[row, choice] = result_of(world, act, source.host, streams_from(bits))
                tactic, tactics_chance = tactic_of(decision, choice)
                batch.tactics[row, choice] = tactic
                batch.tactics_chances[row, choice] = tactics_chance

    batch.choice[row] = chosen
    batch.sign[row] = 1 if _place_to_move(world) == 0 else -1
    batch.rival_five[row] = 1 if world.state.their_sum == GOAL else 0
    return chosen


@called
def begin_visit(source: Source, number: int) -> tuple[World, Visit]:
    """Draw the scenario of deal `number`, play any careless first moves, and return the deal."""
    bits = random_bits_at(source.dealer.seed, number)
    drawn = below(random_bits_at(bits, _SCENARIO_DRAW), len(source.scenarios))
    guest = source.scenarios[drawn, 0]
    recorded = source.scenarios[drawn, 1]
    start = source.scenarios[drawn, 2]
    longest_ramble = source.scenarios[drawn, 3]
    world, starter, streams = begin(source.dealer, number, start)

    ramble = below(random_bits_at(bits, _RAMBLE_DRAW), longest_ramble + 1)
    manners = (HOST, WANDERER, RANDOM)  # each player keeps one of these through the ramble
    for _ in range(ramble):
        place = _place_to_move(world)
        manner = below(random_bits_at(bits, _CARELESSNESS_DRAW + place), len(manners))
        rambling = Visit(manners[manner], place, 0, streams)
        act = next_act(source, rambling, world, decision_at(world))
        after = advance(world, act, chance_outcome_at(world, streams))
        if after.state.phase >= OVER:
            break
        world = after

    # In an arranged position the guest moves first, so chance alone dealt what the guest can't see.
    guests_place = starter if start == OPENING else _place_to_move(world)
    return world, Visit(guest, guests_place, recorded, streams)


@called
def next_act(source: Source, visit: Visit, world: World, decision: Decision) -> Act:
    """Return the move of whoever is to play in a visit, host or guest, with no exploration."""
    mover = _mover(visit, world)
    bits = players_bits(world, visit.streams)
    if mover == WANDERER and (bits & _WANDERING_BITS) == 0:
        choice = lowest_index(any_bit(bits, decision.legal))
        return act_of(choice, decision)
    policy = source.rival if mover == RIVAL else source.host
    kind = mover if mover >= 0 else policy.kind  # a baseline ignores the network and the keys
    return choose(Policy(kind, policy.network, policy.keys), decision, bits)


@inlined
def is_recorded(visit: Visit, world: World) -> bool:
    """Return whether the visit records the decisions of the player who is to move."""
    side = GUESTS if _place_to_move(world) == visit.guests_place else HOSTS
    return (visit.recorded & side) != 0


@inlined
def play_out_bits(visit: Visit, world: World) -> RandomBits:
    """Return the random bits for playing out this decision, which all of its choices share."""
    return random_bits_at(players_bits(world, visit.streams), _PLAY_OUT_DRAW)


@inlined
def _mover(visit: Visit, world: World) -> int:
    """Return who is to move: the visit's kind of guest, or HOST."""
    return visit.guest if _place_to_move(world) == visit.guests_place else HOST


@inlined
def _place_to_move(world: World) -> int:
    """Return 0 if the starter is to move, and otherwise 1."""
    return world.state.turn & 1
