"""Taking a course from start to end, with progress, and a checkpoint to resume from."""

import hashlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from cinco.core.running import Run
from cinco.core.tables import read_table, save_table
from cinco.strategy.stored import Arrays

Progress = Callable[[Run[Any]], object]
_CHECKPOINT_SECONDS = 60


class Course(Protocol):
    deals: int
    stretch: int  # deals studied at one pace; fixed, so that resuming changes nothing

    @property
    def identity(self) -> str:
        """All that decides what is learned."""

    @property
    def arrays(self) -> Arrays:
        """All that has been learned, to be written over in place."""

    def study(self, first: int, stop: int) -> None: ...


def study(course: Course, checkpoints: Path | None, progress: Progress | None = None) -> None:
    """Ctrl-C goes on up, after the checkpoint is saved. A finished course keeps its checkpoint."""
    report = progress or (lambda _: None)
    done = _resumed(course, checkpoints)
    started = saved_at = time.monotonic()
    while done < course.deals:
        report(Run(0, done, course.deals, time.monotonic() - started))
        stop = min(done + course.stretch, course.deals)
        with _interrupt_held() as interrupts:
            course.study(done, stop)
            done = stop
            due = time.monotonic() - saved_at > _CHECKPOINT_SECONDS or done == course.deals
            if checkpoints and (due or interrupts):
                _save(course, checkpoints, done)
                saved_at = time.monotonic()
    report(Run(0, done, course.deals, time.monotonic() - started))


def forget(course: Course, checkpoints: Path) -> None:
    _path(course, checkpoints).unlink(missing_ok=True)


@contextmanager
def _interrupt_held() -> Iterator[list[int]]:
    """Ctrl-C waits for the end of the block, so that no stretch is left half learned."""
    interrupts: list[int] = []
    if threading.current_thread() is not threading.main_thread():
        yield interrupts
        return
    before = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupts:
        raise KeyboardInterrupt


def _path(course: Course, checkpoints: Path) -> Path:
    return checkpoints / f"course-{hashlib.sha256(course.identity.encode()).hexdigest()[:16]}.npz"


def _save(course: Course, checkpoints: Path, done: int) -> None:
    name = _path(course, checkpoints).stem
    save_table(name, course.arrays, checkpoints, seed=None, rules="", command="", samples=done)


def _resumed(course: Course, checkpoints: Path | None) -> int:
    """The number of deals already studied."""
    if checkpoints is None or not _path(course, checkpoints).exists():
        return 0
    saved = read_table(_path(course, checkpoints))
    for name, array in course.arrays.items():
        array[...] = saved[name]
    return int(saved.provenance["samples"])
