"""`cinco arena`: how strong a player is."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import (
    AsJson,
    Call,
    HouseRules,
    ModeName,
    Seed,
    Workers,
    argument,
    warn_if_unlearned,
)

if TYPE_CHECKING:
    from cinco.game.rules import Rules
    from cinco.strategy.arena.edges import Edge

_GAME_TARGET = 15  # points


@app.command()
def arena(
    players: Annotated[list[str] | None, argument("PLAYERS")] = None,
    deals: Annotated[str, Option(metavar="N", help="For each pair of players.")] = "1M",
    games: Annotated[
        str, Option(metavar="N", help="Games to 15 of cuervo minding the score against cuervo not.")
    ] = "0",
    call: Call = "own_turn",
    house: HouseRules = None,
    mode: ModeName = "traditional",
    seed: Seed = None,
    workers: Workers = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save the cross-table here, for the dashboard.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a round robin, each shuffle from both seats.

    PLAYERS are names or strategy files. By default all five named players meet.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_or_fresh
    from cinco.core.run.loop import MAX_DEALS
    from cinco.game.rules import Rules, change_house_rules, check_traditional_rules
    from cinco.strategy.arena.edges import edge, games_won, pairings, save_arena
    from cinco.strategy.players.registry import PLAYERS, player_or_file, policy_for

    names = [player_or_file(name) for name in players or reversed(PLAYERS)]
    rules = change_house_rules(Rules(call, mode), house or ())
    seed = seed_or_fresh(seed)
    deals_a_pair = count("The number of deals", deals, 2, MAX_DEALS)
    game_count = count("The number of games", games, 0, MAX_DEALS)
    if game_count or out:
        option = "--games" if game_count else "--out"
        if check_traditional_rules(rules, option).house_changes:
            raise ValueError(f"{option} is for the usual rules only, without --rule.")
    if "cuervo" in names:
        warn_if_unlearned(rules)

    policies = {name: policy_for(name, rules) for name in names}
    edges = {}
    for first, second in pairings(names):
        pair = (policies[first], policies[second])
        with progress_bar(f"{first} against {second}", "shuffles") as show:
            edges[first, second] = edge(
                *pair, rules, deals_a_pair, seed, workers=workers, progress=show
            )
    won = None
    if game_count:
        with progress_bar("Games", "shuffles") as show:
            won = games_won(rules, _GAME_TARGET, game_count, seed, workers=workers, progress=show)

    if out:
        options = f"--deals {deals_a_pair} --call {rules.call} --seed {seed}"
        command = f"cinco arena {' '.join(names)} {options}"
        save_arena(names, edges, rules, out, seed=seed, command=command)
    if as_json:
        _print_arena_json(edges, won, rules, seed)
    else:
        _print_arena(edges, won, rules, seed)


def _print_arena_json(
    edges: dict[tuple[str, str], "Edge"], won: "Edge | None", rules: "Rules", seed: int
) -> None:
    games = None
    if won:
        games = {"won": won.mean, "error": won.error, "games": won.samples}
    report = {
        "call": rules.call,
        "house_rules": rules.house_changes,
        "seed": seed,
        "pairs": [{"players": pair, **_edge_fields(edge)} for pair, edge in edges.items()],
        "games": games,
    }
    print(json.dumps(report))


def _print_arena(
    edges: dict[tuple[str, str], "Edge"], won: "Edge | None", rules: "Rules", seed: int
) -> None:
    from cinco.game.rules import spell_changes

    rules_text = ", ".join([rules.call, *spell_changes(rules)])
    print(f"Call {rules_text}, seed {seed}. Points a deal, with 95% intervals:")
    for (first, second), edge in edges.items():
        print(f"{first:>8} against {second:<8} {_format_edge(edge)}")
    if won:
        low, high = won.interval
        print(f"Minding the score wins {won.mean:.2%} of games ({low:.2%} to {high:.2%}).")


def _edge_fields(edge: "Edge") -> dict[str, object]:
    """Return an edge as the fields of a JSON report."""
    return {
        "net": edge.mean,
        "net_error": edge.error,
        "interval": edge.interval,
        "deals": edge.samples,
    }


def _format_edge(edge: "Edge") -> str:
    """Return an edge's mean, followed by its 95% interval in parentheses."""
    low, high = edge.interval
    return f"{edge.mean:+.3f} ({low:+.3f} to {high:+.3f})"
