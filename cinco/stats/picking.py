"""Naming the top of many estimates, with allowance for having picked it.

Of fifty 95% intervals a few miss by luck, and the highest estimate is likely to be one of those
(the *winner's curse*). So a pick among many is judged by intervals that are wide enough for all of
them to hold at once, by Bonferroni's rule, and an estimate of too few cases is never picked.
"""

from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cinco.core.statistics import Z95
from cinco.stats.estimates import Columns

ENOUGH_CASES = 100  # an estimate of fewer is never a headline, and is drawn faint
_MISSES = 0.05  # the chance that any of the intervals misses


def errors_to_allow(picked_from: int) -> float:
    """Return how many standard errors on each side make so many intervals hold together."""
    return NormalDist().inv_cdf(1 - _MISSES / (2 * max(picked_from, 1)))


def widen(estimates: Columns | pd.DataFrame, picked_from: int) -> Columns:
    """Return `lower` and `upper` for some estimates, as one of so many intervals that all hold."""
    stretch = errors_to_allow(picked_from) / Z95
    estimate = np.asarray(estimates["estimate"])
    return {
        "lower": estimate - stretch * (estimate - np.asarray(estimates["lower"])),
        "upper": estimate + stretch * (np.asarray(estimates["upper"]) - estimate),
    }


def with_enough_cases(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that a headline may be picked from, with their intervals widened for it."""
    rows = frame[(frame["samples"] >= ENOUGH_CASES) & frame["estimate"].notna()]
    return rows.assign(**widen(rows, len(rows)))


def contenders(frame: pd.DataFrame, scores: ArrayLike | None = None) -> pd.DataFrame:
    """Return the row that is surest to score high, and after it those that it does not surely beat.

    `scores` are the estimates unless given, and have the estimates' errors. Rows of too few cases
    are left out, unless all are such.
    """
    scored = frame.assign(score=frame["estimate"] if scores is None else np.asarray(scores))
    enough = with_enough_cases(scored)
    rows = scored.dropna(subset="score") if enough.empty else enough
    allowance = errors_to_allow(len(rows))
    rows = rows.iloc[np.argsort(allowance * rows["error"] - rows["score"], kind="stable")]
    surest = rows.iloc[0]
    margin = allowance * np.hypot(surest["error"], rows["error"].fillna(0))
    is_beaten = surest["score"] - rows["score"] > margin
    return pd.DataFrame(frame.loc[rows.index[~is_beaten]])
