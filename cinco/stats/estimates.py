"""Counts are turned here into estimates, and estimates into frames.

Every frame of estimates has the same last columns. `measure` names what is estimated. The
`estimate`, its standard `error`, the 95% interval from `lower` to `upper` and the number of
`samples` follow. With no samples the figures are NaN.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from cinco.core.statistics import normal_estimate, share_estimate
from cinco.engine.config import SCORING, Scoring
from cinco.game.rules import ENDINGS

# The arrays `estimate`, `error`, `lower`, `upper` and `samples`, all of one shape.
Columns = dict[str, NDArray[Any]]

# Outcomes are counted by ending and then by side: the player lost, tied or won.
LOST, TIED, WON = range(3)
OUTCOMES = (len(ENDINGS), 3)


def normal(estimate: ArrayLike, error: ArrayLike, samples: ArrayLike) -> Columns:
    """Return the columns of an estimate, with a normal 95% interval from its standard error."""
    return normal_estimate(estimate, error, samples)._asdict()


def share(hits: ArrayLike, samples: ArrayLike) -> Columns:
    """Return the columns of the chance `hits / samples`, with Wilson's 95% interval.

    Unlike the normal interval, Wilson's keeps a width when there is no hit at all.
    """
    return share_estimate(hits, samples)._asdict()


def mean(counts: NDArray[Any], values: ArrayLike) -> Columns:
    """Return the columns of the mean of `values`, each seen as many times as `counts` says.

    The last axes of `counts` have the shape of `values`, and any earlier axes are kept. The
    error is NaN where there are fewer than two samples.
    """
    values = np.asarray(values, float)
    value_axes = tuple(range(-values.ndim, 0))
    samples = counts.sum(value_axes)
    divisor = np.where(samples > 0, samples, np.nan)
    average = (counts * values).sum(value_axes) / divisor
    mean_square = (counts * values**2).sum(value_axes) / divisor
    variance = np.maximum(mean_square - average**2, 0)
    degrees_of_freedom = np.where(divisor > 1, divisor - 1, np.nan)
    return normal(average, np.sqrt(variance / degrees_of_freedom), samples)


def difference(first: Columns | pd.DataFrame, second: Columns | pd.DataFrame) -> Columns:
    """Return the columns of `first` less `second`, which are estimates from independent samples.

    Each end of the interval combines the two intervals' arms on that side, as in Newcombe's
    method. For two means that is the normal interval. For two chances it keeps a width even
    when neither had a hit.
    """
    estimate = first["estimate"] - second["estimate"]
    below = np.hypot(first["estimate"] - first["lower"], second["upper"] - second["estimate"])
    above = np.hypot(first["upper"] - first["estimate"], second["estimate"] - second["lower"])
    return {
        "estimate": np.asarray(estimate),
        "error": np.asarray(np.hypot(first["error"], second["error"])),
        "lower": np.asarray(estimate - below),
        "upper": np.asarray(estimate + above),
        "samples": np.asarray(first["samples"] + second["samples"]),
    }


def outcome_measures(counts: NDArray[Any], scoring: Scoring = SCORING) -> dict[str, Columns]:
    """Estimate a player's `net` points, `points`, chance to `win` and chance of each ending.

    The last two axes of `counts` are the ending and the side, as in `OUTCOMES`.
    """
    samples = counts.sum((-2, -1))
    measures = {
        "net": mean(counts, scoring.net),
        "points": mean(counts, scoring.points),
        "win": share(counts[..., WON].sum(-1), samples),
    }
    for index, ending in enumerate(ENDINGS):
        measures[str(ending)] = share(counts[..., index, :].sum(-1), samples)
    return measures


def result_counts(counts: NDArray[Any], scoring: Scoring = SCORING) -> NDArray[np.int64]:
    """Regroup counts by ending and side into counts by net points, as in `scoring.results`."""
    net = np.array(scoring.net)
    by_result = [counts[..., result == net].sum(-1) for result in scoring.results]
    return np.stack(by_result, axis=-1)


def estimates_frame(
    axes: Mapping[str, Iterable[Any]], measures: Mapping[str, Columns]
) -> pd.DataFrame:
    """Lay arrays of estimates out as a frame, with a row for each cell and each measure.

    `axes` gives a column name and the labels for each axis of the arrays, in order.
    """
    labels = [list(axis) for axis in axes.values()]
    cells = pd.MultiIndex.from_product([*labels, list(measures)], names=[*axes, "measure"])
    first_measure = next(iter(measures.values()))
    columns = {}
    for name in first_measure:
        by_measure = [measure[name] for measure in measures.values()]
        columns[name] = np.stack(by_measure, axis=-1).ravel()
    return pd.DataFrame(columns, index=cells).reset_index()


def where(frame: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """Select the rows in which each named column has the given value.

    Args:
        frame: Any frame.
        **wanted: The value for each column, or a list of values of which any will do.

    Returns:
        The matching rows, numbered from 0, or the frame itself if nothing is asked.

    Raises:
        KeyError: If the frame has no such column.

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.stats.estimates import where
        >>> where(exact.hands(), low=1, sum=[4, 5])["ways"].tolist()
        [24, 24, 24]
    """
    if not wanted:
        return frame
    keep = np.ones(len(frame), bool)
    for name, value in wanted.items():
        column = frame[name]
        matches = column.isin(value) if isinstance(value, list) else column == value
        keep &= matches.to_numpy()
    return frame[keep].reset_index(drop=True)
