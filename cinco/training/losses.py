"""The losses that the trainer can minimise, each a function of the weights and of one batch.

`policy_loss` is magnetic mirror descent (Sokota et al. 2023), for self-play and best responses. A
critic that sees both hands values every choice, learning by Retrace (Munos et al. 2016). The logits
move towards those values as in NeuRD (Hennes et al. 2020), held back by an entropy bonus and by a
magnet: the network's own running average, which is also what is kept at the end.

`distillation_loss` imitates a teacher's mix, `imitation_loss` a player's choices, and `value_loss`
trains the value network. `work_loss` is added to each of them. A loss's name is part of the name of
its checkpoints: see `trainer.Task`.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax

from cinco.strategy.players.play import OUTCOMES
from cinco.strategy.players.values import COMMON, DISLIKE_SCALE, DISLIKED, TACTICAL
from cinco.training.experience import Batch
from cinco.training.model import Array, Params, forward, hidden_layers

Networks = dict[str, Params]  # the weights of the "model", and of any "critic"
Settings = dict[str, float]  # the hyperparameters at one step, from `trainer.Task.settings`
Loss = Callable[[Networks, Params, Batch, Settings], Array]  # the Params are the model's average

_ILLEGAL_LOGIT = -1e9
_GIVEN_UP = 1e-6  # a probability that is pushed no lower
_ANCHOR = 3e-4  # holds the logits' common level near 0, or it would drift out of the integers

# The parts of `distillation_loss`.
_REVERSE_SHARE = 0.75  # of the divergence; the rest is taken forwards
_MATCHING_WEIGHT = 0.1
_MATCHING_POWER = 1 / 8  # of the teacher's mix, so that unlikely choices' logits count too
_HUBER_DELTA = 2.0

_RIVAL_FIVE_WEIGHT = 2.0  # in `value_loss`
_MOST_OVERWORK = 0.25  # `work_loss` presses no harder beyond this share over the limit
_LEAST_ACTIVATION = 1e-3  # keeps `work_loss` from dividing by 0 for a unit that is never on


def policy_loss(networks: Networks, average: Params, batch: Batch, settings: Settings) -> Array:
    """Return a loss whose gradient improves both the policy and its critic.

    The critic's part is its squared error on the choices that were made. The policy's part is not
    a measure of anything: it is built so that its gradient pushes each logit by a chosen force.
    """
    legal = batch.mix > 0
    logits = forward(networks["model"], batch.inputs)
    outputs = forward(networks["critic"], batch.critics_inputs)
    values = outputs[:, :-1] + outputs[:, -1:]  # the last output is common to all choices
    log_policy = jax.lax.stop_gradient(_log_softmax(logits, legal))
    policy = jnp.exp(log_policy)
    fixed_values = jax.lax.stop_gradient(values)

    targets = _retrace_targets(batch, policy, fixed_values, settings["trace"])
    chosen_values = jnp.take_along_axis(values, batch.choice[:, None], axis=1)[:, 0]
    critic_loss = (chosen_values - targets) ** 2 / 2

    log_magnet = _log_softmax(forward(average, batch.inputs), legal)
    entropy_penalty = settings["entropy"] * log_policy
    magnet_penalty = settings["magnet"] * (log_policy - log_magnet)
    gain = fixed_values - entropy_penalty - magnet_penalty

    # Weighted by the root of the probability, so that a choice once given up can still come back.
    weight = jnp.sqrt(policy)
    force = weight * (gain - _weighted_mean(gain, weight))
    force = jnp.where((force > 0) | (policy > _GIVEN_UP), force, 0)

    # Take out any net force, and pull the logits' common level gently towards 0 instead.
    level = _weighted_mean(jax.lax.stop_gradient(logits), policy)
    force -= weight / _total(weight) * (_total(force) + _ANCHOR * level)
    return jnp.mean(critic_loss - (force * logits).sum(axis=1))


class _Step(NamedTuple):
    """What Retrace needs of a decision. Points and values are the starter's."""

    is_last: Array
    points: Array  # of the deal, if this is its last decision
    chosen_value: Array  # the critic's, of the choice that was made
    policy_value: Array  # the critic's, averaged over the policy's choices
    trust: Array  # how much of the surprise that follows is passed back


def _retrace_targets(batch: Batch, policy: Array, values: Array, trace: float) -> Array:
    """Return what each choice made was worth to its player, working back from each deal's end.

    The game is zero-sum, so one seat's values serve the other with the sign turned.
    """
    rows = jnp.arange(len(values))
    chosen_value = batch.sign * values[rows, batch.choice]
    policy_value = batch.sign * (policy * values).sum(axis=1)
    importance_ratio = policy[rows, batch.choice] / batch.behaviour
    trust = trace * jnp.minimum(1, importance_ratio)

    def step_back(next_value: Array, step: _Step) -> tuple[Array, Array]:
        """Return the value to pass to the decision before, and this decision's target."""
        target = jnp.where(step.is_last, step.points, next_value)
        value = step.policy_value + step.trust * (target - step.chosen_value)
        return value, target

    # A deal that the batch cuts short is taken to go on as the critic expects.
    steps = _Step(batch.last, batch.points, chosen_value, policy_value, trust)
    _, targets = jax.lax.scan(step_back, chosen_value[-1], steps, reverse=True)
    return batch.sign * targets


