"""This view answers what a change of rule does to the game, by simulating it at once."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.texts import render
from cinco.engine.config import HOUSE_RULES
from cinco.game.rules import Rules, rule_options, spell
from cinco.stats import house
from cinco.stats.estimates import where
from cinco.stats.picking import widen
from cinco.strategy.players.files import nearest_learned_rules
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.deals import ENDING_NAMES
from cinco.ui.dashboard.experiment import Job
from cinco.ui.dashboard.query import Cell, python_of
from cinco.ui.dashboard.topic import Topic, call_rule, choice, first_row

_RULE_NAMES = (*HOUSE_RULES, "call")
_FIRST_CHANGES = {"deck": 40}  # what B has different from A when the view opens
_DECISIONS_SHOWN = 10
_CLEAR_CHANGE = "lower > 0"
_DECISION_COLUMNS = ("hand", "move", "under_a", "under_b", "change", "interval", "samples")


@dataclass(eq=False)
class _ComparisonJob(Job):
    """This job compares two sets of rules. `latest` has its results so far."""

    rules: tuple[Rules, Rules]
    deals: int
    latest: house.Comparison | None = None

    def compile(self) -> None:
        """Compile the kernels by comparing one deal."""
        rules_a, _ = self.rules
        house.compare(rules_a, rules_a, 1, workers=1)

    def work(self, workers: int) -> None:
        """Play the deals, keeping `latest` up to date."""
        house.compare(
            *self.rules, self.deals, workers=workers, progress=self._keep, cancel=self.cancel
        )

    def _keep(self, so_far: house.Comparison) -> None:
        if so_far.deals > 1:  # a standard error needs two
            self.latest = so_far


class HouseRules(Topic):
    """This view compares two sets of rules, A and B.

    It has the filters `a_NAME` and `b_NAME` for each house rule, which are added below.
    """

    key = "rules"
    domains = ("house",)

    a_call = call_rule()
    b_call = call_rule()
    deals = choice((20_000, 100_000, 1_000_000), 100_000)

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.job: _ComparisonJob | None = None
        # The job's results as `prepare` last saw them.
        self._comparison: house.Comparison | None = None
        self._summary = pd.DataFrame()

    def answer(self) -> str:
        """Name the ending whose chance changes most, unless the change may be mere chance."""
        words = self.words
        if self._summary.empty:
            if self.job and self.job.failure:
                return render(self.job.failure, words.language)
            return words.say("laboratory.waiting")
        changes = where(self._summary, rules="difference", measure=ENDING_NAMES)
        changes = changes.assign(**widen(changes, len(changes)))
        clear = changes[(changes["lower"] > 0) | (changes["upper"] < 0)]
        if clear.empty:
            return self.say("alike")
        widest = first_row(clear.loc[[clear["estimate"].abs().idxmax()]])
        under_a = first_row(self._summary, rules="A", measure=widest.measure)
        under_b = first_row(self._summary, rules="B", measure=widest.measure)
        ending = words.name("measure", widest.measure)
        return self.say("answer", ending=ending, a=words.plain(under_a), b=words.plain(under_b))

    def blocks(self) -> list[Block]:
        """Build the chart of endings, the rules to set, and the tables of measures and moves."""
        return [
            Chart(self, "endings", self._endings, plots.rule_endings),
            Setup(self, "setup", self._rules_html, self._status_html),
            Sheet(self, "figures", lambda: self._summary, self._summary_html, look="wide-sheet"),
            Sheet(self, "decisions", self._decisions, self._decisions_html, look="wide-sheet"),
        ]

    def python(self, cells: list[Cell]) -> str:
        """Write the Python that repeats the comparison and shows its frames."""
        rules_a, rules_b = self._rules
        compare = f"house.compare({rules_a}, {rules_b}, {self.deals:_})"
        endings = f"where(summary, rules={list(house.SIDES)}, measure={ENDING_NAMES})"
        decisions = f"both.decisions.query({_CLEAR_CHANGE!r}).head({_DECISIONS_SHOWN})"
        cells = [
            Cell(self.say("setup"), "both", compare),
            Cell(self.say("figures"), "summary", "both.summary"),
            Cell(self.say("endings"), "endings", endings, plots.rule_endings),
            Cell(self.say("decisions"), "decisions", decisions),
        ]
        imports = (
            "from cinco import Rules",
            "from cinco.stats import house",
            "from cinco.stats.estimates import where",
        )
        return python_of(cells, self.words.language, imports)

    def prepare(self) -> None:
        """Start a new job if the filters have changed, and take one look at it for the repaint."""
        if self.job is None or self.job.rules != self._rules or self.job.deals != self.deals:
            self.close()
            self.job = _ComparisonJob(self._rules, self.deals)
            self.job.start()
            self.repaint_until(self.job.finished)
        self._comparison = self.job.latest
        self._summary = self._comparison.summary if self._comparison else pd.DataFrame()

    def close(self) -> None:
        """Cancel the job, if there is one."""
        if self.job:
            self.job.cancel.set()

    @property
    def _rules(self) -> tuple[Rules, Rules]:
        return self._rules_of("A"), self._rules_of("B")

    def _rules_of(self, side: str) -> Rules:
        return Rules(**{name: self._setting(side, name) for name in _RULE_NAMES})

    def _setting(self, side: str, name: str) -> Any:
        return getattr(self, _filter_name(side, name))

    def _rules_html(self) -> Markup:
        """Make the table with a stepper for each rule and side, and the choice of deals."""
        rows = []
        for name in _RULE_NAMES:
            title = self.words.column(name) if name == "call" else self.words.say(f"house.{name}")
            steppers = [self._stepper_html(side, name, title) for side in house.SIDES]
            differs = self._setting("A", name) != self._setting("B", name)
            rows.append(([title, *steppers], differs))
        table = markup.macro("rules_table", ["", *house.SIDES], rows)
        return table + markup.chips(self, "deals")

    def _stepper_html(self, side: str, name: str, title: str) -> Markup:
        value = self._setting(side, name)
        if name in ("call", "no_repeat"):  # the others are numbers
            value = self.words.name(f"house.{name}", spell(value))
        content = markup.macro("span", value)
        return markup.stepper(self, _filter_name(side, name), content, f"{title}, {side}")

    def _status_html(self) -> Markup:
        """Show the progress, and how to train El Cuervo for any rules that he has not learned."""
        pieces = []
        done = self._comparison.deals if self._comparison else 0
        if done < self.deals:
            pieces.append(markup.macro("progress", done, self.deals))
        for side, rules in zip(house.SIDES, self._rules, strict=True):
            if nearest_learned_rules(rules) != rules:
                pieces.append(markup.paragraph(self.say("unlearned", side=side), "small"))
                pieces.append(markup.macro("command", f"cinco train {rule_options(rules)}"))
        return markup.join(pieces)

    def _endings(self) -> pd.DataFrame:
        if self._summary.empty:
            return self._summary
        return where(self._summary, rules=list(house.SIDES), measure=ENDING_NAMES)

    def _summary_html(self, frame: pd.DataFrame) -> Markup | None:
        if frame.empty:
            return None
        headings = [*house.SIDES, self.words.name("rules", "difference")]
        return markup.side_by_side(frame, self.words, "rules", headings)

    def _decisions(self) -> pd.DataFrame:
        if self._comparison is None:
            return pd.DataFrame()
        return self._comparison.decisions.query(_CLEAR_CHANGE).head(_DECISIONS_SHOWN)

    def _decisions_html(self, frame: pd.DataFrame) -> Markup | None:
        if self._comparison is None:
            return None
        if frame.empty:
            return markup.paragraph(self.say("same_decisions"))
        headings = [self.words.column(name) for name in _DECISION_COLUMNS]
        return markup.table(headings, map(self._decision_cells, frame.itertuples()))

    def _decision_cells(self, row: Any) -> list[str]:
        words = self.words
        return [
            row.hand,
            words.move(row),
            words.figure("chance", row.under_a),
            words.figure("chance", row.under_b),
            words.value(row),
            words.interval(row),
            words.number(row.samples),
        ]


def _filter_name(side: str, rule: str) -> str:
    return f"{side.lower()}_{rule}"


def _add_house_rule_filters() -> None:
    for name, rule in HOUSE_RULES.items():
        options = sorted(rule.choices)
        default_b = _FIRST_CHANGES.get(name, rule.usual)
        HouseRules.param.add_parameter(_filter_name("A", name), choice(options, rule.usual))
        HouseRules.param.add_parameter(_filter_name("B", name), choice(options, default_b))


_add_house_rule_filters()
