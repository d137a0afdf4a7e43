"""Measure El Cuervo's speed and a review's cost here and in another checkout, by turns."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cinco
from benchmarks.measuring import median_ratio
from benchmarks.reviews import time_reviews

HERE = Path(__file__).parents[1]
DEALS = 300_000


def million_turns_a_second() -> float:
    """Return El Cuervo's speed against himself, on one core."""
    cinco.simulate(1000, seed=1, workers=1)  # compiles
    started = time.process_time()
    turns: int = cinco.simulate(DEALS, seed=1, workers=1).turns
    return turns / (time.process_time() - started) / 1e6


def seconds_a_review() -> float:
    """Return the mean processor time of a review of a beginner's game."""
    seconds, _ = time_reviews()
    return statistics.mean(seconds)


# Each measure, with the least and the most that it should be as a multiple of 15a39fe's.
BOUNDS = {million_turns_a_second: (1.25, float("inf")), seconds_a_review: (0, 1 / 8)}


def main() -> None:
    """Take each measure in both checkouts, and print them as a Markdown table."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.beside", description=__doc__)
    parser.add_argument("folder", type=Path, help="the other checkout")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    asked = parser.parse_args()
    if not (asked.folder / "cinco" / "__init__.py").is_file():
        parser.error(f"{asked.folder} is not a checkout of Cinco")

    print("| Measure | Here | Beside | Ratio | |\n|---|---|---|---|---|")
    for measure, (least, most) in BOUNDS.items():
        ours = []
        theirs = []
        for _ in range(asked.rounds):
            ours.append(_measure_in(HERE, measure))
            theirs.append(_measure_in(asked.folder, measure))
        what = measure.__name__.replace("_", " ").capitalize()
        figures = f"{statistics.median(ours):.3g} | {statistics.median(theirs):.3g}"
        ratio = median_ratio(ours, theirs)
        verdict = "met" if least <= ratio <= most else "MISSED"
        print(f"| {what} | {figures} | {ratio:.2f}× | {verdict} |", flush=True)


def _measure_in(checkout: Path, measure: Callable[[], float]) -> float:
    """Take a measure in a process that has these benchmarks, but the Cinco of `checkout`."""
    code = f"from benchmarks import beside; print(beside.{measure.__name__}())"
    variables = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    with TemporaryDirectory() as folder:
        shutil.copytree(HERE / "benchmarks", Path(folder) / "benchmarks")
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=variables)
    return float(printed)


if __name__ == "__main__":
    main()
