"""Match equity: the chance of winning a game from each score, as in backgammon's equity tables.

Each deal has its own cut, so between players who ignore the score the chances of a deal's results
settle those of a game exactly, by working back from the final scores.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import brief, whole_number
from cinco.core.jit.compiling import kernel
from cinco.core.tables import TableFile
from cinco.engine.config import MAX_SCORE, SCORING, TARGETS, Scoring
from cinco.game.arranging import pair
from cinco.game.rules import Rules
from cinco.strategy.players.files import checked, table_of
from cinco.strategy.players.play import (
    OPENING,
    OUTCOMES,
    Dealer,
    begin,
    dealer_of,
    net_points,
    play_out,
)
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import network_policy

Chances = NDArray[np.float64]
_OVERTIME = 12  # deals allowed for a level finish to be broken; more needs as many ties in a row
_REDRAWS = 200  # of the counts, for a bootstrap's standard error
_HOUSE_DEALS = 4000  # played on the spot under house rules, whose results no table holds


def match_equity(rules: Rules | None = None, target: int = 15) -> tuple[Chances, Chances]:
    """The chance of winning before a cut, and its standard error, by own and rival's points.

    Exact, given how often a deal between two of El Cuervo has each result; the error is that of
    those frequencies.
    """
    rules, target = rules or Rules(), checked_target(target)
    counts, scoring = _result_counts(_table_with_results(rules), rules), rules.scoring
    errors = win_chances(_evened(_redrawn(counts)), target, scoring).std(axis=-1, ddof=1)
    return win_chances(_evened(counts), target, scoring)[:target, :target], errors[:target, :target]


def games_won_by(
    counts: NDArray[np.int64], target: int = 15, scoring: Scoring = SCORING
) -> tuple[float, float]:
    """The share of games won, and its standard error, if deals' results are as counted."""
    odds = np.vstack([counts, _redrawn(counts)]).T / counts.sum()
    shares = win_chances(odds, target, scoring)[0, 0]
    return float(shares[0]), float(shares[1:].std(ddof=1))


def win_chances(odds: Chances, target: int, scoring: Scoring = SCORING) -> Chances:
    """By own and rival's points. `odds` are by result, and any further axes are kept."""
    tie = scoring.results.index(0)
    wins, losses = odds[tie + 1 :].sum(axis=0), odds[:tie][::-1].sum(axis=0)
    level = np.divide(wins, wins + losses, out=np.full(wins.shape, 0.5), where=wins + losses > 0)
    if scoring.gains[tie] == (0, 0):  # such a deal might as well not have been played
        odds = odds / np.maximum(wins + losses, 1e-15)
        odds[tie] = 0
    return _solve(odds, target, (0 * level, level, 0 * level + 1), lambda chance: chance, scoring)


def length_chances(odds: Chances, target: int) -> Chances:
    """That a game under the usual rules ends with its 1st, 2nd, ... deal, on the last axis."""
    odds, further = odds[..., None], np.arange(2 * target + _OVERTIME + 1)
    tie = odds[SCORING.results.index(0)]
    level = tie ** np.maximum(further - 1, 0) * (1 - tie) * (further > 0)
    over = np.broadcast_to(further == 0, level.shape)

    def one_deal_more(lengths: Chances) -> Chances:
        return np.concatenate([0 * lengths[..., :1], lengths[..., :-1]], axis=-1)

    return _solve(odds, target, (over, level, over), one_deal_more, SCORING)[0, 0, ..., 1:]


def _solve(
    odds: Chances,
    target: int,
    finals: tuple[Chances, ...],
    per_deal: Callable[[Chances], Chances],
    scoring: Scoring,
) -> Chances:
    """A figure's expectation at every score, from its `finals`: behind, level and ahead.

    `per_deal` says what playing a deal does to it.
    """
    scores, gains = np.arange(target + max(scoring.results) + 1), scoring.gains
    figure = np.array(finals, float)[1 + np.sign(np.subtract.outer(scores, scores))]
    for mine in reversed(range(target)):
        for theirs in reversed(range(target)):
            after = (
                p * figure[mine + a, theirs + b] for p, (a, b) in zip(odds, gains, strict=True)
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
    chances, utilities = all_stakes(_table_with_results(rules), rules, target)
    at = min(mine, target), min(theirs, target)
    return chances[at], utilities[at]


@lru_cache(maxsize=32)
def all_stakes(table: TableFile, rules: Rules, target: int) -> tuple[Chances, Chances]:
    """`stakes_at` for every score up to the target, which stands for any level score beyond."""
    odds, scoring = _evened(_result_counts(table, rules)), rules.scoring
    equity, size, points = win_chances(odds, target, scoring), target + 1, np.array(scoring.results)
    chances = np.stack([equity[a : a + size, b : b + size] for a, b in scoring.gains], axis=-1)
    above_even = chances - (chances @ odds)[..., None]
    slope = above_even @ (odds * points) / (odds @ points**2)
    return chances, above_even / np.maximum(slope, 1e-15)[..., None]


def _table_with_results(rules: Rules) -> TableFile:
    return table_of("cuervo" if rules.has_extras or rules.house_changes else "values", rules)


@lru_cache(maxsize=32)
def _result_counts(table: TableFile, rules: Rules) -> NDArray[np.int64]:
    if not rules.house_changes:
        return checked(table, "deal_results", OUTCOMES)
    points = np.zeros(_HOUSE_DEALS, np.int64)
    _play(points, dealer_of(rules, 0), network_policy(table, rules))
    return np.asarray((points[:, None] == rules.scoring.results).sum(axis=0))


@kernel
def _play(points: NDArray[np.int64], dealer: Dealer, policy: Policy) -> None:
    for number in range(len(points)):
        w, _, streams = begin(dealer, number, OPENING)
        points[number] = net_points(play_out(w, (policy, policy), streams, None, None)[0], 0)


def _redrawn(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), _REDRAWS)


def _evened(counts: NDArray[np.int64]) -> Chances:
    """By result, on the first axis. The cut is fair, so a result is as likely as its opposite."""
    both = (counts + counts[..., ::-1]).T
    return np.asarray(both / both.sum(axis=0))
