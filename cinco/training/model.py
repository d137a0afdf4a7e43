"""The network of `strategy.players.network` in floating point, which is how it is trained.

It is a multilayer perceptron with ReLU units and no biases, whose inputs are each on or off. Play
uses 16-bit integer weights: `quantise` rounds a model to those, and `dequantise` goes back.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.vectors import WIDTH
from cinco.strategy.features.encoding import GROUPS
from cinco.strategy.players.files import Weights
from cinco.strategy.players.network import INNER_UNIT, MOST_ACTIVATION, UNIT, Shape

Array = Any  # of JAX's or of numpy's
# The weights: a matrix with a row for each input; one for each further hidden layer, with a row for
# each unit that feeds it; and last one with a row for each output.
Params = list[Array]

_FEW_INPUTS = 1024  # up to here, a product of matrices is quicker than adding up rows
_INT16_MAX = 2**15 - 1
_FIRST_LAYER_SCALE = 0.03  # small, so that an input seldom seen adds little noise
_OUTPUT_SCALE = 0.4


class Model(NamedTuple):
    """A network's shape, which is always one made by `Shape.of`, and its floating-point weights."""

    shape: Shape
    params: Params


def forward(params: Params, inputs: Array) -> Array:
    """Return a row of outputs for each row of `inputs`, which lists the inputs that are on."""
    last_hidden = hidden_layers(params, inputs)[-1]
    return last_hidden @ params[-1].T


def hidden_layers(params: Params, inputs: Array) -> list[Array]:
    """Return each hidden layer's activations, with a row for each row of `inputs`.

    A row of `inputs` lists the numbers of the inputs that are on, and is filled up with -1.
    """
    layers = [jax.nn.relu(_sum_of_rows(params[0], inputs))]
    for weights in params[1:-1]:
        capped = jnp.minimum(layers[-1], MOST_ACTIVATION / UNIT)  # as the integer network does
        layers.append(jax.nn.relu(capped @ weights))
    return layers


def _sum_of_rows(weights: Array, inputs: Array) -> Array:
    """Return, for each row of `inputs`, the sum of the rows of `weights` that it lists."""
    batch_size = len(inputs)
    input_count, width = weights.shape
    rows = jnp.where(inputs < 0, input_count, inputs)  # past the end, and so left out
    if input_count <= _FEW_INPUTS:
        is_on = jnp.zeros((batch_size, input_count))
        is_on = is_on.at[jnp.arange(batch_size)[:, None], rows].set(1, mode="drop")
        return is_on @ weights

    # A column at a time, which on a processor is many times quicker than all at once.
    def add_column(total: Array, column: Array) -> tuple[Array, None]:
        return total + jnp.take(weights, column, axis=0, mode="fill", fill_value=0), None

    total, _ = jax.lax.scan(add_column, jnp.zeros((batch_size, width)), rows.T)
    return total


def initialise(shape: Shape, seed: int) -> Model:
    """Return a model with random weights. The inner layers take He's initialisation."""
    generator = np.random.default_rng(seed)
    widths = shape.widths
    input_count = sum(GROUPS[name] for name in shape.groups)
    params = [generator.normal(0, _FIRST_LAYER_SCALE, (input_count, widths[0]))]
    for fan_in, fan_out in pairwise(widths):
        params.append(generator.normal(0, (2 / fan_in) ** 0.5, (fan_in, fan_out)))
    output_scale = _OUTPUT_SCALE * widths[-1] ** -0.5
    params.append(generator.normal(0, output_scale, (shape.outputs, widths[-1])))
    return Model(shape, [matrix.astype(np.float32) for matrix in params])


def clip(params: Params) -> Params:
    """Return the weights, limited to the range that they can have as 16-bit integers."""
    clipped = []
    for matrix, unit in zip(params, _units(params), strict=True):
        limit = _INT16_MAX / unit
        clipped.append(jnp.clip(matrix, -limit, limit))
    return clipped


