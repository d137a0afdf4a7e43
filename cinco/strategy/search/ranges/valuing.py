"""The kernels that value every particle of a range: by the networks, or by playing it out."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import kernel
from cinco.core.streams import StreamKey, random_bits_at
from cinco.strategy.features.choices import act_of
from cinco.strategy.features.situations import FULL, situation_key
from cinco.strategy.players.network import Floats, Network
from cinco.strategy.players.play import (
    OUTCOMES,
    advance,
    chance_outcome_at,
    decision_at,
    net_points,
    play_out,
    streams_from,
)
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.values import (
    Prediction,
    Utilities,
    evaluate,
)
from cinco.strategy.search.beliefs import Particles, world_at
from cinco.strategy.search.critic import points_in

NO_CHOICE = -1


@kernel
def predict_results(
    particles: Particles,
    value_network: Network,
    policy: Policy,
    prediction: Prediction,
    utilities: Utilities,
    chances: Floats,
) -> None:
    """Fill in the value network's chances, by particle, legal choice and result."""
    for particle in range(len(chances)):
        decision = decision_at(world_at(particles, particle))
        evaluate(value_network, policy, decision, prediction, utilities)
        remaining = decision.legal
        while remaining:
            choice = lowest_index(remaining)
            for result in range(OUTCOMES):
                chances[particle, choice, result] = prediction.chances[choice, result]
            remaining &= remaining - 1


@kernel
def find_situations(particles: Particles, keys: NDArray[np.int64]) -> None:
    """Fill in the key of each particle's row of full detail in the action table."""
    for particle in range(len(keys)):
        decision = decision_at(world_at(particles, particle))
        keys[particle] = situation_key(decision.sight, decision.memory, FULL)


@kernel
def criticise(particles: Particles, critic: Network, points: Floats) -> None:
    """Fill in the critic's net points for the mover, by particle and legal choice."""
    for particle in range(len(points)):
        world = world_at(particles, particle)
        points_in(world, critic, decision_at(world), points[particle])


@kernel
def play_from(
    particles: Particles,
    starts: NDArray[np.int64],
    turn: int,
    policy: Policy,
    key: StreamKey,
    played: NDArray[np.int64],
) -> None:
    """Fill in the net points of whoever moved on `turn`, in a play-out of each start.

    A start is a particle and a first choice, or NO_CHOICE. A particle's choices share their luck.
    """
    for index in range(len(starts)):
        particle = starts[index, 0]
        choice = starts[index, 1]
        world = world_at(particles, particle)
        streams = streams_from(random_bits_at(key, particle))
        if choice != NO_CHOICE:
            act = act_of(choice, decision_at(world))
            world = advance(world, act, chance_outcome_at(world, streams))
        last, _, _ = play_out(world, (policy, policy), streams, None, None)
        played[index] = net_points(last, turn)
