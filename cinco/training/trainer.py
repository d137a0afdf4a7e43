"""The training loop: the engine plays a batch of decisions, and Adam takes one step on a loss.

A `Task` says what to train and how, and `train` runs it. The loop also keeps a running average of
the weights, which is less noisy than the latest ones and is the result. Each batch depends only on
the weights and on how many deals are done, so a run that is resumed ends with the same weights.
"""

import hashlib
import math
from collections import namedtuple
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from cinco.core.run.loop import Run, drive
from cinco.core.tables import read_table, save_table
from cinco.engine.sight import Sight
from cinco.strategy.players.play import Dealer
from cinco.strategy.players.policy import NETWORK, identity_of, policy_of
from cinco.training.experience import Batch, Source, collect
from cinco.training.losses import Loss, Networks, Settings, work_loss
from cinco.training.model import Array, Model, Params, clip, quantise

# A hyperparameter's values at even steps through a run, between which it changes geometrically.
Schedule = tuple[float, ...]

# The weight of `work_loss` in a run of at least so many deals. A shorter run needs more.
_WORK_WEIGHT = 8e-5
_WORK_WEIGHT_DEALS = 6_000_000

# Its rate is 1, since `update` scales each network's steps. The large epsilon keeps the weights of
# inputs that are seldom on from taking full steps.
_ADAM = optax.adamw(1.0, b2=0.99, eps=2e-5, weight_decay=0.003)


@dataclass(frozen=True)
class Hyperparameters:
    """How a task learns. Its repr is part of the name of its checkpoints: see `Task.name`.

    Attributes:
        rate: The model's learning rate.
        batch: The decisions in each step.
        averaging: The share of the run so far that the running average of the weights covers.
        exploration: The share of the host's recorded moves that are any legal choice.
        work: The mean number of multiplications between hidden layers that a move may take.
        critic_rate: The critic's learning rate. This and the rest are for `policy_loss`.
        warm_up: The share of the run in which only the critic learns.
        entropy: The bonus for a varied mix, in points for each nat of its entropy.
        magnet: The penalty for straying from the running average, in points for each nat.
        trace: Retrace's λ: at 1 the critic trusts the deals' results, and at 0 its own estimates.
    """

    rate: Schedule
    batch: int = 2048
    averaging: float = 0.05
    exploration: Schedule = (0.0,)
    work: float = math.inf
    critic_rate: Schedule = (0.0,)
    warm_up: float = 0.0
    entropy: Schedule = (0.0,)
    magnet: float = 0.0
    trace: float = 0.7


class TrainState(NamedTuple):
    """All that a step changes. A checkpoint stores its arrays by number, in this order."""

    params: Networks
    average: Networks
    optimiser: Any


@partial(jax.jit, static_argnums=0, donate_argnums=1)
def update(loss: Loss, state: TrainState, batch: Batch, settings: Settings) -> TrainState:
    """Take one step of Adam on a batch, and return the new state. The old one is used up."""

    def total_loss(networks: Networks) -> Array:
        fit = loss(networks, state.average["model"], batch, settings)
        work = work_loss(networks["model"], batch.inputs, settings["work"])
        return fit + settings["work_weight"] * work

    gradients = jax.grad(total_loss)(state.params)
    steps, optimiser = _ADAM.update(gradients, state.optimiser, state.params)
    params = {}
    for name, matrices in state.params.items():
        rate = settings[f"{name}_rate"]
        moved = [matrix + rate * step for matrix, step in zip(matrices, steps[name], strict=True)]
        params[name] = clip(moved)
    average = optax.incremental_update(params, state.average, settings["averaging"])
    return TrainState(params, average, optimiser)


