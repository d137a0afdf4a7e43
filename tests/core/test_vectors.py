import numpy as np
import pytest

from cinco.core.jit import uncached_kernel
from cinco.core.vectors import WIDTH, dot, gated, plus, put, row, scaled


def mixed(rows):
    put(rows, 3, gated(plus(row(rows, 0), row(rows, 1)), row(rows, 2)))
    return dot(row(rows, 3), row(rows, 0))


def halved(rows):
    put(rows, 3, scaled(row(rows, 1), 0.5))
    return 0


@pytest.mark.parametrize(
    ("function", "dtype"), [(mixed, np.int16), (mixed, np.float32), (halved, np.float32)]
)
def test_compiled_rows_do_what_their_definitions_say(function, dtype):
    plain = np.random.default_rng(1).integers(-300, 300, (4, WIDTH)).astype(dtype)
    compiled, before = plain.copy(), plain.copy()
    assert uncached_kernel(function)(compiled) == function(plain)
    assert (compiled == plain).all() and (plain[3] != before[3]).any()
