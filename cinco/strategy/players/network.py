"""A multilayer perceptron in 16-bit integers, so that a seed plays the same on every processor.

It is run as in NNUE (Nasu 2018): the first layer adds up the weights of the few inputs that are
on, and each further layer those of the units that are above 0. There are no biases; a unit that
is always on serves as one. `cinco.training.model` has the same network in floating point.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, select
from cinco.core.jit.compiling import called, inlined
from cinco.core.jit.storage import stack_array
from cinco.core.jit.vectors import (
    WIDTH,
    Row,
    Rows,
    add,
    align,
    dot,
    multiply_high,
    positives,
    put,
    relu,
    row,
    splat,
)
from cinco.strategy.features.encoding import GROUPS, UNREAD, Numbers, most_inputs

Floats = NDArray[np.float32]

MAX_WIDTH, MAX_DEPTH = 1024, 8
UNIT_BITS = 8
UNIT = (
    1 << UNIT_BITS
)  # stands for 1 in a hidden unit, in the first and last weights, and in a logit
INNER_UNIT = 1 << 14  # the same in the weights between hidden layers, which are smaller
_GAIN = (1 << 16) // INNER_UNIT  # makes up for what `multiply_high` divides by
MOST_ACTIVATION = (2**15 - 1) // _GAIN  # a unit passes no more than this to a hidden layer

new_inputs = stack_array(np.int32, most_inputs(GROUPS))
new_hidden = stack_array(np.int16, MAX_WIDTH // WIDTH, WIDTH)
_new_units, _new_levels = stack_array(np.int32, MAX_WIDTH), stack_array(np.int16, MAX_WIDTH)


@dataclass(frozen=True)
class Shape:
    """How a network's weights lie in one array of rows. It is kept in the network's file.

    The array is a series of `parts`, each a name and a number of lines: a group of inputs, a
    "layer" between two hidden ones, the "outputs", or lines that are "unused". A line has the
    weights of one input, unit or output, and takes a row for each 64 units of the layer it meets.
    """

    parts: tuple[tuple[str, int], ...]
    widths: tuple[int, ...]  # of the hidden layers
    unit: int = UNIT

    @classmethod
    def of(cls, groups: tuple[str, ...], widths: tuple[int, ...], outputs: int) -> Self:
        inputs = ((name, GROUPS[name]) for name in groups)
        layers = (("layer", width) for width in widths[:-1])
        return cls((*inputs, *layers, ("outputs", outputs)), widths)

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.parts if name in GROUPS)

    @property
    def outputs(self) -> int:
        return dict(self.parts)["outputs"]

    @property
    def rows(self) -> int:
        return self.spans()[-1][1].stop

    def spans(self) -> list[tuple[str, range, int]]:
        """Each part's name, its rows, and the width of its lines."""
        spans, first, inner = [], 0, iter(self.widths[1:])
        for name, lines in self.parts:
            width = self.widths[-1 if name == "outputs" else 0]
            width = next(inner) if name == "layer" else width
            spans.append((name, range(first, first + lines * width // WIDTH), width))
            first = spans[-1][1].stop
        return spans

    def is_sound(self) -> bool:
        """Whether a kernel can run it without leaving its arrays."""
        sizes = {**GROUPS, "unused": 0, "layer": 0, "outputs": 0}
        return (
            bool(self.groups)
            and 0 < len(self.widths) <= MAX_DEPTH
            and all(0 < width <= MAX_WIDTH and width % WIDTH == 0 for width in self.widths)
            and all(lines > 0 and sizes.get(name) in (0, lines) for name, lines in self.parts)
            and [n for name, n in self.parts if name == "layer"] == list(self.widths[:-1])
            and [name for name, _ in self.parts].count("outputs") == 1
            and self.unit > 0
        )


class Network(NamedTuple):
    """In the form that kernels take."""

    weights: Rows
    starts: Numbers  # by group of inputs: the line of its first
    layers: Numbers  # by hidden layer: its rows to a line, and the first row of what it feeds
    outputs: int
    unit: int


def network_of(weights: NDArray[np.integer], shape: Shape) -> Network:
    blocks = [width // WIDTH for width in shape.widths]
    fed = [
        rows.start for fed in ("layer", "outputs") for name, rows, _ in shape.spans() if name == fed
    ]
    layers = np.array(list(zip(blocks, fed, strict=True)), np.int32)
    return Network(align(weights), input_starts(shape), layers, shape.outputs, shape.unit)


def input_starts(shape: Shape) -> Numbers:
    lines = {name: rows.start * WIDTH // width for name, rows, width in shape.spans()}
    return np.array([lines.get(name, UNREAD) for name in GROUPS], np.int32)


@inlined
def forward(net: Network, inputs: Numbers, count: int, hidden: Rows) -> None:
    """Fill in the last hidden layer, from the first `count` of the inputs."""
    _layer(net.weights, inputs, None, count, net.layers[0, 0], hidden)
    if len(net.layers) > 1:
        _inner_layers(net.weights, net.layers, hidden)


@called
def _inner_layers(weights: Rows, layers: Numbers, hidden: Rows) -> None:
    units, levels = _new_units(), _new_levels()
    for layer in range(len(layers) - 1):
        count = np.uint64(0)  # an index without a sign saves numba's test for a negative one
        for block in range(layers[layer, 0]):
            active = positives(row(hidden, block))
            while active:
                unit = np.uint64(lowest_index(active))
                units[count] = block * WIDTH + np.int64(unit)
                level = hidden[block, unit]
                levels[count] = select(level > MOST_ACTIVATION, MOST_ACTIVATION, level) * _GAIN
                count += np.uint64(1)
                active &= active - 1
        fed = weights[layers[layer, 1] :]
        _layer(fed, units, levels, int(np.int64(count)), layers[layer + 1, 0], hidden)


@inlined
def _layer(
    weights: Rows, lines: Numbers, levels: Rows | None, count: int, blocks: int, out: Rows
) -> None:
    """Add up some lines, each times its level if there are levels, and keep what is above 0."""
    for first in range(0, blocks, 3):  # three rows side by side just fit in AVX2's registers
        rest, part = blocks - first, (weights, lines, count, blocks, first)
        if rest >= 3:
            _side_by_side(3, part, levels, out)
        elif rest == 2:
            _side_by_side(2, part, levels, out)
        else:
            _side_by_side(1, part, levels, out)


@inlined
def _side_by_side(
    rows: int, part: tuple[Rows, Numbers, int, int, int], levels: Rows | None, out: Rows
) -> None:
    """`rows` is a constant, so that each caller's loop has no test in it."""
    weights, lines, count, blocks, first = part
    a = b = c = splat(0 if levels is None else count >> 1)  # a product loses a half to rounding
    for n in range(count):
        at = lines[n] * blocks + first
        a = add(a, _times(row(weights, at), levels, n))
        if rows > 1:
            b = add(b, _times(row(weights, at + 1), levels, n))
        if rows > 2:
            c = add(c, _times(row(weights, at + 2), levels, n))
    put(out, first, relu(a))
    if rows > 1:
        put(out, first + 1, relu(b))
    if rows > 2:
        put(out, first + 2, relu(c))


@inlined
def _times(weights: Row, levels: Rows | None, n: int) -> Row:
    return weights if levels is None else multiply_high(weights, splat(levels[n]))


@inlined
def output(net: Network, hidden: Rows, index: int) -> int:
    """In steps of 1 / unit²."""
    last = len(net.layers) - 1
    blocks = net.layers[last, 0]
    first = net.layers[last, 1] + index * blocks
    total = dot(row(hidden, 0), row(net.weights, first))
    for block in range(1, blocks):
        total += dot(row(hidden, block), row(net.weights, first + block))
    return total


@inlined
def softmax(logits: Floats, legal: int) -> None:
    """Turn the entries that have a bit in `legal` into probabilities, none quite 0."""
    top, total, rest = np.float32(-math.inf), np.float32(0), legal
    while rest:
        top = max(top, logits[lowest_index(rest)])
        rest &= rest - 1
    rest = legal
    while rest:
        index = lowest_index(rest)
        logits[index] = np.exp(max(logits[index] - top, np.float32(-30)))
        total += logits[index]
        rest &= rest - 1
    while legal:
        logits[lowest_index(legal)] /= total
        legal &= legal - 1
