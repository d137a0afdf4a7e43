"""The part of the lobby that runs the turn clock while its tab has a saved match in sight."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.ui.board.page import BoardPage
from cinco.ui.page import LEASE_SECONDS, handler

if TYPE_CHECKING:
    from cinco.ui.board.clock import TurnClock
    from cinco.ui.board.session import Session


class Timekeeper:
    """One tab's share in its seat's clock, and the messages about that clock.

    Attributes:
        now: Gives the time in seconds.
        lease: For how many seconds the clock runs on after a beat.
        visible: Whether the tab was in sight at its last beat.
    """

    def __init__(self, page: BoardPage, now: Callable[[], float]) -> None:
        self.now = now
        self.lease: float = LEASE_SECONDS
        self.visible = False
        self._page = page
        self._reading = False
        self._shown_face: tuple[object, ...] = ()

    def clock_of(self, session: "Session | None") -> "TurnClock | None":
        """Return the clock of the page's session, or None unless it is at a saved match."""
        if self._page.saved is None or session is None:
            return None
        from cinco.ui.board.clock import TurnClock

        return TurnClock(session, self.now)

    def show(self, session: "Session | None") -> Json | None:
        """Return the clock for the page's state, and remember what the tab is thus shown."""
        clock = self.clock_of(session)
        state = clock.state() if clock else None
        self._shown_face = _face(state)
        return state

    def beat(self, visible: bool) -> None:
        """Keep the clock running if the tab is in sight, and end the match if the time is up."""
        self.visible = visible
        clock = self.clock_of(self._page.session)
        if clock is None:
            return
        studying = self._reading and clock.session.guided
        clock.watch(id(self), self.lease if visible and not studying else 0)
        timed_out = clock.enforce()
        if not timed_out and _face(clock.state()) != self._shown_face:
            self._page.refresh(everywhere=True)

    def stop_watching(self) -> None:
        """Stop running the clock from this tab, which is about to leave its match."""
        clock = self.clock_of(self._page.session)
        if clock:
            clock.watch(id(self), 0)

    @handler
    def reading(self, body: Json) -> None:
        """Note whether the manual or the coach is `open`. With the guide, that stops the clock."""
        self._reading = body.get("open") is True
        self._page.beat(self.visible)

    @handler
    def tick(self, body: Json) -> None:
        """Check the clock, since the browser's own countdown says that «+5» or the end is due."""
        self._page.beat(self.visible)
        self._page.refresh()

    @handler(move=True)
    def extend(self, body: Json) -> None:
        """Add the five minutes of «+5», unless the time is already up."""
        clock = self.clock_of(self._page.session)
        if clock and not clock.enforce():
            clock.extend()
            self._page.refresh(everywhere=True)


def _face(clock: Json | None) -> tuple[object, ...]:
    """Return what the browser cannot work out of a clock's state by counting down."""
    return (clock["running"], clock["extendable"]) if clock else ()