@dataclass(frozen=True)
class Task:
    """One run of training: which networks learn, from which deals, and by which loss.

    Attributes:
        loss: What is minimised.
        hyper: The hyperparameters.
        source: How the deals are played.
        choices: The number of choices that a policy has under these rules.
        deals: The length of the run.
        model: The network to train, as it starts.
        critic: Its critic, if any. With one, the model takes the host's place and learns from its
            own play. Without one, it learns from the play of the source's host.
        by_decisions: Whether `deals` counts decisions instead, which take a more even time.
    """

    loss: Loss
    hyper: Hyperparameters
    source: Source
    choices: int
    deals: int
    model: Model
    critic: Model | None = None
    by_decisions: bool = False

    def settings(self, done: int, count: int) -> Settings:
        """Return the hyperparameters for a step that learns from `count` deals after `done`."""
        hyper = self.hyper
        share_done = done / self.deals
        is_warming_up = share_done < hyper.warm_up
        deals_averaged = hyper.averaging * (done + count)
        return {
            "model_rate": 0.0 if is_warming_up else _scheduled_value(hyper.rate, share_done),
            "critic_rate": _scheduled_value(hyper.critic_rate, share_done),
            "entropy": _scheduled_value(hyper.entropy, share_done),
            "magnet": hyper.magnet,
            "trace": hyper.trace,
            "work": hyper.work,
            "work_weight": _WORK_WEIGHT * max(1, _WORK_WEIGHT_DEALS / self.deals) ** 0.5,
            "averaging": min(1.0, count / deals_averaged),
        }

    def batch(self, params: Params, done: int) -> tuple[Batch, int]:
        """Play the batch that follows `done` deals, with the model's weights at `params`.

        Returns:
            The batch, and how far it advances the run: its deals, or its decisions.
        """
        exploration = _scheduled_value(self.hyper.exploration, done / self.deals)
        source = self.source._replace(exploration=exploration)
        if self.critic:
            network = quantise(Model(self.model.shape, params)).network
            source = source._replace(host=policy_of(NETWORK, network))
        critic = self.critic or self.model
        shapes = (self.model.shape, critic.shape)
        batch, deals = collect(source, done, self.hyper.batch, self.choices, shapes)
        count = self.hyper.batch if self.by_decisions else deals
        return batch, count

    @property
    def name(self) -> str:
        """The name of the task's checkpoint: a digest of what decides what is learned.

        The digest covers the loss's name and the reprs of `Hyperparameters` and `Sight`.
        Renaming any of those or their fields would lose users' unfinished runs, so a test pins it.
        """
        source = self.source
        first_policy = policy_of(NETWORK, quantise(self.model).network)
        description = (
            self.loss.__name__,
            self.hyper,
            _as_stored(source.dealer),
            source.scenarios.tolist(),
            self.deals,
            identity_of(source.host, source.rival, source.stand_in, first_policy),
            self.by_decisions,
        )
        digest = hashlib.sha256(repr(description).encode()).hexdigest()
        return f"run-{digest[:16]}"


def _as_stored(dealer: Dealer) -> tuple[object, ...]:
    """Return a dealer in the form from which the names of users' checkpoints were made."""
    stored = namedtuple("Dealer", "seed at_once pools swapped given known")  # type: ignore[name-match]
    blank = Sight._make([0] * len(Sight._fields))._replace(house=dealer.house)
    return stored(dealer.seed, dealer.at_once, dealer.pools, dealer.swapped, blank, 0)


def train(
    task: Task, checkpoint: Path | None = None, progress: Callable[[Run[Any]], object] | None = None
) -> tuple[Model, Model | None]:
    """Run a task, and return the averaged model and its critic, or None if it has no critic.

    The run goes on from the `checkpoint` file if that exists, to the same result as without a stop,
    and saves it as it goes. Ctrl-C saves it too, and then raises KeyboardInterrupt.
    """
    first_state, first_done = _starting_point(task, checkpoint)

    def steps(stopping: Callable[[], bool]) -> Iterator[tuple[int, TrainState]]:
        """Yield, for each step, the deals that it took and the state after it."""
        state = first_state
        done = first_done
        while done < task.deals and not stopping():
            batch, count = task.batch(state.params["model"], done)
            count = min(count, task.deals - done)
            jax.block_until_ready(state)  # the engine may be one batch ahead, and no more
            state = update(task.loss, state, batch, task.settings(done, count))
            done += count
            yield count, state

    def save(so_far: Run[TrainState]) -> None:
        if checkpoint:
            _save_checkpoint(checkpoint, so_far.totals, so_far.done)

    start = Run(first_state, first_done, task.deals, 0.0)
    last_state = drive(start, steps, save, progress).whole()
    average = jax.device_get(last_state.average)
    critic = Model(task.critic.shape, average["critic"]) if task.critic else None
    return Model(task.model.shape, average["model"]), critic


def _starting_point(task: Task, checkpoint: Path | None) -> tuple[TrainState, int]:
    """Return the state and the deals done, from the checkpoint if it exists, or else afresh."""
    networks = {"model": task.model.params}
    if task.critic:
        networks["critic"] = task.critic.params
    arrays, structure = jax.tree.flatten(TrainState(networks, networks, _ADAM.init(networks)))
    done = 0
    if checkpoint and checkpoint.exists():
        saved = read_table(checkpoint)
        arrays = [saved[str(number)] for number in range(len(arrays))]
        done = saved.provenance["samples"]
    copies = [jnp.array(array) for array in arrays]  # `update` uses up the arrays that it is given
    return structure.unflatten(copies), done


def _save_checkpoint(path: Path, state: TrainState, done: int) -> None:
    arrays = {str(number): array for number, array in enumerate(jax.tree.leaves(state))}
    save_table(path.stem, arrays, path.parent, samples=done, seed=None, rules="", command="")


def _scheduled_value(schedule: Schedule, share_done: float) -> float:
    """Return a schedule's value at a share of the run, or 0 if any of its values is 0."""
    if not all(schedule):
        return 0.0
    shares = np.linspace(0, 1, len(schedule))
    return float(np.exp(np.interp(share_done, shares, np.log(schedule))))