def quantise(model: Model) -> Weights:
    """Round a model to the 16-bit integer weights that play uses and files hold."""
    blocks = []
    for matrix, unit in zip(model.params, _units(model.params), strict=True):
        blocks.append(np.rint(np.asarray(matrix) * unit).reshape(-1, WIDTH))
    rows = np.concatenate(blocks).clip(-_INT16_MAX, _INT16_MAX)
    return Weights(rows.astype(np.int16), model.shape)


def dequantise(weights: Weights, groups: tuple[str, ...] = (), outputs: int = 0) -> Model:
    """Turn integer weights into a model, widened by any `groups` of inputs and up to `outputs`.

    The weights of the new inputs and outputs are 0, so the old outputs stay as they were.
    """
    old = weights.shape
    all_groups = tuple(dict.fromkeys((*old.groups, *groups)))
    shape = Shape.of(all_groups, old.widths, max(outputs, old.outputs))

    parts: dict[str, Array] = {
        name: np.zeros((GROUPS[name], old.widths[0]), np.float32) for name in shape.groups
    }
    inner_layers = []
    for name, rows, width in old.spans():
        matrix = weights.rows[rows.start : rows.stop].reshape(-1, width).astype(np.float32)
        if name == "layer":
            inner_layers.append(matrix / INNER_UNIT)
        else:
            parts[name] = matrix / old.unit

    first_layer = np.concatenate([parts[name] for name in shape.groups])
    new_outputs = shape.outputs - old.outputs
    output_layer = np.pad(parts["outputs"], ((0, new_outputs), (0, 0)))
    return Model(shape, [first_layer, *inner_layers, output_layer])


def soften(model: Model, temperature: float) -> Model:
    """Return the model with its outputs divided by `temperature`.

    Above 1, that makes a policy less sure of itself, so that it tries other choices.
    """
    output_layer = model.params[-1] / np.float32(temperature)
    return Model(model.shape, [*model.params[:-1], output_layer])


def prune(model: Model, widths: tuple[int, ...], inputs: NDArray[np.int32]) -> Model:
    """Narrow a model's hidden layers to `widths`, changing little on a sample of `inputs`.

    Each layer keeps the units that pass most to the next. Then each later layer is refitted by
    ridge regression, so that the units that are left give it what all of them gave before.

    Raises:
        ValueError: If `widths` has another number of layers, or would widen one.
    """
    if len(widths) != len(model.shape.widths) or np.greater(widths, model.shape.widths).any():
        raise ValueError(f"A network of widths {model.shape.widths} cannot be pruned to {widths}.")
    layers = [np.asarray(layer) for layer in hidden_layers(model.params, inputs)]
    outgoing_weights = [*model.params[1:-1], model.params[-1].T]

    kept_units = []
    for layer, outgoing, width in zip(layers, outgoing_weights, widths, strict=True):
        typical_activation = np.sqrt((layer**2).mean(axis=0))
        importance = typical_activation * np.linalg.norm(outgoing, axis=1)
        kept_units.append(np.argsort(-importance)[:width])

    params = [model.params[0][:, kept_units[0]]]
    narrow_layer = layers[0][:, kept_units[0]]
    next_units = [*kept_units[1:], slice(None)]  # every output is kept
    for layer, outgoing, units in zip(layers, outgoing_weights, next_units, strict=True):
        targets = layer @ outgoing[:, units]
        ridge = narrow_layer.T @ narrow_layer + np.eye(narrow_layer.shape[1], dtype=np.float32)
        refitted = np.linalg.solve(ridge, narrow_layer.T @ targets)
        params.append(refitted)
        narrow_layer = np.maximum(narrow_layer @ refitted, 0)
    params[-1] = params[-1].T
    return Model(Shape.of(model.shape.groups, widths, model.shape.outputs), clip(params))


def _units(params: Params) -> list[int]:
    """Return, for each matrix, the integer that stands for a weight of 1."""
    inner_units = [INNER_UNIT for _ in params[1:-1]]
    return [UNIT, *inner_units, UNIT]
