"""From counts to estimates. Every frame of estimates has the same last columns.

`measure` names what is estimated; `estimate` and its standard `error`, the 95% interval from
`lower` to `upper`, and the number of `samples` follow. With no samples the figures are NaN.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from cinco.core.statistics import Z95
from cinco.engine.config import SCORING, Scoring
from cinco.game.rules import ENDINGS

Columns = dict[str, NDArray[Any]]

# Outcomes are counted by ending and then by side: the player lost, tied or won.
LOST, TIED, WON = range(3)
OUTCOMES = (len(ENDINGS), 3)


def normal(estimate: ArrayLike, error: ArrayLike, samples: ArrayLike) -> Columns:
    estimate, error, samples = np.broadcast_arrays(estimate, error, samples)
    return _columns(estimate, error, estimate - Z95 * error, estimate + Z95 * error, samples)


def share(hits: ArrayLike, samples: ArrayLike) -> Columns:
    """A chance, with Wilson's interval, which stays honest when there is no hit at all."""
    hits, samples = np.broadcast_arrays(hits, samples)
    n = np.where(samples > 0, samples, np.nan)
    chance = hits / n
    centre = (hits + Z95**2 / 2) / (n + Z95**2)
    half = Z95 * np.sqrt(hits * (1 - chance) + Z95**2 / 4) / (n + Z95**2)
    lower, upper = np.clip(centre - half, 0, chance), np.clip(centre + half, chance, 1)
    return _columns(chance, np.sqrt(chance * (1 - chance) / n), lower, upper, samples)


def mean(counts: NDArray[Any], values: ArrayLike) -> Columns:
    """The mean of `values`, each seen as often as the last axes of `counts` say."""
    values = np.asarray(values, float)
    axes = tuple(range(-values.ndim, 0))
    samples = counts.sum(axes)
    n = np.where(samples > 0, samples, np.nan)
    average = (counts * values).sum(axes) / n
    spread = np.maximum((counts * values**2).sum(axes) / n - average**2, 0)
    return normal(average, np.sqrt(spread / np.where(n > 1, n - 1, np.nan)), samples)


def outcome_measures(counts: NDArray[Any], scoring: Scoring = SCORING) -> dict[str, Columns]:
    """Net points, points, the chance of winning and that of each ending."""
    samples = counts.sum((-2, -1))
    return {
        "net": mean(counts, scoring.net),
        "points": mean(counts, scoring.points),
        "win": share(counts[..., WON].sum(-1), samples),
        **{str(e): share(counts[..., n, :].sum(-1), samples) for n, e in enumerate(ENDINGS)},
    }


def result_counts(counts: NDArray[Any], scoring: Scoring = SCORING) -> NDArray[np.int64]:
    """Counts of outcomes as counts of each net result."""
    net = np.array(scoring.net)
    return np.stack([counts[..., result == net].sum(-1) for result in scoring.results], axis=-1)


def framed(axes: Mapping[str, Iterable[Any]], measures: Mapping[str, Columns]) -> pd.DataFrame:
    """A row for each measure and each cell of arrays whose axes bear these labels."""
    labels = {**axes, "measure": measures}
    cells = pd.MultiIndex.from_product([list(v) for v in labels.values()], names=list(labels))
    columns = {
        name: np.stack([measure[name] for measure in measures.values()], axis=-1).ravel()
        for name in next(iter(measures.values()))
    }
    return pd.DataFrame(columns, index=cells).reset_index()


def where(frame: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows in which each named column has that value, or one of that list."""
    keep = np.ones(len(frame), bool)
    for name, value in wanted.items():
        column = frame[name]
        keep &= (column.isin(value) if isinstance(value, list) else column == value).to_numpy()
    return frame[keep].reset_index(drop=True) if wanted else frame


def _columns(*figures: Any) -> Columns:
    names = ("estimate", "error", "lower", "upper", "samples")
    return dict(zip(names, map(np.asarray, figures), strict=True))
