"""What instant hints and El Cuervo's first moves give up, as judged by play-outs alone."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
from cinco.strategy.search.estimates import LEAST_COST, Knowledge, estimate, knowledge_of
from cinco.strategy.search.rollouts import play_outs

SOURCES = ("cuervo", "hints", "novice")  # whose decisions, against El Cuervo
ROLLOUTS = 4000
LARGE_LOSS, FAR_OFF = 0.3, 0.2  # in points, and as a chance
_ONE_IN = 8  # decisions
_BELIEFS = 8  # for each position that is played out, since they cost far less
_FINE = 10**4  # a job's totals are whole numbers


class Accuracy(NamedTuple):
    """Of instant hints."""

    loss: Edge  # of the first move, against the best in the same play-outs, whose luck counts too
    fair_loss: Edge  # against a move that is picked by one half of them and valued by the other
    large_losses: Edge  # a share of the positions
    five_far_off: Edge  # the same
    as_good: Edge  # the share of the other moves that are marked so
    not_as_good: Edge  # the share of those that lose LEAST_COST or more to the first


@dataclass(frozen=True)
class _Positions:
    rules: Rules
    seed: int
    source: str

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((len(Accuracy._fields), 3), np.int64)
        for number in range(first, stop):
            generator = random.Random(f"{self.seed} {self.source} {number}")
            views = [self._view(generator) for _ in range(_BELIEFS)]
            totals += [_totals(figures) for figures in self._judge(views, number)]
        return totals

    def _judge(self, views: list[View], seed: int) -> tuple[Any, ...]:
        """The samples for each field of Accuracy."""
        known = knowledge_of(self.rules)
        e, told = estimate(views[0], known), hint(views[0]).actions
        points = POINTS[play_outs(views[0], e.acts, known.policy, ROLLOUTS, seed).results]
        first = int(np.argmax(e.values))
        gains = points.mean(axis=1) - points[first].mean()
        one, other = (half.mean(axis=1) - half[first].mean() for half in np.hsplit(points, 2))
        fair = (one[other.argmax()] + other[one.argmax()]) / 2

        marked = {valued.action for valued in told if valued.about_as_good}
        close = np.delete([move[0] in marked for move in e.moves], first)
        untrue = np.delete(gains, first)[close] <= -LEAST_COST
        fives = [
            estimate(view, known).rival_five
            - play_outs(view, [], known.policy, ROLLOUTS, seed).rival_five
            for view in views
        ]
        return (
            [gains.max()],
            [fair],
            [gains.max() > LARGE_LOSS],
            np.abs(fives) > FAR_OFF,
            close,
            untrue,
        )

    def _view(self, generator: random.Random) -> View:
        """One that has a choice, from a deal of its own."""
        cuervo = player("cuervo", generator.getrandbits(64))
        choose: Callable[[View], Action] = _first_hinted
        if self.source != "hints":
            choose = player(self.source, generator.getrandbits(64)).choose
        while True:
            deal = Deal(generator.getrandbits(64), 0, self.rules)
            while deal.to_move is not None:
                view = deal.view(deal.to_move)
                if (
                    not view.seat
                    and len(view.legal_actions) > 1
                    and not generator.randrange(_ONE_IN)
                ):
                    return view
                deal.play(cuervo.choose(view) if view.seat else choose(view))


def _first_hinted(view: View) -> Action:
    return hint(view).actions[0].action


def accuracy(rules: Rules, source: str, positions: int, seed: int, **running: Any) -> Accuracy:
    totals = run(_Positions(rules, seed, source), positions, **running).whole()
    return Accuracy._make(map(_mean, totals))


@dataclass(frozen=True)
class _Openings:
    policy: Policy
    rules: Rules
    seed: int
    count: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        gains = np.zeros(self.count, np.int64)
        for number in range(first, stop):
            deal = Deal(self.seed, number, self.rules)
            view = deal.view(deal.starter)
            e = estimate(view, Knowledge(self.policy, None), rollouts=1)
            picking = play_outs(view, e.acts, self.policy, ROLLOUTS // 2, 2 * number)
            best = int(np.argmax(picking.chances @ POINTS))
            needed = np.union1d(np.flatnonzero(e.mix > 0.005), best)
            acts = [e.acts[move] for move in needed]
            values = play_outs(view, acts, self.policy, ROLLOUTS, 2 * number + 1).chances @ POINTS
            own = np.average(values, weights=e.mix[needed])
            gains[number] = round((values[needed == best][0] - own) * _FINE)
        return gains


def first_move_gains(
    policy: Policy, rules: Rules, openings: int, seed: int, **running: Any
) -> tuple[Edge, float]:
    """What a starter gains on his own mix by the best first move: on average, and at most.

    The move is picked by one set of play-outs and valued by another.
    """
    gains = run(_Openings(policy, rules, seed, openings), openings, **running).whole() / _FINE
    return _mean(_totals(gains)), float(gains.max())


def _totals(figures: Any) -> tuple[int, int, int]:
    whole = np.rint(np.multiply(figures, _FINE)).astype(np.int64)
    return len(whole), int(whole.sum()), int(whole @ whole)


def _mean(totals: Any) -> Edge:
    count, total, squares = map(int, totals)
    mean = total / max(count, 1)
    variance = (squares - total * mean) / max(count - 1, 1)
    return Edge(mean / _FINE, (max(variance, 0) / max(count, 1)) ** 0.5 / _FINE, count)
