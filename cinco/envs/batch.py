"""Thousands of deals stepped at once, with numpy arrays in and out."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinco.core.bits import signed
from cinco.core.checks import seed_number, seed_or_secret, whole_number
from cinco.core.jit.compiling import called, kernel
from cinco.engine.rules import legal_kinds, points
from cinco.engine.sight import as_rival_sees, event_of, sight_of
from cinco.engine.single import dealt, moved, packed, unpacked
from cinco.engine.state import OVER
from cinco.envs.encoding import (
    ACTIONS,
    OBSERVATION_SIZE,
    RECENT,
    act_for,
    is_legal,
    size_of,
    write_mask,
    write_observation,
    write_tracked,
)
from cinco.envs.tracking import COLUMNS, track
from cinco.game.actions import IllegalAction
from cinco.game.rules import CallRule, Rules, traditional_rules

MAX_SIZE = 2**20
_COUNT = len(ACTIONS)
# A deal's row: its packed position, then these, then each seat's last events, the newest first,
# then the cards that each has followed.
_NUMBER, _STARTER, _KEY, _EVENTS = range(4, 8)
_TRACKED = _EVENTS + 2 * RECENT


class Step(NamedTuple):
    """Arrays with a row for each deal. A deal that has just ended shows its successor's start."""

    observation: NDArray[np.float32]  # of the seat to move
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int8]  # who is to move
    rewards: NDArray[np.float32]  # by seat: its points less the rival's; 0 until the end
    done: NDArray[np.bool_]


class Batch:
    """Row `i` plays `Deal(seed, i)`, then `Deal(seed, i + size)`, and so on."""

    def __init__(
        self,
        size: int,
        seed: int | None = None,
        rules: Rules | None = None,
        observation: str = "recent",
    ) -> None:
        self._width = size_of(observation)
        self.size = whole_number("The size of a batch", size, 1, MAX_SIZE)
        self.seed = seed_or_secret(seed)
        self.rules = traditional_rules(rules, "An environment")
        self._deals: NDArray[np.int64] | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Deal every row anew: from the first deals of a seed, or else from deals not yet seen."""
        first = 0 if self._deals is None else int(self._deals[:, _NUMBER].max()) + 1
        if seed is not None:
            self.seed, first = seed_number(seed), 0
        self._deals = np.zeros((self.size, _TRACKED + 2 * COLUMNS), np.int64)
        _deal_all(self._deals, signed(self.seed), first, self.rules.packed_house)
        return self._shown(self._blank())

    def step(self, actions: ArrayLike) -> Step:
        """An action's number for each row. If any is illegal, no row moves."""
        if self._deals is None:
            raise ValueError("Call reset() before step().")
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"Expected {self.size} whole numbers, not {given.dtype} of shape {given.shape}."
            )
        numbers = given.astype(np.int64)
        if (row := _first_illegal(self._deals, numbers)) >= 0:
            raise IllegalAction(f"Action {given[row]} is not legal in row {row}.")
        step, at_once = self._blank(), self.rules.call is CallRule.AT_ONCE
        full = self._width > OBSERVATION_SIZE
        _move_all(self._deals, numbers, signed(self.seed), at_once, full, step.rewards, step.done)
        return self._shown(step)

    def _blank(self) -> Step:
        return Step(
            np.empty((self.size, self._width), np.float32),
            np.empty((self.size, _COUNT), np.bool_),
            np.empty(self.size, np.int8),
            np.zeros((self.size, 2), np.float32),
            np.zeros(self.size, np.bool_),
        )

    def _shown(self, step: Step) -> Step:
        _show_all(self._deals, step.observation, step.action_mask, step.seat)
        return step


@called
def _deal(row: Any, seed: int, number: int, house: int) -> None:
    s, row[_STARTER], row[_KEY] = dealt(seed, number, house, None)
    row[0], row[1], row[2], row[3] = packed(s)
    row[_NUMBER] = number
    for n in range(_EVENTS, len(row)):
        row[n] = 0


@called
def _remember(row: Any, seat: int, event: int) -> None:
    newest = _EVENTS + seat * RECENT
    for n in range(newest + RECENT - 1, newest, -1):
        row[n] = row[n - 1]
    row[newest] = event


@kernel
def _deal_all(deals: Any, seed: int, first: int, house: int) -> None:
    for n in range(len(deals)):
        _deal(deals[n], seed, first + n, house)


@kernel
def _first_illegal(deals: Any, numbers: Any) -> int:
    for n in range(len(deals)):
        s = unpacked(deals[n])
        if not (0 <= numbers[n] < _COUNT and is_legal(numbers[n], legal_kinds(s), s.mine)):
            return n
    return -1


@kernel
def _move_all(
    deals: Any, numbers: Any, seed: int, at_once: bool, full: bool, rewards: Any, done: Any
) -> None:
    for n in range(len(deals)):
        row = deals[n]
        before = unpacked(row)
        seat, act = row[_STARTER] ^ before.turn & 1, act_for(numbers[n], before.mine)
        s, got = moved(before, act, row[_KEY], 0, at_once)
        if s.phase >= OVER:
            rival, mover = points(s)
            rewards[n, seat], rewards[n, 1 - seat], done[n] = mover - rival, rival - mover, True
            _deal(row, seed, row[_NUMBER] + len(deals), s.house)
        else:
            row[0], row[1], row[2], row[3] = packed(s)
            event = event_of(seat, act, got, before.face_up)
            _remember(row, seat, event)
            _remember(row, 1 - seat, as_rival_sees(event))
            if full:
                track(row[_TRACKED + seat * COLUMNS :], event, seat, row[_STARTER])
                rivals = row[_TRACKED + (1 - seat) * COLUMNS :]
                track(rivals, as_rival_sees(event), 1 - seat, row[_STARTER])


@kernel
def _show_all(deals: Any, observations: Any, masks: Any, seats: Any) -> None:
    for n in range(len(deals)):
        row = deals[n]
        seen = sight_of(unpacked(row))
        seats[n] = seat = row[_STARTER] ^ seen.turn & 1
        events = row[_EVENTS + seat * RECENT :]
        write_observation(observations[n], seen, events, seat, row[_STARTER], True)
        if observations.shape[1] > OBSERVATION_SIZE:
            write_tracked(observations[n], row[_TRACKED + seat * COLUMNS :], seen)
        write_mask(masks[n], seen.legal, seen.hand)
