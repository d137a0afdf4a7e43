"""Deals to learn from: who sits at them, where they start, and the batches of their decisions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.core.streams import any_bit, below, fraction, random_bits_at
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

# The host is the policy in hand. A guest is a kind of baseline, or one of these.
HOST, RIVAL, WANDERER = -1, -2, -3  # a wanderer is the host, but plays any choice one time in four
HOSTS, GUESTS, BOTH = 1, 2, 3  # whose decisions are recorded
NOBODY = policy_of(RANDOM)
Scenarios = NDArray[np.int64]


def _scenario(
    times: int, guest: int = HOST, recorded: int = BOTH, start: int = OPENING, ramble: int = 0
) -> list[tuple[int, ...]]:
    """A ramble is up to so many careless moves at the start, from which nothing is learned."""
    return [(guest, recorded, start, ramble)] * times


# Self-play alone seldom reaches long hands or a low deck. A few deals against `random` teach him to
# accept plain gifts; with many more, anyone could exploit him by acting the fool for a while.
SELF_PLAY = np.array(
    _scenario(130)
    + _scenario(3, start=LATE)
    + _scenario(6, start=ANYWHERE)
    + _scenario(1, RANDOM, HOSTS)
    + [row for n in range(1, 9) for row in _scenario(2, ramble=2**n)]
)
BEST_RESPONSE = np.array(_scenario(1, RIVAL, HOSTS))
# Where hints are asked for: El Cuervo's own decisions, and those of people facing him.
ADVICE = np.array(
    _scenario(58)
    + _scenario(12, WANDERER, GUESTS)
    + [row for guest in (RANDOM, NOVICE, GREEDY) for row in _scenario(4, guest, GUESTS)]
    + _scenario(15, HOST, GUESTS, ANYWHERE)
    + _scenario(3, HOST, GUESTS, LATE)
)
_SCENARIO, _RAMBLE, _PLAY_OUTS, _CARELESSNESS = range(-14, -10)  # positions in a stream
_LIKELY, _UNLIKELY_SHARE = 0.003, 0.25  # a choice with a lower mix is played out less often


class Source(NamedTuple):
    """All that decides the deals."""

    dealer: Dealer
    scenarios: Scenarios
    host: Policy
    rival: Policy = NOBODY
    stand_in: Policy = NOBODY  # a network that takes the host's place against `random`
    exploration: float = 0.0  # the share of recorded moves that are any legal choice
    played_out: bool = False  # whether the choices of recorded decisions are


class Visit(NamedTuple):
    """One deal's seating."""

    guest: int
    place: int  # the guest's: 0 for the starter
    recorded: int
    streams: Streams


class Batch(NamedTuple):
    """A line for each decision, in the order of play. Lists of inputs are filled up with -1."""

    inputs: Numbers
    critics_inputs: Numbers
    mix: Floats  # by choice: how often the host plays it, or 0 if it is not legal
    choice: Numbers
    behaviour: Floats  # the chance that this choice had, exploration included
    sign: Floats  # 1 for the starter, -1 for the other
    last: NDArray[np.bool_]  # no later decision of its deal is recorded
    points: Floats  # if so, what the deal was worth to the starter
    # The rest are for the value network.
    rival_five: Floats
    results: NDArray[np.int8]  # by choice: of a play-out, or -1
    tactics: NDArray[np.int8]
    tactics_chances: Floats


