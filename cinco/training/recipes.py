"""What `cinco train` and `cinco exploit` do: their stages, from the first task to the saved files.

Each stage of training keeps a checkpoint in the cache folder until the whole command has finished,
so the same command resumes one that was stopped.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cinco.core.checks import count, seed_number
from cinco.core.folders import cache_folder
from cinco.core.homemade import new_unused_folder
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.game.rules import Rules, check_traditional_rules
from cinco.strategy.arena.edges import Edge
from cinco.strategy.players.files import (
    Strategy,
    policy_weights,
    save_strategy,
    strategy_in,
    table_of,
)
from cinco.strategy.players.policy import ARGMAX, NETWORK, Policy, policy_of
from cinco.strategy.search.critic import CRITIC_STEPS
from cinco.training.action_table import RESULTS_A_DEAL, action_table_arrays, save_action_table
from cinco.training.balance import among_the_field
from cinco.training.imitation import imitation_task
from cinco.training.model import dequantise, quantise, soften
from cinco.training.opponents import Series, next_seed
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
from cinco.training.trials import has_won, hold_trial, is_used_by_the_game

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

# A user's player is watched for this share of the deals that its response is trained on.
_WATCHED_SHARE = 1 / 100
_FEWEST_WATCHED = 100
_MOST_WATCHED = 50_000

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


class Trained(NamedTuple):
    """What came of `train_cuervo`.

    Attributes:
        paths: The files that were written.
        trial: The points a deal that the new policy took from the strategy that it would replace.
        in_use: Whether the game now uses it.
    """

    paths: list[Path]
    trial: Edge | None
    in_use: bool


def train_cuervo(
    rules: Rules, deals: int | None, design: Design, folder: Path, bars: Bars, **provenance: Any
) -> Trained:
    """Train El Cuervo's policy, put it on trial, and save it with all that goes with it.

    A policy that does not win its trial is never saved where the game would use it: it goes, alone,
    into a new folder. `deals` may be None under house rules. `provenance` holds the `seed` and the
    `command`.
    """
    seed = provenance["seed"]
    stages = _Stages(bars)
    if rules.house_changes:
        task = relearning_task(rules, deals, seed, design)
        strategy = Strategy(stages.train("Relearning", task).policy)
        deals = task.deals
    else:
        assert deals
        strategy = _learn_to_play(stages, rules, deals, seed, design)
    with bars("Trial", "shuffles") as progress:
        policy = policy_of(NETWORK, strategy.policy.network)
        trial = hold_trial(policy, rules, next_seed(seed), progress=progress)

    is_refused = is_used_by_the_game(folder) and not has_won(trial)
    if is_refused:
        folder = new_unused_folder()
    if is_refused or rules.house_changes:  # under house rules, hints need no tables
        paths = [save_strategy(rules, strategy, {}, folder, samples=deals, **provenance)]
    else:
        origin = design.teacher or design.start
        paths = _save_with_tables(stages, rules, strategy, origin, deals, folder, provenance)
    stages.finish()
    return Trained(paths, trial, is_used_by_the_game(folder))


def _save_with_tables(
    stages: _Stages,
    rules: Rules,
    strategy: Strategy,
    origin: Strategy | None,
    deals: int,
    folder: Path,
    provenance: dict[str, Any],
) -> list[Path]:
    """Make what hints need for a new policy, save it all at the end, and return the files' paths.

    The traditional game gets a value network and an action table. A mode gets only a count of each
    result of a deal, for match equity. `origin` is the strategy that the policy came from.
    """
    seed = provenance["seed"]
    policy = policy_of(NETWORK, strategy.policy.network)
    full_size = _MODE_DEALS if rules.has_extras else _TRADITIONAL_DEALS
    deals_counted = min(deals, _MOST_DEALS_COUNTED)

    # A short run must not leave the game with worse hints. So its tables are of the full size, and
    # it keeps the networks for hints that its origin had.
    is_short = deals < full_size and is_used_by_the_game(folder)
    if is_short:
        deals_counted = full_size
    if is_short and origin and strategy.critic:
        strategy = strategy._replace(critic=origin.critic)
    table_deals = max(_FEWEST_TABLE_DEALS, round(deals_counted * _TABLE_SHARE))

    if rules.has_extras:
        with stages.bars("Results") as progress:
            job = among_the_field(rules, policy, next_seed(seed))
            tally = run(job, RESULTS_A_DEAL * table_deals, progress=progress).whole()
        results = {"deal_results": tally.results}
        return [save_strategy(rules, strategy, results, folder, samples=deals, **provenance)]

    if not (is_short and strategy.values):
        value_deals = max(1, round(deals_counted * _VALUES_SHARE))
        learned = stages.train("Value network", value_task(strategy, rules, value_deals, seed))
        strategy = strategy._replace(values=learned.policy)
    with stages.bars("Action values") as progress:
        arrays = action_table_arrays(
            rules, strategy, table_deals, next_seed(seed), progress=progress
        )
    return [
        save_strategy(rules, strategy, {}, folder, samples=deals, **provenance),
        save_action_table(arrays, rules, policy, folder, samples=table_deals, **provenance),
    ]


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


def practise(rules: Rules, deals: int | str, seed: int) -> Policy:
    """Adapt El Cuervo to house rules as `cinco train` does, and return him untried and unsaved.

    Raises:
        ValueError: If the mode is not the traditional one, or the deals or the seed are not valid.
    """
    rules = check_traditional_rules(rules, "Relearning")
    seed = seed_number(seed)
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    model, _ = train(relearning_task(rules, deals, seed, Design()))
    return policy_of(NETWORK, quantise(model).network)


def exploit(
    series: Series, deals: int, test_deals: int, bars: Bars, workers: int
) -> tuple[Edge, Policy | None]:
    """Train a best response to a series' opponent, and measure what it wins on fresh deals.

    The response begins as El Cuervo, and in the test always plays its likeliest choice. If a user
    wrote the opponent, the response is trained against a copy of it, and tested against itself.

    Returns:
        The points a deal that the response wins, and the copy if one was made.
    """
    rules = series.rules
    start = strategy_in(table_of("cuervo", rules))
    rival = series.opponent.policy or _copy_of(series, start, deals, bars)
    stages = _Stages(bars)
    task = best_response_task(rival, rules, deals, series.seed, start)
    response = policy_of(ARGMAX, stages.train("Best response", task).policy.network)
    with bars("Fresh deals", "shuffles") as progress:
        fresh = replace(series, seed=next_seed(series.seed))
        gain = fresh.edge_of(response, test_deals, workers=workers, progress=progress)
    stages.finish()
    return gain, None if series.opponent.policy else rival


def _copy_of(series: Series, start: Strategy, deals: int, bars: Bars) -> Policy:
    """Watch a series' opponent for a share of `deals`, and return a network that imitates it."""
    watched = min(max(round(deals * _WATCHED_SHARE), _FEWEST_WATCHED), _MOST_WATCHED)
    with bars("Watching") as progress:
        task = imitation_task(series, start.policy, watched, progress=progress)
    with bars("Imitating", "decisions") as progress:
        model, _ = train(task, None, progress)
    return policy_of(NETWORK, quantise(model).network)
