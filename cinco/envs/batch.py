"""Thousands of deals stepped at once, with numpy arrays in and out.

Each deal is one row of an integer array, and each step is three passes over those rows: one checks
every action, one makes the moves, and one writes what each next mover sees.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinco.core.bits import signed
from cinco.core.checks import seed_number, seed_or_secret, whole_number
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.engine.rules import legal_kinds, points
from cinco.engine.sight import PackedEvent, as_rival_sees, event_of, sight_of
from cinco.engine.single import pack_state, play_recorded_move, set_up_deal, unpack_state
from cinco.engine.state import OVER, State
from cinco.envs import tracking
from cinco.envs.encoding import (
    ACTION_COUNT,
    OBSERVATION_SIZE,
    RECENT,
    act_for,
    is_legal,
    write_mask,
    write_observation,
)
from cinco.game.actions import IllegalAction
from cinco.game.rules import CallRule, Rules, check_traditional_rules

MAX_SIZE = 2**20

# The columns of a deal's row. The first four are its packed state.
_NUMBER = 4  # Which of the seed's deals it is.
_STARTER = 5
_KEY = 6  # The key of its chance.
_EVENTS = 7  # Seat 0's recent events, newest first, and then seat 1's.
_TRACKED = _EVENTS + 2 * RECENT  # The cards that seat 0 has followed, and then seat 1's.
_ROW_SIZE = _TRACKED + 2 * tracking.COLUMNS


class Step(NamedTuple):
    """What a `Batch` shows after a reset or a step: arrays with one row for each deal.

    Where a deal has just ended, `rewards` and `done` tell of it, and the other arrays already show
    the start of the row's next deal.

    Attributes:
        observation: What the seat to move knows, as `envs.observation` gives it.
        action_mask: Whether each action is legal for that seat.
        seat: The seat to move.
        rewards: For seats 0 and 1, its points less its rival's. They are 0 until the deal ends.
        done: Whether the step ended the row's deal.

    Example:
        >>> from cinco import envs
        >>> step = envs.Batch(3, seed=1).reset()
        >>> step.observation.shape, step.action_mask.shape, step.rewards.shape
        ((3, 502), (3, 54), (3, 2))
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int8]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class Batch:
    """Many deals that are played side by side. A deal that ends is replaced by a new one at once.

    Row `i` plays `Deal(seed, i)`, then `Deal(seed, i + size)`, and so on.

    Args:
        size: The number of rows, from 1 to 2**20.
        seed: It fixes the chance of every deal. By default it is a fresh one.
        rules: Rules of the traditional mode. By default they are `Rules()`.

    Attributes:
        size: The number of rows.
        seed: The seed of the deals in play.
        rules: The rules of every deal.

    Raises:
        ValueError: If the size or the seed is out of range, or the rules are of another mode.

    Example:
        >>> from cinco import envs
        >>> batch = envs.Batch(100, seed=1)
        >>> step = batch.reset()
        >>> step = batch.step(step.action_mask.argmax(axis=1))  # Each row's first legal action.
        >>> step.observation.shape
        (100, 502)
    """

    def __init__(self, size: int, seed: int | None = None, rules: Rules | None = None) -> None:
        self.size = whole_number("The size of a batch", size, 1, MAX_SIZE)
        self.seed = seed_or_secret(seed)
        self.rules = check_traditional_rules(rules, "An environment")
        self._deals: NDArray[np.int64] | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Start a new deal in every row, and return what each starter sees.

        Args:
            seed: With one, the rows start from that seed's first deals. Without, they take deals
                of the current seed that have not been played yet.

        Raises:
            ValueError: If the seed is not a whole number from 0 to 2**64 - 1.

        Example:
            >>> from cinco import Deal, envs
            >>> envs.Batch(2).reset(seed=1).seat.tolist()
            [1, 0]
            >>> Deal(1, 0).starter, Deal(1, 1).starter
            (1, 0)
        """
        first_number = 0
        if seed is not None:
            self.seed = seed_number(seed)
        elif self._deals is not None:
            first_number = int(self._deals[:, _NUMBER].max()) + 1
        self._deals = np.zeros((self.size, _ROW_SIZE), np.int64)
        _deal_all(self._deals, signed(self.seed), first_number, self.rules.packed_house)
        step = self._blank_step()
        _observe_all(self._deals, step.observation, step.action_mask, step.seat)
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Make one move in every row, and return the rewards and what each next mover sees.

        Args:
            actions: The number of an action for each row, as in `ACTIONS`.

        Raises:
            IllegalAction: If any action is illegal. No row moves then.
            ValueError: If there is not one whole number for each row, or `reset` was not called.

        Example:
            >>> from cinco import envs
            >>> batch = envs.Batch(2, seed=1)
            >>> batch.reset().seat.tolist()
            [1, 0]
            >>> batch.step([envs.ACTIONS.index("draw")] * 2).seat.tolist()
            [0, 1]
        """
        if self._deals is None:
            raise ValueError("Call reset() before step().")
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"Expected {self.size} whole numbers, not {given.dtype} of shape {given.shape}."
            )
        numbers = given.astype(np.int64)
        illegal_row = _first_illegal(self._deals, numbers)
        if illegal_row >= 0:
            raise IllegalAction(f"Action {given[illegal_row]} is not legal in row {illegal_row}.")
        at_once = self.rules.call is CallRule.AT_ONCE
        step = self._blank_step()
        _move_all(self._deals, numbers, signed(self.seed), at_once, step.rewards, step.done)
        _observe_all(self._deals, step.observation, step.action_mask, step.seat)
        return step

    def _blank_step(self) -> Step:
        """Return new arrays for the kernels to fill, with no rewards and no deal done."""
        return Step(
            observation=np.empty((self.size, OBSERVATION_SIZE), np.float32),
            action_mask=np.empty((self.size, ACTION_COUNT), np.bool_),
            seat=np.empty(self.size, np.int8),
            rewards=np.zeros((self.size, 2), np.float32),
            done=np.zeros(self.size, np.bool_),
        )


