"""A finished match, move by move: its mistakes, its winning chances, and how much was luck."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from cinco.coach.mistakes import Evaluation, Verdict
from cinco.core.checks import whole_number
from cinco.game.actions import Kind
from cinco.game.deal import Deal
from cinco.game.match import Match
from cinco.game.moves import Move
from cinco.game.position import Position
from cinco.game.rules import Mode
from cinco.strategy.arena.equity import match_equity


class Moment(NamedTuple):
    """A move, and the deal and the score as they stood before it."""

    deal: Deal
    move: Move
    score: tuple[int, int]
    target: int

    def evaluation(self) -> Evaluation:
        return Evaluation(self.deal.view(self.move.seat), self.score, self.target)

    def verdict(self) -> Verdict:
        return self.evaluation().verdict(self.move.action)


class Mistake(NamedTuple):
    deal: int
    move: int  # both count from 0
    cost: float
    error: float
    motive: str


class Ledger(NamedTuple):
    """In points, over the finished deals: margin = luck + gifts − losses."""

    margin: int
    losses: float  # by the seat's own mistakes
    gifts: float  # by the rival's
    luck: float
    error: float  # of the luck


def reviewable(match: Match) -> Match:
    if not match.over:
        raise ValueError("The match is not over. Only a finished match can be reviewed.")
    return match


def moments(match: Match, number: int) -> Iterator[Moment]:
    """Those of one of the match's open deals."""
    played, score = match.open_deals[number], score_before(match, number)
    deal = Deal.replay(played.opening, rules=match.rules)
    for move in played.moves:
        yield Moment(copy(deal), move, score, match.target)
        deal._repeat(move)


def moment_at(match: Match, deal: object, move: object) -> Moment:
    deal = whole_number("The deal", deal, 0, len(match.open_deals) - 1)
    move = whole_number("The move", move, 0, move_counts(match)[deal] - 1)
    return next(islice(moments(match, deal), move, None))


def position_of(moment: Moment) -> Position | None:
    """None in the other modes, and for the answer to an offer to call, in the middle of a turn."""
    view = moment.deal.view(moment.move.seat)
    offered = view.legal_actions[-1].kind is Kind.DONE
    if offered or view.rules.mode is not Mode.TRADITIONAL:
        return None
    return Position.of(view, moment.score, moment.target)


def score_before(match: Match, number: int) -> tuple[int, int]:
    points = [outcome.points for outcome in match.outcomes[:number]]
    return sum(first for first, _ in points), sum(second for _, second in points)


def move_counts(match: Match) -> list[int]:
    return [len(deal.view(0).history) for deal in match.open_deals]


@dataclass(frozen=True)
class Review:
    """`verdicts` has one for each move of each deal, the rival's too."""

    match: Match
    verdicts: Sequence[Sequence[Verdict]]
    seat: int = 0

    @property
    def mistakes(self) -> list[Mistake]:
        """The seat's own, the costliest first."""
        found = (
            Mistake(deal, move, verdict.cost, verdict.error, verdict.motive)
            for deal, verdicts in enumerate(self.verdicts)
            for move, verdict in enumerate(verdicts)
            if verdict.cost and verdict.seat == self.seat
        )
        return sorted(found, key=lambda mistake: -mistake.cost)

    @property
    def decisions(self) -> int:
        return sum(v.seat == self.seat and not v.forced for deal in self.verdicts for v in deal)

    @property
    def error_rate(self) -> float | None:
        """Points lost to mistakes in 100 decisions; None without any decision."""
        decisions = self.decisions
        return 100 * sum(m.cost for m in self.mistakes) / decisions if decisions else None

    @property
    def ledger(self) -> Ledger:
        """The cut is fair, so equal players expect a margin of 0. What mistakes leave is luck."""
        score = self.match.score
        verdicts = [v for deal in self.verdicts[: len(self.match.outcomes)] for v in deal]
        losses = math.fsum(v.cost for v in verdicts if v.seat == self.seat)
        gifts = math.fsum(v.cost for v in verdicts if v.seat != self.seat)
        margin = score[self.seat] - score[1 - self.seat]
        error = math.sqrt(math.fsum(v.error**2 for v in verdicts))
        return Ledger(margin, losses, gifts, margin + losses - gifts, error)

    @property
    def chances(self) -> list[list[float]]:
        """Of winning the game, as the seat could tell: before each move, and after each deal."""
        between = self._between_deals()
        return [
            [*self._within(verdicts, between[number]), between[number + 1]]
            for number, verdicts in enumerate(self.verdicts)
        ]

    def _within(self, verdicts: Sequence[Verdict], chance: float) -> Iterator[float]:
        for verdict in verdicts:
            if verdict.seat == self.seat:
                yield verdict.before
                chance = verdict.after
            else:
                yield chance

    def _between_deals(self) -> list[float]:
        match, seat = self.match, self.seat
        equity, _ = match_equity(match.rules, match.target)
        scores = (score_before(match, number) for number in range(len(self.verdicts)))
        chances = [
            float(equity[score[seat], score[1 - seat]]) if max(score) < match.target else 0.5
            for score in scores  # a game goes on past its target only from a level score
        ]
        return [*chances, float(match.winner == seat)]
