"""Hints: what each action is worth, how sure that is, and why the best one is best."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cinco.core.checks import seed_number, whole_number
from cinco.engine.state import Act
from cinco.game.actions import Action
from cinco.game.modes.view import ModeView
from cinco.game.view import View, on_turn
from cinco.strategy.appraisal import POINTS
from cinco.strategy.choices import choice_of
from cinco.strategy.consulting import FOR_THE_DEAL
from cinco.strategy.equity import Chances, stakes_at
from cinco.strategy.estimates import Estimates, from_tables, knowledge_of
from cinco.strategy.minds import Mind
from cinco.strategy.modes.estimates import from_play_outs
from cinco.strategy.modes.reasons import reason_in_mode
from cinco.strategy.reasons import reason_for
from cinco.strategy.rollouts import LOW_DECK, play_outs

REFINED = 8000  # play-outs an action that the table asks for
MAX_ROLLOUTS = 10**7
_NEGLIGIBLE = 0.02  # points
_WINS = POINTS > 0


class ActionValue(NamedTuple):
    action: Action
    value: float  # the mover's expected points less the rival's, in this deal
    error: float  # its standard error
    samples: int  # play-outs: of the table's row, or of this very view once refined
    chances: tuple[float, ...]  # of the results -5, -2, -1, a tie, +1, +2 and +5
    win_deal: float
    win_game: float | None  # given a score
    mix: float  # how often El Cuervo plays this, or an action that he holds to be the same
    loss: float  # against the first action, in points; given a score, in points' worth of the game
    loss_error: float
    about_as_good: bool  # as the first action: the loss is tiny, or within two errors


@dataclass(frozen=True)
class Hint:
    actions: tuple[ActionValue, ...]  # best first
    rival_five: float  # the chance that the rival's hand sums to 5 now
    coarse: bool  # the situation is rare, so a coarser row of the table was read
    rollouts: int
    view: View = field(repr=False)

    def why(self, language: str = "en") -> str:
        """One sentence about the best action."""
        view, best = self.view, self.actions[0].action
        if isinstance(view, ModeView):
            return reason_in_mode(view, best, self.rival_five).told(language)
        return reason_for(view, best, self.rival_five).told(language)

    def _repr_html_(self) -> str:
        from cinco.strategy.drawing import hint_html

        return hint_html(self)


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
    games, worths = None, POINTS
    if score is not None:
        games, worths = stakes_at(view.rules, view.seat, score, target)
    if isinstance(view, ModeView):
        groups, e = from_play_outs(view, worths, rollouts, seed)
        return Hint(_valued(e, groups, games, worths), e.rival_five, False, rollouts, view)
    known = knowledge_of(view.rules)
    e = from_tables(view, known, FOR_THE_DEAL if score is None else worths)
    choices, groups = _grouped(view.legal_actions, e.trail.laid_slot, by_rank=False)
    if rollouts:
        if view.deck_size <= LOW_DECK:
            choices, groups = _grouped(view.legal_actions, e.trail.laid_slot, by_rank=True)
        acts = [Act(*group[0]._act) for group in groups]
        e = _refined(view, _lines_for(e, choices), acts, known.mind, worths, rollouts, seed)
    return Hint(_valued(e, groups, games, worths), e.rival_five, e.coarse, rollouts, view)


@lru_cache(maxsize=1024)
def _grouped(
    actions: tuple[Action, ...], laid_slot: int, by_rank: bool
) -> tuple[list[int], list[list[Action]]]:
    """Actions that are worth the same, the highest card first, and each group's choice."""
    groups: dict[tuple[int, int], list[Action]] = {}
    for action in sorted(actions, key=lambda action: -action._act[1]):
        rank = action.card.rank if by_rank and action.card else 0
        groups.setdefault((_choice(action._act, laid_slot), -rank), []).append(action)
    order = sorted(groups)
    return [choice for choice, _ in order], [groups[key] for key in order]


@lru_cache(maxsize=1024)
def _choice(act: tuple[int, int, int], laid_slot: int) -> int:
    return choice_of(Act(*act), laid_slot)


def _lines_for(e: Estimates, choices: list[int]) -> Estimates:
    lines = np.searchsorted(e.choices, choices)
    arrays = {name: a[lines] for name, a in vars(e).items() if isinstance(a, np.ndarray)}
    return replace(e, **arrays)  # type: ignore[arg-type]


def _refined(
    view: View, e: Estimates, acts: list[Act], mind: Mind, worths: Chances, count: int, seed: int
) -> Estimates:
    """Play-outs and tables, each weighted by its precision."""
    played = play_outs(view, e.trail, acts, mind, count, seed)
    sampling = played.errors(e.spread) ** 2
    # Where the tables are plainly further off than their error says, trust them that much less.
    doubt = np.maximum(e.errors**2, (played.chances @ POINTS - e.values) ** 2 - sampling)
    share = (doubt + 1e-12) / (doubt + sampling + 1e-12)
    chances = e.chances + share[:, None] * (played.chances - e.chances)
    paired = played.errors(e.spread, against=int(np.argmax(chances @ worths)))
    return replace(
        e,
        chances=chances,
        samples=np.full(len(acts), count),
        errors=np.sqrt(sampling * share),
        loss_errors=np.hypot(share * paired, (1 - share) * e.loss_errors),
        rival_five=played.rival_five,
    )


def _valued(
    e: Estimates, groups: list[list[Action]], games: Chances | None, worths: Chances
) -> tuple[ActionValue, ...]:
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
            [None] * len(groups) if games is None else (e.chances @ games).clip(max=1).tolist(),
            e.mix.tolist(),
            losses.tolist(),
            loss_errors.tolist(),
            (losses <= np.maximum(2 * loss_errors, _NEGLIGIBLE)).tolist(),
            strict=True,
        )
    )
    return tuple(ActionValue(action, *lines[n]) for n in order for action in groups[n])
