"""When is a steal worth it? Take 2 now or go for the lone 5?"""

from typing import Any

from cinco.stats import decisions
from cinco.stats.situations import ASPECTS, KNOWN
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of


class Steals(Topic):
    key = "steals"

    call = call_rule()
    cards = choice(("any", 1, 2, 3))
    known = choice(("any", *KNOWN))
    face_up = choice(("any", *ASPECTS["face_up"]))
    rival_last = choice(("any", *ASPECTS["rival_last"]))

    def answer(self) -> str:
        gains = self.frame(self._gains()).dropna()
        if gains.empty:
            return self.say("no_data")
        top, words = self._top(), self.words
        return self.say(
            "answer" if top.lower > 0 else "unsure",
            last=words.name("rival_last", top.rival_last),
            cards=top.rival_cards,
            gain=words.plain(top),
        )

    def blocks(self) -> list[Block]:
        filters = "cards", "known", "call"
        return [
            Chart(self, "gain", self._gains, plots.steal_map, chosen=self._cell, controls=filters),
            Chart(
                self, "plans", self._plans, plots.call_or_wait, controls=("face_up", "rival_last")
            ),
        ]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    def _top(self) -> Any:
        return row_of(self.frame(self._gains()).sort_values("estimate", ascending=False))

    def _cell(self) -> dict[str, object]:
        return {"estimate": self._top().estimate}

    def _gains(self) -> Query:
        return Query(decisions.steal_gain, self.call, **self._narrowed("cards", "known"))

    def _plans(self) -> Query:
        return Query(decisions.two_or_five, self.call, **self._narrowed("face_up", "rival_last"))

    def _narrowed(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if getattr(self, name) != "any"}
