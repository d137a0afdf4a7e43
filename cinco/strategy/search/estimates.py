"""The figures behind a hint: for each move, the chance of each result of the deal.

`instant_estimates` answers in milliseconds, in two stages:

1. The value network gives each move's chances, from what the seat sees.
2. The critic gives each move's mean points, averaged over the hands that the rival may hold. It
   knows the mean better, so the chances are *tilted* until their mean is mostly the critic's.
   Only `own_turn` has a critic.

For a position without its history, both stages are averaged over the histories that may have led to
it. How much those disagree is part of its error.

`refine` then averages those with play-outs, each weighted by its precision. Rules that have no
value network begin from `blank_estimates`, so their figures are the play-outs' alone.

Nothing alters an estimate afterwards: which move gets the star is decided apart, in
`hints.ranking`.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import kernel
from cinco.engine.state import CALL, Act
from cinco.game.view import View
from cinco.strategy.features.choices import ALL_CHOICES, Decision, choice_of, decision_in
from cinco.strategy.features.situations import FULL, situation_keys
from cinco.strategy.players.network import Floats, Network
from cinco.strategy.players.play import OUTCOMES, POINTS, decision_at
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.values import (
    FOR_THE_DEAL,
    Prediction,
    Utilities,
    evaluate,
    new_prediction,
)
from cinco.strategy.search.action_table import ARRANGED, COMMON, RARE, ActionTable
from cinco.strategy.search.beliefs import Particles, world_at
from cinco.strategy.search.critic import mean_points
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.knowledge import Knowledge, belief_in, knowledge_of
from cinco.strategy.search.moves import Moves, acts_of, mix_of, moves_in
from cinco.strategy.search.rollouts import PlayOuts, points_of

Numbers = NDArray[Any]

BEYOND_ERROR = 2  # standard errors: a gap wider than this is not put down to chance
LEAST_COST = 0.1  # points: a move that gives up less is as good, to the guide and to the coach
MIXED_FROM = 0.05  # El Cuervo himself plays such a move now and then
UNLIKELY = 0.01  # a move that he plays less often has been learned from fewer play-outs
CRITICS_SHARE = 0.85  # of a move's mean; the rest is the value network's

_NEARLY_ALL = POINTS.max() - 0.01  # no estimate claims to be certain
_LEAST_VARIANCE = 0.25  # the value network is never as sure as it may seem
_USUAL_SPREAD = 0.4  # of a deal's result, as a share of the best result, if nothing says otherwise
_HISTORIES = 300  # over which a position's figures are averaged
_USUAL_HISTORY_SHARE = 0.1  # of the spread, where no value network can measure it
_TINY = 1e-12  # keeps a quotient of two zeros from being undefined
_TILT_STEPS = 60
_LONGEST_TILT_STEP = 0.4


@dataclass(frozen=True)
class Estimates:
    """The figures for a view. Each array has a line for each of the `moves`."""

    moves: Moves
    points: Numbers  # what each result is worth in this deal, the worst first
    utilities: Utilities  # what each is worth to the player: its points, unless there is a score
    mix: Numbers  # how often El Cuervo plays the move
    chances: Numbers  # of each result
    samples: Numbers  # play-outs of this view or, if instant, of situations like it in the table
    spread: Numbers  # the standard deviation of the move's points; 0 if its result is certain
    errors: Numbers  # the standard error of its value
    history_spread: Numbers  # how far a position's untold history may move that value, or 0
    gap_errors: Numbers  # by two moves: the standard error of the gap between their equities
    hands: Numbers  # a sample of those that the rival may hold
    rival_five: float = 0.0
    kind_of_view: int = COMMON
    coarse: bool = False  # the action table has no row of full detail for the view
    misses_range: bool = False  # the networks were told no history, so only play-outs can read him

    @property
    def values(self) -> Numbers:
        """Each move's expected net points in this deal."""
        return self.chances @ self.points

    @property
    def equities(self) -> Numbers:
        """Each move's expected utility, by which moves are ranked."""
        return self.chances @ self.utilities

    @property
    def total_errors(self) -> Numbers:
        """Each move's error, with that of not knowing the history."""
        return np.hypot(self.errors, self.history_spread)

    @property
    def acts(self) -> list[Act]:
        """The action that stands for each move, in the form that kernels take."""
        return acts_of(self.moves)


