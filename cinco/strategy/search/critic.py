"""The critic: a network that sees both hands, and gives the points that each choice will win.

It values play in which neither side sees the other's cards. So its mean over the hands that the
rival may hold is the value of a choice, and not the value to a player who could peek.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import called
from cinco.core.streams import random_bits_at
from cinco.engine.chance import ChanceOutcome
from cinco.engine.state import OVER, Act, rank_of
from cinco.strategy.features.choices import ALL_CHOICES, Decision
from cinco.strategy.features.encoding import encode, encode_hidden
from cinco.strategy.features.hands import BUCKETS, bucket_of, shape_of
from cinco.strategy.players.network import Floats, Network, forward, new_hidden, new_inputs, output
from cinco.strategy.players.play import World, advance, decision_at, net_points
from cinco.strategy.search.beliefs import Particles, belief_kernel, world_at
from cinco.strategy.search.memo import Memo, digest_of, memo_line, new_memo

CRITIC_STEPS = 8  # to a point, in its outputs, so that rounding its weights costs less
_READ_WORLDS = 96  # the critic is large, and an instant hint may ask this of several moves


def mean_points(critic: Network, particles: Particles) -> NDArray[np.float64]:
    """Return the mover's expected net points after each choice, averaged over a belief.

    The array is indexed by choice, and holds 0 for a choice that is not legal.
    """
    totals = np.zeros(ALL_CHOICES)
    _add_up_points(totals, critic, particles, new_memo())
    return totals / len(particles.rows)


@called
def points_in(world: World, critic: Network, decision: Decision, out: Floats) -> None:
    """Fill in `out` with the mover's expected net points after each legal choice, in one world."""
    inputs = new_inputs()
    count = encode(inputs, critic.starts, decision, decision.observation)
    count = encode_hidden(
        inputs, count, critic.starts, world.state, world.extras, world.rivals_memory
    )
    hidden = new_hidden()
    forward(critic, inputs, count, hidden)

    common = output(critic, hidden, critic.outputs - 1)  # the last output is added to every choice
    points_a_step = 1 / (CRITIC_STEPS * critic.unit**2)
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        out[choice] = (common + output(critic, hidden, choice)) * points_a_step
        remaining &= remaining - 1


@belief_kernel
def _add_up_points(
    totals: NDArray[np.float64], critic: Network, particles: Particles, memo: Memo
) -> None:
    for particle in range(len(particles.rows)):
        world = world_at(particles, particle)
        state = world.state
        decision = decision_at(world)
        laid_face_down = min(rank_of(state.left | state.right), BUCKETS)
        context = random_bits_at(digest_of(world.rivals_memory), laid_face_down)
        points, filled = memo_line(memo, state.theirs, state, context)
        if not filled:
            points_in(world, critic, decision, points)
        remaining = decision.legal
        while remaining:
            choice = lowest_index(remaining)
            totals[choice] += points[choice]
            remaining &= remaining - 1


def points_if_read(critic: Network, act: Act, particles: Particles) -> float:
    """Return an action's expected net points against a rival who answers it knowing the hand."""
    some = particles.thin_to(_READ_WORLDS)
    return _add_up_points_if_read(critic, act, some, new_memo()) / len(some.rows)


@belief_kernel
def _add_up_points_if_read(critic: Network, act: Act, particles: Particles, memo: Memo) -> float:
    total = 0.0
    for particle in range(len(particles.rows)):
        before = world_at(particles, particle)
        after = advance(before, act, ChanceOutcome(random_bits_at(0, particle), 0))
        if after.state.phase >= OVER:
            total += net_points(after.state, before.state.turn)
        elif after.state.turn == before.state.turn:  # the mover is offered a call
            total += _best_points(critic, after, memo)
        else:
            total -= _best_points(critic, after, memo)
    return total


@called
def _best_points(critic: Network, world: World, memo: Memo) -> float:
    """Return the points of the choice that is best for whoever is to move, seeing both hands."""
    state = world.state
    decision = decision_at(world)
    cards = shape_of(state.theirs) * BUCKETS + bucket_of(state.face_up)
    context = random_bits_at(digest_of(world.memory), cards)
    points, filled = memo_line(memo, state.mine, state, context)
    if not filled:
        points_in(world, critic, decision, points)
    best = -np.inf
    remaining = decision.legal
    while remaining:
        best = max(best, points[lowest_index(remaining)])
        remaining &= remaining - 1
    return best
