"""`simulate` plays many deals between two players, and counts what came of them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.lib.recfunctions import append_fields

from cinco.core.checks import brief, count, flag, seed_or_fresh
from cinco.core.jit.compiling import kernel
from cinco.core.run.checkpoints import read_checkpoint
from cinco.core.run.loop import MAX_DEALS, Run, Sink, run, worker_count
from cinco.core.totals import add_totals
from cinco.engine.config import TURN_CAP
from cinco.engine.state import ENDINGS
from cinco.game.lines.line import Line
from cinco.game.position import Position
from cinco.game.rules import Rules, check_rules, spell_changes
from cinco.stats.players import (
    GAMES_A_CHUNK,
    AnyDuel,
    add_points,
    digest_of_data,
    duel_of,
    finish_games,
    identity_of,
)
from cinco.stats.python_duel import PythonDuel, name_of
from cinco.stats.results import Counts, Simulation
from cinco.stats.starts import GivenStart, read_start
from cinco.strategy.arena.duel import Duel, Rows, Start
from cinco.strategy.arena.stakes import Games

_ROWS_AT_A_TIME = 8192
_SEATS = 2
# These are the sides of `cinco.stats.estimates`, which is not imported because it loads pandas.
_SIDES = 3
_LOST, _TIED, _WON = range(_SIDES)


def simulate(
    deals: int | str,
    players: Sequence[Any] = ("cuervo", "cuervo"),
    *,
    rules: Rules | None = None,
    seed: int | None = None,
    start: str | Position | Line = "opening",
    workers: int | None = None,
    progress: Callable[[Simulation], object] | None = None,
    cancel: threading.Event | None = None,
    scheduler: Any = None,
    checkpoint: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    moves: bool = False,
) -> Simulation:
    """Play many deals between A, in seat 0, and B. The cut decides who starts each.

    A seed gives the same result on any number of workers. Ctrl-C returns what was finished.

    Args:
        deals: How many deals to play, as a number or a text such as "2M".
        players: A and B. Each is a built-in player's name, a strategy file, a function of a
            `View` that returns an `Action`, a function `(sight, random_bits)` for numba to
            compile, or "FILE.py:NAME" for either. A `cinco.player` stands for its name, since
            the run's seed decides its choices too.
        rules: The rules. None means the usual ones, or those of the starting position.
        seed: The seed of the deals. None takes the checkpoint's, or else a fresh one.
        start: "opening", "late" for random positions with a low deck, or a `Position`, a
            `Line` or the text of either, as A sees it. B's hand is drawn from his range. With
            a score, the deal is played for the game, which then goes on to its end.
        workers: The number of threads. None means one for each core; Python players use one.
        progress: A function that is given the results so far, ten times a second.
        cancel: An event that, once set, makes this return what was finished.
        scheduler: A Dask address or `Client`, to play on a cluster instead of on threads.
        checkpoint: A file to resume from, if it exists, and to keep up to date.
        out: A folder that gets a row for each deal, as Parquet.
        moves: Whether `out` also gets a row for each move.

    Returns:
        The results of the deals that were finished.

    Raises:
        ValueError: If an argument is invalid, or the checkpoint or `out` is another run's.
        IllegalAction: If a player chooses an action that is not legal.

    Example:
        >>> import cinco
        >>> cinco.simulate(10, ("greedy", "random"), start="hand 5 / up 7", seed=1).points
        (50, 0)
    """
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    if progress is not None and not callable(progress):
        raise ValueError(f"progress must be a function of a Simulation, not {brief(progress)}.")
    if flag("moves", moves) and out is None:
        raise ValueError("The moves are written to a folder: name one with out, or --out.")
    where, rules = read_start(start, check_rules(rules))
    duel = duel_of(players, rules, _choose_seed(seed, checkpoint), where)
    if isinstance(duel, PythonDuel) and scheduler is None:
        workers = min(1, worker_count(workers))  # threads would only queue for the GIL
    name_a, name_b = map(name_of, players)
    games = _games_at(duel.start, 0)
    target = None if games is None else games.target

    def results_of(so_far: Run[Counts]) -> Simulation:
        """Label the run's counts so far with its settings."""
        return Simulation((name_a, name_b), duel.rules, duel.seed, str(duel.start), so_far, target)

    is_kept = checkpoint is not None or out is not None
    with digest_of_data(duel.players) if is_kept else nullcontext("") as data:
        job = _SimulationJob(duel, data, with_rows=out is not None, with_moves=moves)
        finished = run(
            job,
            deals,
            workers=workers,
            progress=None if progress is None else lambda so_far: progress(results_of(so_far)),
            cancel=cancel,
            scheduler=scheduler,
            checkpoint=checkpoint,
            sink=None if out is None else _parquet_sink(out, job),
        )
    return results_of(finished)


