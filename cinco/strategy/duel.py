"""Many deals between two players, inside one kernel.

A player is a name, a `Mind`, or a function `(sight, word) -> Act` for numba to compile: `sight`
is a `cinco.engine.sight.Sight`, `word` is 64 random bits, and the result is a
`cinco.engine.state.Act`. An illegal action raises `IllegalAction`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount, signed
from cinco.core.checks import named, seed_number
from cinco.core.jit import inlined, kernel, uncached_kernel
from cinco.engine.modes.state import Pools
from cinco.engine.rules import points, step
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import DISCARD, DONE, OVER, REPLACE, Act, State, turned
from cinco.game.actions import IllegalAction
from cinco.game.modes.dealing import pools_of
from cinco.game.rules import CallRule, Mode, Rules, checked_rules, traditional_rules
from cinco.strategy.habits import random_act
from cinco.strategy.minds import RANDOM, Mind, act_of_mind, identity_of, mind_of
from cinco.strategy.modes import playing as modes
from cinco.strategy.playing import begun, luck_of, played, played_out, players_word
from cinco.strategy.roster import mind_named, player_name
from cinco.strategy.trail import BLANK

CompiledPlayer = Callable[[Sight, int], Act]
Contender = str | Mind | CompiledPlayer
Rows = NDArray[np.void]
STARTS = ("opening", "late")  # in the order of the kernels' numbers

# A is the first player named and B the second. `starter` is 0 for A; `hand_` is the first hand,
# as a mask of cards; `sum_`, `cards_` and `deck` are as the deal ended.
ROW = np.dtype(
    [
        ("hand_a", "i8"), ("hand_b", "i8"), ("turns", "i2"), ("sum_a", "i2"), ("sum_b", "i2"),
        ("starter", "i1"), ("ending", "i1"), ("points_a", "i1"), ("points_b", "i1"),
        ("cards_a", "i1"), ("cards_b", "i1"), ("first_deck", "i1"), ("deck", "i1"),
    ],
    align=True,
)  # fmt: skip


@dataclass(frozen=True)
class Duel:
    """`start="late"` begins from random positions with a low deck. `swapped` changes seats."""

    players: tuple[Contender, Contender]
    rules: Rules
    seed: int
    start: str = "opening"
    swapped: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.players, str) or len(self.players) != 2:
            raise ValueError("A deal needs two players.")
        players = (
            p if isinstance(p, Mind) or callable(p) else player_name(p) for p in self.players
        )
        vars(self).update(
            players=tuple(players),
            rules=checked_rules(self.rules),
            seed=seed_number(self.seed),
            start=named("start", self.start, STARTS),
        )
        if self.start != STARTS[0]:
            traditional_rules(self.rules, f"The {self.start} start")
        if any(map(callable, self.players)):
            traditional_rules(self.rules, "A compiled player")

    @property
    def identity(self) -> str:
        """A digest of the strategies, which changes when one is retrained."""
        return identity_of(*self._minds)

    def rows(self, first: int, stop: int) -> Rows:
        """A ROW for each deal numbered from `first` up to `stop`."""
        rows = np.empty(stop - first, ROW)
        at_once = self.rules.call is CallRule.AT_ONCE
        deals = (signed(self.seed), first, STARTS.index(self.start), int(self.swapped), at_once)
        a, b = self._minds
        own = [player if callable(player) else None for player in self.players]
        if any(own):
            stopped = _kernel_for(*own)(rows, a, b, *deals)
            if stopped >= 0:
                raise IllegalAction(f"A compiled player's action in deal {stopped} is illegal.")
        elif self.rules.mode is not Mode.TRADITIONAL:
            pools = pools_of(self.rules, 0), pools_of(self.rules, 1)
            _mode_deals(rows, a, b, signed(self.seed), first, pools, int(self.swapped))
        elif a.kind == b.kind == RANDOM:
            _random_deals(rows, *deals)
        else:
            _deals(rows, a, b, *deals)
        return rows

    @property
    def _minds(self) -> list[Mind]:
        return [_mind(player, self.rules) for player in self.players]


def _mind(player: Contender, rules: Rules) -> Mind:
    if isinstance(player, str):
        return mind_named(player, rules)
    return player if isinstance(player, Mind) else mind_of(RANDOM)


@kernel
def _deals(
    rows: Rows, a: Mind, b: Mind, seed: int, first: int, start: int, swapped: int, at_once: bool
) -> None:
    for n in range(len(rows)):
        s, starter, streams = begun(seed, first + n, start)
        starter ^= swapped
        last = played_out(s, BLANK, b if starter else a, a if starter else b, streams, at_once)
        _write(rows[n], s, last, starter)


@kernel
def _random_deals(
    rows: Rows, seed: int, first: int, start: int, swapped: int, at_once: bool
) -> None:
    """The same deals as `_deals` would play, without a trail that nobody reads."""
    for n in range(len(rows)):
        opening, starter, streams = begun(seed, first + n, start)
        s = opening
        while s.phase < OVER:
            act = random_act(sight_of(s), players_word(s, streams))
            s, _ = step(s, act, luck_of(s, streams), at_once)
        _write(rows[n], opening, s, starter ^ swapped)


@kernel
def _mode_deals(
    rows: Rows, a: Mind, b: Mind, seed: int, first: int, pools: tuple[Pools, Pools], swapped: int
) -> None:
    for n in range(len(rows)):
        opening, starter, streams = modes.opened(seed, first + n, pools, swapped)
        last = modes.played_out(opening, b if starter else a, a if starter else b, streams)
        _write(rows[n], opening.s, last.s, starter)


@inlined
def _write(row: Any, opening: State, last: State, starter: int) -> None:
    mine, theirs = points(last)
    if starter:
        opening = turned(opening)
    if (last.turn ^ starter) & 1:
        last, mine, theirs = turned(last), theirs, mine
    row["hand_a"], row["hand_b"], row["first_deck"] = (
        opening.mine,
        opening.theirs,
        opening.deck_size,
    )
    row["starter"], row["ending"], row["turns"] = starter, last.phase - OVER, last.turn
    row["points_a"], row["points_b"], row["deck"] = mine, theirs, last.deck_size
    row["sum_a"], row["sum_b"] = last.my_sum, last.their_sum
    row["cards_a"], row["cards_b"] = popcount(last.mine), popcount(last.theirs)


@cache
def _kernel_for(own_a: CompiledPlayer | None, own_b: CompiledPlayer | None) -> Callable[..., int]:
    """A kernel around users' players. It returns the deal that had an illegal act, or -1."""
    act_a, act_b = _acting(own_a), _acting(own_b)

    @uncached_kernel
    def deals(
        rows: Rows, a: Mind, b: Mind, seed: int, first: int, start: int, swapped: int, at_once: bool
    ) -> int:
        for n in range(len(rows)):
            opening, starter, streams = begun(seed, first + n, start)
            s, t, starter = opening, BLANK, starter ^ swapped
            while s.phase < OVER:
                seen, word = sight_of(s), players_word(s, streams)
                act = act_b(b, seen, t, word) if (s.turn ^ starter) & 1 else act_a(a, seen, t, word)
                if not _is_legal(seen, act):
                    return first + n
                s, t = played(s, t, act, luck_of(s, streams), at_once)
            _write(rows[n], opening, s, starter)
        return -1

    return deals


def _acting(own: CompiledPlayer | None) -> Callable[..., Act]:
    if own is None:
        return act_of_mind
    compiled = uncached_kernel(getattr(own, "py_func", own))

    @uncached_kernel
    def act(mind: Mind, seen: Sight, trail: Any, word: int) -> Act:
        kind, card, slot = compiled(seen, word)
        return Act(kind + 0, card + 0, slot + 0)  # as plain integers, whatever their type was

    return act


@inlined
def _is_legal(seen: Sight, act: Act) -> bool:
    if not (0 <= act.kind <= DONE and seen.legal >> act.kind & 1 and 0 <= act.slot <= 2):
        return False
    if act.kind == REPLACE or act.kind == DISCARD:
        return popcount(act.card) == 1 and act.card & seen.hand != 0
    return act.card == 0
