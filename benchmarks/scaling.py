"""More threads, more deals, more machines, and the first start."""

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
    def seconds(player: str, workers: int) -> float:
        return simulate(1_000_000, (player, player), seed=1, workers=workers).seconds

    ratios = {
        player: statistics.median(seconds(player, 1) / seconds(player, 2) for _ in range(3))
        for player in ("random", "cuervo")
    }
    return [
        Finding(f"Two threads / one, {player}", f"{ratio:.2f}×", "1.8×", ratio >= 1.8)
        for player, ratio in ratios.items()
    ]


def _more_deals() -> list[Finding]:
    simulate(1, RANDOM)  # compiling has its own peak of memory
    (short, small), (long, large) = (_seconds_and_memory(n) for n in (10**6, 10**7))
    megabytes = f"{small / 1e6:.0f} MB, then {large / 1e6:.0f} MB"
    return [
        Finding("10× the deals: time", f"{long / short:.1f}×", "10×", long / short < 11),
        Finding("10× the deals: peak memory", megabytes, "the same", large < 1.05 * small),
    ]


def _seconds_and_memory(deals: int) -> tuple[float, int]:
    command = f"-m cinco simulate --deals {deals} --players random random --workers 1 --json"
    with psutil.Popen([sys.executable, *command.split()], stdout=-1, stderr=-3) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        return json.loads(process.communicate()[0])["seconds"], peak


def _first_start() -> list[Finding]:
    starts = {
        "a deal, a hint and El Cuervo's move": (["-c", _FIRST_GAME], 7),
        "`cinco hint`": (["-m", "cinco", "hint", "hand 1 4 9 / up 7"], 6),
        "`cinco simulate`": (["-m", "cinco", "simulate", "--deals", "1"], 6),
    }
    return [_cold(f"First start: {what}", *start) for what, start in starts.items()]


def _cold(what: str, arguments: list[str], target: int) -> Finding:
    with tempfile.TemporaryDirectory() as empty:
        variables = {**os.environ, "NUMBA_CACHE_DIR": empty}
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, *arguments], env=variables, check=True, stdout=-3, stderr=-3
            )
            seconds.append(time.perf_counter() - started)
    return Finding(
        what, "{:.1f} s, then {:.1f} s".format(*seconds), f"{target} s", seconds[0] < target
    )


def _ctrl_c() -> list[Finding]:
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
    from distributed import Client

    from cinco.core.run.cluster import SECONDS_A_SLOT, cluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with Client(n_workers=2, set_as_default=False, **local) as client:
        simulate(1000, RANDOM, scheduler=client)
        there = simulate(deals, RANDOM, seed=1, scheduler=client)
        here = simulate(deals, RANDOM, seed=1, workers=2)
        with cluster(_Nothing(), client, with_rows=False) as pool:
            pool.submit(0, 1).result()
            pool.taken()
            started = time.process_time()  # of the client and the scheduler, which share a process
            for future in [pool.submit(n, n + 1) for n in range(tasks)]:
                future.result()
                pool.taken()
            cost = (time.process_time() - started) / tasks
    load = f"{cost / SECONDS_A_SLOT:.0%} of one core"
    return [
        Finding("Dask, two processes / two threads", f"{here.seconds / there.seconds:.2f}×"),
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
