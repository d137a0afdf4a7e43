"""The machine code of each word operation against its Python definition."""

import random

import numpy as np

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
    compiled = uncached_kernel(lambda m, n: (bits.nth_bit(m, n), bits._nth_bit_anywhere(m, n)))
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
