"""Match equity: the chance of winning a game from each score, between two of El Cuervo."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import brief, whole_number
from cinco.core.tables import Table
from cinco.game.arranging import pair
from cinco.game.rules import Mode, Rules
from cinco.strategy.appraisal import OUTCOMES, POINTS
from cinco.strategy.stored import checked, table_of

Chances = NDArray[np.float64]
TARGETS = (15, 45)
_GAINS = ((0, 5), (0, 2), (0, 1), (1, 1), (1, 0), (2, 0), (5, 0))  # mine and theirs, by result
_MOST_POINTS = 999


def match_equity(rules: Rules | None = None, target: int = 15) -> tuple[Chances, Chances]:
    """The chance of winning before a cut, and its standard error, by own and rival's points.

    Exact, given how often a deal has each result; the error is that of those frequencies.
    """
    counts = _result_counts(_table_with_results(rules or Rules()))
    target = checked_target(target)
    redrawn = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), 200)
    errors = _equities(_evened(redrawn), target).std(axis=-1, ddof=1)
    return _equities(_evened(counts), target)[:target, :target], errors[:target, :target]


def checked_target(target: object) -> int:
    if target not in TARGETS or isinstance(target, float):
        raise ValueError(f"The target is 15 for a game or 45 for a series, not {brief(target)}.")
    return TARGETS[TARGETS.index(target)]


def stakes_at(rules: Rules, seat: int, score: object, target: object) -> tuple[Chances, Chances]:
    """By the deal's result: a seat's chance of the game, and that on the scale of points."""
    target = checked_target(target)
    points = [whole_number("A score", n, 0, _MOST_POINTS) for n in pair("score", score)]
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
    equity, size = _equities(odds, target), target + 1
    chances = np.stack([equity[a : a + size, b : b + size] for a, b in _GAINS], axis=-1)
    above_even = chances - (chances @ odds)[..., None]
    slope = above_even @ (odds * POINTS) / (odds @ POINTS**2)
    return chances, above_even / np.maximum(slope, 1e-15)[..., None]


def _table_with_results(rules: Rules) -> Table:
    return table_of("values" if rules.mode is Mode.TRADITIONAL else "cuervo", rules)


def games_won_by(counts: NDArray[np.int64], target: int = 15) -> tuple[float, float]:
    """The share of games won, and its standard error, if deals' results are as counted."""
    redrawn = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), 200)
    shares = _equities(np.vstack([counts, redrawn]).T / counts.sum(), target)[0, 0]
    return float(shares[0]), float(shares[1:].std(ddof=1))


def _result_counts(values: Table) -> NDArray[np.int64]:
    return checked(values, "deal_results", OUTCOMES)


def _evened(counts: NDArray[np.int64]) -> Chances:
    """By result, on the first axis. The cut is fair, so a result is as likely as its opposite."""
    both = (counts + counts[..., ::-1]).T
    return np.asarray(both / both.sum(axis=0))


def _equities(odds: Chances, target: int) -> Chances:
    """By own and rival's points, up to 5 past the target. A level score there is played on."""
    size = target + 6
    lead = np.sign(np.subtract.outer(np.arange(size), np.arange(size)))
    equity = np.multiply.outer((1 + lead) / 2, np.ones(odds.shape[1:]))
    for mine in reversed(range(target)):
        for theirs in reversed(range(target)):
            after = (equity[mine + a, theirs + b] for a, b in _GAINS)
            equity[mine, theirs] = sum(p * e for p, e in zip(odds, after, strict=True))
    return np.asarray(equity)
