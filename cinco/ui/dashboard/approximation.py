"""Who wins an approximation?"""

from typing import Any

import pandas as pd

from cinco.stats import approximations, exact
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.strategy.player import PLAYERS
from cinco.strategy.players.play import LATE_HAND
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of


class Approximation(Topic):
    key = "approximation"

    player = choice(PLAYERS, "cuervo")
    start = choice(("late", "opening"))
    call = call_rule()
    measure = choice(("win_approximation", "reach"))
    cards = choice(("any", *map(str, range(1, LATE_HAND + 1))))

    def answer(self) -> str:
        wins = where(self.frame(self._final("sum")), measure="win_approximation")
        likely = wins[wins["lower"] > 0.5]
        if likely.empty:
            return self.say("no_data")
        highest = row_of(likely.tail(1))
        return self.say("answer", sum=highest.sum, chance=self.words.plain(highest))

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "by_sum",
                lambda: self._final("sum"),
                plots.approximation_by,
                controls=("player", "start", "call"),
                wide=True,
            ),
            Chart(self, "grid", lambda: Query(exact.approximation_grid), plots.approximation_grid),
            Sheet(self, "rarity", lambda: Query(approximations.rarity, self.call), self._rarity),
            Chart(self, "by_cards", lambda: self._final("cards"), plots.approximation_by),
            Chart(self, "late", self._late, plots.late_map, controls=("measure", "cards")),
        ]

    def sources(self) -> list[Any]:
        return [table_of("approximation", self.call)]

    def _rarity(self, frame: pd.DataFrame) -> str:
        frame = frame.sort_values("start", ascending=False, kind="stable")
        return parts.estimates(frame, self.words, "player", "start")

    def _final(self, by: str) -> Query:
        query = Query(approximations.by_final, by, self.call)
        return query.where(player=self.player, start=self.start)

    def _late(self) -> Query:
        query = Query(approximations.by_late_position, self.call)
        return query.where(player=self.player, measure=self.measure, cards=self.cards)
