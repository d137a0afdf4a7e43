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
from functools import partial
from typing import Any, TypeVar

from cinco.core.jit.workshop import WORKSHOP
from cinco.core.workers import Workers

Result = TypeVar("Result")

WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))  # a core is left for answering moves
MAX_JOBS = 4 * WORKERS  # running or waiting
PENDING: dict[str, Any] = {"pending": True}  # the answer to a tab that must ask again
_MAX_PORTABLE_JOBS = 200 * WORKERS  # they are short, and many come while a worker starts
_NICENESS = 10
_LOAD_SECONDS = 1  # in which past load fades by a factor of e
_HEAVY_LOAD = 1 / 4  # of the time; carrying the messages takes about as much again


def give_way() -> None:
    """Lower the priority of this thread and of those that it starts.

    It does nothing outside Linux, since only there has each thread a priority of its own.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)


# Each pool has a semaphore of places, which bounds its jobs, running or waiting.
_pool = ThreadPoolExecutor(WORKERS, "cinco-background", give_way)
_places = threading.BoundedSemaphore(MAX_JOBS)
_awaited_pool = ThreadPoolExecutor(WORKERS + 1, "cinco-awaited")
_awaited_places = threading.BoundedSemaphore(MAX_JOBS)
_other_processes = Workers(WORKERS, _NICENESS)
_portable_places = threading.BoundedSemaphore(_MAX_PORTABLE_JOBS)
_results_thread = ThreadPoolExecutor(1, "cinco-results")
_PLAIN_PYTHON_WILL_DO: set[Callable[[], None]] = set()
_warm_ups: dict[Callable[[], None], threading.Event] = {}


class Portable(partial[Result]):
    """Work that can be pickled, as can its result, and so is done in another process.

    A thread would take Python's lock from a server that has a crowd to answer.
    """


class Load:
    """A moving average of the share of time that goes in answering messages."""

    def __init__(self) -> None:
        self._share = 0.0
        self._counted_at = time.monotonic()

    def add(self, seconds: float) -> None:
        """Count `seconds` that have just gone in answering a message."""
        now = time.monotonic()
        fading = math.exp((self._counted_at - now) / _LOAD_SECONDS)
        self._share = self._share * fading + seconds / _LOAD_SECONDS
        self._counted_at = now

    @property
    def heavy(self) -> bool:
        """Return whether answering took over a quarter of the last second or so."""
        self.add(0)  # lets the share fade up to now
        return self._share > _HEAVY_LOAD


LOAD = Load()


def submit(work: Callable[[], Result]) -> Future[Result] | None:
    """Start `work` at a low priority. Return None if the pool is full: the caller does without."""
    if isinstance(work, Portable):
        return _submit(work, _other_processes, _portable_places)
    if WORKSHOP.busy:  # at a low priority, plain Python would give way to the compilers
        return submit_awaited(work)
    return _submit(work, _pool, _places)


def submit_awaited(work: Callable[[], Result]) -> Future[Result] | None:
    """Start work that somebody cannot play without, or return None if there is too much of it.

    It has a pool of its own, so that it never queues behind hints.
    """
    return _submit(work, _awaited_pool, _awaited_places)


def _submit(
    work: Callable[[], Result],
    pool: ThreadPoolExecutor | Workers,
    places: threading.BoundedSemaphore,
) -> Future[Result] | None:
    """Give `work` to the pool if one of its places is free, and hold the place until it ends."""
    if not places.acquire(blocking=False):
        return None
    future = pool.submit(work)
    future.add_done_callback(lambda _: places.release())
    return future


def after(future: Future[Result], then: Callable[[Future[Result]], None]) -> None:
    """Call `then` with the future once it is done: in another thread, even if it already is."""

    def hand_over(done: Future[Result]) -> None:
        """Pass the finished future to the thread that deals with results."""
        with suppress(RuntimeError):  # the program is ending
            _results_thread.submit(then, done)

    future.add_done_callback(hand_over)


def describe_compiling() -> dict[str, Any]:
    """Return the field that tells a tab how far along the compiling is, or none if it is over."""
    done, total = WORKSHOP.progress
    return {"compiling": {"done": done, "total": total}} if done < total else {}


def plain_python_will_do(warm_up: Callable[[], None]) -> Callable[[], None]:
    """Mark a warm-up as over when it returns, though its kernels may still be compiling."""
    _PLAIN_PYTHON_WILL_DO.add(warm_up)
    return warm_up


def start_warm_up(warm_up: Callable[[], None]) -> threading.Event:
    """Return an event that is set once `warm_up` has run, or failed, and its kernels are ready.

    The first call for each `warm_up` in the process starts it, in a thread.
    """
    fresh = threading.Event()
    done = _warm_ups.setdefault(warm_up, fresh)
    if done is fresh:
        threading.Thread(target=_run_warm_up, args=(warm_up, done), daemon=True).start()
    return done


def _run_warm_up(warm_up: Callable[[], None], done: threading.Event) -> None:
    try:
        warm_up()
        if warm_up not in _PLAIN_PYTHON_WILL_DO:
            WORKSHOP.wait_until_idle()
    except Exception:  # whatever needs it will fail in its turn, and tell the user
        logging.getLogger("cinco").exception("The warm-up failed.")
    done.set()
