"""Many deals between two players, inside one kernel.

A player is a name, a `Policy`, or a function `(sight, word) -> Act` for numba to compile: `sight`
is a `cinco.engine.sight.Sight`, `word` is 64 random bits, and the result is a
`cinco.engine.state.Act`. An illegal action raises `IllegalAction`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.checks import named, seed_number
from cinco.core.jit.compiling import inlined, kernel, uncached_kernel, users_kernel
from cinco.engine.config import TURN_CAP
from cinco.engine.rules import points
from cinco.engine.sight import Sight
from cinco.engine.state import DISCARD, DONE, OVER, REPLACE, Act, State, turned
from cinco.game.actions import IllegalAction
from cinco.game.position import Position
from cinco.game.rules import Rules, checked_rules, traditional_rules
from cinco.strategy.players.baselines import random_act
from cinco.strategy.players.play import (
    GIVEN,
    Dealer,
    Trace,
    UserPlayers,
    begin,
    by_place,
    dealer_of,
    play_out,
)
from cinco.strategy.players.policy import RANDOM, Policy, identity_of, policy_of
from cinco.strategy.players.registry import player_name, policy_named

CompiledPlayer = Callable[[Sight, int], Act]
Contender = str | Policy | CompiledPlayer
Rows = NDArray[np.void]
Traces = NDArray[np.int64]  # a Trace in each row
STARTS = ("opening", "late")  # in the order of the kernels' numbers

# A is the first player named and B the second. `starter` is 0 for A; `hand_` is the first hand,
# as a mask of cards; `sum_`, `cards_` and `deck` are as the deal ended.
ROW = np.dtype(
    [
        ("hand_a", "i8"), ("hand_b", "i8"), ("turns", "i2"), ("sum_a", "i2"), ("sum_b", "i2"),
        ("moves", "i2"),
        ("starter", "i1"), ("ending", "i1"), ("points_a", "i1"), ("points_b", "i1"),
        ("cards_a", "i1"), ("cards_b", "i1"), ("first_deck", "i1"), ("deck", "i1"),
    ],
    align=True,
)  # fmt: skip
# A Trace, with the deal's number and the seat that moves.
MOVE = np.dtype(
    [
        ("deal", "i8"), ("hand", "i8"), ("rival_hand", "i8"), ("hand_after", "i8"),
        ("face_up", "i8"), ("move", "i2"), ("turn", "i2"), ("seat", "i1"), ("kind", "i1"),
        ("slot", "i1"), ("extra", "i1"), ("deck", "i1"),
    ]
)  # fmt: skip
_MOST_MOVES = 3 * TURN_CAP  # in a deal: a turn may have an offer to call, and a few have extras
_TRACES_AT_A_TIME = 2**15


@dataclass(frozen=True)
class Duel:
    """`start` is one of STARTS, or a position that seat 0 moves in. `swapped` changes seats.

    A "late" start is a random position with a low deck.
    """

    players: tuple[Contender, Contender]
    rules: Rules
    seed: int
    start: str | Position = "opening"
    swapped: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.players, str) or len(self.players) != 2:
            raise ValueError("A deal needs two players.")
        players = (
            p if isinstance(p, Policy) or callable(p) else player_name(p) for p in self.players
        )
        vars(self).update(
            players=tuple(players),
            rules=checked_rules(self.rules),
            seed=seed_number(self.seed),
        )
        if not isinstance(self.start, Position):
            vars(self).update(start=named("start", self.start, STARTS))
        if self.start != STARTS[0]:
            traditional_rules(self.rules, "A late start" if self.start == "late" else "A position")
        if any(map(callable, self.players)):
            traditional_rules(self.rules, "A compiled player")

    @property
    def identity(self) -> str:
        """A digest of the strategies, which changes when one is retrained."""
        return identity_of(*self._policies)

    def rows(self, first: int, stop: int) -> Rows:
        """A ROW for each deal numbered from `first` up to `stop`."""
        rows = np.zeros(stop - first, ROW)
        self._play(rows, first, None)
        return rows

    def rows_and_moves(self, first: int, stop: int) -> tuple[Rows, Rows]:
        """Those, and a MOVE for each of their moves."""
        rows, done = np.zeros(stop - first, ROW), 0
        parts: list[Rows] = []
        traces = np.empty((_TRACES_AT_A_TIME, len(Trace._fields)), np.int64)
        while not parts or done < len(rows):  # even no deals compile the kernel
            count = self._play(rows[done:], first + done, traces)
            parts.append(moves_of(rows[done : done + count], first + done, traces))
            done += count
        return rows, np.concatenate(parts)

    def _play(self, rows: Rows, first: int, traces: Traces | None) -> int:
        """Fill in the rows, or as many as the traces have room for. Returns how many."""
        (dealer, start), policies = self._dealer, self._policies
        if not any(map(callable, self.players)):
            both_random = policies[0].kind == policies[1].kind == RANDOM
            return _play(
                rows, first, dealer, start, None if both_random else policies, None, traces
            )
        users = _compile(*(player if callable(player) else None for player in self.players))
        policies = tuple(
            policy._replace(kind=-1 - seat) if callable(self.players[seat]) else policy
            for seat, policy in enumerate(policies)
        )
        try:
            return _play_with_users(rows, first, dealer, start, policies, users, traces)
        except IllegalAction:
            number = first + np.count_nonzero(rows["turns"])
            raise IllegalAction(
                f"A compiled player's action in deal {number} is illegal."
            ) from None

    @cached_property
    def _dealer(self) -> tuple[Dealer, int]:
        """And the kernels' number for the start."""
        if isinstance(self.start, Position):
            return dealer_of(self.rules, self.seed, given=self.start), GIVEN
        return dealer_of(self.rules, self.seed, self.swapped), STARTS.index(self.start)

    @property
    def _policies(self) -> tuple[Policy, ...]:
        return tuple(_policy(player, self.rules) for player in self.players)


