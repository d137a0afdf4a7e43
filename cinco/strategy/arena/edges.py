"""Players compared on the same shuffles, each played once from either seat.

As in duplicate bridge, the luck of the cards then mostly cancels within each *pair* of deals or
games. The two halves of a pair are not independent, so errors are worked out over whole pairs.
"""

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
from cinco.strategy.arena.equity import all_stakes, check_target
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
    with_seed_and_seats,
)
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.players.registry import cuervo_identity, policy_named
from cinco.strategy.players.values import Prediction, Utilities, choose_for_the_game, new_prediction


class Edge(NamedTuple):
    """A mean, its standard error, and the number of deals or games behind it."""

    mean: float
    error: float
    samples: int

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the mean, by the normal approximation."""
        margin = Z95 * self.error
        return self.mean - margin, self.mean + margin


def edge_of_pairs(job: Job[tuple[int, int]], halves: int, **running: Any) -> Edge:
    """Run a job over pairs of deals or games, and return the mean result of one half of a pair.

    For a stretch of pairs the job returns the total of their results, and that of the squares of
    each pair's result. An odd number of `halves` is rounded up. `running` is passed on to `run`.
    """
    pairs = (halves + 1) // 2
    total, squares = run(job, pairs, **running).whole()
    variance = (squares - total**2 / pairs) / max(pairs - 1, 1)
    pair_mean = total / pairs
    pair_error = math.sqrt(variance / pairs)
    return Edge(pair_mean / 2, pair_error / 2, 2 * pairs)


@dataclass(frozen=True)
class _DealPairs:
    """The job that plays each deal of a duel from both seats, and totals A's net points."""

    duel: Duel

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        net = np.zeros(stop - first, np.int64)
        for duel in (self.duel, replace(self.duel, swapped=True)):
            rows = duel.rows(first, stop)
            net += rows["points_a"] - rows["points_b"]
        return int(np.sum(net)), int(np.sum(np.square(net)))


def edge(a: Contender, b: Contender, rules: Rules, deals: int, seed: int, **running: Any) -> Edge:
    """Return player `a`'s points a deal less player `b`'s, with each shuffle played both ways."""
    return edge_of_pairs(_DealPairs(Duel((a, b), rules, seed)), deals, **running)


def games_won(rules: Rules, target: int, games: int, seed: int, **running: Any) -> Edge:
    """Return the share of games that El Cuervo minding the score wins from El Cuervo ignoring it.

    It raises ValueError under house rules, or if `target` is neither 15 nor 45 points.
    """
    if rules.house_changes:
        raise ValueError("El Cuervo minds the score by tables, which are of the usual rules only.")
    return edge_of_pairs(_GamePairs(rules, check_target(target), seed), games, **running)


class _ScoreMinder(NamedTuple):
    """All that El Cuervo needs to play for the game."""

    value_network: Network
    policy: Policy
    prediction: Prediction  # room to work in
    utilities: Utilities  # by own points, the rival's points, and result


@dataclass(frozen=True)
class _GamePairs:
    """The job that plays each game with the score's minder in either seat, and totals his wins."""

    rules: Rules
    target: int
    seed: int

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        _, utilities = all_stakes(table_of("values", self.rules), self.rules, self.target)
        minder = _ScoreMinder(
            value_network=value_network(table_of("cuervo", self.rules)),
            policy=policy_named("cuervo", self.rules),
            prediction=new_prediction(),
            utilities=utilities,
        )
        return _play_game_pairs(minder, dealer_of(self.rules, self.seed), first, stop)


@kernel
def _play_game_pairs(
    minder: _ScoreMinder, dealer: Dealer, first: int, stop: int
) -> tuple[int, int]:
    total = 0
    squares = 0
    for number in range(first, stop):
        game_dealer = with_seed_and_seats(dealer, random_bits_at(dealer.seed, number), 0)
        wins = 0
        for seat in range(2):
            if _wins_game(minder, game_dealer, seat):
                wins += 1
        total += wins
        squares += wins * wins
    return total, squares


@called
def _wins_game(minder: _ScoreMinder, dealer: Dealer, seat: int) -> bool:
    """Play a game with the minder in `seat` against his own plain policy; return if he wins."""
    net, policy, prediction, utilities = minder
    target = len(utilities) - 1
    my_score = 0
    their_score = 0
    number = 0
    while max(my_score, their_score) < target or my_score == their_score:
        world, starter, streams = begin(dealer, number, OPENING)
        at_stake = utilities[min(my_score, target), min(their_score, target)]
        my_place = seat ^ starter
        while world.state.phase < OVER:
            decision = decision_at(world)
            bits = players_bits(world, streams)
            if (world.state.turn & 1) == my_place:
                act = choose_for_the_game(net, policy, decision, prediction, at_stake, bits)
            else:
                act = choose(policy, decision, bits)
            world = advance(world, act, chance_outcome_at(world, streams))
        my_points, their_points = points(world.state)
        if (world.state.turn & 1) != my_place:
            my_points, their_points = their_points, my_points
        my_score += my_points
        their_score += their_points
        number += 1
    return my_score > their_score


def pairings(players: list[str]) -> list[tuple[str, str]]:
    """Return every pair of players once. It raises ValueError for a repeated name or only one."""
    if len(set(players)) != len(players) or len(players) < 2:
        raise ValueError("An arena needs two players or more, each named once.")
    return list(combinations(players, 2))


def cross_table(players: list[str], edges: dict[tuple[str, str], Edge]) -> dict[str, Any]:
    """Return the edges as two square arrays, "net" and its standard "error".

    `net[i, j]` is the points that player i takes a deal from player j.
    """
    net = np.zeros((len(players), len(players)))
    error = np.zeros_like(net)
    for (player, rival), found in edges.items():
        row = players.index(player)
        column = players.index(rival)
        net[row, column] = found.mean
        net[column, row] = -found.mean
        error[row, column] = error[column, row] = found.error
    return {"net": net, "error": error}


def save_arena(
    players: list[str], edges: dict[tuple[str, str], Edge], rules: Rules, folder: Path, **made: Any
) -> Path:
    """Write the cross table as the "arena" table file of some rules, and return its path.

    `made` is the rest of the provenance: the seed and the command.
    """
    return save_table(
        table_name("arena", rules),
        cross_table(players, edges),
        folder,
        samples=min(found.samples for found in edges.values()),
        rules=str(rules.call),
        players=players,
        identity=cuervo_identity(rules),
        **made,
    )
