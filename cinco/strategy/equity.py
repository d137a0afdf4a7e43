"""Match equity: the chance of winning a game from each score, as in backgammon's equity tables.

Each deal has its own cut, so between players who ignore the score the chances of a deal's results
settle those of a game exactly, by working back from the final scores.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import brief, whole_number
from cinco.core.tables import Table
from cinco.engine.config import GAINS, MAX_SCORE, RESULTS, TARGETS
from cinco.game.arranging import pair
from cinco.game.rules import Rules
from cinco.strategy.files import checked, table_of
from cinco.strategy.play import OUTCOMES, POINTS

Chances = NDArray[np.float64]
_TIE = RESULTS.index(0)
_OVERTIME = 12  # deals allowed for a level finish to be broken; more needs as many ties in a row
_REDRAWS = 200  # of the counts, for a bootstrap's standard error


def match_equity(rules: Rules | None = None, target: int = 15) -> tuple[Chances, Chances]:
    """The chance of winning before a cut, and its standard error, by own and rival's points.

    Exact, given how often a deal between two of El Cuervo has each result; the error is that of
    those frequencies.
    """
    counts, target = _result_counts(_table_with_results(rules or Rules())), checked_target(target)
    errors = win_chances(_evened(_redrawn(counts)), target).std(axis=-1, ddof=1)
    return win_chances(_evened(counts), target)[:target, :target], errors[:target, :target]


def games_won_by(counts: NDArray[np.int64], target: int = 15) -> tuple[float, float]:
    """The share of games won, and its standard error, if deals' results are as counted."""
    shares = win_chances(np.vstack([counts, _redrawn(counts)]).T / counts.sum(), target)[0, 0]
    return float(shares[0]), float(shares[1:].std(ddof=1))


def win_chances(odds: Chances, target: int) -> Chances:
    """By own and rival's points. `odds` are by result, and any further axes are kept."""
    wins, losses = odds[_TIE + 1 :].sum(axis=0), odds[:_TIE][::-1].sum(axis=0)
    level = np.divide(wins, wins + losses, out=np.full(wins.shape, 0.5), where=wins + losses > 0)
    return _solve(odds, target, (0 * level, level, 0 * level + 1), lambda chance: chance)


def length_chances(odds: Chances, target: int) -> Chances:
    """That a game ends with its 1st, 2nd, ... deal, on the last axis."""
    odds, further = odds[..., None], np.arange(2 * target + _OVERTIME + 1)
    level = odds[_TIE] ** np.maximum(further - 1, 0) * (1 - odds[_TIE]) * (further > 0)
    over = np.broadcast_to(further == 0, level.shape)

    def one_deal_more(lengths: Chances) -> Chances:
        return np.concatenate([0 * lengths[..., :1], lengths[..., :-1]], axis=-1)

    return _solve(odds, target, (over, level, over), one_deal_more)[0, 0, ..., 1:]


def _solve(
    odds: Chances, target: int, finals: tuple[Chances, ...], per_deal: Callable[[Chances], Chances]
) -> Chances:
    """A figure's expectation at every score, from its `finals`: behind, level and ahead.

    `per_deal` says what playing a deal does to it.
    """
    scores = np.arange(target + max(RESULTS) + 1)
    figure = np.array(finals, float)[1 + np.sign(np.subtract.outer(scores, scores))]
    for mine in reversed(range(target)):
        for theirs in reversed(range(target)):
            after = (
                p * figure[mine + a, theirs + b] for p, (a, b) in zip(odds, GAINS, strict=True)
            )
            figure[mine, theirs] = per_deal(np.sum(list(after), axis=0))
    return np.asarray(figure)


def checked_target(target: object) -> int:
    if target not in TARGETS or isinstance(target, float):
        game, series = TARGETS
        raise ValueError(
            f"The target is {game} for a game or {series} for a series, not {brief(target)}."
        )
    return TARGETS[TARGETS.index(target)]


def stakes_at(rules: Rules, seat: int, score: object, target: object) -> tuple[Chances, Chances]:
    """By the deal's result: a seat's chance of the game, and that on the scale of points."""
    target = checked_target(target)
    points = [whole_number("A score", n, 0, MAX_SCORE) for n in pair("score", score)]
    mine, theirs = points[seat], points[1 - seat]
    if mine != theirs and max(points) >= target:
        raise ValueError(f"At {points[0]} to {points[1]} a game to {target} is already over.")
    chances, worths = all_stakes(_table_with_results(rules), target)
    at = min(mine, target), min(theirs, target)
    return chances[at], worths[at]


@lru_cache(maxsize=8)
def all_stakes(values: Table, target: int) -> tuple[Chances, Chances]:
    """`stakes_at` for every score up to the target, which stands for any level score beyond."""
    odds = _evened(_result_counts(values))
    equity, size = win_chances(odds, target), target + 1
    chances = np.stack([equity[a : a + size, b : b + size] for a, b in GAINS], axis=-1)
    above_even = chances - (chances @ odds)[..., None]
    slope = above_even @ (odds * POINTS) / (odds @ POINTS**2)
    return chances, above_even / np.maximum(slope, 1e-15)[..., None]


def _table_with_results(rules: Rules) -> Table:
    return table_of("cuervo" if rules._has_extras else "values", rules)


def _result_counts(values: Table) -> NDArray[np.int64]:
    return checked(values, "deal_results", OUTCOMES)


def _redrawn(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), _REDRAWS)


def _evened(counts: NDArray[np.int64]) -> Chances:
    """By result, on the first axis. The cut is fair, so a result is as likely as its opposite."""
    both = (counts + counts[..., ::-1]).T
    return np.asarray(both / both.sum(axis=0))
