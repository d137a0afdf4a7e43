"""Many games between two players, on the shared run loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core import checks
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.cousins.engine import state as st
from cinco.cousins.engine.single import Records
from cinco.cousins.game.rules import ENDINGS, Rules, checked_rules
from cinco.cousins.strategy.duel import Duel
from cinco.cousins.strategy.players import PLAYERS, checked_budget

SMALL_BUDGET = 128  # play-outs a decision
Counts = NDArray[np.int64]


class Totals(NamedTuple):
    """The last three are counted only in a detailed simulation."""

    results: Counts  # games, by winner, ending and rounds played less one
    decisions: int
    dealt_wins: Counts  # by card: times dealt to the winner, less times dealt to the loser
    dealt_squares: Counts  # the sum of the squares of that difference
    control: Counts  # by round, region, and whether the house that controlled it went on to win


@dataclass(frozen=True)
class _Job:
    duel: Duel
    detailed: bool

    @property
    def identity(self) -> str:
        return f"cousins {self.duel.identity} {self.detailed}"

    def __call__(self, first: int, stop: int) -> Totals:
        rows = self.duel.rows(first, stop, self.detailed)
        results = np.zeros((2, len(ENDINGS), st.ROUNDS), np.int64)
        np.add.at(results, (rows["winner"], rows["ending"], rows["rounds"] - 1), 1)
        details = _details(rows if self.detailed else rows[:0])
        return Totals(results, int(rows["decisions"].sum()), *details)


def _details(rows: Records) -> tuple[Counts, Counts, Counts]:
    york_won = 1 - 2 * rows["winner"].astype(np.int64)
    dealt = rows["dealt"].astype(np.int64)
    led = rows["standings"][:, :, : st.REGIONS] * york_won[:, None, None]
    control = np.stack([(led < 0).sum(axis=0), (led > 0).sum(axis=0)], axis=-1)
    return york_won @ dealt, (dealt**2).sum(axis=0), control.astype(np.int64)


@dataclass(frozen=True)
class Simulation:
    """Every pair is (York, Lancaster)."""

    duel: Duel
    detailed: bool
    _run: Run[Totals]

    @property
    def totals(self) -> Totals:
        return self._run.totals

    @property
    def games(self) -> int:
        return self._run.done

    @property
    def complete(self) -> bool:
        """False after Ctrl-C."""
        return self._run.complete

    @property
    def wins(self) -> tuple[int, ...]:
        return tuple(self.totals.results.sum(axis=(1, 2)).tolist())

    @property
    def endings(self) -> dict[str, int]:
        counts = self.totals.results.sum(axis=(0, 2)).tolist()
        return dict(zip(map(str, ENDINGS), counts, strict=True))

    def to_dict(self) -> dict[str, Any]:
        share = self.wins[0] / self.games if self.games else None
        return {
            "games": self.games,
            "wins": list(self.wins),
            "endings": self.endings,
            "decisions": self.totals.decisions,
            "seconds": self._run.seconds,
            "york_share": share,
            "york_share_error": share and (share * (1 - share) / self.games) ** 0.5,
            "players": list(self.duel.players),
            "budget": self.duel.budget,
            "seed": self.duel.seed,
            "variant": self.duel.rules.variant,
            "placing": self.duel.rules.placing,
        }

    def __repr__(self) -> str:
        return f"<{self.games:,} games of {' against '.join(self.duel.players)}: {self.wins}>"


def simulate(
    games: int | str,
    players: Sequence[str] = ("cuervo", "cuervo"),
    *,
    rules: Rules | None = None,
    seed: int | None = None,
    budget: int | str = SMALL_BUDGET,
    detailed: bool = False,
    **running: Any,
) -> Simulation:
    """Play `games` games, the first player as York. `detailed` also counts what the study of
    cards and regions needs. Takes `workers`, `progress`, `scheduler` and `checkpoint` too."""
    games = checks.count("The number of games", games, 1, MAX_DEALS)
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != 2:
        raise ValueError(f"Name two players, York's and Lancaster's, not {checks.brief(players)}.")
    york, lancaster = (checks.named("player", name, PLAYERS) for name in players)
    if seed is None and running.get("checkpoint"):
        raise ValueError("A checkpoint needs a seed, so that the same games can be resumed.")
    seed, detailed = checks.seed_or_fresh(seed), checks.flag("detailed", detailed)
    duel = Duel((york, lancaster), checked_rules(rules), seed, checked_budget(budget))
    return Simulation(duel, detailed, run(_Job(duel, detailed), games, **running))
