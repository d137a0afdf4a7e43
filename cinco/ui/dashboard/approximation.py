"""Who wins an approximation?"""

from functools import cache
from typing import Any

import pandas as pd

from cinco.stats import approximations, exact
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.strategy.play import LATE_HAND
from cinco.strategy.players import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of


class Approximation(Topic):
    key = "approximation"
    bar = ("player", "start", "call")

    player = choice(PLAYERS, "cuervo")
    start = choice(("late", "opening"))
    call = call_rule()
    measure = choice(("win_approximation", "reach"))
    cards = choice(("any", *map(str, range(1, LATE_HAND + 1))))

    def answer(self) -> str:
        reached = row_of(self._rarity(), player=self.player, start="opening")
        player = self.words.name("player", self.player)
        return self.say("answer", player=player, reach=self.words.estimate(reached))

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "grid", cache(exact.approximation_grid), plots.approximation_grid),
            Sheet(self, "rarity", self._rarity, self._rarity_table),
            Chart(self, "by_sum", lambda: self._final("sum"), plots.approximation_by),
            Chart(self, "by_cards", lambda: self._final("cards"), plots.approximation_by),
            Chart(
                self, "late", self._late, plots.late_map, controls=("measure", "cards"), wide=True
            ),
        ]

    def sources(self) -> list[Any]:
        return [table_of("approximation", self.call)]

    def _rarity(self) -> pd.DataFrame:
        return approximations.rarity(self.call).sort_values("start", ascending=False, kind="stable")

    def _rarity_table(self, frame: pd.DataFrame) -> str:
        return parts.estimates(frame, self.words, "player", "start")

    def _final(self, by: str) -> pd.DataFrame:
        return where(approximations.by_final(by, self.call), player=self.player, start=self.start)

    def _late(self) -> pd.DataFrame:
        frame = approximations.by_late_position(self.call)
        return where(frame, player=self.player, measure=self.measure, cards=self.cards)
