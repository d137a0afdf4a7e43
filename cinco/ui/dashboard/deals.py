"""How do deals and games go?"""

from typing import Any

import pandas as pd

from cinco.engine.config import TARGETS
from cinco.game.rules import ENDINGS, CallRule
from cinco.stats import deals
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.strategy.player import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice, row_of

ENDING_NAMES = [str(ending) for ending in ENDINGS]


class Deals(Topic):
    key = "deals"

    player = choice(PLAYERS, "cuervo")
    rival = choice(PLAYERS, "cuervo")
    target = choice(TARGETS)

    def answer(self) -> str:
        usual, words = where(self.frame(self._endings()), call="own_turn"), self.words
        top = row_of(usual.nlargest(1, "estimate"))
        return self.say("answer", ending=words.name("measure", top.measure), share=words.plain(top))

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "endings",
                self._endings,
                plots.endings,
                controls=("player", "rival"),
                wide=True,
            ),
            Chart(self, "results", lambda: Query(deals.results, *self._pair), plots.results),
            Chart(
                self, "turns", lambda: Query(deals.deal_lengths, *self._pair), plots.deal_lengths
            ),
            Chart(
                self,
                "games",
                lambda: Query(deals.game_lengths, *self._pair, self.target),
                plots.game_lengths,
                controls=("target",),
                wide=True,
            ),
            Sheet(self, "figures", self._summary, self._figures, wide=True),
        ]

    def sources(self) -> list[Any]:
        return [table_of("deals", call) for call in CallRule]

    @property
    def _pair(self) -> tuple[str, str]:
        return self.player, self.rival

    def _summary(self) -> Query:
        return Query(deals.summary, *self._pair, self.target)

    def _endings(self) -> Query:
        return self._summary().where(measure=ENDING_NAMES)

    def _figures(self, frame: pd.DataFrame) -> str:
        headings = (self.words.name("call", call) for call in frame["call"].unique())
        return parts.side_by_side(frame, self.words, "call", headings)
