"""Chunks played on a Dask cluster. A chunk is a pure function, so a lost one is played again."""

import pickle
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from cinco.core.checks import brief
from cinco.core.extras import needing
from cinco.core.run.checkpoints import code_version, identity_of
from cinco.core.run.pools import Job, Pool, chunks, threads, timed
from cinco.core.totals import added

with needing("cluster"):
    import cloudpickle
    from distributed import Client, KilledWorker, get_worker
    from distributed.comm import CommClosedError

CONNECT_SECONDS = 4
WORKER_WAIT_SECONDS = 30
_SHORTEST_TASK_SECONDS = 0.5
SECONDS_A_SLOT = 0.02  # tasks grow with the cluster, so the scheduler sees 50 a second at most
_COUNT_SECONDS = 2.0
_POLL_SECONDS = 0.005
_LOSSES = (CancelledError, CommClosedError)
Mark = tuple[str, str]  # the version of the code, and the job's identity


@contextmanager
def cluster(job: Job[Any], scheduler: Any, with_rows: bool) -> Iterator[Pool]:
    with ExitStack() as stack:
        own = not isinstance(scheduler, Client)
        client = stack.enter_context(_connected(scheduler)) if own else scheduler
        if client.status != "running":
            raise ValueError(f"The Dask client is {client.status}.")
        try:
            tasks = _Tasks(client, job, with_rows)
            stack.callback(tasks.release)
            yield Pool(tasks.submit, tasks.slots, tasks.seconds, tasks.taken)
        except KilledWorker as error:
            raise OSError("Dask gave up: one chunk's workers died again and again.") from error
        except Exception as error:  # what Dask raises depends on which call met the loss
            if client.status == "running" and not isinstance(error, _LOSSES):
                raise
            raise OSError("The connection to the Dask scheduler was lost.") from error


def _connected(address: object) -> Any:
    if not isinstance(address, str) or not address.strip():
        raise ValueError(f"The scheduler must be an address or a Client, not {brief(address)}.")
    try:
        return Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        raise OSError(
            f"No Dask scheduler answers at {brief(address)}. `dask scheduler` prints its address "
            "when it starts, in the form tcp://HOST:8786."
        ) from error


class _Tasks:
    def __init__(self, client: Any, job: Job[Any], with_rows: bool) -> None:
        self._client, self._with_rows = client, with_rows
        self._mark = _mark_of(job)
        packed = cloudpickle.dumps(job)
        # It is sent once, not with each task; and first, since an adaptive cluster may have no
        # worker until there is work.
        self._packed = client.submit(bytes, packed, pure=False)
        try:
            _wait_for_a_worker(client)
            _check_workers(client, packed, self._mark)
        except BaseException:
            self._packed.release()
            raise
        self._threads, self._counted = 1, -_COUNT_SECONDS
        self._held: deque[Any] = deque()

    def submit(self, first: int, stop: int) -> Any:
        arguments = self._packed, self._mark, first, stop, self._with_rows
        self._held.append(self._client.submit(_played, *arguments, pure=False))
        return _Awaited(self._held[-1])

    def taken(self) -> None:
        self._held.popleft().release()

    def release(self) -> None:
        """Or the cluster would play on, and keep results, until the garbage collector came by."""
        for future in (*self._held, self._packed):
            future.release()

    def slots(self) -> int:
        if time.monotonic() - self._counted >= _COUNT_SECONDS:  # workers come and go
            self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._threads

    def seconds(self) -> float:
        # Rows wait in memory until their turn comes, so their tasks stay short.
        wanted = 0 if self._with_rows else SECONDS_A_SLOT * self._threads
        return max(_SHORTEST_TASK_SECONDS, wanted)


class _Awaited(NamedTuple):
    """Dask's own timeout can strike while a result is being fetched, and then raises nonsense."""

    future: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self, timeout: float | None = None) -> Any:
        started = time.monotonic()
        while timeout is not None and not self.done():
            if time.monotonic() - started > timeout:
                raise TimeoutError
            time.sleep(_POLL_SECONDS)
        return self.future.result()


def _wait_for_a_worker(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise OSError(
            f"The Dask scheduler has had no worker for {WORKER_WAIT_SECONDS} seconds. "
            f"Start one with: dask worker {client.scheduler.address}"
        ) from None


def _check_workers(client: Any, packed: bytes, mark: Mark) -> None:
    refusals = []
    for address, theirs in client.run(_mark_on_worker, packed, on_error="return").items():
        if theirs != mark and not isinstance(theirs, CommClosedError):  # that one has just died
            name = client.scheduler_info(n_workers=-1)["workers"].get(address, {}).get("name")
            refusals.append(_refusal(name, address, theirs, mark))
    if refusals:
        more = f" So are {len(refusals) - 3} more." if len(refusals) > 3 else ""
        raise ValueError(" ".join(refusals[:3]) + more)


def _refusal(name: object, address: str, theirs: Mark | Exception, ours: Mark) -> str:
    if isinstance(theirs, Exception):
        why = f"it cannot load this run ({theirs!r}); it needs Cinco {ours[0]}"
    elif theirs[0] != ours[0]:
        why = f"it has version {theirs[0]} of Cinco, and this is {ours[0]}"
    else:
        why = f"it has another strategy ({theirs[1]}, and here {ours[1]})"
    return f"Worker {name!r} at {address} is refused: {why}."


def _mark_of(job: Job[Any]) -> Mark:
    return code_version(job), identity_of(job)


def _mark_on_worker(packed: bytes) -> Mark:
    return _mark_of(pickle.loads(packed))


@lru_cache(maxsize=4)
def _ready(packed: bytes, mark: Mark) -> Any:
    """The job, checked again since this worker may have joined late, and compiled."""
    job = pickle.loads(packed)
    if _mark_of(job) != mark:
        worker = get_worker()
        raise ValueError(_refusal(worker.name, worker.address, _mark_of(job), mark))
    job(0, 0)
    return job


def _played(packed: bytes, mark: Mark, first: int, stop: int, with_rows: bool) -> tuple[Any, float]:
    job = _ready(packed, mark)

    def in_short_chunks(first: int, stop: int) -> Any:  # a long task must not need more memory
        with threads(job, 1) as pool:
            parts = (totals for _, totals in chunks(pool, first, stop, lambda: False))
            return reduce(added, parts, job(first, first))

    return timed(job if with_rows else in_short_chunks, first, stop)
