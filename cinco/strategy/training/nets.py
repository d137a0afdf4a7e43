"""A network of one hidden layer while it learns: its gradient, and the step that applies it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import called, inlined
from cinco.core.vectors import WIDTH, Row, Rows, aligned, dot, plus, put, row, scaled
from cinco.strategy.features import FEATURE_ROWS, Features

_FORGETTING = 0.02  # of a row's typical gradient, at each of its steps
_SHRINKING = 0.003  # of a row's weights, at a step of rate 1


class Net(NamedTuple):
    weights: Rows  # a row for each feature, then one for each output
    gradient: Rows
    typical: NDArray[np.float32]  # the mean square of each row's recent gradients
    touched: NDArray[np.bool_]


def new_net(outputs: int, generator: np.random.Generator, rows: int = 0) -> Net:
    """Weights start small, so that a feature seldom seen adds little noise.

    Any `rows` after the outputs are for the features of the modes.
    """
    weights = np.zeros((rows or FEATURE_ROWS + outputs, WIDTH), np.float32)
    weights[:FEATURE_ROWS] = generator.normal(0, 0.03, (FEATURE_ROWS, WIDTH))
    weights[FEATURE_ROWS:][:outputs] = generator.normal(0, 0.05, (outputs, WIDTH))
    return net_with(weights)


def net_with(weights: Rows) -> Net:
    rows = len(weights)
    own = aligned(weights.astype(np.float32))
    gradient = aligned(np.zeros_like(own))
    return Net(own, gradient, np.zeros(rows, np.float32), np.zeros(rows, np.bool_))


@inlined
def output(net: Net, thought: Row, index: int) -> float:
    return float(dot(thought, row(net.weights, FEATURE_ROWS + index)))


@inlined
def pushed(net: Net, thought: Row, index: int, force: float) -> Row:
    """Ask for more of one output. Gives what that asks of the thought."""
    _ask(net, FEATURE_ROWS + index, scaled(thought, force))
    return scaled(row(net.weights, FEATURE_ROWS + index), force)


@inlined
def spread(net: Net, features: Features | NDArray[np.int64], wanted: Row) -> None:
    for n in range(len(features)):
        _ask(net, features[n], wanted)


@inlined
def _ask(net: Net, index: int, wanted: Row) -> None:
    put(net.gradient, index, plus(row(net.gradient, index), wanted))
    net.touched[index] = True


@called
def apply_gradient(net: Net, rate: float, floor: float) -> None:
    """RMSprop by whole rows. Gradients below `floor`, as of rare rows, are not scaled up."""
    for index in range(len(net.touched)):
        if net.touched[index]:
            wanted = row(net.gradient, index)
            square = dot(wanted, wanted) / WIDTH
            net.typical[index] += (square - net.typical[index]) * _FORGETTING
            step = rate / math.sqrt(max(net.typical[index], square / 4) + floor * floor)
            kept = scaled(row(net.weights, index), 1 - rate * _SHRINKING)
            put(net.weights, index, plus(kept, scaled(wanted, step)))
            put(net.gradient, index, scaled(wanted, 0.0))
            net.touched[index] = False
