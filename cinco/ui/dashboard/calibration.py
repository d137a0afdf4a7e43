"""Can the hints be trusted?"""

from typing import Any

import pandas as pd

from cinco.stats import strength
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule

_ENOUGH_CASES = 1000


class Calibration(Topic):
    key = "calibration"

    call = call_rule()

    def answer(self) -> str:
        frame, words = self.frame(self._calibration()), self.words
        frame = frame[frame["samples"] >= _ENOUGH_CASES]
        if frame.empty:
            return self.say("no_data", cases=words.number(_ENOUGH_CASES))
        gaps = (frame["forecast"] - frame["estimate"]).abs()
        return self.say(
            "answer", cases=words.number(_ENOUGH_CASES), gap=words.number(100 * gaps.max(), 1)
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self, "plot", self._calibration, plots.calibration, controls=("call",), wide=True
            ),
            Sheet(self, "tenths", self._calibration, self._tenths, wide=True),
        ]

    def sources(self) -> list[Any]:
        return [table_of("calibration", self.call)]

    def _calibration(self) -> Query:
        return Query(strength.calibration, self.call)

    def _tenths(self, frame: pd.DataFrame) -> str:
        return parts.estimates(frame, self.words, "forecast_of", "forecast")
