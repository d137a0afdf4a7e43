"""Players compared on the same shuffles, each played once from either seat."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cinco.core.running import Job, run
from cinco.core.tables import save_table
from cinco.game.rules import Rules
from cinco.strategy.duel import Contender, Duel
from cinco.strategy.stored import table_name

Z95 = 1.959964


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
    about["identity"] = Duel(("cuervo", "cuervo"), rules, 0).identity
    samples = min(found.samples for found in edges.values())
    arrays = cross_table(players, edges)
    return save_table(table_name("arena", rules), arrays, folder, samples=samples, **about, **made)
