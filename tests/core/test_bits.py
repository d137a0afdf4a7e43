"""The machine code of each word operation against its Python definition."""

import random

import numpy as np
import pytest

from cinco.core import bits, streams
from cinco.core.jit.compiling import inlined, uncached_kernel

_rng = random.Random(0)
WORDS = [0, 1, -1, 2**63 - 1, -(2**63), *(bits.signed(_rng.getrandbits(64)) for _ in range(40))]
MASKS = [0, 1, 2**47, 2**48 - 1, *(_rng.getrandbits(48) & _rng.getrandbits(48) for _ in range(60))]


@inlined
def operations(a, b):
    return (
        bits.popcount(a),
        bits.bit_length(a),
        bits.wrapping_sum(a, b),
        bits.low_product(a, b),
        bits.high_product(a, b),
        bits.select(a & 1, a, b),
        streams.stream_key(a, b, 3),
        streams.any_bit(a, b & 2**48 - 1),
    )


def test_compiled_operations_match_their_definitions():
    compiled = uncached_kernel(lambda a, b: operations(a, b))
    for a in WORDS:
        for b in WORDS:
            assert compiled(a, b) == operations(a, b)


def test_nth_bit_on_this_processor_and_on_any():
    compiled = uncached_kernel(lambda m, n: (bits.nth_bit(m, n), bits._nth_bit_by_search(m, n)))
    for mask in MASKS:
        ones = [1 << place for place in range(48) if mask >> place & 1]
        for n, expected in enumerate([*ones, 0]):
            assert compiled(mask, n) == (expected, expected)
            assert bits.nth_bit(mask, n) == expected


def test_every_bit_of_a_stream_is_fair():
    key = streams.stream_key(0, 0, 0)
    words = np.array([streams.random_bits_at(key, position) for position in range(10_000)])
    ones = np.unpackbits(words.view(np.uint8)).reshape(-1, 64).mean(axis=0)
    assert np.abs(ones - 0.5).max() < 4.5 * 0.5 / 100


@inlined
def single_bits(mask):
    return bits.lowest_bit(mask), bits.highest_bit(mask), bits.nth_bit(mask, 0), bits.signed(mask)


def test_the_lowest_and_highest_bit_up_to_the_sign():
    compiled = uncached_kernel(lambda mask: single_bits(mask))
    top = -(2**63)
    cases = [(0, 0, 0), (6, 2, 4), (2**63 - 1, 1, 2**62), (-1, 1, top), (top, top, top)]
    for mask, lowest, highest in cases:
        assert compiled(mask) == single_bits(mask) == (lowest, highest, lowest, mask)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
def test_numpy_scalars_count_as_the_numbers_that_they_hold(dtype):
    for number in (0, 6, np.iinfo(dtype).min, np.iinfo(dtype).max):
        held = bits.signed(number)
        assert single_bits(dtype(number)) == single_bits(held)
        assert streams.stream_key(dtype(number), dtype(3), dtype(1)) == streams.stream_key(
            held, 3, 1
        )
        assert streams.any_bit(-1, dtype(number)) == bits.highest_bit(held)
        assert bits.select(dtype(1), dtype(number), 0) == held
    assert bits.nth_bit(2**48 - 1, dtype(40)) == 2**40


@pytest.mark.parametrize(("processor", "is_fast"), [("znver2", False), ("znver3", True)])
def test_pdep_is_left_alone_where_it_is_slow(monkeypatch, processor, is_fast):
    monkeypatch.setattr(bits.config, "CPU_NAME", None)
    monkeypatch.setattr(bits.binding, "get_process_triple", lambda: "x86_64-unknown-linux-gnu")
    monkeypatch.setattr(bits.binding, "get_host_cpu_features", lambda: {"bmi2": True})
    monkeypatch.setattr(bits.binding, "get_host_cpu_name", lambda: processor)
    assert bits._has_fast_deposit() == is_fast
