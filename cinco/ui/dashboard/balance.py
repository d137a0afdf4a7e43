"""Are the cards and characters even, and does the ladder rise?"""

from typing import Any

import numpy as np
import pandas as pd

from cinco.core.statistics import Z95
from cinco.stats import balance
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice, row_of
from cinco.ui.plots import modes as plots


class Balance(Topic):
    key = "balance"
    domains = plots.DOMAINS

    mode = choice(("standard", "challenge"))

    def answer(self) -> str:
        games = self.frame(self._extras("win_game"))
        even = int(games["estimate"].between(*plots.EVEN_GAMES).sum())
        furthest = row_of(games.loc[[(games["estimate"] - 0.5).abs().idxmax()]])
        return self.say(
            "even" if even == len(games) else "uneven",
            even=even,
            count=len(games),
            extra=self.words.name("extra", furthest.extra),
            games=self.words.plain(furthest),
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "games",
                lambda: self._extras("win_game"),
                plots.extra_games,
                controls=("mode",),
            ),
            Chart(self, "used", lambda: self._extras("used"), plots.extra_use),
            Chart(self, "turns", lambda: _modes("turns"), plots.mode_lengths),
            Chart(self, "edge", lambda: _modes("starter_net"), plots.mode_edges),
            Chart(self, "ladder", lambda: Query(balance.ladder), plots.ladder),
            Sheet(self, "rungs", lambda: Query(balance.ladder), self._rungs),
        ]

    def sources(self) -> list[Any]:
        return [balance.table()]

    def _extras(self, measure: str) -> Query:
        return Query(balance.extras).where(mode=self.mode, measure=measure)

    def _rungs(self, frame: pd.DataFrame) -> str:
        return parts.tag("p", self._rise(frame)) + parts.estimates(frame, self.words, "rival")

    def _rise(self, frame: pd.DataFrame) -> str:
        """A step counts only if it is beyond the errors of its two rungs."""
        errors = frame["error"].to_numpy()
        rises = np.diff(frame["estimate"]) > Z95 * np.hypot(errors[1:], errors[:-1])
        foot, *_, top = map(self.words.value, frame.itertuples())
        key = "rises" if rises.all() else "falters"
        return self.say(key, rises=int(rises.sum()), steps=len(rises), foot=foot, top=top)


def _modes(measure: str) -> Query:
    return Query(balance.modes).where(measure=measure)
