"""This view answers the question "What is worth remembering at a real table?"."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.stats.advice import rules_of_thumb
from cinco.stats.picking import contenders
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, first_row


class Thumb(Topic):
    """This view shows the rules of thumb, and of what breaking each one costs."""

    key = "thumb"
    domains = ("thumb",)

    call = call_rule()

    def answer(self) -> str:
        """Quote the rule that costs most to break, and give that cost."""
        costliest = self._costliest_rule()
        cost = self.words.plain(costliest)
        answer = self.say("answer", number=costliest.number, cost=cost, rule=costliest.rule)
        _, *others = contenders(self.frame(self._rules()))["number"]
        return answer + self.too_close(
            [self.words.say("rule_number", number=each) for each in others]
        )

    def blocks(self) -> list[Block]:
        """Build the chart of the costs, and the list of the rules."""
        return [
            Chart(
                self,
                "costs",
                self._rules,
                plots.thumb_costs,
                outlined=lambda: {"number": self._costliest_rule().number},
                controls=("call",),
                look="wide-sheet",
            ),
            Sheet(self, "list", self._rules, self._list_html, look="wide-sheet"),
        ]

    def sources(self) -> list[TableFile]:
        """List the table of rules of thumb for the chosen call rule."""
        return [load_table_for_call("thumb", self.call)]

    def _rules(self) -> Query:
        return Query(rules_of_thumb, self.call, self.words.language)

    def _costliest_rule(self) -> Any:
        return first_row(contenders(self.frame(self._rules())))

    def _list_html(self, frame: pd.DataFrame) -> Markup:
        """Make the table of the rules, with a link to the sheet for printing."""
        words = self.words
        headings = [
            words.column("rule"),
            words.column("share"),
            words.name("measure", "cost"),
            words.column("interval"),
        ]
        rows = []
        for row, share in zip(frame.itertuples(), frame["share"], strict=True):
            rule = f"{row.number}. {row.rule}"
            how_often = words.figure("chance", share)
            rows.append([rule, how_often, words.value(row), words.interval(row)])
        table = markup.group("sentences", [markup.table(headings, rows)])
        address = f"thumb?lang={words.language}&call={self.call}"
        return table + markup.paragraph(markup.macro("link", address, words.say("print")))
