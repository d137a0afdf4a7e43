"""What is worth remembering at a real table?"""

from typing import Any

import pandas as pd

from cinco.stats.advice import rules_of_thumb
from cinco.stats.table_cache import table_of
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.topic import Topic, call_rule, row_of
from cinco.ui.plots.charts import bars
from cinco.ui.plots.words import Words


class Thumb(Topic):
    key = "thumb"
    domains = ("thumb",)
    bar = ("call",)

    call = call_rule()

    def answer(self) -> str:
        rules = self._rules()
        others = rules.iloc[1:] if len(rules) > 1 else rules  # nobody needs telling to call
        dearest = row_of(others.loc[[(others["share"] * others["estimate"]).idxmax()]])
        return self.say("answer", number=dearest.number, rule=dearest.rule)

    def blocks(self) -> list[Block]:
        return [
            Sheet(self, "list", self._rules, self._list, wide=True),
            Chart(
                self,
                "costs",
                self._rules,
                lambda f, language: bars(f, Words(language, "thumb"), "number"),
                wide=True,
            ),
        ]

    def sources(self) -> list[Any]:
        return [table_of("thumb", self.call)]

    def _rules(self) -> pd.DataFrame:
        return rules_of_thumb(self.call, self.words.language)

    def _list(self, frame: pd.DataFrame) -> str:
        words = self.words
        rows = (
            (
                f"{row.number}. {row.rule}",
                words.figure("chance", row.share),
                words.value(row),
                words.interval(row),
            )
            for row in frame.itertuples()
        )
        headings = [
            words.column("rule"),
            words.column("share"),
            words.name("measure", "cost"),
            words.column("interval"),
        ]
        sheet = parts.link(f"thumb?lang={words.language}&call={self.call}", words.say("print"))
        return f'<div class="sentences">{parts.table(headings, rows)}</div><p>{sheet}</p>'
