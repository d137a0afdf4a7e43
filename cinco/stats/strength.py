"""How strong El Cuervo is and how true his hints are: the arena, match equity and calibration."""

import numpy as np
import pandas as pd

from cinco.core.checks import whole_number
from cinco.core.tables import TableFile
from cinco.game.rules import Rules
from cinco.stats.estimates import framed, normal, share
from cinco.stats.table_cache import cached_frame, table_of
from cinco.strategy.arena.equity import match_equity

__all__ = ["arena", "calibration", "equity"]


def arena(call: str = "own_turn") -> pd.DataFrame:
    """The net points a deal that each player takes from each other."""
    table = table_of("arena", call)
    players, samples = table.provenance["players"], table.provenance["samples"]
    figures = normal(table["net"], table["error"], samples)
    frame = framed({"player": players, "rival": players}, {"net": figures})
    frame.loc[frame["player"] == frame["rival"], list(figures)] = [np.nan] * 4 + [0]
    return frame


def equity(call: str = "own_turn", target: int = 15) -> pd.DataFrame:
    """The chance of winning the game from each score, before the cut."""
    return _equity(table_of("values", call), call, whole_number("The target", target, 1, 45))


def calibration(call: str = "own_turn") -> pd.DataFrame:
    """For each tenth of the range of a hint's `forecast`, how often the thing came true."""
    table = table_of("calibration", call)
    cases = table["cases"]
    axes = {"forecast_of": table.provenance["measures"], "tenth": range(1, cases.shape[1] + 1)}
    frame = framed(axes, {"came_true": share(np.rint(table["happened"] * cases), cases)})
    frame.insert(2, "forecast", table["forecast"].ravel())
    return frame[frame["samples"] > 0].reset_index(drop=True)


@cached_frame
def _equity(values: TableFile, call: str, target: int) -> pd.DataFrame:
    chances, errors = match_equity(Rules(call), target)
    figures = normal(chances, errors, values["deal_results"].sum())
    return framed({"score": range(target), "rival_score": range(target)}, {"win_game": figures})
