"""The trainer: the engine plays a batch of decisions, and Adam takes a step on a loss. Repeat.

`policy_loss` is magnetic mirror descent (Sokota et al. 2023), for self-play and best responses. A
critic that sees both hands values every choice, learning by Retrace (Munos et al. 2016). The logits
move towards those values as in NeuRD (Hennes et al. 2020), held back by an entropy bonus and by a
magnet: the network's own running average, which is also what is kept at the end.
"""

import hashlib
import math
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
from cinco.strategy.players.play import OUTCOMES
from cinco.strategy.players.policy import NETWORK, identity_of, policy_of
from cinco.strategy.players.values import COMMON, DISLIKE_SCALE, DISLIKED, TACTICAL
from cinco.training.experience import Batch, Source, collect
from cinco.training.model import Array, Model, Params, clip, forward, hidden_layers, quantise

Schedule = tuple[float, ...]  # values at even steps of a run, joined by constant factors
_ILLEGAL = -1e9  # a logit
_GIVEN_UP = 1e-6  # a probability that is pushed no lower
_ANCHOR = 3e-4  # holds the logits' common level near 0, or it would drift out of the integers
_FIVE_WEIGHT = 2.0
_SHUNNING, _MATCHING = 0.75, 0.1  # see `distillation_loss`
_THRIFT, _THRIFT_DEALS = 8e-5, 6_000_000  # the weight of `_work_loss`; a shorter run needs more


@dataclass(frozen=True)
class Hyperparameters:
    rate: Schedule
    batch: int = 2048  # decisions
    averaging: float = 0.05  # the share of the run so far that the average covers
    exploration: Schedule = (0.0,)
    work: float = math.inf  # the mean of multiplications between hidden layers that play may take
    # The rest are for `policy_loss`.
    critic_rate: Schedule = (0.0,)
    warm_up: float = 0.0  # the share of the run in which only the critic learns
    entropy: Schedule = (0.0,)  # in points for a nat, as is `magnet`
    magnet: float = 0.0
    trace: float = 0.7  # Retrace's λ: 1 trusts results, 0 estimates


class TrainState(NamedTuple):
    params: dict[str, Params]  # the "model", and any "critic"
    average: dict[str, Params]
    optimiser: Any


Settings = dict[str, float]  # the hyperparameters at one step
Loss = Callable[[dict[str, Params], Params, Batch, Settings], Array]


def policy_loss(params: dict[str, Params], average: Params, batch: Batch, now: Settings) -> Array:
    legal, taken = batch.mix > 0, batch.choice[:, None]
    logits = forward(params["model"], batch.inputs)
    outputs = forward(params["critic"], batch.critics_inputs)
    values = outputs[:, :-1] + outputs[:, -1:]  # the last output is common to all choices
    log_policy = jax.lax.stop_gradient(_log_softmax(logits, legal))
    policy, q = jnp.exp(log_policy), jax.lax.stop_gradient(values)

    targets = _retrace(batch, policy, q, now["trace"])
    critic_loss = (jnp.take_along_axis(values, taken, axis=1)[:, 0] - targets) ** 2 / 2

    log_magnet = _log_softmax(forward(average, batch.inputs), legal)
    gain = q - now["entropy"] * log_policy - now["magnet"] * (log_policy - log_magnet)
    # Weighted by the root of the probability, so that a choice once given up can still come back.
    weight = jnp.sqrt(policy)
    force = weight * (gain - _mean(gain, weight))
    force = jnp.where((force > 0) | (policy > _GIVEN_UP), force, 0)
    level = _mean(jax.lax.stop_gradient(logits), policy)
    force -= weight / _total(weight) * (_total(force) + _ANCHOR * level)
    return jnp.mean(critic_loss - (force * logits).sum(axis=1))


def _retrace(batch: Batch, policy: Array, q: Array, trace: float) -> Array:
    """What each choice made was worth. One seat's values serve the other, with the sign turned."""
    lines = jnp.arange(len(q))
    hoped, expected = batch.sign * q[lines, batch.choice], batch.sign * (policy * q).sum(axis=1)
    trust = trace * jnp.minimum(1, policy[lines, batch.choice] / batch.behaviour)

    def step_back(following: Array, line: tuple[Array, ...]) -> tuple[Array, Array]:
        last, points, hoped, expected, trust = line
        worth = jnp.where(last, points, following)
        return expected + trust * (worth - hoped), worth

    # A deal that the batch cuts short goes on as the critic hoped.
    history = batch.last, batch.points, hoped, expected, trust
    return batch.sign * jax.lax.scan(step_back, hoped[-1], history, reverse=True)[1]


