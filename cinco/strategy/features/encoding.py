"""The inputs of the networks, which are all 0 or 1, and are passed as a list of those that are on.

Inputs come from features (see `one_hot`), which come in named groups, and a network's file lists
the groups that it reads. Stored networks depend on a released group, so never change one. To add
inputs:

1. Write a function like `older_features` in `groups.py`.
2. Name it in `_example_features` and in the numbers below that, and add its lines to `encode`. If
   no player may see it, they go in `encode_hidden`, and its name begins with "rivals_".
3. Name it in `cinco train --inputs`. The new weights begin at 0, so nothing is unlearned.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.engine.house import USUAL_HOUSE
from cinco.engine.modes.sight import NO_OBSERVATION, ModeObservation
from cinco.engine.modes.state import Extras, first_extras
from cinco.engine.opening import open_deal
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import State
from cinco.strategy.features.choices import Decision, decision_of
from cinco.strategy.features.groups import (
    extras_features,
    hand_features,
    known_features,
    move_features,
    older_features,
    own_features,
    rivals_extras_features,
    rivals_hand_features,
    rivals_secrets_features,
    table_features,
)
from cinco.strategy.features.memory import BLANK, Log, Memory, log_entry_at
from cinco.strategy.features.one_hot import Features

Numbers = NDArray[np.int32]

UNREAD = -1  # in place of the start of a group that a network does not read
_LOGGED_MOVES = 7  # of each player, in the group "log"


def _example_features() -> dict[str, Features]:
    """Return every group's features at some position, by the name that files know the group by.

    Sizes are the same at every position, so any example tells how many inputs a group takes.
    """
    state, _ = open_deal(0, USUAL_HOUSE, None)
    decision = decision_of(sight_of(state), None, BLANK)
    return {
        "own": own_features(decision),
        "older": older_features(decision),
        "extras": extras_features(decision, NO_OBSERVATION),
        "hand": hand_features(0, 0, 0),
        "table": table_features(decision),
        "known": 2 * known_features(0, 0, 0),
        "log": 2 * _LOGGED_MOVES * move_features(log_entry_at(BLANK.my_log, 0, False)),
        "rivals_counts": hand_features(0, 0, 0),
        "rivals_secrets": rivals_secrets_features(state, BLANK.my_log),
        "rivals_hand": rivals_hand_features(state),
        "rivals_extras": rivals_extras_features(state, first_extras(0, 0)),
    }


# By group: the size of each of its features, and the number of its inputs.
FEATURE_SIZES = {name: [size for _, size in group] for name, group in _example_features().items()}
GROUPS = {name: sum(sizes) for name, sizes in FEATURE_SIZES.items()}
HIDDEN_GROUPS = tuple(name for name in GROUPS if name.startswith("rivals_"))
(
    _OWN,
    _OLDER,
    _EXTRAS,
    _HAND,
    _TABLE,
    _KNOWN,
    _LOG,
    _RIVALS_COUNTS,
    _RIVALS_SECRETS,
    _RIVALS_HAND,
    _RIVALS_EXTRAS,
) = range(len(GROUPS))
_INPUTS_PER_KNOWN_HAND = GROUPS["known"] // 2
_INPUTS_PER_MOVE = GROUPS["log"] // (2 * _LOGGED_MOVES)


def most_inputs(groups: Iterable[str]) -> int:
    """Return the most inputs of these groups that can be on at once: one for each feature."""
    return sum(len(FEATURE_SIZES[name]) for name in groups)


@inlined
def encode(
    inputs: Numbers, starts: Numbers, decision: Decision, observation: ModeObservation | None
) -> int:
    """Write the numbers of a decision's inputs that are on into `inputs`, and return how many.

    `starts` has the number of each group's first input, in the order of GROUPS, or UNREAD.
    `observation` is the decision's own; numba drops the branch for None only if it is an argument.
    """
    seen = decision.sight
    memory = decision.memory
    count = 0
    if starts[_OWN] != UNREAD:
        count = _append(inputs, count, starts[_OWN], own_features(decision))
    if starts[_OLDER] != UNREAD:
        count = _append(inputs, count, starts[_OLDER], older_features(decision))
    if observation is not None and starts[_EXTRAS] != UNREAD:
        count = _append(inputs, count, starts[_EXTRAS], extras_features(decision, observation))
    if starts[_HAND] != UNREAD:
        hand = hand_features(seen.hand, seen.total, decision.card)
        count = _append(inputs, count, starts[_HAND], hand)
    if starts[_TABLE] != UNREAD:
        count = _append(inputs, count, starts[_TABLE], table_features(decision))
    if starts[_KNOWN] != UNREAD:
        count = _append_known(inputs, count, starts[_KNOWN], seen, memory)
    if starts[_LOG] != UNREAD:
        count = _append_log(inputs, count, starts[_LOG], memory.my_log, memory.their_log)
    return count


@inlined
def encode_hidden(
    inputs: Numbers,
    count: int,
    starts: Numbers,
    state: State,
    extras: Extras | None,
    rivals: Memory,
) -> int:
    """Add the inputs that only a critic is told after the first `count`, and return the new count.

    `rivals` is the memory of the player who is not to move. `starts` is as for `encode`.
    """
    if starts[_RIVALS_COUNTS] != UNREAD:
        counts = hand_features(state.theirs, state.their_sum, state.face_up)
        count = _append(inputs, count, starts[_RIVALS_COUNTS], counts)
    if starts[_RIVALS_SECRETS] != UNREAD:
        secrets = rivals_secrets_features(state, rivals.my_log)
        count = _append(inputs, count, starts[_RIVALS_SECRETS], secrets)
    if starts[_RIVALS_HAND] != UNREAD:
        count = _append(inputs, count, starts[_RIVALS_HAND], rivals_hand_features(state))
    if extras is not None and starts[_RIVALS_EXTRAS] != UNREAD:
        held = rivals_extras_features(state, extras)
        count = _append(inputs, count, starts[_RIVALS_EXTRAS], held)
    return count


@inlined
def _append_known(inputs: Numbers, count: int, start: int, seen: Sight, memory: Memory) -> int:
    """Append the group "known": the mover's hand, and then the rival's."""
    mine = known_features(memory.my_shown, memory.my_doubtful, popcount(seen.hand))
    count = _append(inputs, count, start, mine)
    their_doubtful = memory.their_doubtful & ~seen.hand
    theirs = known_features(memory.their_shown, their_doubtful, seen.rival_cards)
    return _append(inputs, count, start + _INPUTS_PER_KNOWN_HAND, theirs)


@called
def _append_log(inputs: Numbers, count: int, start: int, my_log: Log, their_log: Log) -> int:
    """Append the group "log": the rival's moves and the mover's by turns, the newest first."""
    for age in range(_LOGGED_MOVES):
        their_move = log_entry_at(their_log, age, True)
        my_move = log_entry_at(my_log, age, False)
        if their_move.step < 0 and my_move.step < 0:  # the deal's start
            break
        count = _append(inputs, count, start, move_features(their_move))
        count = _append(inputs, count, start + _INPUTS_PER_MOVE, move_features(my_move))
        start += 2 * _INPUTS_PER_MOVE
    return count


@inlined
def _append(inputs: Numbers, count: int, start: int, features: Features) -> int:
    """Append the inputs that some features turn on, numbered from `start`; return the new count."""
    for index in range(len(features)):
        value, size = features[index]
        # An input that is off is written too, and then written over: quicker than a branch.
        # An index without a sign saves numba's test for a negative one.
        inputs[np.uint64(count)] = start + value
        count += 1 if value >= 0 else 0
        start += size
    return count
