"""Testing the hints on fresh deals, through the same functions that the board calls.

Forecasts are calibrated if, of the things given a chance of about 30%, about 30% come true. So they
are grouped into tenths of the range, and each tenth is compared with what happened.
"""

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
from cinco.strategy.hints.answers import Hint
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import player
from cinco.strategy.players.files import table_name
from cinco.strategy.players.registry import cuervo_identity
from cinco.training.reading import TENTHS

# What a hint forecasts: winning the deal, that the rival holds 5, his reply, and his hand.
MEASURES = ("win_deal", "rival_five", "reply", "rival_hand")
_WIN_DEAL, _RIVAL_FIVE, _REPLY, _RIVAL_HAND = range(len(MEASURES))

_SAMPLED_ONE_IN = 12  # decisions
_HANDS_CHECKED = 3  # the likeliest
_EXPLAINED_ONE_IN = 3  # sampled decisions, since each gives several cases of a reply and of a hand
_FIXED_POINT = 10**6  # the steps in a chance of 1, since a job's totals must be whole numbers
_TURN_BITS = 11  # a hint's seed holds the turn in these bits, and the deal's number above them


class _Case(NamedTuple):
    """A decision, with the truth that its forecasts are checked against."""

    view: View
    action: Action
    won: bool
    rivals_hand: tuple[int, ...]  # its ranks as a hint writes them, with 6 for any above 5
    reply: Kind | None  # the rival's next move, if he had one


class _Forecast(NamedTuple):
    measure: int  # an index into MEASURES
    chance: float
    came_true: bool


def measure_calibration(
    rules: Rules, decisions: int, seed: int, rollouts: int = 0, **run_options: Any
) -> dict[str, NDArray[Any]]:
    """Compare the hints' forecasts with what happens, on decisions of El Cuervo's self-play.

    Returns:
        Three arrays, by measure and by tenth of the range: the number of `cases`, their mean
        `forecast`, and the share of them that `happened`.
    """
    job = _CalibrationJob(rules, seed, rollouts)
    cases, forecast_totals, came_true = run(job, decisions, workers=1, **run_options).whole()
    divisor = np.maximum(cases, 1)
    return {
        "cases": cases,
        "forecast": forecast_totals / _FIXED_POINT / divisor,
        "happened": came_true / divisor,
    }


@dataclass(frozen=True)
class _CalibrationJob:
    """The job that totals, by measure and tenth, the cases, their forecasts and those come true."""

    rules: Rules
    seed: int
    rollouts: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((3, len(MEASURES), TENTHS), np.int64)
        for number in range(first, stop):
            case = self._sample_case(random.Random(f"{self.seed} {number}"))
            advice = hint(case.view, self.rollouts, number)
            explained = number % _EXPLAINED_ONE_IN == 0
            for measure, chance, came_true in _forecasts_of(advice, case, explained):
                tenth = min(int(chance * TENTHS), TENTHS - 1)
                totals[:, measure, tenth] += (1, round(chance * _FIXED_POINT), int(came_true))
        return totals

    def _sample_case(self, generator: random.Random) -> _Case:
        """Pick one decision from a fresh deal of self-play, without looking at what came after."""
        cuervo = player("cuervo", generator.getrandbits(64))
        picked = None
        while picked is None:
            deal = Deal(generator.getrandbits(64), 0, self.rules)
            while deal.to_move is not None:
                view = deal.view(deal.to_move)
                action = cuervo.choose(view)
                if picked is None and generator.randrange(_SAMPLED_ONE_IN) == 0:
                    picked = (view, action, deal.hands[1 - view.seat])
                deal.play(action)

        view, action, rivals_hand = picked
        later_events = deal.view(view.seat).history[len(view.history) :]
        reply = next((event.kind for event in later_events if event.seat != view.seat), None)
        ranks = sorted(min(card.rank, GOAL + 1) for card in rivals_hand)
        won = _net_points(deal, view.seat) > 0
        return _Case(view, action, won, tuple(ranks), reply)


def _forecasts_of(advice: Hint, case: _Case, explained: bool) -> list[_Forecast]:
    """Return a hint's forecasts for a case, with those of replies and hands only if `explained`."""
    played = next(valued for valued in advice.actions if valued.action == case.action)
    forecasts = [
        _Forecast(_WIN_DEAL, played.win_deal, case.won),
        _Forecast(_RIVAL_FIVE, advice.rival_five, sum(case.rivals_hand) == GOAL),
    ]
    if not explained:
        return forecasts
    if case.reply:
        for kind, chance in played.reply.items():
            forecasts.append(_Forecast(_REPLY, chance, kind == case.reply))
    for ranks, chance in advice.rival_hands[:_HANDS_CHECKED]:
        forecasts.append(_Forecast(_RIVAL_HAND, chance, ranks == case.rivals_hand))
    return forecasts


def edge_of_hints(
    rules: Rules, deals: int, seed: int, rollouts: int = 0, **run_options: Any
) -> Edge:
    """Return the points a deal that always playing the starred hint takes from El Cuervo.

    He takes none from himself, so any edge above 0 means that the hints play better than he does.
    """
    job = _FollowHintsJob(rules, seed, rollouts)
    return edge_of_pairs(job, deals, workers=1, **run_options)


@dataclass(frozen=True)
class _FollowHintsJob:
    """The job that plays each shuffle by the hints from both seats, and totals the net points."""

    rules: Rules
    seed: int
    rollouts: int

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        nets = [self._play(number, 0) + self._play(number, 1) for number in range(first, stop)]
        return sum(nets), sum(net * net for net in nets)

    def _play(self, number: int, seat: int) -> int:
        """Play a deal with `seat` following the hints, and return that seat's net points."""
        deal = Deal(self.seed, number, self.rules)
        cuervo = player("cuervo", number)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            if view.seat == seat:
                hint_seed = (number << _TURN_BITS) | view.turn
                advice = hint(view, self.rollouts, hint_seed)
                deal.play(advice.actions[0].action)
            else:
                deal.play(cuervo.choose(view))
        return _net_points(deal, seat)


def _net_points(deal: Deal, seat: int) -> int:
    points = deal.outcome.points if deal.outcome else (0, 0)
    return points[seat] - points[1 - seat]


def save_calibration(
    arrays: dict[str, NDArray[Any]], rules: Rules, folder: Path, **provenance: Any
) -> Path:
    """Save the arrays of `measure_calibration` as a table file in `folder`, and return its path."""
    provenance = {
        "samples": int(arrays["cases"][_WIN_DEAL].sum()),
        "rules": str(rules.call),
        "identity": cuervo_identity(rules),
        "measures": MEASURES,
        **provenance,
    }
    return save_table(table_name("calibration", rules), arrays, folder, **provenance)
