"""A simulation's results are defined here. pandas is loaded only when a frame is asked for."""

import math
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.run.loop import Run
from cinco.game.rules import ENDINGS, Rules

if TYPE_CHECKING:
    import pandas as pd


class Counts(NamedTuple):
    """All of a simulation's figures come from these numbers of deals."""

    outcomes: NDArray[np.int64]  # by the starter's seat, the ending, and A lost, tied or won
    lengths: NDArray[np.int64]  # by the number of turns
    games: NDArray[np.int64]  # by A lost, left level or won; zeros unless the start has a score


@dataclass(frozen=True, eq=False)
class Simulation:
    """This holds the results of `simulate`, for the deals finished so far.

    Attributes:
        players: The names of the two players, A and B.
        rules: The rules that they played under.
        seed: The seed, with which the run can be repeated.
        start: "opening", "late", or the text of the position or line that each deal began from.
        target: The points that end the game if the start has a score, and otherwise None.

    Example:
        >>> import cinco
        >>> result = cinco.simulate(1000, ("greedy", "random"), seed=1)
        >>> result.deals, result.net > 0
        (1000, True)
    """

    players: tuple[str, str]
    rules: Rules
    seed: int
    start: str
    _run: Run[Counts]
    target: int | None = None

    @property
    def deals(self) -> int:
        """Count the deals finished: fewer than `wanted` while it runs, or if it was stopped."""
        return self._run.done

    @property
    def wanted(self) -> int:
        """Return the number of deals that were asked for."""
        return self._run.wanted

    @property
    def complete(self) -> bool:
        """Tell whether every deal that was asked for has been played."""
        return self._run.complete

    @property
    def seconds(self) -> float:
        """Return the seconds spent playing, without those spent compiling."""
        return self._run.seconds

    @property
    def turns(self) -> int:
        """Return the number of turns in all the deals together, refills included."""
        return int(self._lengths @ np.arange(len(self._lengths)))

    @property
    def points(self) -> tuple[int, int]:
        """Return the total points of A and those of B."""
        return self._total_points(self._outcomes_of_a)

    @property
    def starter_points(self) -> tuple[int, int]:
        """Return the total points of whoever started each deal, and those of the other player."""
        return self._total_points(self._outcomes_of_starter)

    @property
    def games_won(self) -> tuple[int, int] | None:
        """Return the games that A won and those that B won, or None if the start has no score."""
        if self.target is None:
            return None
        lost, _, won = self._run.totals.games.tolist()
        return won, lost

    @property
    def net(self) -> float:
        """Return A's mean points a deal less B's, or NaN if no deal has finished."""
        if self.deals == 0:
            return math.nan
        points_a, points_b = self.points
        return (points_a - points_b) / self.deals

    @property
    def net_error(self) -> float:
        """Return the standard error of `net`, or NaN with fewer than two deals."""
        if self.deals < 2:
            return math.nan
        deviations = np.array(self.rules.scoring.net) - self.net
        sum_of_squares = float((self._outcomes * deviations**2).sum())
        variance = sum_of_squares / (self.deals - 1)
        return math.sqrt(variance / self.deals)

    @property
    def summary(self) -> "pd.DataFrame":
        """Return a frame with each measure's estimate, standard error, 95% interval and samples.

        The measures, which are its index, are `net`, `points_a`, `points_b`, `win_a`,
        `starter_net`, `turns` and the chance of each ending. All are of one deal.
        From a score there is also `win_game`, A's chance of winning the game.
        """
        from cinco.stats.estimates import mean, outcome_measures, share

        scoring = self.rules.scoring
        of_a = outcome_measures(self._outcomes_of_a, scoring)
        measures = {
            "net": of_a["net"],
            "points_a": of_a["points"],
            "points_b": mean(_from_other_side(self._outcomes_of_a), scoring.points),
            "win_a": of_a["win"],
            "starter_net": mean(self._outcomes_of_starter, scoring.net),
            "turns": mean(self._lengths, np.arange(len(self._lengths))),
        }
        for ending in map(str, ENDINGS):
            measures[ending] = of_a[ending]
        if self.games_won:
            measures["win_game"] = share(self.games_won[0], self.deals)
        return _measures_frame(measures)

    @property
    def endings(self) -> "pd.DataFrame":
        """Return a frame with a row for each ending: its deals, who won them, and their share."""
        lost, tied, won = self._outcomes_of_a.T
        counts = {"deals": lost + tied + won, "won_by_a": won, "won_by_b": lost}
        return self._shares_frame("ending", list(map(str, ENDINGS)), counts)

    @property
    def lengths(self) -> "pd.DataFrame":
        """Return a frame with the deals of each number of turns, and their share of all."""
        up_to_longest = np.trim_zeros(self._lengths, "b")
        deals = up_to_longest[1:]
        return self._shares_frame("turns", range(1, len(deals) + 1), {"deals": deals})

    def minus(self, other: "Simulation") -> "pd.DataFrame":
        """Subtract another simulation's `summary` from this one's, measure by measure.

        Args:
            other: The other simulation. The errors take the two runs as independent.

        Returns:
            A frame like `summary`, with the measures that both have. Its samples are the deals
            of both runs.

        Raises:
            ValueError: If `other` is not a Simulation.

        Example:
            >>> import cinco
            >>> strong = cinco.simulate(1000, ("greedy", "random"), seed=1)
            >>> weak = cinco.simulate(1000, ("random", "random"), seed=2)
            >>> bool(strong.minus(weak).loc["net", "lower"] > 0)
            True
        """
        from cinco.stats.estimates import difference

        if not isinstance(other, Simulation):
            raise ValueError(f"Expected another Simulation, not {type(other).__name__}.")
        ours, theirs = self.summary.align(other.summary, join="inner", axis="index")
        return ours.assign(**difference(ours, theirs))

    def to_dict(self) -> dict[str, Any]:
        """Return the settings and totals as the plain values that `cinco simulate --json` prints.

        Returns:
            A dict that can be written as JSON. A figure that would be NaN is None.

        Example:
            >>> import cinco
            >>> totals = cinco.simulate(100, ("greedy", "random"), seed=1).to_dict()
            >>> totals["players"], sum(totals["endings"].values())
            (['greedy', 'random'], 100)
        """
        deals_by_ending = self._outcomes_of_a.sum(1).tolist()
        return {
            "deals": self.deals,
            "wanted": self.wanted,
            "complete": self.complete,
            "seed": self.seed,
            "players": list(self.players),
            "call": str(self.rules.call),
            "mode": str(self.rules.mode),
            "characters": list(self.rules.characters) if self.rules.characters else None,
            "house_rules": dict(self.rules.house_changes),
            "start": self.start,
            "turns": self.turns,
            "seconds": self.seconds,
            "endings": dict(zip(map(str, ENDINGS), deals_by_ending, strict=True)),
            "points": list(self.points),
            "starter_points": list(self.starter_points),
            "net": None if math.isnan(self.net) else self.net,
            "net_error": None if math.isnan(self.net_error) else self.net_error,
            "games_won": list(self.games_won) if self.games_won else None,
        }

    def __repr__(self) -> str:
        return f"<Simulation of {self._headline}>"

    def _repr_html_(self) -> str:
        table = self.summary.to_html(float_format="{:.4f}".format)
        return f"<p>{escape(self._headline)}</p>{table}"

    @property
    def _headline(self) -> str:
        out_of = "" if self.complete else f" of {self.wanted:,}"
        headline = (
            f"{self.deals:,}{out_of} deals, {' against '.join(self.players)}, seed {self.seed}: "
            f"net {self.net:+.4f} ± {self.net_error:.4f}"
        )
        if self.games_won and self.deals:
            headline += f"; A wins {self.games_won[0] / self.deals:.2%} of games to {self.target}"
        return headline

    @property
    def _outcomes(self) -> NDArray[np.int64]:
        return self._run.totals.outcomes

    @property
    def _lengths(self) -> NDArray[np.int64]:
        return self._run.totals.lengths

    @property
    def _outcomes_of_a(self) -> NDArray[np.int64]:
        """Return the deals by ending and by whether A lost, tied or won."""
        return np.asarray(self._outcomes.sum(0))

    @property
    def _outcomes_of_starter(self) -> NDArray[np.int64]:
        """Return the deals by ending and by whether the starter lost, tied or won."""
        a_started, b_started = self._outcomes
        return np.asarray(a_started + _from_other_side(b_started))

    def _total_points(self, outcomes: NDArray[np.int64]) -> tuple[int, int]:
        """Add up the points of the player whose outcomes these are, and those of the other."""
        points = self.rules.scoring.points
        own = (outcomes * points).sum()
        others = (_from_other_side(outcomes) * points).sum()
        return int(own), int(others)

    def _shares_frame(self, name: str, labels: Any, counts: dict[str, Any]) -> "pd.DataFrame":
        """Build a frame of counts, with an estimate of the share that its column `deals` is."""
        import pandas as pd

        from cinco.stats.estimates import share

        columns = counts | share(counts["deals"], self.deals)
        return pd.DataFrame(columns, index=pd.Index(labels, name=name))


def _from_other_side(outcomes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Swap the losses and the wins in counts by ending and side."""
    return outcomes[:, ::-1]


def _measures_frame(measures: dict[str, dict[str, NDArray[Any]]]) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for columns in measures.values():
        rows.append({name: figure.item() for name, figure in columns.items()})
    return pd.DataFrame(rows, index=pd.Index(list(measures), name="measure"))
