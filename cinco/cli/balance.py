"""`cinco balance`: how even the cards of Estándar and the characters of Desafíos are."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import AsJson, Seed, Workers

# For each printed table, its columns: the name of an array, a title and a number format.
_COLUMNS = {
    "extras": {
        "extra_games": ("games won", ".1%"),
        "extra_net": ("points a deal", "+.3f"),
        "extra_used": ("played in", ".1%"),
    },
    "modes": {"mode_turns": ("turns", ".2f"), "mode_starter_net": ("starter's edge", "+.3f")},
    "ladder": {"ladder_games": ("games won", ".1%")},
}


@app.command()
def balance(
    deals: Annotated[str, Option(metavar="N", help="For each row.")] = "200k",
    seed: Seed = None,
    workers: Workers = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save the figures here, for the dashboard.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure the modes' balance.

    It plays each card and character against the field, each mode's deals, and the ladder.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_or_fresh
    from cinco.core.run.loop import MAX_DEALS
    from cinco.training.balance import NAMES, measure, save_balance

    deals_a_row = count("The number of deals", deals, 2, MAX_DEALS)
    seed = seed_or_fresh(seed)
    with progress_bar("Balance") as show:
        figures = measure(deals_a_row, seed, workers, show)
    if out:
        command = f"cinco balance --deals {deals_a_row} --seed {seed}"
        save_balance(figures, out, seed=seed, command=command, samples=deals_a_row)
    if as_json:
        print(json.dumps({"deals": deals_a_row, "seed": seed, **NAMES, **figures}))
        return

    print(f"{deals_a_row:,} deals a row, seed {seed}. Each figure has its standard error.")
    for group, columns in _COLUMNS.items():
        print()
        _print_row(group, [title for title, _ in columns.values()])
        for row, name in enumerate(NAMES[group]):
            cells = []
            for array, (_, number_format) in columns.items():
                estimate, error = figures[array][row]
                cells.append(_format_estimate(estimate, error, number_format))
            _print_row(name, cells)


def _print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<12}" + "".join(f"{cell:>20}" for cell in cells))


def _format_estimate(estimate: float, error: float, number_format: str) -> str:
    unsigned_format = number_format.lstrip("+")
    return f"{estimate:{number_format}} ± {error:{unsigned_format}}"
