"""How code is compiled, and where the compiled code is kept.

numba's own cache misses an edit in any file but the kernel's, so ours lives in a folder named
after all the sources that a kernel can reach.
"""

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
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from cinco.core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_NEVER_COMPILED = {"cli", "store", "ui"}
_UNUSED_SECONDS = 30 * 24 * 3600
# Without numba's runtime a kernel cannot allocate, and threads share no reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Plain Python when Python calls it; compiled into any kernel that does."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def called(function: Function) -> Function:
    """Like `inlined`, for a function too large to copy into each caller."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """An entry into compiled code: cached on disk, and run without the GIL."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(compiled_folder())
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def uncached_kernel(function: Function) -> Function:
    """A kernel built around a user's code, whose edits the cache would not see."""
    return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))


@cache
def source_digest() -> str:
    """Changes whenever anything that could be compiled does."""
    digest = hashlib.sha256()
    for name in sorted(p.relative_to(_PACKAGE).as_posix() for p in _PACKAGE.rglob("*.py")):
        if name.partition("/")[0] not in _NEVER_COMPILED:
            source = (_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(name.encode() + b"\0" + source)
    return digest.hexdigest()[:16]


@cache
def compiled_folder() -> Path:
    """A writable folder for this version's compiled code; a passing one if there is no other."""
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / "cinco-kernels"
    folder = parent / f"{source_digest()}-{numba.__version__}"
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