def collect(
    source: Source, first: int, size: int, choices: int, shapes: tuple[Shape, Shape]
) -> tuple[Batch, int]:
    """`size` decisions for a network and its critic, and how many deals from `first` they took."""
    inputs, critics_inputs = (
        np.full((size, most_inputs(shape.groups)), -1, np.int32) for shape in shapes
    )
    by_choice = size, choices
    batch = Batch(
        inputs,
        critics_inputs,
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
    return batch, _fill(batch, source, first, *map(input_starts, shapes)) - first


@kernel
def _fill(batch: Batch, source: Source, number: int, starts: Numbers, critics: Numbers) -> int:
    line = 0
    while line < len(batch.choice):
        (w, visit), first_line = begin_visit(source, number), line
        number += 1
        while w.state.phase < OVER:
            d, choice = decision_at(w), -1
            if is_recorded(visit, w):
                if line == len(batch.choice):
                    return number
                _encode(batch.inputs[line], starts, w, d)
                _encode(batch.critics_inputs[line], critics, w, d)
                choice = _record(batch, line, source, visit, w, d)
                line += 1
            drawn = choice >= 0 and _mover(visit, w) == HOST
            act = (
                network_act(source.host.network, choice, d)
                if drawn
                else next_act(source, visit, w, d)
            )
            w = advance(w, act, chance_outcome_at(w, visit.streams))
        if line > first_line:
            batch.last[line - 1], batch.points[line - 1] = True, net_points(w.state, 0)
    return number


@called
def _encode(inputs: Numbers, starts: Numbers, w: World, d: Decision) -> None:
    count = encode(inputs, starts, d, d.observation)
    count = encode_hidden(inputs, count, starts, w.state, w.extras, w.rivals_memory)
    if count < len(inputs):
        inputs[count] = -1  # an input that is off may have been left there


@called
def _record(batch: Batch, line: int, source: Source, visit: Visit, w: World, d: Decision) -> int:
    """Fill in a line. Returns a choice drawn from the host's mix, or now and then any."""
    mix, bits, explored = batch.mix[line], players_bits(w, visit.streams), source.exploration
    stood_in = visit.guest == RANDOM and source.stand_in.kind == NETWORK
    probabilities(source.stand_in if stood_in else source.host, d, mix)
    chosen, left, rest = 0, fraction(bits), d.legal
    while rest:
        choice = lowest_index(rest)
        chance = (1 - explored) * mix[choice] + explored / popcount(d.legal)
        if left >= 0:
            chosen, batch.behaviour[line] = choice, chance
        left -= chance
        outcome = fraction(random_bits_at(play_out_bits(visit, w), -1 - choice))
        if source.played_out and (mix[choice] >= _LIKELY or outcome < _UNLIKELY_SHARE):
            streams = streams_from(play_out_bits(visit, w))
            batch.results[line, choice] = result_of(
                w, network_act(source.host.network, choice, d), source.host, streams
            )
            batch.tactics[line, choice], batch.tactics_chances[line, choice] = tactic_of(d, choice)
        rest &= rest - 1
    batch.choice[line], batch.sign[line] = chosen, -1 if w.state.turn & 1 else 1
    batch.rival_five[line] = w.state.their_sum == GOAL
    return chosen


@called
def begin_visit(source: Source, number: int) -> tuple[World, Visit]:
    bits = random_bits_at(source.dealer.seed, number)
    scenario = source.scenarios[below(random_bits_at(bits, _SCENARIO), len(source.scenarios))]
    guest, recorded, start, ramble = scenario[0], scenario[1], scenario[2], scenario[3]
    w, starter, streams = begin(source.dealer, number, start)
    for _ in range(below(random_bits_at(bits, _RAMBLE), ramble + 1)):
        careless = below(random_bits_at(bits, _CARELESSNESS + (w.state.turn & 1)), 3)
        rambler = Visit((HOST, WANDERER, RANDOM)[careless], w.state.turn & 1, 0, streams)
        after = advance(
            w, next_act(source, rambler, w, decision_at(w)), chance_outcome_at(w, streams)
        )
        if after.state.phase >= OVER:
            break
        w = after
    # In an arranged position the guest moves first, so chance alone dealt what the guest can't see.
    return w, Visit(guest, starter if start == OPENING else w.state.turn & 1, recorded, streams)


@called
def next_act(source: Source, visit: Visit, w: World, d: Decision) -> Act:
    mover, bits = _mover(visit, w), players_bits(w, visit.streams)
    if mover == WANDERER and bits & 3 == 0:
        return act_of(lowest_index(any_bit(bits, d.legal)), d)
    policy = source.rival if mover == RIVAL else source.host
    return choose(
        Policy(mover if mover >= 0 else policy.kind, policy.network, policy.keys), d, bits
    )


@inlined
def is_recorded(visit: Visit, w: World) -> bool:
    return visit.recorded & (GUESTS if w.state.turn & 1 == visit.place else HOSTS) != 0


@inlined
def play_out_bits(visit: Visit, w: World) -> int:
    return random_bits_at(players_bits(w, visit.streams), _PLAY_OUTS)


@inlined
def _mover(visit: Visit, w: World) -> int:
    return visit.guest if w.state.turn & 1 == visit.place else HOST
