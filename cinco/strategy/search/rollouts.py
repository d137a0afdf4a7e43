"""Play-outs: each of a view's actions is made, and El Cuervo plays the deal out for both seats.

These are the rollouts of Tesauro and Galperin (1996). Each starts from a world of the belief, and
every action gets the same worlds and the same luck (common random numbers). So the difference
between two actions is known far better than the value of either.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit.compiling import kernel
from cinco.core.streams import StreamKey, random_bits_at, stream_key
from cinco.engine.state import Act
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.players.play import points_after, streams_from
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.values import Utilities
from cinco.strategy.search.beliefs import Particles, possible_worlds, world_at
from cinco.strategy.search.evidence import Evidence, evidence_in

# Play-outs come in batches with beliefs of their own, whose disagreement counts in the error.
_BATCHES = 8
FEWEST_WORLDS = 1000  # in a batch; fewer would miss rare hands, such as a 5
_MOST_WORLDS = 4096
_MOST_STEPS = 100_000  # worlds times moves in a batch: a very long deal makes do with fewer
_AT_A_TIME = 2000  # play-outs of each action between chances for Ctrl-C


class PlayOuts(NamedTuple):
    """The result of every play-out of some actions, and the belief that they started from."""

    results: NDArray[np.int8]  # indexes of `points`, by action and play-out
    points: NDArray[np.float64]  # what a deal can be worth under its rules
    rival_five: float  # the chance that the rival holds 5
    hands: NDArray[np.int64]  # the rival's hand in each world

    @classmethod
    def of(
        cls, net_points: NDArray[np.int8], points: NDArray[np.float64], beliefs: list[Particles]
    ) -> "PlayOuts":
        """Gather the mover's net points, by action and play-out, and the beliefs behind them."""
        return cls(
            results=np.searchsorted(points, net_points).astype(np.int8),
            points=points,
            rival_five=float(np.mean([particles.rival_five for particles in beliefs])),
            hands=np.concatenate([particles.hands for particles in beliefs]),
        )

    @property
    def chances(self) -> NDArray[np.float64]:
        """The share of the play-outs that had each result, by action and result."""
        counts = [np.bincount(results, minlength=len(self.points)) for results in self.results]
        return np.asarray(np.array(counts) / self.results.shape[1])

    def errors(
        self,
        spread: NDArray[np.float64],
        against: int | None = None,
        scale: Utilities | None = None,
    ) -> NDArray[np.float64]:
        """Return the standard error of each action's mean, in points or on another `scale`.

        With `against`, it is that of each action's difference from the action of that index.
        `spread` is the standard deviation expected of each action's results. It counts as one
        more play-out, so that a few that happen to agree do not claim to be certain.
        """
        worth = self.points if scale is None else scale
        samples = worth.astype(np.float32)[self.results]
        if against is not None:
            samples = samples - samples[against]
        count = samples.shape[1]
        variance = (samples.var(axis=1) * count + spread**2) / count**2
        if count >= 4 * _BATCHES:
            batches = np.array_split(samples, _BATCHES, axis=1)
            means = [batch.mean(axis=1) for batch in batches]
            variance = np.maximum(variance, np.var(means, axis=0, ddof=1) / _BATCHES)
        return np.asarray(np.sqrt(variance))


def points_of(rules: Rules) -> NDArray[np.float64]:
    """Return each result that a deal can have under the rules, in net points, the worst first."""
    return np.array(rules.scoring.results, np.float64)


def play_outs(
    view: View,
    acts: list[Act],
    policy: Policy,
    count: int,
    seed: int,
    most_worlds: int = _MOST_WORLDS,
) -> PlayOuts:
    """Play each action out `count` times, with `policy` moving for both seats afterwards.

    `most_worlds` bounds the particles of each batch's belief, for a caller in a hurry.
    """
    evidence = evidence_in(view)
    worlds = min(worlds_for(evidence, count), most_worlds)
    batches = []
    beliefs = []
    for number in range(_BATCHES):
        key = stream_key(signed(seed), number, 0)
        particles = possible_worlds(evidence, policy, worlds, random_bits_at(key, -1))
        beliefs.append(particles)
        size = len(range(number, count, _BATCHES))
        batches.append(play_batch(particles, acts, policy, size, key))
    return PlayOuts.of(np.hstack(batches), points_of(view.rules), beliefs)


def worlds_for(evidence: Evidence, count: int) -> int:
    """Return how many worlds each belief should have, behind `count` play-outs of each action."""
    affordable = _MOST_STEPS // (len(evidence.history) + 1)
    return min(max(FEWEST_WORLDS, count // 4), affordable)


def play_batch(
    particles: Particles, acts: list[Act], policy: Policy, count: int, key: StreamKey
) -> NDArray[np.int8]:
    """Play each action out `count` times from one belief, and return net points by action."""
    act_rows = np.array(acts, np.int64).reshape(-1, len(Act._fields))
    net_points = np.zeros((count, len(acts)), np.int8)
    for first in range(0, count, _AT_A_TIME):
        _play(net_points, first, particles, act_rows, policy, key)
    return net_points.T


@kernel
def _play(
    net_points: NDArray[np.int8],
    first: int,
    particles: Particles,
    act_rows: NDArray[np.int64],
    policy: Policy,
    key: StreamKey,
) -> None:
    """Fill in the mover's net points, by play-out and action, for some play-outs from `first`."""
    count = len(net_points)
    for play_out in range(first, min(first + _AT_A_TIME, count)):
        world = world_at(particles, play_out * len(particles.rows) // count)
        streams = streams_from(random_bits_at(key, play_out))
        for index in range(len(act_rows)):
            act = Act(act_rows[index, 0], act_rows[index, 1], act_rows[index, 2])
            net_points[play_out, index] = points_after(world, act, policy, streams)
