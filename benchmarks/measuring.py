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
    """A rate to measure, in decisions a second on one core. `prepare` sets up, off the clock."""

    name: str
    prepare: Callable[[], Burst]


class Target(NamedTuple):
    """The least that one Speed should be as a multiple of another, each given by its name."""

    ours: str
    theirs: str
    at_least: float


class Finding(NamedTuple):
    """A row of the report. `met` is None if the figure has no target."""

    what: str
    measured: str
    target: str = ""
    met: bool | None = None


class Check(NamedTuple):
    """A measurement that is not a Speed. It may use every core."""

    name: str
    measure: Callable[[], Sequence[Finding]]


def measure_in_turns(bursts: dict[str, Burst], rounds: int) -> dict[str, list[float]]:
    """Return each burst's decisions a second in each round.

    The bursts take turns, so that a slow moment of the machine hits them all alike.
    """
    speeds: dict[str, list[float]] = {name: [] for name in bursts}
    for _ in range(rounds):
        for name, burst in bursts.items():
            speeds[name].append(_speed(burst))
    return speeds


def median_ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Return the median, over the rounds, of our figure divided by theirs in the same round."""
    return statistics.median(our / their for our, their in zip(ours, theirs, strict=True))


def _speed(burst: Burst) -> float:
    """Repeat a burst for one slice of processor time, and return its decisions a second."""
    started = time.process_time()
    decisions = 0.0
    seconds = 0.0
    while seconds < SLICE_SECONDS:
        decisions += burst()
        seconds = time.process_time() - started
    return decisions / seconds


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this process on one core, where the system allows it.

    Speeds are by processor time, so they hold without it too.
    """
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
