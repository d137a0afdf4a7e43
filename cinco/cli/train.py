"""`cinco train`: learn a strategy by self-play."""

from pathlib import Path
from typing import Annotated

import typer

from cinco.cli.app import app
from cinco.cli.running import Call

_DEALS = {"cuervo": 24_000_000, "regular": 40_000_000}


@app.command()
def train(
    player: Annotated[str, typer.Argument(help="cuervo or regular.")] = "cuervo",
    call: Call = "own_turn",
    deals: Annotated[
        str | None, typer.Option(help="Of self-play: 24M, or 40M for regular.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed learns the same strategy.")] = 1,
    out: Annotated[
        Path | None, typer.Option(help="By default your own tables, which the game then uses.")
    ] = None,
) -> None:
    """Learn a strategy by self-play. If it is stopped, the same command resumes it."""
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, named, seed_number
    from cinco.core.running import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import Rules
    from cinco.strategy.training.building import train_cuervo, train_regular

    name, rules, seed = named("player to train", player, _DEALS), Rules(call), seed_number(seed)
    total = count("The number of deals", deals or _DEALS[name], 1, MAX_DEALS)
    (out or tables_folder()).mkdir(parents=True, exist_ok=True)  # fail now, not in an hour
    command = f"cinco train {name} --call {rules.call} --deals {total} --seed {seed}"
    trainer = train_cuervo if name == "cuervo" else train_regular
    for path in trainer(rules, total, seed, out, command, progress_bar):
        typer.echo(f"Wrote {path}")
