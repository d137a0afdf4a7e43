from typing import NamedTuple

import numpy as np
import pytest

from cinco.core.jit.compiling import uncached_kernel
from cinco.core.jit.storage import columns_for, load, stack_array, store
from cinco.core.jit.vectors import (
    WIDTH,
    add,
    dot,
    list_positives,
    minimum,
    multiply_high,
    put,
    relu,
    row,
    splat,
)

new_rows = stack_array(np.int16, 2, WIDTH)


class Nested(NamedTuple):
    first: int
    absent: None
    pair: tuple[int, int]


def mixed(rows):
    room = new_rows()
    put(room, 1, multiply_high(row(rows, 1), splat(-20_000)))
    put(rows, 2, relu(add(row(rows, 0), row(room, 1))))
    put(rows, 1, minimum(row(rows, 1), row(rows, 2)))
    return dot(row(rows, 2), row(rows, 0))


def listed(rows, places):
    count = 0
    for index in range(len(rows)):
        count = list_positives(row(rows, index), index * WIDTH, places, count)
    return count


compiled_listed = uncached_kernel(listed)


def swapped(rows, value):
    store(rows[0], value)
    return load(rows[1], value)


def test_compiled_rows_do_what_their_definitions_say():
    plain = np.random.default_rng(1).integers(-3000, 3000, (3, WIDTH)).astype(np.int16)
    compiled, before = plain.copy(), plain.copy()
    assert uncached_kernel(mixed)(compiled) == mixed(plain)
    assert (compiled == plain).all() and (plain[2] != before[2]).any()


@pytest.mark.parametrize("lowest, highest", [(-5, 1), (-20, 2), (-3, 4), (1, 2**15)])
def test_the_positive_numbers_are_listed_in_order_and_within_the_array(lowest, highest):
    rows = np.random.default_rng(1).integers(lowest, highest, (16, WIDTH)).astype(np.int16)
    for function in (listed, compiled_listed):
        room = np.full(rows.size + 8, 9999, np.uint16)
        count = function(rows, room[: rows.size])
        assert room[:count].tolist() == np.flatnonzero(rows > 0).tolist()
        assert (room[rows.size :] == 9999).all()


def test_a_nested_tuple_goes_into_a_row_and_back():
    value = Nested(1, None, (2, -3))
    for function in (swapped, uncached_kernel(swapped)):
        rows = np.arange(2 * columns_for(value)).reshape(2, -1)
        assert function(rows, value) == Nested(4, None, (6, 7))
        assert load(rows[0], value) == value


def extremes(rows):
    full = splat(2**16 + 32_767)
    put(rows, 0, add(full, full))
    return dot(full, full)


def test_rows_wrap_around_alike_compiled_or_not():
    for function in (extremes, uncached_kernel(extremes)):
        rows = np.zeros((1, WIDTH), np.int16)
        assert function(rows) == 64 * 32_767**2 - 2**36
        assert (rows == -2).all()


def test_a_row_may_be_longer_than_what_is_stored_in_it():
    for function in (swapped, uncached_kernel(swapped)):
        rows = np.arange(6).reshape(2, 3)
        assert function(rows, (8, 9)) == (3, 4)
        assert rows[0].tolist() == [8, 9, 2]
