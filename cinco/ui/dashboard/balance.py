"""This view answers whether the cards and characters are even, and whether the ladder rises."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from cinco.core.statistics import Z95
from cinco.core.tables import TableFile
from cinco.stats import balance
from cinco.stats.picking import contenders
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice
from cinco.ui.plots import modes as plots


class Balance(Topic):
    """This view shows how even Estándar and Desafíos are."""

    key = "balance"
    domains = plots.DOMAINS

    mode = choice(("standard", "challenge"))

    def answer(self) -> str:
        """Tell how many of the mode's extras win about half their games, and the furthest off."""
        games = self.frame(self._extras("win_game"))
        even = int(games["estimate"].between(*plots.EVEN_GAMES).sum())
        from_half = (games["estimate"] - 0.5).abs()
        rows: Any = contenders(games, from_half).itertuples()
        furthest, *others = rows
        answer = self.say(
            "even" if even == len(games) else "uneven",
            even=even,
            count=len(games),
            extra=self.words.name("extra", furthest.extra),
            games=self.words.plain(furthest),
        )
        return answer + self.too_close([self.words.name("extra", row.extra) for row in others])

    def blocks(self) -> list[Block]:
        """Build the charts of the extras, the modes and the ladder, and the table of its rungs."""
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
            Sheet(self, "rungs", lambda: Query(balance.ladder), self._rungs_html),
        ]

    def sources(self) -> list[TableFile]:
        """List the balance table, which has all three modes."""
        return [balance.table()]

    def _extras(self, measure: str) -> Query:
        return Query(balance.extras).where(mode=self.mode, measure=measure)

    def _rungs_html(self, ladder: pd.DataFrame) -> Markup:
        verdict = markup.paragraph(self._describe_rise(ladder))
        return verdict + markup.estimates_table(ladder, self.words, "rival")

    def _describe_rise(self, ladder: pd.DataFrame) -> str:
        """Tell at how many steps the ladder rises by more than the errors of the two rungs."""
        errors = ladder["error"].to_numpy()
        step_errors = np.hypot(errors[1:], errors[:-1])
        rises = np.diff(ladder["estimate"]) > Z95 * step_errors
        rungs = list(ladder.itertuples())
        return self.say(
            "rises" if rises.all() else "falters",
            rises=int(rises.sum()),
            steps=len(rises),
            foot=self.words.value(rungs[0]),
            top=self.words.value(rungs[-1]),
        )


def _modes(measure: str) -> Query:
    return Query(balance.modes).where(measure=measure)