def instant_estimates(
    view: View, knowledge: Knowledge, utilities: Utilities = FOR_THE_DEAL, played_out: bool = False
) -> Estimates:
    """Return the networks' figures for a view. `knowledge` must have a value network.

    With `played_out`, the actions are grouped as finely as the play-outs that will follow need.
    """
    assert knowledge.value_network and knowledge.action_table
    decision = decision_in(view)
    moves = moves_in(view, decision, played_out)
    choices = np.array([choice_of(act, decision) for act in acts_of(moves)])
    belief = belief_in(view, knowledge, 1)

    prediction = new_prediction()
    sure = evaluate(knowledge.value_network, knowledge.policy, decision, prediction, utilities)
    uncertain = ((sure >> choices) & 1) == 0
    chances = prediction.chances[choices].astype(float)
    mix = prediction.mix[choices].astype(float)

    dealt = bool(view.cuts)
    worlds = belief
    if belief.has_borrowed_histories:
        worlds = belief.thin_to(_HISTORIES)
        mixes, chances_by_history = _predict_in_each(worlds, knowledge, utilities)
        mix = mixes[:, choices].mean(axis=0, dtype=float)
        chances = chances_by_history[:, choices].mean(axis=0, dtype=float)

    means = chances @ POINTS
    if knowledge.critic and (dealt or belief.has_borrowed_histories):  # it needs a history
        critics_means = mean_points(knowledge.critic, worlds)[choices]
        means += CRITICS_SHARE * (critics_means - means)
    chances[uncertain] = _tilt(chances, means)[uncertain]

    # How far off such figures are was measured against play-outs, as a share of their spread.
    table = knowledge.action_table
    row, coarse = _row_for(decision, table)
    kind_of_view = ARRANGED
    if dealt:
        kind_of_view = RARE if coarse else COMMON
    unlikely = (mix < UNLIKELY).astype(int)
    value_shares, gap_shares = table.model_error[:, kind_of_view, unlikely]
    utilities = utilities if len(utilities) else POINTS
    spread = np.where(uncertain, _spread_of(chances, POINTS), 0)
    stakes = np.where(uncertain, _spread_of(chances, utilities), 0)
    gap_errors = np.maximum.outer(gap_shares, gap_shares) * np.maximum.outer(stakes, stakes)
    np.fill_diagonal(gap_errors, 0)

    misses_range = not dealt and not belief.has_borrowed_histories and evidence_in(view).has_past
    history_spread = _USUAL_HISTORY_SHARE * spread if misses_range else np.zeros(len(moves))
    if belief.has_borrowed_histories:
        history_spread = (chances_by_history[:, choices] @ POINTS).std(axis=0)

    return Estimates(
        moves=moves,
        points=POINTS,
        utilities=utilities,
        mix=mix,
        chances=chances,
        samples=table.samples[table.cells[row, choices]],
        spread=spread,
        errors=value_shares * spread,
        history_spread=history_spread,
        gap_errors=gap_errors,
        hands=belief.hands,
        rival_five=belief.rival_five,
        kind_of_view=kind_of_view,
        coarse=coarse,
        misses_range=misses_range,
    )


def _predict_in_each(
    worlds: Particles, knowledge: Knowledge, utilities: Utilities
) -> tuple[Floats, Floats]:
    """Return El Cuervo's mix and the value network's chances, in each of some worlds."""
    assert knowledge.value_network
    mixes = np.zeros((len(worlds.rows), ALL_CHOICES), np.float32)
    chances = np.zeros((len(worlds.rows), ALL_CHOICES, OUTCOMES), np.float32)
    _evaluate_each(mixes, chances, worlds, knowledge.value_network, knowledge.policy, utilities)
    return mixes, chances


@kernel
def _evaluate_each(
    mixes: Floats,
    chances: Floats,
    worlds: Particles,
    network: Network,
    policy: Policy,
    utilities: Utilities,
) -> None:
    for index in range(len(worlds.rows)):
        decision = decision_at(world_at(worlds, index))
        evaluate(network, policy, decision, Prediction(mixes[index], chances[index]), utilities)


