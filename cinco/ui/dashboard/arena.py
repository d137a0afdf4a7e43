"""This view answers the question "Who beats whom?"."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.stats import strength
from cinco.stats.picking import contenders
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule


class Arena(Topic):
    """This view shows the net points that each player takes from each other."""

    key = "arena"

    call = call_rule()

    def answer(self) -> str:
        """Name the rival who comes closest to El Cuervo, and what he still takes from it."""
        closest, *others = self._closest_rivals()
        rival = self.words.name("rival", closest.rival)
        answer = self.say("answer", rival=rival, net=self.words.plain(closest))
        return answer + self.too_close([self.words.name("rival", row.rival) for row in others])

    def blocks(self) -> list[Block]:
        """Build the cross table, and the table of El Cuervo's results."""
        return [
            Chart(
                self,
                "cross",
                self._arena,
                plots.cross_table,
                outlined=lambda: {"player": "cuervo", "rival": self._closest_rivals()[0].rival},
                controls=("call",),
            ),
            Sheet(self, "cuervo", self._cuervos_results, self._rivals_html),
        ]

    def sources(self) -> list[TableFile]:
        """List the arena table of the chosen call rule."""
        return [load_table_for_call("arena", self.call)]

    def _arena(self) -> Query:
        return Query(strength.arena, self.call)

    def _cuervos_results(self) -> Query:
        return self._arena().where(player="cuervo")

    def _closest_rivals(self) -> list[Any]:
        results = self.frame(self._cuervos_results())
        return list(contenders(results, -results["estimate"]).itertuples())

    def _rivals_html(self, frame: pd.DataFrame) -> Markup:
        return markup.estimates_table(frame.dropna(), self.words, "rival")
