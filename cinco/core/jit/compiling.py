"""How code is compiled, and where the compiled code is kept.

numba's own cache misses an edit in any file but the kernel's, so ours lives in a folder named
after all the sources that the kernel's module imports, directly or not.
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
    """Plain Python when Python calls it; compiled into any kernel that does."""
    return _jitable(function, forceinline=True)


def called(function: Function) -> Function:
    """Like `inlined`, for a function too large to copy into each caller."""
    return _jitable(function, forceinline=False)


def _jitable(function: Function, forceinline: bool) -> Function:
    if not numba.config.DISABLE_JIT:
        compiled = numba.njit(forceinline=forceinline, **INNER, **_OPTIONS)(function)
        compile_calls_as(function, compiled)
    return function


def unless_none(
    function: Callable[Concatenate[First, Rest], Result],
) -> Callable[Concatenate[First | None, Rest], Result | None]:
    """`function`, but giving None if its first argument is None. A kernel compiles only its case.

    Likewise numba drops the branches that `argument is None` rules out, for an argument of None.
    """
    inner: Any = inlined(function)

    def call(first: Any, *rest: Any) -> Any:
        return None if first is None else inner(first, *rest)

    def compiled(first: Any, *rest: Any) -> Any:
        if first == numba.types.none:
            return lambda first, *rest: None
        return lambda first, *rest: inner(first, *rest)

    overload(call, jit_options={"forceinline": True, **INNER, **_OPTIONS}, strict=False)(compiled)
    return cast(Any, call)  # type: ignore[no-any-return]


def lowered(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a Python function its LLVM code: `emit(context, builder, types, *arguments)`.

    `typer` takes the types of the arguments, and gives that of the result.
    """

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[numba.types.Any] * function.__code__.co_argcount)(
            lambda context, builder, signature, values: emit(
                context, builder, signature.args, *values
            )
        )
        return function

    return register


def kernel(function: Function) -> Function:
    """An entry into compiled code: cached on disk, and run without the GIL."""
    return _cached(function, nogil=True)


def brief_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL, since it is over sooner than it could get it back."""
    return _cached(function, nogil=False)


def _cached(function: Function, nogil: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=nogil, **OUTER, **_OPTIONS)(function)
    cache_in(compiled_folder(source_digest(function.__module__)), compiled)
    return cast(Function, compiled)


def entry(compiled: Function, *example: object) -> Function:
    """A kernel for arguments like these alone, which skips working out their types at each call."""
    if numba.config.DISABLE_JIT:
        return compiled
    return cast(Function, cast(Any, compiled).compile(tuple(map(numba.typeof, example))))


def uncached_kernel(function: Function) -> Function:
    """A kernel built around a user's code, whose edits the cache would not see."""
    return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def users_kernel(function: Function) -> Function:
    """A user's own function, which may allocate.

    Give it numbers alone: it would release any array that one of ours returned, uncounted, to it.
    """
    return cast(Function, numba.njit(nogil=True, **_OPTIONS | RUNTIME)(function))


@cache
def source_digest(module: str) -> str:
    """Changes whenever a module of ours, or any of ours that it imports, does."""
    reached, waiting = set(), [module]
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
    """Empty for a name that is no module."""
    path = _PACKAGE.parent.joinpath(*module.split("."))
    for file in (path.with_suffix(".py"), path / "__init__.py"):
        if file.is_file():
            return file.read_text(encoding="utf-8")
    return ""


@cache
def _imports(module: str) -> list[str]:
    """Every name that a module imports from the package, since any may be a module too."""
    names = []
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{each.name}" for each in node.names)]
        elif isinstance(node, ast.Import):
            names += [each.name for each in node.names]
    return [name for name in names if name.startswith(_PACKAGE.name)]


@cache
def compiled_folder(digest: str) -> Path:
    """A writable folder for these sources' compiled code; a passing one if there is no other."""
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
    for folder in parent.iterdir():
        with suppress(OSError):  # another process may be removing it too
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)
