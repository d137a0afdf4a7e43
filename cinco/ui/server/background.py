"""Work off the event loop: a bounded pool that all pages share, and each page's warm-up."""

import logging
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))  # a core is left for answering moves
MAX_JOBS = 4 * WORKERS  # running or waiting
PENDING: dict[str, Any] = {"pending": True}  # the answer to a tab that must ask again
_NICENESS = 10
_LOAD_SECONDS, _HEAVY_LOAD = 5, 1 / 3


def give_way() -> None:
    """Lowers the priority of this thread and those it starts. Only Linux has one for each."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)


_pool = ThreadPoolExecutor(WORKERS, "cinco-background", give_way)
_followers = ThreadPoolExecutor(1, "cinco-results")
_places = threading.BoundedSemaphore(MAX_JOBS)
_awaited = ThreadPoolExecutor(WORKERS + 1, "cinco-awaited")
_awaited_places = threading.BoundedSemaphore(MAX_JOBS)
_warm_ups: dict[Callable[[], None], threading.Event] = {}


class Load:
    """The share of the last few seconds that went in answering messages."""

    def __init__(self) -> None:
        self._share, self._at = 0.0, time.monotonic()

    def add(self, seconds: float) -> None:
        now = time.monotonic()
        fading = math.exp((self._at - now) / _LOAD_SECONDS)
        self._share, self._at = self._share * fading + seconds / _LOAD_SECONDS, now

    @property
    def heavy(self) -> bool:
        self.add(0)
        return self._share > _HEAVY_LOAD


LOAD = Load()


def submit(work: Callable[[], Result]) -> Future[Result] | None:
    """None when the pool is full: the caller does without."""
    return _submit(work, _pool, _places)


def submit_awaited(work: Callable[[], Result]) -> Future[Result] | None:
    """For work that somebody cannot play without, and that must not queue behind hints."""
    return _submit(work, _awaited, _awaited_places)


def _submit(
    work: Callable[[], Result], pool: ThreadPoolExecutor, places: threading.BoundedSemaphore
) -> Future[Result] | None:
    if not places.acquire(blocking=False):
        return None
    future = pool.submit(work)
    future.add_done_callback(lambda _: places.release())
    return future


def after(future: Future[Result], then: Callable[[Future[Result]], None]) -> None:
    """Calls `then` in another thread, even if the work is already done."""

    def hand_over(done: Future[Result]) -> None:
        with suppress(RuntimeError):  # the program is ending
            _followers.submit(then, done)

    future.add_done_callback(hand_over)


def warmed(warm_up: Callable[[], None]) -> threading.Event:
    """Set once `warm_up` has run. The first to ask starts it."""
    fresh = threading.Event()
    done = _warm_ups.setdefault(warm_up, fresh)
    if done is fresh:
        threading.Thread(target=_warm, args=(warm_up, done), daemon=True).start()
    return done


def _warm(warm_up: Callable[[], None], done: threading.Event) -> None:
    try:
        warm_up()
    except Exception:  # whatever needs it will fail in its turn, and tell the user
        logging.getLogger("cinco").exception("The warm-up failed.")
    done.set()
