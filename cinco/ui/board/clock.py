"""The turn clock at a saved match. Each person's seat has one, which its tabs share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cinco.core.documents import Json
from cinco.game.clock import Clock
from cinco.game.match import Phase
from cinco.ui.board.session import Session


@dataclass
class TurnClock:
    """A session's clock, which runs only while a tab has the match in sight.

    Its state is kept beside the match, so one of these can be made whenever it is needed. `now`
    gives the time in seconds.
    """

    session: Session
    now: Callable[[], float]

    @property
    def _clock(self) -> Clock:
        """Return the seat's `Clock`, restoring it from the store on first use."""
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
        """Count the tab as in sight for `lease` more seconds, or with 0 as having left."""
        waiting_for_friend = self.session.rival is None and not self._timed
        self._clock.run(tab, 0 if waiting_for_friend else lease)
        if self._timed:
            self._save()

    def enforce(self) -> bool:
        """Disqualify the seat if it is on turn and out of time, and return whether it was."""
        expired = self._timed and self._clock.expired
        if expired:
            self.session.match.disqualify(self.session.seat)
        return expired

    def new_turn(self) -> None:
        """Give the seat a whole turn's time again."""
        self._clock.new_turn()
        self._save()

    def extend(self) -> None:
        """Add the five minutes of «+5», or raise an InputError if they are not on offer."""
        self._clock.extend(self._acted or not self._timed)
        self._save()

    def state(self) -> Json | None:
        """Return what the browser shows of the clock, in seconds, or None off the seat's turn."""
        clock = self._clock
        extendable = clock.may_extend(self._acted)
        shown = {"left": round(clock.left, 1), "running": clock.running, "extendable": extendable}
        return shown if self._timed else None

    def _save(self) -> None:
        self.session.set("clock", self._clock.state())