def distillation_loss(
    networks: Networks, average: Params, batch: Batch, settings: Settings
) -> Array:
    """Return the model's KL divergence from the host's mix (Hinton et al. 2015), mostly reversed.

    A regularised policy's logits are its values, so the reverse divergence is what the student's
    moves give up. A second term matches the logits themselves, which teaches something even where
    the choice is plain.
    """
    legal = batch.mix > 0
    log_student = _log_softmax(forward(networks["model"], batch.inputs), legal)
    log_teacher = jnp.log(jnp.where(legal, batch.mix, 1))
    log_ratio = jnp.where(legal, log_student - log_teacher, 0)
    reverse_weight = _REVERSE_SHARE * jnp.exp(log_student)
    forward_weight = (1 - _REVERSE_SHARE) * batch.mix
    divergence = (reverse_weight - forward_weight) * log_ratio

    weight = batch.mix**_MATCHING_POWER
    logit_gap = log_ratio - _weighted_mean(log_ratio, weight)
    mismatch = weight * optax.huber_loss(logit_gap, delta=_HUBER_DELTA)
    return _total(divergence + _MATCHING_WEIGHT * mismatch).mean()


def imitation_loss(networks: Networks, average: Params, batch: Batch, settings: Settings) -> Array:
    """Return the model's cross-entropy on the choices that were made, whoever made them."""
    log_policy = _log_softmax(forward(networks["model"], batch.inputs), batch.mix > 0)
    return -jnp.take_along_axis(log_policy, batch.choice[:, None], axis=1).mean()


def value_loss(networks: Networks, average: Params, batch: Batch, settings: Settings) -> Array:
    """Return the value network's cross-entropy on the play-outs' results and on the rival's 5.

    Each choice's logits are summed from blocks of outputs, as `strategy.players.values` explains.
    """
    outputs = forward(networks["model"], batch.inputs)
    size, choices = batch.mix.shape
    blocks = outputs[:, :-1].reshape(size, -1, OUTCOMES)
    own_blocks = blocks[:, :choices]
    shared_blocks = blocks[:, choices:]

    dislike = jnp.minimum(-jnp.log(batch.mix) / DISLIKE_SCALE, 1)[..., None]
    tactical = jnp.take_along_axis(shared_blocks, TACTICAL + batch.tactics[..., None], axis=1)
    logits = own_blocks + shared_blocks[:, COMMON, None]
    logits += dislike * shared_blocks[:, DISLIKED, None]
    logits += jnp.sqrt(batch.tactics_chances)[..., None] * tactical

    happened = jax.nn.one_hot(batch.results, OUTCOMES)  # all 0 for a choice not played out
    five_loss = optax.sigmoid_binary_cross_entropy(outputs[:, -1], batch.rival_five)
    results_loss = optax.softmax_cross_entropy(logits, happened).sum(axis=1)
    return jnp.mean(results_loss + _RIVAL_FIVE_WEIGHT * five_loss)


def work_loss(params: Params, inputs: Array, limit: float) -> Array:
    """Return a penalty that turns off units that are barely on, or 0 if work is within the limit.

    Work is the mean number of multiplications between hidden layers, of which play skips those of
    units that are off. A count has no gradient, so the penalty is a smooth stand-in for it.
    """
    work = 0.0
    smooth_work = 0.0
    for layer, outgoing in zip(hidden_layers(params, inputs), params[1:-1], strict=False):
        fan_out = outgoing.shape[1]
        typical_activation = jax.lax.stop_gradient(jnp.sqrt((layer**2).mean(axis=0)))
        scale = typical_activation / 2 + _LEAST_ACTIVATION
        work += (layer > 0).sum(axis=1).mean() * fan_out
        smooth_work += jnp.tanh(layer / scale).sum(axis=1).mean() * fan_out
    overwork = jnp.clip(work / limit - 1, 0, _MOST_OVERWORK)
    return overwork * smooth_work


def _log_softmax(logits: Array, legal: Array) -> Array:
    """Return each choice's log-probability, with no probability for those that are not legal."""
    return jax.nn.log_softmax(jnp.where(legal, logits, _ILLEGAL_LOGIT))


def _total(by_choice: Array) -> Array:
    """Return each decision's sum over its choices, as a column."""
    return by_choice.sum(axis=1, keepdims=True)


def _weighted_mean(by_choice: Array, weight: Array) -> Array:
    """Return each decision's weighted mean over its choices, as a column."""
    return _total(by_choice * weight) / _total(weight)
