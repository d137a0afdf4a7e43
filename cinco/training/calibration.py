"""Hints put to the test on fresh deals, through the same functions that the table calls."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.running import run
from cinco.core.tables import save_table
from cinco.engine.config import GOAL
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.arena import Edge, edge_of_pairs
from cinco.strategy.duel import Duel
from cinco.strategy.files import table_name
from cinco.strategy.hints import hint
from cinco.strategy.players import player

MEASURES = ("win_deal", "rival_five")
TENTHS = 10
_ONE_IN = 12  # decisions
_FINE = 10**6


@dataclass(frozen=True)
class _Forecasts:
    """Totals by measure and tenth: cases, forecasts, and how many came true."""

    rules: Rules
    seed: int
    rollouts: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((3, len(MEASURES), TENTHS), np.int64)
        for number in range(first, stop):
            view, action, truths = self._decision(random.Random(f"{self.seed} {number}"))
            told = hint(view, self.rollouts, number)
            win = next(value.win_deal for value in told.actions if value.action == action)
            for measure, forecast in enumerate((win, told.rival_five)):
                tenth = min(int(forecast * TENTHS), TENTHS - 1)
                totals[:, measure, tenth] += 1, round(forecast * _FINE), truths[measure]
        return totals

    def _decision(self, generator: random.Random) -> tuple[View, Action, tuple[bool, bool]]:
        """At most one from a deal of self-play, picked without looking at what came after it."""
        cuervo, picked = player("cuervo", generator.getrandbits(64)), None
        while picked is None:
            deal = Deal(generator.getrandbits(64), 0, self.rules)
            while deal.to_move is not None:
                view = deal.view(deal.to_move)
                action = cuervo.choose(view)
                if picked is None and generator.randrange(_ONE_IN) == 0:
                    picked = view, action, sum(c.rank for c in deal.hands[1 - view.seat]) == GOAL
                deal.play(action)
        view, action, five = picked
        return view, action, (_net(deal, view.seat) > 0, five)


@dataclass(frozen=True)
class _Following:
    """One seat plays each hint's first action against El Cuervo, then the other seat does."""

    rules: Rules
    seed: int
    rollouts: int

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        nets = [self._net(number, 0) + self._net(number, 1) for number in range(first, stop)]
        return sum(nets), sum(net * net for net in nets)

    def _net(self, number: int, seat: int) -> int:
        deal, cuervo = Deal(self.seed, number, self.rules), player("cuervo", number)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            if view.seat == seat:
                deal.play(hint(view, self.rollouts, number << 11 | view.turn).actions[0].action)
            else:
                deal.play(cuervo.choose(view))
        return _net(deal, seat)


def _net(deal: Deal, seat: int) -> int:
    points = deal.outcome.points if deal.outcome else (0, 0)
    return points[seat] - points[1 - seat]


def calibration(
    rules: Rules, decisions: int, seed: int, rollouts: int = 0, **running: Any
) -> dict[str, NDArray[Any]]:
    """By measure and tenth of the range: the cases, the mean forecast, and the share come true."""
    job = _Forecasts(rules, seed, rollouts)
    cases, forecasts, true = run(job, decisions, workers=1, **running).whole()
    divisor = np.maximum(cases, 1)
    return {"cases": cases, "forecast": forecasts / _FINE / divisor, "happened": true / divisor}


def following_hints(rules: Rules, deals: int, seed: int, rollouts: int = 0, **running: Any) -> Edge:
    """Points a deal taken from El Cuervo, who takes none from himself."""
    return edge_of_pairs(_Following(rules, seed, rollouts), deals, workers=1, **running)


def save_calibration(
    arrays: dict[str, NDArray[Any]], rules: Rules, folder: Path, **made: Any
) -> Path:
    identity = Duel(("cuervo", "cuervo"), rules, 0).identity
    about: dict[str, Any] = {"rules": str(rules.call), "identity": identity, "measures": MEASURES}
    samples = int(arrays["cases"][0].sum())
    return save_table(
        table_name("calibration", rules), arrays, folder, samples=samples, **about, **made
    )
