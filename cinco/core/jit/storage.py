"""Memory for kernels, which cannot allocate: arrays on the stack, and tuples kept in arrays."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from cinco.core.jit.compiling import lowered
from cinco.core.jit.numba_internals import allocate_on_stack, array_at
from cinco.core.totals import leaves, shaped_like

Value = TypeVar("Value")  # whole numbers and Nones, in tuples nested to any depth


def stack_array(dtype: Any, *shape: int) -> Callable[[], NDArray[Any]]:
    """A function that gives an unfilled array. It lasts only until its caller returns."""
    kind = types.Array(numba.from_dtype(dtype), len(shape), "C")
    example = np.zeros(shape, dtype)

    def emit(context: Any, builder: Any, kinds: Any) -> Any:
        data = allocate_on_stack(builder, context.get_data_type(kind.dtype), math.prod(shape))
        data.align = 64
        size, strides, itemsize = (
            [context.get_constant(types.intp, n) for n in numbers]
            for numbers in (shape, example.strides, [example.itemsize])
        )
        layout = {"shape": size, "strides": strides, "itemsize": itemsize[0]}
        return array_at(context, builder, kind, data=data, **layout)

    return lowered(lambda: kind, emit)(lambda: example.copy())


def columns_for(value: object) -> int:
    """How long a row must be to hold a value like this."""
    return len(list(leaves(value)))


def _address(context: Any, builder: Any, kinds: Any, row: Any) -> Any:
    data = context.make_array(kinds[0])(context, builder, row).data
    return builder.bitcast(data, context.get_value_type(kinds[1]).as_pointer())


def _emit_store(context: Any, builder: Any, kinds: Any, row: Any, value: Any) -> Any:
    builder.store(value, _address(context, builder, kinds, row))
    return context.get_dummy_value()


@lowered(lambda row, value: types.none, _emit_store)
def store(row: NDArray[np.int64], value: object) -> None:
    row[:] = [number or 0 for number in leaves(value)]


def _emit_load(context: Any, builder: Any, kinds: Any, row: Any, like: Any) -> Any:
    return builder.load(_address(context, builder, kinds, row))


@lowered(lambda row, like: like, _emit_load)
def load(row: NDArray[np.int64], like: Value) -> Value:
    """What was stored in a row. `like` is any value of the same type."""
    numbers = zip(row.tolist(), leaves(like), strict=True)
    return shaped_like(like, (None if model is None else number for number, model in numbers))
