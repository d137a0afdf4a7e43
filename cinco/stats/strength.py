"""These frames tell how strong El Cuervo is, what a score is worth, and how true hints are."""

import numpy as np
import pandas as pd

from cinco.core.tables import TableFile
from cinco.game.rules import Rules
from cinco.stats.estimates import estimates_frame, normal, share
from cinco.stats.games import check_target
from cinco.stats.table_cache import cached_frame, load_table_for_call
from cinco.strategy.arena.equity import match_equity

__all__ = ["arena", "calibration", "equity"]


def arena(call: str = "own_turn") -> pd.DataFrame:
    """Estimate the net points a deal that each player takes from each other player.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        The measure `net` for each `player` and `rival`. It is NaN for a player against itself.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import strength
        >>> from cinco.stats.estimates import where
        >>> round(where(strength.arena(), player="cuervo", rival="greedy")["estimate"].item())
        1
    """
    table = load_table_for_call("arena", call)
    players = table.provenance["players"]
    net = normal(table["net"], table["error"], table.provenance["samples"])
    frame = estimates_frame({"player": players, "rival": players}, {"net": net})
    against_itself = frame["player"] == frame["rival"]
    frame.loc[against_itself, ["estimate", "error", "lower", "upper"]] = np.nan
    frame.loc[against_itself, "samples"] = 0
    return frame


def equity(call: str = "own_turn", target: int = 15) -> pd.DataFrame:
    """Estimate the chance of winning a game from each score, before the cut.

    Both players are taken to play like El Cuervo.

    Args:
        call: The call rule, "own_turn" or "at_once".
        target: The points that win the game, from 1 to 45.

    Returns:
        The measure `win_game` for each `score` and `rival_score` below the target.

    Raises:
        ValueError: If the call rule is unknown or the target is out of range.

    Example:
        >>> from cinco.stats import strength
        >>> from cinco.stats.estimates import where
        >>> round(where(strength.equity(), score=7, rival_score=7)["estimate"].item(), 2)
        0.5
    """
    return _equity(load_table_for_call("values", call), call, check_target(target))


def calibration(call: str = "own_turn") -> pd.DataFrame:
    """Compare the chances that hints forecast with how often the thing came true.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        A row for each thing forecast (`forecast_of`) and each `tenth` of the range from 0 to 1
        that has cases, with the mean `forecast` and an estimate of the share that `came_true`.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import strength
        >>> strength.calibration().columns[:4].tolist()
        ['forecast_of', 'tenth', 'forecast', 'measure']
    """
    table = load_table_for_call("calibration", call)
    cases = table["cases"]
    hits = np.rint(table["happened"] * cases)
    axes = {"forecast_of": table.provenance["measures"], "tenth": range(1, cases.shape[1] + 1)}
    frame = estimates_frame(axes, {"came_true": share(hits, cases)})
    frame.insert(2, "forecast", table["forecast"].ravel())
    return frame[frame["samples"] > 0].reset_index(drop=True)


@cached_frame
def _equity(values: TableFile, call: str, target: int) -> pd.DataFrame:
    chances, errors = match_equity(Rules(call), target)
    win_game = normal(chances, errors, values["deal_results"].sum())
    axes = {"score": range(target), "rival_score": range(target)}
    return estimates_frame(axes, {"win_game": win_game})
