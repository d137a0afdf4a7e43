"""Hints: what each action is worth, how sure that is, and why the best one is best."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cinco.core.checks import seed_number, whole_number
from cinco.game.actions import Action
from cinco.game.scenes import READER, action_name, number, paper, percent, say
from cinco.game.view import View, on_turn
from cinco.strategy.equity import Chances, stakes_at
from cinco.strategy.estimates import Estimates, estimate, knowledge_of
from cinco.strategy.play import POINTS
from cinco.strategy.reasons import reason_for
from cinco.strategy.values import FOR_THE_DEAL

REFINED = 2500  # play-outs an action that the table asks for
MAX_ROLLOUTS = 10**7
LEAST_COST = 0.1  # points: a move that gives up less is as good, to the guide and to the coach
_SURE_ENOUGH = 1.28  # standard errors: nine times in ten
_WINS = POINTS > 0


class ActionValue(NamedTuple):
    action: Action
    value: float  # the mover's expected points less the rival's, in this deal
    error: float  # its standard error
    samples: int  # play-outs: of the table's row, or of this very view once refined
    chances: tuple[float, ...]  # of each of the engine's RESULTS, the worst first
    win_deal: float
    win_game: float | None  # given a score
    mix: float  # how often El Cuervo plays this, or an action that he holds to be the same
    loss: float  # against the first action, in points; given a score, in points' worth of the game
    loss_error: float
    about_as_good: bool  # as the first action: its loss is known to be under LEAST_COST


@dataclass(frozen=True)
class Hint:
    actions: tuple[ActionValue, ...]  # best first
    rival_five: float  # the chance that the rival's hand sums to 5 now
    coarse: bool  # the situation is rare, so a coarser row of the table was read
    rollouts: int
    view: View = field(repr=False)

    def why(self, language: str = "en") -> str:
        """One sentence about the best action."""
        return reason_for(self.view, self.actions[0].action, self.rival_five).told(language)

    def _repr_html_(self) -> str:
        rows = [_cells(value, not n) for n, value in enumerate(self.actions)]
        headings = [say(f"hint.{column}") for column in rows[0]]
        return paper(
            self.why(READER.language),
            say("hint.about_as_good"),
            say("hint.rival_five", chance=percent(self.rival_five)),
            *[say("hint.coarse")] * self.coarse,
            table=[headings, *(row.values() for row in rows)],
        )


def _cells(value: ActionValue, first: bool) -> dict[str, str]:
    chances = {"win_deal": value.win_deal, "win_game": value.win_game, "mix": value.mix}
    return {
        "move": action_name(value.action) + (" ★" if first else " ≈" * value.about_as_good),
        "value": f"{number(value.value, 2, sign=True)} ± {number(value.error, 2)}",
        **{name: percent(chance, 1) for name, chance in chances.items() if chance is not None},
    }


def hint(
    view: View,
    rollouts: int = 0,
    seed: int = 0,
    score: tuple[int, int] | None = None,
    target: int = 15,
) -> Hint:
    """Every legal action, best first: from the tables, refined by `rollouts` play-outs an action.

    The other modes have no tables, so their hints take a few play-outs even when asked for none.
    Given the score (seat 0, seat 1), the best is the likeliest to win a game to `target`.
    """
    view, seed = on_turn(view), seed_number(seed)
    rollouts = whole_number("The number of rollouts", rollouts, 0, MAX_ROLLOUTS)
    games, worths = None, FOR_THE_DEAL
    if score is not None:
        games, worths = stakes_at(view.rules, view.seat, score, target)
    e = estimate(view, knowledge_of(view.rules), worths, rollouts, seed)
    actions = _rank(e, games, POINTS if games is None else worths)
    return Hint(actions, e.rival_five, e.coarse, rollouts, view)


def _rank(e: Estimates, games: Chances | None, worths: Chances) -> tuple[ActionValue, ...]:
    worth = e.chances @ worths
    order = np.argsort(-worth, kind="stable").tolist()
    losses, loss_errors = worth[order[0]] - worth, e.loss_errors.copy()
    loss_errors[order[0]] = 0
    lines = list(
        zip(
            e.values.tolist(),
            e.errors.tolist(),
            e.samples.tolist(),
            map(tuple, e.chances.tolist()),
            (e.chances @ _WINS).clip(max=1).tolist(),
            [None] * len(e.moves) if games is None else (e.chances @ games).clip(max=1).tolist(),
            e.mix.tolist(),
            losses.tolist(),
            loss_errors.tolist(),
            (losses + _SURE_ENOUGH * loss_errors < LEAST_COST).tolist(),
            strict=True,
        )
    )
    return tuple(ActionValue(action, *lines[n]) for n in order for action in e.moves[n])
