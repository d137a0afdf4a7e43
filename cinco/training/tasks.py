"""The tasks that the trainer is given: for each, its networks, deals and hyperparameters."""

import math
from dataclasses import dataclass, replace

from cinco.engine.modes.catalogue import CHARACTERS, bits_of
from cinco.game.rules import Mode, Rules
from cinco.strategy.players.files import Strategy, choices_in, strategy_in, table_of
from cinco.strategy.players.network import Shape
from cinco.strategy.players.play import dealer_of
from cinco.strategy.players.policy import NETWORK, Policy, policy_of
from cinco.strategy.players.registry import policy_named
from cinco.strategy.players.values import value_outputs
from cinco.strategy.search.critic import CRITIC_STEPS
from cinco.training import experience
from cinco.training.experience import Scenarios, Source, collect
from cinco.training.losses import distillation_loss, policy_loss, value_loss
from cinco.training.model import Model, dequantise, initialise, prune, quantise, soften
from cinco.training.trainer import Hyperparameters, Task

# From nothing, self-play first finds its way and then settles. Noise in the weights leaves errors
# in the mix that a best response can exploit, so the settling keeps the mix soft and averages the
# weights over many deals.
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
# Under new rules much is still right, so there are few steps, of a size between those two.
RELEARNING = Hyperparameters(
    rate=(4e-4, 2e-4, 4e-5),
    critic_rate=(2e-3, 1e-3, 3e-4),
    entropy=(0.025, 0.015),
    exploration=(0.08, 0.03),
    magnet=0.05,
    averaging=0.2,
    warm_up=0.1,
)
# For a traditional strategy that moves to a mode, and has yet to learn its choices.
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
IMITATION = Hyperparameters(rate=(3e-3, 2e-3, 2e-4), batch=512)
VALUE_NETWORK = Hyperparameters(rate=(1.5e-3, 1.5e-4), averaging=0.2)

# A trained policy that starts on a new problem is softened so much, so that it tries other choices.
RESTART_TEMPERATURE = 2

# A few minutes' worth of relearning. A network of one layer is several times as quick.
_DEEP_DECISIONS = 3_000_000
_SHALLOW_DECISIONS = 24_000_000

_PRUNING_SAMPLE = 30_000  # decisions
_DEFAULT_WIDTHS = (64,)  # of a new policy or critic
_VALUE_WIDTHS = (128,)


@dataclass(frozen=True)
class Design:
    """The policy network to train. Whatever is left out is as its start has it.

    Attributes:
        start: The strategy to go on from. Without one it is the teacher, or else random weights.
        teacher: A strategy to imitate, in place of self-play.
        inputs: The groups of inputs to add to those of the start.
        widths: The widths of the hidden layers. A wider start is pruned to them.
        work: The mean number of multiplications between hidden layers that a move may take.
    """

    start: Strategy | None = None
    teacher: Strategy | None = None
    inputs: tuple[str, ...] = ()
    widths: tuple[int, ...] = ()
    work: float = math.inf


def source_of(rules: Rules, seed: int, scenarios: Scenarios, host: Policy) -> Source:
    """Return the source of a task's deals, in which any character may turn up in a challenge."""
    dealer = dealer_of(rules, seed)
    if rules.mode is Mode.CHALLENGE:
        pools = (bits_of(*CHARACTERS), 0)  # with the guest's character, which play never draws
        dealer = dealer._replace(pools=(pools, pools))
    return Source(dealer, scenarios, host)


def policy_task(rules: Rules, deals: int, seed: int, design: Design) -> Task:
    """Return the task that trains a policy by self-play or, given a teacher, by distillation.

    Raises:
        ValueError: If the teacher lacks the mode's choices, or the start cannot be pruned as asked.
    """
    choices = choices_in(rules)
    teacher = design.teacher
    start = design.start or teacher
    if teacher and teacher.policy.shape.outputs < choices:
        raise ValueError(f"The teacher knows no extras, so it cannot teach the {rules.mode} mode.")

    inputs = design.inputs
    if rules.has_extras:
        inputs = (*inputs, "extras")
    if start is None:
        groups = tuple(dict.fromkeys(("own", *inputs)))
        model = initialise(Shape.of(groups, design.widths or _DEFAULT_WIDTHS, choices), seed)
    else:
        model = dequantise(start.policy, inputs, choices)

    host = teacher.policy if teacher else quantise(model)
    source = source_of(rules, seed, experience.SELF_PLAY, policy_of(NETWORK, host.network))
    if design.widths and design.widths != model.shape.widths:
        model = _prune_on_sample(model, design.widths, source, choices)

    if teacher:
        # A teacher may never have met a careless rival, and El Cuervo knows how to punish one.
        source = source._replace(stand_in=policy_named("cuervo", rules))
        hyper = replace(DISTILLATION, work=design.work)
        return Task(distillation_loss, hyper, source, choices, deals, model)

    if start is None:
        hyper = FROM_NOTHING
    elif start.policy.shape.outputs < choices:
        hyper = NEW_CHOICES
    else:
        hyper = SETTLING
    hyper = replace(hyper, work=design.work)
    critic = critic_of(start, choices) or _new_critic(rules, seed)
    return Task(policy_loss, hyper, source, choices, deals, model, critic)


