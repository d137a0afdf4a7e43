"""The `cinco cousins` commands. Each imports what it needs late, so that `--help` is quick."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer

from cinco.cli.app import app
from cinco.cli.options import INTERRUPTED, AsJson, Checkpoint, FixedSeed, Scheduler, Seed, Workers

cousins = Typer(
    help="Study The Cousins' War. It is David J. Mortimer's; our cards are unofficial.",
    no_args_is_help=True,
)
app.add_typer(cousins, name="cousins")

DeckFile = Annotated[
    Path | None, Option(metavar="FILE", help="Your own cards for The Cousins' War.")
]
Placing = Annotated[
    str, Option(metavar="RULE", help="Beside n own cubes: strict (die > n + 1) or lenient (> n).")
]
Players = Annotated[
    tuple[str, str], Option(metavar="A B", help="random, greedy or cuervo. A is York.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="By default, among your own tables.")]


def use_deck(deck: Path | None) -> None:
    """Have this process's table deal new games from a deck file, if one is given."""
    if deck is not None:
        from cinco.cousins import load_deck
        from cinco.ui.cousins.page import CousinsPage

        CousinsPage.deck = load_deck(deck)


@cousins.command()
def simulate(
    games: Annotated[str, Option(metavar="N", help="How many: 4000, 1e6 or 1M.")],
    players: Players = ("cuervo", "cuervo"),
    seed: Seed = None,
    budget: Annotated[
        str | None, Option(metavar="N", help="cuervo's play-outs a decision. By default, 128.")
    ] = None,
    variant: Annotated[bool, Option("--variant", help="With Times of Change.")] = False,
    placing: Placing = "strict",
    deck: DeckFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    as_json: AsJson = False,
) -> None:
    """Play many games between two players. Ctrl-C stops and reports what was finished."""
    from cinco.cli.progress import progress_bar
    from cinco.cousins import Rules, load_deck
    from cinco.cousins.stats import simulation

    rules = Rules(variant, placing, load_deck(deck))
    with progress_bar("Simulating", "games") as show:
        result = simulation.simulate(
            games,
            players,
            rules=rules,
            seed=seed,
            budget=simulation.SMALL_BUDGET if budget is None else budget,
            workers=workers,
            progress=show,
            scheduler=scheduler,
            checkpoint=checkpoint,
        )
    figures = result.to_dict()
    if as_json:
        print(json.dumps(figures))
    else:
        print("\n".join(_report(figures)))
    if not result.complete:
        print(f"Stopped after {result.games:,} games.", file=sys.stderr)
        raise Exit(INTERRUPTED)


def _report(figures: dict[str, Any]) -> list[str]:
    """Return the lines that report a simulation, from the figures of its `to_dict`."""
    games = figures["games"]
    york, lancaster = figures["players"]
    budget = f", budget {figures['budget']:,}" if "cuervo" in (york, lancaster) else ""
    lines = [f"York: {york}, Lancaster: {lancaster}{budget}, seed {figures['seed']}"]
    if not games:
        return lines
    york_wins, lancaster_wins = figures["wins"]
    return [
        *lines,
        f"{games:,} games, {figures['decisions']:,} decisions, {figures['seconds']:.2f} seconds",
        "\nWins (with 95% intervals)",
        _share_line("York", york_wins, games),
        _share_line("Lancaster", lancaster_wins, games),
        "\nEndings",
        *(_share_line(ending, count, games) for ending, count in figures["endings"].items()),
    ]


def _share_line(name: str, count: int, games: int) -> str:
    """Return a line with a count of games, its share of them all, and the share's 95% interval."""
    from cinco.core.statistics import share_estimate

    share = share_estimate(count, games)
    interval = f"({share.lower:.1%} to {share.upper:.1%})"
    return f"{name:<16}{count:>12,}{share.estimate:>9.1%}  {interval}"


@cousins.command()
def cards(deck: DeckFile = None) -> None:
    """Print the deck file to start your own from, or check yours."""
    from cinco.cousins import load_deck

    loaded = load_deck(deck)
    if deck is None:
        sys.stdout.buffer.write(loaded.text.encode())  # UTF-8, whatever the console's
        return
    for card in (*loaded.cards, *loaded.changes):
        print(card.name())
    with_or_without = "with" if loaded.changes else "without"
    print(f"The deck is sound, {with_or_without} Times of Change.")


@cousins.command()
def solve(out: Out = None) -> None:
    """Solve the battle again. It takes about a minute."""
    from rich.console import Console
    from rich.progress import Progress

    from cinco.cousins.strategy import exchange, training

    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task("Solving", total=len(list(exchange.stands())))
        path = training.build_battle(out, lambda: bar.advance(task))
    print(path)


@cousins.command()
def exploit() -> None:
    """Check the solved battle.

    It computes exactly how much a perfect opponent gains against it.
    """
    from cinco.cousins.strategy.exploiting import exploitability
    from cinco.cousins.strategy.plans import load_plans

    for label, guessing in (("Both last cards known", False), ("Guessing theirs", True)):
        gains = exploitability(load_plans(), guessing=guessing)
        print(f"{label}: at most {gains.max():.4%}, on average {gains.mean():.4%}")


@cousins.command()
def train(deck: DeckFile = None, placing: Placing = "strict", out: Out = None) -> None:
    """Fit the judge of standings again.

    The rival and the guide use it, with these cards and this placing rule only.
    """
    from cinco.cousins import Rules, load_deck
    from cinco.cousins.strategy import training

    rules = Rules(placing=placing, deck=load_deck(deck))
    print(training.build_judge(out, rules))


@cousins.command()
def study(
    games: Annotated[str, Option(metavar="N", help="How many to play.")] = "200k",
    players: Players = ("greedy", "greedy"),
    seed: FixedSeed = 2,
    deck: DeckFile = None,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Build again the dashboard's table of cards, regions and endings."""
    from cinco import cousins as war
    from cinco.cli.progress import progress_bar
    from cinco.cousins.stats.study import save_study

    rules = war.Rules(deck=war.load_deck(deck))
    with progress_bar("Studying", "games") as show:
        result = war.simulate(
            games, players, rules=rules, seed=seed, detailed=True, workers=workers, progress=show
        )
    if not result.complete:
        raise Exit(INTERRUPTED)
    print(save_study(result, out))
