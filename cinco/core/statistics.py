"""The 95% confidence intervals for means and for shares, which both games use.

Every function takes numbers or arrays, broadcasts them together, and returns an `Estimate`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z95 = 1.959963984540054  # standard errors on each side of a 95% interval


class Estimate(NamedTuple):
    """An estimate with its uncertainty, as five arrays of one shape.

    The fields are the last columns of every frame of estimates, so `_asdict()` gives those.

    Attributes:
        estimate: The estimated value.
        error: Its standard error.
        lower: The lower end of its 95% interval.
        upper: The upper end of that interval.
        samples: How many samples it rests on.
    """

    estimate: NDArray[Any]
    error: NDArray[Any]
    lower: NDArray[Any]
    upper: NDArray[Any]
    samples: NDArray[Any]


def normal_estimate(estimate: ArrayLike, error: ArrayLike, samples: ArrayLike) -> Estimate:
    """Return an estimate with the interval of `Z95` standard errors on each side of it."""
    estimate, error, samples = np.broadcast_arrays(estimate, error, samples)
    lower = np.asarray(estimate - Z95 * error)
    upper = np.asarray(estimate + Z95 * error)
    return Estimate(estimate, error, lower, upper, samples)


def share_estimate(hits: ArrayLike, samples: ArrayLike) -> Estimate:
    """Return the share `hits / samples` with Wilson's score interval, or NaN for no samples.

    The standard error is the usual binomial one, which is 0 when every sample is a hit or none
    is. Wilson's interval keeps its width there, so show the interval rather than the error.
    """
    hits, samples = np.broadcast_arrays(hits, samples)
    trials = np.where(samples > 0, samples, np.nan)
    share = np.asarray(hits / trials)
    error = np.asarray(np.sqrt(share * (1 - share) / trials))

    centre = (hits + Z95**2 / 2) / (trials + Z95**2)
    half_width = Z95 * np.sqrt(hits * (1 - share) + Z95**2 / 4) / (trials + Z95**2)
    # Rounding could otherwise leave a share of 0 or 1 just outside its own interval.
    lower = np.asarray(np.clip(centre - half_width, 0, share))
    upper = np.asarray(np.clip(centre + half_width, share, 1))
    return Estimate(share, error, lower, upper, samples)
