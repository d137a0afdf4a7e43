"""The critic: each choice's points when both hands are known, and their mean over a belief.

It values play in which neither side sees the other's cards. So its mean over the hands that the
rival may hold is the value of a choice, and not that of a player who could peek.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import called, kernel
from cinco.core.streams import random_bits_at
from cinco.engine.chance import ChanceOutcome
from cinco.engine.state import OVER, Act, rank_of
from cinco.strategy.features.choices import ALL_CHOICES, Decision
from cinco.strategy.features.encoding import encode, encode_hidden
from cinco.strategy.features.hands import BUCKETS, bucket_of, shape_of
from cinco.strategy.players.network import Floats, Network, forward, new_hidden, new_inputs, output
from cinco.strategy.players.play import World, advance, decision_at, net_points
from cinco.strategy.search.beliefs import Memo, Particles, line_for, new_memo, world_at

CRITIC_STEPS = 8  # to a point, in its outputs, so that rounding its weights costs less
_READ_WORLDS = 96  # the critic is large, and an instant hint may ask this of several moves


def mean_points(critic: Network, d: Decision, particles: Particles) -> NDArray[np.float64]:
    """By choice."""
    totals = np.zeros(ALL_CHOICES)
    _add_up(totals, critic, d, particles, new_memo())
    return totals / len(particles.rows)


@called
def points_in(w: World, critic: Network, d: Decision, out: Floats) -> None:
    """Fill in the legal choices' points."""
    inputs, hidden, rest = new_inputs(), new_hidden(), d.legal
    count = encode(inputs, critic.starts, d, d.observation)
    count = encode_hidden(inputs, count, critic.starts, w.state, w.extras, w.rivals_memory)
    forward(critic, inputs, count, hidden)
    common, step = output(critic, hidden, critic.outputs - 1), 1 / (CRITIC_STEPS * critic.unit**2)
    while rest:
        out[lowest_index(rest)] = (common + output(critic, hidden, lowest_index(rest))) * step
        rest &= rest - 1


@kernel
def _add_up(
    totals: NDArray[np.float64], critic: Network, d: Decision, particles: Particles, memo: Memo
) -> None:
    for n in range(len(particles.rows)):
        w, rest = world_at(particles, n), d.legal
        laid = min(rank_of(w.state.left | w.state.right), BUCKETS)
        points, known = line_for(memo, w.state.theirs, w.state, laid)
        if not known:
            points_in(w, critic, d, points)
        while rest:
            totals[lowest_index(rest)] += points[lowest_index(rest)]
            rest &= rest - 1


def points_if_read(critic: Network, act: Act, particles: Particles) -> float:
    """An action's points against a rival who has caught on: he answers it knowing the hand."""
    some = particles.about(_READ_WORLDS)
    return _read(critic, act, some, new_memo()) / len(some.rows)


@kernel
def _read(critic: Network, act: Act, particles: Particles, memo: Memo) -> float:
    total = 0.0
    for n in range(len(particles.rows)):
        w = world_at(particles, n)
        turn = w.state.turn
        w = advance(w, act, ChanceOutcome(random_bits_at(0, n), 0))
        s = w.state
        if s.phase >= OVER:
            total += net_points(s, turn)
            continue
        d, table = decision_at(w), shape_of(s.theirs) * BUCKETS + bucket_of(s.face_up)
        points, known = line_for(memo, s.mine, s, table)
        if not known:
            points_in(w, critic, d, points)
        best, rest = -np.inf, d.legal
        while rest:
            best = max(best, points[lowest_index(rest)])
            rest &= rest - 1
        total += best if s.turn == turn else -best
    return total
