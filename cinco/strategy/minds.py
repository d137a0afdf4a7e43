"""A strategy in the form that kernels take, and how it picks an action.

Play uses integers alone, so a seed gives the same deals on every processor.
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, lowest_bit, select
from cinco.core.jit import called, inlined
from cinco.core.streams import below, word_at
from cinco.core.vectors import WIDTH, Row, Rows, aligned, dot, gated, plus, row
from cinco.engine.sight import Sight
from cinco.engine.state import Act
from cinco.strategy.choices import CHOICES, act_of, legal_choices
from cinco.strategy.features import FEATURE_ROWS, Features, older_features, own_features
from cinco.strategy.habits import greedy_act, random_act
from cinco.strategy.situations import COARSE, FULL, Keys, hashed, place_of, situation_key
from cinco.strategy.trail import Trail

# An EXPLOITER is a network that sees more of the past and always plays its first choice.
RANDOM, GREEDY, NOVICE, TABLE, NETWORK, EXPLOITER = range(6)
UNIT = 256  # stands for 1 in a weight or a liking
NETWORK_ROWS = FEATURE_ROWS + CHOICES  # a network's last rows read out its choices
Floats = NDArray[np.float32]
_LEAST = -(1 << 40)

# The choice with the greatest liking plus Gumbel noise is a draw from the softmax of the likings.
_NOISE = np.rint(-UNIT * np.log(-np.log((np.arange(4096) + 0.5) / 4096))).astype(np.int16)


class Mind(NamedTuple):
    kind: int
    weights: NDArray[np.int16]  # a network, or a table's likings by row and choice
    keys: Keys  # a table's situations; in the modes, a network's leanings by choice


def mind_of(kind: int, weights: Any = None, keys: Any = None) -> Mind:
    rows = np.zeros((0, WIDTH)) if weights is None else weights
    return Mind(
        kind,
        aligned(np.asarray(rows, np.int16)),
        np.array(() if keys is None else keys, dtype=np.int64),
    )


def quantised(weights: Rows, kind: int = NETWORK) -> Mind:
    return mind_of(kind, np.rint(weights * UNIT))


def table_mind(keys: Keys, likings: NDArray[Any]) -> Mind:
    """From distinct situations and their likings by choice, in UNITs."""
    table, places = hashed(keys)
    weights = np.zeros((len(table), CHOICES), np.int16)
    weights[places] = likings
    return mind_of(TABLE, weights, table)


def identity_of(*minds: Mind) -> str:
    digest = hashlib.sha256()
    for mind in minds:
        digest.update(bytes([mind.kind]) + mind.weights.tobytes() + mind.keys.tobytes())
    return digest.hexdigest()[:16]


@inlined
def summed(weights: Rows, features: Features) -> Row:
    total = row(weights, features[0])
    for n in range(1, len(features)):
        total = plus(total, row(weights, features[n]))
    return total


@inlined
def first_of(choices: int) -> int:
    return bit_length(lowest_bit(choices)) - 1


@inlined
def network_thought(mind: Mind, seen: Sight, t: Trail) -> Row:
    total = summed(mind.weights, own_features(seen, t))
    if mind.kind == EXPLOITER:
        total = plus(total, summed(mind.weights, older_features(seen, t)))
    return gated(total, total)


@inlined
def liking(mind: Mind, thought: Row, choice: int) -> int:
    """The logarithm of the choice's odds, in UNITs."""
    return int(dot(thought, row(mind.weights, FEATURE_ROWS + choice))) // UNIT


@inlined
def softmax(likings: Floats, odds: Floats, legal: int) -> None:
    top, total, choices = np.float32(-1e30), np.float32(0), legal
    while choices:
        top = max(top, likings[first_of(choices)])
        choices &= choices - 1
    choices = legal
    while choices:
        choice = first_of(choices)
        odds[choice] = np.exp(max(likings[choice] - top, np.float32(-30)))
        total += odds[choice]
        choices &= choices - 1
    while legal:
        odds[first_of(legal)] /= total
        legal &= legal - 1


@called
def weigh_odds(mind: Mind, seen: Sight, t: Trail, odds: Floats) -> int:
    """Fill in how often a network plays each legal choice, and return those."""
    thought = network_thought(mind, seen, t)
    legal = choices = legal_choices(seen.legal, seen.hand, t.laid_slot)
    while choices:
        odds[first_of(choices)] = liking(mind, thought, first_of(choices)) / UNIT
        choices &= choices - 1
    softmax(odds, odds, legal)
    return legal


@inlined
def noise(word: int, choice: int) -> int:
    return int(_NOISE[below(word_at(word, choice), len(_NOISE))])


@inlined
def network_act(mind: Mind, seen: Sight, t: Trail, word: int) -> Act:
    thought, mixes = network_thought(mind, seen, t), mind.kind == NETWORK
    choices, best = legal_choices(seen.legal, seen.hand, t.laid_slot), _LEAST
    while choices:
        choice = first_of(choices)
        best = max(
            best, (liking(mind, thought, choice) + noise(word, choice) * mixes) * 64 + choice
        )
        choices &= choices - 1
    return act_of(best & 63, seen.hand, t.laid_slot)


@called
def _table_act(mind: Mind, seen: Sight, t: Trail, word: int) -> Act:
    place = place_of(mind.keys, situation_key(seen, t, FULL))
    if mind.keys[place] == 0:
        place = place_of(mind.keys, situation_key(seen, t, COARSE))
    if mind.keys[place] == 0:
        return greedy_act(seen, word, True)
    choices, best = legal_choices(seen.legal, seen.hand, t.laid_slot), _LEAST
    while choices:
        choice = first_of(choices)
        mark = (int(mind.weights[place, choice]) + noise(word, choice)) * 64 + choice
        best = select(mark > best, mark, best)
        choices &= choices - 1
    return act_of(best & 63, seen.hand, t.laid_slot)


@inlined
def act_of_mind(mind: Mind, seen: Sight, t: Trail, word: int) -> Act:
    if mind.kind >= NETWORK:
        return network_act(mind, seen, t, word)
    if mind.kind == TABLE:
        return _table_act(mind, seen, t, word)
    if mind.kind == RANDOM:
        return random_act(seen, word)
    return greedy_act(seen, word, mind.kind == GREEDY)
