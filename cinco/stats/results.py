"""The results of a simulation. pandas is loaded only when a frame is asked for."""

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
    outcomes: NDArray[np.int64]  # by the starter's seat, the ending, and A lost, tied or won
    lengths: NDArray[np.int64]  # by the number of turns


@dataclass(frozen=True, eq=False)
class Simulation:
    """What came of the deals finished. A is the first of `players`, and B the second."""

    players: tuple[str, str]
    rules: Rules
    seed: int
    start: str
    _run: Run[Counts]

    @property
    def deals(self) -> int:
        """Fewer than `wanted` while it runs, or if it was stopped."""
        return self._run.done

    @property
    def wanted(self) -> int:
        return self._run.wanted

    @property
    def complete(self) -> bool:
        return self._run.complete

    @property
    def seconds(self) -> float:
        return self._run.seconds

    @property
    def turns(self) -> int:
        """In all, refills included."""
        return int(self._lengths @ np.arange(len(self._lengths)))

    @property
    def points(self) -> tuple[int, int]:
        """A's total and B's."""
        return self._totals(self._outcomes.sum(0))

    @property
    def starter_points(self) -> tuple[int, int]:
        """The total of whoever started each deal, and that of the other player."""
        return self._totals(self._as_starter)

    @property
    def net(self) -> float:
        """A's mean points a deal, less B's."""
        return (self.points[0] - self.points[1]) / self.deals if self.deals else math.nan

    @property
    def net_error(self) -> float:
        """The standard error of `net`."""
        if self.deals < 2:
            return math.nan
        spread = float((self._outcomes * (np.array(self.rules.scoring.net) - self.net) ** 2).sum())
        return math.sqrt(spread / (self.deals - 1) / self.deals)

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each measure: its estimate, standard error, 95% interval and samples."""
        from cinco.stats.estimates import mean, outcome_measures

        outcomes, scoring = self._outcomes.sum(0), self.rules.scoring
        measures = outcome_measures(outcomes, scoring)
        return _frame(
            "measure",
            {
                "net": measures.pop("net"),
                "points_a": measures.pop("points"),
                "points_b": mean(outcomes[:, ::-1], scoring.points),
                "win_a": measures.pop("win"),
                "starter_net": mean(self._as_starter, scoring.net),
                "turns": mean(self._lengths, np.arange(len(self._lengths))),
                **measures,
            },
        )

    @property
    def endings(self) -> "pd.DataFrame":
        """A row for each ending: how many deals, who won them, and their share."""
        lost, tied, won = self._outcomes.sum(0).T
        counts = {"deals": lost + tied + won, "won_by_a": won, "won_by_b": lost}
        return self._shares("ending", list(map(str, ENDINGS)), counts)

    @property
    def lengths(self) -> "pd.DataFrame":
        """A row for each number of turns up to the longest: how many deals, and their share."""
        deals = np.trim_zeros(self._lengths, "b")[1:]
        return self._shares("turns", range(1, len(deals) + 1), {"deals": deals})

    def minus(self, other: "Simulation") -> "pd.DataFrame":
        """The difference of each measure of `summary`, with the runs taken as independent."""
        from cinco.stats.estimates import normal

        if not isinstance(other, Simulation):
            raise ValueError(f"Expected another Simulation, not {type(other).__name__}.")
        ours, theirs = self.summary, other.summary
        error = np.hypot(ours["error"], theirs["error"])
        columns = normal(ours["estimate"] - theirs["estimate"], error, self.deals + other.deals)
        return ours.assign(**columns)

    def to_dict(self) -> dict[str, Any]:
        """What `cinco simulate --json` prints."""
        endings = self._outcomes.sum((0, 2)).tolist()
        return {
            "deals": self.deals,
            "wanted": self.wanted,
            "complete": self.complete,
            "seed": self.seed,
            "players": list(self.players),
            "call": str(self.rules.call),
            "mode": str(self.rules.mode),
            "characters": self.rules.characters and list(self.rules.characters),
            "house_rules": dict(self.rules.house_changes),
            "start": self.start,
            "turns": self.turns,
            "seconds": self.seconds,
            "endings": dict(zip(map(str, ENDINGS), endings, strict=True)),
            "points": list(self.points),
            "starter_points": list(self.starter_points),
            "net": None if math.isnan(self.net) else self.net,
            "net_error": None if math.isnan(self.net_error) else self.net_error,
        }

    def __repr__(self) -> str:
        return f"<Simulation of {self._headline}>"

    def _repr_html_(self) -> str:
        table = self.summary.to_html(float_format="{:.4f}".format)
        return f"<p>{escape(self._headline)}</p>{table}"

    @property
    def _headline(self) -> str:
        part = "" if self.complete else f" of {self.wanted:,}"
        return (
            f"{self.deals:,}{part} deals, {' against '.join(self.players)}, seed {self.seed}: "
            f"net {self.net:+.4f} ± {self.net_error:.4f}"
        )

    @property
    def _outcomes(self) -> NDArray[np.int64]:
        return self._run.totals.outcomes

    @property
    def _lengths(self) -> NDArray[np.int64]:
        return self._run.totals.lengths

    @property
    def _as_starter(self) -> NDArray[np.int64]:
        return np.asarray(self._outcomes[0] + self._outcomes[1, :, ::-1])

    def _totals(self, outcomes: NDArray[np.int64]) -> tuple[int, int]:
        points = self.rules.scoring.points
        return int((outcomes * points).sum()), int((outcomes[:, ::-1] * points).sum())

    def _shares(self, name: str, labels: Any, counts: dict[str, Any]) -> "pd.DataFrame":
        import pandas as pd

        from cinco.stats.estimates import share

        columns = counts | share(counts["deals"], self.deals)
        return pd.DataFrame(columns, index=pd.Index(labels, name=name))


def _frame(name: str, rows: dict[str, dict[str, NDArray[Any]]]) -> "pd.DataFrame":
    import pandas as pd

    figures = [{column: value.item() for column, value in row.items()} for row in rows.values()]
    return pd.DataFrame(figures, index=pd.Index(list(rows), name=name))
