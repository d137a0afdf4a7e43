"""Match equity: the chance of winning a game from each score, as in backgammon's equity tables.

Each deal has its own cut, so between players who ignore the score the chances of a deal's results
settle those of a game exactly, by working back from the final scores. Here `odds` are those chances
of a deal's results, the worst result first. A game that reaches its target level goes on until a
deal breaks the tie.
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
from cinco.strategy.players.files import integer_array, table_of, upgrade_strategy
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
from cinco.strategy.players.regular import check_action_layout

Chances = NDArray[np.float64]
_OVERTIME = 12  # deals allowed for a level finish to be broken; more needs as many ties in a row
_RESAMPLES = 200  # of the counts, for a bootstrap's standard error
_HOUSE_DEALS = 4000  # played on the spot under house rules, whose results no table holds
_TINY = 1e-15  # keeps a divisor above 0


def match_equity(rules: Rules | None = None, target: int = 15) -> tuple[Chances, Chances]:
    """Return the chance of winning a game, and its standard error, by own and rival's points.

    The chance is that before a deal's cut. It is exact, given how often a deal between two of
    El Cuervo has each result; the error is that of those frequencies.
    """
    rules = rules or Rules()
    target = check_target(target)
    counts = _result_counts(_table_with_results(rules), rules)
    chances = win_chances(_symmetric_odds(counts), target, rules.scoring)
    resampled = win_chances(_symmetric_odds(_resample(counts)), target, rules.scoring)
    errors = resampled.std(axis=-1, ddof=1)
    return chances[:target, :target], errors[:target, :target]


def games_won_by(
    counts: NDArray[np.int64], target: int = 15, scoring: Scoring = SCORING
) -> tuple[float, float]:
    """Return the share of games that a player wins, and its standard error.

    `counts` says how many of that player's deals had each result, the worst first.
    """
    odds = np.vstack([counts, _resample(counts)]).T / counts.sum()
    shares = win_chances(odds, target, scoring)[0, 0]  # as counted, and then for each resample
    return float(shares[0]), float(shares[1:].std(ddof=1))


def win_chances(odds: Chances, target: int, scoring: Scoring = SCORING) -> Chances:
    """Return the chance of winning a game by own and rival's points, final scores included.

    `odds` has the chance of each of a deal's results on its first axis. Any further axes are kept,
    after the two of the score.
    """
    tie = scoring.results.index(0)
    wins = odds[tie + 1 :].sum(axis=0)
    losses = odds[:tie][::-1].sum(axis=0)  # in the order of the wins, so that even odds stay even
    decisive = wins + losses
    when_level = np.divide(wins, decisive, out=np.full(wins.shape, 0.5), where=decisive > 0)
    if scoring.gains[tie] == (0, 0):  # such a deal might as well not have been played
        odds = odds / np.maximum(decisive, _TINY)
        odds[tie] = 0
    finals = (np.zeros_like(when_level), when_level, np.ones_like(when_level))
    return _work_back(odds, target, finals, lambda chance: chance, scoring)


def length_chances(odds: Chances, target: int) -> Chances:
    """Return the chances that a game under the usual rules ends with its 1st, 2nd, ... deal.

    They lie on the last axis. `odds` is as for `win_chances`, and its further axes are kept.
    """
    odds = odds[..., None]
    deals_left = np.arange(2 * target + _OVERTIME + 1)
    tie = odds[SCORING.results.index(0)]
    # From a level finish the game lasts through some ties and one deal that is not a tie.
    ties_then_not = tie ** np.maximum(deals_left - 1, 0) * (1 - tie)
    when_level = np.where(deals_left > 0, ties_then_not, 0.0)
    when_over = np.broadcast_to(deals_left == 0, when_level.shape)

    def add_a_deal(lengths: Chances) -> Chances:
        """Move each chance to the length that is one deal longer."""
        return np.concatenate([np.zeros_like(lengths[..., :1]), lengths[..., :-1]], axis=-1)

    by_score = _work_back(odds, target, (when_over, when_level, when_over), add_a_deal, SCORING)
    return by_score[0, 0, ..., 1:]


def _work_back(
    odds: Chances,
    target: int,
    finals: tuple[Chances, ...],
    per_deal: Callable[[Chances], Chances],
    scoring: Scoring,
) -> Chances:
    """Return a figure's expectation at every score, by backward induction.

    `finals` has the figure once the target is reached: behind, level and ahead. `per_deal` says
    what playing a deal does to it.
    """
    scores = np.arange(target + max(scoring.results) + 1)
    standing = 1 + np.sign(np.subtract.outer(scores, scores))  # an index of `finals`
    figure = np.array(finals, float)[standing]
    for mine in reversed(range(target)):
        for theirs in reversed(range(target)):
            terms = [
                chance * figure[mine + my_gain, theirs + their_gain]
                for chance, (my_gain, their_gain) in zip(odds, scoring.gains, strict=True)
            ]
            figure[mine, theirs] = per_deal(np.sum(terms, axis=0))
    return np.asarray(figure)


def check_target(target: object) -> int:
    """Return the target as a plain int. It raises ValueError unless it is 15 or 45 points."""
    if target not in TARGETS or isinstance(target, float):
        game, series = TARGETS
        raise ValueError(
            f"The target is {game} for a game or {series} for a series, not {brief(target)}."
        )
    return TARGETS[TARGETS.index(target)]


def stakes_at(rules: Rules, seat: int, score: object, target: object) -> tuple[Chances, Chances]:
    """Return, for each result of the deal in play, a seat's chance of the game and its utility.

    `score` is the points of seats 0 and 1; `all_stakes` says what a utility is. It raises
    ValueError if the score or the target is malformed, or if the game is already over.
    """
    target = check_target(target)
    points = [whole_number("A score", each, 0, MAX_SCORE) for each in pair("score", score)]
    mine = points[seat]
    theirs = points[1 - seat]
    if mine != theirs and max(points) >= target:
        raise ValueError(f"At {points[0]} to {points[1]} a game to {target} is already over.")
    chances, utilities = all_stakes(_table_with_results(rules), rules, target)
    index = (min(mine, target), min(theirs, target))
    return chances[index], utilities[index]


@lru_cache(maxsize=32)
def all_stakes(table: TableFile, rules: Rules, target: int) -> tuple[Chances, Chances]:
    """Return the chance of the game and the utility, by own points, rival's points and result.

    A utility is the chance rescaled to read like points: its mean over the results is 0, and its
    slope against their points is 1. Scores run up to the target, which stands for any level score
    beyond. `table` is the file that says how often each result comes.
    """
    scoring = rules.scoring
    odds = _symmetric_odds(_result_counts(table, rules))
    equity = win_chances(odds, target, scoring)
    size = target + 1
    after_each_result = [
        equity[my_gain : my_gain + size, their_gain : their_gain + size]
        for my_gain, their_gain in scoring.gains
    ]
    chances = np.stack(after_each_result, axis=-1)
    points = np.array(scoring.results)
    above_mean = chances - (chances @ odds)[..., None]
    slope = above_mean @ (odds * points) / (odds @ points**2)  # by least squares
    return chances, above_mean / np.maximum(slope, _TINY)[..., None]


def _table_with_results(rules: Rules) -> TableFile:
    """Return the action table, or El Cuervo's strategy file under rules that have no such table."""
    has_action_table = not (rules.has_extras or rules.house_changes)
    return table_of("values" if has_action_table else "cuervo", rules)


