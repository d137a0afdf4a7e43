"""These frames tell how deals and games go between two players, from the first one's side.

Each has rows for both call rules, which the column `call` tells apart.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile
from cinco.engine.config import RESULTS, SCORING
from cinco.game.rules import CallRule
from cinco.stats.estimates import (
    Columns,
    estimates_frame,
    mean,
    outcome_measures,
    result_counts,
    share,
)
from cinco.stats.games import check_target, game_measures
from cinco.stats.table_cache import cached_frame, load_table_for_call

__all__ = ["deal_lengths", "game_lengths", "results", "summary"]

_SHARE_LISTED = 0.99  # lengths are listed until this share of deals or games is over


def summary(player: str = "cuervo", rival: str = "cuervo", target: int = 15) -> pd.DataFrame:
    """Estimate how a deal and a whole game go for a player against a rival.

    Args:
        player: The name of the built-in player whose side is taken.
        rival: The name of its rival.
        target: The points that win a game, from 1 to 45.

    Returns:
        For each `call` rule, a deal's `net` points, `points`, chance to `win`, chance of each
        ending, `turns` and starter's edge (`starter_net`), then the chance of winning the
        game (`win_game`) and its mean number of deals (`game_deals`).

    Raises:
        ValueError: If a player is unknown or the target is out of range.

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.stats.estimates import where
        >>> net = where(deals.summary("cuervo", "random"), call="own_turn", measure="net")
        >>> round(net["estimate"].item())
        3
    """
    return _for_each_call_rule(_summary, player, rival, check_target(target))


def results(player: str = "cuervo", rival: str = "cuervo") -> pd.DataFrame:
    """Estimate the chance of each of a deal's seven results.

    Args:
        player: The name of the built-in player whose side is taken.
        rival: The name of its rival.

    Returns:
        The `chance` of each `result`, in the player's net points, for each `call` rule.

    Raises:
        ValueError: If a player is unknown.

    Example:
        >>> from cinco.stats import deals
        >>> deals.results()["result"].unique().tolist()
        [-5, -2, -1, 0, 1, 2, 5]
    """
    return _for_each_call_rule(_results, player, rival)


def deal_lengths(player: str = "cuervo", rival: str = "cuervo") -> pd.DataFrame:
    """Estimate the chance that a deal lasts each number of turns, until 99% are over.

    Args:
        player: The name of a built-in player.
        rival: The name of its rival.

    Returns:
        The `chance` of each number of `turns`, for each `call` rule.

    Raises:
        ValueError: If a player is unknown.

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.stats.estimates import where
        >>> lengths = where(deals.deal_lengths(), call="own_turn")
        >>> float(lengths["estimate"].sum().round(2))
        0.99
    """
    return _for_each_call_rule(_deal_lengths, player, rival)


def game_lengths(player: str = "cuervo", rival: str = "cuervo", target: int = 15) -> pd.DataFrame:
    """Estimate the chance that a game lasts each number of deals, until 99% are over.

    Args:
        player: The name of a built-in player.
        rival: The name of its rival.
        target: The points that win a game, from 1 to 45.

    Returns:
        The `chance` of each number of `deals`, for each `call` rule.

    Raises:
        ValueError: If a player is unknown or the target is out of range.

    Example:
        A deal gives at most 5 points, so a game to 15 takes at least three.

        >>> from cinco.stats import deals
        >>> int(deals.game_lengths().query("estimate > 0")["deals"].min())
        3
    """
    return _for_each_call_rule(_game_lengths, player, rival, check_target(target))


def _for_each_call_rule(
    make_frame: Callable[..., pd.DataFrame], player: str, rival: str, *arguments: int
) -> pd.DataFrame:
    """Make a frame from each call rule's table, and stack them under a `call` column."""
    known = _players_in(load_table_for_call("deals"))
    player = choose_by_name("player", player, known)
    rival = choose_by_name("player", rival, known)
    frames = {}
    for call in CallRule:
        frames[str(call)] = make_frame(
            load_table_for_call("deals", call), player, rival, *arguments
        )
    stacked = pd.concat(frames, names=["call"])
    return stacked.reset_index(level="call").reset_index(drop=True)


@cached_frame
def _summary(table: TableFile, player: str, rival: str, target: int) -> pd.DataFrame:
    counts = _pair_counts(table, player, rival)
    player_started, rival_started = counts.outcomes
    from_starters_side = player_started + rival_started[:, ::-1]
    games = _game_measures(table, player, rival, target)
    measures = {
        **outcome_measures(player_started + rival_started),
        "turns": mean(counts.turns, np.arange(len(counts.turns))),
        "starter_net": mean(from_starters_side, SCORING.net),
        "win_game": games["win_game"],
        "game_deals": games["game_deals"],
    }
    return estimates_frame({}, measures)


@cached_frame
def _results(table: TableFile, player: str, rival: str) -> pd.DataFrame:
    counts = _pair_counts(table, player, rival).by_result()
    return estimates_frame({"result": RESULTS}, {"chance": share(counts, counts.sum())})


@cached_frame
def _deal_lengths(table: TableFile, player: str, rival: str) -> pd.DataFrame:
    from_one_turn = _pair_counts(table, player, rival).turns[1:]
    return _lengths_frame("turns", share(from_one_turn, from_one_turn.sum()))


@cached_frame
def _game_lengths(table: TableFile, player: str, rival: str, target: int) -> pd.DataFrame:
    games = _game_measures(table, player, rival, target)
    return _lengths_frame("deals", games["by_length"])


@lru_cache(maxsize=4)  # the summary and the lengths ask in turn
def _game_measures(table: TableFile, player: str, rival: str, target: int) -> dict[str, Columns]:
    return game_measures(_pair_counts(table, player, rival).by_result(), target)


def _lengths_frame(unit: str, chances: Columns) -> pd.DataFrame:
    """Build the frame of the chances of lengths 1, 2, 3 and so on, without the long tail."""
    lengths = range(1, len(chances["estimate"]) + 1)
    frame = estimates_frame({unit: lengths}, {"chance": chances})
    already_over = frame["estimate"].cumsum() - frame["estimate"]
    return frame[already_over < _SHARE_LISTED]


class _PairCounts(NamedTuple):
    """This holds the deals between two players, counted from the first one's side."""

    outcomes: NDArray[Any]  # by who started, the ending, and lost, tied or won
    turns: NDArray[Any]  # by the number of turns

    def by_result(self) -> NDArray[np.int64]:
        """Return the number of deals with each net result, whoever started."""
        return result_counts(self.outcomes.sum(0))


def _pair_counts(table: TableFile, player: str, rival: str) -> _PairCounts:
    """Return a pair's counts, turned round if need be: the table has each pair only one way."""
    known = _players_in(table)
    pair = [choose_by_name("player", name, known) for name in (player, rival)]
    pairs = table["players"].tolist()
    if pair in pairs:
        duel = pairs.index(pair)
        return _PairCounts(table["outcomes"][duel], table["turns"][duel])
    duel = pairs.index(pair[::-1])
    # Seen from the other seat, both who started and who won are reversed.
    return _PairCounts(table["outcomes"][duel, ::-1, :, ::-1], table["turns"][duel])


def _players_in(table: TableFile) -> list[str]:
    return list(dict.fromkeys(table["players"].ravel().tolist()))
