"""The run loop of any game: cut a range of deal numbers into chunks, play them, add them up.

A *job* is a picklable `job(first, stop)` that plays those deals and returns their totals (see
`cinco.core.totals`). It must accept an empty range, and should release the GIL.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple

from cinco.core.checks import whole_number
from cinco.core.totals import Totals, added, check_integers

Job = Callable[[int, int], Totals]

MAX_DEALS = 10**15  # so that a total of turns still fits in 64 bits
MAX_WORKERS = 1024
CHUNK_SECONDS = 0.05
_LONGEST_CHUNK_SECONDS = 0.5
_REPORT_SECONDS = 0.1
_GROWTH = 8


@dataclass(frozen=True)
class Run(Generic[Totals]):
    """A run so far. Its totals are exactly those of the first `done` deals."""

    totals: Totals
    done: int
    wanted: int
    seconds: float  # playing alone, without compiling

    @property
    def complete(self) -> bool:
        return self.done == self.wanted

    def whole(self) -> Totals:
        """The totals, for a caller that has no use for a part: Ctrl-C goes on up."""
        if not self.complete:
            raise KeyboardInterrupt
        return self.totals


class Pool(NamedTuple):
    """Where chunks are played."""

    submit: Callable[[int, int], Any]  # gives a future of what `timed` returns
    slots: int
    chunk_seconds: float


def run(
    job: Job[Totals],
    deals: int,
    *,
    first: int = 0,
    workers: int | None = None,
    progress: Callable[[Run[Totals]], object] | None = None,
    cancel: threading.Event | None = None,
) -> Run[Totals]:
    """Play `deals` deals, numbered from `first`, on `workers` threads (by default, all cores).

    `progress` is called in this thread: at the start, ten times a second, and at the end.
    Setting `cancel`, or Ctrl-C, returns what was finished.
    """
    deals = whole_number("The number of deals", deals, 0, MAX_DEALS)
    workers = worker_count(workers)
    latest = Run(job(first, first), 0, deals, 0.0)  # compiles, before the clock starts
    check_integers(latest.totals)
    report = progress or (lambda _: None)
    try:
        with threads(job, workers) as pool:
            report(latest)
            started = reported = time.perf_counter()
            for count, totals in chunks(pool, first, first + deals, cancel):
                now = time.perf_counter()
                # One assignment, so that Ctrl-C cannot part the totals from their count.
                latest = replace(
                    latest,
                    totals=added(latest.totals, totals),
                    done=latest.done + count,
                    seconds=now - started,
                )
                if now - reported >= _REPORT_SECONDS:
                    reported = now
                    report(latest)
    except KeyboardInterrupt:
        pass
    report(latest)
    return latest


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return whole_number("The number of workers", workers, 1, MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def threads(job: Job[Any], workers: int) -> Iterator[Pool]:
    started = time.thread_time()
    job(0, 0)
    # A job with large totals pays for them in every chunk, so it gets longer ones.
    seconds = min(max(CHUNK_SECONDS, 20 * (time.thread_time() - started)), _LONGEST_CHUNK_SECONDS)
    executor = ThreadPoolExecutor(workers, thread_name_prefix="cinco-run")
    try:
        yield Pool(lambda first, stop: executor.submit(timed, job, first, stop), workers, seconds)
    finally:
        executor.shutdown(cancel_futures=True)


def timed(job: Job[Totals], first: int, stop: int) -> tuple[Totals, float]:
    started = time.perf_counter()
    return job(first, stop), time.perf_counter() - started


def chunks(
    pool: Pool, first: int, stop: int, cancel: threading.Event | None = None
) -> Iterator[tuple[int, Any]]:
    """Each chunk's number of deals and result, in order, with a bounded number under way."""
    under_way: deque[tuple[int, Any]] = deque()
    size = 1
    while (first < stop or under_way) and not (cancel and cancel.is_set()):
        while first < stop and len(under_way) < 2 * pool.slots:
            count = min(size, stop - first)
            under_way.append((count, pool.submit(first, first + count)))
            first += count
        count, future = under_way[0]
        try:
            result, seconds = future.result(timeout=_REPORT_SECONDS)
        except TimeoutError:  # look at `cancel` again; on Windows, let Ctrl-C in
            if not future.done():
                continue
            result, seconds = future.result()
        under_way.popleft()
        size = max(1, int(count * min(_GROWTH, pool.chunk_seconds / max(seconds, 1e-9))))
        yield count, result
