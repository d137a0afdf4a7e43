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
_ITEM_BYTES = 2
_BYTE = 8  # bits
_I16 = ir.IntType(16)
_I32 = ir.IntType(32)
_I64 = ir.IntType(64)
_NARROW = ir.VectorType(_I16, WIDTH)  # a row; `_NARROW(None)` is a row of zeros
_WIDE = ir.VectorType(_I32, WIDTH)  # a row with room for products
_EIGHT_PLACES = ir.VectorType(_I16, _BYTE)


def align(rows: NDArray[Any]) -> Rows:
    """Copy rows to 16-bit memory that starts on a cache line, where they load much faster."""
    size = _ITEM_BYTES * rows.size
    room = np.empty(size + _CACHE_LINE, np.uint8)
    start = (-room.ctypes.data) % _CACHE_LINE
    copy = room[start : start + size].view(np.int16).reshape(rows.shape)
    copy[...] = rows
    return copy


class _RowType(types.Type):  # type: ignore[misc]
    """The type that numba gives to a row."""


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells numba that a row is one LLVM vector, so that it stays in registers."""

    def __init__(self, manager: Any, kind: _RowType) -> None:
        super().__init__(manager, kind, _NARROW)


_ROW = _RowType("Row")


def _address(context: Any, builder: Any, argument_types: Any, rows: Any, index: Any) -> Any:
    """Emit the address of row `index`, with a check of its bounds if numba is asked for those."""
    array = context.make_array(argument_types[0])(context, builder, rows)
    index = context.cast(builder, index, argument_types[1], types.int64)
    if context.enable_boundscheck:
        check_bounds(context, builder, index, builder.sdiv(array.nitems, _I64(WIDTH)))
    return builder.gep(builder.bitcast(array.data, _NARROW.as_pointer()), [index])


def _emit_row(context: Any, builder: Any, argument_types: Any, rows: Any, index: Any) -> Any:
    return builder.load(_address(context, builder, argument_types, rows, index), align=_ITEM_BYTES)


@lowered(lambda rows, index: _ROW, _emit_row)
def row(rows: Rows, index: int) -> Row:
    """Return a copy of row `index` of `rows`."""
    return np.array(rows.reshape(-1, WIDTH)[index])


def _emit_put(
    context: Any, builder: Any, argument_types: Any, rows: Any, index: Any, value: Any
) -> Any:
    builder.store(value, _address(context, builder, argument_types, rows, index), align=_ITEM_BYTES)
    return context.get_dummy_value()


@lowered(lambda rows, index, value: types.none, _emit_put)
def put(rows: Rows, index: int, value: Row) -> None:
    """Overwrite row `index` of `rows` with `value`."""
    rows.reshape(-1, WIDTH)[index] = value


def _repeat(builder: Any, number: Any, vector_type: Any) -> Any:
    """Emit a vector of this type that has the same number in every place."""
    first = builder.insert_element(vector_type(None), number, _I32(0))
    all_from_first = ir.VectorType(_I32, vector_type.count)(None)
    return builder.shuffle_vector(first, first, all_from_first)


def _emit_splat(context: Any, builder: Any, argument_types: Any, number: Any) -> Any:
    return _repeat(builder, context.cast(builder, number, argument_types[0], types.int16), _NARROW)


@lowered(lambda number: _ROW, _emit_splat)
def splat(number: int) -> Row:
    """Return a row with the low 16 bits of `number` in every place."""
    return np.full(WIDTH, number).astype(np.int16)


@lowered(
    lambda left, right: _ROW,
    lambda context, builder, argument_types, left, right: builder.add(left, right),
)
def add(left: Row, right: Row) -> Row:
    """Add two rows place by place, wrapping around at 16 bits."""
    return left + right


def _products(builder: Any, left: Any, right: Any) -> Any:
    """Emit the products of two rows, place by place, in 32 bits each."""
    return builder.mul(builder.sext(left, _WIDE), builder.sext(right, _WIDE))


def _emit_multiply_high(
    context: Any, builder: Any, argument_types: Any, left: Any, right: Any
) -> Any:
    products = _products(builder, left, right)
    high_halves = builder.ashr(products, _WIDE([16] * WIDTH))
    return builder.trunc(high_halves, _NARROW)


@lowered(lambda left, right: _ROW, _emit_multiply_high)
def multiply_high(left: Row, right: Row) -> Row:
    """Multiply two rows place by place, and divide each product by 2**16, rounding down."""
    products = left.astype(np.int32) * right
    return (products >> 16).astype(np.int16)


def _emit_relu(context: Any, builder: Any, argument_types: Any, values: Any) -> Any:
    return builder.select(builder.icmp_signed(">", values, _NARROW(None)), values, _NARROW(None))


@lowered(lambda values: _ROW, _emit_relu)
def relu(values: Row) -> Row:
    """Return the row with its negative numbers replaced by 0."""
    return np.maximum(values, 0)


def _emit_minimum(context: Any, builder: Any, argument_types: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_signed("<", left, right), left, right)


@lowered(lambda left, right: _ROW, _emit_minimum)
def minimum(left: Row, right: Row) -> Row:
    """Return the lesser of two rows' numbers, place by place."""
    return np.minimum(left, right)