def relearning_task(rules: Rules, deals: int | None, seed: int, design: Design) -> Task:
    """Return the task that adapts El Cuervo, or the design's start, to house rules.

    Some house rules make deals long, so without `deals` the task is a fixed number of decisions.
    """
    start = design.start or strategy_in(table_of("cuervo", Rules(rules.call, deck=rules.deck)))
    is_deep = len(start.policy.shape.widths) > 1
    decisions = _DEEP_DECISIONS if is_deep else _SHALLOW_DECISIONS
    task = policy_task(rules, deals or decisions, seed, replace(design, start=start))
    task = replace(task, by_decisions=not deals)
    if design.teacher:
        return task

    assert task.critic
    # The entropy bonus is in points, so it keeps pace with those of a usual call.
    scale = min(rules.lone_five, rules.sum_five) / Rules().sum_five
    entropy = tuple(scale * bonus for bonus in RELEARNING.entropy)
    warm_up = RELEARNING.warm_up if start.critic else SETTLING.warm_up / 2
    hyper = replace(RELEARNING, entropy=entropy, work=design.work, warm_up=warm_up)
    critic = _narrow_critic(task.critic, task.model, task.source, task.choices)
    return replace(task, hyper=hyper, critic=critic)


def best_response_task(rival: Policy, rules: Rules, deals: int, seed: int, start: Strategy) -> Task:
    """Return the task that trains `start` to win as much as it can from a fixed `rival`."""
    choices = choices_in(rules)
    # Older moves may give the rival away, so the response gets to see them if it does not yet.
    added_inputs = () if "log" in start.policy.shape.groups else ("older",)
    model = soften(dequantise(start.policy, added_inputs), RESTART_TEMPERATURE)

    host = policy_of(NETWORK, start.policy.network)
    source = source_of(rules, seed, experience.BEST_RESPONSE, host)._replace(rival=rival)
    critic = critic_of(start, choices)
    critic = _narrow_critic(critic, model, source, choices) if critic else _new_critic(rules, seed)
    return Task(policy_loss, BEST_RESPONSE, source, choices, deals, model, critic)


def value_task(strategy: Strategy, rules: Rules, deals: int, seed: int) -> Task:
    """Return the task that fits a strategy's value network, or a new one, to its policy's play."""
    choices = choices_in(rules)
    if strategy.values:
        model = dequantise(strategy.values)
    else:
        model = initialise(Shape.of(("own", "older"), _VALUE_WIDTHS, value_outputs(choices)), seed)
    policy = policy_of(NETWORK, strategy.policy.network)
    source = source_of(rules, seed, experience.ADVICE, policy)._replace(played_out=True)
    return Task(value_loss, VALUE_NETWORK, source, choices, deals, model)


def critic_of(strategy: Strategy | None, choices: int) -> Model | None:
    """Return a strategy's critic with outputs in points, or None if it has none for the choices."""
    if strategy is None or strategy.critic is None:
        return None
    if strategy.critic.shape.outputs != choices + 1:
        return None
    return soften(dequantise(strategy.critic), CRITIC_STEPS)


def _new_critic(rules: Rules, seed: int) -> Model:
    """Return a random critic, with an output for each choice and one common to all."""
    groups = ["own", "older", "rivals_hand"]
    if rules.has_extras:
        groups += ["extras", "rivals_extras"]
    return initialise(Shape.of(tuple(groups), _DEFAULT_WIDTHS, choices_in(rules) + 1), seed + 1)


def _narrow_critic(critic: Model, model: Model, source: Source, choices: int) -> Model:
    """Prune a critic that is as deep as the model to the model's widths, so it learns faster."""
    if len(critic.shape.widths) != len(model.shape.widths):
        return critic
    widths = tuple(map(min, critic.shape.widths, model.shape.widths))
    return _prune_on_sample(critic, widths, source, choices)


def _prune_on_sample(model: Model, widths: tuple[int, ...], source: Source, choices: int) -> Model:
    """Prune a model on decisions of deals with negative numbers, which training never plays."""
    shapes = (model.shape, model.shape)
    sample, _ = collect(source, -_PRUNING_SAMPLE, _PRUNING_SAMPLE, choices, shapes)
    return prune(model, widths, sample.inputs)