@called
def _deal(row: Any, seed: int, number: int, house: int) -> None:
    """Overwrite a row with the start of `Deal(seed, number)`."""
    state, starter, key = set_up_deal(seed, number, house, None)
    row[0], row[1], row[2], row[3] = pack_state(state)
    row[_NUMBER] = number
    row[_STARTER] = starter
    row[_KEY] = key
    for column in range(_EVENTS, len(row)):
        row[column] = 0


@inlined
def _state_in(row: Any) -> State:
    """Return the state that is packed in a row's first four columns."""
    return unpack_state((row[0], row[1], row[2], row[3]))


@inlined
def _tracked_column(seat: int) -> int:
    """Return the column at which the cards that a seat has followed begin."""
    return _TRACKED + seat * tracking.COLUMNS


@called
def _remember(row: Any, seat: int, event: PackedEvent) -> None:
    """Add an event to a seat's recent ones, dropping the oldest, and follow its cards."""
    newest = _EVENTS + seat * RECENT
    for column in range(newest + RECENT - 1, newest, -1):
        row[column] = row[column - 1]
    row[newest] = event
    tracking.track(row[_tracked_column(seat) :], event, seat, row[_STARTER])


@kernel
def _deal_all(deals: Any, seed: int, first_number: int, house: int) -> None:
    """Start a deal in each row, numbered from `first_number`."""
    for index in range(len(deals)):
        _deal(deals[index], seed, first_number + index, house)


@kernel
def _first_illegal(deals: Any, numbers: Any) -> int:
    """Return the first row whose number is not that of a legal action, or -1 if there is none."""
    for index in range(len(deals)):
        state = _state_in(deals[index])
        number = numbers[index]
        if number < 0 or number >= ACTION_COUNT:
            return index
        if not is_legal(number, legal_kinds(state), state.mine):
            return index
    return -1


@kernel
def _move_all(deals: Any, numbers: Any, seed: int, at_once: bool, rewards: Any, done: Any) -> None:
    """Make each row's legal move. Where that ends the deal, write its rewards and deal again."""
    for index in range(len(deals)):
        row = deals[index]
        before = _state_in(row)
        seat = row[_STARTER] ^ (before.turn & 1)
        act = act_for(numbers[index], before.mine)
        after, got = play_recorded_move(before, act, row[_KEY], 0, at_once)
        if after.phase >= OVER:
            # The state has turned to the other seat, so that seat's points come first.
            rivals_points, movers_points = points(after)
            rewards[index, seat] = movers_points - rivals_points
            rewards[index, 1 - seat] = rivals_points - movers_points
            done[index] = True
            _deal(row, seed, row[_NUMBER] + len(deals), after.house)
        else:
            row[0], row[1], row[2], row[3] = pack_state(after)
            event = event_of(seat, act, got, before.face_up)
            _remember(row, seat, event)
            _remember(row, 1 - seat, as_rival_sees(event))


@kernel
def _observe_all(deals: Any, observations: Any, masks: Any, seats: Any) -> None:
    """Write each row's seat to move, with that seat's observation and its mask of legal actions."""
    for index in range(len(deals)):
        row = deals[index]
        seen = sight_of(_state_in(row))
        starter = row[_STARTER]
        seat = starter ^ (seen.turn & 1)
        seats[index] = seat
        events = row[_EVENTS + seat * RECENT :]
        tracked = row[_tracked_column(seat) :]
        write_observation(observations[index], seen, events, tracked, seat, starter, True)
        write_mask(masks[index], seen.legal, seen.hand)
