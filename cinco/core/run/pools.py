"""Where chunks of deals are played, and how a range is cut into them."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from cinco.core.checks import whole_number
from cinco.core.totals import Totals

_Result_co = TypeVar("_Result_co", covariant=True)


class Job(Protocol[_Result_co]):
    def __call__(self, first: int, stop: int, /) -> _Result_co: ...


MAX_WORKERS = 1024
CHUNK_SECONDS = 0.05
_LONGEST_CHUNK_SECONDS = 0.5
_TELLING_SECONDS = 0.005  # a shorter chunk says little about the job's speed
_GROWTH = 8
_WAIT_SECONDS = 0.1


class Pool(NamedTuple):
    submit: Callable[[int, int], Any]  # gives a future of what `timed` returns
    slots: Callable[[], int]  # how many chunks can be played at once now
    chunk_seconds: Callable[[], float]
    taken: Callable[[], None] = lambda: None  # the oldest future is no longer needed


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
        yield Pool(
            lambda first, stop: executor.submit(timed, job, first, stop),
            lambda: workers,
            lambda: seconds,
        )
    finally:
        executor.shutdown(cancel_futures=True)


def timed(job: Job[Totals], first: int, stop: int) -> tuple[Totals, float]:
    started = time.perf_counter()
    return job(first, stop), time.perf_counter() - started


def chunks(
    pool: Pool, first: int, stop: int, stopping: Callable[[], bool], largest: int | None = None
) -> Iterator[tuple[int, Any]]:
    """Each chunk's number of deals and result, in order, with a bounded number under way."""
    under_way: deque[tuple[int, Any]] = deque()
    deals, size, speed_known = stop - first, 1, False
    while (first < stop or under_way) and not stopping():
        slots = pool.slots()
        while first < stop and len(under_way) < (2 * slots if speed_known else 1):
            count = min(size, stop - first, -(-deals // slots), largest or size)
            under_way.append((count, pool.submit(first, first + count)))
            first += count
        count, future = under_way[0]
        try:
            result, seconds = future.result(timeout=_WAIT_SECONDS)
        except TimeoutError:
            if not future.done():
                continue
            result, seconds = future.result()  # it has just finished, or the error was the job's
        under_way.popleft()
        pool.taken()
        if seconds < _TELLING_SECONDS:
            size = count * _GROWTH
        else:
            size, speed_known = max(1, int(count * pool.chunk_seconds() / seconds)), True
        if not stopping():
            yield count, result
