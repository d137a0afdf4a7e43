"""How a simulation scales with threads, deals and machines, and how long a first start takes."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from benchmarks.measuring import Check, Finding
from cinco.stats.results import Simulation
from cinco.stats.simulation import simulate

RANDOM = ("random", "random")
_FIRST_GAME = """
import cinco
deal = cinco.Deal(1)
view = deal.view(deal.to_move)
cinco.hint(view)
deal.play(cinco.player("cuervo").choose(view))
"""


def _threads() -> list[Finding]:
    """Measure how much faster two threads simulate than one."""

    def seconds(player: str, workers: int) -> float:
        return simulate(1_000_000, (player, player), seed=1, workers=workers).seconds

    findings = []
    for player in ("random", "cuervo"):
        ratio = statistics.median(seconds(player, 1) / seconds(player, 2) for _ in range(3))
        name = f"Two threads / one, {player}"
        findings.append(Finding(name, f"{ratio:.2f}×", "1.8×", ratio >= 1.8))
    return findings


def _more_deals() -> list[Finding]:
    """Check that time grows in step with the number of deals, and that memory does not."""
    simulate(1, RANDOM)  # compiling has its own peak of memory
    short_seconds, short_bytes = _seconds_and_memory(10**6)
    long_seconds, long_bytes = _seconds_and_memory(10**7)
    ratio = long_seconds / short_seconds
    megabytes = f"{short_bytes / 1e6:.0f} MB, then {long_bytes / 1e6:.0f} MB"
    memory_is_flat = long_bytes < 1.05 * short_bytes
    return [
        Finding("10× the deals: time", f"{ratio:.1f}×", "10×", ratio < 11),
        Finding("10× the deals: peak memory", megabytes, "the same", memory_is_flat),
    ]


def _seconds_and_memory(deals: int) -> tuple[float, int]:
    """Run `cinco simulate`, and return its seconds of simulation and its peak memory in bytes."""
    arguments = f"-m cinco simulate --deals {deals} --players random random --workers 1 --json"
    command = [sys.executable, *arguments.split()]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        report, _ = process.communicate()
        return json.loads(report)["seconds"], peak


def _first_start() -> list[Finding]:
    hint = ["-m", "cinco", "hint", "hand 1 4 9 / up 7"]
    simulation = ["-m", "cinco", "simulate", "--deals", "1"]
    return [
        _time_starts("a deal, a hint and El Cuervo's move", ["-c", _FIRST_GAME], first_target=7),
        _time_starts("`cinco hint`", hint, first_target=6, next_target=1),
        _time_starts("`cinco simulate`", simulation, first_target=6),
    ]


def _time_starts(
    what: str, arguments: list[str], first_target: int, next_target: int | None = None
) -> Finding:
    """Time Python with these arguments twice: with nothing compiled, and then from the cache."""
    with tempfile.TemporaryDirectory() as empty:
        first_seconds = _seconds_to_run(arguments, cache=empty)
        next_seconds = _seconds_to_run(arguments, cache=empty)
    measured = f"{first_seconds:.1f} s, then {next_seconds:.1f} s"
    target = f"{first_target} s"
    met = first_seconds < first_target
    if next_target is not None:
        target += f", then {next_target} s"
        met = met and next_seconds < next_target
    return Finding(f"First start: {what}", measured, target, met)


def _seconds_to_run(arguments: list[str], cache: str) -> float:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, "NUMBA_CACHE_DIR": cache},
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - started


def _ctrl_c() -> list[Finding]:
    """Time how long an endless simulation takes to return after Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    pressed: list[float] = []

    def press(so_far: Simulation) -> None:
        if so_far.seconds > 1 and not pressed:
            pressed.append(time.perf_counter())
            signal.raise_signal(signal.SIGINT)

    simulate(10**12, progress=press)
    seconds = time.perf_counter() - pressed[0]
    return [Finding("Ctrl-C to the result", f"{seconds:.2f} s", "1 s", seconds < 1)]


class _Nothing:
    """A job that takes no processor time, so that all there is to measure is Dask's."""

    identity = "nothing"

    def __call__(self, first: int, stop: int) -> int:
        return stop - first


def _dask(deals: int = 8_000_000, tasks: int = 1000) -> list[Finding]:
    """Compare two local Dask workers with two threads, and measure what a task costs Dask."""
    from distributed import Client

    from cinco.core.run.cluster import SECONDS_A_SLOT, cluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with Client(n_workers=2, set_as_default=False, **local) as client:
        simulate(1000, RANDOM, scheduler=client)
        on_cluster = simulate(deals, RANDOM, seed=1, scheduler=client)
        on_threads = simulate(deals, RANDOM, seed=1, workers=2)
        with cluster(_Nothing(), client, with_rows=False) as pool:
            pool.submit(0, 1).result()
            pool.taken()
            started = time.process_time()  # of the client and the scheduler, which share a process
            futures = [pool.submit(first, first + 1) for first in range(tasks)]
            for future in futures:
                future.result()
                pool.taken()
            cost = (time.process_time() - started) / tasks
    load = f"{cost / SECONDS_A_SLOT:.0%} of one core"
    return [
        Finding(
            "Dask, two processes / two threads", f"{on_threads.seconds / on_cluster.seconds:.2f}×"
        ),
        Finding("Dask, client and scheduler, a task", f"{cost * 1e3:.1f} ms"),
        Finding("Dask, client and scheduler, at 1,000 cores (derived)", load),
    ]


CHECKS = [
    Check("two threads", _threads),
    Check("more deals", _more_deals),
    Check("first start", _first_start),
    Check("ctrl-c", _ctrl_c),
    Check("dask", _dask),
]
