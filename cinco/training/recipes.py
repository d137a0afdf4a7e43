"""What `cinco train` and `cinco exploit` do: their stages, and the hyperparameters of each."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cinco.core.checks import MAX_SEED, count, seed_number
from cinco.core.folders import cache_folder
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.engine.modes.catalogue import CHARACTERS, bits_of
from cinco.game.rules import Mode, Rules, traditional_rules
from cinco.strategy.arena.edges import Edge, edge
from cinco.strategy.players.files import (
    Strategy,
    choices_in,
    policy_weights,
    save_strategy,
    strategy_in,
    table_of,
)
from cinco.strategy.players.network import Shape
from cinco.strategy.players.play import dealer_of
from cinco.strategy.players.policy import ARGMAX, NETWORK, Policy, policy_of
from cinco.strategy.players.registry import policy_for, policy_named
from cinco.strategy.players.values import value_outputs
from cinco.strategy.search.critic import CRITIC_STEPS
from cinco.training import experience
from cinco.training.action_table import RESULTS_A_DEAL, action_table_arrays, save_action_table
from cinco.training.balance import among_the_field
from cinco.training.experience import Scenarios, Source, collect
from cinco.training.model import Model, dequantise, initialise, prune, quantise, soften
from cinco.training.released import unfinished
from cinco.training.trainer import (
    Hyperparameters,
    Task,
    distillation_loss,
    policy_loss,
    train,
    value_loss,
)

# A progress bar for each stage, from its label and perhaps its unit.
Bars = Callable[..., AbstractContextManager[Callable[[Run[Any]], object]]]

# From nothing, self-play first finds its way and then settles. What a best response lives on is
# the noise in his mix, so the settling keeps it soft and averages over many deals.
FROM_NOTHING = Hyperparameters(
    rate=(4e-3, 1.5e-3, 1e-3, 5e-4, 2.5e-4),
    critic_rate=(4e-3, 1.5e-3, 1e-3, 4e-4, 1.5e-4),
    entropy=(0.2, 0.033, 0.033, 0.033, 0.033),
    exploration=(0.1, 0.05, 0.01),
    magnet=0.05,
    averaging=0.1,
)
# A trained strategy takes small steps, and none until its critic has caught up with it.
SETTLING = Hyperparameters(
    rate=(2e-4, 2e-4, 5e-5),
    critic_rate=(4e-3, 1e-3, 2e-4),
    entropy=(0.02,),
    exploration=(0.05, 0.02),
    magnet=0.2,
    averaging=0.2,
    warm_up=0.5,
)
# Under new rules much is still right, so the steps are between those two, and there are few.
RELEARNING = Hyperparameters(
    rate=(4e-4, 2e-4, 4e-5),
    critic_rate=(2e-3, 1e-3, 3e-4),
    entropy=(0.025, 0.015),
    exploration=(0.08, 0.03),
    magnet=0.05,
    averaging=0.2,
    warm_up=0.1,
)
# A few minutes' worth: a network of one layer is several times as quick.
_DEEP_DECISIONS, _SHALLOW_DECISIONS = 3_000_000, 24_000_000
NEW_CHOICES = Hyperparameters(
    rate=(3e-3, 2e-4),
    critic_rate=(3e-3, 2e-4),
    entropy=(0.08, 0.025),
    exploration=(0.1, 0.02),
    magnet=0.05,
    warm_up=0.04,
)
BEST_RESPONSE = Hyperparameters(
    rate=(1e-3, 1e-4),
    critic_rate=(2e-3, 1e-4),
    entropy=(0.06, 0.01),
    exploration=(0.1, 0.03),
    averaging=0.02,
    warm_up=0.03,
)
DISTILLATION = Hyperparameters(
    rate=(2.5e-3, 2e-3, 1.4e-3, 9e-4, 4e-4, 5e-5), batch=1024, averaging=0.02, exploration=(0.03,)
)
VALUE_NETWORK = Hyperparameters(rate=(1.5e-3, 1.5e-4), averaging=0.2)
_STUDENTS_TEMPERATURE = 0.75  # a student hedges wherever it cannot follow its teacher

# For each deal of self-play. These deals cost far more, since every choice is played out.
_VALUES_SHARE, _TABLE_SHARE = 1 / 12, 1 / 40
_SHARES_OF_AT_MOST = 20_000_000  # deals: longer self-play needs no more of them
_TRIAL_DEALS = 100_000
_PRUNING_SAMPLE = 30_000  # decisions
_SMALL, _VALUE_WIDTHS = (64,), (128,)


@dataclass(frozen=True)
class Design:
    """The network to train. Whatever is left out is as its start has it."""

    start: Strategy | None = None
    teacher: Strategy | None = None  # to imitate, in place of self-play
    inputs: tuple[str, ...] = ()  # besides those of its start
    widths: tuple[int, ...] = ()
    work: float = math.inf


def default_deals(rules: Rules) -> int | None:
    if rules.house_changes:
        return None
    return 2_000_000 if rules.has_extras else 20_000_000


def source_of(rules: Rules, seed: int, scenarios: Scenarios, host: Policy) -> Source:
    dealer = dealer_of(rules, seed)
    if rules.mode is Mode.CHALLENGE:  # the guest too, whom the field leaves out
        dealer = dealer._replace(pools=((bits_of(*CHARACTERS), 0),) * 2)
    return Source(dealer, scenarios, host)


def policy_task(rules: Rules, deals: int, seed: int, design: Design) -> Task:
    """Self-play, or with a teacher distillation."""
    choices, start, teacher = choices_in(rules), design.start or design.teacher, design.teacher
    if teacher and teacher.policy.shape.outputs < choices:
        raise ValueError(f"The teacher knows no extras, so it cannot teach the {rules.mode} mode.")
    inputs = (*design.inputs, *["extras"] * rules.has_extras)
    if start is None:
        groups = tuple(dict.fromkeys(("own", *inputs)))
        model = initialise(Shape.of(groups, design.widths or _SMALL, choices), seed)
    else:
        model = dequantise(start.policy, inputs, choices)
    host = teacher.policy if teacher else quantise(model)
    source = source_of(rules, seed, experience.SELF_PLAY, policy_of(NETWORK, host.network))
    if design.widths not in ((), model.shape.widths):
        model = _prune(model, design.widths, source, choices)
    if teacher:
        # A teacher may never have met a careless rival, and El Cuervo knows how to punish one.
        source = source._replace(stand_in=policy_named("cuervo", rules))
        hyper = replace(DISTILLATION, work=design.work)
        return Task(distillation_loss, hyper, source, choices, deals, model)
    hyper = FROM_NOTHING
    if start:
        hyper = NEW_CHOICES if start.policy.shape.outputs < choices else SETTLING
    hyper = replace(hyper, work=design.work)
    critic = _critic_of(start, choices) or _new_critic(rules, seed)
    return Task(policy_loss, hyper, source, choices, deals, model, critic)


def relearning_task(rules: Rules, deals: int | None, seed: int, design: Design) -> Task:
    """For house rules. Some make deals long, so by default it learns from so many decisions."""
    start = design.start or strategy_in(table_of("cuervo", Rules(rules.call, deck=rules.deck)))
    decisions = _DEEP_DECISIONS if len(start.policy.shape.widths) > 1 else _SHALLOW_DECISIONS
    task = policy_task(rules, deals or decisions, seed, replace(design, start=start))
    if design.teacher:
        return replace(task, by_decisions=not deals)
    assert task.critic
    # The entropy bonus is in points, so it keeps pace with those of a usual call.
    scale = min(rules.lone_five, rules.sum_five) / Rules().sum_five
    entropy = tuple(scale * each for each in RELEARNING.entropy)
    warm_up = RELEARNING.warm_up if start.critic else SETTLING.warm_up / 2
    hyper = replace(RELEARNING, entropy=entropy, work=design.work, warm_up=warm_up)
    critic = _no_wider_than(task.model, task.critic, task.source, task.choices)
    return replace(task, hyper=hyper, critic=critic, by_decisions=not deals)


def best_response_task(rival: Policy, rules: Rules, deals: int, seed: int, start: Strategy) -> Task:
    further_back = () if "log" in start.policy.shape.groups else ("older",)
    model, choices = soften(dequantise(start.policy, further_back), 2), choices_in(rules)
    source = source_of(
        rules, seed, experience.BEST_RESPONSE, policy_of(NETWORK, start.policy.network)
    )
    source, critic = source._replace(rival=rival), _critic_of(start, choices)
    critic = _no_wider_than(model, critic, source, choices) if critic else _new_critic(rules, seed)
    return Task(policy_loss, BEST_RESPONSE, source, choices, deals, model, critic)


def value_task(strategy: Strategy, rules: Rules, deals: int, seed: int) -> Task:
    choices, policy = choices_in(rules), policy_of(NETWORK, strategy.policy.network)
    if strategy.values:
        model = dequantise(strategy.values)
    else:
        model = initialise(Shape.of(("own", "older"), _VALUE_WIDTHS, value_outputs(choices)), seed)
    source = source_of(rules, seed, experience.ADVICE, policy)._replace(played_out=True)
    return Task(value_loss, VALUE_NETWORK, source, choices, deals, model)


def _prune(model: Model, widths: tuple[int, ...], source: Source, choices: int) -> Model:
    sample, _ = collect(source, -_PRUNING_SAMPLE, _PRUNING_SAMPLE, choices, (model.shape,) * 2)
    return prune(model, widths, sample.inputs)


def _no_wider_than(model: Model, critic: Model, source: Source, choices: int) -> Model:
    """So that it learns faster."""
    if len(critic.shape.widths) != len(model.shape.widths):
        return critic
    return _prune(critic, tuple(map(min, critic.shape.widths, model.shape.widths)), source, choices)


def _critic_of(strategy: Strategy | None, choices: int) -> Model | None:
    if not (strategy and strategy.critic and strategy.critic.shape.outputs == choices + 1):
        return None
    return soften(dequantise(strategy.critic), CRITIC_STEPS)


def _new_critic(rules: Rules, seed: int) -> Model:
    groups = ("own", "older", "rivals_hand", *("extras", "rivals_extras") * rules.has_extras)
    return initialise(Shape.of(groups, _SMALL, choices_in(rules) + 1), seed + 1)


@dataclass
class _Stages:
    """Trains one task after another. Their checkpoints are kept until all is done."""

    rules: Rules
    seed: int
    bars: Bars
    folder: Path = field(default_factory=lambda: cache_folder() / "training")
    checkpoints: list[Path] = field(default_factory=list)

    def train(
        self, label: str, task: Task, stage: str = "", given: Policy | str | None = None
    ) -> Strategy:
        """`stage` and `given` find the checkpoint of a run that was begun with layout 1."""
        begun = stage and unfinished(self.folder, stage, self.rules, self.seed, task.deals, given)
        if begun:
            self.checkpoints.append(begun.path)
            if begun.done == task.deals:
                return Strategy(begun.weights)
            model = dequantise(begun.weights)
            critic = task.critic and _new_critic(self.rules, self.seed)
            hyper = replace(task.hyper, warm_up=NEW_CHOICES.warm_up * bool(critic))
            task = replace(task, model=model, critic=critic, hyper=hyper, done=begun.done)
        self.checkpoints.append(self.folder / f"{task.name}.npz")
        with self.bars(label, "decisions" if task.by_decisions else "deals") as progress:
            model, critic = train(task, self.checkpoints[-1], progress)
        return Strategy(quantise(model), critic and quantise(soften(critic, 1 / CRITIC_STEPS)))

    def finish(self) -> None:
        for path in self.checkpoints:
            path.unlink(missing_ok=True)


def train_cuervo(
    rules: Rules, deals: int, design: Design, folder: Path | None, bars: Bars, **made: Any
) -> list[Path]:
    """His policy and all that goes with it, saved together so that they agree.

    `made` is the provenance: the `seed` and the `command`.
    """
    stages, next_seed = _Stages(rules, made["seed"], bars), made["seed"] + 1 & MAX_SEED
    strategy = _learn_to_play(stages, deals, design)
    policy, basis = policy_of(NETWORK, strategy.policy.network), min(deals, _SHARES_OF_AT_MOST)
    tallied = max(100, round(basis * _TABLE_SHARE))

    if rules.has_extras:  # no tables but how often a deal has each result, for match equity
        with bars("Results") as progress:
            job = among_the_field(rules, policy, next_seed)
            tally = run(job, RESULTS_A_DEAL * tallied, progress=progress)
        more = {"deal_results": tally.whole().results}
        paths = [save_strategy(rules, strategy, more, folder, samples=deals, **made)]
    else:
        task = value_task(strategy, rules, max(1, round(basis * _VALUES_SHARE)), stages.seed)
        values = stages.train("Value network", task, "values", policy).policy
        strategy = strategy._replace(values=values)
        with bars("Action values") as progress:
            arrays = action_table_arrays(rules, strategy, tallied, next_seed, progress=progress)
        paths = [
            save_strategy(rules, strategy, {}, folder, samples=deals, **made),
            save_action_table(arrays, rules, policy, folder, samples=tallied, **made),
        ]
    stages.finish()
    return paths


def relearn(
    rules: Rules, deals: int | None, design: Design, folder: Path | None, bars: Bars, **made: Any
) -> tuple[Path, Edge]:
    """His policy for house rules, under which hints need no tables, and its edge on its start.

    A small change of rule may leave less to learn than a short run's noise. Then the start is kept.
    """
    stages = _Stages(rules, made["seed"], bars)
    task = relearning_task(rules, deals, stages.seed, design)
    learned, start = stages.train("Relearning", task).policy, quantise(task.model)
    with bars("Against his former self") as progress:
        new, old = (policy_of(NETWORK, weights.network) for weights in (learned, start))
        gain = edge(new, old, rules, _TRIAL_DEALS, stages.seed + 1 & MAX_SEED, progress=progress)
    kept = Strategy(start if gain.interval[1] < 0 else learned)
    path = save_strategy(rules, kept, {}, folder, samples=task.deals, **made)
    stages.finish()
    return path, gain


def practise(rules: Rules, deals: int | str, seed: int) -> Policy:
    """As `relearn`, with no trial and no file."""
    rules, seed = traditional_rules(rules, "Relearning"), seed_number(seed)
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    model, _ = train(relearning_task(rules, deals, seed, Design()))
    return policy_of(NETWORK, quantise(model).network)


def _learn_to_play(stages: _Stages, deals: int, design: Design) -> Strategy:
    """The new policy, with what its start or its teacher had for hints."""
    rules = stages.rules
    stage, given = ("mode", "cuervo") if rules.has_extras else ("self-play", None)
    stage = stage if design == Design() else ""  # layout 1 had no other design
    if rules.has_extras and not (design.start or design.teacher):
        traditional = dequantise(policy_weights(table_of("cuervo", Rules()), Rules()))
        design = replace(design, start=Strategy(quantise(soften(traditional, 2))))
    task, before = policy_task(rules, deals, stages.seed, design), design.teacher or design.start
    learned = stages.train("Distillation" if design.teacher else "Self-play", task, stage, given)
    policy = learned.policy
    if design.teacher:
        policy = quantise(soften(dequantise(policy), _STUDENTS_TEMPERATURE))
    # A critic begun in this run is too coarse to give hints.
    critic = _critic_of(before, task.choices) and (learned.critic or (before and before.critic))
    return Strategy(policy, critic, before and before.values)


def exploit(name: str, rules: Rules, deals: int, test_deals: int, seed: int, bars: Bars) -> Edge:
    """What a best response to a frozen player wins. It begins as El Cuervo."""
    rival, stages = policy_for(name, rules), _Stages(rules, seed, bars)
    task = best_response_task(rival, rules, deals, seed, strategy_in(table_of("cuervo", rules)))
    response = stages.train("Best response", task, "best response", name)
    with bars("Fresh deals") as progress:
        policy = policy_of(ARGMAX, response.policy.network)
        found = edge(policy, rival, rules, test_deals, seed + 1 & MAX_SEED, progress=progress)
    stages.finish()
    return found
