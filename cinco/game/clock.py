"""The turn clock of C21. It runs only while someone is watching."""

import math
import time
from collections.abc import Callable, Hashable

from cinco.core.documents import Json
from cinco.core.errors import InputError

TURN_SECONDS, OFFER_SECONDS, EXTRA_SECONDS = 600, 480, 300


class Clock:
    """One turn's time. It starts stopped; `saved` is an earlier clock's `state()`."""

    def __init__(
        self, now: Callable[[], float] = time.monotonic, saved: Json | None = None
    ) -> None:
        self._now = now
        self._used: float = saved["used"] if saved else 0.0
        self._extended: bool = saved["extended"] if saved else False
        self._counted_to = now()
        self._watchers: dict[Hashable, float] = {}  # each with the time at which it lapses

    def run(self, watcher: Hashable = None, lease: float = math.inf) -> None:
        """Run for `lease` seconds, since a dead page cannot say it left; 0 if `watcher` has.

        It stands still only when no watcher, such as a second tab, keeps it running.
        """
        self._count()
        self._watchers[watcher] = self._counted_to + lease

    def new_turn(self) -> None:
        self._count()
        self._used, self._extended = 0.0, False

    @property
    def running(self) -> bool:
        self._count()
        return bool(self._watchers)

    @property
    def left(self) -> float:
        """Seconds."""
        self._count()
        return max(0.0, TURN_SECONDS + EXTRA_SECONDS * self._extended - self._used)

    @property
    def expired(self) -> bool:
        return self.left == 0

    def may_extend(self, acted: bool = False) -> bool:
        """Whether «+5» is on offer: from minute 8, once a turn, to one who has not acted."""
        return not (acted or self._extended or self.expired) and self._used >= OFFER_SECONDS

    def extend(self, acted: bool = False) -> None:
        if not self.may_extend(acted):
            raise InputError("«+5» comes once a turn, from minute 8, and only before acting.")
        self._extended = True

    def state(self) -> Json:
        self._count()
        return {"used": round(self._used, 3), "extended": self._extended}

    def _count(self) -> None:
        now = self._now()
        watched_to = min(now, max(self._watchers.values(), default=-math.inf))
        self._used += max(0.0, watched_to - self._counted_to)
        self._counted_to = now
        self._watchers = {who: lapse for who, lapse in self._watchers.items() if lapse > now}