def _games_at(start: Start, count: int) -> Games | None:
    """Return so many games at a start's score, or None if it has none."""
    return start.games(count) if isinstance(start, GivenStart) else None


@dataclass(frozen=True)
class _SimulationJob:
    """This job for the run loop plays a range of deals and counts them.

    With rows, it returns the counts and the rows for the sink; without, just the counts.
    """

    duel: AnyDuel
    data: str  # the digest of what users' players held as the run began, if it is to be kept
    with_rows: bool
    with_moves: bool = False

    @property
    def seed(self) -> int:
        """Return the seed, which a checkpoint keeps."""
        return self.duel.seed

    @property
    def identity(self) -> str:
        """Describe all that decides the results. Checkpoints and files are matched by this."""
        duel = self.duel
        readers = ["cuervo"] if isinstance(duel.start, GivenStart) else []  # of the rival's range
        parts = [
            f"seed {duel.seed}",
            " against ".join(map(name_of, duel.players)),
            _describe_rules(duel.rules),
            str(duel.start),
            f"strategies {identity_of([*duel.players, *readers], duel.rules)}",
        ]
        if self.data:
            parts.append(f"data {self.data}")
        if self.with_moves:
            parts.append("with moves")
        return ", ".join(parts)

    @property
    def smallest_chunk(self) -> int:
        """Return the fewest deals that are worth a chunk."""
        plays_games = _games_at(self.duel.start, 0) is not None
        return GAMES_A_CHUNK if plays_games and isinstance(self.duel, Duel) else 1

    def __call__(self, first: int, stop: int) -> Any:
        if self.with_rows:
            return self._play(first, stop)
        # Playing no deals gives counts of zero, and compiles the kernels.
        counts, _ = self._play(first, first)
        # Chunks vary in size, and arrays of many sizes would leave holes in the heap.
        for batch_first in range(first, stop, _ROWS_AT_A_TIME):
            batch_stop = min(batch_first + _ROWS_AT_A_TIME, stop)
            batch_counts, _ = self._play(batch_first, batch_stop)
            counts = add_totals(counts, batch_counts)
        return counts

    def _play(self, first: int, stop: int) -> tuple[Counts, tuple[Rows, ...]]:
        """Play some deals, and any games that they begin. Return the counts, rows and moves."""
        games = _games_at(self.duel.start, stop - first)
        moves: list[Rows] = []
        if self.with_moves:
            rows, *moves = self.duel.rows_and_moves(first, stop, games)
        else:
            rows = self.duel.rows(first, stop, games)
        counts = counts_of(rows)
        if games is not None:
            sides = _TIED + finish_games(self.duel, first, add_points(games, rows))
            counts = counts._replace(games=np.bincount(sides, minlength=_SIDES))
            if self.with_rows:
                rows = append_fields(rows, "win_game", sides == _WON, usemask=False)
        return counts, (rows, *moves)


def counts_of(rows: Rows) -> Counts:
    """Count the deals of these rows by outcome and by length."""
    outcomes = np.zeros((_SEATS, ENDINGS, _SIDES), np.int64)
    lengths = np.zeros(TURN_CAP + 1, np.int64)
    _add_rows(rows, outcomes, lengths)
    return Counts(outcomes, lengths, np.zeros(_SIDES, np.int64))


@kernel
def _add_rows(rows: Rows, outcomes: Any, lengths: Any) -> None:
    """Add each row's deal to the outcomes and lengths of a `Counts`, in place."""
    for index in range(len(rows)):
        row = rows[index]
        if row["points_a"] > row["points_b"]:
            side = _WON
        elif row["points_a"] < row["points_b"]:
            side = _LOST
        else:
            side = _TIED
        outcomes[row["starter"], row["ending"], side] += 1
        lengths[row["turns"]] += 1


def _describe_rules(rules: Rules) -> str:
    words: list[str] = [rules.call]
    if rules.has_extras:
        words.append(rules.mode)
    words += rules.characters or ()
    words += spell_changes(rules)
    return " ".join(words)


def _choose_seed(seed: int | None, checkpoint: str | PathLike[str] | None) -> int:
    """Return the seed that was given, or else the checkpoint's, or else a fresh one."""
    if seed is not None:
        return seed
    saved = None if checkpoint is None else read_checkpoint(checkpoint)
    return seed_or_fresh(saved.seed if saved else None)


def _parquet_sink(folder: str | PathLike[str], job: _SimulationJob) -> Sink:
    from cinco.stats.parquet import ParquetFolder  # only this needs pyarrow

    start = job.duel.start
    last_actions = start.last_actions if isinstance(start, GivenStart) else (None, None)
    return ParquetFolder(folder, job.identity, job.with_moves, last_actions)
