"""Writing a file whole or not at all, and keeping two runs from writing the same one."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from cinco.core.checks import brief

_TRIES = 20
_PAUSE_SECONDS = 0.1


def checked_path(what: str, path: object) -> Path:
    """Return an argument as a Path with `~` expanded, or raise a ValueError that names `what`."""
    if not isinstance(path, str | PathLike) or not os.fspath(path):
        raise ValueError(f"{what} must be a path, not {brief(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown user)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces `path` if the block ends without error.

    Missing folders are created. After an error, `path` is as it was and the temporary file is gone.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield unfinished
        put_in_place(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that even a crash leaves either all of the new content or all of the old."""
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


def put_in_place(unfinished: Path, path: Path) -> None:
    """Flush the file `unfinished` to disk, and rename it to `path`, replacing any file there.

    If the system refuses for two seconds, this raises PermissionError.
    """
    with unfinished.open("r+b") as file:
        os.fsync(file.fileno())
    # Windows refuses while another program has the file open, as a virus scanner briefly may.
    for _ in range(_TRIES):
        with suppress(PermissionError):
            unfinished.replace(path)
            return
        time.sleep(_PAUSE_SECONDS)
    raise PermissionError(f"Cannot replace {path}. If another program has it open, close it there.")


@contextmanager
def claim(what: str, path: Path) -> Iterator[None]:
    """Keep other runs from claiming a file or a folder until the block or the process ends.

    If another run has it already, this raises at once a ValueError that calls the path `what`.
    """
    path = path.resolve()
    lock_path = path / ".lock" if path.is_dir() else path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{what} {path} is in use by another run. Name another.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release
            Path(lock.lock_file).unlink()
        lock.release()
