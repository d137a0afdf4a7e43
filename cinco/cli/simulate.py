"""`cinco simulate`: play many deals between two players, and report how they went."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from cinco.cli.app import app
from cinco.cli.options import (
    INTERRUPTED,
    AsJson,
    Call,
    Checkpoint,
    HouseRules,
    ModeName,
    Scheduler,
    Seed,
    Workers,
    warn_if_unlearned,
)

if TYPE_CHECKING:
    from cinco.stats.results import Simulation


@app.command()
def simulate(
    deals: Annotated[str, Option(metavar="N", help="How many: 1000000, 1e6 or 1M.")],
    players: Annotated[
        tuple[str, str],
        Option(
            metavar="A B",
            help="random, novice, greedy, regular, cuervo or FILE.py:NAME. A has seat 0.",
        ),
    ] = ("cuervo", "cuervo"),
    call: Call = "own_turn",
    house: HouseRules = None,
    mode: ModeName = "traditional",
    characters: Annotated[
        tuple[str, str] | None,
        Option(metavar="A B", help="In the challenge mode. By default each deal draws two."),
    ] = None,
    seed: Seed = None,
    start: Annotated[
        str,
        Option(
            metavar="WHERE",
            help="opening; late, for random positions with a low deck; "
            'or a position or a line as A sees it, such as "hand 5 9 / up 7". '
            "With a score, the game is played to its end.",
        ),
    ] = "opening",
    workers: Workers = None,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write one row a deal here, as Parquet.")
    ] = None,
    moves: Annotated[
        bool, Option("--moves", help="With --out, write one row a move too, in DIR/_moves.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play many deals between two players. Ctrl-C stops and reports what was finished."""
    from cinco.cli.progress import progress_bar
    from cinco.core.run.loop import Run
    from cinco.game.rules import Rules, change_house_rules
    from cinco.stats import simulation

    rules = change_house_rules(Rules(call, mode, characters), house or ())
    # What a user's player prints must not spoil the report.
    with progress_bar("Simulating") as show, redirect_stdout(sys.stderr):

        def show_progress(so_far: "Simulation") -> None:
            show(Run(None, so_far.deals, so_far.wanted, so_far.seconds))

        result = simulation.simulate(
            deals,
            players,
            rules=rules,
            seed=seed,
            start=start,
            workers=workers,
            progress=show_progress,
            scheduler=scheduler,
            checkpoint=checkpoint,
            out=out,
            moves=moves,
        )

    if "cuervo" in result.players:
        warn_if_unlearned(result.rules)
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        print(_heading(result))
        if result.deals:
            _print_figures(result)

    if not result.complete:
        message = f"Stopped after {result.deals:,} of {result.wanted:,} deals."
        if checkpoint:
            message += " Run the same command to go on."
        print(message, file=sys.stderr)
        raise Exit(INTERRUPTED)


def _heading(result: "Simulation") -> str:
    """Return the line that names a simulation's players, rules, start and seed."""
    from cinco.game.rules import spell_changes

    rules = result.rules
    game = f"call {rules.call}" if rules.mode == "traditional" else f"mode {rules.mode}"
    if rules.characters:
        game += " ({} against {})".format(*rules.characters)

    first, second = result.players
    parts = [f"A: {first}", f"B: {second}", game, *spell_changes(rules)]
    if result.start == "late":
        parts.append("from late positions")
    elif result.start != "opening":
        parts.append(f'from "{result.start}"')
    parts.append(f"seed {result.seed}")
    return ", ".join(parts)


def _print_figures(result: "Simulation") -> None:
    """Print the speed, the endings and the points of a simulation of at least one deal."""
    from cinco.core.statistics import share_estimate

    deals = result.deals
    speed = result.turns / result.seconds
    print(f"{deals:,} deals in {result.seconds:.2f} s, {speed:,.0f} turns a second")
    print()

    print(f"{'Ending':<15}{'deals':>15}{'share':>11}{'error':>10}")
    for ending, count in result.to_dict()["endings"].items():
        share = count / deals
        error = (share * (1 - share) / deals) ** 0.5
        print(f"{ending:<15}{count:>15,}{share:>11.3%}{error:>10.3%}")
    print()

    means = [points / deals for points in (*result.points, *result.starter_points)]
    margin = f" ± {result.net_error:.4f} (one standard error)" if deals > 1 else ""
    print(f"Turns a deal   {result.turns / deals:.2f}")
    print("Points a deal  A {:.4f}, B {:.4f}; starter {:.4f}, other {:.4f}".format(*means))
    print(f"A less B       {result.net:+.4f}{margin}")
    if result.games_won:
        won_by_a, won_by_b = (won / deals for won in result.games_won)
        chance = share_estimate(result.games_won[0], deals)
        interval = f"95% interval {chance.lower:.2%} to {chance.upper:.2%}"
        label = f"Games to {result.target}"
        print(f"{label:<15}A wins {won_by_a:.2%} ({interval}), B {won_by_b:.2%}")
