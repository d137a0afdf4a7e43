"""What a benchmark module lists, and how it is measured."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import psutil

Burst = Callable[[], float]  # plays for some hundredths of a second; returns the decisions made
SLICE_SECONDS = 0.2


class Speed(NamedTuple):
    """Decisions a second on one core. `prepare` compiles and sets up, off the clock."""

    name: str
    prepare: Callable[[], Burst]


class Target(NamedTuple):
    """One speed over another, by their names."""

    ours: str
    theirs: str
    at_least: float


class Finding(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


class Check(NamedTuple):
    """Any other measurement. It may use every core."""

    name: str
    measure: Callable[[], Sequence[Finding]]


def interleaved(bursts: dict[str, Burst], rounds: int) -> dict[str, list[float]]:
    """Each burst's speed in each round, so that a slow moment of the machine hits all alike."""
    speeds: dict[str, list[float]] = {name: [] for name in bursts}
    for _ in range(rounds):
        for name, burst in bursts.items():
            speeds[name].append(_speed(burst))
    return speeds


def median_ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    return statistics.median(a / b for a, b in zip(ours, theirs, strict=True))


def _speed(burst: Burst) -> float:
    started, decisions = time.process_time(), 0.0
    while (seconds := time.process_time() - started) < SLICE_SECONDS:
        decisions += burst()
    return decisions / seconds


@contextmanager
def one_core() -> Iterator[None]:
    """Where the system allows it. Speeds are by processor time, so they hold without it too."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    cores = process.cpu_affinity() or []
    process.cpu_affinity(cores[-1:])
    try:
        yield
    finally:
        process.cpu_affinity(cores)