def distillation_loss(params: dict[str, Params], _: Params, batch: Batch, now: Settings) -> Array:
    """The KL divergence from the host's mix (Hinton et al. 2015), mostly in reverse.

    A regularised policy's logits are its values, so the reverse divergence is what the student's
    moves give up. Matching the logits themselves teaches something where the choice is plain, too.
    """
    legal = batch.mix > 0
    student = _log_softmax(forward(params["model"], batch.inputs), legal)
    teacher = jnp.log(jnp.where(legal, batch.mix, 1))
    apart = jnp.where(legal, student - teacher, 0)
    divergence = (_SHUNNING * jnp.exp(student) - (1 - _SHUNNING) * batch.mix) * apart
    weight = batch.mix ** (1 / 8)
    mismatch = weight * optax.huber_loss(apart - _mean(apart, weight), delta=2.0)
    return _total(divergence + _MATCHING * mismatch).mean()


def value_loss(params: dict[str, Params], _: Params, batch: Batch, now: Settings) -> Array:
    """The cross-entropy of the play-outs' results, with the outputs of `strategy.values`."""
    outputs, (size, choices) = forward(params["model"], batch.inputs), batch.mix.shape
    blocks = outputs[:, :-1].reshape(size, -1, OUTCOMES)
    own, shared = blocks[:, :choices], blocks[:, choices:]
    dislike = jnp.minimum(-jnp.log(batch.mix) / DISLIKE_SCALE, 1)[..., None]
    tactical = jnp.take_along_axis(shared, TACTICAL + batch.tactics[..., None], axis=1)
    logits = own + shared[:, COMMON, None] + dislike * shared[:, DISLIKED, None]
    logits += jnp.sqrt(batch.tactics_chances)[..., None] * tactical
    happened = jax.nn.one_hot(batch.results, OUTCOMES)  # all 0 for a choice not played out
    five = optax.sigmoid_binary_cross_entropy(outputs[:, -1], batch.rival_five)
    return jnp.mean(optax.softmax_cross_entropy(logits, happened).sum(axis=1) + _FIVE_WEIGHT * five)


def _work_loss(params: Params, inputs: Array, limit: float) -> Array:
    """While play would take more work than the limit, turn off the units that are barely on."""
    work, smooth_work = 0.0, 0.0
    for layer, fed in zip(hidden_layers(params, inputs), params[1:-1], strict=False):
        usual = jax.lax.stop_gradient(jnp.sqrt((layer**2).mean(axis=0))) / 2 + 1e-3
        work += (layer > 0).sum(axis=1).mean() * fed.shape[1]
        smooth_work += jnp.tanh(layer / usual).sum(axis=1).mean() * fed.shape[1]
    return jnp.clip(work / limit - 1, 0, 0.25) * smooth_work


def _log_softmax(logits: Array, legal: Array) -> Array:
    return jax.nn.log_softmax(jnp.where(legal, logits, _ILLEGAL))


def _total(by_choice: Array) -> Array:
    return by_choice.sum(axis=1, keepdims=True)


def _mean(by_choice: Array, weight: Array) -> Array:
    return _total(by_choice * weight) / _total(weight)


# The large epsilon keeps the weights of inputs that are seldom on from taking full steps.
_ADAM = optax.adamw(1.0, b2=0.99, eps=2e-5, weight_decay=0.003)


@partial(jax.jit, static_argnums=0, donate_argnums=1)
def update(loss: Loss, state: TrainState, batch: Batch, now: Settings) -> TrainState:
    def whole_loss(params: dict[str, Params]) -> Array:
        fit = loss(params, state.average["model"], batch, now)
        return fit + now["thrift"] * _work_loss(params["model"], batch.inputs, now["work"])

    gradients = jax.grad(whole_loss)(state.params)
    steps, optimiser = _ADAM.update(gradients, state.optimiser, state.params)
    params = {
        name: clip([w + now[name] * step for w, step in zip(old, steps[name], strict=True)])
        for name, old in state.params.items()
    }
    average = optax.incremental_update(params, state.average, now["averaging"])
    return TrainState(params, average, optimiser)


