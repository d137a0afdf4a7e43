"""Who is winning the game?"""

from typing import Any

from cinco.engine.config import TARGETS
from cinco.stats import strength
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of


class Equity(Topic):
    key = "equity"

    target = choice(TARGETS)
    call = call_rule()

    def answer(self) -> str:
        frame = self.frame(self._equity())
        two, five = (self.words.plain(row_of(frame, score=n, rival_score=0)) for n in (2, 5))
        return self.say("answer", two=two, five=five)

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self, "map", self._equity, plots.equity_map, controls=("target", "call"), wide=True
            )
        ]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    def _equity(self) -> Query:
        return Query(strength.equity, self.call, self.target)
