"""A multilayer perceptron in 16-bit integers, so that a seed plays the same on every processor.

It is run as in NNUE (Nasu 2018): the first layer adds up the weights of the few inputs that are
on, and each further layer those of the units that are above 0. There are no biases; a unit that
is always on serves as one. `cinco.training.model` has the same network in floating point.

All the weights lie in one array of *rows* of 64 numbers, which are added as vectors. A *line* is
the weights of one input, unit or output. It takes a row for each 64 units of the layer it meets.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import called, inlined
from cinco.core.jit.storage import stack_array
from cinco.core.jit.vectors import (
    WIDTH,
    Row,
    Rows,
    add,
    align,
    dot,
    list_positives,
    minimum,
    multiply_high,
    put,
    relu,
    row,
    splat,
)
from cinco.strategy.features.encoding import GROUPS, UNREAD, Numbers, most_inputs

Floats = NDArray[np.float32]

MAX_WIDTH = 1024
MAX_DEPTH = 8
UNIT_BITS = 8
# The integer that stands for 1 in a hidden unit, in the first and last weights, and in a logit.
UNIT = 1 << UNIT_BITS
INNER_UNIT = 1 << 14  # the same in the weights between hidden layers, which are smaller
_GAIN = 4  # times INNER_UNIT, it makes up for the 2**16 that `multiply_high` divides by
MOST_ACTIVATION = (2**15 - 1) // _GAIN  # a unit passes no more than this to a hidden layer
_ROWS_AT_ONCE = 3  # their sums just fit in AVX2's registers
_LOWEST_LOGIT = -30  # below the greatest, in a softmax

# Each of these gives a kernel an unfilled array on its stack.
new_inputs = stack_array(np.int32, most_inputs(GROUPS))
new_hidden = stack_array(np.int16, MAX_WIDTH // WIDTH, WIDTH)
_new_units = stack_array(np.uint16, MAX_WIDTH)
_new_levels = stack_array(np.int16, MAX_WIDTH)


@dataclass(frozen=True)
class Shape:
    """How a network's weights lie in one array of rows. It is kept in the network's file.

    The array is a series of `parts`, each a name and a number of lines: a group of inputs, a
    "layer" between two hidden ones, the "outputs", or lines that are "unused".
    """

    parts: tuple[tuple[str, int], ...]
    widths: tuple[int, ...]  # of the hidden layers
    unit: int = UNIT  # the integer that stands for 1 in its first and last weights

    @classmethod
    def of(cls, groups: tuple[str, ...], widths: tuple[int, ...], outputs: int) -> Self:
        """Return the shape of a new network with these inputs, hidden layers and outputs."""
        inputs = [(name, GROUPS[name]) for name in groups]
        layers = [("layer", width) for width in widths[:-1]]
        return cls((*inputs, *layers, ("outputs", outputs)), widths)

    @property
    def groups(self) -> tuple[str, ...]:
        """The names of the groups of inputs that the network reads."""
        return tuple(name for name, _ in self.parts if name in GROUPS)

    @property
    def outputs(self) -> int:
        """The number of the network's outputs."""
        return dict(self.parts)["outputs"]

    @property
    def rows(self) -> int:
        """The number of rows in the whole array of weights."""
        _, last_rows, _ = self.spans()[-1]
        return last_rows.stop

    def spans(self) -> list[tuple[str, range, int]]:
        """Return each part's name, the rows that it takes, and the weights in each of its lines."""
        spans = []
        first = 0
        later_widths = iter(self.widths[1:])
        for name, lines in self.parts:
            if name == "layer":
                width = next(later_widths)
            elif name == "outputs":
                width = self.widths[-1]
            else:
                width = self.widths[0]
            stop = first + lines * width // WIDTH
            spans.append((name, range(first, stop), width))
            first = stop
        return spans

    def rows_of(self, part: str) -> list[range]:
        """Return the rows of each of the parts that have this name, in their order."""
        return [rows for name, rows, _ in self.spans() if name == part]

    def is_sound(self) -> bool:
        """Return whether a kernel can run a network of this shape without leaving its arrays."""
        names = [name for name, _ in self.parts]
        layer_lines = [lines for name, lines in self.parts if name == "layer"]
        return (
            bool(self.groups)
            and 0 < len(self.widths) <= MAX_DEPTH
            and all(0 < width <= MAX_WIDTH and width % WIDTH == 0 for width in self.widths)
            and all(_is_sound_part(name, lines) for name, lines in self.parts)
            and layer_lines == list(self.widths[:-1])
            and names.count("outputs") == 1
            and self.unit > 0
        )


def _is_sound_part(name: str, lines: int) -> bool:
    if name in GROUPS:
        return lines == GROUPS[name]
    return name in ("layer", "outputs", "unused") and lines > 0


class Network(NamedTuple):
    """A network in the form that kernels take."""

    weights: Rows
    starts: Numbers  # by group of inputs: the line of its first, or UNREAD
    layers: Numbers  # by hidden layer, two columns: _BLOCKS and _FEEDS
    outputs: int
    unit: int


_BLOCKS = 0  # how many rows a hidden layer's units fill
_FEEDS = 1  # the first row of the weights from it to the next layer, or to the outputs


