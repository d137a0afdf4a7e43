"""Sequels: the ways in which the few moves after an action go, and how often.

Each particle of the belief is played through the action and on, with El Cuervo moving for both,
until it is the mover's turn for the second time. What the mover would have seen of that is a
*sequel*: the steps that it adds to the deal's line. All cards above 5 count as one, "6+", and the
chance of a sequel is its share of the particles.

Only the traditional mode has lines, so the other modes have no sequels.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.state import DISCARD, FACE_UP, OVER, REPLACE, STEAL, Act, CardMask, Rank
from cinco.game.actions import KINDS, Action, Kind
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, Step
from cinco.game.view import View
from cinco.strategy.features.hands import bucket_of
from cinco.strategy.players.play import (
    World,
    advance,
    chance_outcome_at,
    decision_at,
    players_bits,
    streams_from,
)
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.search.beliefs import Particles, belief_kernel, world_at

Sequel = tuple[Step, ...]  # it begins with the action itself
Sequels = dict[Sequel, float]  # with their chances, the likeliest first
Codes = NDArray[np.int32]

_TURNS = 4  # the mover's, the rival's, and one more of each
_MOST_MOVES = 2 * _TURNS  # under "at_once", a call or a done may follow each action

# A kernel writes each move as one number, with a digit in this base for each field of `_SeenMove`.
_BASE = 8
_NO_MOVE = -1


class _SeenMove(NamedTuple):
    """A move as the viewer saw it. A card is 0 if unseen, its rank up to 5, or 6 if above."""

    seat: int
    kind: int
    slot: int
    gave: int
    got: int
    got_too: int
    next_face_up: int  # if the move ends a round


def sequels_of(
    view: View, action: Action, particles: Particles, policy: Policy, reply: Mapping[Kind, float]
) -> Sequels:
    """Return the sequels of an action, whose chances sum to 1, or none in a mode with extras.

    `reply` has the chance of each kind of answer from the rival. It counts his whole mix in each
    particle, so it is less noisy than the answers drawn here, and they are weighted to match it.
    """
    if view.rules.has_extras:
        return {}
    codes = np.full((len(particles.rows), _MOST_MOVES), _NO_MOVE, np.int32)
    _follow(codes, particles, Act(*action.act), policy)

    counts: dict[tuple[int, ...], int] = defaultdict(int)
    for row in codes.tolist():
        counts[tuple(row)] += 1
    sequels = {_decode_row(row, action): count / len(codes) for row, count in counts.items()}
    weighted = _weigh_by_reply(sequels, reply)
    return dict(sorted(weighted.items(), key=lambda pair: -pair[1]))


def _weigh_by_reply(sequels: Sequels, reply: Mapping[Kind, float]) -> Sequels:
    """Return the sequels with each kind of answer scaled to its chance in `reply`."""
    answers = {sequel: _answer_in(sequel) for sequel in sequels}
    drawn: dict[Kind, float] = defaultdict(float)
    for sequel, answer in answers.items():
        if answer:
            drawn[answer] += sequels[sequel]
    answered = sum(drawn.values())
    expected = sum(reply.get(answer, 0.0) for answer in drawn)
    if not expected:
        return sequels

    weighted = dict(sequels)
    for sequel, answer in answers.items():
        if answer:
            weighted[sequel] *= answered * reply.get(answer, 0.0) / expected / drawn[answer]
    return weighted


def _answer_in(sequel: Sequel) -> Kind | None:
    """Return the kind of the rival's first move, or None if the deal ends before it."""
    for step in sequel:
        if isinstance(step, LineMove) and step.seat == RIVAL:
            return step.kind
    return None


def _decode_row(row: tuple[int, ...], action: Action) -> Sequel:
    """Return the steps that a kernel wrote. The action's own card keeps its rank."""
    first, *later = (step for code in row if code != _NO_MOVE for step in _decode_move(code))
    assert isinstance(first, LineMove)
    gave = action.card.rank if action.card else None
    return (LineMove(ME, action.kind, gave, first.got, action.slot), *later)


@lru_cache(maxsize=4096)
def _decode_move(code: int) -> tuple[Step, ...]:
    """Return the step for a move's number, and another if a new round opens after it."""
    digits = [code // _BASE**place % _BASE for place in range(len(_SeenMove._fields))]
    seen = _SeenMove(*digits)
    move = LineMove(
        seat=seen.seat,
        kind=KINDS[seen.kind],
        gave=_rank_in_line(seen.gave) if seen.gave else None,
        got=tuple(_rank_in_line(card) for card in (seen.got, seen.got_too) if card),
        slot=seen.slot if seen.kind == REPLACE else None,
    )
    if seen.next_face_up:
        return move, FaceUp(_rank_in_line(seen.next_face_up))
    return (move,)


def _rank_in_line(card: int) -> Rank:
    return BIG if card > GOAL else card


@belief_kernel
def _follow(codes: Codes, particles: Particles, act: Act, policy: Policy) -> None:
    """Fill in a row of `codes` for each particle. Every action gets the same luck."""
    for particle in range(len(codes)):
        world = world_at(particles, particle)
        _follow_in(codes[particle], world, act, policy, random_bits_at(1, particle))


@called
def _follow_in(codes: Codes, world: World, act: Act, policy: Policy, key: StreamKey) -> None:
    """Play one world on from an action, and write each move as the first mover sees it."""
    first_turn = world.state.turn
    streams = streams_from(key)
    for move in range(_MOST_MOVES):
        after = advance(world, act, chance_outcome_at(world, streams))
        codes[move] = _encode(_as_seen(world, act, after, first_turn))
        world = after
        if world.state.phase >= OVER or world.state.turn == first_turn + _TURNS:
            break
        act = choose(policy, decision_at(world), players_bits(world, streams))


@inlined
def _as_seen(before: World, act: Act, after: World, viewers_turn: int) -> _SeenMove:
    """Return a move with the cards that a line names in it."""
    turn = before.state.turn
    seat = (turn - viewers_turn) & 1
    turn_passed = after.state.turn != turn
    hand_after = after.state.theirs if turn_passed else after.state.mine
    takes_face_up = act.kind == REPLACE and act.slot == FACE_UP

    gave = act.card if seat == ME or act.kind == DISCARD or takes_face_up else 0
    got = hand_after & ~before.state.mine
    if takes_face_up or (seat == RIVAL and act.kind != STEAL):
        got = 0
    ends_round = turn_passed and turn & 1 == 1 and after.state.phase < OVER
    next_face_up = after.state.face_up if ends_round else 0
    return _SeenMove(
        seat,
        act.kind,
        act.slot if act.kind == REPLACE else 0,
        _blur(gave),
        _blur(lowest_bit(got)),
        _blur(got ^ lowest_bit(got)),
        _blur(next_face_up),
    )


@inlined
def _blur(card: CardMask) -> int:
    return bucket_of(card) + 1 if card else 0


@inlined
def _encode(move: _SeenMove) -> int:
    code = move.next_face_up
    for digit in (move.got_too, move.got, move.gave, move.slot, move.kind, move.seat):
        code = code * _BASE + digit
    return code
