"""The one classifier of mistakes: for the coach, the review, the puzzles and the analysis board."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple

from cinco.core.errors import InputError
from cinco.game.actions import Action
from cinco.game.view import View
from cinco.strategy.hints.ranking import REFINED, ActionValue, Hint, hint
from cinco.strategy.search.estimates import BEYOND_ERROR, LEAST_COST, MIXED_FROM


class Severity(StrEnum):
    GOOD = "good"
    SLIP = "slip"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


_SEVERITIES = ((0.8, Severity.BLUNDER), (0.3, Severity.MISTAKE), (LEAST_COST, Severity.SLIP))


def severity_of(cost: float) -> Severity:
    return next((severity for least, severity in _SEVERITIES if cost >= least), Severity.GOOD)


class Verdict(NamedTuple):
    """On one move, from what its seat could know."""

    seat: int
    forced: bool  # there was no other
    cost: float  # in points; 0 unless it is a mistake
    error: float  # of the cost
    before: float  # the seat's chance of winning the game (without a score, the deal) at best
    after: float  # and with this move
    motive: str = ""  # of what a mistake missed


class Evaluation:
    """The guide's two hints on a view, which star no trick. The refined one is made on demand."""

    def __init__(self, view: View, score: tuple[int, int] | None = None, target: int = 15) -> None:
        self._ask = partial(hint, view, score=score, target=target, sound=True)
        self._refined: Hint | None = None
        self.quick = self._ask()

    def refined(self) -> Hint:
        """Its seed is fixed, so whoever asks about this view is told the same."""
        if self._refined is None:
            self._refined = self._ask(REFINED)
        return self._refined

    def recommends(self, action: Action) -> bool:
        """Whether the instant hint showed it as the best or as good, or said to mix it in."""
        valued = value_in(self.quick, action)
        return valued.about_as_good or valued.mix >= MIXED_FROM

    def knows(self, action: Action) -> bool:
        """Whether a verdict on the action needs no more play-outs."""
        return self._refined is not None or self.recommends(action)

    def verdict(self, action: Action) -> Verdict:
        seat, forced = self.quick.view.seat, len(self.quick.actions) == 1
        if self.recommends(action):
            chance = _chance(value_in(self.quick, action))
            return Verdict(seat, forced, 0.0, 0.0, chance, chance)
        best, made = self.refined().actions[0], value_in(self.refined(), action)
        mistaken = made.loss >= LEAST_COST and made.loss > BEYOND_ERROR * made.loss_error
        cost, error = (made.loss, made.loss_error) if mistaken else (0.0, 0.0)
        motive = str(self.refined()._explanation.fault(action).motive) if mistaken else ""
        return Verdict(seat, forced, cost, error, _chance(best), _chance(made), motive)


def value_in(hint: Hint, action: Action) -> ActionValue:
    for valued in hint.actions:
        if valued.action == action:
            return valued
    raise InputError("That move is not legal now: {action}.", action=action)


def distinct(hint: Hint) -> list[ActionValue]:
    """Suits never matter, so of moves that differ only in suit the first stands for all."""
    moves: dict[tuple[object, ...], ActionValue] = {}
    for valued in hint.actions:
        moves.setdefault(suitless(valued.action), valued)
    return list(moves.values())


def suitless(action: Action) -> tuple[str, int | None, int | None]:
    """The kind, the rank given up, and the slot or else the rank taken."""
    kind = f"{action.kind} {action.extra}" if action.extra else str(action.kind)
    return (
        kind,
        action.card.rank if action.card else None,
        action.take.rank if action.take else action.slot,
    )


def _chance(valued: ActionValue) -> float:
    return valued.win_deal if valued.win_game is None else valued.win_game
