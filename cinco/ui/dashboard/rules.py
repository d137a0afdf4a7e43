"""What does a change of rule do to the game? It is simulated as soon as a rule changes."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from cinco.core.texts import render
from cinco.engine.config import HOUSE_RULES
from cinco.game.rules import Rules, rule_options, spell
from cinco.stats import house
from cinco.stats.estimates import where
from cinco.strategy.players.files import learned_for
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.deals import ENDING_NAMES
from cinco.ui.dashboard.experiment import Job
from cinco.ui.dashboard.query import Cell, python_of
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of

_NAMES = (*HOUSE_RULES, "call")
_DECISIONS_SHOWN = 10


@dataclass(eq=False)
class _Comparing(Job):
    rules: tuple[Rules, ...]
    deals: int
    latest: house.Comparison | None = None

    def compile(self) -> None:
        house.compare(self.rules[0], self.rules[0], 1, workers=1)

    def work(self, workers: int) -> None:
        a, b = self.rules
        house.compare(a, b, self.deals, workers=workers, progress=self._note, cancel=self.cancel)

    def _note(self, so_far: house.Comparison) -> None:
        if so_far.deals > 1:
            self.latest = so_far


class HouseRules(Topic):
    """Its filters are `a_NAME` and `b_NAME` for each house rule, added below."""

    key = "rules"
    domains = ("house",)

    a_call, b_call = call_rule(), call_rule()
    deals = choice((20_000, 100_000, 1_000_000), 100_000)

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.job: _Comparing | None = None

    def answer(self) -> str:
        summary, words = self._summary(), self.words
        if summary.empty:
            failure = self.job and self.job.failure
            return render(failure, words.language) if failure else words.say("laboratory.waiting")
        changes = where(summary, rules="difference", measure=ENDING_NAMES)
        widest = row_of(changes.loc[[changes["estimate"].abs().idxmax()]])
        if widest.lower <= 0 <= widest.upper:
            return self.say("alike")
        a, b = (words.plain(row_of(summary, rules=s, measure=widest.measure)) for s in house.SIDES)
        return self.say("answer", ending=words.name("measure", widest.measure), a=a, b=b)

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "endings", self._endings, plots.rule_endings),
            Setup(self, "setup", self._steppers, self._status),
            Sheet(self, "figures", self._summary, self._figures, wide=True),
            Sheet(self, "decisions", self._decisions, self._decisions_html, wide=True),
        ]

    def python(self, cells: list[Cell]) -> str:
        a, b = self._rules
        endings = f"where(summary, rules={list(house.SIDES)}, measure={ENDING_NAMES})"
        cells = [
            Cell(self.say("setup"), "both", f"house.compare({a}, {b}, {self.deals:_})"),
            Cell(self.say("figures"), "summary", "both.summary"),
            Cell(self.say("endings"), "endings", endings, plots.rule_endings),
            Cell(self.say("decisions"), "decisions", f"both.decisions.head({_DECISIONS_SHOWN})"),
        ]
        imports = (
            "from cinco import Rules",
            "from cinco.stats import house",
            "from cinco.stats.estimates import where",
        )
        return python_of(cells, self.words.language, imports)

    def prepare(self) -> None:
        """Takes one look at the job for the whole repaint, after starting any that is due."""
        if not self.job or (self.job.rules, self.job.deals) != (self._rules, self.deals):
            self.close()
            self.job = _Comparing(self._rules, self.deals)
            self.job.start()
            self.repaint_until(self.job.finished)
        self._latest = self.job.latest
        self._frame = self._latest.summary if self._latest else pd.DataFrame()

    def close(self) -> None:
        if self.job:
            self.job.cancel.set()

    @property
    def _rules(self) -> tuple[Rules, ...]:
        return tuple(Rules(**{n: getattr(self, f"{side}_{n}") for n in _NAMES}) for side in "ab")

    def _steppers(self) -> str:
        words = self.words
        head = "".join(parts.tag("th", name) for name in ("", *house.SIDES))
        rows = ""
        for name in _NAMES:
            title = words.column(name) if name == "call" else words.say(f"house.{name}")
            differ = getattr(self, f"a_{name}") != getattr(self, f"b_{name}")
            cells = "".join(f"<td>{self._stepper(side, name, title)}</td>" for side in "ab")
            rows += f'<tr class="{"differs" * differ}">{parts.tag("th", title)}{cells}</tr>'
        table = f'<table class="rules"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        return table + parts.chips(self, "deals")

    def _stepper(self, side: str, name: str, title: str) -> str:
        value = getattr(self, f"{side}_{name}")
        if name in ("call", "no_repeat"):
            value = self.words.name(f"house.{name}", spell(value))
        label = f"{title}, {side.upper()}"
        return parts.stepper(self, f"{side}_{name}", parts.tag("span", value), label)

    def _status(self) -> str:
        done = self._latest.deals if self._latest else 0
        markup = parts.progress(done, self.deals) if done < self.deals else ""
        for side, rules in zip(house.SIDES, self._rules, strict=True):
            if learned_for(rules) != rules:
                markup += parts.tag("p", self.say("unlearned", side=side), "small")
                markup += parts.tag("pre", f"cinco train {rule_options(rules)}")
        return markup

    def _summary(self) -> pd.DataFrame:
        return self._frame

    def _endings(self) -> pd.DataFrame:
        frame = self._frame
        return frame if frame.empty else where(frame, rules=[*house.SIDES], measure=ENDING_NAMES)

    def _figures(self, frame: pd.DataFrame) -> str | None:
        if frame.empty:
            return None
        headings = *house.SIDES, self.words.name("rules", "difference")
        return parts.side_by_side(frame, self.words, "rules", headings)

    def _decisions(self) -> pd.DataFrame:
        return self._latest.decisions.head(_DECISIONS_SHOWN) if self._latest else pd.DataFrame()

    def _decisions_html(self, frame: pd.DataFrame) -> str | None:
        if frame.empty:
            return None
        words = self.words
        columns = "hand", "move", "under_a", "under_b", "change", "interval", "samples"
        rows: list[Any] = list(frame.itertuples())
        return parts.table(
            [words.column(name) for name in columns],
            (
                (
                    row.hand,
                    words.move(row),
                    words.figure("chance", row.under_a),
                    words.figure("chance", row.under_b),
                    words.value(row),
                    words.interval(row),
                    words.number(row.samples),
                )
                for row in rows
            ),
        )


for _name, _rule in HOUSE_RULES.items():
    _options = sorted(_rule.choices)
    HouseRules.param.add_parameter(f"a_{_name}", choice(_options, _rule.usual))
    HouseRules.param.add_parameter(
        f"b_{_name}", choice(_options, 40 if _name == "deck" else _rule.usual)
    )
