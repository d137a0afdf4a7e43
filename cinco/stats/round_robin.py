"""`arena` has every player meet every other, on the same shuffles and from both seats.

The two halves of a shuffle are not independent, and nor are two pairs that play it. So all pairs
play a stretch of shuffles in one job, whose totals keep the products that the errors need.
"""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import brief, count, seed_or_fresh
from cinco.core.extras import requiring_extra
from cinco.core.run.loop import Run, run, worker_count
from cinco.core.totals import add_totals
from cinco.game.rules import Rules, check_rules
from cinco.stats.estimates import Columns, estimates_frame, normal, share
from cinco.stats.players import (
    GAMES_A_CHUNK,
    AnyDuel,
    check_player,
    finish_games,
    identity_of,
    is_users,
)
from cinco.stats.python_duel import Fault, PythonDuel, name_of
from cinco.strategy.arena.custom import USERS_ERRORS, describe_error, is_player_file, takes_a_view
from cinco.strategy.arena.duel import Duel
from cinco.strategy.arena.stakes import Games

MAX_PLAYERS = 100
MAX_DEALS = 10**15  # so that the totals of products fit in 64 bits
GAME_TARGET = 15  # points
_DEALS_A_GAME = 12  # roughly
# Compiling a user's player into the play loop takes as long as this many deals in Python.
_DEALS_WORTH_COMPILING = 40_000

_log = logging.getLogger(__name__)


def arena(
    players: Mapping[str, Any] | Sequence[Any],
    deals: int | str = 10_000,
    games: int | str = 0,
    seed: int | None = None,
    *,
    rules: Rules | None = None,
    workers: int | None = None,
    progress: Callable[[Run[Any]], object] | None = None,
    cancel: threading.Event | None = None,
    scheduler: Any = None,
) -> pd.DataFrame:
    """Play a round robin, in which each pair plays each shuffle from both seats.

    A player that raises an error, plays illegally or does not import is named in a logged warning,
    and the others go on without it. Ctrl-C returns what was finished.

    Args:
        players: From 2 to 100 of any kinds that `simulate` takes, in a list or by name in a dict.
        deals: How many deals each pair plays. An odd number is rounded up.
        games: How many games to 15 each pair plays, likewise.
        seed: The seed of the shuffles. None takes a fresh one.
        rules: The rules. None means the usual ones.
        workers: The number of threads. None means one for each core; Python players use one.
        progress: A function that is given the shuffles `done` and `wanted`, as attributes.
        cancel: An event that, once set, makes this return what was finished.
        scheduler: A Dask address or `Client`, to play on a cluster instead of on threads.

    Returns:
        A frame of estimates for each `player` and `rival`: `net` points a deal, and `win_game`.
        `rating` is the player's mean of that measure over all its rivals, with the standard error
        `rating_error`. `fault` says why a player was left out, and then its figures are NaN.
        The frame's `attrs` has the `seed`, the `faults` by name, and whether it is `complete`.

    Raises:
        ValueError: If an argument is invalid.

    Example:
        >>> import cinco
        >>> def hasty(view):
        ...     return view.legal_actions[-1]
        >>> frame = cinco.arena({"mine": hasty, "cuervo": "cuervo"}, deals=100, seed=1)
        >>> frame.sort_values("rating", ascending=False)["player"].tolist()
        ['cuervo', 'mine']
    """
    wanted = {
        "net": count("The number of deals", deals, 0, MAX_DEALS),
        "win_game": count("The number of games", games, 0, MAX_DEALS),
    }
    if not any(wanted.values()):
        raise ValueError("An arena needs some deals or some games to play.")
    if progress is not None and not callable(progress):
        raise ValueError(f"progress must be a function, not {brief(progress)}.")
    rules = check_rules(rules)
    if rules.characters:
        raise ValueError("In an arena each deal draws its characters, so the rules can name none.")
    seed = seed_or_fresh(seed)

    field = _Field(_name_players(players), rules, for_cluster=scheduler is not None)
    running = {"workers": workers, "cancel": cancel, "scheduler": scheduler}
    runs: dict[str, Run[_Sums]] = {}
    complete = True
    for measure, halves in wanted.items():
        if halves and complete:
            deals_a_pair = halves if measure == "net" else halves * _DEALS_A_GAME
            compiles = deals_a_pair >= _DEALS_WORTH_COMPILING
            job = _RoundRobin(field.names, field.playing, rules, seed, measure, compiles)
            runs[measure] = field.play(job, (halves + 1) // 2, progress, **running)
            complete = runs[measure].complete

    frame = _frame_of(field.names, field.faults, runs)
    frame.attrs = {"seed": seed, "faults": field.faults, "complete": complete}
    return frame


def _name_players(players: Mapping[str, Any] | Sequence[Any]) -> dict[str, Any]:
    """Return the players by name, or raise ValueError unless there are enough, each named once."""
    if isinstance(players, Mapping):
        named = [(str(name), player) for name, player in players.items()]
    elif isinstance(players, Sequence) and not isinstance(players, str | bytes):
        named = [(name_of(player), player) for player in players]
    else:
        raise ValueError(f"Give the players in a list or a dict, not {brief(players)}.")
    if not 2 <= len(named) <= MAX_PLAYERS:
        raise ValueError(f"An arena needs from 2 to {MAX_PLAYERS} players, not {len(named)}.")
    names = [name for name, _ in named]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"Each player is named once, and there are two called {name!r}.")
    return dict(named)


