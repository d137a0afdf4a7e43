"""Information-set search: try each action in many worlds that the mover cannot tell apart.

A play-out runs to the end of the round, and the judge takes it from there. Every action meets
the same worlds and the same dice, and the worse half is dropped at each stage.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import below, fraction, random_bits_at
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import battles_fought
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import step
from cinco.cousins.engine.sight import imagine
from cinco.cousins.engine.single import Records, blank
from cinco.cousins.engine.state import Box
from cinco.cousins.strategy.greedy import EPSILON, gain, greedy_action
from cinco.cousins.strategy.judging import Weights, yorks_chance
from cinco.cousins.strategy.plans import Plans
from cinco.cousins.strategy.tactics import in_battle, likely_roll

RANDOM, GREEDY, SEARCH = range(3)
SIGHT, WORLD, TRUTH = range(3)  # the desk's positions; only a simulation has the last
_PLAY_OUTS_AN_ACTION = 16  # a small budget goes to the actions that gain most at once
_PRIOR = 0.2  # a unit of gain counts as this many wins, which only a small budget notices


class Workspace(NamedTuple):
    """What one thread thinks with. Kernels cannot allocate."""

    plans: Plans
    weights: Weights
    states: Records
    words: NDArray[np.int64]  # the same memory as `states`, for copying
    tapes: Records
    out: Actions
    actions: Actions
    scores: NDArray[np.float64]


def new_workspace(plans: Plans, weights: Weights) -> Workspace:
    states = blank(st.STATE, 3)
    words = states.view(np.int64).reshape(3, -1)
    out, actions = np.empty((2, st.MOST_OPTIONS), np.int64)
    return Workspace(
        plans, weights, states, words, blank(tp.TAPE, 3), out, actions, np.empty(len(out))
    )


@inlined
def copy_state(workspace: Workspace, source: int, target: int) -> None:
    for index in range(workspace.words.shape[1]):
        workspace.words[target, index] = workspace.words[source, index]


@merged
def decide(workspace: Workspace, box: Box, player: int, budget: int, key: int) -> int:
    """The action of a player who sees the position at SIGHT."""
    sight = workspace.states[SIGHT]
    count = list_options(sight, box, workspace.actions)
    if player == RANDOM or count == 1:
        return int(workspace.actions[below(key, count)])
    if player == SEARCH and not in_battle(sight):
        return _best(workspace, box, count, budget, key)
    copy_state(workspace, SIGHT, WORLD)
    imagine(workspace.states[WORLD], sight.mover, key)
    return greedy_action(
        workspace.states[WORLD], box, workspace.plans, random_bits_at(key, 0), workspace.out
    )


@merged
def _best(workspace: Workspace, box: Box, count: int, budget: int, key: int) -> int:
    for index in range(count):
        epsilon = EPSILON * fraction(random_bits_at(key, -1 - index))
        workspace.scores[index] = _PRIOR * (
            gain(workspace.states[SIGHT], box, workspace.actions[index]) + epsilon
        )
    alive = min(count, max(budget // _PLAY_OUTS_AN_ACTION, 2))
    stages, worlds = bit_length(alive - 1), 0
    _bring_forward(workspace, alive, count)
    while alive > 1:
        for _ in range(max(budget // (stages * alive), 1)):
            worlds += 1
            for index in range(alive):
                workspace.scores[index] += play_out(
                    workspace, box, workspace.actions[index], random_bits_at(key, worlds)
                )
        _bring_forward(workspace, (alive + 1) // 2, alive)
        alive = (alive + 1) // 2
    return int(workspace.actions[0])


@called
def _bring_forward(workspace: Workspace, wanted: int, count: int) -> None:
    """Sort the best `wanted` of the first `count` actions to the front."""
    scores, actions = workspace.scores, workspace.actions
    for front in range(wanted):
        for other in range(front + 1, count):
            if scores[other] > scores[front]:
                scores[front], scores[other] = scores[other], scores[front]
                actions[front], actions[other] = actions[other], actions[front]


@called
def play_out(workspace: Workspace, box: Box, act: int, key: int) -> float:
    """The mover's chance of winning after `act`, in the world that `key` picks."""
    copy_state(workspace, SIGHT, WORLD)
    s, tape = workspace.states[WORLD], workspace.tapes[WORLD]
    side, fought, decisions = s.mover, battles_fought(s), 0
    imagine(s, side, key)
    if s.phase <= st.COMMITTING and side == st.LANCASTER:
        s.mover = st.YORK
        s.sealed = st.unpacked(
            greedy_action(s, box, workspace.plans, random_bits_at(key, 0), workspace.out)
        )[1]
        s.mover = side
    elif s.phase == st.DOUBTING:
        s.attack_roll = likely_roll(s, box, workspace.plans, random_bits_at(key, 0))
    tp.cue(tape, random_bits_at(key, 1))
    while True:
        if s.phase <= st.ACTING:  # each turn reads its own dice, whatever was rolled before it
            decisions = tape.position = 1000 * (1 + s.phase + 3 * (s.held[0] + s.held[1]))
        step(s, box, tape, act)
        if battles_fought(s) > fought:
            chance = yorks_chance(s, workspace.weights)
            return chance if side == st.YORK else 1 - chance
        decisions += 1
        act = greedy_action(
            s, box, workspace.plans, random_bits_at(key, 1 + decisions), workspace.out
        )
