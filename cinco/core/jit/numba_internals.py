"""Every private part of numba that Cinco uses, for want of a public way.

`pyproject.toml` bounds numba's version for their sake, and the tests try each.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model

# Without numba's runtime a kernel cannot allocate, and threads share no reference counts.
NO_RUNTIME = {"_nrt": False}
RUNTIME = {"_nrt": True}  # left unsaid, it would be as the caller has it

declare_function = cgutils.get_or_insert_function
check_bounds = cgutils.do_boundscheck
allocate_on_stack = cgutils.alloca_once

_COMPILED: list[object] = []  # numba's types hold these only weakly


def compile_calls_as(function: Callable[..., Any], compiled: Any) -> None:
    """Make every call of the plain `function` from compiled code go to the dispatcher `compiled`.

    numba's own `register_jitable` would compile the function again for each kind of caller.
    """
    _COMPILED.append(compiled)
    infer_global(function, _ForAnyConstant(compiled))


class _ForAnyConstant(numba.types.Dispatcher):  # type: ignore[misc]
    """The type of a function that is compiled once, whatever constants it is called with.

    numba would otherwise compile it once more for each constant.
    """

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        """Return the signature of a call, taking each constant for any value of its type."""
        plain_types = tuple(map(numba.types.unliteral, args))
        return super().get_call_type(context, plain_types, kws)


register_model(_ForAnyConstant)(models.OpaqueModel)


class _InnerLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a function that only kernels call as plain LLVM code, until a kernel takes it in.

    numba would optimise it and make machine code of it, and again with each of its callers.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Optimises a kernel only once: numba's first pass is for reference counts, which it lacks."""

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def _compiler_into(library: type[Any]) -> type[Any]:
    """Return a numba compiler class that puts its code in a library of the given class."""

    class LibraryCompiler(Compiler):  # type: ignore[misc]
        """Compiles as numba does, but into our library."""

        def define_pipelines(self) -> Any:
            """Put our library in place, and return numba's usual passes."""
            state = self.state
            state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
            return super().define_pipelines()

    return LibraryCompiler


# numba's options for a function that only compiled code calls, and for one that Python calls.
INNER = {
    "pipeline_class": _compiler_into(_InnerLibrary),
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
OUTER = {"pipeline_class": _compiler_into(_KernelLibrary), "no_cfunc_wrapper": True}


def cache_in(folder: Path, compiled: Any) -> None:
    """Keep a dispatcher's machine code on disk as `cache=True` does, but in `folder`."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        compiled._cache = _ForgivingCache(compiled.py_func)
    finally:
        numba.config.CACHE_DIR = users_folder


def is_cached(compiled: Any, types: tuple[Any, ...]) -> bool:
    """Return whether a dispatcher's cache lists code for these types, without loading any."""
    cache = compiled._cache
    try:
        key = cache._index_key(types, compiled.targetctx.codegen())
        return key in cache._cache_file._load_index()
    except Exception:  # a damaged index
        return False


def choose_code_with(compiled: Any, choose: Callable[..., Any]) -> None:
    """Have a dispatcher run what `choose` returns, whenever it has no code for a call's types.

    `choose` is given the arguments, their types, and a function that loads or compiles the code as
    numba would.
    """
    compile_for = compiled._compile_for_args

    def code_for(*arguments: Any) -> Any:
        """Return the function that numba is to call with these arguments."""
        types = tuple(map(compiled.typeof_pyval, arguments))
        return choose(arguments, types, partial(compile_for, *arguments))

    compiled._compile_for_args = code_for


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's files, in which each piece of code is kept with its key and a checksum.

    numba would run whatever bytes it found, so one bad block of a disk would crash every start.
    """

    def save(self, key: Any, data: Any) -> None:
        """Keep the code that was compiled for `key`."""
        content = dumps((key, data))
        super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        """Return the code for `key`, or None if it is missing or is not what was saved."""
        stored = super().load(key)
        if stored is None:
            return None
        checksum, content = stored
        if hashlib.sha256(content).digest() != checksum:
            return None
        saved_key, data = pickle.loads(content)
        # Two processes that compile for different types at once may choose the same file.
        return data if saved_key == key else None


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache in which a damaged file, or a full disk, only costs compiling again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for a signature, or None if it is missing or unreadable."""
        rtsys.initialize(context)  # numba would also import all that it takes to compile
        try:
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        """Write compiled code to the cache, or do nothing if the disk refuses."""
        with suppress(OSError):
            super().save_overload(*arguments)


def array_at(context: Any, builder: Any, array_type: Any, **layout: Any) -> Any:
    """Emit an array over memory that numba does not own.

    `layout` gives its `data`, `shape`, `strides` and `itemsize` as LLVM values.
    """
    array = context.make_array(array_type)(context, builder)
    context.populate_array(array, meminfo=None, **layout)
    return array._getvalue()
