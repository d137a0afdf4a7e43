"""Many deals between two players, inside one kernel.

A player is a name, a `Policy`, or a function `(sight, bits) -> Act` for numba to compile: `sight`
is a `cinco.engine.sight.Sight`, `bits` is 64 random bits, and the result is a
`cinco.engine.state.Act`. An illegal action raises `IllegalAction`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.checks import choose_by_name, seed_number
from cinco.core.jit.compiling import inlined, kernel, uncached_kernel, users_kernel
from cinco.core.jit.storage import load
from cinco.core.streams import RandomBits
from cinco.engine.config import TURN_CAP
from cinco.engine.rules import points
from cinco.engine.sight import Sight
from cinco.engine.state import DISCARD, DONE, LEFT, OVER, REPLACE, RIGHT, Act, State, swap_sides
from cinco.game.actions import IllegalAction
from cinco.game.deal import Deal
from cinco.game.rules import Rules, check_rules, check_traditional_rules
from cinco.strategy.arena.stakes import Games, Stakes, is_over, play_for_game, stakes_of
from cinco.strategy.players.baselines import random_act
from cinco.strategy.players.play import (
    OPENING,
    Dealer,
    Trace,
    UserPlayers,
    begin,
    by_place,
    dealer_of,
    play_out,
)
from cinco.strategy.players.policy import NETWORK, RANDOM, Policy, identity_of, policy_of
from cinco.strategy.players.registry import player_name, policy_named

CompiledPlayer = Callable[[Sight, RandomBits], Act]
Contender = str | Policy | CompiledPlayer
Rows = NDArray[np.void]  # of ROWs or of MOVEs
Traces = NDArray[np.int64]  # a Trace in each row
STARTS = ("opening", "late")  # in the order of the kernels' numbers

# One deal. A is the player in seat 0, and B the one in seat 1.
ROW = np.dtype(
    [
        ("hand_a", "i8"),  # the first hands, as masks of cards
        ("hand_b", "i8"),
        ("turns", "i2"),
        ("sum_a", "i2"),  # of the last hands
        ("sum_b", "i2"),
        ("moves", "i2"),
        ("starter", "i1"),  # 0 for A
        ("ending", "i1"),
        ("points_a", "i1"),
        ("points_b", "i1"),
        ("cards_a", "i1"),  # in the last hands
        ("cards_b", "i1"),
        ("first_deck", "i1"),  # the cards in the deck as the deal began
        ("deck", "i1"),  # and as it ended
    ],
    align=True,
)
# One move: a Trace, with the deal's number, the move's within it, and the seat that moves.
MOVE = np.dtype(
    [
        ("deal", "i8"),
        ("hand", "i8"),
        ("rival_hand", "i8"),
        ("hand_after", "i8"),
        ("face_up", "i8"),
        ("move", "i2"),
        ("turn", "i2"),
        ("seat", "i1"),
        ("kind", "i1"),
        ("slot", "i1"),
        ("extra", "i1"),
        ("deck", "i1"),
    ]
)
_MOST_MOVES = 3 * TURN_CAP  # in a deal: a turn may have an offer to call, and a few have extras
_TRACES_AT_A_TIME = 2**15
_BEGUN = -1  # in a ROW's moves while its deal is being played
_USER_KINDS = (-1, -2)  # of the policies that stand for users' players in seats 0 and 1


class Worlds(NamedTuple):
    """Where some deals begin, in place of their openings."""

    rows: NDArray[np.int64]  # a stored World for each deal
    starter: int  # the seat, in all of them


@runtime_checkable
class Given(Protocol):
    """A point in the middle of a deal, from which to play on: see `cinco.stats.starts`."""

    def worlds(self, seed: int, first: int, stop: int) -> Worlds:
        """Return the first worlds of the deals numbered from `first` up to `stop`."""

    def deal(self, seed: int) -> Deal:
        """Return one such world as a Deal."""


Start = str | Given


@dataclass(frozen=True)
class Duel:
    """A seeded, endless series of deals between two players, any stretch of which can be played.

    `start` is "opening", "late" for a random position with a low deck, or a given point as seat 0
    sees it. With `swapped` the players have each other's cards; a given point ignores it.
    """

    players: tuple[Contender, Contender]
    rules: Rules
    seed: int
    start: Start = "opening"
    swapped: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.players, str) or len(self.players) != 2:
            raise ValueError("A deal needs two players.")
        fields = vars(self)  # the way to set those of a frozen dataclass
        fields["players"] = tuple(_check_player(player) for player in self.players)
        fields["rules"] = check_rules(self.rules)
        fields["seed"] = seed_number(self.seed)
        if isinstance(self.start, Given):
            check_traditional_rules(self.rules, "A position")
        else:
            fields["start"] = choose_by_name("start", self.start, STARTS)
        if self.start == "late":
            check_traditional_rules(self.rules, "A late start")
        if self._has_users_player:
            check_traditional_rules(self.rules, "A compiled player")

    @property
    def identity(self) -> str:
        """A digest of the two strategies, which changes when one is retrained."""
        return identity_of(*self._policies)

    def rows(self, first: int, stop: int, games: Games | None = None) -> Rows:
        """Play the deals numbered from `first` up to but not `stop`, and return a ROW for each.

        With `games`, each is played for its game, and its ROW is zeros if that game is over.
        """
        rows = np.zeros(stop - first, ROW)
        self._fill(rows, first, None, games)
        return rows

    def rows_and_moves(
        self, first: int, stop: int, games: Games | None = None
    ) -> tuple[Rows, Rows]:
        """Play the same deals as `rows`, and return their ROWs and a MOVE for each move made."""
        rows = np.zeros(stop - first, ROW)
        traces = np.empty((_TRACES_AT_A_TIME, len(Trace._fields)), np.int64)
        batches: list[Rows] = []
        done = 0
        while not batches or done < len(rows):  # even no deals compile the kernel
            games_left = None if games is None else Games(games.scores[done:], games.target)
            count = self._fill(rows[done:], first + done, traces, games_left)
            batches.append(moves_of(rows[done : done + count], first + done, traces))
            done += count
        return rows, np.concatenate(batches)

    def _fill(self, rows: Rows, first: int, traces: Traces | None, games: Games | None) -> int:
        """Fill in the rows, or as many as the traces have room for, and return how many."""
        stakes = None if games is None else stakes_of(games, self._minders, self.rules)
        start = OPENING
        worlds = None
        if isinstance(self.start, str):
            start = STARTS.index(self.start)
        else:
            worlds = self.start.worlds(self.seed, first, first + len(rows))
        if self._has_users_player:
            return self._fill_with_users(rows, first, start, worlds, traces, stakes)
        policies = self._policies
        both_random = all(policy.kind == RANDOM for policy in policies)
        seated = None if both_random and stakes is None else policies
        return _play(rows, first, self._dealer, start, worlds, seated, None, traces, stakes)

    def _fill_with_users(
        self,
        rows: Rows,
        first: int,
        start: int,
        worlds: Worlds | None,
        traces: Traces | None,
        stakes: Stakes | None,
    ) -> int:
        functions: list[CompiledPlayer | None] = [None, None]
        policies = list(self._policies)
        for seat, player in enumerate(self.players):
            if callable(player):
                functions[seat] = player
                policies[seat] = policies[seat]._replace(kind=_USER_KINDS[seat])
        users = _compile_users(*functions)
        try:
            return _play_with_users(
                rows,
                first,
                self._dealer,
                start,
                worlds,
                tuple(policies),
                users,
                traces,
                stakes,
            )
        except IllegalAction:
            number = first + np.flatnonzero(rows["moves"] == _BEGUN)[0]
            raise IllegalAction(
                f"A compiled player's action in deal {number} is illegal."
            ) from None

    @property
    def _has_users_player(self) -> bool:
        return any(callable(player) for player in self.players)

    @property
    def _minders(self) -> tuple[bool, bool]:
        """By seat, whether the player minds a game's score, as the named networks do."""
        minds_a, minds_b = (
            isinstance(player, str) and policy.kind == NETWORK
            for player, policy in zip(self.players, self._policies, strict=True)
        )
        return minds_a, minds_b

    @cached_property
    def _dealer(self) -> Dealer:
        return dealer_of(self.rules, self.seed, self.swapped)

    @property
    def _policies(self) -> tuple[Policy, ...]:
        return tuple(_policy_of_player(player, self.rules) for player in self.players)


