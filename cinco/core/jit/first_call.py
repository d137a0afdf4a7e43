"""What happens when Python calls a kernel that this process has no machine code for.

Code that is in the cache is loaded. Otherwise, if the workshop is open, a worker compiles it:
meanwhile a light kernel runs as plain Python, and any other waits. If the workshop is closed, the
kernel is compiled here.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from cinco.core.jit.notices import announce_compiling, in_notebook
from cinco.core.jit.numba_internals import choose_code_with, is_cached
from cinco.core.jit.workshop import WORKSHOP

Code = Callable[..., Any]
Types = tuple[Any, ...]  # numba's, of a call's arguments

_KERNELS: dict[tuple[str, str], Any] = {}  # by the module and name of the Python function

if in_notebook():
    WORKSHOP.open()


def manage_first_calls(kernel: Any, is_light: Callable[..., bool]) -> None:
    """Have a numba dispatcher's first calls go as this module describes."""

    def choose(arguments: tuple[Any, ...], types: Types, compile_here: Callable[[], Code]) -> Code:
        return _code_for(kernel, is_light(*arguments), types, compile_here)

    _KERNELS[_name_of(kernel)] = kernel
    choose_code_with(kernel, choose)


def _code_for(kernel: Any, light: bool, types: Types, compile_here: Callable[[], Code]) -> Code:
    """Return what is to run for a call with these types. `compile_here` also loads cached code."""
    module, name = _name_of(kernel)
    order_name = (module, name, types)
    finished = WORKSHOP.find_order(order_name)
    if finished is None and is_cached(kernel, types):
        return compile_here()

    if WORKSHOP.is_open:
        finished = WORKSHOP.order(order_name, partial(_compile, module, name, types))
        if not finished.is_set():
            if light:
                return partial(_run_plain, kernel.py_func)
            with announce_compiling(module):
                finished.wait()
        if is_cached(kernel, types):
            return compile_here()
        WORKSHOP.close()  # the workers cannot run, or cannot write to the cache

    with announce_compiling(module):
        return compile_here()


def entry_for(kernel: Any, types: Types) -> Code:
    """Return a light kernel's machine code for these types, or a stand-in that will turn to it."""
    look_for_code = partial(_code_for, kernel, True, types, partial(kernel.compile, types))
    code = look_for_code()
    if not isinstance(code, partial):
        return code

    def stand_in(*arguments: Any) -> Any:
        """Run the machine code if it is ready by now, and otherwise the plain function."""
        nonlocal code
        if isinstance(code, partial):
            code = look_for_code()
        return code(*arguments)

    return stand_in


def _name_of(kernel: Any) -> tuple[str, str]:
    return kernel.py_func.__module__, kernel.py_func.__qualname__


def _compile(module: str, name: str, types: Types) -> None:
    """Compile a kernel into the cache. This is what a worker runs."""
    import_module(module)
    _KERNELS[module, name].compile(types)


def _run_plain(function: Code, *arguments: Any) -> Any:
    """Run a kernel as plain Python, and return its result as machine code would."""
    return _with_python_numbers(function(*arguments))


def _with_python_numbers(value: Any) -> Any:
    """Return a value with Python's numbers in place of NumPy's, in tuples to any depth."""
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, tuple):
        return value
    items = map(_with_python_numbers, value)
    return tuple(items) if type(value) is tuple else type(value)(*items)
