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

from functools import partial

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import seed_number, whole_number
from cinco.game.actions import Action
from cinco.game.view import View, on_turn
from cinco.strategy.arena.equity import Chances, stakes_at
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.explanation import Explanation
from cinco.strategy.hints.verdicts import Standing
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
from cinco.strategy.search.knowledge import Knowledge, knowledge_of
from cinco.strategy.search.racing import STAGES, race
from cinco.strategy.search.rollouts import play_outs
from cinco.strategy.search.tricks import tricks_among

REFINED = sum(STAGES)  # the most play-outs that the board's refined hint gives a move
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
    game_chances, utilities = _stakes_of(view, score, target)
    knowledge = knowledge_of(view.rules)

    # A refined hint works the instant one out first, so that it can keep the same star.
    prior, estimates = _prior_and_instant(view, knowledge, utilities, rollouts, seed)
    pick = partial(_pick_sound_star, view, knowledge)
    star = pick(estimates)
    instant_rollouts = 0 if knowledge.value_network else QUICK_ROLLOUTS
    if rollouts > instant_rollouts:
        estimates = refine(prior, play_outs(view, prior.acts, knowledge.policy, rollouts, seed))
        star = pick(estimates, starred_before=star)
    return _answer(view, knowledge, estimates, star, game_chances, rollouts, refined=rollouts > 0)


def raced_hint(
    view: View, score: tuple[int, int] | None, target: int, about: Action | None = None
) -> Hint:
    """Return a hint that is refined by only as many play-outs as its verdicts need.

    Each move gets at most REFINED (see `search.racing`). Given an action to be `about`, the
    play-outs stop as soon as the verdict on that one is known. If the instant hint shows it as
    good there are none, and the hint's `rollouts` is 0.
    """
    view = on_turn(view)
    game_chances, utilities = _stakes_of(view, score, target)
    knowledge = knowledge_of(view.rules)
    prior, instant = _prior_and_instant(view, knowledge, utilities, REFINED, seed=0)
    star = _pick_sound_star(view, knowledge, instant)
    move = next((move for move, alike in enumerate(prior.moves) if about in alike), None)
    if move is not None and _standing_of(move, star, instant).about_as_good:
        return _answer(view, knowledge, instant, star, game_chances, 0, refined=False)

    pick = partial(_pick_sound_star, view, knowledge, starred_before=star)
    raced, star = race(view, knowledge, prior, instant, pick, move)
    return _answer(view, knowledge, raced, star, game_chances, REFINED, refined=about is None)


def _stakes_of(
    view: View, score: tuple[int, int] | None, target: int
) -> tuple[Chances | None, Utilities]:
    """Return each result's chance of winning the game, if there is a score, and its utility."""
    if score is None:
        return None, FOR_THE_DEAL
    return stakes_at(view.rules, view.seat, score, target)


def _prior_and_instant(
    view: View, knowledge: Knowledge, utilities: Utilities, rollouts: int, seed: int
) -> tuple[Estimates, Estimates]:
    """Return the figures that play-outs are averaged with, and those of the instant hint."""
    if knowledge.value_network:
        prior = instant_estimates(view, knowledge, utilities, played_out=rollouts > 0)
        if not prior.misses_range:
            return prior, prior
    else:
        prior = blank_estimates(view, knowledge.policy, utilities)
    count = min(rollouts or QUICK_ROLLOUTS, QUICK_ROLLOUTS)
    quick = play_outs(view, prior.acts, knowledge.policy, count, seed, _QUICK_WORLDS)
    return prior, refine(prior, quick)


def _pick_sound_star(
    view: View, knowledge: Knowledge, estimates: Estimates, starred_before: int | None = None
) -> int:
    tricks = tricks_among(estimates, view, knowledge)
    return pick_star(estimates, tricks, starred_before)


def _answer(
    view: View,
    knowledge: Knowledge,
    estimates: Estimates,
    star: int,
    game_chances: Chances | None,
    rollouts: int,
    refined: bool,
) -> Hint:
    """Return the hint that lists a view's actions by these figures, with the star first."""
    standings = {}
    for move in _in_order(estimates, star):
        standing = _standing_of(move, star, estimates)
        for action in estimates.moves[move]:
            standings[action] = standing
    tricks = tricks_among(estimates, view, knowledge)
    explanation = Explanation(view, estimates, standings, tricks, game_chances, refined)
    actions = [
        ActionValue.of(action, standing, estimates, explanation)
        for action, standing in standings.items()
    ]
    return Hint(tuple(actions), estimates.rival_five, estimates.coarse, rollouts, view)


def pick_star(estimates: Estimates, tricks: Flags, starred_before: int | None = None) -> int:
    """Return the index of the move to recommend. It has the greatest equity, but for three rules.

    1. A trick, which wins only while El Cuervo misreads it (see `search.tricks`), is never starred.
    2. A move that was `starred_before` keeps the star, unless another is better beyond error. So
       the star does not jump by chance when a hint is refined.
    3. A sure win, such as a call, takes the star from a move that leads it by no more than 0.02
       points, or by up to 0.05 if that is within error.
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
