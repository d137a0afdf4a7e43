"""This view answers when a steal pays, and whether to take 2 now or go for the lone 5."""

from typing import Any

from cinco.core.tables import TableFile
from cinco.stats import decisions
from cinco.stats.picking import with_enough_cases
from cinco.stats.situations import ASPECTS, KNOWN
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, first_row


class Steals(Topic):
    """This view shows what a steal gains, and of a sum of 5 against the lone 5."""

    key = "steals"

    call = call_rule()
    cards = choice(("any", 1, 2, 3))
    known = choice(("any", *KNOWN))
    face_up = choice(("any", *ASPECTS["face_up"]))
    rival_last = choice(("any", *ASPECTS["rival_last"]))

    def answer(self) -> str:
        """Name the situation in which a steal most surely gains, if it clearly does in any."""
        if with_enough_cases(self.frame(self._gains())).empty:
            return self.say("no_data")
        best = self._surest_gain()
        if best is None:
            return self.say("unsure")
        return self.say(
            "answer",
            last=self.words.name("rival_last", best.rival_last),
            cards=best.rival_cards,
            gain=self.words.plain(best),
        )

    def blocks(self) -> list[Block]:
        """Build the map of a steal's gain, and the chart of the two plans."""
        return [
            Chart(
                self,
                "gain",
                self._gains,
                plots.steal_map,
                outlined=self._surest_cell,
                controls=("cards", "known", "call"),
            ),
            Chart(
                self, "plans", self._plans, plots.call_or_wait, controls=("face_up", "rival_last")
            ),
        ]

    def sources(self) -> list[TableFile]:
        """List the action-value table of the chosen call rule."""
        return [load_table_for_call("values", self.call)]

    def _surest_gain(self) -> Any:
        """Return the row whose widened interval is furthest above 0, or None if none is above."""
        gains = with_enough_cases(self.frame(self._gains()))
        clear = gains[gains["lower"] > 0]
        return None if clear.empty else first_row(clear.nlargest(1, "lower"))

    def _surest_cell(self) -> dict[str, object]:
        best = self._surest_gain()
        return {"estimate": best.estimate if best else None}

    def _gains(self) -> Query:
        return Query(decisions.steal_gain, self.call, **self._situation("cards", "known"))

    def _plans(self) -> Query:
        return Query(decisions.two_or_five, self.call, **self._situation("face_up", "rival_last"))

    def _situation(self, *names: str) -> dict[str, Any]:
        """Return the values of these filters, without those that are set to "any"."""
        return {name: getattr(self, name) for name in names if getattr(self, name) != "any"}
