"""When is a steal worth it? Take 2 now or go for the lone 5?"""

from typing import Any

import pandas as pd

from cinco.stats import decisions
from cinco.stats.estimates import where
from cinco.stats.situations import ASPECTS, KNOWN
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.topic import Topic, call_rule, choice, reading, row_of


class Steals(Topic):
    key = "steals"
    bar = ("call",)

    call = call_rule()
    cards = choice(("any", 1, 2, 3))
    known = choice(("any", *KNOWN))
    face_up = choice(("any", *ASPECTS["face_up"]))
    rival_last = choice(("any", *ASPECTS["rival_last"]))

    def answer(self) -> str:
        gains, plans = self._gains().dropna(), self._plans()
        if gains.empty:
            return self.say("no_data")
        best = row_of(gains.nlargest(1, "lower"))  # not the luckiest of the rare cells
        two, five = (where(plans, plan=plan) for plan in ("two", "five"))
        return self.say(
            "answer",
            last=self.words.name("rival_last", best.rival_last),
            cards=best.rival_cards,
            gain=self.words.estimate(best),
            better=(five["lower"] > two["upper"]).sum(),
            hands=(five["estimate"].notna() & two["estimate"].notna()).sum(),
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "gain", self._gains, plots.steal_map, controls=("cards", "known")),
            Chart(
                self, "plans", self._plans, plots.call_or_wait, controls=("face_up", "rival_last")
            ),
        ]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    @reading("call", "cards", "known")
    def _gains(self) -> pd.DataFrame:
        return decisions.steal_gain(self.call, **self._narrowed("cards", "known"))

    @reading("call", "face_up", "rival_last")
    def _plans(self) -> pd.DataFrame:
        return decisions.two_or_five(self.call, **self._narrowed("face_up", "rival_last"))

    def _narrowed(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if getattr(self, name) != "any"}
