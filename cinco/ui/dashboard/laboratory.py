"""The laboratory: simulate any two players, watch the estimates settle, compare two runs."""

from collections.abc import Callable

import pandas as pd
import panel as pn
import param

from cinco.core.checks import MAX_SEED, count, seed_or_fresh
from cinco.core.texts import render
from cinco.game.rules import Rules
from cinco.stats.estimates import framed, normal, where
from cinco.strategy.player import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.deals import ENDING_NAMES
from cinco.ui.dashboard.experiment import Experiment, most_deals
from cinco.ui.dashboard.query import Cell, python_of
from cinco.ui.dashboard.topic import Topic, call_rule, choice, row_of

_MEASURES = {"points_a": "points", "win_a": "win"}
_NO_ROWS = pd.DataFrame(columns=["run", "measure"])


class Laboratory(Topic):
    key = "laboratory"

    player = choice(PLAYERS, "cuervo")
    rival = choice(PLAYERS, "greedy")
    call = call_rule()
    deals = param.String("2M")
    seed = param.String("")

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.runs: list[Experiment] = []  # the last two
        self._complaint = ""
        self._on_runs: Callable[[], object] = lambda: None
        self._go = parts.widget(pn.widgets.Button, label=self.say("run"), on_click=self.start)
        self._stop = parts.widget(
            pn.widgets.Button, "stop", label=self.say("cancel"), on_click=self.cancel, disabled=True
        )

    def take_over(self, runs: list[Experiment], on_change: Callable[[], object]) -> None:
        """The page's own list, which is changed in place."""
        self.runs, self._on_runs = runs, on_change
        for run in runs:
            if not run.finished.is_set():
                self.repaint_until(run.finished)
        self._go.disabled, self._stop.disabled = self._busy, not self._busy

    def answer(self) -> str:
        if not self.runs or not self.runs[-1].latest:
            return self.say("waiting" if self._busy else "idle")
        run, words = self.runs[-1], self.words
        player, rival = (words.name("player", name) for name in run.players)
        net = words.plain(row_of(self._summaries(), run=self._name(run), measure="net"))
        return self.say("answer", run=run.number, player=player, rival=rival, net=net)

    def blocks(self) -> list[Block]:
        controls = (*self.filters, self._go, self._stop)
        return [
            Setup(self, "setup", self._status, controls=controls),
            Chart(self, "convergence", self._traces, plots.convergence),
            Chart(
                self,
                "endings",
                lambda: where(self._summaries(), measure=ENDING_NAMES),
                plots.endings,
                wide=True,
            ),
            Sheet(self, "figures", self._summaries, self._figures, wide=True),
            Sheet(self, "comparison", self._difference, self._comparison, wide=True),
        ]

    def python(self, cells: list[Cell]) -> str:
        """Before any run, that of the run which is set up."""
        players = self.player, self.rival
        planned = f"cinco.simulate({self.deals!r}, {players}, rules=cinco.{Rules(self.call)})"
        calls = {f"run_{run.number}": run.python for run in self.runs} or {"run": planned}
        cells = [Cell(self.say("setup"), name, call) for name, call in calls.items()]
        if len(calls) == 2:
            difference = "{1}.minus({0})".format(*calls)
            cells.append(Cell(self.say("comparison"), "difference", difference))
        return python_of(cells, self.words.language, ["import cinco"])

    def start(self, *_: object) -> None:
        if self._busy:
            return
        try:
            deals = self._number("deals", self.deals, 1, most_deals())
            seed = self._number("seed", self.seed.strip() or seed_or_fresh(None), 0, MAX_SEED)
        except ValueError as error:
            self._complaint = str(error)
        else:
            number = self.runs[-1].number + 1 if self.runs else 1
            run = Experiment(number, (self.player, self.rival), self.call, deals, seed)
            self.runs[:], self._complaint = [*[r for r in self.runs if r.latest][-1:], run], ""
            self.repaint_until(run.finished)
            run.start()
            self._on_runs()
        self.repaint()

    def cancel(self, *_: object) -> None:
        for run in self.runs:
            run.cancel.set()

    def repaint(self) -> None:
        self._go.disabled, self._stop.disabled = self._busy, not self._busy
        if self.runs and self.runs[-1].cancel.is_set() and not self._busy:
            self._on_runs()  # it now stands for the deals that it had played
        super().repaint()

    @property
    def _busy(self) -> bool:
        return not all(run.finished.is_set() for run in self.runs)

    def _number(self, name: str, typed: object, lowest: int, highest: int) -> int:
        try:
            return count(name, typed, lowest, highest)
        except ValueError:
            digits = str(typed).strip()
            if name == "seed" and digits.isdecimal():
                room = len(str(highest)) - 1
                raise ValueError(self.say("long_seed", digits=len(digits), room=room)) from None
            raise ValueError(self.say(f"bad_{name}", most=self.words.number(highest))) from None

    def _name(self, run: Experiment) -> str:
        return f"{self.words.column('run')} {run.number}"

    def _summaries(self) -> pd.DataFrame:
        summaries = [
            _labelled(latest.summary, self._name(run))
            for run in self.runs
            if (latest := run.latest)
        ]
        return pd.concat(summaries, ignore_index=True) if summaries else _NO_ROWS

    def _traces(self) -> pd.DataFrame:
        points = [(self._name(run), point) for run in self.runs for point in run.trace]
        if not points:
            return _NO_ROWS
        figures = zip(*((p.net, p.net_error, p.deals) for _, p in points), strict=True)
        return framed({"run": [name for name, _ in points]}, {"net": normal(*figures)})

    def _difference(self) -> pd.DataFrame:
        results = [latest for run in self.runs if (latest := run.latest)]
        if len(results) < 2:
            return _NO_ROWS
        name = " − ".join(map(self._name, reversed(self.runs)))
        return _labelled(results[1].minus(results[0]), name)

    def _status(self) -> str:
        markup = parts.tag("p", self._complaint, "notice") if self._complaint else ""
        if not self.runs:
            return markup
        run = self.runs[-1]
        done = run.latest.deals if run.latest else 0
        return (
            markup
            + parts.progress(done, run.deals)
            + parts.tag("p", self._progress(run), "notice" if run.failure else "status")
            + parts.tag("pre", run.command)
        )

    def _progress(self, run: Experiment) -> str:
        number, latest = self.words.number, run.latest
        done, seconds = (latest.deals, latest.seconds) if latest else (0, 0.0)
        if run.failure:
            return render(run.failure, self.words.language)
        if done == run.deals:
            return self.say("finished", count=done, seconds=number(seconds, 1))
        if run.finished.is_set():
            return self.say("cancelled", done=done, count=run.deals)
        if not done:
            return self.say("waiting")
        left = number(seconds * (run.deals - done) / done)
        return self.say("running", done=number(done), wanted=number(run.deals), seconds=left)

    def _figures(self, summaries: pd.DataFrame) -> str | None:
        if summaries.empty:
            return None
        headings = (self._heading(run) for run in self.runs if run.latest)
        return parts.side_by_side(summaries, self.words, "run", headings)

    def _comparison(self, difference: pd.DataFrame) -> str | None:
        if difference.empty:
            return None
        table = parts.side_by_side(difference, self.words, "run", [self.say("difference")])
        shared = self.runs[0].seed == self.runs[1].seed
        return table + shared * parts.tag("p", self.say("same_seed"), "small")

    def _heading(self, run: Experiment) -> str:
        players = " – ".join(self.words.name("player", name) for name in run.players)
        return f"{self._name(run)}: {players} · {self.words.name('call', run.call)}"


def _labelled(summary: pd.DataFrame, run: str) -> pd.DataFrame:
    """A Simulation's summary, with its measures named as in the rest of the dashboard."""
    frame = summary.drop("points_b").rename(index=_MEASURES).reset_index()
    frame.insert(0, "run", run)
    return frame