@lru_cache(maxsize=32)
def _result_counts(table: TableFile, rules: Rules) -> NDArray[np.int64]:
    """Return how many deals between two of El Cuervo had each result, the worst first."""
    if rules.house_changes:
        points = np.zeros(_HOUSE_DEALS, np.int64)
        _play_for_points(points, dealer_of(rules, 0), network_policy(table, rules))
        return np.asarray((points[:, None] == rules.scoring.results).sum(axis=0))
    if rules.has_extras:
        table = upgrade_strategy(table)
    else:
        check_action_layout(table)
    return integer_array(table, "deal_results", OUTCOMES)


@kernel
def _play_for_points(points: NDArray[np.int64], dealer: Dealer, policy: Policy) -> None:
    """Fill in the starter's net points in each numbered deal that a policy plays against itself."""
    for number in range(len(points)):
        world, _, streams = begin(dealer, number, OPENING)
        last, _, _ = play_out(world, (policy, policy), streams, None, None)
        points[number] = net_points(last, 0)


def _resample(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return bootstrap resamples of the counts, one in each row, and always the same ones."""
    total = counts.sum()
    return np.random.default_rng(0).multinomial(total, counts / total, _RESAMPLES)


def _symmetric_odds(counts: NDArray[np.int64]) -> Chances:
    """Return odds by result on the first axis, from counts by result on the last.

    The cut is fair, so a result is as likely as its opposite, and their counts are pooled.
    """
    pooled = (counts + counts[..., ::-1]).T
    return np.asarray(pooled / pooled.sum(axis=0))
