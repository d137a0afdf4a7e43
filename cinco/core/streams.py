"""Random streams without state: a stream is a key, and any of its words is computed directly.

So a result never depends on which thread or machine asked, nor in what order.
"""

from cinco.core.bits import high_product, low_product, nth_bit, popcount, signed, wrapping_sum
from cinco.core.jit.compiling import inlined

StreamKey = int  # names one random stream
RandomBits = int  # 64 of them, held as a signed number

# The constants of the wyrand generator.
_STRIDE = signed(0xA0761D6478BD642F)
_TWIST = signed(0xE7037ED1A0B428DB)


@inlined
def random_bits_at(key: int, position: int) -> int:
    """64 random bits."""
    counter = wrapping_sum(key, low_product(position, _STRIDE))
    return high_product(counter, counter ^ _TWIST) ^ low_product(counter, counter ^ _TWIST)


@inlined
def stream_key(seed: int, number: int, lane: int) -> int:
    """The key of one of the streams of deal `number`."""
    return random_bits_at(random_bits_at(random_bits_at(seed, 1), number), lane)


@inlined
def below(bits: int, n: int) -> int:
    """A number from 0 to n - 1, uneven by at most n / 2**64."""
    return high_product(bits, n)


@inlined
def left_over(bits: int, n: int) -> int:
    """What `below(word, n)` did not use, good for a further choice."""
    return low_product(bits, n)


@inlined
def any_bit(bits: int, mask: int) -> int:
    """One of the set bits of `mask`, each as likely."""
    return nth_bit(mask, below(bits, popcount(mask)))


@inlined
def fraction(bits: int) -> float:
    """A number in [0, 1)."""
    return below(bits, 1 << 53) / (1 << 53)
