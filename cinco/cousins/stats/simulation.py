"""Many games between two players, on the shared run loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core import checks
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.core.statistics import share_estimate
from cinco.cousins.engine import state as st
from cinco.cousins.engine.single import Records
from cinco.cousins.game.rules import ENDINGS, Rules, check_rules
from cinco.cousins.strategy.duel import Duel
from cinco.cousins.strategy.players import PLAYERS, check_budget

SMALL_BUDGET = 128  # play-outs a decision
Counts = NDArray[np.int64]


class Totals(NamedTuple):
    """The counts of some games. The last three are counted only in a detailed simulation."""

    results: Counts  # games, by winner, ending and rounds played less one
    decisions: int
    dealt_wins: Counts  # by card: times dealt to the winner, less times dealt to the loser
    dealt_squares: Counts  # the sum of the squares of that difference
    control: Counts  # by round, region, and whether the house that controlled it went on to win


@dataclass(frozen=True)
class _Job:
    """The work that the run loop shares out: it plays a range of games and counts them."""

    duel: Duel
    detailed: bool

    @property
    def identity(self) -> str:
        """A text that differs between any two jobs that could not share a checkpoint."""
        return f"cousins {self.duel.identity} {self.detailed}"

    def __call__(self, first: int, stop: int) -> Totals:
        rows = self.duel.rows(first, stop, self.detailed)
        results = np.zeros((2, len(ENDINGS), st.ROUNDS), np.int64)
        np.add.at(results, (rows["winner"], rows["ending"], rows["rounds"] - 1), 1)
        decisions = int(rows["decisions"].sum())
        detailed_rows = (
            rows if self.detailed else rows[:0]
        )  # no rows count zeros of the right shape
        return Totals(results, decisions, *_count_details(detailed_rows))


def _count_details(rows: Records) -> tuple[Counts, Counts, Counts]:
    """Return the `dealt_wins`, `dealt_squares` and `control` of `Totals` for these games."""
    # The rows count from York's side, and this sign turns them to the winner's.
    winner_sign = np.where(rows["winner"] == st.YORK, 1, -1)
    dealt = rows["dealt"].astype(np.int64)
    dealt_wins = winner_sign @ dealt
    dealt_squares = (dealt**2).sum(axis=0)

    yorks_control = rows["standings"][:, :, : st.REGIONS]  # 1, 0 or -1, by game, round and region
    winners_control = yorks_control * winner_sign[:, None, None]
    held_by_loser = (winners_control < 0).sum(axis=0)
    held_by_winner = (winners_control > 0).sum(axis=0)
    control = np.stack([held_by_loser, held_by_winner], axis=-1).astype(np.int64)
    return dealt_wins, dealt_squares, control


@dataclass(frozen=True)
class Simulation:
    """The result of `simulate`. Every pair is (York, Lancaster)."""

    duel: Duel
    detailed: bool
    _run: Run[Totals]

    @property
    def totals(self) -> Totals:
        """The raw counts, which the study reads."""
        return self._run.totals

    @property
    def games(self) -> int:
        """How many games were finished."""
        return self._run.done

    @property
    def complete(self) -> bool:
        """Whether all the games asked for were played, which is False after Ctrl-C."""
        return self._run.complete

    @property
    def wins(self) -> tuple[int, ...]:
        """How many games each house won."""
        return tuple(self.totals.results.sum(axis=(1, 2)).tolist())

    @property
    def endings(self) -> dict[str, int]:
        """How many games ended in each way."""
        counts = self.totals.results.sum(axis=(0, 2)).tolist()
        return dict(zip(map(str, ENDINGS), counts, strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Return the figures and the settings, as `cinco cousins simulate --json` prints them."""
        share = error = interval = None
        if self.games:
            york = share_estimate(self.wins[st.YORK], self.games)
            share = float(york.estimate)
            error = float(york.error)
            interval = [float(york.lower), float(york.upper)]
        return {
            "games": self.games,
            "wins": list(self.wins),
            "endings": self.endings,
            "decisions": self.totals.decisions,
            "seconds": self._run.seconds,
            "york_share": share,
            "york_share_error": error,
            "york_share_interval": interval,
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
    """Play many games between two computer players, and count the results.

    Args:
        games: How many, as a number or a text such as "20k".
        players: The names of York's player and Lancaster's.
        rules: The options and the deck, if they are not the default ones.
        seed: Fixes every game, whatever the number of workers.
        budget: How many play-outs "cuervo" spends on a decision.
        detailed: Whether also to count what the study of cards and regions needs.
        **running: `workers`, `progress`, `scheduler` and `checkpoint`, as for `cinco.simulate`.

    Returns:
        A result with `games`, `wins`, `endings`, `complete` and `to_dict()`.

    Raises:
        ValueError: If an argument is not valid, or there is a checkpoint but no seed.

    Example:
        >>> from cinco import cousins
        >>> cousins.simulate(100, ("greedy", "greedy"), seed=1, workers=1).wins
        (49, 51)
    """
    games = checks.count("The number of games", games, 1, MAX_DEALS)
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != 2:
        raise ValueError(f"Name two players, York's and Lancaster's, not {checks.brief(players)}.")
    york, lancaster = (checks.choose_by_name("player", name, PLAYERS) for name in players)
    if seed is None and running.get("checkpoint"):
        raise ValueError("A checkpoint needs a seed, so that the same games can be resumed.")
    seed = checks.seed_or_fresh(seed)
    detailed = checks.flag("detailed", detailed)
    duel = Duel((york, lancaster), check_rules(rules), seed, check_budget(budget))
    finished = run(_Job(duel, detailed), games, **running)
    return Simulation(duel, detailed, finished)
