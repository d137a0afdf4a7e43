"""Random streams without state: a stream is a key, and any position of it is computed directly.

So a result never depends on which thread or machine asked, nor in what order. The generator is
Wang Yi's wyrand. Its state is only a counter that grows by a constant, so the state at any position
is one multiplication away. The output is the two halves of a 128-bit product, XORed together.

Random bits are good as a key too, which is how one stream branches into many.
"""

from cinco.core.bits import high_product, low_product, nth_bit, popcount, signed, wrapping_sum
from cinco.core.jit.compiling import inlined

StreamKey = int  # names one random stream
RandomBits = int  # 64 of them, held as a signed number

# The constants of the wyrand generator.
_STRIDE = signed(0xA0761D6478BD642F)
_TWIST = signed(0xE7037ED1A0B428DB)

_FLOAT_STEPS = 1 << 53  # a float has 53 significant bits


@inlined
def random_bits_at(key: StreamKey, position: int) -> RandomBits:
    """Return the 64 random bits at a position, which may be negative, of the stream `key`."""
    counter = wrapping_sum(key, low_product(position, _STRIDE))
    twisted = counter ^ _TWIST
    return high_product(counter, twisted) ^ low_product(counter, twisted)


@inlined
def stream_key(seed: int, number: int, lane: int) -> StreamKey:
    """Return the key of one of the streams of deal `number` under a seed.

    A deal has several independent streams, such as one for the cards and one for each player.
    `lane` says which of them is wanted.
    """
    seed_key = random_bits_at(seed, 1)
    deal_key = random_bits_at(seed_key, number)
    return random_bits_at(deal_key, lane)


@inlined
def below(bits: RandomBits, limit: int) -> int:
    """Turn random bits into a whole number from 0 to `limit` - 1.

    The numbers are equally likely, but for a bias of at most `limit` / 2**64.
    """
    return high_product(bits, limit)


@inlined
def left_over(bits: RandomBits, limit: int) -> RandomBits:
    """Return the randomness that `below(bits, limit)` did not use, good for a further choice."""
    return low_product(bits, limit)


@inlined
def any_bit(bits: RandomBits, mask: int) -> int:
    """Pick one of the set bits of `mask`, each as likely, and return it as a mask of one bit.

    Given a set of cards, this picks a card. An empty mask gives 0.

    Args:
        bits: The 64 random bits that make the choice. The same bits make the same choice.
        mask: The bits to choose among.

    Example:
        >>> from cinco.core.streams import any_bit, random_bits_at
        >>> sorted({any_bit(random_bits_at(7, position), 0b10110) for position in range(30)})
        [2, 4, 16]
    """
    return nth_bit(mask, below(bits, popcount(mask)))


@inlined
def fraction(bits: RandomBits) -> float:
    """Turn random bits into a float that is uniform from 0 up to, but not including, 1."""
    return below(bits, _FLOAT_STEPS) / _FLOAT_STEPS
