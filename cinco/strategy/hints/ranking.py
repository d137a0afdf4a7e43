"""Hints: every legal action in order, with the one to recommend first.

`hint` works in three steps:

1. It estimates each move (see `search.estimates`): at once, and again with play-outs if asked to.
2. It picks the move to *star*, by the rules of `pick_star`. That is nearly always the one with the
   greatest equity, but it need not be, and no figure is altered to make it look so.
3. It lists the star first and the other moves by equity, each with what it gives up against the
   star. That loss is negative for a move that came out ahead of it.

A move's *equity* is its expected points in this deal or, given a score, its chance of winning the
game put on the scale of points.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import seed_number, whole_number
from cinco.game.view import View, on_turn
from cinco.strategy.arena.equity import Chances, stakes_at
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.explanation import Explanation, Standing
from cinco.strategy.players.values import FOR_THE_DEAL, Utilities
from cinco.strategy.search.estimates import (
    BEYOND_ERROR,
    LEAST_COST,
    MIXED_FROM,
    Estimates,
    blank_estimates,
    instant_estimates,
    refine,
)
from cinco.strategy.search.knowledge import knowledge_of
from cinco.strategy.search.rollouts import play_outs
from cinco.strategy.search.tricks import tricks_among

REFINED = 2500  # the play-outs of each move that the board asks for
MAX_ROLLOUTS = 10**7
QUICK_ROLLOUTS = 256  # make the instant hint of rules that have no value network
TIE = 0.02  # points: moves that are closer than this are level
_QUICK_WORLDS = 250
_SURE_ENOUGH = 1.28  # standard errors: nine times in ten

Flags = NDArray[np.bool_]  # one for each move


def hint(
    view: View,
    rollouts: int = 0,
    seed: int = 0,
    score: tuple[int, int] | None = None,
    target: int = 15,
) -> Hint:
    """Value every legal action of a view, and put first the one that the board's guide stars.

    Args:
        view: What the player on turn has seen.
        rollouts: How many times to play each move out, up to 10 million. With 0 the answer is
            instant; the modes and house rules then take a few play-outs all the same.
        seed: Fixes the luck of the play-outs.
        score: The points of seats 0 and 1. With it, moves are ranked by the chance of winning the
            game, and not by the points of this deal.
        target: The points that win the game, 15 or 45.

    Raises:
        ValueError: It is not this seat's turn, an argument is out of range, or the score says that
            the game is over.

    Example:
        >>> import cinco
        >>> view = cinco.Position.parse("hand 1 4 / up 7").view()
        >>> best = cinco.hint(view).actions[0]
        >>> str(best.action), best.value
        ('call', 2.0)
    """
    view = on_turn(view)
    seed = seed_number(seed)
    rollouts = whole_number("The number of rollouts", rollouts, 0, MAX_ROLLOUTS)
    game_chances = None
    utilities = FOR_THE_DEAL
    if score is not None:
        game_chances, utilities = stakes_at(view.rules, view.seat, score, target)

    estimates, tricks, star = _estimate_and_star(view, utilities, rollouts, seed)

    actions = []
    standings = {}
    for move in _in_order(estimates, star):
        standing = _standing_of(move, star, estimates)
        for action in estimates.moves[move]:
            standings[action] = standing
    explanation = Explanation(view, estimates, standings, tricks, refined=rollouts > 0)
    for action, standing in standings.items():
        actions.append(ActionValue.of(action, standing, estimates, game_chances, explanation))
    return Hint(tuple(actions), estimates.rival_five, estimates.coarse, rollouts, view)


def _estimate_and_star(
    view: View, utilities: Utilities, rollouts: int, seed: int
) -> tuple[Estimates, Flags, int]:
    """Return the figures, which moves are tricks, and the move to star.

    A refined hint works the instant one out first, so that it can keep the same star.
    """
    knowledge = knowledge_of(view.rules)
    if knowledge.value_network:
        prior = instant_estimates(view, knowledge, utilities, played_out=rollouts > 0)
        instant = prior
        instant_rollouts = 0
    else:
        prior = blank_estimates(view, knowledge.policy, utilities)
        instant_rollouts = min(rollouts or QUICK_ROLLOUTS, QUICK_ROLLOUTS)
        quick = play_outs(view, prior.acts, knowledge.policy, instant_rollouts, seed, _QUICK_WORLDS)
        instant = refine(prior, quick)
    tricks = tricks_among(instant, view, knowledge)
    star = pick_star(instant, tricks)
    if rollouts <= instant_rollouts:
        return instant, tricks, star

    refined = refine(prior, play_outs(view, prior.acts, knowledge.policy, rollouts, seed))
    tricks = tricks_among(refined, view, knowledge)
    return refined, tricks, pick_star(refined, tricks, starred_before=star)


def pick_star(estimates: Estimates, tricks: Flags, starred_before: int | None = None) -> int:
    """Return the index of the move to recommend. It has the greatest equity, but for three rules.

    1. A trick is never starred.
    2. A move that was `starred_before` keeps the star, unless another is better beyond error. So
       the star does not jump by chance when a hint is refined.
    3. A sure win, such as a call, takes the star from a move that is only level with it.
    """
    equities = np.where(tricks, -np.inf, estimates.equities)
    star = int(np.argmax(equities))

    if starred_before is not None and not tricks[starred_before]:
        leads = equities - equities[starred_before]
        surely_better = leads > BEYOND_ERROR * estimates.gap_errors[starred_before]
        star = _best_among(surely_better, equities) if surely_better.any() else starred_before

    sure_wins = (estimates.spread == 0) & (estimates.values > 0)
    if sure_wins.any():
        sure_win = _best_among(sure_wins, equities)
        doubt = BEYOND_ERROR * estimates.gap_errors[sure_win, star]
        if equities[star] - equities[sure_win] <= np.clip(doubt, TIE, LEAST_COST / 2):
            star = sure_win
    return star


def _best_among(candidates: Flags, equities: Chances) -> int:
    return int(np.argmax(np.where(candidates, equities, -np.inf)))


def _in_order(estimates: Estimates, star: int) -> list[int]:
    """Return the moves' indexes: the star, and then the others from the greatest equity down."""
    by_equity = np.argsort(-estimates.equities, kind="stable").tolist()
    return [star, *(move for move in by_equity if move != star)]


def _standing_of(move: int, star: int, estimates: Estimates) -> Standing:
    """Return what a move gives up against the star, and whether that is too little to matter."""
    loss = float(estimates.equities[star] - estimates.equities[move])
    error = float(estimates.gap_errors[star, move])
    surely_small = loss + _SURE_ENOUGH * error < LEAST_COST
    # That El Cuervo mixes a move in is evidence too, since he mixes only what he holds to be level.
    mixed_and_small = estimates.mix[move] >= MIXED_FROM and loss < LEAST_COST / 2
    return Standing(move, loss, error, bool(loss < TIE or surely_small or mixed_and_small))
