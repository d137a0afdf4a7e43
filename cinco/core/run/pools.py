"""Where chunks of deals are played, and how a range is cut into them."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from cinco.core.checks import whole_number
from cinco.core.jit.workshop import usable_cores
from cinco.core.totals import Totals

_Result_co = TypeVar("_Result_co", covariant=True)


class Job(Protocol[_Result_co]):
    """A function that plays the deals numbered from `first` up to `stop`, and returns totals."""

    def __call__(self, first: int, stop: int, /) -> _Result_co: ...


MAX_WORKERS = 1024
CHUNK_SECONDS = 0.05  # how long a chunk on a thread should take
_LONGEST_CHUNK_SECONDS = 0.5
_TELLING_SECONDS = 0.005  # a shorter chunk says little about the job's speed
_GROWTH = 8  # how many times larger the chunk after such a short one is
_WAIT_SECONDS = 0.1  # between looks at whether to stop
_CHUNK_TO_OVERHEAD = 20  # a chunk should last this many times as long as an empty one
_CHUNKS_PER_SLOT = 2  # one being played, and one waiting


class Pool(NamedTuple):
    """A place to play chunks of deals, as `chunks` uses it: some threads, or a cluster."""

    submit: Callable[[int, int], Any]  # starts a chunk, and gives a future of what `timed` returns
    slots: Callable[[], int]  # how many chunks can be played at once now
    chunk_seconds: Callable[[], float]  # how long a chunk should take
    taken: Callable[[], None] = lambda: None  # the oldest future is no longer needed
    smallest: int = 1  # the fewest deals that a chunk should have


def smallest_chunk(job: Job[Any]) -> int:
    """Return a job's `smallest_chunk`, if it has one, and otherwise 1.

    A job needs one if it takes longer to begin on any deals than on none. Its chunks would shrink
    to a single deal, in the hope of ending sooner.
    """
    return int(getattr(job, "smallest_chunk", 1))


def worker_count(workers: int | None) -> int:
    """Return `workers`, checked, or for None the number of cores that this process may use."""
    if workers is not None:
        return whole_number("The number of workers", workers, 1, MAX_WORKERS)
    return usable_cores()


@contextmanager
def threads(job: Job[Any], workers: int) -> Iterator[Pool]:
    """Yield a pool that plays the job on `workers` threads, and shut it down afterwards."""
    started = time.thread_time()
    job(0, 0)
    overhead = time.thread_time() - started
    # A job with large totals pays for them in every chunk, so it gets longer ones.
    seconds = max(CHUNK_SECONDS, _CHUNK_TO_OVERHEAD * overhead)
    seconds = min(seconds, _LONGEST_CHUNK_SECONDS)
    executor = ThreadPoolExecutor(workers, thread_name_prefix="cinco-run")
    try:
        yield Pool(
            submit=lambda first, stop: executor.submit(timed, job, first, stop),
            slots=lambda: workers,
            chunk_seconds=lambda: seconds,
            smallest=smallest_chunk(job),
        )
    finally:
        executor.shutdown(cancel_futures=True)


def timed(job: Job[Totals], first: int, stop: int) -> tuple[Totals, float]:
    """Play the deals from `first` up to `stop`, and return their totals and the seconds taken."""
    started = time.perf_counter()
    totals = job(first, stop)
    return totals, time.perf_counter() - started


def chunks(
    pool: Pool, first: int, stop: int, stopping: Callable[[], bool], largest: int | None = None
) -> Iterator[tuple[int, Any]]:
    """Play the deals from `first` up to `stop`, and yield each chunk's size and result in order.

    Nothing is known of the job's speed at first, so chunks go one at a time and grow from the
    smallest. Once one lasts long enough to be timed, they are sized to take the time that the pool
    asks for, and two are kept under way for each of its slots. None has over `largest` deals.

    When `stopping()` turns true, the chunks under way are dropped.
    """
    under_way: deque[tuple[int, Any]] = deque()
    deals = stop - first
    size = pool.smallest
    speed_known = False
    while (first < stop or under_way) and not stopping():
        slots = pool.slots()
        most_under_way = _CHUNKS_PER_SLOT * slots if speed_known else 1
        even_share = (deals + slots - 1) // slots
        while first < stop and len(under_way) < most_under_way:
            count = min(size, stop - first, even_share, largest or size)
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
            size = max(pool.smallest, int(count * pool.chunk_seconds() / seconds))
            speed_known = True
        if not stopping():
            yield count, result
