"""The trial that a newly trained strategy must win before the game uses it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from cinco.core.tables import SHIPPED_FOLDER, TableError, TableFile, read_table, tables_folder
from cinco.game.rules import Rules
from cinco.strategy.arena.edges import Edge, edge
from cinco.strategy.players.files import table_name, table_of
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import network_policy

_TRIAL_DEALS = 200_000


def shipped_strategy(rules: Rules) -> TableFile | None:
    """Return the shipped strategy file that is nearest to the rules, or None for a new mode."""
    candidates = [rules]
    if rules.house_changes:
        candidates += [Rules(rules.call, deck=rules.deck), Rules(rules.call)]
    paths = (SHIPPED_FOLDER / f"{table_name('cuervo', each)}.npz" for each in candidates)
    return next((read_table(path) for path in paths if path.is_file()), None)


def hold_trial(policy: Policy, rules: Rules, seed: int, **run_options: Any) -> Edge | None:
    """Play a policy against the shipped El Cuervo and the one in use, and return its worse result.

    It is None if no strategy can play by these rules yet. `run_options` go to `run`.
    """
    tables = {shipped_strategy(rules)}
    with suppress(TableError):  # a damaged file is one reason to train again
        tables.add(table_of("cuervo", rules))
    results = []
    for table in filter(None, tables):
        with suppress(TableError):  # and so is one that knows other extras
            holder = network_policy(table, rules)
            results.append(edge(policy, holder, rules, _TRIAL_DEALS, seed, **run_options))
    return min(results, key=lambda result: result.interval[0], default=None)


def has_won(trial: Edge | None) -> bool:
    """Tell whether a trial shows, beyond its error, that the new strategy is not the weaker."""
    return trial is None or trial.interval[0] > 0


def is_used_by_the_game(folder: Path) -> bool:
    """Tell whether the game reads its strategies from a folder."""
    return folder.resolve() in (tables_folder().resolve(), SHIPPED_FOLDER.resolve())
