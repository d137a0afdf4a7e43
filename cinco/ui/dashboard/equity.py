"""This view answers the question "Who is winning the game?"."""

from cinco.core.tables import TableFile
from cinco.engine.config import TARGETS
from cinco.stats import strength
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, first_row


class Equity(Topic):
    """This view shows the chance of winning the game from each score."""

    key = "equity"

    target = choice(TARGETS)
    call = call_rule()

    def answer(self) -> str:
        """Give the chances of winning from a lead of 2–0 and from one of 5–0."""
        frame = self.frame(self._equity())
        two_up = first_row(frame, score=2, rival_score=0)
        five_up = first_row(frame, score=5, rival_score=0)
        return self.say("answer", two=self.words.plain(two_up), five=self.words.plain(five_up))

    def blocks(self) -> list[Block]:
        """Build the map of chances by score."""
        controls = ("target", "call")
        return [
            Chart(self, "map", self._equity, plots.equity_map, controls=controls, look="wide-sheet")
        ]

    def sources(self) -> list[TableFile]:
        """List the action-value table of the chosen call rule, which has the deals' results."""
        return [load_table_for_call("values", self.call)]

    def _equity(self) -> Query:
        return Query(strength.equity, self.call, self.target)
