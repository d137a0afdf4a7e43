"""`cinco arena` and `cinco exploit`: how strong a player is."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import (
    AsJson,
    Call,
    FixedSeed,
    HouseRules,
    ModeName,
    Seed,
    Workers,
    argument,
    warn_if_unlearned,
)
from cinco.cli.train import import_recipes

if TYPE_CHECKING:
    from cinco.game.rules import Rules
    from cinco.strategy.arena.edges import Edge

_MOST_OPENINGS = 100_000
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


@app.command()
def exploit(
    player: Annotated[str, argument("PLAYER")] = "cuervo",
    deals: Annotated[str, Option(metavar="N", help="To train the best response on.")] = "3M",
    test_deals: Annotated[str, Option(metavar="N", help="Fresh ones, to measure it.")] = "1M",
    openings: Annotated[
        str | None,
        Option(metavar="N", help="Train nothing: change only his first move, in N openings."),
    ] = None,
    call: Call = "own_turn",
    mode: ModeName = "traditional",
    seed: FixedSeed = 1,
    as_json: AsJson = False,
) -> None:
    """Measure how far a player can be exploited.

    It trains a best response to PLAYER, a name or a strategy file (by default, cuervo), and
    reports what that wins. If it is stopped, the same command resumes it.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_number
    from cinco.core.run.loop import MAX_DEALS
    from cinco.game.rules import Rules
    from cinco.strategy.players.registry import player_or_file

    name = player_or_file(player)
    rules = Rules(call, mode)
    if openings is not None:
        opening_count = count("The number of openings", openings, 2, _MOST_OPENINGS)
        _exploit_first_moves(name, rules, opening_count, seed_number(seed), as_json)
        return

    training_deals = count("The number of deals", deals, 1, MAX_DEALS)
    fresh_deals = count("The number of test deals", test_deals, 2, MAX_DEALS)
    recipes = import_recipes()
    edge = recipes.exploit(
        name, rules, training_deals, fresh_deals, seed_number(seed), progress_bar
    )
    if as_json:
        asked = {"player": name, "call": rules.call, "mode": rules.mode, "seed": seed}
        print(json.dumps({**asked, "training_deals": training_deals, **_edge_fields(edge)}))
        return
    rules_text = rules.mode if rules.has_extras else rules.call
    print(f"After {training_deals:,} deals, a best response to {name} ({rules_text}) wins a deal:")
    print(f"{_format_edge(edge)}, on {edge.samples:,} fresh deals.")
    print("This is a lower bound: a better response may exist.")


def _exploit_first_moves(
    name: str, rules: "Rules", openings: int, seed: int, as_json: bool
) -> None:
    """Print what a player would gain by changing only its first move of a deal."""
    from cinco.cli.progress import progress_bar
    from cinco.strategy.players.policy import NETWORK
    from cinco.strategy.players.registry import policy_for
    from cinco.training.accuracy import first_move_gains

    policy = policy_for(name, rules)
    if policy.kind != NETWORK:
        raise ValueError(f"--openings needs a network, such as cuervo, and {name} is not one.")
    with progress_bar("Openings", "openings") as show:
        mean, most = first_move_gains(policy, rules, openings, seed, progress=show)
    if as_json:
        print(json.dumps({"player": name, "seed": seed, "most": most, **_edge_fields(mean)}))
    else:
        print(f"Changing only the first move of {name} gains {_format_edge(mean)} points a deal,")
        print(f"and {most:+.2f} in the worst of {openings:,} openings.")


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
