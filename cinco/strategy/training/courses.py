"""Courses of training: what is learned in each stretch of deals, and at what pace."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit import source_digest
from cinco.game.rules import CallRule, Rules
from cinco.strategy.appraisal import APPRAISER_OUTPUTS, new_appraisal
from cinco.strategy.choices import CHOICES
from cinco.strategy.features import FEATURE_ROWS, FIRST_OLDER_ROW
from cinco.strategy.minds import (
    EXPLOITER,
    NETWORK,
    RANDOM,
    UNIT,
    Mind,
    identity_of,
    mind_of,
    quantised,
)
from cinco.strategy.stored import Arrays
from cinco.strategy.training.actor_critic import CRITIC_OUTPUTS, Lesson, learn, new_pupil
from cinco.strategy.training.appraising import learn_to_appraise
from cinco.strategy.training.episodes import new_episode
from cinco.strategy.training.nets import Net, net_with, new_net

Span = tuple[float, float]  # at the start of a course and at its end


def between(span: Span, share: float) -> float:
    """Falling by a constant factor."""
    return float(span[0] * (span[1] / span[0]) ** share)


@dataclass(frozen=True)
class Pace:
    actor_rate: Span
    critic_rate: Span
    evenness: Span
    exploring: Span
    averaging: float  # the share of the course that the magnet, and the result, averages
    sparring: float = 0.006  # against `random`: a little teaches him to accept plain gifts
    magnetism: float = 0.1
    reach: float = 0.7
    watching: float = 0.0  # the share at the start in which only the critic learns

    def lesson(self, seed: int, at_once: bool, share: float, exploiting: bool = False) -> Lesson:
        """For the stretch that begins at this `share` of the way."""
        return Lesson(
            seed,
            at_once,
            exploiting,
            self.sparring,
            between(self.actor_rate, share) * (share >= self.watching),
            between(self.critic_rate, share),
            self.magnetism,
            between(self.evenness, share),
            between(self.exploring, share),
            self.reach,
        )


# Self-play first finds its way, and then settles. What a best response lives on is the noise in
# his odds, so the settling keeps them soft and averages over millions of deals.
FINDING = Pace(
    actor_rate=(4e-3, 1.5e-3),
    critic_rate=(4e-3, 1.5e-3),
    evenness=(0.2, 0.033),
    exploring=(0.1, 0.05),
    averaging=0.002,
)
SETTLING = Pace(
    actor_rate=(1.5e-3, 2.5e-4),
    critic_rate=(1.5e-3, 1.5e-4),
    evenness=(0.033, 0.033),
    exploring=(0.05, 0.01),
    averaging=0.1,
    magnetism=0.04,
)
_FINDING_SHARE = 1 / 7
BEST_RESPONSE = Pace(
    actor_rate=(1e-3, 1e-4),
    critic_rate=(2e-3, 1e-4),
    evenness=(0.06, 0.01),
    exploring=(0.1, 0.03),
    sparring=1.0,
    averaging=0.02,
    watching=0.03,
)


class _Course:
    stretch = 8192

    def __init__(self, rules: Rules, seed: int, deals: int, *minds: Mind | None) -> None:
        self._at_once, self._seed, self.deals = rules.call is CallRule.AT_ONCE, signed(seed), deals
        given = identity_of(*filter(None, minds))
        self.identity = (
            f"{type(self).__name__} {rules} {seed} {deals} {given} {source_digest(__name__)}"
        )


class NetworkCourse(_Course):
    """Self-play; or, given a `frozen` rival, a best response that begins as the network `like`."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        deals: int,
        frozen: Mind | None = None,
        like: Mind | None = None,
    ) -> None:
        super().__init__(rules, seed, deals, frozen, like)
        self._frozen = frozen
        generator = np.random.default_rng(seed)
        actor = new_net(CHOICES, generator) if like is None else net_with(like.weights / UNIT)
        actor.weights[FIRST_OLDER_ROW:FEATURE_ROWS] = 0
        if like is not None:  # less sure of itself, so that it tries other choices
            actor.weights[FEATURE_ROWS:] /= 3
        self._pupil = new_pupil(actor, new_net(CRITIC_OUTPUTS, generator))
        self._average = actor.weights.copy()
        self._episode = new_episode()

    @property
    def arrays(self) -> Arrays:
        """All that a checkpoint must hold."""
        return arrays_of(self._pupil.actor, self._pupil.critic, self._average)

    @property
    def mind(self) -> Mind:
        return quantised(self._average, NETWORK if self._frozen is None else EXPLOITER)

    def study(self, first: int, stop: int) -> None:
        pace, share = self._stage(first / self.deals)
        lesson = pace.lesson(self._seed, self._at_once, share, self._frozen is not None)
        frozen = self._frozen or mind_of(RANDOM)
        learn(self._pupil, self._episode, self.mind, frozen, lesson, first, stop)
        blend(
            self._average, self._pupil.actor.weights, (stop - first) / self.deals / pace.averaging
        )

    def _stage(self, share: float) -> tuple[Pace, float]:
        """The pace at this share of the course, and how far into its own stage that is."""
        if self._frozen is not None:
            return BEST_RESPONSE, share
        if share < _FINDING_SHARE:
            return FINDING, share / _FINDING_SHARE
        return SETTLING, (share - _FINDING_SHARE) / (1 - _FINDING_SHARE)


class AppraiserCourse(_Course):
    stretch = 2048

    def __init__(self, rules: Rules, seed: int, deals: int, mind: Mind) -> None:
        super().__init__(rules, seed, deals, mind)
        generator, self._mind = np.random.default_rng(seed), mind
        self._nets = new_net(APPRAISER_OUTPUTS, generator), new_net(APPRAISER_OUTPUTS, generator)
        # One tower begins with what the strategy has learned to notice.
        self._nets[0].weights[:FEATURE_ROWS] = mind.weights[:FEATURE_ROWS] / UNIT / 4
        self.towers = np.stack([net.weights for net in self._nets])

    @property
    def arrays(self) -> Arrays:
        return arrays_of(*self._nets, self.towers)

    def study(self, first: int, stop: int) -> None:
        rate = between((2e-3, 2e-4), first / self.deals)
        learner = self._nets, new_appraisal(), self._mind
        learn_to_appraise(*learner, self._seed, self._at_once, rate, first, stop)
        for average, net in zip(self.towers, self._nets, strict=True):
            blend(average, net.weights, (stop - first) / self.deals / 0.05)


def arrays_of(first: Net, second: Net, average: NDArray[Any]) -> Arrays:
    nets = enumerate((first, second))
    parts = {f"{part}_{n}": array for n, net in nets for part, array in net._asdict().items()}
    return {**parts, "average": average}


def blend(average: NDArray[Any], latest: NDArray[Any], weight: float) -> None:
    average += np.float32(min(1.0, weight)) * (latest - average)
