"""Measuring what instant hints and El Cuervo's first moves give up, as judged by play-outs alone.

The best of several noisy estimates is too high, since it is partly picked for its luck. So where a
fair figure is wanted, one set of play-outs picks the best move and another set values it.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinco.core.run.loop import run
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.arena.edges import Edge
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import player
from cinco.strategy.players.play import POINTS
from cinco.strategy.players.policy import Policy
from cinco.strategy.search.estimates import LEAST_COST, blank_estimates, instant_estimates
from cinco.strategy.search.knowledge import Knowledge, belief_in, knowledge_of
from cinco.strategy.search.rollouts import play_outs

# Who plays against El Cuervo to reach the positions on which hints are judged.
SOURCES = ("cuervo", "hints", "novice")
ROLLOUTS = 4000
LARGE_LOSS = 0.3  # in points
FAR_OFF = 0.2  # as a difference between chances

_SAMPLED_ONE_IN = 8  # decisions
_BELIEFS_A_POSITION = 8  # beliefs cost far less to check than moves, so more views are drawn
_LEAST_MIX = 0.005  # a first move that is played less often is left out of the player's own value
_FIXED_POINT = 10**4  # the steps in a unit, since a job's totals must be whole numbers


class Accuracy(NamedTuple):
    """How instant hints compare with play-outs. Each field is a mean with its standard error.

    Attributes:
        loss: The points that the hint's first move gives up to the best move of the play-outs.
            That move's luck counts too, so even a perfect hint would show some loss.
        fair_loss: The same, with the best move picked by half of the play-outs and valued by the
            other half.
        network_loss: The fair loss of the value network alone, without the critic.
        star_loss: The fair loss of the starred move, which is never a trick.
        large_losses: The share of positions where `loss` is over LARGE_LOSS.
        five_far_off: The share of positions where the chance that the rival holds 5 is wrong by
            more than FAR_OFF.
        as_good: The share of the other moves that the hint marks as about as good as its first.
        not_as_good: The share of those marked moves that lose LEAST_COST or more to the first.
    """

    loss: Edge
    fair_loss: Edge
    network_loss: Edge
    star_loss: Edge
    large_losses: Edge
    five_far_off: Edge
    as_good: Edge
    not_as_good: Edge


def measure_accuracy(
    rules: Rules, source: str, positions: int, seed: int, **run_options: Any
) -> Accuracy:
    """Judge the instant hint by play-outs, on positions that one of the SOURCES meets.

    `run_options` go to `cinco.core.run.loop.run`.
    """
    totals = run(_AccuracyJob(rules, seed, source), positions, **run_options).whole()
    return Accuracy._make(_mean_of(field_totals) for field_totals in totals)


@dataclass(frozen=True)
class _AccuracyJob:
    """The job that judges numbered positions, and totals the samples of each field of Accuracy."""

    rules: Rules
    seed: int
    source: str

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((len(Accuracy._fields), 3), np.int64)
        for number in range(first, stop):
            generator = random.Random(f"{self.seed} {self.source} {number}")
            views = [self._sample_view(generator) for _ in range(_BELIEFS_A_POSITION)]
            totals += [_totals_of(samples) for samples in self._judge(views, number)]
        return totals

    def _judge(self, views: list[View], seed: int) -> tuple[ArrayLike, ...]:
        """Return the samples for each field of Accuracy. Only the first view's moves count."""
        knowledge = knowledge_of(self.rules)
        view = views[0]
        estimates = instant_estimates(view, knowledge)
        hinted = int(np.argmax(estimates.values))

        # There is a row of points for each move, and a column for each play-out.
        played = play_outs(view, estimates.acts, knowledge.policy, ROLLOUTS, seed)
        points = POINTS[played.results]
        gains = _gains_over(points, hinted)
        loss = gains.max()
        first_half, second_half = (_gains_over(half, hinted) for half in np.hsplit(points, 2))
        fair_loss = (first_half[second_half.argmax()] + second_half[first_half.argmax()]) / 2

        without_critic = instant_estimates(view, replace(knowledge, critic=None))
        network_loss = fair_loss - gains[np.argmax(without_critic.values)]
        advice = hint(view)
        is_starred = [advice.actions[0].action in actions for actions in estimates.moves]
        star_loss = fair_loss - gains[is_starred.index(True)]

        marked = {valued.action for valued in advice.actions if valued.about_as_good}
        is_marked = np.delete([actions[0] in marked for actions in estimates.moves], hinted)
        is_wrongly_marked = np.delete(gains, hinted)[is_marked] <= -LEAST_COST

        five_errors = [_error_in_rival_five(each, knowledge, seed) for each in views]
        is_far_off = np.abs(five_errors) > FAR_OFF
        losses = [loss], [fair_loss], [network_loss], [star_loss], [loss > LARGE_LOSS]
        return *losses, is_far_off, is_marked, is_wrongly_marked

    def _sample_view(self, generator: random.Random) -> View:
        """Play fresh deals until a random one of the source's real choices, and return its view."""
        cuervo = player("cuervo", generator.getrandbits(64))
        choose: Callable[[View], Action] = _first_hinted
        if self.source != "hints":
            choose = player(self.source, generator.getrandbits(64)).choose
        while True:
            deal = Deal(generator.getrandbits(64), 0, self.rules)
            while deal.to_move is not None:
                view = deal.view(deal.to_move)
                if view.seat == 1:
                    deal.play(cuervo.choose(view))
                    continue
                has_choice = len(view.legal_actions) > 1
                if has_choice and generator.randrange(_SAMPLED_ONE_IN) == 0:
                    return view
                deal.play(choose(view))


