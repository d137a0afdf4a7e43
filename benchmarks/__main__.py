"""Run the benchmarks: all of them, or those whose name holds one of the words given."""

import argparse
import pkgutil
import statistics
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numba
from llvmlite import binding

import benchmarks
from benchmarks.measuring import Burst, Finding, Speed, measure_in_turns, median_ratio, one_core
from cinco.core.run.loop import worker_count


def main() -> None:
    """Run the benchmarks that the command line names, and print them as a Markdown table."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rounds", type=int, default=9, choices=range(1, 100), metavar="N")
    asked = parser.parse_args()

    speeds = _chosen("SPEEDS", asked.words)
    checks = _chosen("CHECKS", asked.words)
    if not speeds and not checks:
        parser.error("no benchmark has such a name")
    print(f"{binding.get_host_cpu_name()}, {worker_count(None)} cores, numba {numba.__version__}\n")
    print("| Measure | Measured | Target | |\n|---|---|---|---|")
    for finding in _speed_findings(speeds, asked.rounds):
        _show(finding)
    for check in checks:
        try:
            for finding in check.measure():
                _show(finding)
        except ImportError as error:
            _skip(check.name, error)


def _listed(kind: str) -> list[Any]:
    """Gather the list with this name, such as "SPEEDS", from every module that has one."""
    rows: list[Any] = []
    for found in pkgutil.iter_modules(benchmarks.__path__):
        if found.name != "__main__":
            module = import_module(f"benchmarks.{found.name}")
            rows += getattr(module, kind, ())
    return rows


def _chosen(kind: str, words: list[str]) -> list[Any]:
    """Return the listed benchmarks whose name holds one of the words, or all if none is given."""

    def is_asked_for(name: str) -> bool:
        return not words or any(word.casefold() in name.casefold() for word in words)

    return [row for row in _listed(kind) if is_asked_for(row.name)]


def _speed_findings(speeds: list[Speed], rounds: int) -> Iterator[Finding]:
    """Measure the speeds, and yield each of them and then each ratio that has a target."""
    with one_core():
        rates = measure_in_turns(_prepare(speeds), rounds)
    for name, values in rates.items():
        millions = [value / 1e6 for value in values]
        spread = f"{min(millions):.3g} to {max(millions):.3g}"
        yield Finding(name, f"{statistics.median(millions):.3g} million decisions/s ({spread})")
    for ours, theirs, at_least in _listed("TARGETS"):
        if ours in rates and theirs in rates:
            ratio = median_ratio(rates[ours], rates[theirs])
            yield Finding(f"{ours} / {theirs}", f"{ratio:.2f}×", f"{at_least}×", ratio >= at_least)


def _prepare(speeds: list[Speed]) -> dict[str, Burst]:
    """Set up each speed's burst and run it once, to compile. Skip a peer that is not installed."""
    bursts = {}
    for name, prepare in speeds:
        try:
            burst = prepare()
            burst()
            bursts[name] = burst
        except ImportError as error:
            _skip(name, error)
    return bursts


def _skip(name: str, error: ImportError) -> None:
    print(f"Skipped {name}: {error}. The `bench` extra installs the peers.", file=sys.stderr)


def _show(finding: Finding) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[finding.met]
    print(f"| {finding.what} | {finding.measured} | {finding.target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