def _row_for(decision: Decision, table: ActionTable) -> tuple[int, bool]:
    """Return the finest row that has all of a decision's choices, and whether it is coarse."""
    for level, key in enumerate(situation_keys(decision.sight, decision.memory)):
        row = table.rows.get(key, -1)
        if not decision.legal & ~int(table.legal[row]):
            return row, level != FULL
    return row, True


def _spread_of(chances: Numbers, worth: Utilities) -> Numbers:
    """Return the standard deviation of each move's result, on the scale of `worth`."""
    variance = chances @ worth**2 - (chances @ worth) ** 2
    return np.asarray(np.sqrt(variance + _LEAST_VARIANCE))


def _tilt(chances: Numbers, means: Numbers) -> Numbers:
    """Return the nearest chances that have the given mean points.

    This is exponential tilting: each result's chance is multiplied by exp(t * points), with the
    `t` of each move found by Newton's method.
    """
    means = means.clip(-_NEARLY_ALL, _NEARLY_ALL)
    chances = chances + 1e-6  # a chance of 0 could never grow
    chances /= chances.sum(axis=1, keepdims=True)
    for _ in range(_TILT_STEPS):
        values = chances @ POINTS
        if abs(means - values).max() < 1e-7:
            break
        deviations = POINTS - values[:, None]
        variances = (chances * deviations**2).sum(axis=1)
        steps = (means - values) / (variances + _TINY)
        steps = steps.clip(-_LONGEST_TILT_STEP, _LONGEST_TILT_STEP)
        chances *= np.exp(steps[:, None] * deviations)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def blank_estimates(view: View, policy: Policy, utilities: Utilities = FOR_THE_DEAL) -> Estimates:
    """Return a view's moves and El Cuervo's mix of them, with every chance left to `refine`."""
    decision = decision_in(view)
    moves = moves_in(view, decision, played_out=True)
    points = points_of(view.rules)
    calls = np.array([act.kind == CALL for act in acts_of(moves)])
    spread = np.where(calls, 0, _USUAL_SPREAD * points.max())
    belief = belief_in(view, knowledge_of(view.rules), 1)
    history_share = _USUAL_HISTORY_SHARE if evidence_in(view).has_past else 0
    return Estimates(
        moves=moves,
        points=points,
        utilities=utilities if len(utilities) else points,
        mix=mix_of(view, decision, moves, policy),
        chances=np.zeros((len(moves), len(points))),
        samples=np.zeros(len(moves), int),
        spread=spread,
        errors=np.zeros(len(moves)),
        history_spread=history_share * spread,
        gap_errors=np.zeros((len(moves), len(moves))),
        hands=belief.hands,
        rival_five=belief.rival_five,
    )


def refine(prior: Estimates, played: PlayOuts) -> Estimates:
    """Return the average of earlier figures and play-outs of the same moves, by their precision."""
    sampling_variance = played.errors(prior.spread) ** 2
    share = np.ones(len(prior.moves))  # the play-outs' weight in the average
    if prior.chances.any():
        # Where the prior is plainly further off than its error says, it is trusted that much less.
        disagreement = (played.chances @ prior.points - prior.values) ** 2 - sampling_variance
        prior_variance = np.maximum(prior.errors**2, disagreement) + _TINY
        share = prior_variance / (prior_variance + sampling_variance)

    moves = range(len(prior.moves))
    played_gaps = np.array([played.errors(prior.spread, move, prior.utilities) for move in moves])
    # A certain move takes the play-outs whole, so the other move of a pair sets the pair's weight.
    pair_share = np.minimum.outer(share, share)
    gap_errors = np.hypot(pair_share * played_gaps, (1 - pair_share) * prior.gap_errors)
    np.fill_diagonal(gap_errors, 0)

    # A few play-outs come with small beliefs, which read the rival worse than the first did.
    reading = played if len(played.hands) > 2 * len(prior.hands) else prior
    return replace(
        prior,
        chances=prior.chances + share[:, None] * (played.chances - prior.chances),
        samples=np.full(len(prior.moves), played.results.shape[1]),
        errors=np.sqrt(share * sampling_variance),
        gap_errors=gap_errors,
        hands=reading.hands,
        rival_five=reading.rival_five,
    )
