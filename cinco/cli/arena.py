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
from cinco.cli.train import recipes

if TYPE_CHECKING:
    from cinco.game.rules import Rules
    from cinco.strategy.arena.edges import Edge

_MOST_OPENINGS = 100_000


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
    from cinco.game.rules import Rules, spell_changes, traditional_rules, with_changes
    from cinco.strategy.arena.edges import edge, games_won, pairings, save_arena
    from cinco.strategy.players.registry import PLAYERS, player_or_file, policy_for

    names = [player_or_file(name) for name in players or reversed(PLAYERS)]
    rules, seed = with_changes(Rules(call, mode), house or ()), seed_or_fresh(seed)
    each = count("The number of deals", deals, 2, MAX_DEALS)
    whole_games = count("The number of games", games, 0, MAX_DEALS)
    if whole_games or out:
        option = "--games" if whole_games else "--out"
        if traditional_rules(rules, option).house_changes:
            raise ValueError(f"{option} is for the usual rules only, without --rule.")
    if "cuervo" in names:
        warn_if_unlearned(rules)
    edges, won, policies = {}, None, {name: policy_for(name, rules) for name in names}
    for a, b in pairings(names):
        with progress_bar(f"{a} against {b}", "shuffles") as show:
            edges[a, b] = edge(
                policies[a], policies[b], rules, each, seed, workers=workers, progress=show
            )
    if whole_games:
        with progress_bar("Games", "shuffles") as show:
            won = games_won(rules, 15, whole_games, seed, workers=workers, progress=show)
    if out:
        command = f"cinco arena {' '.join(names)} --deals {each} --call {rules.call} --seed {seed}"
        save_arena(names, edges, rules, out, seed=seed, command=command)
    if as_json:
        pairs = [{"players": pair, **_fields(found)} for pair, found in edges.items()]
        games_share = won and {"won": won.mean, "error": won.error, "games": won.samples}
        asked = {"call": rules.call, "house_rules": rules.house_changes, "seed": seed}
        print(json.dumps({**asked, "pairs": pairs, "games": games_share}))
        return
    played = ", ".join([rules.call, *spell_changes(rules)])
    print(f"Call {played}, seed {seed}. Points a deal, with 95% intervals:")
    for (a, b), found in edges.items():
        print(f"{a:>8} against {b:<8} {_told(found)}")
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

    name, rules = player_or_file(player), Rules(call, mode)
    if openings is not None:
        dealt = count("The number of openings", openings, 2, _MOST_OPENINGS)
        _first_moves(name, rules, dealt, seed_number(seed), as_json)
        return
    training = count("The number of deals", deals, 1, MAX_DEALS)
    testing = count("The number of test deals", test_deals, 2, MAX_DEALS)
    found = recipes().exploit(name, rules, training, testing, seed_number(seed), progress_bar)
    if as_json:
        asked = {"player": name, "call": rules.call, "mode": rules.mode, "seed": seed}
        print(json.dumps({**asked, "training_deals": training, **_fields(found)}))
        return
    played = rules.mode if rules.has_extras else rules.call
    print(f"After {training:,} deals, a best response to {name} ({played}) wins a deal:")
    print(f"{_told(found)}, on {found.samples:,} fresh deals.")
    print("This is a lower bound: a better response may exist.")


def _first_moves(name: str, rules: "Rules", openings: int, seed: int, as_json: bool) -> None:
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
        print(json.dumps({"player": name, "seed": seed, "most": most, **_fields(mean)}))
    else:
        print(f"Changing only the first move of {name} gains {_told(mean)} points a deal,")
        print(f"and {most:+.2f} in the worst of {openings:,} openings.")


def _fields(found: "Edge") -> dict[str, object]:
    return {
        "net": found.mean,
        "net_error": found.error,
        "interval": found.interval,
        "deals": found.samples,
    }


def _told(found: "Edge") -> str:
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(found.mean, *found.interval)