def _check_player(player: Contender) -> Contender:
    if isinstance(player, Policy) or callable(player):
        return player
    return player_name(player)


def _policy_of_player(player: Contender, rules: Rules) -> Policy:
    if isinstance(player, str):
        return policy_named(player, rules)
    if isinstance(player, Policy):
        return player
    return policy_of(RANDOM)  # it only holds the seat of a user's function


def moves_of(rows: Rows, first: int, traces: Traces) -> Rows:
    """Return a MOVE for each move of some deals, given their ROWs and their traces end to end.

    The deals are numbered from `first`. Turns and moves are counted from 0 in each deal.
    """
    counts = rows["moves"].astype(np.int64)
    moves = np.empty(counts.sum(), MOVE)
    for name, column in zip(Trace._fields, traces[: len(moves)].T, strict=True):
        moves[name] = column
    deal_starts = np.repeat(counts.cumsum() - counts, counts)  # by move: its deal's first move
    moves["deal"] = np.repeat(np.arange(first, first + len(rows)), counts)
    moves["move"] = np.arange(len(moves)) - deal_starts
    moves["seat"] = np.repeat(rows["starter"], counts) ^ (moves["turn"] & 1)
    moves["turn"] -= moves["turn"][deal_starts]  # a position may begin half way through a round
    return moves


