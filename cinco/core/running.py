"""The run loop of any game: cut a range of deal numbers into chunks, play them, add them up.

A *job* is a picklable `job(first, stop)` that plays those deals and returns their totals (see
`cinco.core.totals`). It must accept an empty range, and should release the GIL. For a cluster or
a checkpoint it also has `identity`: a line of text, worked out when asked for, that names all
that decides its totals, such as the seed, the rules and a digest of the strategies.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import Any, Generic, Protocol

from cinco.core.checkpoints import Checkpoint
from cinco.core.checks import whole_number
from cinco.core.pools import MAX_WORKERS, Job, Pool, chunks, threads, worker_count
from cinco.core.totals import Totals, added, check_integers

__all__ = ["MAX_DEALS", "MAX_WORKERS", "Job", "Run", "Sink", "run", "worker_count"]

MAX_DEALS = 10**15  # so that a total of turns still fits in 64 bits
REPORT_SECONDS = 0.1
SAVE_SECONDS = 2.0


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


class Sink(Protocol):
    """Takes each deal's row, in order. With one, a job returns `(totals, rows)`."""

    def begin(self, kept: int | None) -> None:
        """`kept` rows are already there from before a checkpoint; None in a new run."""

    def write(self, rows: Any) -> None: ...

    def settle(self) -> None:
        """Make all that was written survive a crash."""


def run(
    job: Job[Totals],
    deals: int,
    *,
    first: int = 0,
    workers: int | None = None,
    progress: Callable[[Run[Totals]], object] | None = None,
    cancel: threading.Event | None = None,
    scheduler: Any = None,
    checkpoint: str | PathLike[str] | None = None,
    sink: Sink | None = None,
) -> Run[Totals]:
    """Play `deals` deals, numbered from `first`, on `workers` threads (by default, all cores).

    `progress` is called in this thread: at the start, ten times a second, and at the end.
    Setting `cancel`, or Ctrl-C, returns what was finished. `scheduler` is a Dask address or
    `Client`, to play there instead. A `checkpoint` file is resumed from, and kept up to date.
    """
    deals = whole_number("The number of deals", deals, 0, MAX_DEALS)
    report = progress or (lambda _: None)
    with ExitStack() as stack:
        pool = stack.enter_context(_pool(job, workers, scheduler, sink is not None))
        saved = None if checkpoint is None else Checkpoint(checkpoint, job, first)
        ledger = _Ledger(job(first, first), deals, saved, sink)  # compiles before the clock starts
        ctrl_c = stack.enter_context(_deferred_ctrl_c())
        stack.callback(ledger.save)

        def stopping() -> bool:
            return bool(ctrl_c or (cancel and cancel.is_set()))

        report(ledger.run)
        reported = time.perf_counter()
        for count, result in chunks(pool, first + ledger.run.done, first + deals, stopping):
            ledger.add(count, result)
            if time.perf_counter() - reported >= REPORT_SECONDS:
                report(ledger.run)
                reported = time.perf_counter()
    report(ledger.run)
    return ledger.run


class _Ledger:
    """Keeps a run's totals, its rows and its checkpoint in step."""

    def __init__(
        self, nothing: Any, deals: int, checkpoint: Checkpoint | None, sink: Sink | None
    ) -> None:
        zeros = nothing[0] if sink else nothing
        check_integers(zeros)
        resumed = checkpoint.load(zeros, deals) if checkpoint else None
        totals, done, seconds = resumed or (zeros, 0, 0.0)
        self.run: Run[Any] = Run(totals, done, deals, seconds)
        self._checkpoint, self._sink = checkpoint, sink
        if sink:
            sink.begin(done if resumed else None)
        self.save()  # a file that cannot be written should fail now, not in an hour
        self._started = time.perf_counter() - seconds

    def add(self, count: int, result: Any) -> None:
        if self._sink:
            result, rows = result
            self._sink.write(rows)
        now, so_far = time.perf_counter(), self.run
        totals = added(so_far.totals, result)
        self.run = Run(totals, so_far.done + count, so_far.wanted, now - self._started)
        if now >= self._next_save:
            self.save()

    def save(self) -> None:
        started = time.perf_counter()
        if self._sink:
            self._sink.settle()
        if self._checkpoint:
            self._checkpoint.save(self.run.totals, self.run.done, self.run.seconds)
        now = time.perf_counter()
        self._next_save = now + max(SAVE_SECONDS, 20 * (now - started))


def _pool(
    job: Job[Any], workers: int | None, scheduler: Any, with_rows: bool
) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return threads(job, worker_count(workers))
    if workers is not None:
        raise ValueError("Give workers or a scheduler, not both: a cluster uses all its threads.")
    from cinco.core.cluster import cluster

    return cluster(job, scheduler, with_rows)


@contextmanager
def _deferred_ctrl_c() -> Iterator[list[int]]:
    """The first Ctrl-C is only noted, so that it never lands between two steps of a save."""
    presses: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield presses
        return

    def note(number: int, _frame: object) -> None:
        presses.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
