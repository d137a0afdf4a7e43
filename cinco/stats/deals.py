"""How deals and games go between each two players, from the first one's side."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import named, whole_number
from cinco.core.tables import TableFile
from cinco.engine.config import RESULTS, SCORING
from cinco.game.rules import CallRule
from cinco.stats import estimates as e
from cinco.stats.games import game_measures
from cinco.stats.table_cache import cached_frame, table_of

__all__ = ["deal_lengths", "game_lengths", "results", "summary"]

_SHOWN = 0.99  # lengths are listed until this share of deals or games is over


def players() -> list[str]:
    """Those that the table knows."""
    return list(dict.fromkeys(table_of("deals")["players"].ravel().tolist()))


def summary(player: str = "cuervo", rival: str = "cuervo", target: int = 15) -> pd.DataFrame:
    """Points, endings, turns, the starter's edge, and the chance and length of a whole game."""
    return _by_call(_summary, player, rival, _target(target))


def results(player: str = "cuervo", rival: str = "cuervo") -> pd.DataFrame:
    """The chance of each of a deal's seven results, in net points."""
    return _by_call(_results, player, rival)


def deal_lengths(player: str = "cuervo", rival: str = "cuervo") -> pd.DataFrame:
    """The chance that a deal lasts so many turns, until 99% are over."""
    return _by_call(_deal_lengths, player, rival)


def game_lengths(player: str = "cuervo", rival: str = "cuervo", target: int = 15) -> pd.DataFrame:
    """The chance that a game lasts so many deals, until 99% are over."""
    return _by_call(_game_lengths, player, rival, _target(target))


def _target(target: int) -> int:
    return whole_number("The target", target, 1, 45)


def _by_call(
    work: Callable[..., pd.DataFrame], player: str, rival: str, *more: int
) -> pd.DataFrame:
    pair = [named("player", name, players()) for name in (player, rival)]
    frames = {str(call): work(table_of("deals", call), *pair, *more) for call in CallRule}
    return pd.concat(frames, names=["call"]).reset_index(level="call").reset_index(drop=True)


@cached_frame
def _summary(table: TableFile, player: str, rival: str, target: int) -> pd.DataFrame:
    by_starter, turns = _counts(table, player, rival)
    measures = {
        **e.outcome_measures(by_starter.sum(0)),
        "turns": e.mean(turns, np.arange(len(turns))),
        "starter_net": e.mean(by_starter[0] + by_starter[1, :, ::-1], SCORING.net),
        **_games(table, player, rival, target),
    }
    del measures["by_length"]
    return e.framed({}, measures)


@cached_frame
def _results(table: TableFile, player: str, rival: str) -> pd.DataFrame:
    counts = e.result_counts(_counts(table, player, rival)[0].sum(0))
    return e.framed({"result": RESULTS}, {"chance": e.share(counts, counts.sum())})


@cached_frame
def _deal_lengths(table: TableFile, player: str, rival: str) -> pd.DataFrame:
    turns = _counts(table, player, rival)[1][1:]
    return _lengths("turns", e.share(turns, turns.sum()))


@cached_frame
def _game_lengths(table: TableFile, player: str, rival: str, target: int) -> pd.DataFrame:
    return _lengths("deals", _games(table, player, rival, target)["by_length"])


@lru_cache(maxsize=4)  # the summary and the lengths ask in turn
def _games(table: TableFile, player: str, rival: str, target: int) -> dict[str, e.Columns]:
    return game_measures(e.result_counts(_counts(table, player, rival)[0].sum(0)), target)


def _lengths(unit: str, chances: e.Columns) -> pd.DataFrame:
    frame = e.framed({unit: range(1, len(chances["estimate"]) + 1)}, {"chance": chances})
    return frame[frame["estimate"].cumsum() - frame["estimate"] < _SHOWN]


def _counts(table: TableFile, player: str, rival: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """Outcomes by who started, and deals by their turns. The table has each pair one way round."""
    pairs = table["players"].tolist()
    pair = [
        named("player", name, dict.fromkeys(np.ravel(pairs).tolist())) for name in (player, rival)
    ]
    if pair in pairs:
        return table["outcomes"][pairs.index(pair)], table["turns"][pairs.index(pair)]
    duel = pairs.index(pair[::-1])
    return table["outcomes"][duel, ::-1, :, ::-1], table["turns"][duel]
