"""What is worth remembering at a real table?"""

from typing import Any

import pandas as pd

from cinco.stats.advice import rules_of_thumb
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, row_of


class Thumb(Topic):
    key = "thumb"
    domains = ("thumb",)

    call = call_rule()

    def answer(self) -> str:
        top = self._dearest()
        return self.say("answer", number=top.number, cost=self.words.plain(top), rule=top.rule)

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "costs",
                self._rules,
                plots.thumb_costs,
                chosen=lambda: {"number": self._dearest().number},
                controls=("call",),
                wide=True,
            ),
            Sheet(self, "list", self._rules, self._list, wide=True),
        ]

    def sources(self) -> list[Any]:
        return [table_of("thumb", self.call)]

    def _rules(self) -> Query:
        return Query(rules_of_thumb, self.call, self.words.language)

    def _dearest(self) -> Any:
        return row_of(self.frame(self._rules()).nlargest(1, "estimate"))

    def _list(self, frame: pd.DataFrame) -> str:
        words = self.words
        rows = (
            (
                f"{row.number}. {row.rule}",
                words.figure("chance", share),
                words.value(row),
                words.interval(row),
            )
            for row, share in zip(frame.itertuples(), frame["share"], strict=True)
        )
        headings = [
            words.column("rule"),
            words.column("share"),
            words.name("measure", "cost"),
            words.column("interval"),
        ]
        sheet = parts.link(f"thumb?lang={words.language}&call={self.call}", words.say("print"))
        return f'<div class="sentences">{parts.table(headings, rows)}</div><p>{sheet}</p>'
