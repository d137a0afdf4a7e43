"""How do deals and games go?"""

from typing import Any

import pandas as pd

from cinco.engine.config import TARGETS
from cinco.game.rules import ENDINGS, CallRule
from cinco.stats import deals
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.strategy.players import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.topic import Topic, choice, reading, row_of

ENDING_NAMES = [str(ending) for ending in ENDINGS]


class Deals(Topic):
    key = "deals"
    bar = ("player", "rival", "target")

    player = choice(PLAYERS, "cuervo")
    rival = choice(PLAYERS, "cuervo")
    target = choice(TARGETS)

    def answer(self) -> str:
        usual, words = where(self._summary(), call="own_turn"), self.words
        ending: Any = max(where(usual, measure=ENDING_NAMES).itertuples(), key=lambda r: r.estimate)  # type: ignore
        return self.say(
            "answer",
            turns=words.estimate(row_of(usual, measure="turns")),
            ending=words.name("measure", ending.measure),
            share=words.estimate(ending),
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self, "endings", lambda: where(self._summary(), measure=ENDING_NAMES), plots.endings
            ),
            Chart(self, "results", lambda: deals.results(*self._pair), plots.results),
            Chart(self, "turns", lambda: deals.deal_lengths(*self._pair), plots.deal_lengths),
            Chart(
                self,
                "games",
                lambda: deals.game_lengths(*self._pair, self.target),
                plots.game_lengths,
            ),
            Sheet(self, "figures", self._summary, self._figures, wide=True),
        ]

    def sources(self) -> list[Any]:
        return [table_of("deals", call) for call in CallRule]

    @property
    def _pair(self) -> tuple[str, str]:
        return self.player, self.rival

    @reading(*bar)
    def _summary(self) -> pd.DataFrame:
        return deals.summary(*self._pair, self.target)

    def _figures(self, frame: pd.DataFrame) -> str:
        words = self.words
        own_turn, at_once = (where(frame, call=call).itertuples() for call in CallRule)
        return parts.table(
            [words.column("measure"), *(words.name("call", call) for call in CallRule)],
            (
                (words.name("measure", a.measure), words.estimate(a), words.estimate(b))
                for a, b in zip(own_turn, at_once, strict=True)
            ),
        )
