"""Memory for kernels, which cannot allocate: arrays on the stack, and tuples kept in arrays.

As in `cinco.core.bits`, each function is its own definition in plain Python, and kernels use LLVM
code in its place.
"""

import ctypes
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

_CACHE_LINE_BYTES = 64


def stack_array(dtype: Any, *shape: int) -> Callable[[], NDArray[Any]]:
    """Return a function that gives a kernel an unfilled array of this type and shape.

    The array lies on the stack, so it lasts only until the function that asked for it returns.
    """
    array_type = types.Array(numba.from_dtype(dtype), len(shape), "C")
    example = np.zeros(shape, dtype)

    def emit(context: Any, builder: Any, argument_types: Any) -> Any:
        """Emit the allocation on the stack, and the array over it."""
        item_type = context.get_data_type(array_type.dtype)
        data = allocate_on_stack(builder, item_type, math.prod(shape))
        data.align = _CACHE_LINE_BYTES
        return array_at(
            context,
            builder,
            array_type,
            data=data,
            shape=[context.get_constant(types.intp, length) for length in shape],
            strides=[context.get_constant(types.intp, stride) for stride in example.strides],
            itemsize=context.get_constant(types.intp, example.itemsize),
        )

    @lowered(lambda: array_type, emit)
    def new_array() -> NDArray[Any]:
        """Return an array of the chosen type and shape. Its contents must not be relied on."""
        return example.copy()

    return new_array


def columns_for(value: object) -> int:
    """Return how many 64-bit columns a row needs for `store` to put a value like this in it."""
    return len(list(leaves(value)))


def _pointer_to_value(context: Any, builder: Any, argument_types: Any, row: Any) -> Any:
    """Emit the address of a row's memory, as a pointer to the type of the second argument."""
    row_type, value_type = argument_types
    data = context.make_array(row_type)(context, builder, row).data
    return builder.bitcast(data, context.get_value_type(value_type).as_pointer())


def _emit_store(context: Any, builder: Any, argument_types: Any, row: Any, value: Any) -> Any:
    builder.store(value, _pointer_to_value(context, builder, argument_types, row))
    return context.get_dummy_value()


@lowered(lambda row, value: types.none, _emit_store)
def store(row: NDArray[np.int64], value: object) -> None:
    """Write a nested tuple at the start of a row, with a column for each number or None in it."""
    # Python's integers have no limit, so they are wrapped round as a kernel's are.
    numbers = [ctypes.c_int64(int(leaf or 0)).value for leaf in leaves(value)]
    row[: len(numbers)] = numbers


def _emit_load(context: Any, builder: Any, argument_types: Any, row: Any, like: Any) -> Any:
    return builder.load(_pointer_to_value(context, builder, argument_types, row))


@lowered(lambda row, like: like, _emit_load)
def load(row: NDArray[np.int64], like: Value) -> Value:
    """Read back the tuple that `store` wrote in a row. `like` is any value of the same type."""
    models = list(leaves(like))
    numbers = row[: len(models)].tolist()
    pairs = zip(numbers, models, strict=True)
    return shaped_like(like, (None if model is None else number for number, model in pairs))
