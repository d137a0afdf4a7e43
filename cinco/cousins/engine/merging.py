"""A way to split a large kernel into functions without paying for it at compile time."""

from typing import cast

import numba

from cinco.core.jit.compiling import Function


def merged(function: Function) -> Function:
    """Have numba paste the function into each of its callers before compiling them.

    An `inlined` function is compiled alone too, with all that it calls, which takes seconds when
    that is the whole game.
    """
    return cast(Function, numba.njit(inline="always")(function))
