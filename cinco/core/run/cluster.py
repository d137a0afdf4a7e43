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
from cinco.core.extras import requiring_extra
from cinco.core.run.checkpoints import code_version, identity_of
from cinco.core.run.pools import Job, Pool, chunks, smallest_chunk, threads, timed
from cinco.core.totals import add_totals

with requiring_extra("cluster"):
    import cloudpickle
    from distributed import Client, KilledWorker, get_worker
    from distributed.comm import CommClosedError

CONNECT_SECONDS = 4
WORKER_WAIT_SECONDS = 30
_SHORTEST_TASK_SECONDS = 0.5
SECONDS_A_SLOT = 0.02  # tasks grow with the cluster, so the scheduler sees 50 a second at most
_COUNT_SECONDS = 2.0  # between counts of the cluster's threads
_POLL_SECONDS = 0.005
_REFUSALS_SHOWN = 3
_LOSSES = (CancelledError, CommClosedError)

# What a worker must share with this process: the version of the code, and the job's identity.
Fingerprint = tuple[str, str]


@contextmanager
def cluster(job: Job[Any], scheduler: Any, with_rows: bool) -> Iterator[Pool]:
    """Yield a pool that plays the job on a Dask cluster, given its address or a `Client`.

    `with_rows` says that the job returns rows beside its totals. A worker with other code or
    another strategy raises ValueError, and a cluster that cannot be reached, or is lost, OSError.
    """
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, Client):
            client = stack.enter_context(_connect(scheduler))
        if client.status != "running":
            raise ValueError(f"The Dask client is {client.status}.")
        try:
            tasks = _Tasks(client, job, with_rows)
            stack.callback(tasks.release)
            yield Pool(tasks.submit, tasks.slots, tasks.seconds, tasks.taken, smallest_chunk(job))
        except KilledWorker as error:
            raise OSError("Dask gave up: one chunk's workers died again and again.") from error
        except Exception as error:  # what Dask raises depends on which call met the loss
            if client.status == "running" and not isinstance(error, _LOSSES):
                raise
            raise OSError("The connection to the Dask scheduler was lost.") from error


def _connect(address: object) -> Any:
    """Return a new Dask client of the scheduler at an address."""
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
    """One job's tasks on a cluster. Its methods are the parts of a Pool."""

    def __init__(self, client: Any, job: Job[Any], with_rows: bool) -> None:
        self._client = client
        self._with_rows = with_rows
        self._fingerprint = _fingerprint_of(job)
        packed = cloudpickle.dumps(job)
        # It is sent once, not with each task; and first, since an adaptive cluster may have no
        # worker until there is work.
        self._packed = client.submit(bytes, packed, pure=False)
        try:
            _wait_for_a_worker(client)
            _check_workers(client, packed, self._fingerprint)
        except BaseException:
            self._packed.release()
            raise
        self._threads = 1
        self._counted_at = -_COUNT_SECONDS
        self._held: deque[Any] = deque()  # the futures of the chunks under way, oldest first

    def submit(self, first: int, stop: int) -> Any:
        """Start a chunk on the cluster, and return the future of its result and its seconds."""
        future = self._client.submit(
            _play_chunk, self._packed, self._fingerprint, first, stop, self._with_rows, pure=False
        )
        self._held.append(future)
        return _PolledFuture(future)

    def taken(self) -> None:
        """Let the cluster forget the oldest chunk, whose result has been taken."""
        self._held.popleft().release()

    def release(self) -> None:
        """Drop every task, or the cluster would play on until the garbage collector came by."""
        for future in (*self._held, self._packed):
            future.release()

    def slots(self) -> int:
        """Return how many threads the cluster has, counted again every two seconds."""
        if time.monotonic() - self._counted_at >= _COUNT_SECONDS:  # workers come and go
            self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted_at = time.monotonic()
        return self._threads

    def seconds(self) -> float:
        """Return how long a task should take, which is longer on a larger cluster."""
        # Rows wait in memory until their turn comes, so their tasks stay short.
        wanted = 0 if self._with_rows else SECONDS_A_SLOT * self._threads
        return max(_SHORTEST_TASK_SECONDS, wanted)


class _PolledFuture(NamedTuple):
    """A Dask future with a timeout of our own.

    Dask's own can strike while a result is being fetched, and then raises nonsense.
    """

    future: Any

    def done(self) -> bool:
        """Say whether the task has ended, well or badly."""
        return bool(self.future.done())

    def result(self, timeout: float | None = None) -> Any:
        """Return the task's result, or raise TimeoutError if it runs `timeout` seconds more."""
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


def _check_workers(client: Any, packed: bytes, fingerprint: Fingerprint) -> None:
    """Raise a ValueError that names the workers, if any, that would play another job than ours."""
    refusals = []
    answers = client.run(_fingerprint_on_worker, packed, on_error="return")
    for address, theirs in answers.items():
        has_just_died = isinstance(theirs, CommClosedError)
        if theirs != fingerprint and not has_just_died:
            workers = client.scheduler_info(n_workers=-1)["workers"]
            name = workers.get(address, {}).get("name")
            refusals.append(_refusal(name, address, theirs, fingerprint))
    if refusals:
        sentences = refusals[:_REFUSALS_SHOWN]
        if len(refusals) > _REFUSALS_SHOWN:
            sentences.append(f"So are {len(refusals) - _REFUSALS_SHOWN} more.")
        raise ValueError(" ".join(sentences))


def _refusal(name: object, address: str, theirs: Fingerprint | Exception, ours: Fingerprint) -> str:
    """Say why a worker is refused, given its fingerprint or the error that it met."""
    our_version, our_job = ours
    if isinstance(theirs, Exception):
        why = f"it cannot load this run ({theirs!r}); it needs Cinco {our_version}"
    else:
        their_version, their_job = theirs
        if their_version != our_version:
            why = f"it has version {their_version} of Cinco, and this is {our_version}"
        else:
            why = f"it has another strategy ({their_job}, and here {our_job})"
    return f"Worker {name!r} at {address} is refused: {why}."


def _fingerprint_of(job: Job[Any]) -> Fingerprint:
    return code_version(job), identity_of(job)


def _fingerprint_on_worker(packed: bytes) -> Fingerprint:
    return _fingerprint_of(pickle.loads(packed))


@lru_cache(maxsize=4)
def _load_job(packed: bytes, fingerprint: Fingerprint) -> Any:
    """Unpickle and compile the job on a worker, checking it again in case that one joined late."""
    job = pickle.loads(packed)
    if _fingerprint_of(job) != fingerprint:
        worker = get_worker()
        raise ValueError(_refusal(worker.name, worker.address, _fingerprint_of(job), fingerprint))
    job(0, 0)
    return job


def _play_chunk(
    packed: bytes, fingerprint: Fingerprint, first: int, stop: int, with_rows: bool
) -> tuple[Any, float]:
    """Play one task's deals on a worker, and return their result and the seconds taken."""
    job = _load_job(packed, fingerprint)

    def in_short_chunks(first: int, stop: int) -> Any:
        """Add up the deals a few at a time, so that a long task needs no more memory."""
        with threads(job, 1) as pool:
            parts = (totals for _, totals in chunks(pool, first, stop, lambda: False))
            return reduce(add_totals, parts, job(first, first))

    if with_rows:
        return timed(job, first, stop)
    return timed(in_short_chunks, first, stop)