def _first_hinted(view: View) -> Action:
    return hint(view).actions[0].action


def _gains_over(points: NDArray[np.float64], move: int) -> NDArray[np.float64]:
    """Return each move's mean points less those of one `move`."""
    return np.asarray(points.mean(axis=1) - points[move].mean())


def _error_in_rival_five(view: View, knowledge: Knowledge, seed: int) -> float:
    """Return the instant chance that the rival holds 5, less that from a far larger sample."""
    instant = belief_in(view, knowledge, 1).rival_five
    return instant - play_outs(view, [], knowledge.policy, ROLLOUTS, seed).rival_five


def first_move_gains(
    policy: Policy, rules: Rules, openings: int, seed: int, **run_options: Any
) -> tuple[Edge, float]:
    """Return the points that a starter gains by the best first move over the policy's own mix.

    The result is the mean over the openings, and the gain in the opening where it is largest. Both
    seats play on by the policy. `run_options` go to `cinco.core.run.loop.run`.
    """
    job = _FirstMoveJob(policy, rules, seed, openings)
    gains = run(job, openings, **run_options).whole() / _FIXED_POINT
    return _mean_of(_totals_of(gains)), float(gains.max())


@dataclass(frozen=True)
class _FirstMoveJob:
    """The job that finds each opening's gain. It has a total for each opening, in fixed point."""

    policy: Policy
    rules: Rules
    seed: int
    count: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        gains = np.zeros(self.count, np.int64)
        for number in range(first, stop):
            gains[number] = round(self._gain(number) * _FIXED_POINT)
        return gains

    def _gain(self, number: int) -> float:
        deal = Deal(self.seed, number, self.rules)
        view = deal.view(deal.starter)
        estimates = blank_estimates(view, self.policy)
        picking = play_outs(view, estimates.acts, self.policy, ROLLOUTS // 2, 2 * number)
        best = int(np.argmax(picking.chances @ POINTS))

        needed = np.union1d(np.flatnonzero(estimates.mix > _LEAST_MIX), best)
        acts = [estimates.acts[move] for move in needed]
        valuing = play_outs(view, acts, self.policy, ROLLOUTS, 2 * number + 1)
        values = valuing.chances @ POINTS
        own_value = np.average(values, weights=estimates.mix[needed])
        best_value = values[needed == best][0]
        return float(best_value - own_value)


def _totals_of(samples: ArrayLike) -> tuple[int, int, int]:
    """Return the samples' count, sum and sum of squares, the last two in fixed point."""
    whole = np.rint(np.multiply(samples, _FIXED_POINT)).astype(np.int64)
    return len(whole), int(whole.sum()), int(whole @ whole)


def _mean_of(totals: Any) -> Edge:
    """Return the mean and its standard error, from totals such as `_totals_of` gives."""
    count, total, squares = map(int, totals)
    mean = total / max(count, 1)
    variance = (squares - total * mean) / max(count - 1, 1)
    error = (max(variance, 0) / max(count, 1)) ** 0.5
    return Edge(mean / _FIXED_POINT, error / _FIXED_POINT, count)