def _table_of_set_bits() -> Any:
    """Return an LLVM constant that has, for each byte, the places of its set bits and then 0s."""
    lines = []
    for byte in range(1 << _BYTE):
        places = [place for place in range(_BYTE) if (byte >> place) & 1]
        lines.append(_EIGHT_PLACES(places + [0] * (_BYTE - len(places))))
    return ir.Constant.literal_array(lines)


def _emit_list_positives(
    context: Any, builder: Any, argument_types: Any, values: Any, first: Any, out: Any, count: Any
) -> Any:
    """Emit the listing eight numbers at a time, from a table.

    A loop over the positive numbers would end at a point that the processor cannot predict. Here
    all eight places are written each time, and the next eight overwrite those that are too many.
    """
    array = context.make_array(argument_types[2])(context, builder, out)
    first = context.cast(builder, first, argument_types[1], types.int16)
    count = context.cast(builder, count, argument_types[3], types.int64)
    if context.enable_boundscheck:
        check_bounds(context, builder, builder.add(count, _I64(WIDTH - 1)), array.nitems)
    table = context.insert_unique_const(builder.module, "set_bits", _table_of_set_bits())
    flags = builder.bitcast(builder.icmp_signed(">", values, _NARROW(None)), _I64)
    firsts = _repeat(builder, first, _EIGHT_PLACES)
    for start in range(0, WIDTH, _BYTE):
        byte = builder.and_(builder.lshr(flags, _I64(start)), _I64(0xFF))
        places = builder.load(builder.gep(table, [_I64(0), byte]), align=_ITEM_BYTES)
        places = builder.add(places, builder.add(firsts, _EIGHT_PLACES([start] * _BYTE)))
        end = builder.bitcast(builder.gep(array.data, [count]), _EIGHT_PLACES.as_pointer())
        builder.store(places, end, align=_ITEM_BYTES)
        count = builder.add(count, builder.ctpop(byte))
    return count


@lowered(lambda values, first, out, count: types.int64, _emit_list_positives)
def list_positives(values: Row, first: int, out: NDArray[np.uint16], count: int) -> int:
    """List the places of a row's numbers that are above 0, counting its places from `first`.

    They are written after the first `count` of `out`, and the new count is returned. All of the
    WIDTH numbers after the first `count` may be overwritten.
    """
    places = first + np.flatnonzero(values > 0)
    out[count : count + len(places)] = places
    return count + len(places)


def _emit_dot(context: Any, builder: Any, argument_types: Any, left: Any, right: Any) -> Any:
    signature = ir.FunctionType(_I32, [_WIDE])
    add_up = declare_function(builder.module, signature, f"llvm.vector.reduce.add.v{WIDTH}i32")
    total = builder.call(add_up, [_products(builder, left, right)])
    return builder.sext(total, _I64)


@lowered(lambda left, right: types.int64, _emit_dot)
def dot(left: Row, right: Row) -> int:
    """Return the dot product of two rows, wrapping around at 32 bits."""
    products = left.astype(np.int32) * right
    return int(products.sum(dtype=np.int32))
