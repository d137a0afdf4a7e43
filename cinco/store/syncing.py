"""Group commit: one wait for the disk, in a thread, for all the transactions that came meanwhile.

A transaction appends its pages to SQLite's write-ahead log, and does not wait. The thread here
then flushes that file, which is all that SQLite's own `synchronous = FULL` adds to a commit.
Whatever must not happen before then, such as showing a move, waits in `when_synced`.
"""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_RETRY_SECONDS = 1
_IDLE_SECONDS = 10  # after which the thread ends, until it is needed again

_log = logging.getLogger("cinco")


class Syncer:
    """Flushes the write-ahead log of the database at `path`, and tells those who wait for it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._changed = threading.Condition()
        self._is_running = False
        self._commits = 0
        self._synced = 0  # how many of those are on the disk
        # Each call that waits, after the number of commits that there were when it came.
        self._waiting: deque[tuple[int, Callable[[], object]]] = deque()

    def note_commit(self) -> None:
        """Have the log flushed, now that a transaction has been written to it."""
        with self._changed:
            self._commits += 1
            self._changed.notify()
            if not self._is_running:
                threading.Thread(target=self._keep_syncing, name="cinco-disk", daemon=True).start()
                self._is_running = True

    def when_synced(self, then: Callable[[], object]) -> None:
        """Call `then` once every commit so far is on the disk: now, or later from another thread.

        Calls are made in the order in which they were asked for. They must be quick.
        """
        with self._changed:
            if self._synced == self._commits:
                then()
            else:
                self._waiting.append((self._commits, then))

    def _keep_syncing(self) -> None:
        while commits := self._wait_for_commits():
            try:
                _flush(f"{self._path.resolve()}-wal")
            except OSError as error:
                _log.error("Moves are held back, since %s cannot be saved: %s", self._path, error)
                time.sleep(_RETRY_SECONDS)
            else:
                self._release(commits)

    def _wait_for_commits(self) -> int:
        """Return the number of commits once any needs flushing, or 0 after a long quiet."""
        with self._changed:
            if self._changed.wait_for(lambda: self._synced < self._commits, _IDLE_SECONDS):
                return self._commits
            self._is_running = False
            return 0

    def _release(self, commits: int) -> None:
        """Make the calls that waited for no more than the first `commits` commits."""
        with self._changed:
            self._synced = commits
            while self._waiting and self._waiting[0][0] <= commits:
                _, then = self._waiting.popleft()
                try:
                    then()
                except Exception:  # the others must still be told
                    _log.exception("A saved change could not be shown.")


def _flush(log: str) -> None:
    """Wait until the disk has all that any handle has written to a write-ahead log.

    SQLite keeps no lock on that file, so closing a second handle to it releases none.
    """
    access = os.O_RDWR if sys.platform == "win32" else os.O_RDONLY
    try:
        handle = os.open(log, access)
    except FileNotFoundError:  # SQLite removes a log only when the database has it all, flushed
        return
    try:
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):  # some file systems lack it
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
        os.fsync(handle)
    finally:
        os.close(handle)
