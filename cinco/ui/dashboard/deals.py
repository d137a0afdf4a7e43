"""This view answers the question "How do deals and games go?"."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.engine.config import TARGETS
from cinco.game.rules import ENDINGS, CallRule
from cinco.stats import deals
from cinco.stats.estimates import where
from cinco.stats.picking import contenders
from cinco.stats.table_cache import load_table_for_call
from cinco.strategy.player import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice

ENDING_NAMES = [str(ending) for ending in ENDINGS]


class Deals(Topic):
    """This view shows the endings, results and lengths between two players, by call rule."""

    key = "deals"

    player = choice(PLAYERS, "cuervo")
    rival = choice(PLAYERS, "cuervo")
    target = choice(TARGETS)

    def answer(self) -> str:
        """Name the commonest ending under the usual call rule, and give its share."""
        endings = where(self.frame(self._endings()), call="own_turn")
        rows: Any = contenders(endings).itertuples()
        commonest, *others = rows
        ending = self.words.name("measure", commonest.measure)
        answer = self.say("answer", ending=ending, share=self.words.plain(commonest))
        return answer + self.too_close([self.words.name("measure", row.measure) for row in others])

    def blocks(self) -> list[Block]:
        """Build the charts of endings, results and lengths, and the table of every measure."""
        return [
            Chart(
                self,
                "endings",
                self._endings,
                plots.endings,
                controls=("player", "rival"),
                look="wide-sheet",
            ),
            Chart(self, "results", self._results, plots.results),
            Chart(self, "turns", self._deal_lengths, plots.deal_lengths),
            Chart(
                self,
                "games",
                self._game_lengths,
                plots.game_lengths,
                controls=("target",),
                look="wide-sheet",
            ),
            Sheet(self, "figures", self._summary, self._summary_html, look="wide-sheet"),
        ]

    def sources(self) -> list[TableFile]:
        """List the deals table of each call rule."""
        return [load_table_for_call("deals", call) for call in CallRule]

    def _summary(self) -> Query:
        return Query(deals.summary, self.player, self.rival, self.target)

    def _endings(self) -> Query:
        return self._summary().where(measure=ENDING_NAMES)

    def _results(self) -> Query:
        return Query(deals.results, self.player, self.rival)

    def _deal_lengths(self) -> Query:
        return Query(deals.deal_lengths, self.player, self.rival)

    def _game_lengths(self) -> Query:
        return Query(deals.game_lengths, self.player, self.rival, self.target)

    def _summary_html(self, frame: pd.DataFrame) -> Markup:
        headings = [self.words.name("call", call) for call in frame["call"].unique()]
        return markup.side_by_side(frame, self.words, "call", headings)