class _Sums(NamedTuple):
    """The totals of a result, which is what a player takes from a rival in a shuffle's halves."""

    results: NDArray[np.int64]  # by player and rival
    products: NDArray[np.int64]  # by player and two rivals, of its results against them


@dataclass(frozen=True)
class _RoundRobin:
    """This job for the run loop has each pair play a range of shuffles, in deals or in games."""

    names: tuple[str, ...]  # of all who entered, in the order of the totals
    playing: dict[str, Any]  # those who are still in
    rules: Rules
    seed: int
    measure: str
    compiles: bool  # whether a compiled player meets a built-in one inside a kernel

    @property
    def identity(self) -> str:
        """Describe all that decides the totals. A cluster's workers are matched by this."""
        strategies = identity_of(list(self.playing.values()), self.rules)
        return f"arena, {self.measure}, seed {self.seed}, strategies {strategies}"

    @property
    def needs_python(self) -> bool:
        """Tell whether any pair plays outside a kernel."""
        return not all(self._meet_in_kernel(*pair) for pair in combinations(self.playing, 2))

    @property
    def smallest_chunk(self) -> int:
        """Return the fewest shuffles that repay entering the kernels for each deal of a game."""
        if self.measure == "net":
            return 1
        if not self.needs_python:
            return GAMES_A_CHUNK
        in_kernels = [pair for pair in combinations(self.playing, 2) if self._meet_in_kernel(*pair)]
        return max(1, len(in_kernels))

    def __call__(self, first: int, stop: int) -> _Sums:
        size = len(self.names)
        results = np.zeros((size, size, stop - first), np.int64)
        for name, rival in combinations(self.playing, 2):
            row = self.names.index(name)
            column = self.names.index(rival)
            results[row, column] = self._play_pair(name, rival, first, stop)
            results[column, row] = -results[row, column]
        return _Sums(results.sum(axis=-1), results @ results.transpose(0, 2, 1))

    def _meet_in_kernel(self, name: str, rival: str) -> bool:
        """Tell whether two players can. Two users' cannot, as an error must name its player."""
        users = [each for each in (self.playing[name], self.playing[rival]) if is_users(each)]
        if not users:
            return True
        return self.compiles and len(users) == 1 and not takes_a_view(users[0])

    def _play_pair(self, name: str, rival: str, first: int, stop: int) -> NDArray[np.int64]:
        """Return what a player takes from a rival in each shuffle, or raise a Fault."""
        pair = (self.playing[name], self.playing[rival])
        if not self._meet_in_kernel(name, rival):
            duel = PythonDuel(pair, self.rules, self.seed, names=(name, rival))
            return self._play_both_seats(duel, first, stop)
        if is_users(pair[1]):  # the kernel is compiled anew for each seat that it takes
            return -self._play_pair(rival, name, first, stop)
        try:
            return self._play_both_seats(Duel(pair, self.rules, self.seed), first, stop)
        except Exception as error:
            if not is_users(pair[0]):
                raise
            raise Fault(name, f"It failed against {rival}: {describe_error(error)}") from error

    def _play_both_seats(self, duel: AnyDuel, first: int, stop: int) -> NDArray[np.int64]:
        results = np.zeros(stop - first, np.int64)
        for seating in (duel, replace(duel, swapped=True)):
            if self.measure == "net":
                rows = seating.rows(first, stop)
                results += rows["points_a"] - rows["points_b"]
            else:
                no_points = np.zeros((stop - first, 2), np.int64)
                results += finish_games(seating, first, Games(no_points, GAME_TARGET))
        return results


