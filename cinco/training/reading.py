"""Measuring how well the rival is read, in El Cuervo's self-play: with the history, and without.

High forecasts that he holds 5 are rare, so checking them takes very many decisions. A small filter
therefore screens every decision first. The hint's own filter then reads each one that looks likely,
and a sample of the rest, which count for as many as they stand for.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.run.loop import run
from cinco.engine.config import GOAL
from cinco.engine.state import ACTING, NOTHING
from cinco.game.actions import KINDS, Action
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import player
from cinco.strategy.search.beliefs import possible_worlds
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.knowledge import belief_in, knowledge_of

TENTHS = 10

_FIXED_POINT = 10**6  # the steps in a unit, since a job's totals must be whole numbers
_SCREENING_WORLDS = 48
_LIKELY = 0.25  # by the screening filter
_UNLIKELY_ONE_IN = 25
_TYPED_ONE_IN = 4  # decisions
_MOST_CARDS = 4  # larger hands of the rival's are one situation


class Reading(NamedTuple):
    """The forecasts that the rival holds 5, by tenth of the range."""

    cases: NDArray[np.int64]  # their effective number, since some count for more than others
    forecast: NDArray[np.float64]  # their mean
    happened: NDArray[np.float64]  # the share in which he did


class Situation(NamedTuple):
    """How typed positions' hints compare with those of the deals that they were taken from."""

    rival_cards: int
    rivals_last: str
    cases: int
    five: float  # the mean chance that he holds 5, by the position alone
    five_gap: float  # that, less the chance by the whole history
    value_gap: float  # likewise for the value of the move that was played
    loss: float  # what the position's star gives up, by the hint that knows the history


def _decisions_in(rules: Rules, seed: int, number: int) -> Iterator[tuple[Deal, View, Action]]:
    """Yield each decision of a numbered deal of self-play, before its action is played."""
    deal = Deal(seed, number, rules)
    cuervo = player("cuervo", number)
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        action = cuervo.choose(view)
        yield deal, view, action
        deal.play(action)


def measure_reading(rules: Rules, deals: int, seed: int, **run_options: Any) -> Reading:
    """Compare the instant hint's chance that the rival holds 5 with his hand, under any rules."""
    totals = run(_ReadingJob(rules, seed), deals, workers=1, **run_options).whole()
    weights, squared_weights, forecasts, fives = totals
    cases = weights**2 // np.maximum(squared_weights, 1)
    weights = np.maximum(weights, 1)
    return Reading(cases, forecasts / _FIXED_POINT / weights, fives / weights)


@dataclass(frozen=True)
class _ReadingJob:
    """The job that totals, by tenth, the cases' weights, their squares, forecasts and fives."""

    rules: Rules
    seed: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        knowledge = knowledge_of(self.rules)
        totals = np.zeros((4, TENTHS), np.int64)
        for number in range(first, stop):
            generator = random.Random(f"{self.seed} {number}")
            for deal, view, _ in _decisions_in(self.rules, self.seed, number):
                key = generator.getrandbits(63)
                rough = possible_worlds(evidence_in(view), knowledge.policy, _SCREENING_WORLDS, key)
                weight = 1 if rough.rival_five >= _LIKELY else _UNLIKELY_ONE_IN
                if generator.randrange(weight) > 0:
                    continue
                chance = belief_in(view, knowledge, 1).rival_five
                rivals_sum = sum(card.rank for card in deal.hands[1 - view.seat])
                fives = weight if rivals_sum == GOAL else 0
                tenth = min(int(chance * TENTHS), TENTHS - 1)
                forecast = round(weight * chance * _FIXED_POINT)
                totals[:, tenth] += (weight, weight**2, forecast, fives)
        return totals


def measure_positions(rules: Rules, deals: int, seed: int, **run_options: Any) -> list[Situation]:
    """Compare hints of positions with those that know the history, the commonest situation first.

    The second are checked against what happens by `measure_reading` and `measure_calibration`, and
    comparing with them takes a hundredth of the deals that comparing with results would.
    """
    totals = run(_PositionsJob(rules, seed), deals, workers=1, **run_options).whole()
    situations = []
    for rival_cards, last in zip(*np.nonzero(totals[:, :, 0]), strict=True):
        cases, *sums = totals[rival_cards, last].tolist()
        means = [total / _FIXED_POINT / cases for total in sums]
        last_name = "none" if last == NOTHING else str(KINDS[last])
        situations.append(Situation(int(rival_cards), last_name, cases, *means))
    return sorted(situations, key=lambda situation: -situation.cases)


@dataclass(frozen=True)
class _PositionsJob:
    """The job that totals a Situation's figures, by the rival's cards and his last action."""

    rules: Rules
    seed: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((_MOST_CARDS + 1, len(KINDS), 5), np.int64)
        for number in range(first, stop):
            generator = random.Random(f"{self.seed} {number}")
            for _, view, action in _decisions_in(self.rules, self.seed, number):
                if view.sight.phase != ACTING or generator.randrange(_TYPED_ONE_IN) > 0:
                    continue
                figures = np.rint(np.multiply(_compare(view, action), _FIXED_POINT))
                situation = min(view.rival_cards, _MOST_CARDS), view.sight.their_last
                totals[situation] += (1, *figures.astype(np.int64))
        return totals


def _compare(view: View, played: Action) -> tuple[float, float, float, float]:
    """Return a Situation's last four figures, for one decision."""
    informed = hint(view)
    typed = hint(Position.of(view).view())
    five_gap = typed.rival_five - informed.rival_five
    value_gap = _like(played, typed).value - _like(played, informed).value
    loss = _like(typed.actions[0].action, informed).loss
    return typed.rival_five, five_gap, value_gap, loss


def _like(action: Action, advice: Hint) -> ActionValue:
    """Return a hint's figures for the action that is this one but for its suit."""

    def likeness(action: Action) -> tuple[object, ...]:
        return action.kind, action.card and action.card.rank, action.slot

    return next(valued for valued in advice.actions if likeness(valued.action) == likeness(action))
