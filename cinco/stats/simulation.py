"""Many deals between two players, and what came of them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from cinco.core.checks import brief, count, flag, seed_or_fresh
from cinco.core.jit.compiling import kernel
from cinco.core.run.checkpoints import read_checkpoint
from cinco.core.run.loop import MAX_DEALS, Run, Sink, run, worker_count
from cinco.engine.config import TURN_CAP
from cinco.engine.state import ENDINGS
from cinco.game.position import Position, position_under
from cinco.game.rules import Rules, checked_rules, spell_changes
from cinco.stats.players import PythonDuel, duel_of, identity_of, name_of
from cinco.stats.results import Counts, Simulation
from cinco.strategy.arena.duel import Duel, Rows

_ROWS_AT_A_TIME = 8192


def simulate(
    deals: int | str,
    players: Sequence[Any] = ("cuervo", "cuervo"),
    *,
    rules: Rules | None = None,
    seed: int | None = None,
    start: str | Position = "opening",
    workers: int | None = None,
    progress: Callable[[Simulation], object] | None = None,
    cancel: threading.Event | None = None,
    scheduler: Any = None,
    checkpoint: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    moves: bool = False,
) -> Simulation:
    """Play `deals` deals between A, in seat 0, and B. The cut decides who starts.

    A player is a name, a function of a `View` that returns an `Action`, or a function
    `(sight, word)` to compile. Without a seed a fresh one is taken, or the checkpoint's.
    `progress` gets the results so far, ten times a second. Setting `cancel`, or Ctrl-C, returns
    what was finished. `scheduler` is a Dask address or `Client`; `checkpoint` is a file to resume
    from and keep up; `out` is a folder that gets one row a deal, as Parquet, and with `moves` one a
    move too. `start` may be a `Position` or its text, in which A moves first.
    """
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    if progress is not None and not callable(progress):
        raise ValueError(f"progress must be a function of a Simulation, not {brief(progress)}.")
    if flag("moves", moves) and out is None:
        raise ValueError("The moves are written to a folder: name one with out, or --out.")
    start, rules = _start_and_rules(start, checked_rules(rules))
    duel = duel_of(players, rules, _seed(seed, checkpoint), start)
    if isinstance(duel, PythonDuel) and scheduler is None:
        workers = min(1, worker_count(workers))  # threads would only queue for the GIL
    job = _Counting(duel, with_rows=out is not None, with_moves=moves)
    names = name_of(duel.players[0]), name_of(duel.players[1])

    def result(so_far: Run[Counts]) -> Simulation:
        return Simulation(names, duel.rules, duel.seed, str(duel.start), so_far)

    return result(
        run(
            job,
            deals,
            workers=workers,
            progress=None if progress is None else lambda so_far: progress(result(so_far)),
            cancel=cancel,
            scheduler=scheduler,
            checkpoint=checkpoint,
            sink=None if out is None else _parquet(out, job.identity, moves),
        )
    )


def _start_and_rules(start: str | Position, rules: Rules) -> tuple[str | Position, Rules]:
    """A position has rules of its own. It and the run may differ only if one has the usual."""
    if isinstance(start, str) and len(start.split()) + start.count("/") > 1:
        start = position_under(rules, start)
    elif not isinstance(start, Position):
        return start, rules
    elif start.rules == Rules():
        start = replace(start, rules=rules)
    elif rules not in (Rules(), start.rules):
        raise ValueError(f"The position is under {start.rules}, and the run under {rules}.")
    return start, start.rules


@dataclass(frozen=True)
class _Counting:
    duel: Duel | PythonDuel
    with_rows: bool
    with_moves: bool = False

    @property
    def seed(self) -> int:
        return self.duel.seed

    @property
    def identity(self) -> str:
        duel = self.duel
        return (
            f"seed {duel.seed}, {' against '.join(map(name_of, duel.players))}, "
            f"{_told(duel.rules)}, {duel.start}, strategies {identity_of(duel)}"
        ) + ", with moves" * self.with_moves

    def __call__(self, first: int, stop: int) -> Any:
        if self.with_moves:
            rows, moves = self.duel.rows_and_moves(first, stop)
            return counts_of(rows), (rows, moves)
        if self.with_rows:
            rows = self.duel.rows(first, stop)
            return counts_of(rows), (rows,)
        # Chunks vary in size, and arrays of many sizes would leave holes in the heap.
        counts = counts_of(self.duel.rows(first, first))
        for start in range(first, stop, _ROWS_AT_A_TIME):
            _count(self.duel.rows(start, min(start + _ROWS_AT_A_TIME, stop)), *counts)
        return counts


def counts_of(rows: Rows) -> Counts:
    counts = Counts(np.zeros((2, ENDINGS, 3), np.int64), np.zeros(TURN_CAP + 1, np.int64))
    _count(rows, *counts)
    return counts


def _told(rules: Rules) -> str:
    mode = [rules.mode] * rules.has_extras
    return " ".join([rules.call, *mode, *(rules.characters or ()), *spell_changes(rules)])


@kernel
def _count(rows: Rows, outcomes: Any, lengths: Any) -> None:
    for n in range(len(rows)):
        row = rows[n]
        side = 1 + int(row["points_a"] > row["points_b"]) - int(row["points_a"] < row["points_b"])
        outcomes[row["starter"], row["ending"], side] += 1
        lengths[row["turns"]] += 1


def _seed(seed: int | None, checkpoint: str | PathLike[str] | None) -> int:
    if seed is not None:
        return seed
    saved = None if checkpoint is None else read_checkpoint(checkpoint)
    return seed_or_fresh(saved and saved.seed)


def _parquet(folder: str | PathLike[str], identity: str, moves: bool) -> Sink:
    from cinco.stats.parquet import ParquetFolder

    return ParquetFolder(folder, identity, moves)
