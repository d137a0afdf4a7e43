"""The lock file by which the processes that share a store take turns.

A server takes it for every message, so this goes straight to the lock that `filelock.FileLock`
uses. That class spends a dozen more system calls each time on finding its file.
"""

import os
import time
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

_POLL_SECONDS = 0.002


class LockFile:
    """A lock on the file at `path`, which one holder at a time may have."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._handle = -1

    def acquire(self, seconds: float) -> None:
        """Take the lock, or raise TimeoutError after so many seconds, or any other OSError."""
        deadline = time.monotonic() + seconds
        handle = self._open()
        try:
            while not lock_descriptor(handle, blocking=False):
                if time.monotonic() > deadline:
                    raise TimeoutError(self._path)
                time.sleep(_POLL_SECONDS)
        except BaseException:
            os.close(handle)
            raise
        self._handle = handle

    def release(self) -> None:
        """Give up the lock, so that another process may take it."""
        try:
            unlock_descriptor(self._handle)
        finally:
            os.close(self._handle)

    def _open(self) -> int:
        try:
            return os.open(self._path, os.O_RDWR)
        except FileNotFoundError:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            return os.open(self._path, os.O_RDWR | os.O_CREAT, 0o644)
