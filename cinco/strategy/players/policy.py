"""A policy in the form that kernels take, and how it picks an action.

Every kind of player is a `Policy` of the same type, so one compiled kernel serves them all.

A choice is drawn by the Gumbel-max trick: the greatest of the logits, each with noise added, is a
draw from their softmax. That needs integers alone.
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.jit.vectors import WIDTH, Rows, align
from cinco.core.streams import RandomBits, any_bit, below, random_bits_at
from cinco.engine.state import Act
from cinco.strategy.features.choices import PLAIN_CHOICES, Decision, act_of, cards_to_give_up
from cinco.strategy.features.encoding import encode
from cinco.strategy.features.situations import (
    COARSE,
    FULL,
    Keys,
    hash_table,
    place_of,
    situation_key,
)
from cinco.strategy.players.baselines import baseline_act, greedy_act
from cinco.strategy.players.network import (
    UNIT,
    UNIT_BITS,
    Floats,
    Network,
    forward,
    new_hidden,
    new_inputs,
    output,
    softmax,
)
from cinco.strategy.players.thumb import NO_CHOICE, first_rule

# The kinds of policy. ARGMAX is a network that always plays its first choice.
RANDOM, GREEDY, NOVICE, TABLE, NETWORK, ARGMAX, THUMB = range(7)

# Evenly spaced quantiles of the Gumbel distribution, in UNITs.
_QUANTILES = (np.arange(4096) + 0.5) / 4096
_NOISE = np.rint(-UNIT * np.log(-np.log(_QUANTILES))).astype(np.int16)

# A mark is a logit with its choice in the low bits, so that one `max` finds both.
_CHOICE_BITS = 6
_CHOICE_MASK = (1 << _CHOICE_BITS) - 1
_LOWEST_MARK = -(1 << 40)
_CARD_PICK = -20  # where picking a card reads a decision's bits; the choices' noise is from 0 on


class Policy(NamedTuple):
    """A way of choosing actions. What a kind does not need is left empty."""

    kind: int
    network: Network  # a TABLE has only `weights`: its logits by row and choice
    keys: Keys  # a TABLE's situations, THUMB's rules, or what a network adds to each logit


def policy_of(kind: int, network: Network | None = None, keys: Any = ()) -> Policy:
    """Return a policy of some kind, with an empty network and no keys unless they are given."""
    if network is None:
        network = _wrap_weights(np.zeros((0, WIDTH)))
    return Policy(kind, network, np.array(keys, np.int64))


def table_policy(keys: Keys, logits: NDArray[Any]) -> Policy:
    """Return a TABLE policy, from distinct situation keys and their logits by choice, in UNITs."""
    table, places = hash_table(keys)
    weights = np.zeros((len(table), PLAIN_CHOICES), np.int16)
    weights[places] = logits
    return policy_of(TABLE, _wrap_weights(weights), table)


def _wrap_weights(weights: NDArray[Any]) -> Network:
    """Return a Network that only carries an array, and cannot be run."""
    return Network(
        weights=align(weights),
        starts=np.zeros(0, np.int32),
        layers=np.zeros((0, 2), np.int32),
        outputs=0,
        unit=UNIT,
    )


def identity_of(*policies: Policy) -> str:
    """Return a digest of some policies, in 16 hex digits, that changes when one is retrained."""
    digest = hashlib.sha256()
    for kind, network, keys in policies:
        digest.update(bytes([kind]) + network.weights.tobytes() + keys.tobytes())
    return digest.hexdigest()[:16]


@inlined
def choose(policy: Policy, decision: Decision, bits: RandomBits) -> Act:
    """Return the action that a policy takes. The same random bits give the same action."""
    if policy.kind == NETWORK or policy.kind == ARGMAX:
        return network_act(_network_choice(policy, decision, bits), decision, bits)
    if policy.kind == TABLE:
        return _table_act(policy.keys, policy.network.weights, decision, bits)
    if policy.kind == THUMB and not decision.choosing:
        _, choice = first_rule(policy.keys, decision, NO_CHOICE)
        if choice == NO_CHOICE:  # where no rule fits there is but one move: a refill
            choice = lowest_index(decision.legal)
        return act_of(choice, decision)
    is_random = policy.kind == RANDOM
    is_wary = policy.kind == GREEDY
    return baseline_act(decision.sight, decision.observation, bits, is_random, is_wary)


@inlined
def network_act(choice: int, decision: Decision, bits: RandomBits) -> Act:
    """Return the action that a network takes for a choice. The bits pick among like cards."""
    act = act_of(choice, decision)
    cards = cards_to_give_up(act.card, decision)
    return Act(act.kind, any_bit(random_bits_at(bits, _CARD_PICK), cards), act.slot)


@called
def probabilities(policy: Policy, decision: Decision, out: Floats) -> None:
    """Write the probability of each legal choice under a NETWORK policy into `out[choice]`.

    The entries of illegal choices are left as they were.
    """
    hidden = new_hidden()
    _run_network(policy.network, decision, hidden)
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        out[choice] = _logit(policy, hidden, choice) / UNIT
        remaining &= remaining - 1
    softmax(out, decision.legal)


@inlined
def gumbel(bits: RandomBits, choice: int) -> int:
    """Return the Gumbel noise that some random bits give one choice, in UNITs."""
    quantile = below(random_bits_at(bits, choice), len(_NOISE))
    return int(_NOISE[quantile])


@inlined
def _network_choice(policy: Policy, decision: Decision, bits: RandomBits) -> int:
    """Return a choice drawn from a NETWORK's probabilities, or an ARGMAX's likeliest."""
    if popcount(decision.legal) == 1:
        return lowest_index(decision.legal)
    hidden = new_hidden()
    _run_network(policy.network, decision, hidden)
    best = _LOWEST_MARK
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        logit = _logit(policy, hidden, choice)
        if policy.kind == NETWORK:
            logit += gumbel(bits, choice)
        best = max(best, (logit << _CHOICE_BITS) | choice)
        remaining &= remaining - 1
    return best & _CHOICE_MASK


@inlined
def _run_network(net: Network, decision: Decision, hidden: Rows) -> None:
    inputs = new_inputs()
    count = encode(inputs, net.starts, decision, decision.observation)
    forward(net, inputs, count, hidden)


@inlined
def _logit(policy: Policy, hidden: Rows, choice: int) -> int:
    """Return a choice's logit in UNITs, with any leaning that the policy has towards it."""
    leaning = int(policy.keys[choice]) if len(policy.keys) else 0
    return (output(policy.network, hidden, choice) >> UNIT_BITS) + leaning


@called
def _table_act(keys: Keys, logits: Rows, decision: Decision, bits: RandomBits) -> Act:
    """Draw an action from the situation's row, or from its coarse row, or else play as `greedy`."""
    place = place_of(keys, situation_key(decision.sight, decision.memory, FULL))
    if keys[place] == 0:
        place = place_of(keys, situation_key(decision.sight, decision.memory, COARSE))
    if keys[place] == 0:
        return greedy_act(decision.sight, bits, True)
    best = _LOWEST_MARK
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        logit = int(logits[place, choice]) + gumbel(bits, choice)
        best = max(best, (logit << _CHOICE_BITS) | choice)
        remaining &= remaining - 1
    return act_of(best & _CHOICE_MASK, decision)
