"""Operations on 64-bit integers that compile to single processor instructions.

Each operation is written twice. The plain Python function is its definition, and runs when Python
calls it. Kernels use the LLVM code in its place, for which LLVM finds the best instructions that
the processor has. Both take any integer, numpy's included, read its low 64 bits, and return a
signed 64-bit result.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types

from cinco.core.jit.compiling import Function, inlined, lowered
from cinco.core.jit.numba_internals import declare_function

WORD = 2**64 - 1  # a mask of all 64 bits
_SIGN_BIT = 2**63
_I1 = ir.IntType(1)
_I64 = ir.IntType(64)
_I128 = ir.IntType(128)

# numba finds a function's result type by calling a function with as many parameters.
_TYPERS: dict[int, Callable[..., Any]] = {
    1: lambda first: types.int64,
    2: lambda first, second: types.int64,
    3: lambda first, second, third: types.int64,
}


def compiled_as(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Return a decorator that gives a function of one to three integers its LLVM code.

    `emit(builder, *arguments)` gets the arguments cast to 64 bits, and returns a 64-bit result.
    """

    def cast_and_emit(context: Any, builder: Any, argument_types: Any, *arguments: Any) -> Any:
        """Widen each argument to 64 bits, and emit the function's code on them."""
        widened = [
            context.cast(builder, argument, argument_type, types.int64)
            for argument, argument_type in zip(arguments, argument_types, strict=True)
        ]
        return emit(builder, *widened)

    def register(function: Function) -> Function:
        """Attach the LLVM code to the function, and return the function."""
        typer = _TYPERS[function.__code__.co_argcount]
        return lowered(typer, cast_and_emit)(function)

    return register


def _unsigned(number: int) -> int:
    """Return the low 64 bits of an integer as a Python int from 0 to 2**64 - 1."""
    return int(number) & WORD


@compiled_as(lambda builder, number: number)
def signed(number: int) -> int:
    """Return the low 64 bits of an integer as a signed number, which is how kernels hold them."""
    return ((int(number) + _SIGN_BIT) & WORD) - _SIGN_BIT


@compiled_as(lambda builder, mask: builder.ctpop(mask))
def popcount(mask: int) -> int:
    """Count the bits that are set in a 64-bit mask."""
    return _unsigned(mask).bit_count()


@compiled_as(lambda builder, mask: builder.sub(_I64(64), builder.ctlz(mask, _I1(0))))
def bit_length(mask: int) -> int:
    """Return the index of the highest set bit plus one: 0 for no bits, 64 for a negative number."""
    return _unsigned(mask).bit_length()


@compiled_as(lambda builder, left, right: builder.add(left, right))
def wrapping_sum(left: int, right: int) -> int:
    """Add two integers, wrapping around at 64 bits."""
    return signed(int(left) + int(right))


@compiled_as(lambda builder, left, right: builder.mul(left, right))
def low_product(left: int, right: int) -> int:
    """Multiply two integers, and return the lower 64 bits of the product."""
    return signed(int(left) * int(right))


def _emit_high_product(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, _I128), builder.zext(right, _I128))
    return builder.trunc(builder.lshr(product, _I128(64)), _I64)


@compiled_as(_emit_high_product)
def high_product(left: int, right: int) -> int:
    """Multiply two integers as unsigned ones, and return the upper 64 bits of the product."""
    product = _unsigned(left) * _unsigned(right)
    return signed(product >> 64)


def _emit_select(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    is_true = builder.icmp_signed("!=", condition, _I64(0))
    chosen = builder.select(is_true, yes, no)
    # Otherwise LLVM may turn it back into a branch, which random play mispredicts.
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@compiled_as(_emit_select)
def select(condition: int, yes: int, no: int) -> int:
    """Return the integer `yes` if `condition` is not 0, and otherwise `no`, without a branch."""
    return signed(yes if condition else no)


def _emit_deposit(builder: Any, bit: Any, mask: Any) -> Any:
    signature = ir.FunctionType(_I64, [_I64, _I64])
    pdep = declare_function(builder.module, signature, "llvm.x86.bmi.pdep.64")
    return builder.call(pdep, [bit, mask])


@compiled_as(_emit_deposit)
def _deposit(bit: int, mask: int) -> int:
    """Do what x86's PDEP does to a single bit: move bit n to the n-th set bit of `mask`."""
    return _nth_bit_by_search(mask, bit_length(bit) - 1)


@inlined
def _nth_bit_by_deposit(mask: int, index: int) -> int:
    """Return the set bit of `mask` with `index` set bits below it, or 0, in one instruction."""
    return _deposit(1 << signed(index), mask)


@inlined
def _nth_bit_by_search(mask: int, index: int) -> int:
    """Return the set bit of `mask` with `index` set bits below it, or 0, by binary search."""
    bits = signed(mask)
    to_skip = signed(index)
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        lower_half = (bits >> place) & ((1 << width) - 1)
        in_lower_half = popcount(lower_half)
        lies_above = to_skip >= in_lower_half
        place += select(lies_above, width, 0)
        to_skip -= select(lies_above, in_lower_half, 0)
    return signed(bits & (1 << place))


def _has_fast_deposit() -> bool:
    """Return whether kernels are compiled for a processor that has PDEP, and runs it quickly."""
    if config.CPU_NAME or not binding.get_process_triple().startswith("x86_64"):
        return False
    # AMD's Excavator, Zen 1 and Zen 2 run it in microcode, about a hundred times slower.
    is_slow = binding.get_host_cpu_name() in ("bdver4", "znver1", "znver2")
    return bool(binding.get_host_cpu_features()["bmi2"]) and not is_slow


nth_bit = _nth_bit_by_deposit if _has_fast_deposit() else _nth_bit_by_search


@compiled_as(lambda builder, mask: builder.and_(mask, builder.neg(mask)))
def lowest_bit(mask: int) -> int:
    """Return a mask of only the lowest set bit of `mask`, or 0 if none is set."""
    bits = int(mask)
    return signed(bits & -bits)


@compiled_as(lambda builder, mask: builder.cttz(mask, _I1(1)))
def lowest_index(mask: int) -> int:
    """Return the index, from 0 to 63, of the lowest set bit. The mask must not be empty."""
    return bit_length(lowest_bit(mask)) - 1


def _emit_highest_bit(builder: Any, mask: Any) -> Any:
    # An empty mask has 64 leading zeros, and LLVM leaves a shift by 64 undefined.
    leading_zeros = builder.and_(builder.ctlz(mask, _I1(0)), _I64(63))
    return builder.and_(mask, builder.lshr(_I64(-_SIGN_BIT), leading_zeros))


@compiled_as(_emit_highest_bit)
def highest_bit(mask: int) -> int:
    """Return a mask of only the highest set bit of `mask`, or 0 if none is set.

    Given a set of cards, this is a card of the highest rank among them.
    """
    return signed((1 << bit_length(mask)) >> 1)
