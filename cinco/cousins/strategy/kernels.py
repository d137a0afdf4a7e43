"""The ways into the compiled players: one choice, a hint's play-outs, and whole games."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import inlined, kernel
from cinco.core.streams import StreamKey, below, random_bits_at, stream_key
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import battles_fought
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.rules import BEGIN, step
from cinco.cousins.engine.sight import hide
from cinco.cousins.engine.single import Records
from cinco.cousins.engine.state import Box, PackedAction, State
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

# What is kept of one simulated game.
_ROW_FIELDS = [
    ("winner", np.int32),
    ("ending", np.int32),
    ("rounds", np.int32),
    ("decisions", np.int32),
    ("dealt", np.int8, st.CARDS),  # how many more times York was dealt each card than Lancaster
    ("standings", np.int8, SHAPE),  # the judge's features after each round but the game's last
]
ROW = np.dtype((np.record, _ROW_FIELDS))


@kernel
def choose_action(
    workspace: Workspace, boxes: Records, player: int, budget: int, key: StreamKey
) -> PackedAction:
    """Return the action of the RANDOM, GREEDY or SEARCH player in the position at SIGHT."""
    return decide(workspace, boxes[0], player, budget, key)


@kernel
def play_outs(
    workspace: Workspace,
    boxes: Records,
    actions: Actions,
    key: StreamKey,
    chances: NDArray[np.float64],
) -> None:
    """Fill `chances`, by action and world, with the mover's chance of winning after a play-out.

    The play-outs start from the position at SIGHT, and every action meets the same worlds.
    """
    for index in range(len(actions)):
        for world in range(chances.shape[1]):
            world_key = random_bits_at(key, world)
            chances[index, world] = play_out(workspace, boxes[0], actions[index], world_key)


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
    """Play the games numbered from `first`, and record each in one of `rows`, which are zeroed.

    The fields `dealt` and `standings` are filled only if `detailed` is true.
    """
    state = workspace.states[TRUTH]
    tape = workspace.tapes[TRUTH]
    box = boxes[0]
    for index in range(len(rows)):
        row = rows[index]
        number = first + index
        tp.rewind(tape, stream_key(seed, number, tp.CHANCE_LANE))
        player_keys = (
            stream_key(seed, number, tp.PLAYER_LANE + st.YORK),
            stream_key(seed, number, tp.PLAYER_LANE + st.LANCASTER),
        )
        action = int(np.int64(BEGIN))  # as a literal, it would have the rules compiled twice
        while True:
            step(state, box, tape, action)
            if state.phase == st.OVER:
                break
            if detailed:
                _record_details(state, tape, row)
            key = random_bits_at(player_keys[state.mover], row.decisions)
            action = _decide_from_view(workspace, box, players[state.mover], budget, key)
            row.decisions += 1
        row.winner = state.victor
        row.ending = state.ending
        row.rounds = state.round_number


@merged
def _decide_from_view(
    workspace: Workspace, box: Box, player: int, budget: int, key: StreamKey
) -> PackedAction:
    """Return the mover's action at TRUTH, having shown the player only what the mover sees."""
    state = workspace.states[TRUTH]
    if player == RANDOM:  # the options hold no secret, so there is nothing to hide
        count = list_options(state, box, workspace.out)
        return int(workspace.out[below(key, count)])
    copy_state(workspace, TRUTH, SIGHT)
    hide(workspace.states[SIGHT], state.mover)
    return decide(workspace, box, player, budget, key)


@inlined
def _record_details(state: State, tape: tp.Tape, row: State) -> None:
    """Add to a game's row the cards that the last step dealt, and the standing if a round began."""
    for index in range(tape.noted):
        what, side, card = tp.read_note(tape.notes[index])
        if what == tp.DEALT:
            row.dealt[card] += 1 if side == st.YORK else -1
        elif what == tp.ROUND and battles_fought(state):
            last_round = battles_fought(state) - 1
            for column in range(FEATURES):
                row.standings[last_round, column] = feature(state, column)
