"""The clock of C21 at a saved match. Its tabs share it, and only the reader's turn is timed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cinco.core.documents import Json
from cinco.game.clock import Clock
from cinco.game.match import Phase
from cinco.ui.board.showing import READER
from cinco.ui.board.table import Table


@dataclass
class Timing:
    table: Table
    now: Callable[[], float]

    @property
    def _clock(self) -> Clock:
        kept = self.table.kept
        if "clock" not in kept.shared:
            kept.shared["clock"] = Clock(self.now, kept.get("clock"))
        clock: Clock = kept.shared["clock"]
        return clock

    @property
    def _timed(self) -> bool:
        return self.table.match.to_move == READER

    @property
    def _acted(self) -> bool:
        return self.table.match.phase is Phase.ACTED

    def watch(self, tab: Hashable, lease: float) -> None:
        """The tab is in sight for `lease` more seconds; 0 if it has left."""
        self._clock.run(tab, lease)
        if self._timed:
            self._keep()

    def enforce(self) -> bool:
        """Disqualifies a reader whose time is up, and says whether it did."""
        expired = self._timed and self._clock.expired
        if expired:
            self.table.match.disqualify(READER)
        return expired

    def new_turn(self) -> None:
        self._clock.new_turn()
        self._keep()

    def extend(self) -> None:
        self._clock.extend(self._acted or not self._timed)
        self._keep()

    def shown(self) -> Json | None:
        clock = self._clock
        extendable = clock.may_extend(self._acted)
        shown = {"left": round(clock.left, 1), "running": clock.running, "extendable": extendable}
        return shown if self._timed else None

    def _keep(self) -> None:
        self.table.kept.set("clock", self._clock.state())
