"""Deciding whether a move is a mistake, and what it cost.

The coach, the review, the puzzles and the analysis board all ask this module, so they agree. A move
that the instant hint recommended is never a mistake. Any other is judged by play-outs, and is a
mistake only if its loss is both large enough to matter and beyond the play-outs' noise.

A mistake's cost is the gap between the points that are shown for it and for the best move, so that
a learner can check it. Only where the score makes that gap misleading is the cost the lost chance
of winning the game, put on the scale of points.
"""

from enum import StrEnum
from typing import NamedTuple

from cinco.core.errors import InputError
from cinco.game.actions import Action
from cinco.game.view import View
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.ranking import hint, raced_hint
from cinco.strategy.search.estimates import BEYOND_ERROR, LEAST_COST

# The least cost of each severity, in points. A slip begins at LEAST_COST.
_MISTAKE_COST = 0.3
_BLUNDER_COST = 0.8


class Severity(StrEnum):
    """How bad a move is, from no mistake at all to the worst kind."""

    GOOD = "good"
    SLIP = "slip"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


def severity_of(cost: float) -> Severity:
    """Return the severity of a move that gives up `cost` points."""
    if cost >= _BLUNDER_COST:
        return Severity.BLUNDER
    if cost >= _MISTAKE_COST:
        return Severity.MISTAKE
    if cost >= LEAST_COST:
        return Severity.SLIP
    return Severity.GOOD


class Verdict(NamedTuple):
    """The judgement of one move, made only from what its seat could know.

    Attributes:
        seat: The seat that moved.
        forced: Whether it was the only legal move.
        cost: The points that it gave up, or 0 unless it is a mistake.
        error: The standard error of the cost.
        before: The seat's chance of winning the game with the best move. Without a score, it is
            the chance of winning the deal.
        after: The same chance with the move that was made.
        motive: What a mistake overlooked, as the name of a `Motive`, or "" for a good move.
    """

    seat: int
    forced: bool
    cost: float
    error: float
    before: float
    after: float
    motive: str = ""


class Evaluation:
    """The instant hint and the refined hint on one view, by which its moves are judged.

    The instant hint, `quick`, is made at once, and the refined one on demand. Neither ranks first
    a trick, which is a move that works only against El Cuervo's habits.
    """

    def __init__(self, view: View, score: tuple[int, int] | None = None, target: int = 15) -> None:
        self._score = score
        self._target = target
        self._refined: Hint | None = None
        self.quick = hint(view, score=score, target=target)

    def refined(self) -> Hint:
        """Return the hint refined by play-outs, which are run on the first call.

        Their seed is fixed, so whoever asks about this view is told the same.
        """
        if self._refined is None:
            self._refined = raced_hint(self.quick.view, self._score, self._target)
        return self._refined

    def recommends(self, action: Action) -> bool:
        """Return whether the instant hint shows the action as the best, or as good."""
        return value_in(self.quick, action).about_as_good

    def knows(self, action: Action) -> bool:
        """Return whether `verdict` can judge the action without running more play-outs."""
        return self._refined is not None or self.recommends(action)

    def verdict(self, action: Action) -> Verdict:
        """Judge a legal action, running play-outs unless the instant hint recommends it."""
        return verdict_by(self.quick if self.recommends(action) else self.refined(), action)


def verdict_by(hint: Hint, action: Action) -> Verdict:
    """Judge a legal action by a refined hint, or by an instant one that recommends it."""
    seat = hint.view.seat
    forced = len(hint.actions) == 1
    played = value_in(hint, action)
    after = _winning_chance(played)
    if not hint.rollouts:
        return Verdict(seat, forced, cost=0.0, error=0.0, before=after, after=after)

    before = _winning_chance(hint.actions[0])
    comparison = hint.explanation.compare(action)
    cost = played.loss if comparison.by_score else comparison.gap
    matters = min(cost, played.loss) >= LEAST_COST
    if not matters or played.loss <= BEYOND_ERROR * played.loss_error:
        return Verdict(seat, forced, cost=0.0, error=0.0, before=before, after=after)
    motive = str(hint.explanation.fault(action).motive)
    return Verdict(seat, forced, cost, played.loss_error, before, after, motive)


def value_in(hint: Hint, action: Action) -> ActionValue:
    """Return the hint's entry for an action, or raise InputError if the action is not legal."""
    for valued in hint.actions:
        if valued.action == action:
            return valued
    raise InputError("That move is not legal now: {action}.", action=action)


def distinct(hint: Hint) -> list[ActionValue]:
    """Return the hint's moves in its order, keeping the first of any that differ only in suit."""
    moves: dict[tuple[object, ...], ActionValue] = {}
    for valued in hint.actions:
        moves.setdefault(suitless_key(valued.action), valued)
    return list(moves.values())


def suitless_key(action: Action) -> tuple[str, int | None, int | None]:
    """Return a key that is the same for actions that differ only in suit, which never matters.

    The key holds the kind of action with any extra's name, the rank given up, and the rank taken
    or else the slot in the centre. A part that the action lacks is None.
    """
    kind = f"{action.kind} {action.extra}" if action.extra else str(action.kind)
    rank_given = action.card.rank if action.card else None
    taken = action.take.rank if action.take else action.slot
    return kind, rank_given, taken


def _winning_chance(valued: ActionValue) -> float:
    """Return the move's chance of winning the game or, if there is no score, the deal."""
    return valued.win_deal if valued.win_game is None else valued.win_game
