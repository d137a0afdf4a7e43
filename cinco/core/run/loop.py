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
from pathlib import Path
from typing import Any, Generic, Protocol

from cinco.core.checks import brief, whole_number
from cinco.core.files import checked_path, claim
from cinco.core.run.checkpoints import Checkpoint
from cinco.core.run.pools import MAX_WORKERS, Job, Pool, chunks, threads, worker_count
from cinco.core.totals import Totals, added, check_integers

__all__ = ["MAX_DEALS", "MAX_WORKERS", "Job", "Run", "Sink", "drive", "run", "worker_count"]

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

    largest_chunk: int | None  # in deals, if their rows take much memory

    def claim(self, checkpoint: Path | None) -> AbstractContextManager[None]:
        """Keeps any other run from writing there."""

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
    path = None if checkpoint is None else checked_path("The checkpoint", checkpoint)
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise ValueError(f"cancel must be a threading.Event, not {brief(cancel)}.")
    with ExitStack() as stack:
        pool = stack.enter_context(_pool(job, workers, scheduler, sink is not None))
        if sink:
            stack.enter_context(sink.claim(path))
        if path and (path.is_file() or not path.exists()):  # anything else is refused below
            stack.enter_context(claim("The checkpoint", path))
        saved = path and Checkpoint(path, job, first)
        nothing: Any = job(first, first)  # compiles before the clock starts
        zeros = nothing[0] if sink else nothing
        check_integers(zeros)
        resumed = saved.load(zeros, deals) if saved else None
        totals, done, seconds = resumed or (zeros, 0, 0.0)
        if sink:
            sink.begin(done if resumed else None)

        def steps(stopping: Callable[[], bool]) -> Iterator[tuple[int, Totals]]:
            so_far = totals
            largest = sink.largest_chunk if sink else None
            for count, result in chunks(pool, first + done, first + deals, stopping, largest):
                if sink:
                    result, rows = result
                    sink.write(rows)
                so_far = added(so_far, result)
                yield count, so_far

        def save(so_far: Run[Totals]) -> None:
            if sink:
                sink.settle()
            if saved:
                saved.save(so_far.totals, so_far.done, so_far.seconds)

        return drive(Run(totals, done, deals, seconds), steps, save, progress, cancel)


def drive(
    so_far: Run[Totals],
    steps: Callable[[Callable[[], bool]], Iterator[tuple[int, Totals]]],
    save: Callable[[Run[Totals]], object],
    progress: Callable[[Run[Totals]], object] | None = None,
    cancel: threading.Event | None = None,
) -> Run[Totals]:
    """The loop of a simulation and of a training: it reports, saves, and stops between steps.

    `steps(stopping)` yields each step's number of deals and the totals so far, until `stopping()`.
    """
    report = progress or (lambda _: None)

    def save_and_schedule() -> float:
        began = time.perf_counter()
        save(so_far)
        ended = time.perf_counter()
        return ended + max(SAVE_SECONDS, 20 * (ended - began))

    with _deferred_ctrl_c() as ctrl_c:
        next_save = save_and_schedule()  # a file that cannot be written fails now, not in an hour
        started = time.perf_counter() - so_far.seconds
        try:
            report(so_far)
            reported = time.perf_counter()
            for count, totals in steps(lambda: bool(ctrl_c or (cancel and cancel.is_set()))):
                now = time.perf_counter()
                so_far = Run(totals, so_far.done + count, so_far.wanted, now - started)
                if now >= next_save:
                    next_save = save_and_schedule()
                if now - reported >= REPORT_SECONDS:
                    report(so_far)
                    reported = time.perf_counter()
        finally:
            save(so_far)
    report(so_far)
    return so_far


def _pool(
    job: Job[Any], workers: int | None, scheduler: Any, with_rows: bool
) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return threads(job, worker_count(workers))
    if workers is not None:
        raise ValueError("Give workers or a scheduler, not both: a cluster uses all its threads.")
    from cinco.core.run.cluster import cluster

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
