"""The ways into the compiled players: one choice, a hint's play-outs, and whole games."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import inlined, kernel
from cinco.core.streams import below, random_bits_at, stream_key
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import battles_fought
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import BEGIN, step
from cinco.cousins.engine.sight import hide
from cinco.cousins.engine.single import Records
from cinco.cousins.engine.state import Box, State
from cinco.cousins.strategy.judging import FEATURES, SHAPE, feature
from cinco.cousins.strategy.search import (
    RANDOM,
    SIGHT,
    TRUTH,
    Workspace,
    copy_state,
    decide,
    play_out,
)

# One game. `dealt` is how many more times York was dealt each card than Lancaster was, and
# `standings` holds the judge's features after each round that did not end the game.
ROW = np.dtype(
    (
        np.record,
        [
            *((name, np.int32) for name in ("winner", "ending", "rounds", "decisions")),
            ("dealt", np.int8, st.CARDS),
            ("standings", np.int8, SHAPE),
        ],
    )
)


@kernel
def chosen(workspace: Workspace, boxes: Records, player: int, budget: int, key: int) -> int:
    return decide(workspace, boxes[0], player, budget, key)


@kernel
def play_outs(
    workspace: Workspace, boxes: Records, acts: Actions, key: int, chances: NDArray[np.float64]
) -> None:
    """Fill `chances`, by action and world."""
    for index in range(len(acts)):
        for world in range(chances.shape[1]):
            chances[index, world] = play_out(
                workspace, boxes[0], acts[index], random_bits_at(key, world)
            )


@kernel
def play_games(
    workspace: Workspace,
    boxes: Records,
    players: tuple[int, int],
    budget: int,
    seed: int,
    first: int,
    rows: Records,
    detailed: bool,
) -> None:
    """Fill zeroed `rows` with the games numbered from `first`."""
    s, box, tape = workspace.states[TRUTH], boxes[0], workspace.tapes[TRUTH]
    for index in range(len(rows)):
        row, number = rows[index], first + index
        act = int(np.int64(BEGIN))  # as a literal, it would have the rules compiled twice
        tp.cue(tape, stream_key(seed, number, tp.CHANCE_LANE))
        keys = (
            stream_key(seed, number, tp.PLAYER_LANE),
            stream_key(seed, number, tp.PLAYER_LANE + 1),
        )
        while True:
            step(s, box, tape, act)
            if s.phase == st.OVER:
                break
            if detailed:
                _note_details(s, tape, row)
            act = _choice(
                workspace,
                box,
                players[s.mover],
                budget,
                random_bits_at(keys[s.mover], row.decisions),
            )
            row.decisions += 1
        row.winner, row.ending, row.rounds = s.victor, s.ending, s.round_number


@merged
def _choice(workspace: Workspace, box: Box, player: int, budget: int, key: int) -> int:
    s = workspace.states[TRUTH]
    if player == RANDOM:  # the options hold no secret, so there is nothing to hide
        return int(workspace.out[below(key, list_options(s, box, workspace.out))])
    copy_state(workspace, TRUTH, SIGHT)
    hide(workspace.states[SIGHT], s.mover)
    return decide(workspace, box, player, budget, key)


@inlined
def _note_details(s: State, tape: tp.Tape, row: State) -> None:
    for index in range(tape.noted):
        what, side, a = tp.read(tape.notes[index])
        if what == tp.DEALT:
            row.dealt[a] += 1 - 2 * side
        elif what == tp.ROUND and battles_fought(s):
            for n in range(FEATURES):
                row.standings[battles_fought(s) - 1, n] = feature(s, n)
