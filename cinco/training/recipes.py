"""What `cinco train` and `cinco exploit` do: their stages, from the first task to the saved files.

Each stage of training keeps a checkpoint in the cache folder until the whole command has finished,
so the same command resumes one that was stopped.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cinco.core.checks import MAX_SEED, count, seed_number
from cinco.core.folders import cache_folder
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.game.rules import Rules, check_traditional_rules
from cinco.strategy.arena.edges import Edge, edge
from cinco.strategy.players.files import (
    Strategy,
    policy_weights,
    save_strategy,
    strategy_in,
    table_of,
)
from cinco.strategy.players.policy import ARGMAX, NETWORK, Policy, policy_of
from cinco.strategy.players.registry import policy_for
from cinco.strategy.search.critic import CRITIC_STEPS
from cinco.training.action_table import RESULTS_A_DEAL, action_table_arrays, save_action_table
from cinco.training.balance import among_the_field
from cinco.training.model import dequantise, quantise, soften
from cinco.training.tasks import (
    RESTART_TEMPERATURE,
    Design,
    best_response_task,
    critic_of,
    policy_task,
    relearning_task,
    value_task,
)
from cinco.training.trainer import Task, train

# Opens a progress bar for a stage, given its label and perhaps its unit.
Bars = Callable[..., AbstractContextManager[Callable[[Run[Any]], object]]]

_TRADITIONAL_DEALS = 20_000_000
_MODE_DEALS = 2_000_000

# The deals of the value network and of the action table, for each deal of self-play. They cost far
# more, since every choice is played out.
_VALUES_SHARE = 1 / 12
_TABLE_SHARE = 1 / 40
_MOST_DEALS_COUNTED = 20_000_000  # longer self-play needs no more of them
_FEWEST_TABLE_DEALS = 100

_TRIAL_DEALS = 100_000  # between a relearned policy and its start
_STUDENTS_TEMPERATURE = 0.75  # sharpens a student, which hedges where it cannot follow its teacher


def default_deals(rules: Rules) -> int | None:
    """Return the deals to train on by default, or None under house rules, which count decisions."""
    if rules.house_changes:
        return None
    return _MODE_DEALS if rules.has_extras else _TRADITIONAL_DEALS


@dataclass
class _Stages:
    """Trains one task after another, and keeps their checkpoints until all is done."""

    bars: Bars
    checkpoints: list[Path] = field(default_factory=list)

    def train(self, label: str, task: Task) -> Strategy:
        """Run or resume a task, and return its model as a strategy's policy, with any critic."""
        checkpoint = cache_folder() / "training" / f"{task.name}.npz"
        self.checkpoints.append(checkpoint)
        with self.bars(label, "decisions" if task.by_decisions else "deals") as progress:
            model, critic = train(task, checkpoint, progress)
        stored_critic = quantise(soften(critic, 1 / CRITIC_STEPS)) if critic else None
        return Strategy(quantise(model), stored_critic)

    def finish(self) -> None:
        """Delete the checkpoints, once the command's results no longer depend on them."""
        for path in self.checkpoints:
            path.unlink(missing_ok=True)


def train_cuervo(
    rules: Rules, deals: int, design: Design, folder: Path | None, bars: Bars, **provenance: Any
) -> list[Path]:
    """Train El Cuervo's policy and all that goes with it, save them, and return the files' paths.

    The traditional game also gets a value network and an action table. A mode gets only a count of
    each result of a deal, for match equity. Nothing is saved until the end, so the files agree.
    `provenance` holds the `seed` and the `command`.
    """
    seed = provenance["seed"]
    stages = _Stages(bars)
    strategy = _learn_to_play(stages, rules, deals, seed, design)
    policy = policy_of(NETWORK, strategy.policy.network)
    deals_counted = min(deals, _MOST_DEALS_COUNTED)
    table_deals = max(_FEWEST_TABLE_DEALS, round(deals_counted * _TABLE_SHARE))

    if rules.has_extras:
        with bars("Results") as progress:
            job = among_the_field(rules, policy, _next_seed(seed))
            tally = run(job, RESULTS_A_DEAL * table_deals, progress=progress).whole()
        results = {"deal_results": tally.results}
        paths = [save_strategy(rules, strategy, results, folder, samples=deals, **provenance)]
    else:
        value_deals = max(1, round(deals_counted * _VALUES_SHARE))
        learned = stages.train("Value network", value_task(strategy, rules, value_deals, seed))
        strategy = strategy._replace(values=learned.policy)
        with bars("Action values") as progress:
            arrays = action_table_arrays(
                rules, strategy, table_deals, _next_seed(seed), progress=progress
            )
        paths = [
            save_strategy(rules, strategy, {}, folder, samples=deals, **provenance),
            save_action_table(arrays, rules, policy, folder, samples=table_deals, **provenance),
        ]
    stages.finish()
    return paths


