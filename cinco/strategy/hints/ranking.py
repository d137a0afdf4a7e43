"""Hints: what each action is worth, how sure that is, and why the best one is best."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cinco.core.checks import flag, seed_number, whole_number
from cinco.game.actions import Action, Kind
from cinco.game.scenes import READER, action_name, number, paper, percent, say
from cinco.game.view import View, on_turn
from cinco.strategy.arena.equity import Chances, stakes_at
from cinco.strategy.hints.explanation import Explanation, Hands, Standing
from cinco.strategy.hints.reasons import Motive
from cinco.strategy.players.values import FOR_THE_DEAL
from cinco.strategy.search.estimates import LEAST_COST, Estimates, estimate, knowledge_of

REFINED = 2500  # play-outs an action that the table asks for
MAX_ROLLOUTS = 10**7
_SURE_ENOUGH = 1.28  # standard errors: nine times in ten


class _Figures(NamedTuple):
    action: Action
    value: float  # the mover's expected points less the rival's, in this deal
    error: float  # its standard error
    samples: int  # play-outs: of the table's row, or of this very view once refined
    chances: tuple[float, ...]  # of each net result that the rules allow, the worst first
    win_deal: float
    win_game: float | None  # given a score
    mix: float  # how often El Cuervo plays this, or an action that he holds to be the same
    loss: float  # against the first action, in points; given a score, in points' worth of the game
    loss_error: float
    about_as_good: bool  # as the first action: its loss is known to be under LEAST_COST


class ActionValue(_Figures):
    """An action's figures, and what is worked out only for whoever asks."""

    explanation: Explanation

    @property
    def motive(self) -> Motive:
        """The theme of what speaks for it."""
        return self.explanation.merit(self.action).motive

    @property
    def reply(self) -> dict[Kind, float]:
        """The rival's next action, the likeliest first. Empty if this one ends the deal."""
        return dict(self.explanation.outlook(self.action).reply)

    @property
    def exploits(self) -> bool:
        """It scores well only because El Cuervo answers it badly."""
        return self.explanation.exploits(self.action)


@dataclass(frozen=True)
class Hint:
    actions: tuple[ActionValue, ...]  # best first
    rival_five: float  # the chance that the rival's hand sums to 5 now
    coarse: bool  # the situation is rare, so a coarser row of the table was read
    rollouts: int
    view: View = field(repr=False)

    @property
    def rival_hands(self) -> Hands:
        """Ranks and their chance, the likeliest first. 6 stands for any card above 5."""
        return self.explanation.rival_hands

    @property
    def for_other_rules(self) -> bool:
        """El Cuervo has not learned these house rules, and the advice rests on his play."""
        return self.explanation.for_other_rules

    def why(self, language: str = "en", action: Action | None = None) -> str:
        """Why the first action is best; or why another is worse, or as good."""
        return self.explanation.why(language, action)

    def remarks(self, language: str = "en") -> dict[str, str]:
        """Any sentences on the "mix" to play, a "trick", the "rule" of thumb, "other_rules"."""
        return self.explanation.remarks(language)

    @property
    def explanation(self) -> Explanation:
        return self.actions[0].explanation

    def _repr_html_(self) -> str:
        rows = [_cells(value, not n) for n, value in enumerate(self.actions)]
        headings = [say(f"hint.{column}") for column in rows[0]]
        return paper(
            self.why(READER.language),
            *self.remarks(READER.language).values(),
            say("hint.about_as_good"),
            say("hint.rival_five", chance=percent(self.rival_five)),
            *[say("hint.coarse")] * self.coarse,
            table=[headings, *(row.values() for row in rows)],
        )


def _cells(value: ActionValue, first: bool) -> dict[str, str]:
    mark = " ★" if first else " ?!" if value.exploits else " ≈" * value.about_as_good
    chances = {"win_deal": value.win_deal, "win_game": value.win_game, "mix": value.mix}
    return {
        "move": action_name(value.action) + mark,
        "value": f"{number(value.value, 2, sign=True)} ± {number(value.error, 2)}",
        **{name: percent(chance, 1) for name, chance in chances.items() if chance is not None},
    }


def hint(
    view: View,
    rollouts: int = 0,
    seed: int = 0,
    score: tuple[int, int] | None = None,
    target: int = 15,
    sound: bool = False,
) -> Hint:
    """Every legal action, best first: from the tables, refined by `rollouts` play-outs an action.

    The other modes and house rules have no tables, so they always take a few play-outs.
    Given the score (seat 0, seat 1), the best is the likeliest to win a game to `target`.
    With `sound`, as in Tutorial, the first is the best of those that are no trick.
    """
    view, seed = on_turn(view), seed_number(seed)
    rollouts = whole_number("The number of rollouts", rollouts, 0, MAX_ROLLOUTS)
    games, utilities = None, FOR_THE_DEAL
    if score is not None:
        games, utilities = stakes_at(view.rules, view.seat, score, target)
    e = estimate(view, knowledge_of(view.rules), utilities, rollouts, seed, flag("sound", sound))
    ranked = _rank(e, games, e.points if games is None else utilities)
    standings = {v.action: Standing(n, v.loss, v.loss_error, v.about_as_good) for n, v in ranked}
    explanation = Explanation(view, e, standings, refined=rollouts > 0)
    for _, valued in ranked:
        valued.explanation = explanation
    return Hint(tuple(valued for _, valued in ranked), e.rival_five, e.coarse, rollouts, view)


def _rank(e: Estimates, games: Chances | None, utilities: Chances) -> list[tuple[int, ActionValue]]:
    """Each action with its line in the estimates."""
    worth, best = e.chances @ utilities, e.best(utilities)
    order = sorted(range(len(worth)), key=lambda n: (n != best, -worth[n]))
    losses, loss_errors = worth[best] - worth, e.loss_errors.copy()
    loss_errors[best] = 0
    lines = list(
        zip(
            e.values.tolist(),
            e.errors.tolist(),
            e.samples.tolist(),
            map(tuple, e.chances.tolist()),
            (e.chances @ (e.points > 0)).clip(max=1).tolist(),
            [None] * len(e.moves) if games is None else (e.chances @ games).clip(max=1).tolist(),
            e.mix.tolist(),
            losses.tolist(),
            loss_errors.tolist(),
            (losses + _SURE_ENOUGH * loss_errors < LEAST_COST).tolist(),
            strict=True,
        )
    )
    return [(n, ActionValue(action, *lines[n])) for n in order for action in e.moves[n]]
