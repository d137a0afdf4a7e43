"""Single processor instructions on 64-bit words.

Each is a plain Python function, which is its definition, and the LLVM code that kernels use in
its place. LLVM finds the best instructions that the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types

from cinco.core.jit.compiling import Function, inlined, lowered
from cinco.core.jit.numba_internals import declare_function

WORD = 2**64 - 1
_BIT, _I64, _I128 = ir.IntType(1), ir.IntType(64), ir.IntType(128)


def compiled_as(
    emit: Callable[..., Any], result: Any = types.int64
) -> Callable[[Function], Function]:
    """Give a function of integers its LLVM code: `emit(builder, *arguments)`."""

    def emit_for_words(context: Any, builder: Any, kinds: Any, *arguments: Any) -> Any:
        typed = zip(arguments, kinds, strict=True)
        return emit(builder, *(context.cast(builder, a, kind, types.int64) for a, kind in typed))

    def register(function: Function) -> Function:
        typers: list[Any] = [lambda a: result, lambda a, b: result, lambda a, b, c: result]
        return lowered(typers[function.__code__.co_argcount - 1], emit_for_words)(function)

    return register


def signed(number: int) -> int:
    """The low 64 bits of a Python int, as kernels hold them."""
    return (number + 2**63 & WORD) - 2**63


@compiled_as(lambda builder, word: builder.ctpop(word))
def popcount(word: int) -> int:
    return (int(word) & WORD).bit_count()


@compiled_as(lambda builder, word: builder.sub(_I64(64), builder.ctlz(word, _BIT(0))))
def bit_length(word: int) -> int:
    return (int(word) & WORD).bit_length()


@compiled_as(lambda builder, a, b: builder.add(a, b))
def wrapping_sum(a: int, b: int) -> int:
    return signed(int(a) + int(b))


@compiled_as(lambda builder, a, b: builder.mul(a, b))
def low_product(a: int, b: int) -> int:
    return signed(int(a) * int(b))


def _emit_high_product(builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _I128), builder.zext(b, _I128))
    return builder.trunc(builder.lshr(product, _I128(64)), _I64)


@compiled_as(_emit_high_product)
def high_product(a: int, b: int) -> int:
    """The upper half of the unsigned 128-bit product."""
    return signed((int(a) & WORD) * (int(b) & WORD) >> 64)


def _emit_select(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    chosen = builder.select(builder.icmp_signed("!=", condition, _I64(0)), yes, no)
    # Otherwise LLVM may turn it back into a branch, which random play mispredicts.
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@compiled_as(_emit_select)
def select(condition: int, yes: int, no: int) -> int:
    """`yes if condition else no`, without a branch."""
    return yes if condition else no


def _emit_deposit(builder: Any, bits: Any, mask: Any) -> Any:
    pdep = ir.FunctionType(_I64, [_I64, _I64])
    function = declare_function(builder.module, pdep, "llvm.x86.bmi.pdep.64")
    return builder.call(function, [bits, mask])


@compiled_as(_emit_deposit)
def _deposit(bit: int, mask: int) -> int:
    return _nth_bit_anywhere(mask, bit_length(bit) - 1)


@inlined
def _nth_bit_by_deposit(mask: int, n: int) -> int:
    return _deposit(1 << n, mask)


@inlined
def _nth_bit_anywhere(mask: int, n: int) -> int:
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        below = popcount(mask >> place & (1 << width) - 1)
        place += select(n >= below, width, 0)
        n -= select(n >= below, below, 0)
    return mask & 1 << place


# ARM machines have no such instruction; nor may a processor that is named in numba's settings.
_HAS_DEPOSIT = (
    binding.get_process_triple().startswith("x86_64")
    and binding.get_host_cpu_features()["bmi2"]
    and not config.CPU_NAME
)
# nth_bit(mask, n): the set bit of `mask` that has n set bits below it, or 0.
nth_bit = _nth_bit_by_deposit if _HAS_DEPOSIT else _nth_bit_anywhere


@inlined
def lowest_bit(mask: int) -> int:
    return mask & -mask


@compiled_as(lambda builder, word: builder.cttz(word, _BIT(1)))
def lowest_index(word: int) -> int:
    """Of the lowest bit that is set. There must be one."""
    return (int(word) & -int(word)).bit_length() - 1


@inlined
def highest_bit(mask: int) -> int:
    return 1 << bit_length(mask) >> 1
