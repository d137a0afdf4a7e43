"""`cinco train`: learn a strategy by self-play."""

from pathlib import Path
from typing import Annotated

import typer

from cinco.cli.app import app
from cinco.cli.running import Call


@app.command()
def train(
    call: Call = "own_turn",
    mode: Annotated[
        str, typer.Option(help="standard and challenge go on from the traditional strategy.")
    ] = "traditional",
    deals: Annotated[
        str | None, typer.Option(metavar="N", help="By default, as many as the shipped one took.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed learns the same strategy.")] = 1,
    out: Annotated[
        Path | None, typer.Option(help="By default your own tables, which the game then uses.")
    ] = None,
) -> None:
    """Train El Cuervo and his hints by self-play. If it is stopped, the same command resumes it."""
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_number
    from cinco.core.running import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import Rules
    from cinco.strategy.training.building import default_deals, train_cuervo

    rules, seed = Rules(call, mode), seed_number(seed)
    total = count(
        "The number of deals", default_deals(rules) if deals is None else deals, 1, MAX_DEALS
    )
    (out or tables_folder()).mkdir(parents=True, exist_ok=True)  # fail now, not in an hour
    which = f"--call {rules.call}" if rules.mode == "traditional" else f"--mode {rules.mode}"
    command = f"cinco train {which} --deals {total} --seed {seed}"
    for path in train_cuervo(rules, total, seed, out, command, progress_bar):
        typer.echo(f"Wrote {path}")
