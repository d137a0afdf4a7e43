"""A finished game, move by move: its mistakes, its winning chances, and how much was luck.

The game is a match, with every card known, or a transcript of one played with real cards. In a
transcript the rival's cards are unknown, so his moves are not judged.

Deals and moves are numbered from 0 throughout.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from cinco.coach.mistakes import Evaluation, Verdict, verdict_by
from cinco.core.checks import whole_number
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.lines.stages import MAX_MOVES
from cinco.game.lines.steps import ME, LineMove
from cinco.game.match import Match
from cinco.game.moves import Move
from cinco.game.rules import Mode, Outcome
from cinco.game.transcript import Transcript, score_before
from cinco.game.view import View
from cinco.strategy.arena.equity import match_equity
from cinco.strategy.hints.answers import Hint
from cinco.strategy.hints.ranking import raced_hint

Game = Match | Transcript


class Moment(NamedTuple):
    """A move, and how things stood before it.

    Attributes:
        seat: The seat that moves.
        view: What that seat had seen. At the rival's move in a transcript, it is the teller's.
        action: What was played, or None at the rival's move in a transcript.
        score: The points of seats 0 and 1, or None for a deal on its own.
        target: The points that win the game.
        line: The whole deal as the view's seat saw it, or None if no line can tell it.
        step: How many of the line's steps come before the move.
        deal: In a match, the deal with all its cards.
        move: In a match, the action with the cards that chance brought.
    """

    seat: int
    view: View
    action: Action | None
    score: tuple[int, int] | None
    target: int
    line: Line | None = None
    step: int = 0
    deal: Deal | None = None
    move: Move | None = None

    def evaluation(self) -> Evaluation:
        """Return a new evaluation of what the moving seat saw, at the game's score."""
        return Evaluation(self.view, self.score, self.target)

    def grounds(self) -> tuple[Hint, Action]:
        """Return the hint by which the move is judged, and the move as that hint names it.

        The hint is on the line's view where there is one. The real suits then play no part in
        the luck of the play-outs, so a match and its transcript get the very same verdicts.
        """
        assert self.action
        if self.line is None:
            return raced_hint(self.view, self.score, self.target, self.action), self.action
        view = self.line.view_before(self.step)
        action = _action_at(self.line, self.step, view)
        return raced_hint(view, self.line.score, self.target, action), action

    def verdict(self) -> Verdict:
        """Judge the move that was made, which may take play-outs."""
        if self.action is None:
            return Verdict(self.seat, forced=False, cost=0.0, error=0.0, before=0.0, after=0.0)
        return verdict_by(*self.grounds())._replace(seat=self.seat)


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


def require_finished_match(game: Game) -> Game:
    """Return the game if it is over, and otherwise raise ValueError."""
    if not game.over:
        raise ValueError("The match is not over. Only a finished match can be reviewed.")
    return game


def moments(game: Game, number: int) -> Iterator[Moment]:
    """Replay deal `number` of a game, and yield a moment for each move of either seat."""
    if isinstance(game, Transcript):
        return _moments_of_line(game.lines[number])
    return _moments_of_match(game, number)


def line_of(game: Game, number: int, seat: int) -> Line | None:
    """Return deal `number` as a seat saw it, or None if it has extras or too many moves."""
    if isinstance(game, Transcript):
        return game.lines[number]
    deal = game.open_deals[number]
    if game.rules.mode is not Mode.TRADITIONAL or len(deal.moves) > MAX_MOVES:
        return None
    return Line.of(deal.view(seat), score_before(game, number), game.target)


def _moments_of_match(match: Match, number: int) -> Iterator[Moment]:
    played = match.open_deals[number]
    score = score_before(match, number)
    lines = [line_of(match, number, seat) for seat in (0, 1)]
    steps = _steps_of_moves(lines[0]) if lines[0] else [0] * len(played.moves)

    deal = Deal.replay(played.opening, rules=match.rules)
    for move, step in zip(played.moves, steps, strict=True):
        yield Moment(
            seat=move.seat,
            view=deal.view(move.seat),
            action=move.action,
            score=score,
            target=match.target,
            line=lines[move.seat],
            step=step,
            deal=copy(deal),
            move=move,
        )
        deal.replay_move(move)


def _moments_of_line(line: Line) -> Iterator[Moment]:
    for move, step in zip(line.moves, _steps_of_moves(line), strict=True):
        view = line.view_before(step)
        action = _action_at(line, step, view) if move.seat == ME else None
        yield Moment(move.seat, view, action, line.score, line.target, line, step)


