"""The intervals that both games share."""

import numpy as np
import pytest
from scipy.stats import binomtest

from cinco.core.statistics import normal_estimate, share_estimate


@pytest.mark.parametrize(("hits", "samples"), [(0, 1), (0, 500), (7, 20), (500, 500)])
def test_a_share_has_wilsons_interval(hits, samples):
    found = share_estimate(hits, samples)
    expected = binomtest(hits, samples).proportion_ci(method="wilson")
    assert (found.lower, found.upper) == pytest.approx(tuple(expected))
    assert found.lower <= found.estimate == hits / samples <= found.upper


def test_no_samples_give_no_share():
    assert np.isnan(share_estimate(0, 0)[:4]).all()


def test_a_normal_interval_broadcasts():
    found = normal_estimate([1.0, 2.0], 0.5, 9)
    assert found.upper.tolist() == pytest.approx([1.98, 2.98], abs=1e-3)
    assert found.samples.tolist() == [9, 9]
