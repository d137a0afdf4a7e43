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
from benchmarks.measuring import Burst, Finding, Speed, interleaved, median_ratio, one_core
from cinco.core.run.loop import worker_count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rounds", type=int, default=9, choices=range(1, 100), metavar="N")
    asked = parser.parse_args()

    def chosen(kind: str) -> list[Any]:
        words = [word.casefold() for word in asked.words] or [""]
        return [row for row in _listed(kind) if any(word in row.name.casefold() for word in words)]

    speeds, checks = chosen("SPEEDS"), chosen("CHECKS")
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
    names = [found.name for found in pkgutil.iter_modules(benchmarks.__path__)]
    modules = [import_module(f"benchmarks.{name}") for name in names if name != "__main__"]
    return [row for module in modules for row in getattr(module, kind, ())]


def _speed_findings(speeds: list[Speed], rounds: int) -> Iterator[Finding]:
    with one_core():
        rates = interleaved(dict(_prepared(speeds)), rounds)
    for name, values in rates.items():
        low, middle, high = (f(values) / 1e6 for f in (min, statistics.median, max))
        yield Finding(name, f"{middle:.3g} million decisions/s ({low:.3g} to {high:.3g})")
    for ours, theirs, at_least in _listed("TARGETS"):
        if ours in rates and theirs in rates:
            ratio = median_ratio(rates[ours], rates[theirs])
            yield Finding(f"{ours} / {theirs}", f"{ratio:.2f}×", f"{at_least}×", ratio >= at_least)


def _prepared(speeds: list[Speed]) -> Iterator[tuple[str, Burst]]:
    for name, prepare in speeds:
        try:
            burst = prepare()
            burst()
            yield name, burst
        except ImportError as error:
            _skip(name, error)


def _skip(name: str, error: ImportError) -> None:
    print(f"Skipped {name}: {error}. The `bench` extra installs the peers.", file=sys.stderr)


def _show(finding: Finding) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[finding.met]
    print(f"| {finding.what} | {finding.measured} | {finding.target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
