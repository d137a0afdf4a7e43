"""Play-outs in stages, which stop as soon as more of them would change no verdict.

This is a *race* (Maron and Moore 1994), and what GNU Backgammon's rollouts do with moves that are
several standard errors behind. After each stage, a move goes on only while either of two questions
is open: whether it is a mistake, and whether it should take the star. Most moves are plainly out of
it after the first stage.

A move that is dropped keeps the figures that it had then, with their wider errors.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cinco.core.streams import random_bits_at, stream_key
from cinco.game.view import View
from cinco.strategy.search.beliefs import Particles, possible_worlds
from cinco.strategy.search.estimates import LEAST_COST, Estimates, Numbers, refine
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.knowledge import Knowledge, belief_in
from cinco.strategy.search.rollouts import PlayOuts, play_batch, points_of, worlds_for

STAGES = (100, 150, 250, 350, 450, 550, 650)  # the play-outs that each adds to a move
_PLAINLY = 2.5  # standard errors: more than a verdict needs, since the race looks many times
_LIKELY = 1.3  # standard errors: nine times in ten
# Even all the stages leave an error of about 0.07 points, which barely tells a loss under this from
# LEAST_COST. So a race for one verdict does not look for smaller ones.
_PLAIN_COST = 0.25
_GOLDEN_RATIO = (1 + 5**0.5) / 2

Flags = NDArray[np.bool_]  # one for each move
Indexes = NDArray[np.intp]


def race(
    view: View,
    knowledge: Knowledge,
    prior: Estimates,
    instant: Estimates,
    pick_star: Callable[[Estimates], int],
    about: int | None = None,
) -> tuple[Estimates, int]:
    """Return the figures after as many stages of play-outs as each move needs, and their star.

    Args:
        view: What the player on turn has seen.
        knowledge: That of the view's rules.
        prior: The figures with which the play-outs are averaged.
        instant: The figures of the instant hint, which stand for a move that is never played out.
        pick_star: Gives the move that some figures recommend.
        about: The one move whose verdict is wanted, or None for all of them.
    """
    judged = np.ones(len(prior.moves), bool)
    margin = LEAST_COST
    if about is not None:
        margin = _PLAIN_COST
        judged = np.arange(len(prior.moves)) == about
    track = _Track(view, knowledge, prior)
    estimates = instant
    star = pick_star(estimates)
    was_played_out = not knowledge.value_network
    if was_played_out and about is not None and _is_plain_mistake(instant, star)[about]:
        return instant, star
    # The networks can be further off than they say, so every judged move gets at least one stage.
    running = judged | _may_lead(estimates, star, margin)

    for stage in range(len(STAGES)):
        if was_played_out and sum(STAGES[: stage + 1]) < instant.samples[star]:
            continue  # the instant hint had more play-outs than this
        running[star] = True
        moves = np.flatnonzero(running)
        latest = refine(_among(prior, moves), track.play(moves, stage))
        estimates = _update(estimates, moves, latest)
        star = pick_star(estimates)
        is_mistake = _is_plain_mistake(estimates, star)
        if about is not None and is_mistake[about]:
            break  # a better star would only make it worse
        in_doubt = judged & ~is_mistake & _may_lose(estimates, star, margin)
        running = in_doubt | _may_lead(estimates, star, margin)
        if not running.any():
            break
    return estimates, star


class _Track:
    """The play-outs of a race so far. In each stage, all moves get the same worlds and luck."""

    def __init__(self, view: View, knowledge: Knowledge, prior: Estimates) -> None:
        self._knowledge = knowledge
        self._evidence = evidence_in(view)
        self._points = points_of(view.rules)
        self._acts = prior.acts
        self._beliefs = [belief_in(view, knowledge, 1)]  # one for each stage
        self._results: list[list[NDArray[np.int8]]] = [[] for _ in self._acts]  # by move and stage

    def play(self, moves: Indexes, last_stage: int) -> PlayOuts:
        """Play these moves out to the end of a stage, and return all of their play-outs."""
        for stage in range(last_stage + 1):
            behind = [move for move in moves if len(self._results[move]) == stage]
            if behind:
                self._play_stage(behind, stage)
        net_points = np.array([np.concatenate(self._results[move]) for move in moves])
        return PlayOuts.of(net_points, self._points, self._beliefs)

    def _play_stage(self, moves: list[int], stage: int) -> None:
        acts = [self._acts[move] for move in moves]
        key = stream_key(0, stage, 0)
        belief = self._belief_for(stage)
        net_points = play_batch(belief, acts, self._knowledge.policy, STAGES[stage], key)
        # The worlds come in order of the rival's hand. Errors compare runs of play-outs, so these
        # are put in an order in which any run has a fair share of each hand.
        order = np.argsort(np.arange(STAGES[stage]) * _GOLDEN_RATIO % 1)
        for move, results in zip(moves, net_points, strict=True):
            self._results[move].append(results[order])

    def _belief_for(self, stage: int) -> Particles:
        """Return a stage's own belief, so that the filter's noise shows in the errors."""
        if stage == len(self._beliefs):
            worlds = worlds_for(self._evidence, STAGES[stage])
            bits = random_bits_at(stream_key(0, stage, 0), -1)
            belief = possible_worlds(self._evidence, self._knowledge.policy, worlds, bits)
            self._beliefs.append(belief)
        return self._beliefs[stage]


def _may_lead(estimates: Estimates, star: int, margin: float) -> Flags:
    """Return for each move whether it may yet beat the star by `margin` points."""
    leads = estimates.equities - estimates.equities[star]
    return np.asarray(leads + _LIKELY * estimates.gap_errors[star] > margin)


def _may_lose(estimates: Estimates, star: int, margin: float) -> Flags:
    """Return for each move whether it may yet lose `margin` points against the star."""
    losses = estimates.equities[star] - estimates.equities
    return np.asarray(losses + _LIKELY * estimates.gap_errors[star] > margin)


def _is_plain_mistake(estimates: Estimates, star: int) -> Flags:
    """Return for each move whether it is a mistake, with room to spare."""
    losses = estimates.equities[star] - estimates.equities
    errors = estimates.gap_errors[star]
    return np.asarray(losses > np.maximum(_PLAINLY * errors, LEAST_COST + errors))


def _among(estimates: Estimates, moves: Indexes) -> Estimates:
    """Return the figures of only these moves."""
    return replace(
        estimates,
        moves=[estimates.moves[move] for move in moves],
        mix=estimates.mix[moves],
        chances=estimates.chances[moves],
        samples=estimates.samples[moves],
        spread=estimates.spread[moves],
        errors=estimates.errors[moves],
        gap_errors=estimates.gap_errors[np.ix_(moves, moves)],
    )


def _update(earlier: Estimates, moves: Indexes, latest: Estimates) -> Estimates:
    """Return the earlier figures, with the latest ones for these moves.

    Two moves share their luck only as far as both were played out. Whatever one of them has moved
    since is luck that the other has not had, so it is added to the error of the gap between them.
    """
    errors = _with(earlier.errors, moves, latest.errors)
    drift = np.sqrt(np.maximum(earlier.errors**2 - errors**2, 0))
    gap_errors = np.hypot(earlier.gap_errors, np.maximum.outer(drift, drift))
    gap_errors[np.ix_(moves, moves)] = latest.gap_errors
    return replace(
        earlier,
        chances=_with(earlier.chances, moves, latest.chances),
        samples=_with(earlier.samples, moves, latest.samples),
        errors=errors,
        gap_errors=gap_errors,
        hands=latest.hands,
        rival_five=latest.rival_five,
    )


def _with(figures: Numbers, moves: Indexes, latest: Numbers) -> Numbers:
    """Return a copy of some figures, with the latest ones in the lines of these moves."""
    changed = figures.copy()
    changed[moves] = latest
    return changed