def _play_deals(
    rows: Rows,
    first: int,
    dealer: Dealer,
    start: int,
    worlds: Worlds | None,
    policies: Any,
    users: UserPlayers | None,
    traces: Traces | None,
    stakes: Stakes | None,
) -> int:
    """Play a deal for each row, numbered from `first`, and return how many were played.

    It stops early when the longest possible deal might not fit in what is left of `traces`.
    `policies` are by seat, or None for `random` in both.
    """
    traces_used = 0
    for index in range(len(rows)):
        if traces is not None and len(traces) - traces_used < _MOST_MOVES:
            return index
        if stakes is not None:
            score = stakes.games.scores[index]
            if is_over(score[0], score[1], stakes.games.target):
                continue
        opening, starter, streams = begin(dealer, first + index, start)
        if worlds is not None:
            opening = load(worlds.rows[index], opening)
            starter = worlds.starter
        places: Any = by_place(policies, starter)
        room = None if traces is None else traces[traces_used:]
        rows[index]["moves"] = _BEGUN
        if stakes is None:
            last, _, moves = play_out(opening, places, streams, users, room)
        else:
            last, moves = play_for_game(
                opening, places, streams, users, room, stakes, starter, score
            )
        _write_row(rows[index], opening.state, last, starter, moves)
        traces_used += moves
    return len(rows)


_play = kernel(_play_deals)
_play_with_users = uncached_kernel(_play_deals)


@inlined
def _write_row(row: Any, opening: State, last: State, starter: int, moves: int) -> None:
    """Fill in a deal's ROW from its first and last states, turning each to seat 0's side."""
    points_a, points_b = points(last)
    if (opening.turn ^ starter) & 1:
        opening = swap_sides(opening)
    if (last.turn ^ starter) & 1:
        last = swap_sides(last)
        points_a, points_b = points_b, points_a
    row["hand_a"] = opening.mine
    row["hand_b"] = opening.theirs
    row["first_deck"] = opening.deck_size
    row["starter"] = starter
    row["ending"] = last.phase - OVER
    row["turns"] = last.turn - opening.turn
    row["moves"] = moves
    row["points_a"] = points_a
    row["points_b"] = points_b
    row["deck"] = last.deck_size
    row["sum_a"] = last.my_sum
    row["sum_b"] = last.their_sum
    row["cards_a"] = popcount(last.mine)
    row["cards_b"] = popcount(last.theirs)


@cache
def _compile_users(player_a: CompiledPlayer | None, player_b: CompiledPlayer | None) -> UserPlayers:
    """Return one kernel that asks the user's player in either seat, and checks its action."""
    kernel_a = _compile_player(player_a)
    kernel_b = _compile_player(player_b)

    @uncached_kernel
    def users(kind: int, seen: Sight, bits: RandomBits) -> Act:
        """Return the action of the player whose policy has this kind, or raise IllegalAction."""
        if kind == _USER_KINDS[0]:
            act = _as_act(*kernel_a(seen, bits))
        else:
            act = _as_act(*kernel_b(seen, bits))
        if not _is_legal(seen, act):
            raise IllegalAction
        return act

    return users


@cache
def compile_alone(player: CompiledPlayer) -> CompiledPlayer:
    """Compile a user's player for Python to call. An illegal action raises IllegalAction."""
    compiled = _compile_player(player)

    @uncached_kernel
    def checked(seen: Sight, bits: RandomBits) -> Act:
        """Return the player's action, if it is legal."""
        act = _as_act(*compiled(seen, bits))
        if not _is_legal(seen, act):
            raise IllegalAction
        return act

    return checked


def _compile_player(player: CompiledPlayer | None) -> CompiledPlayer:
    if player is None:
        return users_kernel(_absent)
    # A function that the user has compiled already is compiled again, with our options.
    function: CompiledPlayer = getattr(player, "py_func", player)
    return users_kernel(function)


def _absent(seen: Sight, bits: RandomBits) -> Act:
    """Stand in a seat that has no user's player. It is never asked, but numba compiles both."""
    return random_act(seen, None, bits)


@inlined
def _as_act(kind: int, card: int, slot: int) -> Act:
    return Act(kind + 0, card + 0, slot + 0)  # as plain integers, whatever their type was


@inlined
def _is_legal(seen: Sight, act: Act) -> bool:
    if not (0 <= act.kind <= DONE and LEFT <= act.slot <= RIGHT):
        return False
    if not (seen.legal >> act.kind) & 1:
        return False
    if act.kind == REPLACE or act.kind == DISCARD:
        return popcount(act.card) == 1 and (act.card & seen.hand) != 0
    return act.card == 0
