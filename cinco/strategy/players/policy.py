"""A policy in the form that kernels take, and how it picks an action.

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
from cinco.core.streams import below, random_bits_at
from cinco.engine.state import Act
from cinco.strategy.features.choices import PLAIN_CHOICES, Decision, act_of, discreet_card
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

_NOISE = np.rint(-UNIT * np.log(-np.log((np.arange(4096) + 0.5) / 4096))).astype(np.int16)
_CHOICE_BITS = 6  # a mark is a logit, with its choice in these low bits so that `max` finds both
_LOWEST_MARK = -(1 << 40)


class Policy(NamedTuple):
    kind: int
    network: Network  # a table has only `weights`: its logits by row and choice
    keys: Keys  # a table's situations, the rules of thumb, or what a network adds to each logit


def policy_of(kind: int, network: Network | None = None, keys: Any = ()) -> Policy:
    return Policy(kind, network or _only(np.zeros((0, WIDTH))), np.array(keys, np.int64))


def table_policy(keys: Keys, logits: NDArray[Any]) -> Policy:
    """From distinct situations and their logits by choice, in UNITs."""
    table, places = hash_table(keys)
    weights = np.zeros((len(table), PLAIN_CHOICES), np.int16)
    weights[places] = logits
    return policy_of(TABLE, _only(weights), table)


def _only(weights: NDArray[Any]) -> Network:
    return Network(align(weights), np.zeros(0, np.int32), np.zeros((0, 2), np.int32), 0, UNIT)


def identity_of(*policies: Policy) -> str:
    """A digest that changes when one of them is retrained."""
    digest = hashlib.sha256()
    for kind, network, keys in policies:
        digest.update(bytes([kind]) + network.weights.tobytes() + keys.tobytes())
    return digest.hexdigest()[:16]


@inlined
def choose(policy: Policy, d: Decision, bits: int) -> Act:
    """`word` is 64 random bits."""
    if policy.kind == NETWORK or policy.kind == ARGMAX:
        return network_act(policy.network, _network_choice(policy, d, bits), d)
    if policy.kind == TABLE:
        return _table_act(policy.keys, policy.network.weights, d, bits)
    if policy.kind == THUMB and not d.choosing:
        # Where no rule fits there is but one move: a refill.
        choice = first_rule(policy.keys, d, NO_CHOICE)[1]
        return act_of(lowest_index(d.legal) if choice == NO_CHOICE else choice, d)
    return baseline_act(d.sight, d.observation, bits, policy.kind == RANDOM, policy.kind == GREEDY)


@inlined
def network_act(net: Network, choice: int, d: Decision) -> Act:
    act = act_of(choice, d)
    return Act(act.kind, discreet_card(act.card, d), act.slot)


@called
def probabilities(policy: Policy, d: Decision, out: Floats) -> None:
    """Fill in how often a network plays each legal choice."""
    hidden, rest = new_hidden(), d.legal
    _run(policy.network, d, hidden)
    while rest:
        out[lowest_index(rest)] = _logit(policy, hidden, lowest_index(rest)) / UNIT
        rest &= rest - 1
    softmax(out, d.legal)


@inlined
def gumbel(bits: int, choice: int) -> int:
    return int(_NOISE[below(random_bits_at(bits, choice), len(_NOISE))])


@inlined
def _network_choice(policy: Policy, d: Decision, bits: int) -> int:
    if popcount(d.legal) == 1:
        return lowest_index(d.legal)
    hidden, rest, best = new_hidden(), d.legal, _LOWEST_MARK
    _run(policy.network, d, hidden)
    while rest:
        choice = lowest_index(rest)
        noisy = _logit(policy, hidden, choice) + gumbel(bits, choice) * (policy.kind == NETWORK)
        best = max(best, noisy << _CHOICE_BITS | choice)
        rest &= rest - 1
    return best & (1 << _CHOICE_BITS) - 1


@inlined
def _run(net: Network, d: Decision, hidden: Rows) -> None:
    inputs = new_inputs()
    forward(net, inputs, encode(inputs, net.starts, d, d.observation), hidden)


@inlined
def _logit(policy: Policy, hidden: Rows, choice: int) -> int:
    leaning = int(policy.keys[choice]) if len(policy.keys) else 0
    return (output(policy.network, hidden, choice) >> UNIT_BITS) + leaning


@called
def _table_act(keys: Keys, logits: Rows, d: Decision, bits: int) -> Act:
    place = place_of(keys, situation_key(d.sight, d.memory, FULL))
    if keys[place] == 0:
        place = place_of(keys, situation_key(d.sight, d.memory, COARSE))
    if keys[place] == 0:
        return greedy_act(d.sight, bits, True)
    rest, best = d.legal, _LOWEST_MARK
    while rest:
        choice = lowest_index(rest)
        noisy = int(logits[place, choice]) + gumbel(bits, choice)
        best = max(best, noisy << _CHOICE_BITS | choice)
        rest &= rest - 1
    return act_of(best & (1 << _CHOICE_BITS) - 1, d)
