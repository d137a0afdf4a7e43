"""Rows of a small network, held in the processor's vector registers.

A row is WIDTH numbers, float32 while learning and int16 at play. As in `bits`, each function is
its own definition in plain Python, and kernels use LLVM code that any processor can run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from cinco.core.jit import Function

WIDTH = 64
Row = NDArray[Any]
Rows = NDArray[Any]  # C-contiguous, WIDTH columns

_CACHE_LINE = 64  # bytes
_I32, _I64 = ir.IntType(32), ir.IntType(64)
_ANY_ORDER = ("reassoc", "contract", "nsz")


def aligned(rows: Rows) -> Rows:
    """A copy whose rows start on cache lines, which makes them much quicker to load and store."""
    room = np.empty(rows.nbytes + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    copy = room[start : start + rows.nbytes].view(rows.dtype).reshape(rows.shape)
    copy[...] = rows
    return copy


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.whole = isinstance(dtype, types.Integer)
        super().__init__(f"Row({dtype})")


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _RowType) -> None:
        number = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, WIDTH))


def _compiled_as(
    typer: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[types.Any] * function.__code__.co_argcount)(
            lambda context, builder, signature, values: emit(
                context, builder, signature.args, *values
            )
        )
        return function

    return register


def _address(context: Any, builder: Any, kinds: Any, rows: Any, index: Any) -> Any:
    array = context.make_array(kinds[0])(context, builder, rows)
    index = context.cast(builder, index, kinds[1], types.int64)
    start = builder.mul(index, _I64(WIDTH))
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, builder.sdiv(array.nitems, _I64(WIDTH)))
    vector = context.get_value_type(_RowType(kinds[0].dtype))
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _emit_row(context: Any, builder: Any, kinds: Any, rows: Any, index: Any) -> Any:
    return builder.load(_address(context, builder, kinds, rows, index), align=2)


@_compiled_as(lambda rows, index: _RowType(rows.dtype), _emit_row)
def row(rows: Rows, index: int) -> Row:
    return np.array(rows[index])


def _emit_put(context: Any, builder: Any, kinds: Any, rows: Any, index: Any, value: Any) -> Any:
    builder.store(value, _address(context, builder, kinds, rows, index), align=2)
    return context.get_dummy_value()


@_compiled_as(lambda rows, index, value: types.none, _emit_put)
def put(rows: Rows, index: int, value: Row) -> None:
    rows[index] = value


def _emit_plus(context: Any, builder: Any, kinds: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b) if kinds[0].whole else builder.fadd(a, b, flags=_ANY_ORDER)


@_compiled_as(lambda a, b: a, _emit_plus)
def plus(a: Row, b: Row) -> Row:
    return np.asarray(a + b)


def _emit_scaled(context: Any, builder: Any, kinds: Any, a: Any, factor: Any) -> Any:
    factor = context.cast(builder, factor, kinds[1], types.float32)
    first = builder.insert_element(a.type(None), factor, _I32(0))
    everywhere = builder.shuffle_vector(first, first, ir.VectorType(_I32, WIDTH)(None))
    return builder.fmul(a, everywhere, flags=_ANY_ORDER)


@_compiled_as(lambda a, factor: a, _emit_scaled)
def scaled(a: Row, factor: float) -> Row:
    """For float32 rows only."""
    return a * np.float32(factor)


def _emit_gated(context: Any, builder: Any, kinds: Any, a: Any, gate: Any) -> Any:
    compare = builder.icmp_signed if kinds[1].whole else builder.fcmp_ordered
    return builder.select(compare(">", gate, gate.type(None)), a, a.type(None))


@_compiled_as(lambda a, gate: a, _emit_gated)
def gated(a: Row, gate: Row) -> Row:
    """`a` where `gate` is positive, else 0."""
    return np.where(gate > 0, a, 0).astype(a.dtype)


def _emit_dot(context: Any, builder: Any, kinds: Any, a: Any, b: Any) -> Any:
    if kinds[0].whole:
        wide = ir.VectorType(_I32, WIDTH)
        products = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
        name, signature = f"llvm.vector.reduce.add.v{WIDTH}i32", ir.FunctionType(_I32, [wide])
        total = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.sext(builder.call(total, [products]), _I64)
    number = a.type.element
    name, signature = (
        f"llvm.vector.reduce.fadd.v{WIDTH}f32",
        ir.FunctionType(number, [number, a.type]),
    )
    total = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(
        total, [number(0), builder.fmul(a, b, flags=_ANY_ORDER)], fastmath=_ANY_ORDER
    )


@_compiled_as(lambda a, b: types.int64 if a.whole else types.float32, _emit_dot)
def dot(a: Row, b: Row) -> Any:
    return int(np.dot(a.astype(np.int32), b)) if a.dtype == np.int16 else np.dot(a, b)
