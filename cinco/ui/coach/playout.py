"""The page at `/playout?position=TEXT`: the tavern's table, at one deal from a given position."""

from cinco.core.documents import Json
from cinco.ui.board.tavern import Tavern
from cinco.ui.coach.analysis import position_in
from cinco.ui.page import handler


class Playout(Tavern):
    script = "coach/playout.js"
    domains = (*Tavern.domains, "coach", "position")

    @handler(warm=True)
    def sit(self, body: Json) -> None:
        from cinco.ui.coach.position_table import PositionTable

        table = PositionTable(position_in(body))
        self._stand()
        self._lesson = table
