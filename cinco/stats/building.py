"""Building the simulated opening, approximation and deals tables."""

from pathlib import Path
from typing import Any

import numpy as np

from cinco.core.checks import count, named, seed_number
from cinco.core.run.loop import MAX_DEALS, run
from cinco.core.tables import save_table
from cinco.game.rules import Rules, traditional_rules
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
    """Simulate one table and save it, by default among the user's. Ctrl-C saves nothing.

    The deals are shared evenly among the table's pairs of players. `running` goes to `run`.
    """
    tally = TALLIES[named("table", name, TALLIES)](
        traditional_rules(rules, "A table"), seed_number(seed)
    )
    duels, call = len(tally.duels()), str(tally.rules.call)
    wanted = tally.default_deals if deals is None else deals
    each = -(-count("The number of deals", wanted, 1, MAX_DEALS) // duels)
    counts = run(tally, each, **running).whole()
    return save_table(
        f"{tally.name}-{call}",
        {**counts, **{key: np.array(labels) for key, labels in tally.labels().items()}},
        folder,
        seed=tally.seed,
        rules=call,
        command=command_for(tally.name, tally.rules, each * duels, seed),
        samples=each * duels,
        identity=cuervo_identity(tally.rules),
    )


def build_actions(
    rules: Rules, deals: int | None, seed: int, folder: Path | None, **running: Any
) -> Path:
    """The action-value table, which the training package builds."""
    deals = action_table.DEALS if deals is None else deals
    command = command_for("actions", rules, deals, seed)
    return action_table.build_action_table(rules, deals, seed, folder, command=command, **running)


def build_thumb(
    rules: Rules, deals: int | None, seed: int, folder: Path | None, **running: Any
) -> Path:
    """The rules of thumb, likewise."""
    deals = thumb.DEALS if deals is None else deals
    command = command_for("thumb", rules, deals, seed)
    return thumb.build_thumb_table(rules, deals, seed, folder, command, **running)


def command_for(name: str, rules: Rules, deals: int, seed: int) -> str:
    return f"cinco tables --only {name} --call {rules.call} --deals {deals} --seed {seed}"
