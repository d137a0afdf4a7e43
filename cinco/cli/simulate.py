"""`cinco simulate`."""

import json
import sys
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
        Option(metavar="A B", help="random, novice, greedy, regular or cuervo. A has seat 0."),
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
            'or a position that A moves in, such as "hand 5 9 / up 7".',
        ),
    ] = "opening",
    workers: Workers = None,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write one row a deal here, as Parquet.")
    ] = None,
    moves: Annotated[
        bool, Option("--moves", help="With --out, write one row a move too, in DIR/moves.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play many deals between two players. Ctrl-C stops and reports what was finished."""
    from cinco.cli.progress import progress_bar
    from cinco.game.rules import Rules, with_changes
    from cinco.stats import simulation

    with progress_bar("Simulating") as show:
        result = simulation.simulate(
            deals,
            players,
            rules=with_changes(Rules(call, mode, characters), house or ()),
            seed=seed,
            start=start,
            workers=workers,
            progress=lambda so_far: show(so_far._run),
            scheduler=scheduler,
            checkpoint=checkpoint,
            out=out,
            moves=moves,
        )
    if "cuervo" in result.players:
        warn_if_unlearned(result.rules)
    print(json.dumps(result.to_dict()) if as_json else "\n".join(_report(result)))
    if not result.complete:
        resume = " Run the same command to go on." if checkpoint else ""
        print(
            f"Stopped after {result.deals:,} of {result.wanted:,} deals.{resume}", file=sys.stderr
        )
        raise Exit(INTERRUPTED)


def _report(result: "Simulation") -> list[str]:
    from cinco.game.rules import spell_changes

    (a, b), deals = result.players, result.deals
    starts = {"opening": "", "late": ", from late positions"}
    start = starts.get(result.start, f', from "{result.start}"')
    rules = result.rules
    played = f"call {rules.call}" if rules.mode == "traditional" else f"mode {rules.mode}"
    played += " ({} against {})".format(*rules.characters) if rules.characters else ""
    played = ", ".join([played, *spell_changes(rules)])
    lines = [f"A: {a}, B: {b}, {played}{start}, seed {result.seed}"]
    if not deals:
        return lines
    speed = result.turns / result.seconds
    lines += [f"{deals:,} deals in {result.seconds:.2f} s, {speed:,.0f} turns a second", ""]
    lines.append(f"{'Ending':<15}{'deals':>15}{'share':>11}{'error':>10}")
    for ending, count in result.to_dict()["endings"].items():
        share = count / deals
        error = (share * (1 - share) / deals) ** 0.5
        lines.append(f"{ending:<15}{count:>15,}{share:>11.3%}{error:>10.3%}")
    means = [points / deals for points in (*result.points, *result.starter_points)]
    margin = f" ± {result.net_error:.4f} (one standard error)" if deals > 1 else ""
    return [
        *lines,
        "",
        f"Turns a deal   {result.turns / deals:.2f}",
        "Points a deal  A {:.4f}, B {:.4f}; starter {:.4f}, other {:.4f}".format(*means),
        f"A less B       {result.net:+.4f}{margin}",
    ]