def _steps_of_moves(line: Line) -> list[int]:
    """Return the place of each move among a line's steps."""
    return [index for index, step in enumerate(line.steps) if isinstance(step, LineMove)]


def _action_at(line: Line, step: int, view: View) -> Action:
    """Return the legal action of my view that a step of the line tells."""
    move = line.steps[step]
    assert isinstance(move, LineMove)
    alike = [
        action
        for action in view.legal_actions
        if action.kind is move.kind and action.slot == move.slot
    ]
    if move.gave is None:
        return alike[0]
    by_rank = {action.card.rank: action for action in alike if action.card}
    # A card that the line calls "6+", here or earlier, has any big rank in the view.
    return by_rank.get(move.gave) or by_rank[max(by_rank)]


def moment_at(game: Game, deal: object, move: object) -> Moment:
    """Return the moment with these numbers of deal and move, which may be a user's input.

    Raises:
        ValueError: If either is not the number of a deal or a move of the game.
    """
    counts = move_counts(game)
    deal = whole_number("The deal", deal, 0, len(counts) - 1)
    move = whole_number("The move", move, 0, counts[deal] - 1)
    return next(islice(moments(game, deal), move, None))


def move_counts(game: Game) -> list[int]:
    """Return the number of moves, of both seats, in each deal of a game."""
    if isinstance(game, Transcript):
        return [len(line.moves) for line in game.lines]
    return [len(deal.view(0).history) for deal in game.open_deals]


def outcomes_of(game: Game) -> list[Outcome | None]:
    """Return how each deal of a game ended, with None for one that was cut short."""
    if isinstance(game, Transcript):
        return [line.outcome for line in game.lines]
    return [deal.outcome for deal in game.open_deals]


@dataclass(frozen=True)
class Review:
    """A finished game as one seat played it.

    Attributes:
        match: The match, or the transcript.
        verdicts: By deal, a verdict on each move, the rival's included.
        seat: The seat whose play is reviewed.
    """

    match: Game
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

        The cut is fair, so equal players expect a margin of 0, and what mistakes leave is luck. In
        a transcript that includes the rival's mistakes.
        """
        outcomes = outcomes_of(self.match)
        by_deal = zip(self.verdicts, outcomes, strict=False)
        verdicts = [verdict for of_deal, outcome in by_deal if outcome for verdict in of_deal]
        points = [outcome.points for outcome in outcomes if outcome]
        margin = sum(each[self.seat] - each[1 - self.seat] for each in points)
        losses = math.fsum(verdict.cost for verdict in verdicts if verdict.seat == self.seat)
        gifts = math.fsum(verdict.cost for verdict in verdicts if verdict.seat != self.seat)
        luck = margin + losses - gifts
        error = math.sqrt(math.fsum(verdict.error**2 for verdict in verdicts))
        return Ledger(margin, losses, gifts, luck, error)

    @property
    def chances(self) -> list[list[float]]:
        """The seat's chance of winning the game, as far as it could tell, in a list for each deal.

        Each list has the chance before each move, and then the chance after the deal.
        """
        count = len(self.verdicts)
        starts = [self._chance_at(score_before(self.match, number)) for number in range(count)]
        by_deal = []
        for verdicts, start in zip(self.verdicts, starts, strict=True):
            by_deal.append(list(self._chances_through(verdicts, start)))
        for chances, next_start in zip(by_deal, starts[1:], strict=False):
            chances[-1] = next_start
        if self.match.winner is not None:
            by_deal[-1][-1] = 1.0 if self.match.winner == self.seat else 0.0
        elif outcomes_of(self.match)[-1]:
            by_deal[-1][-1] = self._chance_at(self.match.score)
        return by_deal

    @property
    def judges_both(self) -> bool:
        """Whether the rival's moves are judged too, which takes knowing his cards."""
        return isinstance(self.match, Match)

    @property
    def is_of_one_deal(self) -> bool:
        """Whether a deal on its own is reviewed, so that the chances are of winning that deal."""
        return isinstance(self.match, Transcript) and self.match.is_one_deal

    def _chances_through(self, verdicts: Sequence[Verdict], chance: float) -> Iterator[float]:
        """Yield the chance before each move and after the last, as the seat last knew it."""
        for verdict in verdicts:
            if verdict.seat == self.seat:
                yield verdict.before
                chance = verdict.after
            else:
                yield chance
        yield chance

    def _chance_at(self, score: tuple[int, int]) -> float:
        """Return the match equity between two deals of a game that goes on."""
        if max(score) >= self.match.target:
            return 0.5  # a game goes on past its target only from a level score
        equity, _ = match_equity(self.match.rules, self.match.target)
        return float(equity[score[self.seat], score[1 - self.seat]])
