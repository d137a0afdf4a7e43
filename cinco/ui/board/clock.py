"""The clock of C21 at a saved match. Each person's seat has one, which its tabs share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cinco.core.documents import Json
from cinco.game.clock import Clock
from cinco.game.match import Phase
from cinco.ui.board.session import Session


@dataclass
class TurnClock:
    session: Session
    now: Callable[[], float]

    @property
    def _clock(self) -> Clock:
        cache = self.session.cache
        if "clock" not in cache:
            cache["clock"] = Clock(self.now, self.session.get("clock"))
        clock: Clock = cache["clock"]
        return clock

    @property
    def _timed(self) -> bool:
        return self.session.on_turn

    @property
    def _acted(self) -> bool:
        return self.session.match.phase is Phase.ACTED

    def watch(self, tab: Hashable, lease: float) -> None:
        """The tab is in sight for `lease` more seconds; 0 if it has left."""
        waiting = self.session.rival is None and not self._timed
        self._clock.run(tab, 0 if waiting else lease)
        if self._timed:
            self._keep()

    def enforce(self) -> bool:
        """Disqualifies a reader whose time is up, and says whether it did."""
        expired = self._timed and self._clock.expired
        if expired:
            self.session.match.disqualify(self.session.seat)
        return expired

    def new_turn(self) -> None:
        self._clock.new_turn()
        self._keep()

    def extend(self) -> None:
        self._clock.extend(self._acted or not self._timed)
        self._keep()

    def state(self) -> Json | None:
        clock = self._clock
        extendable = clock.may_extend(self._acted)
        shown = {"left": round(clock.left, 1), "running": clock.running, "extendable": extendable}
        return shown if self._timed else None

    def _keep(self) -> None:
        self.session.set("clock", self._clock.state())
