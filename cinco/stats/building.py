"""The functions here simulate the tables that `cinco tables` builds, and save them."""

from pathlib import Path
from typing import Any

import numpy as np

from cinco.core.checks import choose_by_name, count, seed_number
from cinco.core.run.loop import MAX_DEALS, run
from cinco.core.tables import save_table
from cinco.game.rules import Rules, check_traditional_rules
from cinco.stats.tallies import TALLIES
from cinco.strategy.players.registry import cuervo_identity
from cinco.training import action_table, thumb


def build_table(
    name: str,
    rules: Rules | None = None,
    deals: int | str | None = None,
    seed: int = 1,
    folder: Path | None = None,
    **running: Any,
) -> Path:
    """Simulate the "opening", "approximation" or "deals" table, save it and return its path.

    The deals are shared evenly among the table's duels, rounding up. The file goes among the
    user's tables unless a folder is given, and Ctrl-C saves nothing. `running` goes to `run`.
    """
    tally_type = TALLIES[choose_by_name("table", name, TALLIES)]
    tally = tally_type(check_traditional_rules(rules, "A table"), seed_number(seed))
    if deals is None:
        deals = tally.default_deals
    wanted = count("The number of deals", deals, 1, MAX_DEALS)
    duels = len(tally.duels())
    deals_per_duel = (wanted + duels - 1) // duels
    samples = deals_per_duel * duels

    counts = run(tally, deals_per_duel, **running).whole()
    labels = {key: np.array(values) for key, values in tally.labels().items()}
    call = str(tally.rules.call)
    return save_table(
        f"{tally.name}-{call}",
        {**counts, **labels},
        folder,
        seed=tally.seed,
        rules=call,
        command=_command(tally.name, tally.rules, samples, seed),
        samples=samples,
        identity=cuervo_identity(tally.rules),
    )


def build_actions(
    rules: Rules, deals: int | None, seed: int, folder: Path | None, **running: Any
) -> Path:
    """Have the training package build and save the action-value table, and return its path."""
    if deals is None:
        deals = action_table.DEALS
    command = _command("actions", rules, deals, seed)
    return action_table.build_action_table(rules, deals, seed, folder, command=command, **running)


def build_thumb(
    rules: Rules, deals: int | None, seed: int, folder: Path | None, **running: Any
) -> Path:
    """Have the training package build and save the rules of thumb, and return their path."""
    if deals is None:
        deals = thumb.DEALS
    command = _command("thumb", rules, deals, seed)
    return thumb.build_thumb_table(rules, deals, seed, folder, command, **running)


def _command(name: str, rules: Rules, deals: int, seed: int) -> str:
    """Return the command line that builds this table again, for its provenance."""
    return f"cinco tables --only {name} --call {rules.call} --deals {deals} --seed {seed}"
