"""Play-outs of a view's actions from what the rival may hold, with the same luck for each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit import kernel
from cinco.core.streams import stream_key, word_at
from cinco.engine.state import GOAL, Act, State
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.appraisal import OUTCOMES, POINTS
from cinco.strategy.beliefs import possible_worlds
from cinco.strategy.minds import Mind
from cinco.strategy.particles import Particles, state_in
from cinco.strategy.playing import result_of, streams_from
from cinco.strategy.trail import Trail

# Play-outs come in batches with beliefs of their own, whose disagreement counts in the error.
_BATCHES = 8
FEWEST_WORLDS, _MOST_WORLDS = 1000, 4096  # in a batch; fewer miss rare hands, such as a 5
_MOST_STEPS = 100_000  # worlds times events in a batch: a very long deal makes do with fewer
_AT_A_TIME = 2000  # play-outs of each action between chances for Ctrl-C
LOW_DECK = 12  # from here on, play-outs tell one big card from another
_THEIR_SUM = State._fields.index("their_sum")


class PlayOuts(NamedTuple):
    results: NDArray[np.int8]  # indexes of RESULTS, by act and play-out
    rival_five: float

    @property
    def chances(self) -> NDArray[np.float64]:
        counts = [np.bincount(results, minlength=OUTCOMES) for results in self.results]
        return np.asarray(np.array(counts) / self.results.shape[1])

    def errors(
        self, spread: NDArray[np.float64], against: int | None = None
    ) -> NDArray[np.float64]:
        """Of each act's mean, or of its difference from one act's. `spread` counts as one more."""
        points = POINTS.astype(np.float32)[self.results]
        if against is not None:
            points = points - points[against]
        count = points.shape[1]
        variance = (points.var(axis=1) * count + spread**2) / count**2
        if count >= 4 * _BATCHES:
            means = [batch.mean(axis=1) for batch in np.array_split(points, _BATCHES, axis=1)]
            variance = np.maximum(variance, np.var(means, axis=0, ddof=1) / _BATCHES)
        return np.asarray(np.sqrt(variance))


def play_outs(
    view: View, trail: Trail, acts: list[Act], mind: Mind, count: int, seed: int
) -> PlayOuts:
    at_once = view.rules.call is CallRule.AT_ONCE
    return in_batches(
        partial(possible_worlds, view, mind, worlds_for(count, len(view._events))),
        partial(_play_out, np.array(acts, np.int64), trail, mind, at_once),
        len(acts),
        count,
        seed,
    )


def worlds_for(count: int, events: int) -> int:
    """How many a batch needs, for `count` play-outs in all."""
    return min(max(FEWEST_WORLDS, count // 4), _MOST_WORLDS, _MOST_STEPS // (events + 1))


def in_batches(
    worlds_of: Callable[[int], Particles],
    play: Callable[..., None],
    acts: int,
    count: int,
    seed: int,
) -> PlayOuts:
    """`worlds_of` takes a key; `play` takes the last five arguments of `_play_out`."""
    results, fives = np.zeros((count, acts), np.int8), []
    for batch, part in enumerate(np.array_split(results, _BATCHES)):
        key = stream_key(signed(seed), batch, 0)
        worlds = worlds_of(word_at(key, -1))
        fives.append((worlds[:, _THEIR_SUM] == GOAL).mean())
        for first in range(0, len(part), _AT_A_TIME):
            play(part[first : first + _AT_A_TIME], first, len(part), worlds, key)
    return PlayOuts(results.T, float(np.mean(fives)))


@kernel
def _play_out(
    acts: NDArray[np.int64],
    t: Trail,
    mind: Mind,
    at_once: bool,
    results: NDArray[np.int8],
    first: int,
    in_all: int,
    worlds: Particles,
    key: int,
) -> None:
    for n in range(len(results)):
        s = state_in(worlds, (first + n) * len(worlds) // in_all)
        trail = Trail(t[0], t[1], t[2], t[3], t[4], t[5], t.laid_slot, t.laid or s.left | s.right)
        streams = streams_from(word_at(key, first + n))
        for index in range(len(acts)):
            act = Act(acts[index, 0], acts[index, 1], acts[index, 2])
            results[n, index] = result_of(s, trail, act, mind, streams, at_once)
