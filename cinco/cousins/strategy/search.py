"""Information-set search: try each action in many worlds that the mover cannot tell apart.

A *world* is a guess at all that is hidden, and at the dice to come. A play-out runs greedily to
the end of the round, and the judge takes it from there. Every action meets the same worlds, and
the worse half of the actions is dropped at each stage. That is sequential halving (Karnin, Koren
and Somekh, "Almost Optimal Exploration in Multi-Armed Bandits", 2013).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, below, fraction, random_bits_at
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import battles_fought
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import step
from cinco.cousins.engine.sight import imagine
from cinco.cousins.engine.single import Records, new_records
from cinco.cousins.engine.state import Box, PackedAction, State
from cinco.cousins.strategy.greedy import EPSILON, gain, greedy_action
from cinco.cousins.strategy.judging import Weights, yorks_chance
from cinco.cousins.strategy.plans import Plans
from cinco.cousins.strategy.tactics import in_battle, likely_roll

RANDOM, GREEDY, SEARCH = range(3)  # the players
# A workspace's positions: what the mover sees, a guess at the rest, and a simulated game itself.
SIGHT, WORLD, TRUTH = range(3)
_POSITIONS = 3
_PLAY_OUTS_AN_ACTION = 16  # a small budget goes to the actions that gain most at once
_PRIOR = 0.2  # a unit of gain counts as this many wins, which only a small budget notices
_CARD_PHASES = 3  # swapping, committing and acting
_DRAWS_A_TURN = 1000  # the stretch of a play-out's random streams that each turn has to itself


class Workspace(NamedTuple):
    """The tables and the scratch memory that one thread thinks with, as kernels cannot allocate."""

    plans: Plans
    weights: Weights
    states: Records  # at SIGHT, WORLD and TRUTH
    raw_states: NDArray[np.int64]  # the same memory as `states`, for copying
    tapes: Records
    out: Actions  # the options of a position within a play-out
    actions: Actions  # the options at SIGHT
    scores: NDArray[np.float64]  # of those options


def new_workspace(plans: Plans, weights: Weights) -> Workspace:
    """Allocate a workspace that plays battles by `plans` and judges standings by `weights`."""
    states = new_records(st.STATE, _POSITIONS)
    return Workspace(
        plans=plans,
        weights=weights,
        states=states,
        raw_states=states.view(np.int64).reshape(_POSITIONS, -1),
        tapes=new_records(tp.TAPE, _POSITIONS),
        out=np.empty(st.MOST_OPTIONS, np.int64),
        actions=np.empty(st.MOST_OPTIONS, np.int64),
        scores=np.empty(st.MOST_OPTIONS),
    )


@inlined
def copy_state(workspace: Workspace, source: int, target: int) -> None:
    """Copy one of the workspace's positions over another. Each is SIGHT, WORLD or TRUTH."""
    for index in range(workspace.raw_states.shape[1]):
        workspace.raw_states[target, index] = workspace.raw_states[source, index]


@merged
def decide(
    workspace: Workspace, box: Box, player: int, budget: int, key: StreamKey
) -> PackedAction:
    """Return the action of the RANDOM, GREEDY or SEARCH player who sees the position at SIGHT.

    SEARCH spends about `budget` play-outs, except in battle, where it plays as GREEDY does.
    """
    sight = workspace.states[SIGHT]
    count = list_options(sight, box, workspace.actions)
    if player == RANDOM or count == 1:
        return int(workspace.actions[below(key, count)])
    if player == SEARCH and not in_battle(sight):
        return _search(workspace, box, count, budget, key)
    copy_state(workspace, SIGHT, WORLD)
    world = workspace.states[WORLD]
    imagine(world, sight.mover, key)
    return greedy_action(world, box, workspace.plans, random_bits_at(key, 0), workspace.out)


@merged
def _search(
    workspace: Workspace, box: Box, count: int, budget: int, key: StreamKey
) -> PackedAction:
    """Return the best of the workspace's first `count` actions, by sequential halving."""
    for index in range(count):
        noise = EPSILON * fraction(random_bits_at(key, -1 - index))
        greedy_gain = gain(workspace.states[SIGHT], box, workspace.actions[index])
        workspace.scores[index] = _PRIOR * (greedy_gain + noise)
    alive = min(count, max(budget // _PLAY_OUTS_AN_ACTION, 2))
    _bring_forward(workspace, alive, count)

    stages = bit_length(alive - 1)  # the halvings that leave one action
    worlds = 0
    while alive > 1:
        for _ in range(max(budget // (stages * alive), 1)):
            worlds += 1
            world_key = random_bits_at(key, worlds)
            for index in range(alive):
                action = workspace.actions[index]
                workspace.scores[index] += play_out(workspace, box, action, world_key)
        better_half = (alive + 1) // 2
        _bring_forward(workspace, better_half, alive)
        alive = better_half
    return int(workspace.actions[0])


@called
def _bring_forward(workspace: Workspace, wanted: int, count: int) -> None:
    """Sort the best `wanted` of the first `count` actions to the front, with their scores."""
    scores = workspace.scores
    actions = workspace.actions
    for front in range(wanted):
        for other in range(front + 1, count):
            if scores[other] > scores[front]:
                scores[front], scores[other] = scores[other], scores[front]
                actions[front], actions[other] = actions[other], actions[front]


@called
def play_out(workspace: Workspace, box: Box, action: PackedAction, key: StreamKey) -> float:
    """Return the mover's chance of winning the game after an action, in the world of `key`.

    It starts from the position at SIGHT. Both sides play greedily until the battle is over, and
    the judge scores what is left.
    """
    copy_state(workspace, SIGHT, WORLD)
    state = workspace.states[WORLD]
    tape = workspace.tapes[WORLD]
    side = state.mover
    fought = battles_fought(state)
    _guess_secrets(workspace, box, state, key)
    tp.rewind(tape, random_bits_at(key, 1))
    decisions = 0
    while True:
        if state.phase <= st.ACTING:  # each turn reads its own dice, whatever was rolled before it
            turn = 1 + state.phase + _CARD_PHASES * (state.held[0] + state.held[1])
            decisions = _DRAWS_A_TURN * turn
            tape.position = decisions
        step(state, box, tape, action)
        if battles_fought(state) > fought:
            chance = yorks_chance(state, workspace.weights)
            return chance if side == st.YORK else 1 - chance
        decisions += 1
        bits = random_bits_at(key, 1 + decisions)
        action = greedy_action(state, box, workspace.plans, bits, workspace.out)


@merged
def _guess_secrets(workspace: Workspace, box: Box, state: State, key: StreamKey) -> None:
    """Fill in what the mover cannot see: the rival's hand, and any sealed card or hidden dice."""
    imagine(state, state.mover, key)
    bits = random_bits_at(key, 0)
    if state.phase <= st.COMMITTING and state.mover == st.LANCASTER:
        state.mover = st.YORK
        yorks_choice = greedy_action(state, box, workspace.plans, bits, workspace.out)
        _, card, _, _, _, _ = st.unpack_action(yorks_choice)
        state.sealed = card
        state.mover = st.LANCASTER
    elif state.phase == st.DOUBTING:
        state.attack_roll = likely_roll(state, box, workspace.plans, bits)
