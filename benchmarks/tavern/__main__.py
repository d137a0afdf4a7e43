"""Run one trial of the server and print its figures. The default sizes are the full ones."""

import argparse
import asyncio
import inspect
import json
from pathlib import Path

from benchmarks.tavern.crowds import load, loads, saves, visits
from benchmarks.tavern.fresh import fresh
from benchmarks.tavern.kills import kills
from benchmarks.tavern.phone import phone
from benchmarks.tavern.reviews import reviews
from benchmarks.tavern.speed import first, start, taps

TRIALS = (load, loads, visits, saves, kills, reviews, start, first, fresh, taps, phone)


def main() -> None:
    """Run the trial that the command line names. Each of its parameters is an option."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tavern", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="TRIAL")
    for trial in TRIALS:
        summary, _, _ = str(trial.__doc__).partition("\n")
        command = commands.add_parser(trial.__name__, help=summary, description=trial.__doc__)
        command.set_defaults(trial=trial)
        for name, size in inspect.signature(trial).parameters.items():
            if size.annotation is bool:
                command.add_argument(f"--{name}", action="store_true")
            elif size.default is None:
                command.add_argument(f"--{name}", type=Path, metavar="FOLDER")
            else:
                usual = {"default": size.default, "help": f"{size.default:,}"}
                command.add_argument(f"--{name}", type=size.annotation, **usual)
    sizes = vars(parser.parse_args())
    trial = sizes.pop("trial")
    if any(size <= 0 for size in sizes.values() if type(size) in (int, float)):
        parser.error("every size must be above 0")
    print(json.dumps(asyncio.run(trial(**sizes)), indent=2))


if __name__ == "__main__":
    main()