def _policy(player: Contender, rules: Rules) -> Policy:
    if isinstance(player, str):
        return policy_named(player, rules)
    return player if isinstance(player, Policy) else policy_of(RANDOM)


def moves_of(rows: Rows, first: int, traces: Traces) -> Rows:
    """From deals numbered from `first`, and their traces, one after another."""
    counts = rows["moves"].astype(np.int64)
    firsts, moves = np.repeat(counts.cumsum() - counts, counts), np.empty(counts.sum(), MOVE)
    for name, column in zip(Trace._fields, traces[: len(moves)].T, strict=True):
        moves[name] = column
    moves["deal"] = np.repeat(np.arange(first, first + len(rows)), counts)
    moves["move"] = np.arange(len(moves)) - firsts
    moves["seat"] = np.repeat(rows["starter"], counts) ^ moves["turn"] & 1
    moves["turn"] -= moves["turn"][firsts]  # a position may begin half way through a round
    return moves


def _deals(
    rows: Rows,
    first: int,
    dealer: Dealer,
    start: int,
    policies: Any,
    users: UserPlayers | None,
    traces: Traces | None,
) -> int:
    used = 0
    for n in range(len(rows)):
        if traces is not None and len(traces) - used < _MOST_MOVES:
            return n
        opening, starter, streams = begin(dealer, first + n, start)
        places = by_place(policies, starter)
        if traces is None:
            last, _, moves = play_out(opening, places, streams, users, None)
        else:
            last, _, moves = play_out(opening, places, streams, users, traces[used:])
        _write(rows[n], opening.state, last, starter)
        rows[n]["moves"], used = moves, used + moves
    return len(rows)


_play, _play_with_users = kernel(_deals), uncached_kernel(_deals)


@inlined
def _write(row: Any, opening: State, last: State, starter: int) -> None:
    mine, theirs = points(last)
    if (opening.turn ^ starter) & 1:
        opening = turned(opening)
    if (last.turn ^ starter) & 1:
        last, mine, theirs = turned(last), theirs, mine
    row["hand_a"], row["hand_b"], row["first_deck"] = (
        opening.mine,
        opening.theirs,
        opening.deck_size,
    )
    row["starter"], row["ending"] = starter, last.phase - OVER
    row["turns"] = last.turn - opening.turn
    row["points_a"], row["points_b"], row["deck"] = mine, theirs, last.deck_size
    row["sum_a"], row["sum_b"] = last.my_sum, last.their_sum
    row["cards_a"], row["cards_b"] = popcount(last.mine), popcount(last.theirs)


@cache
def _compile(*players: CompiledPlayer | None) -> UserPlayers:
    """One function for the users' players in seats 0 and 1, whose kinds are -1 and -2."""
    first, second = (users_kernel(getattr(p, "py_func", p) or _absent) for p in players)

    @uncached_kernel
    def users(kind: int, seen: Sight, bits: int) -> Act:
        act = _as_act(*first(seen, bits)) if kind == -1 else _as_act(*second(seen, bits))
        if not _is_legal(seen, act):
            raise IllegalAction
        return act

    return users


def _absent(seen: Sight, bits: int) -> Act:
    """Stands in a seat that has no such player, since numba compiles both."""
    return random_act(seen, None, bits)


@inlined
def _as_act(kind: int, card: int, slot: int) -> Act:
    return Act(kind + 0, card + 0, slot + 0)  # as plain integers, whatever their type was


@inlined
def _is_legal(seen: Sight, act: Act) -> bool:
    if not (0 <= act.kind <= DONE and seen.legal >> act.kind & 1 and 0 <= act.slot <= 2):
        return False
    if act.kind == REPLACE or act.kind == DISCARD:
        return popcount(act.card) == 1 and act.card & seen.hand != 0
    return act.card == 0
