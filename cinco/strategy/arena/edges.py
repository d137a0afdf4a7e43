"""Players compared on the same shuffles, each played once from either seat."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cinco.core.jit.compiling import called, kernel
from cinco.core.run.loop import Job, run
from cinco.core.statistics import Z95
from cinco.core.streams import random_bits_at
from cinco.core.tables import save_table
from cinco.engine.rules import points
from cinco.engine.state import OVER
from cinco.game.rules import Rules
from cinco.strategy.arena.duel import Contender, Duel
from cinco.strategy.arena.equity import all_stakes, checked_target
from cinco.strategy.players.files import table_name, table_of, value_network
from cinco.strategy.players.network import Network
from cinco.strategy.players.play import (
    OPENING,
    Dealer,
    advance,
    begin,
    chance_outcome_at,
    dealer_of,
    decision_at,
    players_bits,
    reseeded,
)
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.players.registry import cuervo_identity, policy_named
from cinco.strategy.players.values import Prediction, Utilities, choose_for_the_game, new_prediction


class Edge(NamedTuple):
    """A mean and its standard error."""

    mean: float
    error: float
    samples: int

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - Z95 * self.error, self.mean + Z95 * self.error


def edge_of_pairs(job: Job[tuple[int, int]], halves: int, **running: Any) -> Edge:
    """The mean of a half, from a job that totals each pair's sum and the square of that."""
    pairs = (halves + 1) // 2
    total, squares = run(job, pairs, **running).whole()
    variance = (squares - total**2 / pairs) / max(pairs - 1, 1)
    return Edge(total / pairs / 2, math.sqrt(variance / pairs) / 2, 2 * pairs)


@dataclass(frozen=True)
class _BothSeats:
    duel: Duel

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        halves = (duel.rows(first, stop) for duel in (self.duel, replace(self.duel, swapped=True)))
        net = sum((rows["points_a"] - rows["points_b"]).astype(np.int64) for rows in halves)
        return int(np.sum(net)), int(np.sum(np.square(net)))


def edge(a: Contender, b: Contender, rules: Rules, deals: int, seed: int, **running: Any) -> Edge:
    """A's points a deal less B's."""
    return edge_of_pairs(_BothSeats(Duel((a, b), rules, seed)), deals, **running)


def games_won(rules: Rules, target: int, games: int, seed: int, **running: Any) -> Edge:
    """The share of games that El Cuervo minding the score wins from El Cuervo ignoring it."""
    if rules.house_changes:
        raise ValueError("El Cuervo minds the score by tables, which are of the usual rules only.")
    return edge_of_pairs(_Games(rules, checked_target(target), seed), games, **running)


class _Minder(NamedTuple):
    net: Network
    policy: Policy
    room: Prediction
    utilities: Utilities  # by own and rival's points


@dataclass(frozen=True)
class _Games:
    rules: Rules
    target: int
    seed: int

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        _, utilities = all_stakes(table_of("values", self.rules), self.rules, self.target)
        net, policy = (
            value_network(table_of("cuervo", self.rules)),
            policy_named("cuervo", self.rules),
        )
        minder = _Minder(net, policy, new_prediction(), utilities)
        return _game_pairs(minder, dealer_of(self.rules, self.seed), first, stop)


@kernel
def _game_pairs(minder: _Minder, dealer: Dealer, first: int, stop: int) -> tuple[int, int]:
    total = squares = 0
    for number in range(first, stop):
        game, won = reseeded(dealer, random_bits_at(dealer.seed, number), 0), 0
        for seat in range(2):
            won += _wins_game(minder, game, seat)
        total, squares = total + won, squares + won * won
    return total, squares


@called
def _wins_game(minder: _Minder, dealer: Dealer, seat: int) -> bool:
    net, policy, room, utilities = minder
    mine, theirs, number, target = 0, 0, 0, len(utilities) - 1
    while max(mine, theirs) < target or mine == theirs:
        w, starter, streams = begin(dealer, number, OPENING)
        at_stake = utilities[min(mine, target), min(theirs, target)]
        while w.state.phase < OVER:
            d, bits = decision_at(w), players_bits(w, streams)
            if (w.state.turn ^ starter) & 1 == seat:
                act = choose_for_the_game(net, policy, d, room, at_stake, bits)
            else:
                act = choose(policy, d, bits)
            w = advance(w, act, chance_outcome_at(w, streams))
        own, other = points(w.state)
        if (w.state.turn ^ starter) & 1 != seat:
            own, other = other, own
        mine, theirs, number = mine + own, theirs + other, number + 1
    return mine > theirs


def pairings(players: list[str]) -> list[tuple[str, str]]:
    if len(set(players)) != len(players) or len(players) < 2:
        raise ValueError("An arena needs two players or more, each named once.")
    return list(combinations(players, 2))


def cross_table(players: list[str], edges: dict[tuple[str, str], Edge]) -> dict[str, Any]:
    """`net[i, j]` is what player i takes a deal from player j."""
    net, error = np.zeros((2, len(players), len(players)))
    for (a, b), found in edges.items():
        i, j = players.index(a), players.index(b)
        net[i, j], net[j, i] = found.mean, -found.mean
        error[i, j] = error[j, i] = found.error
    return {"net": net, "error": error}


def save_arena(
    players: list[str], edges: dict[tuple[str, str], Edge], rules: Rules, folder: Path, **made: Any
) -> Path:
    about: dict[str, Any] = {"rules": str(rules.call), "players": players}
    about["identity"] = cuervo_identity(rules)
    samples = min(found.samples for found in edges.values())
    arrays = cross_table(players, edges)
    return save_table(table_name("arena", rules), arrays, folder, samples=samples, **about, **made)
