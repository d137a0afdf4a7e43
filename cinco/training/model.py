"""The network of `strategy.players.network` in floating point, and the ways between the two."""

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
Params = list[Array]  # a line for each input; for each unit of each layer; for each output
_FEW_INPUTS = 1024  # up to here, a product of matrices is quicker than adding up lines
_INT16 = 2**15 - 1


class Model(NamedTuple):
    shape: Shape  # always one made by `Shape.of`
    params: Params


def forward(params: Params, inputs: Array) -> Array:
    """The outputs, for a batch of lists of the inputs that are on."""
    return hidden_layers(params, inputs)[-1] @ params[-1].T


def hidden_layers(params: Params, inputs: Array) -> list[Array]:
    first, inner = params[0], params[1:-1]
    lines = jnp.where(inputs < 0, len(first), inputs)  # past the end, and so left out
    if len(first) <= _FEW_INPUTS:
        on = jnp.zeros((len(inputs), len(first)))
        on = on.at[jnp.arange(len(inputs))[:, None], lines].set(1, mode="drop")
        layers = [jax.nn.relu(on @ first)]
    else:
        # A column at a time, which on a processor is many times quicker than all at once.
        def add_column(total: Array, column: Array) -> tuple[Array, None]:
            return total + jnp.take(first, column, axis=0, mode="fill", fill_value=0), None

        total, _ = jax.lax.scan(add_column, jnp.zeros((len(inputs), first.shape[1])), lines.T)
        layers = [jax.nn.relu(total)]
    for weights in inner:
        layers.append(jax.nn.relu(jnp.minimum(layers[-1], MOST_ACTIVATION / UNIT) @ weights))
    return layers


def initialise(shape: Shape, seed: int) -> Model:
    """First weights are small, so that an input seldom seen adds little noise."""
    generator, widths = np.random.default_rng(seed), shape.widths
    params = [generator.normal(0, 0.03, (sum(GROUPS[name] for name in shape.groups), widths[0]))]
    params += [generator.normal(0, (2 / a) ** 0.5, (a, b)) for a, b in pairwise(widths)]
    params += [generator.normal(0, 0.4 * widths[-1] ** -0.5, (shape.outputs, widths[-1]))]
    return Model(shape, [matrix.astype(np.float32) for matrix in params])


def clip(params: Params) -> Params:
    """To what the integers can hold."""
    pairs = zip(params, _units(params), strict=True)
    return [jnp.clip(matrix, -_INT16 / unit, _INT16 / unit) for matrix, unit in pairs]


def quantise(model: Model) -> Weights:
    pairs = zip(model.params, _units(model.params), strict=True)
    rows = [np.rint(np.asarray(matrix) * unit).reshape(-1, WIDTH) for matrix, unit in pairs]
    return Weights(np.concatenate(rows).clip(-_INT16, _INT16).astype(np.int16), model.shape)


def dequantise(weights: Weights, groups: tuple[str, ...] = (), outputs: int = 0) -> Model:
    """With any further groups of inputs and further outputs, whose weights are 0."""
    old, inner = weights.shape, []
    shape = Shape.of(
        tuple(dict.fromkeys((*old.groups, *groups))), old.widths, max(outputs, old.outputs)
    )
    parts: dict[str, Array] = {
        name: np.zeros((GROUPS[name], old.widths[0]), np.float32) for name in shape.groups
    }
    for name, rows, width in old.spans():
        matrix = weights.rows[rows.start : rows.stop].reshape(-1, width).astype(np.float32)
        if name == "layer":
            inner.append(matrix / INNER_UNIT)
        else:
            parts[name] = matrix / old.unit
    first = np.concatenate([parts[name] for name in shape.groups])
    last = np.pad(parts["outputs"], ((0, shape.outputs - old.outputs), (0, 0)))
    return Model(shape, [first, *inner, last])


def soften(model: Model, temperature: float) -> Model:
    """Less sure of itself, so that it tries other choices."""
    return Model(model.shape, [*model.params[:-1], model.params[-1] / np.float32(temperature)])


def prune(model: Model, widths: tuple[int, ...], inputs: NDArray[np.int32]) -> Model:
    """Keep the units that matter most on a sample, and refit the layers by least squares."""
    if len(widths) != len(model.shape.widths) or np.greater(widths, model.shape.widths).any():
        raise ValueError(f"A network of widths {model.shape.widths} cannot be pruned to {widths}.")
    layers = [np.asarray(layer) for layer in hidden_layers(model.params, inputs)]
    feeds = [*model.params[1:-1], model.params[-1].T]
    kept = []
    for layer, fed, width in zip(layers, feeds, widths, strict=True):
        size = np.sqrt((layer**2).mean(axis=0)) * np.linalg.norm(fed, axis=1)
        kept.append(np.argsort(-size)[:width])
    params, small = [model.params[0][:, kept[0]]], layers[0][:, kept[0]]
    for layer, fed, units in zip(layers, feeds, [*kept[1:], slice(None)], strict=True):
        ridge = small.T @ small + np.eye(small.shape[1], dtype=np.float32)
        params.append(np.linalg.solve(ridge, small.T @ (layer @ fed[:, units])))
        small = np.maximum(small @ params[-1], 0)
    params[-1] = params[-1].T
    return Model(Shape.of(model.shape.groups, widths, model.shape.outputs), clip(params))


def _units(params: Params) -> list[int]:
    return [UNIT, *[INNER_UNIT] * (len(params) - 2), UNIT]