@dataclass(frozen=True)
class Task:
    """With a critic, the model plays the host's seats itself. Else it learns from the host."""

    loss: Loss
    hyper: Hyperparameters
    source: Source
    choices: int
    deals: int
    model: Model
    critic: Model | None = None
    done: int = 0  # deals that the model has already had
    by_decisions: bool = False  # `deals` and `done` count decisions, which take an even time

    def settings(self, done: int, count: int) -> Settings:
        hyper, share = self.hyper, done / self.deals
        warm = (done - self.done) / self.deals >= hyper.warm_up
        return {
            "model": _at(hyper.rate, share) * warm,
            "critic": _at(hyper.critic_rate, share),
            "entropy": _at(hyper.entropy, share),
            "magnet": hyper.magnet,
            "trace": hyper.trace,
            "work": hyper.work,
            "thrift": _THRIFT * max(1, _THRIFT_DEALS / self.deals) ** 0.5,
            "averaging": min(1.0, count / (hyper.averaging * (done + count))),
        }

    def batch(self, params: Params, done: int) -> tuple[Batch, int]:
        source = self.source._replace(exploration=_at(self.hyper.exploration, done / self.deals))
        if self.critic:
            network = quantise(Model(self.model.shape, params)).network
            source = source._replace(host=policy_of(NETWORK, network))
        shapes = self.model.shape, (self.critic or self.model).shape
        batch, deals = collect(source, done, self.hyper.batch, self.choices, shapes)
        return batch, self.hyper.batch if self.by_decisions else deals

    @property
    def name(self) -> str:
        """A digest of all that decides what is learned."""
        dealer, scenarios, host, rival, stand_in, *_ = self.source
        policies = identity_of(
            host, rival, stand_in, policy_of(NETWORK, quantise(self.model).network)
        )
        told = self.loss.__name__, self.hyper, dealer, scenarios.tolist(), self.deals, policies
        digest = hashlib.sha256(repr((*told, self.by_decisions)).encode()).hexdigest()
        return f"run-{digest[:16]}"


def train(
    task: Task, checkpoint: Path | None = None, progress: Callable[[Run[Any]], object] | None = None
) -> tuple[Model, Model | None]:
    """The model and any critic.

    It goes on from the checkpoint, to the same result. Ctrl-C saves it, and then goes on up.
    """
    params = {"model": task.model.params} | ({"critic": task.critic.params} if task.critic else {})
    state, done = TrainState(params, params, _ADAM.init(params)), task.done
    arrays, structure = jax.tree.flatten(state)
    if checkpoint and checkpoint.exists():
        saved = read_table(checkpoint)
        arrays, done = [saved[str(n)] for n in range(len(arrays))], saved.provenance["samples"]
    state = structure.unflatten(map(jnp.array, arrays))  # copies, since `update` uses them up

    def steps(stopping: Callable[[], bool]) -> Iterator[tuple[int, TrainState]]:
        latest, reached = state, done
        while reached < task.deals and not stopping():
            batch, count = task.batch(latest.params["model"], reached)
            count = min(count, task.deals - reached)
            jax.block_until_ready(latest)  # the engine may be one batch ahead, and no more
            latest = update(task.loss, latest, batch, task.settings(reached, count))
            reached += count
            yield count, latest

    def save(so_far: Run[TrainState]) -> None:
        if checkpoint:
            named = {str(n): array for n, array in enumerate(jax.tree.leaves(so_far.totals))}
            made: dict[str, Any] = {"seed": None, "rules": "", "command": ""}
            save_table(checkpoint.stem, named, checkpoint.parent, samples=so_far.done, **made)

    trained = drive(Run(state, done, task.deals, 0.0), steps, save, progress).whole()
    average = jax.device_get(trained.average)
    critic = task.critic and Model(task.critic.shape, average["critic"])
    return Model(task.model.shape, average["model"]), critic


def _at(schedule: Schedule, share: float) -> float:
    if not all(schedule):
        return 0.0
    return float(np.exp(np.interp(share, np.linspace(0, 1, len(schedule)), np.log(schedule))))
