"""How even the cards and characters are, and how the ladder rises, between trained players."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit import kernel
from cinco.core.running import Job, Run, run
from cinco.core.tables import save_table
from cinco.engine.modes.catalogue import GUEST, LADDER, POWER_CARDS, QUICK_CARDS, bits_of
from cinco.engine.modes.state import Pools
from cinco.game.modes.dealing import pools_of
from cinco.game.rules import Mode, Rules
from cinco.strategy.appraisal import OUTCOMES, POINTS
from cinco.strategy.duel import Duel
from cinco.strategy.equity import games_won_by
from cinco.strategy.minds import Mind, identity_of
from cinco.strategy.modes.playing import opened, played_out
from cinco.strategy.playing import net_points, result_index
from cinco.strategy.roster import mind_named

TABLE = "balance"
CARDS = QUICK_CARDS + POWER_CARDS
_STANDARD, _CHALLENGE = Rules(mode=Mode.STANDARD), Rules(mode=Mode.CHALLENGE)
_RUNS = len(Mode) + len(CARDS) + 2 * len(LADDER)
Counts = NDArray[np.int64]


class Tally(NamedTuple):
    results: Counts  # of seat 0, by result
    starters: Counts  # of the starter
    turns: Counts  # their sum, and the sum of their squares
    uses: Counts  # deals in which seat 0 played the extra that is watched

    @staticmethod
    def blank() -> "Tally":
        return Tally._make(np.zeros(size, np.int64) for size in (OUTCOMES, OUTCOMES, 2, 1))


@dataclass(frozen=True)
class Meeting:
    """Deals between two minds, whose extras come from these pools."""

    minds: tuple[Mind, Mind]
    pools: tuple[Pools, Pools]
    seed: int
    watched: int = 0

    def __call__(self, first: int, stop: int) -> Tally:
        tally = Tally.blank()
        _meet(tally, *self.minds, self.pools, signed(self.seed), self.watched, first, stop)
        return tally


@kernel
def _meet(
    tally: Tally,
    a: Mind,
    b: Mind,
    pools: tuple[Pools, Pools],
    seed: int,
    watched: int,
    first: int,
    stop: int,
) -> None:
    for number in range(first, stop):
        opening, starter, streams = opened(seed, number >> 1, pools, number & 1)
        s, x, _ = played_out(opening, b if starter else a, a if starter else b, streams)
        tally.results[result_index(net_points(s, starter))] += 1
        tally.starters[result_index(net_points(s, 0))] += 1
        tally.turns[0] += s.turn
        tally.turns[1] += s.turn**2
        side = x.theirs if (s.turn ^ starter) & 1 else x.mine
        tally.uses[0] += side.played & watched != 0


@dataclass(frozen=True)
class _Traditional:
    seed: int

    def __call__(self, first: int, stop: int) -> Tally:
        rows = Duel(("cuervo", "cuervo"), Rules(), self.seed).rows(first, stop)
        net, turns = rows["points_a"] - rows["points_b"], rows["turns"].astype(np.int64)
        results, starters = (
            np.bincount(np.searchsorted(POINTS, points), minlength=OUTCOMES)
            for points in (net, np.where(rows["starter"], -net, net))
        )
        return Tally(results, starters, np.array([turns.sum(), turns @ turns]), np.zeros(1, int))


def among_the_field(rules: Rules, mind: Mind, seed: int, holding: str | None = None) -> Meeting:
    """Extras are dealt at random, but seat 0 always gets the one that it is `holding`."""
    field, watched = pools_of(rules, 0), bits_of(holding) if holding else 0
    own = watched & field[0] or field[0], watched & field[1] or field[1]
    return Meeting((mind, mind), (own, field), seed, watched)


def on_the_ladder(animal: str, seed: int) -> Meeting:
    """An animal in its own manner, against a guest who plays as well as El Cuervo."""
    minds = mind_named(animal, _CHALLENGE), mind_named("cuervo", _CHALLENGE)
    return Meeting(minds, ((bits_of(animal), 0), (bits_of(GUEST), 0)), seed)


def measured(
    deals: int, seed: int, workers: int | None, progress: Callable[[Run[Any]], object]
) -> dict[str, list[tuple[float, float]]]:
    """The arrays of the balance table, from `deals` deals for each row."""
    finished, started = count(1), time.monotonic()

    def tallied(job: Job[Tally]) -> Tally:
        tally: Tally = run(job, deals, workers=workers).whole()
        progress(Run(0, next(finished) * deals, _RUNS * deals, time.monotonic() - started))
        return tally

    minds = {rules: mind_named("cuervo", rules) for rules in (_STANDARD, _CHALLENGE)}
    modes = [tallied(_Traditional(seed))]
    modes += [tallied(among_the_field(rules, mind, seed)) for rules, mind in minds.items()]
    holders = [(_STANDARD, card) for card in CARDS] + [(_CHALLENGE, name) for name in LADDER]
    extras = [tallied(among_the_field(rules, minds[rules], seed, name)) for rules, name in holders]
    rungs = [tallied(on_the_ladder(animal, seed)) for animal in LADDER]
    return {
        "extra_games": [games_won_by(tally.results) for tally in extras],
        "extra_net": [_mean_points(tally.results) for tally in extras],
        "extra_used": [_mean(tally.uses[0], tally.uses[0], deals) for tally in extras],
        "mode_turns": [_mean(tally.turns[0], tally.turns[1], deals) for tally in modes],
        "mode_starter_net": [_mean_points(tally.starters) for tally in modes],
        "ladder_games": [games_won_by(tally.results) for tally in rungs],
    }


NAMES = {"extras": [*CARDS, *LADDER], "modes": list(map(str, Mode)), "ladder": list(LADDER)}


def strategies_identity() -> str:
    return identity_of(*(mind_named(n, r) for r in (_STANDARD, _CHALLENGE) for n in LADDER))


def save_balance(arrays: dict[str, Any], folder: Path, **made: Any) -> Path:
    """Each array has a row for each of its NAMES: an estimate and its standard error."""
    about: dict[str, Any] = {"rules": "own_turn", "identity": strategies_identity(), **NAMES}
    return save_table(TABLE, arrays, folder, **about, **made)


def _mean_points(counts: Counts) -> tuple[float, float]:
    return _mean(float(counts @ POINTS), float(counts @ POINTS**2), int(counts.sum()))


def _mean(total: float, squares: float, samples: int) -> tuple[float, float]:
    """The error takes deals as independent, though each shuffle is played from both seats."""
    mean = total / samples
    return float(mean), float(np.sqrt(max(squares / samples - mean**2, 0) / max(samples - 1, 1)))
