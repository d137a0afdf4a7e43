"""How a move compares with the star, in the figures that a person is shown.

Every screen shows each move's points in this deal, so a verdict quotes the gap between those. But
with a score, moves are ranked by the chance of winning the game, and the two measures can tell
different stories. Then *the score decides*, and the verdict speaks of the game alone.
"""

from typing import NamedTuple

from cinco.strategy.arena.equity import Chances
from cinco.strategy.hints.candidates import Candidate
from cinco.strategy.hints.figures import GAME_DECIMALS, gap_between, round_chance
from cinco.strategy.search.estimates import BEYOND_ERROR, LEAST_COST

_NOTICEABLE = LEAST_COST / 2  # points
_WIDE_GAP = 2 * LEAST_COST  # points: no doubt is cast on a gap this wide
_MOST_STRETCH = 2  # the score decides once it makes a gap this many times wider or narrower
_OFTENER = 0.01  # the least difference between two chances that is put down to the moves


class Standing(NamedTuple):
    """Where the ranking put a move. The fields after the first are those of an `ActionValue`."""

    move: int  # its line in the Estimates
    loss: float
    loss_error: float
    about_as_good: bool


class Worth(NamedTuple):
    """The two figures that are shown for a move."""

    value: float  # points in this deal
    win_game: float | None


class Comparison(NamedTuple):
    """A move set beside the star."""

    gap: float  # the star's points less the move's, each rounded as it is shown
    by_score: bool  # whether the score decides, so that the gap would mislead
    verdict: str  # the key of the sentence that sums it up, in the `hints` catalogue


def compare(standing: Standing, move: Worth, star: Worth) -> Comparison:
    """Return how a move compares with the star."""
    gap = gap_between(star.value, move.value)
    by_score = star.win_game is not None and not _agree(gap, standing.loss)
    if by_score:
        verdict = _verdict_by_score(standing, move, star)
    else:
        verdict = _verdict_by_points(standing, gap)
    return Comparison(gap, by_score, f"verdict.{verdict}")


def _agree(gap: float, loss: float) -> bool:
    """Return whether a gap in points is a fair account of a loss in the chance of the game."""
    return abs(gap - loss) < _NOTICEABLE or loss / _MOST_STRETCH <= gap <= loss * _MOST_STRETCH


def _verdict_by_points(standing: Standing, gap: float) -> str:
    if standing.about_as_good:
        return "as_good.ahead" if gap < 0 else "as_good"
    if gap <= 0:
        return "close"
    within_error = standing.loss < BEYOND_ERROR * standing.loss_error
    return "worse.unsure" if within_error and gap < _WIDE_GAP else "worse"


def _verdict_by_score(standing: Standing, move: Worth, star: Worth) -> str:
    if standing.about_as_good:
        return "game.as_good"
    move_shown = round_chance(move.win_game or 0, GAME_DECIMALS)
    star_shown = round_chance(star.win_game or 0, GAME_DECIMALS)
    return "game.worse" if move_shown < star_shown else "game.close"


def why_the_score_favours(star: Candidate, other: Candidate, game_chances: Chances) -> str:
    """Return the key of a sentence on why the score puts the star above a move with more points.

    `game_chances` has the chance of winning the game after each result of the deal.
    """
    rules = star.scene.rules
    after = dict(zip(rules.scoring.results, game_chances.tolist(), strict=True))
    more_lone_fives = star.my_lone_five - other.my_lone_five
    fewer_of_his = other.his_lone_five - star.his_lone_five
    more_wins = star.wins - other.wins

    if after[rules.sum_five] == 1 and more_wins > 0:
        return "score.any_five"
    if after[-rules.sum_five] == 0 and more_wins > 0:
        return "score.his_any_five"
    if after[rules.sum_five] < 1 == after[rules.lone_five] and more_lone_fives >= _OFTENER:
        return "score.lone_five"
    if after[-rules.sum_five] > 0 == after[-rules.lone_five] and fewer_of_his >= _OFTENER:
        return "score.his_lone_five"
    if after[0] < 0.5 and more_lone_fives >= _OFTENER:
        return "score.behind"
    if after[0] > 0.5 and fewer_of_his >= _OFTENER:
        return "score.ahead"
    return "score.other"
