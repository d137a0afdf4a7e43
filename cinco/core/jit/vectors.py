"""Rows of an integer network, held in the processor's vector registers.

A row is WIDTH numbers of 16 bits. As in `bits`, each function is its own definition in plain
Python, and kernels use LLVM code that any processor can run.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model
from numpy.typing import NDArray

from cinco.core.jit.compiling import lowered
from cinco.core.jit.numba_internals import check_bounds, declare_function

WIDTH = 64
Row = NDArray[np.int16]
Rows = NDArray[np.int16]  # C-contiguous, WIDTH columns

_CACHE_LINE = 64  # bytes
_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_NARROW, _WIDE = ir.VectorType(_I16, WIDTH), ir.VectorType(_I32, WIDTH)


def align(rows: NDArray[Any]) -> Rows:
    """A copy whose rows start on cache lines, which makes them much quicker to load."""
    size = 2 * rows.size
    room = np.empty(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    copy = room[start : start + size].view(np.int16).reshape(rows.shape)
    copy[...] = rows
    return copy


class _RowType(types.Type):  # type: ignore[misc]
    pass


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _RowType) -> None:
        super().__init__(manager, kind, _NARROW)


_ROW = _RowType("Row")


def _address(context: Any, builder: Any, kinds: Any, rows: Any, index: Any) -> Any:
    array = context.make_array(kinds[0])(context, builder, rows)
    index = context.cast(builder, index, kinds[1], types.int64)
    if context.enable_boundscheck:
        check_bounds(context, builder, index, builder.sdiv(array.nitems, _I64(WIDTH)))
    return builder.gep(builder.bitcast(array.data, _NARROW.as_pointer()), [index])


def _emit_row(context: Any, builder: Any, kinds: Any, rows: Any, index: Any) -> Any:
    return builder.load(_address(context, builder, kinds, rows, index), align=2)


@lowered(lambda rows, index: _ROW, _emit_row)
def row(rows: Rows, index: int) -> Row:
    return np.array(rows[index])


def _emit_put(context: Any, builder: Any, kinds: Any, rows: Any, index: Any, value: Any) -> Any:
    builder.store(value, _address(context, builder, kinds, rows, index), align=2)
    return context.get_dummy_value()


@lowered(lambda rows, index, value: types.none, _emit_put)
def put(rows: Rows, index: int, value: Row) -> None:
    rows[index] = value


def _emit_splat(context: Any, builder: Any, kinds: Any, number: Any) -> Any:
    narrow = context.cast(builder, number, kinds[0], types.int16)
    first = builder.insert_element(_NARROW(None), narrow, _I32(0))
    return builder.shuffle_vector(first, first, _WIDE(None))


@lowered(lambda number: _ROW, _emit_splat)
def splat(number: int) -> Row:
    """A row of one number."""
    return np.full(WIDTH, number, np.int16)


@lowered(lambda a, b: _ROW, lambda context, builder, kinds, a, b: builder.add(a, b))
def add(a: Row, b: Row) -> Row:
    return a + b


def _products(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(builder.sext(a, _WIDE), builder.sext(b, _WIDE))


def _emit_multiply_high(context: Any, builder: Any, kinds: Any, a: Any, b: Any) -> Any:
    return builder.trunc(builder.ashr(_products(builder, a, b), _WIDE([16] * WIDTH)), _NARROW)


@lowered(lambda a, b: _ROW, _emit_multiply_high)
def multiply_high(a: Row, b: Row) -> Row:
    """Each product over 2**16, rounded down."""
    return (a.astype(np.int32) * b >> 16).astype(np.int16)


def _emit_relu(context: Any, builder: Any, kinds: Any, a: Any) -> Any:
    return builder.select(builder.icmp_signed(">", a, _NARROW(None)), a, _NARROW(None))


@lowered(lambda a: _ROW, _emit_relu)
def relu(a: Row) -> Row:
    return np.maximum(a, 0)


def _emit_positives(context: Any, builder: Any, kinds: Any, a: Any) -> Any:
    return builder.bitcast(builder.icmp_signed(">", a, _NARROW(None)), _I64)


@lowered(lambda a: types.int64, _emit_positives)
def positives(a: Row) -> int:
    """A bit for each number above 0."""
    flags = np.packbits(a > 0, bitorder="little")
    return int.from_bytes(flags.tobytes(), "little", signed=True)


def _emit_dot(context: Any, builder: Any, kinds: Any, a: Any, b: Any) -> Any:
    name, signature = f"llvm.vector.reduce.add.v{WIDTH}i32", ir.FunctionType(_I32, [_WIDE])
    total = declare_function(builder.module, signature, name)
    return builder.sext(builder.call(total, [_products(builder, a, b)]), _I64)


@lowered(lambda a, b: types.int64, _emit_dot)
def dot(a: Row, b: Row) -> int:
    return int(np.dot(a.astype(np.int32), b))
