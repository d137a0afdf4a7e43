"""Who beats whom?"""

from typing import Any

import pandas as pd

from cinco.stats import strength
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, row_of


class Arena(Topic):
    key = "arena"

    call = call_rule()

    def answer(self) -> str:
        closest = self._closest()
        rival = self.words.name("rival", closest.rival)
        return self.say("answer", rival=rival, net=self.words.plain(closest))

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "cross",
                self._arena,
                plots.cross_table,
                chosen=lambda: {"player": "cuervo", "rival": self._closest().rival},
                controls=("call",),
            ),
            Sheet(self, "cuervo", lambda: self._arena().where(player="cuervo"), self._rivals),
        ]

    def sources(self) -> list[Any]:
        return [table_of("arena", self.call)]

    def _arena(self) -> Query:
        return Query(strength.arena, self.call)

    def _closest(self) -> Any:
        return row_of(where(self.frame(self._arena()), player="cuervo").nsmallest(1, "estimate"))

    def _rivals(self, frame: pd.DataFrame) -> str:
        return parts.estimates(frame.dropna(), self.words, "rival")
