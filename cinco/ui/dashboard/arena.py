"""Who beats whom?"""

from typing import Any

import pandas as pd

from cinco.stats import strength
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.topic import Topic, call_rule, row_of


class Arena(Topic):
    key = "arena"
    bar = ("call",)

    call = call_rule()

    def answer(self) -> str:
        closest = row_of(self._cuervo().nsmallest(1, "estimate"))
        rival = self.words.name("rival", closest.rival)
        return self.say("answer", rival=rival, net=self.words.estimate(closest))

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "cross", lambda: strength.arena(self.call), plots.cross_table),
            Sheet(self, "cuervo", self._cuervo, lambda f: parts.estimates(f, self.words, "rival")),
        ]

    def sources(self) -> list[Any]:
        return [table_of("arena", self.call)]

    def _cuervo(self) -> pd.DataFrame:
        return where(strength.arena(self.call), player="cuervo").dropna()
