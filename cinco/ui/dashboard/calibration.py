"""This view answers the question "Can the hints be trusted?"."""

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.stats import strength
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule

_ENOUGH_CASES = 1000


class Calibration(Topic):
    """This view shows the hints' forecasts against what then happened."""

    key = "calibration"

    call = call_rule()

    def answer(self) -> str:
        """Give the widest gap between forecast and outcome, among tenths with enough cases."""
        frame = self.frame(self._calibration())
        frame = frame[frame["samples"] >= _ENOUGH_CASES]
        cases = self.words.number(_ENOUGH_CASES)
        if frame.empty:
            return self.say("no_data", cases=cases)
        gaps = (frame["forecast"] - frame["estimate"]).abs()
        percentage_points = self.words.number(100 * gaps.max(), 1)
        return self.say("answer", cases=cases, gap=percentage_points)

    def blocks(self) -> list[Block]:
        """Build the calibration plot, and the table of its figures."""
        return [
            Chart(
                self,
                "plot",
                self._calibration,
                plots.calibration,
                controls=("call",),
                look="wide-sheet",
            ),
            Sheet(self, "tenths", self._calibration, self._tenths_html, look="wide-sheet"),
        ]

    def sources(self) -> list[TableFile]:
        """List the calibration table of the chosen call rule."""
        return [load_table_for_call("calibration", self.call)]

    def _calibration(self) -> Query:
        return Query(strength.calibration, self.call)

    def _tenths_html(self, frame: pd.DataFrame) -> Markup:
        return markup.estimates_table(frame, self.words, "forecast_of", "forecast")