class _Field:
    """The players of an arena: those who are still `playing`, and the `faults` of the others."""

    def __init__(self, players: dict[str, Any], rules: Rules, for_cluster: bool) -> None:
        self.names = tuple(players)
        self.playing: dict[str, Any] = {}
        self.faults: dict[str, str] = {}
        for name, player in players.items():
            is_file = isinstance(player, str) and is_player_file(player)
            try:
                self.playing[name] = _admit(player, rules, for_cluster)
            except ValueError as error:
                if not is_file and not is_users(player):
                    raise
                self._leave_out(name, str(error))

    def play(
        self,
        job: _RoundRobin,
        shuffles: int,
        progress: Callable[[Run[Any]], object] | None,
        **running: Any,
    ) -> Run[_Sums]:
        """Run a job. After a fault it goes on from the last report, without that player."""
        if job.needs_python and running["scheduler"] is None:
            worker_count(running["workers"])
            running["workers"] = 1  # more threads would only queue for the GIL
        nothing = replace(job, playing={})(0, 0)
        so_far = before = Run(nothing, 0, shuffles, 0.0)

        def note(part: Run[_Sums]) -> None:
            """Add the part that is being played to all that came before it."""
            nonlocal so_far
            totals = add_totals(before.totals, part.totals)
            so_far = Run(totals, before.done + part.done, shuffles, before.seconds + part.seconds)
            if progress:
                progress(so_far)

        while len(self.playing) > 1:
            before = so_far
            job = replace(job, playing=dict(self.playing))
            try:
                run(job, shuffles - before.done, first=before.done, progress=note, **running)
            except Fault as fault:
                self._leave_out(*fault.args)
            else:
                return so_far
        return Run(nothing, shuffles, shuffles, 0.0)

    def _leave_out(self, name: str, cause: str) -> None:
        self.playing.pop(name, None)
        self.faults[name] = cause
        _log.warning("%s is left out. %s", name, cause)


def _admit(player: Any, rules: Rules, for_cluster: bool) -> Any:
    """Return a player as a duel takes it, or raise ValueError if it cannot play in this arena."""
    contender = check_player(player, rules)
    if not takes_a_view(contender):
        Duel((contender, "random"), rules, 0)  # which checks that it plays in this mode
    if for_cluster and is_users(contender):
        with requiring_extra("cluster"):
            import cloudpickle
        try:
            cloudpickle.dumps(contender)
        except USERS_ERRORS as error:
            raise ValueError(f"It cannot be sent to a cluster: {describe_error(error)}") from error
    return contender


def _frame_of(
    names: tuple[str, ...], faults: dict[str, str], runs: dict[str, Run[_Sums]]
) -> pd.DataFrame:
    """Lay out the estimates of each pair, each beside its player's rating and fault."""
    is_in = np.array([name not in faults for name in names])
    met = np.outer(is_in, is_in) & ~np.eye(len(names), dtype=bool)
    pairs = {}
    ratings = {}
    for measure, finished in runs.items():
        pairs[measure], ratings[measure] = _estimate(measure, finished, met)

    frame = estimates_frame({"player": names, "rival": names}, pairs)
    rating = estimates_frame({"player": names, "rival": names}, ratings)
    frame.insert(2, "rating", rating["estimate"])
    frame.insert(3, "rating_error", rating["error"])
    frame.insert(4, "fault", frame["player"].map(faults.get))
    return frame[frame["player"] != frame["rival"]].reset_index(drop=True)


def _estimate(measure: str, finished: Run[_Sums], met: NDArray[np.bool]) -> tuple[Columns, Columns]:
    """Return the estimates for each pair, and the player's rating repeated for each rival."""
    results, products = finished.totals
    shuffles = np.where(met, finished.done, 0)
    squares = np.einsum("prr->pr", products)
    mean, error = _mean_of_a_half(results, squares, shuffles)

    # A rating's sample is a shuffle's results against all the rivals together.
    rivals = np.maximum(met.sum(axis=1, keepdims=True), 1)
    totals = (results * met).sum(axis=1, keepdims=True, dtype=float) / rivals
    squares_of_totals = np.einsum("prs,pr,ps->p", products.astype(float), met, met)[:, None]
    played = np.broadcast_to(shuffles.max(axis=1, keepdims=True), met.shape)
    rating, rating_error = _mean_of_a_half(totals, squares_of_totals / rivals**2, played)

    if measure == "net":
        return normal(mean, error, 2 * shuffles), normal(rating, rating_error, 2 * played)
    # A game counts 1 if it is won and -1 if it is lost.
    won = _paired_share((mean + 1) / 2, error / 2, shuffles)
    return won, normal((rating + 1) / 2, rating_error / 2, 2 * played)


def _mean_of_a_half(
    totals: NDArray[Any], squares: NDArray[Any], shuffles: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the mean result of one deal or game, and its error, from those of whole shuffles."""
    samples = np.where(shuffles > 0, shuffles, np.nan)
    mean = totals / samples
    spread = np.maximum(squares / samples - mean**2, 0)
    error = np.sqrt(spread / np.where(samples > 1, samples - 1, np.nan))
    return mean / 2, error / 2


def _paired_share(won: NDArray[Any], error: NDArray[Any], shuffles: NDArray[Any]) -> Columns:
    """Return a share's columns, with Wilson's interval for as many games as give that error.

    So it keeps a width, and stays below 1, when one player has won every game.
    """
    independent_games = shuffles.astype(float)
    np.divide(won * (1 - won), error**2, out=independent_games, where=error > 0)
    wilson = share(won * independent_games, independent_games)
    return wilson | {"estimate": won, "error": error, "samples": 2 * shuffles}
