"""Players compared on the same shuffles, each played once from either seat.

As in duplicate bridge, the luck of the cards then mostly cancels within each *pair* of deals or
games. The two halves of a pair are not independent, so errors are worked out over whole pairs.
"""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cinco.core.run.loop import Job, run
from cinco.core.statistics import Z95
from cinco.core.tables import save_table
from cinco.game.rules import Rules
from cinco.strategy.arena.duel import Contender, Duel
from cinco.strategy.players.files import table_name
from cinco.strategy.players.registry import cuervo_identity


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