def _learn_to_play(
    stages: _Stages, rules: Rules, deals: int, seed: int, design: Design
) -> Strategy:
    """Train the policy, and return it with what its start or its teacher had for hints."""
    if rules.has_extras and not (design.start or design.teacher):
        traditional = dequantise(policy_weights(table_of("cuervo", Rules()), Rules()))
        softened = quantise(soften(traditional, RESTART_TEMPERATURE))
        design = replace(design, start=Strategy(softened))

    task = policy_task(rules, deals, seed, design)
    learned = stages.train("Distillation" if design.teacher else "Self-play", task)
    policy = learned.policy
    if design.teacher:
        policy = quantise(soften(dequantise(policy), _STUDENTS_TEMPERATURE))

    # A critic that was begun in this run is too coarse to give hints, so it is not kept.
    origin = design.teacher or design.start
    if origin is None:
        return Strategy(policy)
    critic = None
    if critic_of(origin, task.choices):
        critic = learned.critic or origin.critic
    return Strategy(policy, critic, origin.values)


def relearn(
    rules: Rules,
    deals: int | None,
    design: Design,
    folder: Path | None,
    bars: Bars,
    **provenance: Any,
) -> tuple[Path, Edge]:
    """Adapt El Cuervo's policy to house rules, under which hints need no tables, and save it.

    A small change of rule may leave less to learn than a short run's noise. So the new policy plays
    its start, and if it is clearly worse the start is saved instead.

    Returns:
        The file's path, and the points a deal that the new policy takes from its start.
    """
    seed = provenance["seed"]
    stages = _Stages(bars)
    task = relearning_task(rules, deals, seed, design)
    learned = stages.train("Relearning", task).policy
    start = quantise(task.model)

    new_policy = policy_of(NETWORK, learned.network)
    old_policy = policy_of(NETWORK, start.network)
    with bars("Against his former self") as progress:
        gain = edge(
            new_policy, old_policy, rules, _TRIAL_DEALS, _next_seed(seed), progress=progress
        )
    is_clearly_worse = gain.interval[1] < 0
    kept = Strategy(start if is_clearly_worse else learned)
    path = save_strategy(rules, kept, {}, folder, samples=task.deals, **provenance)
    stages.finish()
    return path, gain


def practise(rules: Rules, deals: int | str, seed: int) -> Policy:
    """Adapt El Cuervo to house rules as `relearn` does, but return the policy untried and unsaved.

    Raises:
        ValueError: If the mode is not the traditional one, or the deals or the seed are not valid.
    """
    rules = check_traditional_rules(rules, "Relearning")
    seed = seed_number(seed)
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    model, _ = train(relearning_task(rules, deals, seed, Design()))
    return policy_of(NETWORK, quantise(model).network)


def exploit(name: str, rules: Rules, deals: int, test_deals: int, seed: int, bars: Bars) -> Edge:
    """Train a best response to a player, and return the points a deal that it wins on fresh deals.

    `name` is a player's name or a strategy file. The response begins as El Cuervo, and in the test
    always plays its likeliest choice.
    """
    rival = policy_for(name, rules)
    start = strategy_in(table_of("cuervo", rules))
    stages = _Stages(bars)
    response = stages.train("Best response", best_response_task(rival, rules, deals, seed, start))
    with bars("Fresh deals") as progress:
        policy = policy_of(ARGMAX, response.policy.network)
        gain = edge(policy, rival, rules, test_deals, _next_seed(seed), progress=progress)
    stages.finish()
    return gain


def _next_seed(seed: int) -> int:
    """Return a seed whose deals training has not seen, wrapping round after the largest."""
    return (seed + 1) & MAX_SEED
