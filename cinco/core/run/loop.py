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
from cinco.core.totals import Totals, add_totals, check_integers

__all__ = ["MAX_DEALS", "MAX_WORKERS", "Job", "Run", "Sink", "drive", "run", "worker_count"]

MAX_DEALS = 10**15  # so that a total of turns still fits in 64 bits
REPORT_SECONDS = 0.1
SAVE_SECONDS = 2.0  # the shortest time between saves
_PLAYING_TO_SAVING = 20  # after a slow save, play this many times as long before the next


@dataclass(frozen=True)
class Run(Generic[Totals]):
    """A run so far. Its totals are exactly those of the first `done` deals."""

    totals: Totals
    done: int
    wanted: int  # how many deals were asked for
    seconds: float  # spent playing, without the time to compile

    @property
    def complete(self) -> bool:
        """Whether every deal that was asked for has been played."""
        return self.done == self.wanted

    def whole(self) -> Totals:
        """Return the totals of a complete run, or raise KeyboardInterrupt if it was stopped.

        This is for a caller that has no use for a part, so that the Ctrl-C goes on up.
        """
        if not self.complete:
            raise KeyboardInterrupt
        return self.totals


class Sink(Protocol):
    """A place for each deal's rows, which come in order. With one, a job returns (totals, rows)."""

    largest_chunk: int | None  # in deals, if their rows take much memory

    def claim(self, checkpoint: Path | None) -> AbstractContextManager[None]:
        """Return a context in which no other run can write to this sink."""

    def begin(self, kept: int | None) -> None:
        """Get ready to write, keeping the rows of a checkpoint's first `kept` deals.

        `kept` is None in a new run.
        """

    def write(self, rows: Any) -> None:
        """Take the rows of the next chunk of deals."""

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
    """Play `deals` deals, numbered from `first`, and return their totals as a Run.

    They are played on `workers` threads (by default, all cores), or else on `scheduler`, which is a
    Dask address or `Client`. The totals are the same either way.

    `progress` is called in this thread: at the start, ten times a second, and at the end. Setting
    `cancel`, or Ctrl-C, returns what was finished. A `checkpoint` file is resumed from, and kept up
    to date. A `sink` is given the rows that the job returns beside its totals.
    """
    deals = whole_number("The number of deals", deals, 0, MAX_DEALS)
    path = None if checkpoint is None else checked_path("The checkpoint", checkpoint)
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise ValueError(f"cancel must be a threading.Event, not {brief(cancel)}.")
    with ExitStack() as stack:
        pool = stack.enter_context(_open_pool(job, workers, scheduler, with_rows=sink is not None))
        if sink:
            stack.enter_context(sink.claim(path))
        if path and (path.is_file() or not path.exists()):  # anything else is refused below
            stack.enter_context(claim("The checkpoint", path))
        checkpoint_file = Checkpoint(path, job, first) if path else None

        empty_result: Any = job(first, first)  # compiles before the clock starts
        zeros = empty_result[0] if sink else empty_result
        check_integers(zeros)
        resumed = checkpoint_file.load(zeros, deals) if checkpoint_file else None
        totals, done, seconds = resumed or (zeros, 0, 0.0)
        if sink:
            sink.begin(done if resumed else None)

        def steps(stopping: Callable[[], bool]) -> Iterator[tuple[int, Totals]]:
            """Play the deals that remain, and yield each chunk's size and the totals so far."""
            so_far = totals
            largest = sink.largest_chunk if sink else None
            for count, result in chunks(pool, first + done, first + deals, stopping, largest):
                if sink:
                    result, rows = result
                    sink.write(rows)
                so_far = add_totals(so_far, result)
                yield count, so_far

        def save(so_far: Run[Totals]) -> None:
            """Settle the rows and then save the checkpoint, which must never count lost rows."""
            if sink:
                sink.settle()
            if checkpoint_file:
                checkpoint_file.save(so_far.totals, so_far.done, so_far.seconds)

        return drive(Run(totals, done, deals, seconds), steps, save, progress, cancel)


def drive(
    so_far: Run[Totals],
    steps: Callable[[Callable[[], bool]], Iterator[tuple[int, Totals]]],
    save: Callable[[Run[Totals]], object],
    progress: Callable[[Run[Totals]], object] | None = None,
    cancel: threading.Event | None = None,
) -> Run[Totals]:
    """Take a simulation or a training on from `so_far`, step by step, and return how it ended.

    `steps(stopping)` must yield each step's number of deals and the totals so far, until it is
    finished or `stopping()` is true, as it is after Ctrl-C or once `cancel` is set.

    `save` is called at the start, every few seconds, and at the end, even after an error.
    `progress` is called at the start, at most ten times a second, and at the end.
    """
    report = progress or (lambda _: None)

    def save_and_schedule() -> float:
        """Save the run, and return the time at which the next save is due."""
        began = time.perf_counter()
        save(so_far)
        ended = time.perf_counter()
        return ended + max(SAVE_SECONDS, _PLAYING_TO_SAVING * (ended - began))

    with _deferred_ctrl_c() as presses:

        def stopping() -> bool:
            """Say whether Ctrl-C was pressed or the run was cancelled."""
            cancelled = cancel is not None and cancel.is_set()
            return bool(presses) or cancelled

        next_save = save_and_schedule()  # a file that cannot be written fails now, not in an hour
        started = time.perf_counter() - so_far.seconds
        try:
            report(so_far)
            reported = time.perf_counter()
            for count, totals in steps(stopping):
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


def _open_pool(
    job: Job[Any], workers: int | None, scheduler: Any, with_rows: bool
) -> AbstractContextManager[Pool]:
    """Return a context that gives a pool of threads, or of a Dask cluster if one is named."""
    if scheduler is None:
        return threads(job, worker_count(workers))
    if workers is not None:
        raise ValueError("Give workers or a scheduler, not both: a cluster uses all its threads.")
    from cinco.core.run.cluster import cluster  # Dask is optional, and slow to import

    return cluster(job, scheduler, with_rows)


@contextmanager
def _deferred_ctrl_c() -> Iterator[list[int]]:
    """Yield a list in which the first Ctrl-C is only noted, so that it never lands inside a save.

    A second one interrupts as usual. Outside the main thread, or if the program has a handler of
    its own, nothing is changed and the list stays empty.
    """
    presses: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield presses
        return

    def note(number: int, _frame: object) -> None:
        """Note a Ctrl-C, and let the next one interrupt."""
        presses.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
