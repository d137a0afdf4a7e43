"""In this view a visitor simulates any two players, watches the estimates settle, and compares."""

from collections.abc import Callable

import pandas as pd
import panel as pn
import param
from markupsafe import Markup

from cinco.core.checks import MAX_SEED, count, seed_or_fresh
from cinco.core.texts import render
from cinco.game.rules import Rules
from cinco.stats.estimates import estimates_frame, normal, where
from cinco.strategy.player import PLAYERS
from cinco.ui import plots
from cinco.ui.dashboard import markup, widgets
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.deals import ENDING_NAMES
from cinco.ui.dashboard.experiment import Experiment, most_deals
from cinco.ui.dashboard.query import Cell, python_of
from cinco.ui.dashboard.topic import Topic, call_rule, choice, first_row

_DASHBOARD_MEASURES = {"points_a": "points", "win_a": "win"}
_NO_ROWS = pd.DataFrame(columns=["run", "measure"])


class Laboratory(Topic):
    """This view runs simulations. `runs` has the last two, the older first."""

    key = "laboratory"

    player = choice(PLAYERS, "cuervo")
    rival = choice(PLAYERS, "greedy")
    call = call_rule()
    deals = param.String("2M")
    seed = param.String("")

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.runs: list[Experiment] = []
        self._input_error = ""
        self._on_runs_changed: Callable[[], object] = lambda: None
        self._run_button = widgets.widget(
            pn.widgets.Button, label=self.say("run"), on_click=self.start
        )
        self._cancel_button = widgets.widget(
            pn.widgets.Button, "stop", label=self.say("cancel"), on_click=self.cancel, disabled=True
        )

    def adopt_runs(self, runs: list[Experiment], on_change: Callable[[], object]) -> None:
        """Show the page's own list of runs, change it in place, and call `on_change` after."""
        self.runs = runs
        self._on_runs_changed = on_change
        for run in runs:
            if not run.finished.is_set():
                self.repaint_until(run.finished)
        self._update_buttons()

    def answer(self) -> str:
        """Give the last run's net points, or say that there are none yet."""
        if not self.runs or not self.runs[-1].latest:
            return self.say("waiting" if self._busy else "idle")
        run = self.runs[-1]
        player, rival = self._player_names(run)
        row = first_row(self._summaries(), run=self._run_name(run), measure="net")
        net = self.words.plain(row)
        return self.say("answer", run=run.number, player=player, rival=rival, net=net)

    def blocks(self) -> list[Block]:
        """Build the controls, the two charts, the table of each run and that of the difference."""
        controls = (*self.filters, self._run_button, self._cancel_button)
        return [
            Setup(self, "setup", self._status_html, controls=controls),
            Chart(self, "convergence", self._traces, plots.convergence),
            Chart(self, "endings", self._endings, plots.endings, look="wide-sheet"),
            Sheet(self, "figures", self._summaries, self._summaries_html, look="wide-sheet"),
            Sheet(self, "comparison", self._difference, self._difference_html, look="wide-sheet"),
        ]

    def python(self, cells: list[Cell]) -> str:
        """Write the Python that repeats the runs or, before any, makes the one that is set up."""
        title = self.say("setup")
        cells = [Cell(title, f"run_{run.number}", run.python) for run in self.runs]
        if not cells:
            players = (self.player, self.rival)
            planned = f"cinco.simulate({self.deals!r}, {players}, rules=cinco.{Rules(self.call)})"
            cells.append(Cell(title, "run", planned))
        elif len(cells) == 2:
            older, newer = cells
            difference = f"{newer.name}.minus({older.name})"
            cells.append(Cell(self.say("comparison"), "difference", difference))
        return python_of(cells, self.words.language, ["import cinco"])

    def start(self, *_: object) -> None:
        """Start the run that is set up, or show why not. It does nothing while one is going."""
        if self._busy:
            return
        try:
            deals = self._read_deals()
            seed = self._read_seed()
        except ValueError as error:
            self._input_error = str(error)
        else:
            self._input_error = ""
            self._start_run(deals, seed)
        self.repaint()

    def cancel(self, *_: object) -> None:
        """Stop any run that is going. It keeps the deals that it has played."""
        for run in self.runs:
            run.cancel.set()

    def repaint(self) -> None:
        """Bring the buttons, the address and the blocks up to date with the runs."""
        self._update_buttons()
        if self.runs and self.runs[-1].cancel.is_set() and not self._busy:
            self._on_runs_changed()  # a cancelled run stands for the deals that it had played
        super().repaint()

    @property
    def _busy(self) -> bool:
        return not all(run.finished.is_set() for run in self.runs)

    def _update_buttons(self) -> None:
        busy = self._busy
        self._run_button.disabled = busy
        self._cancel_button.disabled = not busy

    def _start_run(self, deals: int, seed: int) -> None:
        """Start a new run, and keep beside it the last one that has results."""
        number = self.runs[-1].number + 1 if self.runs else 1
        run = Experiment(number, (self.player, self.rival), self.call, deals, seed)
        with_results = [earlier for earlier in self.runs if earlier.latest]
        self.runs[:] = [*with_results[-1:], run]
        self.repaint_until(run.finished)
        run.start()
        self._on_runs_changed()

    def _read_deals(self) -> int:
        """Return the number of deals typed, or raise ValueError in the visitor's language."""
        most = most_deals()
        try:
            return count("The number of deals", self.deals, 1, most)
        except ValueError:
            raise ValueError(self.say("bad_deals", most=self.words.number(most))) from None

    def _read_seed(self) -> int:
        """Return the seed typed, or a fresh one, or raise ValueError in the visitor's language."""
        typed = self.seed.strip()
        if not typed:
            return seed_or_fresh(None)
        try:
            return count("The seed", typed, 0, MAX_SEED)
        except ValueError:
            if typed.isdecimal():
                digits_that_always_fit = len(str(MAX_SEED)) - 1
                message = self.say("long_seed", digits=len(typed), room=digits_that_always_fit)
            else:
                message = self.say("bad_seed", most=self.words.number(MAX_SEED))
            raise ValueError(message) from None

    def _run_name(self, run: Experiment) -> str:
        return f"{self.words.column('run')} {run.number}"

    def _player_names(self, run: Experiment) -> list[str]:
        return [self.words.name("player", name) for name in run.players]

    def _summaries(self) -> pd.DataFrame:
        summaries = []
        for run in self.runs:
            if run.latest:
                summaries.append(_label_summary(run.latest.summary, self._run_name(run)))
        return pd.concat(summaries, ignore_index=True) if summaries else _NO_ROWS

    def _endings(self) -> pd.DataFrame:
        return where(self._summaries(), measure=ENDING_NAMES)

    def _traces(self) -> pd.DataFrame:
        """Return the estimate of the net points at each point of each run's trace."""
        run_names = []
        points = []
        for run in self.runs:
            for point in run.trace:
                run_names.append(self._run_name(run))
                points.append(point)
        if not points:
            return _NO_ROWS
        net = normal(
            [point.net for point in points],
            [point.net_error for point in points],
            [point.deals for point in points],
        )
        return estimates_frame({"run": run_names}, {"net": net})

    def _difference(self) -> pd.DataFrame:
        """Return the newer run's summary less the older one's, if both have results."""
        if len(self.runs) < 2:
            return _NO_ROWS
        older, newer = self.runs
        if not older.latest or not newer.latest:
            return _NO_ROWS
        name = f"{self._run_name(newer)} − {self._run_name(older)}"
        return _label_summary(newer.latest.minus(older.latest), name)

    def _status_html(self) -> Markup:
        pieces = []
        if self._input_error:
            pieces.append(markup.paragraph(self._input_error, "notice"))
        if self.runs:
            run = self.runs[-1]
            done = run.latest.deals if run.latest else 0
            look = "notice" if run.failure else "status"
            pieces.append(markup.macro("progress", done, run.deals))
            pieces.append(markup.paragraph(self._describe_progress(run), look))
            pieces.append(markup.macro("command", run.command))
        return markup.join(pieces)

    def _describe_progress(self, run: Experiment) -> str:
        if run.failure:
            return render(run.failure, self.words.language)
        number = self.words.number
        latest = run.latest
        done = latest.deals if latest else 0
        seconds = latest.seconds if latest else 0.0
        if done == run.deals:
            return self.say("finished", count=done, seconds=number(seconds, 1))
        if run.finished.is_set():
            return self.say("cancelled", done=done, count=run.deals)
        if done == 0:
            return self.say("waiting")
        seconds_left = seconds * (run.deals - done) / done
        return self.say(
            "running", done=number(done), wanted=number(run.deals), seconds=number(seconds_left)
        )

    def _summaries_html(self, summaries: pd.DataFrame) -> Markup | None:
        if summaries.empty:
            return None
        headings = [self._run_heading(run) for run in self.runs if run.latest]
        return markup.side_by_side(summaries, self.words, "run", headings)

    def _difference_html(self, difference: pd.DataFrame) -> Markup | None:
        if difference.empty:
            return None
        content = markup.side_by_side(difference, self.words, "run", [self.say("difference")])
        older, newer = self.runs
        if older.seed == newer.seed:
            content += markup.paragraph(self.say("same_seed"), "small")
        return content

    def _run_heading(self, run: Experiment) -> str:
        players = " – ".join(self._player_names(run))
        return f"{self._run_name(run)}: {players} · {self.words.name('call', run.call)}"


def _label_summary(summary: pd.DataFrame, run_name: str) -> pd.DataFrame:
    """Give a Simulation's summary a `run` column, and the dashboard's names for its measures."""
    frame = summary.drop("points_b").rename(index=_DASHBOARD_MEASURES).reset_index()
    frame.insert(0, "run", run_name)
    return frame
