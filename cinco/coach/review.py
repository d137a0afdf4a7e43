"""A finished match, move by move: its mistakes, its winning chances, and how much was luck.

Deals and moves are numbered from 0 throughout.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice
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
        """Return a new evaluation of what the moving seat saw, at the match's score."""
        return Evaluation(self.deal.view(self.move.seat), self.score, self.target)

    def verdict(self) -> Verdict:
        """Judge the move that was made, which may take play-outs."""
        return self.evaluation().verdict(self.move.action)


class Mistake(NamedTuple):
    """Where a mistake was, its cost in points with a standard error, and what it overlooked."""

    deal: int
    move: int
    cost: float
    error: float
    motive: str


class Ledger(NamedTuple):
    """A seat's margin over the finished deals, in points: margin = luck + gifts − losses.

    Attributes:
        margin: The seat's score less the rival's.
        losses: What the seat's own mistakes cost.
        gifts: What the rival's mistakes cost.
        luck: The part of the margin that mistakes do not explain.
        error: The standard error of the luck.
    """

    margin: int
    losses: float
    gifts: float
    luck: float
    error: float


def require_finished_match(match: Match) -> Match:
    """Return the match if it is over, and otherwise raise ValueError."""
    if not match.over:
        raise ValueError("The match is not over. Only a finished match can be reviewed.")
    return match


def moments(match: Match, number: int) -> Iterator[Moment]:
    """Replay deal `number` of the match's open deals, and yield a moment for each of its moves."""
    played = match.open_deals[number]
    score = score_before(match, number)
    deal = Deal.replay(played.opening, rules=match.rules)
    for move in played.moves:
        yield Moment(copy(deal), move, score, match.target)
        deal.replay_move(move)


def moment_at(match: Match, deal: object, move: object) -> Moment:
    """Return the moment with these numbers of deal and move, which may be a user's input.

    Raises:
        ValueError: If either is not the number of a deal or a move of the match.
    """
    deal = whole_number("The deal", deal, 0, len(match.open_deals) - 1)
    move = whole_number("The move", move, 0, move_counts(match)[deal] - 1)
    return next(islice(moments(match, deal), move, None))


def position_of(moment: Moment) -> Position | None:
    """Return what the moving seat saw as a position, or None if no position can describe it.

    That is so outside the traditional mode, and for the answer to an offer to call, which comes in
    the middle of a turn.
    """
    view = moment.deal.view(moment.move.seat)
    offered_to_call = view.legal_actions[-1].kind is Kind.DONE
    if offered_to_call or view.rules.mode is not Mode.TRADITIONAL:
        return None
    return Position.of(view, moment.score, moment.target)


def score_before(match: Match, number: int) -> tuple[int, int]:
    """Return the score of seats 0 and 1 as deal `number` began."""
    earlier = match.outcomes[:number]
    first = sum(outcome.points[0] for outcome in earlier)
    second = sum(outcome.points[1] for outcome in earlier)
    return first, second


def move_counts(match: Match) -> list[int]:
    """Return the number of moves, of both seats, in each of the match's open deals."""
    return [len(deal.view(0).history) for deal in match.open_deals]


@dataclass(frozen=True)
class Review:
    """A finished match as one seat played it.

    Attributes:
        match: The match.
        verdicts: By deal, a verdict on each move, the rival's included.
        seat: The seat whose play is reviewed.
    """

    match: Match
    verdicts: Sequence[Sequence[Verdict]]
    seat: int = 0

    @property
    def mistakes(self) -> list[Mistake]:
        """The seat's own mistakes, the costliest first."""
        found = []
        for deal, verdicts in enumerate(self.verdicts):
            for move, verdict in enumerate(verdicts):
                if verdict.cost and verdict.seat == self.seat:
                    found.append(Mistake(deal, move, verdict.cost, verdict.error, verdict.motive))
        return sorted(found, key=lambda mistake: -mistake.cost)

    @property
    def decisions(self) -> int:
        """The number of the seat's moves at which it had a choice."""
        verdicts = chain.from_iterable(self.verdicts)
        return sum(1 for verdict in verdicts if verdict.seat == self.seat and not verdict.forced)

    @property
    def error_rate(self) -> float | None:
        """The points that the seat lost to mistakes in 100 decisions, or None without decisions."""
        decisions = self.decisions
        if not decisions:
            return None
        return 100 * sum(mistake.cost for mistake in self.mistakes) / decisions

    @property
    def ledger(self) -> Ledger:
        """The seat's margin, split into its own mistakes, the rival's, and luck.

        The cut is fair, so equal players expect a margin of 0, and what mistakes leave is luck.
        """
        finished_deals = self.verdicts[: len(self.match.outcomes)]
        verdicts = list(chain.from_iterable(finished_deals))
        losses = math.fsum(verdict.cost for verdict in verdicts if verdict.seat == self.seat)
        gifts = math.fsum(verdict.cost for verdict in verdicts if verdict.seat != self.seat)
        margin = self.match.score[self.seat] - self.match.score[1 - self.seat]
        luck = margin + losses - gifts
        error = math.sqrt(math.fsum(verdict.error**2 for verdict in verdicts))
        return Ledger(margin, losses, gifts, luck, error)

    @property
    def chances(self) -> list[list[float]]:
        """The seat's chance of winning the game, as far as it could tell, in a list for each deal.

        Each list has the chance before each move, and then the chance after the deal.
        """
        between_deals = self._chances_between_deals()
        by_deal = []
        for number, verdicts in enumerate(self.verdicts):
            before_moves = self._chances_before_moves(verdicts, between_deals[number])
            by_deal.append([*before_moves, between_deals[number + 1]])
        return by_deal

    def _chances_before_moves(self, verdicts: Sequence[Verdict], chance: float) -> Iterator[float]:
        """Yield the chance before each move. At the rival's moves, the last known one stands."""
        for verdict in verdicts:
            if verdict.seat == self.seat:
                yield verdict.before
                chance = verdict.after
            else:
                yield chance

    def _chances_between_deals(self) -> list[float]:
        """Return the match equity as each deal began, and last 1 for a win or 0 for a loss."""
        match = self.match
        equity, _ = match_equity(match.rules, match.target)
        chances = []
        for number in range(len(self.verdicts)):
            score = score_before(match, number)
            if max(score) < match.target:
                chances.append(float(equity[score[self.seat], score[1 - self.seat]]))
            else:
                chances.append(0.5)  # a game goes on past its target only from a level score
        chances.append(1.0 if match.winner == self.seat else 0.0)
        return chances
