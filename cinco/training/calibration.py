"""Hints put to the test on fresh deals, through the same functions that the table calls."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.run.loop import run
from cinco.core.tables import save_table
from cinco.engine.config import GOAL
from cinco.game.actions import Action, Kind
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.arena.edges import Edge, edge_of_pairs
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import player
from cinco.strategy.players.files import table_name
from cinco.strategy.players.registry import cuervo_identity

MEASURES = ("win_deal", "rival_five", "reply", "rival_hand")
TENTHS = 10
_ONE_IN = 12  # decisions
_HANDS_CHECKED = 3  # the likeliest
_EXPLAINED_ONE_IN = 3  # decisions, since each gives several cases of a reply and of a hand
_FINE = 10**6


class _Case(NamedTuple):
    """A decision, and what was so or came of it."""

    view: View
    action: Action
    won: bool
    hand: tuple[int, ...]  # the rival's, as a hint writes it
    reply: Kind | None


@dataclass(frozen=True)
class _Forecasts:
    """Totals by measure and tenth: cases, forecasts, and how many came true."""

    rules: Rules
    seed: int
    rollouts: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((3, len(MEASURES), TENTHS), np.int64)
        for number in range(first, stop):
            case = self._decision(random.Random(f"{self.seed} {number}"))
            told = hint(case.view, self.rollouts, number)
            made = next(value for value in told.actions if value.action == case.action)
            forecasts = [(0, made.win_deal, case.won), (1, told.rival_five, sum(case.hand) == GOAL)]
            if number % _EXPLAINED_ONE_IN == 0:
                replies = made.reply.items() if case.reply else ()
                forecasts += [(2, chance, kind == case.reply) for kind, chance in replies]
                hands = told.rival_hands[:_HANDS_CHECKED]
                forecasts += [(3, chance, ranks == case.hand) for ranks, chance in hands]
            for measure, forecast, true in forecasts:
                tenth = min(int(forecast * TENTHS), TENTHS - 1)
                totals[:, measure, tenth] += 1, round(forecast * _FINE), true
        return totals

    def _decision(self, generator: random.Random) -> _Case:
        """At most one from a deal of self-play, picked without looking at what came after it."""
        cuervo, picked = player("cuervo", generator.getrandbits(64)), None
        while picked is None:
            deal = Deal(generator.getrandbits(64), 0, self.rules)
            while deal.to_move is not None:
                view = deal.view(deal.to_move)
                action = cuervo.choose(view)
                if picked is None and generator.randrange(_ONE_IN) == 0:
                    picked = view, action, deal.hands[1 - view.seat]
                deal.play(action)
        view, action, hand = picked
        later = deal.view(view.seat).history[len(view.history) :]
        reply = next((event.kind for event in later if event.seat != view.seat), None)
        ranks = tuple(sorted(min(card.rank, GOAL + 1) for card in hand))
        return _Case(view, action, _net(deal, view.seat) > 0, ranks, reply)


@dataclass(frozen=True)
class _Following:
    """One seat plays each of Tutorial's stars against El Cuervo, then the other seat does."""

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
                deal.play(
                    hint(view, self.rollouts, number << 11 | view.turn, sound=True)
                    .actions[0]
                    .action
                )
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
    identity = cuervo_identity(rules)
    about: dict[str, Any] = {"rules": str(rules.call), "identity": identity, "measures": MEASURES}
    samples = int(arrays["cases"][0].sum())
    return save_table(
        table_name("calibration", rules), arrays, folder, samples=samples, **about, **made
    )
