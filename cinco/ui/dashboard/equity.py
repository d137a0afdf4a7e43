"""Who is winning the game?"""

from typing import Any

import pandas as pd

from cinco.engine.config import TARGETS
from cinco.stats import strength
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of


class Equity(Topic):
    key = "equity"
    bar = ("target", "call")

    target = choice(TARGETS)
    call = call_rule()

    def answer(self) -> str:
        frame = self._equity()
        two, five = (self.words.estimate(row_of(frame, score=n, rival_score=0)) for n in (2, 5))
        return self.say("answer", two=two, five=five)

    def blocks(self) -> list[Block]:
        return [Chart(self, "map", self._equity, plots.equity_map, wide=True)]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    def _equity(self) -> pd.DataFrame:
        return strength.equity(self.call, self.target)
