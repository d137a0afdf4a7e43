"""Getting the most out of few particles, by sequential quasi-Monte Carlo (Gerber and Chopin 2015).

With plain random numbers, twenty particles that hold the same hand may by chance draw no 5, or
four. So the particles are put in order of hand, and each takes the next of a sequence of numbers
that spreads evenly over any stretch of it. Every hand then draws each card about as often as it
should. Resampling goes along the same order, and so keeps each hand's share almost exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import low_product, signed, wrapping_sum
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import RandomBits, StreamKey, any_bit, fraction, random_bits_at
from cinco.engine.history import Rows
from cinco.engine.state import CardMask
from cinco.strategy.features.hands import SHAPES, shape_of

# The fractions of some irrational numbers, in 64 bits. The multiples of each spread evenly, and
# those of one say nothing of another's. The first, the golden ratio, spreads best of all.
_IRRATIONALS = ((1 + 5**0.5) / 2, 2**0.5, 3**0.5, 7**0.5, 11**0.5)
_EVEN_STEPS = np.array([signed(int(number % 1 * 2**64)) for number in _IRRATIONALS])


class Workspace(NamedTuple):
    """The arrays that the filter needs beside its particles, since kernels cannot allocate."""

    weights: NDArray[np.float64]  # by particle
    order: NDArray[np.int64]  # the particles' indexes, as `order_by_hand` left them
    starts: NDArray[np.int64]  # by shape of hand
    spare_rows: Rows


def new_workspace(rows: Rows) -> Workspace:
    """Return the workspace for some particles, all of the same weight."""
    count = len(rows)
    starts = np.zeros(SHAPES + 1, np.int64)
    return Workspace(np.ones(count), np.arange(count), starts, np.empty_like(rows))


@inlined
def even_bits(key: StreamKey, index: int, dimension: int) -> RandomBits:
    """Return random bits that, taken for one index after another, spread evenly over their range.

    Each choice that a particle makes by the same key needs a `dimension` of its own.
    """
    step = int(_EVEN_STEPS[dimension % len(_EVEN_STEPS)])
    return wrapping_sum(random_bits_at(key, dimension), low_product(index, step))


@inlined
def even_cards(key: StreamKey, index: int, pile: CardMask, count: int) -> CardMask:
    """Pick `count` cards of a pile at random, so that successive indexes get all hands evenly."""
    cards = 0
    for card in range(count):
        has_dimension = card < len(_EVEN_STEPS)
        bits = even_bits(key, index, card)
        if not has_dimension:
            bits = random_bits_at(bits, card)
        cards |= any_bit(bits, pile ^ cards)
    return cards


@called
def order_by_hand(rows: Rows, column: int, workspace: Workspace) -> None:
    """Put the workspace's `order` by the shape of the hand in a column, with a counting sort."""
    starts = workspace.starts
    for shape in range(len(starts)):
        starts[shape] = 0
    for particle in range(len(rows)):
        starts[shape_of(rows[particle, column]) + 1] += 1
    for shape in range(1, len(starts)):
        starts[shape] += starts[shape - 1]
    for particle in range(len(rows)):
        shape = shape_of(rows[particle, column])
        workspace.order[starts[shape]] = particle
        starts[shape] += 1


@called
def effective_share(weights: NDArray[np.float64]) -> float:
    """Scale weights to a mean of 1, and return how even they are: 1 if equal, 0 if one has all."""
    total = 0.0
    for particle in range(len(weights)):
        total += weights[particle]
    sum_of_squares = 0.0
    for particle in range(len(weights)):
        weights[particle] *= len(weights) / total
        sum_of_squares += weights[particle] ** 2
    return len(weights) / sum_of_squares


@called
def resample(rows: Rows, workspace: Workspace, bits: RandomBits) -> None:
    """Copy particles in proportion to their weights, whose mean must be 1, and make those equal.

    This is systematic resampling: one random offset, then even steps along the sum of the weights.
    The particles come out in the workspace's `order`.
    """
    weights = workspace.weights
    order = workspace.order
    offset = fraction(bits)
    place = 0
    reached = weights[order[0]]
    for particle in range(len(rows)):
        while reached < particle + offset and place + 1 < len(rows):
            place += 1
            reached += weights[order[place]]
        _copy_row(rows[order[place]], workspace.spare_rows[particle])
    for particle in range(len(rows)):
        _copy_row(workspace.spare_rows[particle], rows[particle])
        weights[particle] = 1
        order[particle] = particle


@inlined
def _copy_row(source: NDArray[np.int64], target: NDArray[np.int64]) -> None:
    # numba's own assignment to a slice may allocate, which kernels cannot.
    for column in range(len(source)):
        target[column] = source[column]
