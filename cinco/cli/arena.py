"""`cinco arena`: a round robin between any players."""

import json
import math
import shlex
import sys
from contextlib import redirect_stdout
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from cinco.cli.app import app
from cinco.cli.options import (
    INTERRUPTED,
    AsJson,
    Call,
    HouseRules,
    ModeName,
    Scheduler,
    Seed,
    Workers,
    argument,
    warn_if_unlearned,
)

if TYPE_CHECKING:
    import pandas as pd

    from cinco.game.rules import Rules

_DEALS = "1M"
_DEALS_WITH_USERS = "10k"  # Python is some hundred times slower
_TITLES = {"net": "Points a deal", "win_game": "Games won"}
_FORMATS = {"net": "{:+.3f}", "win_game": "{:.1%}"}


@app.command()
def arena(
    players: Annotated[list[str] | None, argument("PLAYERS")] = None,
    deals: Annotated[
        str | None,
        Option(metavar="N", help="For each pair. By default 1M, or 10k with a player of yours."),
    ] = None,
    games: Annotated[str, Option(metavar="N", help="Whole games to 15, for each pair.")] = "0",
    call: Call = "own_turn",
    house: HouseRules = None,
    mode: ModeName = "traditional",
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the cross table in this HTML file.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save the cross table here, for the dashboard.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a round robin, each shuffle from both seats.

    PLAYERS are names, strategy files, or players of your own as FILE.py:NAME. By default all five
    named players meet. One of yours that fails is named, and the others go on.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count
    from cinco.game.rules import Rules, change_house_rules, check_traditional_rules
    from cinco.stats import round_robin
    from cinco.strategy.arena.custom import is_player_file
    from cinco.strategy.players.registry import PLAYERS

    players = players or list(reversed(PLAYERS))
    rules = change_house_rules(Rules(call, mode), house or ())
    if deals is None:
        deals = _DEALS_WITH_USERS if any(map(is_player_file, players)) else _DEALS
    if out:
        if check_traditional_rules(rules, "--out").house_changes:
            raise ValueError("--out is for the usual rules only, without --rule.")
        count("With --out, the number of deals", deals, 2, round_robin.MAX_DEALS)
    if plot and (plot.is_dir() or not plot.parent.is_dir()):
        raise ValueError(
            f"The plot cannot be written to {plot}: name a file in a folder that exists."
        )

    # What a user's player prints must not spoil the report.
    with progress_bar("Arena", "shuffles") as show, redirect_stdout(sys.stderr):
        frame = round_robin.arena(
            players,
            deals,
            games,
            seed,
            rules=rules,
            workers=workers,
            progress=show,
            scheduler=scheduler,
        )
    faults = frame.attrs["faults"]
    names = [name for name in frame["player"].unique() if name not in faults]
    if len(names) < 2:
        raise ValueError(f"No pair is left to play without {', '.join(faults)}.")
    if "cuervo" in names:
        warn_if_unlearned(rules)

    if as_json:
        _print_json(frame, names, rules)
    else:
        _print_report(frame, names, rules)
    if not frame.attrs["complete"]:
        print("Stopped: these figures are of the shuffles that were finished.", file=sys.stderr)
        raise Exit(INTERRUPTED)
    if plot:
        _save_plot(frame, plot)
    if out:
        _save_table(frame, names, rules, out)


def _pairs_in(frame: "pd.DataFrame", names: list[str], measure: str) -> list[Any]:
    """List a measure's row for each pair of these players, one way round."""
    rows = frame[frame["measure"] == measure].itertuples()
    by_pair = {(row.player, row.rival): row for row in rows}
    return [by_pair[pair] for pair in combinations(names, 2) if pair in by_pair]


def _ranking_in(frame: "pd.DataFrame", measure: str) -> list[Any]:
    """List a row of a measure for each player who has a rating, the best first."""
    rows = frame[frame["measure"] == measure].dropna(subset="rating").drop_duplicates("player")
    return list(rows.sort_values("rating", ascending=False, kind="stable").itertuples())


def _print_json(frame: "pd.DataFrame", names: list[str], rules: "Rules") -> None:
    def figure(number: float) -> float | None:
        """Return a number as JSON can hold it."""
        return None if math.isnan(number) else number

    def pairs(measure: str, mean: str, error: str, samples: str) -> list[dict[str, object]]:
        """List a measure's figures for each pair, under these keys."""
        return [
            {
                "players": [row.player, row.rival],
                mean: figure(row.estimate),
                error: figure(row.error),
                "interval": [figure(row.lower), figure(row.upper)],
                samples: row.samples,
            }
            for row in _pairs_in(frame, names, measure)
        ]

    ratings = [
        {
            "player": row.player,
            "measure": measure,
            "rating": row.rating,
            "error": figure(row.rating_error),
        }
        for measure in _TITLES
        for row in _ranking_in(frame, measure)
    ]
    report = {
        "call": rules.call,
        "house_rules": rules.house_changes,
        **frame.attrs,
        "pairs": pairs("net", "net", "net_error", "deals"),
        "games": pairs("win_game", "won", "error", "games") or None,
        "ratings": ratings,
    }
    print(json.dumps(report))


def _print_report(frame: "pd.DataFrame", names: list[str], rules: "Rules") -> None:
    """Print each measure for each pair, then the ratings, and last whoever was left out."""
    from cinco.core.statistics import Z95
    from cinco.game.rules import spell_changes

    game = f"Mode {rules.mode}" if rules.has_extras else f"Call {rules.call}"
    print(", ".join([game, *spell_changes(rules), f"seed {frame.attrs['seed']}."]))
    width = max(map(len, names))
    for measure in frame["measure"].unique():
        write = _FORMATS[measure].format
        pairs = _pairs_in(frame, names, measure)
        if not pairs[0].samples:
            continue
        print(f"\n{_TITLES[measure]}, of {pairs[0].samples:,} a pair, with 95% intervals:")
        for row in pairs:
            interval = f"({write(row.lower)} to {write(row.upper)})"
            pair = f"{row.player:>{width}} against {row.rival:<{width}}"
            print(f"{pair} {write(row.estimate)} {interval}")
        print("\nRating, which is the mean against all the others:")
        for place, row in enumerate(_ranking_in(frame, measure), start=1):
            margin = write(Z95 * row.rating_error).lstrip("+")
            print(f"{place:>3}. {row.player:<{width}} {write(row.rating)} ± {margin}")
    if frame.attrs["faults"]:
        print("\nLeft out:")
    for name, cause in frame.attrs["faults"].items():
        print(f"  {name}: {cause}")


def _save_plot(frame: "pd.DataFrame", file: Path) -> None:
    """Write the dashboard's cross table as a page that needs no network."""
    from bokeh.embed import file_html
    from bokeh.resources import INLINE

    from cinco.core.files import write_whole
    from cinco.ui import plots

    page = file_html(plots.cross_table(frame), INLINE, "Cinco arena")
    write_whole(file, page.encode())


def _save_table(frame: "pd.DataFrame", names: list[str], rules: "Rules", folder: Path) -> None:
    from cinco.strategy.arena.edges import Edge, save_arena

    rows = _pairs_in(frame, names, "net")
    edges = {(row.player, row.rival): Edge(row.estimate, row.error, row.samples) for row in rows}
    seed = frame.attrs["seed"]
    options = f"--deals {rows[0].samples} --call {rules.call} --seed {seed}"
    command = f"cinco arena {shlex.join(names)} {options}"
    save_arena(names, edges, rules, folder, seed=seed, command=command)