def network_of(weights: NDArray[np.integer], shape: Shape) -> Network:
    """Return the kernels' form of a network, with its own copy of the rows of weights."""
    fed_parts = shape.rows_of("layer") + shape.rows_of("outputs")
    layers = [
        (width // WIDTH, fed.start) for width, fed in zip(shape.widths, fed_parts, strict=True)
    ]
    return Network(
        weights=align(weights),
        starts=input_starts(shape),
        layers=np.array(layers, np.int32),
        outputs=shape.outputs,
        unit=shape.unit,
    )


def input_starts(shape: Shape) -> Numbers:
    """Return the first line of each of the GROUPS in a network, or UNREAD if it lacks the group."""
    first_lines = {name: rows.start * WIDTH // width for name, rows, width in shape.spans()}
    return np.array([first_lines.get(name, UNREAD) for name in GROUPS], np.int32)


@inlined
def forward(net: Network, inputs: Numbers, count: int, hidden: Rows) -> None:
    """Run a network on the first `count` of `inputs`, and leave its last hidden layer in `hidden`.

    `output` then works out only those outputs that are wanted.
    """
    _run_layer(net.weights, inputs, None, count, net.layers[0, _BLOCKS], hidden)
    if len(net.layers) > 1:
        _run_inner_layers(net.weights, net.layers, hidden)


@called
def _run_inner_layers(weights: Rows, layers: Numbers, hidden: Rows) -> None:
    """Replace the first hidden layer in `hidden` with each later one in turn."""
    units = _new_units()
    levels = _new_levels()
    for layer in range(len(layers) - 1):
        count = 0  # of the units that are above 0
        for block in range(layers[layer, _BLOCKS]):
            activations = row(hidden, block)
            count = list_positives(activations, block * WIDTH, units, count)
            put(levels, block, _levels_of(activations))
        fed = weights[layers[layer, _FEEDS] :]
        _run_layer(fed, units, levels, count, layers[layer + 1, _BLOCKS], hidden)


@inlined
def _levels_of(activations: Row) -> Row:
    """Return what units pass to the next hidden layer: each activation, capped, times _GAIN."""
    capped = minimum(activations, splat(MOST_ACTIVATION))
    doubled = add(capped, capped)  # doubling twice multiplies by _GAIN, as long as that is 4
    return add(doubled, doubled)


@inlined
def _run_layer(
    weights: Rows, lines: Numbers, levels: Rows | None, count: int, blocks: int, out: Rows
) -> None:
    """Add up the first `count` of `lines` into `out`, and keep what is above 0.

    Each line takes `blocks` rows, and is multiplied by its level if there are levels.
    """
    for first in range(0, blocks, _ROWS_AT_ONCE):
        remaining = blocks - first
        part = (weights, lines, count, blocks, first)
        if remaining >= 3:
            _add_side_by_side(3, part, levels, out)
        elif remaining == 2:
            _add_side_by_side(2, part, levels, out)
        else:
            _add_side_by_side(1, part, levels, out)


@inlined
def _add_side_by_side(
    rows: int, part: tuple[Rows, Numbers, int, int, int], levels: Rows | None, out: Rows
) -> None:
    """Work out one, two or three rows of a layer in a single pass over its lines.

    `rows` is a constant in each call, so the compiled loop has no test in it.
    """
    weights, lines, count, blocks, first = part
    rounding = 0 if levels is None else count >> 1  # each product loses a half, on average
    first_sum = second_sum = third_sum = splat(rounding)
    for index in range(count):
        line = lines[index]
        at = line * blocks + first
        first_sum = add(first_sum, _scale(row(weights, at), levels, line))
        if rows > 1:
            second_sum = add(second_sum, _scale(row(weights, at + 1), levels, line))
        if rows > 2:
            third_sum = add(third_sum, _scale(row(weights, at + 2), levels, line))
    put(out, first, relu(first_sum))
    if rows > 1:
        put(out, first + 1, relu(second_sum))
    if rows > 2:
        put(out, first + 2, relu(third_sum))


@inlined
def _scale(weights: Row, levels: Rows | None, line: int) -> Row:
    """Return a row of weights times `levels[line]`, or unchanged if there are no levels."""
    return weights if levels is None else multiply_high(weights, splat(levels[line]))


@inlined
def output(net: Network, hidden: Rows, index: int) -> int:
    """Return one output, from the layer that `forward` left, in steps of 1 / `net.unit`²."""
    last = len(net.layers) - 1
    blocks = net.layers[last, _BLOCKS]
    first = net.layers[last, _FEEDS] + index * blocks
    total = dot(row(hidden, 0), row(net.weights, first))
    for block in range(1, blocks):
        total += dot(row(hidden, block), row(net.weights, first + block))
    return total


@inlined
def softmax(logits: Floats, legal: int) -> None:
    """Turn the logits that have a bit in `legal` into probabilities, in place. None is quite 0."""
    greatest = np.float32(-math.inf)
    remaining = legal
    while remaining:
        greatest = max(greatest, logits[lowest_index(remaining)])
        remaining &= remaining - 1

    total = np.float32(0)
    remaining = legal
    while remaining:
        index = lowest_index(remaining)
        logits[index] = np.exp(max(logits[index] - greatest, np.float32(_LOWEST_LOGIT)))
        total += logits[index]
        remaining &= remaining - 1

    remaining = legal
    while remaining:
        logits[lowest_index(remaining)] /= total
        remaining &= remaining - 1
