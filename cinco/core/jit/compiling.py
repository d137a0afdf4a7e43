"""The decorators that compile code, and the cache that keeps compiled code on disk.

Python enters compiled code through a `kernel`, a `light_kernel` or a `brief_kernel`. The functions
that those call are `inlined` or `called`, and stay plain Python when Python calls them.

numba's own cache misses an edit in any file but the kernel's, so ours lives in a folder named after
all the sources that the kernel's module imports, directly or not.
"""

import ast
import atexit
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numba
from llvmlite import binding
from numba.extending import lower_builtin, overload, type_callable

from cinco.core.folders import cache_folder
from cinco.core.jit.first_call import entry_for, manage_first_calls
from cinco.core.jit.numba_internals import (
    INNER,
    NO_RUNTIME,
    OUTER,
    RUNTIME,
    cache_in,
    compile_calls_as,
)

Function = TypeVar("Function", bound=Callable[..., Any])
First = TypeVar("First")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")

_PACKAGE = Path(__file__).parents[2]
_UNUSED_SECONDS = 30 * 24 * 3600
_OPTIONS = {**NO_RUNTIME, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Let kernels call a function, by copying its code into each. Python calls it uncompiled."""
    return _compile_for_kernels(function, forceinline=True)


def called(function: Function) -> Function:
    """Let kernels call a function too large to copy into each. Python calls it uncompiled."""
    return _compile_for_kernels(function, forceinline=False)


def _compile_for_kernels(function: Function, forceinline: bool) -> Function:
    """Have compiled callers use a compiled copy of the function, and return the original."""
    if not numba.config.DISABLE_JIT:
        compiled = numba.njit(forceinline=forceinline, **INNER, **_OPTIONS)(function)
        compile_calls_as(function, compiled)
    return function


def unless_none(
    function: Callable[Concatenate[First, Rest], Result],
) -> Callable[Concatenate[First | None, Rest], Result | None]:
    """Make a function `inlined`, and have it return None when its first argument is None.

    The choice is made from the argument's type, so a kernel compiles only its own case. Likewise
    numba drops the branches that `argument is None` rules out, for an argument of None.
    """
    inner: Any = inlined(function)

    def call(first: Any, *rest: Any) -> Any:
        """Return None for a first argument of None, and otherwise the function's result."""
        return None if first is None else inner(first, *rest)

    def implementation_for(first: Any, *rest: Any) -> Any:
        """Choose, from the numba type of the first argument, the code that a kernel gets."""
        if first == numba.types.none:
            return lambda first, *rest: None
        return lambda first, *rest: inner(first, *rest)

    options = {"forceinline": True, **INNER, **_OPTIONS}
    overload(call, jit_options=options, strict=False)(implementation_for)
    return cast(Any, call)  # type: ignore[no-any-return]


def lowered(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Return a decorator that gives a Python function the LLVM code that kernels run in its place.

    `typer` takes the numba types of the arguments, and returns that of the result.
    `emit(context, builder, argument_types, *arguments)` writes the code, and returns the result.
    """

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Call `emit` with the arguments that numba gives to a lowering function."""
        return emit(context, builder, signature.args, *arguments)

    def register(function: Function) -> Function:
        """Tell numba the function's type and its code, and return the function."""
        any_arguments = [numba.types.Any] * function.__code__.co_argcount
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *any_arguments)(lower)
        return function

    return register


def kernel(function: Function) -> Function:
    """Compile a function for Python to call. It is cached on disk, and runs without the GIL."""
    return _compile_with_cache(function, nogil=True, is_light=lambda *arguments: False)


def light_kernel(function: Function) -> Function:
    """Compile a function as `kernel` does, but let it run as plain Python until that is done.

    This is for a function that takes a moment even in plain Python, a thousand times slower.
    """
    return _compile_with_cache(function, nogil=True, is_light=lambda *arguments: True)


def light_kernel_if(is_light: Callable[..., bool]) -> Callable[[Function], Function]:
    """Return a decorator for a kernel that is light only when `is_light(*arguments)` says so."""
    return lambda function: _compile_with_cache(function, nogil=True, is_light=is_light)


def brief_kernel(function: Function) -> Function:
    """Compile a function as `light_kernel` does, but have it keep the GIL.

    This is for a function that is over sooner than it could get the GIL back.
    """
    return _compile_with_cache(function, nogil=False, is_light=lambda *arguments: True)


def _compile_with_cache(function: Function, nogil: bool, is_light: Callable[..., bool]) -> Function:
    """Return a dispatcher that compiles on first use, or the function itself if the JIT is off."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=nogil, **OUTER, **_OPTIONS)(function)
    folder = compiled_folder(source_digest(function.__module__))
    cache_in(folder, compiled)
    manage_first_calls(compiled, is_light)
    return cast(Function, compiled)


def entry(compiled: Function, *example: object) -> Function:
    """Compile a light kernel for arguments of the types of `example`, and return that version.

    It is quicker to call than the kernel, since it skips working out the types at each call, and so
    it must be given no others.
    """
    if numba.config.DISABLE_JIT:
        return compiled
    argument_types = tuple(map(numba.typeof, example))
    return cast(Function, entry_for(compiled, argument_types))


def uncached_kernel(function: Function) -> Function:
    """Compile a kernel in each process anew, as is needed when it calls a user's code.

    The cache would not see an edit to that code.
    """
    return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def users_kernel(function: Function) -> Function:
    """Compile a user's own function, which unlike our kernels may allocate.

    Give it numbers alone: it would release any array that one of ours returned, uncounted, to it.
    """
    return cast(Function, numba.njit(nogil=True, **(_OPTIONS | RUNTIME))(function))


@cache
def source_digest(module: str) -> str:
    """Return 16 hex digits that change with the source of a module, or of any that it imports.

    Only this package's modules count. Imports are followed to any depth, but only those at the top
    level of a file.
    """
    reached = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += _imports(name)
    digest = hashlib.sha256()
    for name in sorted(filter(_source, reached)):
        digest.update(f"{name}\0{_source(name)}".encode())
    return digest.hexdigest()[:16]


@cache
def _source(module: str) -> str:
    """Return the source text of one of our modules, or an empty string if there is none such."""
    path = _PACKAGE.parent.joinpath(*module.split("."))
    for file in (path.with_suffix(".py"), path / "__init__.py"):
        if file.is_file():
            return file.read_text(encoding="utf-8")
    return ""


@cache
def _imports(module: str) -> list[str]:
    """List every name that a module imports from the package, since any may be a module too."""
    names = []
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.ImportFrom):
            names.append(str(node.module))
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    return [name for name in names if name.startswith(_PACKAGE.name)]


@cache
def compiled_folder(digest: str) -> Path:
    """Create and return the folder for the compiled code of the sources with this digest.

    If the cache cannot be written, it is a temporary folder that goes when the process ends.
    Otherwise the folders that have gone unused for a month are removed on the way.
    """
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / "cinco-kernels"
    # numba's own index would hand code without the checks to a run that asks for them.
    checked = "-boundscheck" if numba.config.BOUNDSCHECK else ""
    # Machines that share a home would otherwise number their files alike, and load each other's.
    processor = numba.config.CPU_NAME or binding.get_host_cpu_name()
    folder = parent / f"{digest}-{numba.__version__}-{processor}{checked}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="cinco-kernels-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    else:
        _remove_unused(parent)
    return folder


def _remove_unused(parent: Path) -> None:
    """Delete the folders of compiled code in `parent` that nothing has used for a month."""
    for folder in parent.iterdir():
        with suppress(OSError):  # another process may be removing it too
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)
