"""Play-outs of a view's actions from what the rival may hold, with the same luck for each.

These are the rollouts of Tesauro and Galperin (1996), with common random numbers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit.compiling import kernel
from cinco.core.streams import random_bits_at, stream_key
from cinco.engine.state import Act
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.players.play import points_after, streams_from
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.values import Utilities
from cinco.strategy.search.beliefs import Particles, evidence_in, possible_worlds, world_at

# Play-outs come in batches with beliefs of their own, whose disagreement counts in the error.
_BATCHES = 8
FEWEST_WORLDS, _MOST_WORLDS = 1000, 4096  # in a batch; fewer miss rare hands, such as a 5
_MOST_STEPS = 100_000  # worlds times moves in a batch: a very long deal makes do with fewer
_AT_A_TIME = 2000  # play-outs of each action between chances for Ctrl-C


class PlayOuts(NamedTuple):
    results: NDArray[np.int8]  # indexes of `points`, by act and play-out
    points: NDArray[np.float64]  # what a deal can be worth under its rules
    rival_five: float
    hands: NDArray[np.int64]  # the rival's, in each world

    @property
    def chances(self) -> NDArray[np.float64]:
        counts = [np.bincount(results, minlength=len(self.points)) for results in self.results]
        return np.asarray(np.array(counts) / self.results.shape[1])

    def errors(
        self,
        spread: NDArray[np.float64],
        against: int | None = None,
        scale: Utilities | None = None,
    ) -> NDArray[np.float64]:
        """Of each act's mean, or of its difference from one act's. `spread` counts as one more."""
        points = (self.points if scale is None else scale).astype(np.float32)[self.results]
        if against is not None:
            points = points - points[against]
        count = points.shape[1]
        variance = (points.var(axis=1) * count + spread**2) / count**2
        if count >= 4 * _BATCHES:
            means = [batch.mean(axis=1) for batch in np.array_split(points, _BATCHES, axis=1)]
            variance = np.maximum(variance, np.var(means, axis=0, ddof=1) / _BATCHES)
        return np.asarray(np.sqrt(variance))


def points_of(rules: Rules) -> NDArray[np.float64]:
    """Each result of a deal, in net points, the worst first."""
    return np.array(rules.scoring.results, np.float64)


def play_outs(
    view: View,
    acts: list[Act],
    policy: Policy,
    count: int,
    seed: int,
    most_worlds: int | None = None,
) -> PlayOuts:
    evidence, moves = evidence_in(view), np.array(acts, np.int64).reshape(-1, 3)
    affordable = _MOST_STEPS // (len(evidence.history) + 1)
    worlds = min(max(FEWEST_WORLDS, count // 4), most_worlds or _MOST_WORLDS, affordable)
    results, fives, hands = np.zeros((count, len(acts)), np.int8), [], []
    for batch, part in enumerate(np.array_split(results, _BATCHES)):
        key = stream_key(signed(seed), batch, 0)
        particles = possible_worlds(evidence, policy, worlds, random_bits_at(key, -1))
        fives.append(particles.rival_five)
        hands.append(particles.hands)
        for first in range(0, len(part), _AT_A_TIME):
            _play(part, first, particles, moves, policy, key)
    points = points_of(view.rules)
    indexes = np.searchsorted(points, results.T).astype(np.int8)
    return PlayOuts(indexes, points, float(np.mean(fives)), np.concatenate(hands))


@kernel
def _play(
    results: NDArray[np.int8],
    first: int,
    particles: Particles,
    acts: NDArray[np.int64],
    policy: Policy,
    key: int,
) -> None:
    for n in range(first, min(first + _AT_A_TIME, len(results))):
        w = world_at(particles, n * len(particles.rows) // len(results))
        streams = streams_from(random_bits_at(key, n))
        for index in range(len(acts)):
            act = Act(acts[index, 0], acts[index, 1], acts[index, 2])
            results[n, index] = points_after(w, act, policy, streams)
