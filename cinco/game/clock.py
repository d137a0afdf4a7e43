"""The turn clock of rule C21: ten minutes a turn, with five more on request.

It runs only while someone is watching. A page that has died cannot say that it left, so each
watcher holds a lease, and time is counted only until the last lease lapses.
"""

import math
import time
from collections.abc import Callable, Hashable

from cinco.core.documents import Json
from cinco.core.errors import InputError

TURN_SECONDS = 600
OFFER_SECONDS = 480  # The extension is on offer once this much of the turn is used.
EXTRA_SECONDS = 300


class Clock:
    """The time of the current turn. It stands still until `run` is called.

    `now` returns the time in seconds. `saved` is an earlier clock's `state()`, to go on from.
    """

    def __init__(
        self, now: Callable[[], float] = time.monotonic, saved: Json | None = None
    ) -> None:
        self._now = now
        self._used: float = saved["used"] if saved else 0.0
        self._extended: bool = saved["extended"] if saved else False
        self._counted_to = now()
        self._lease_ends: dict[Hashable, float] = {}  # By watcher.

    def run(self, watcher: Hashable = None, lease: float = math.inf) -> None:
        """Keep the clock running for the next `lease` seconds, on behalf of `watcher`.

        This replaces the watcher's earlier lease, so a lease of 0 says that it has left. The clock
        stands still only when no watcher, such as a second tab, keeps it running.
        """
        self._count_time()
        self._lease_ends[watcher] = self._counted_to + lease

    def new_turn(self) -> None:
        """Start a turn with its full time and its extension unused. The leases go on."""
        self._count_time()
        self._used = 0.0
        self._extended = False

    @property
    def running(self) -> bool:
        """Return whether any watcher's lease is keeping the clock running."""
        self._count_time()
        return bool(self._lease_ends)

    @property
    def left(self) -> float:
        """Return the seconds that are left of this turn, which are never fewer than 0."""
        self._count_time()
        allowed = TURN_SECONDS
        if self._extended:
            allowed += EXTRA_SECONDS
        return max(0.0, allowed - self._used)

    @property
    def expired(self) -> bool:
        """Return whether this turn's time has run out."""
        return self.left == 0

    def may_extend(self, acted: bool = False) -> bool:
        """Return whether «+5» is on offer: from minute 8, once a turn, to one who has not acted."""
        if acted or self._extended or self.expired:
            return False
        return self._used >= OFFER_SECONDS

    def extend(self, acted: bool = False) -> None:
        """Add five minutes to this turn, or raise InputError if `may_extend` forbids it."""
        if not self.may_extend(acted):
            raise InputError("«+5» comes once a turn, from minute 8, and only before acting.")
        self._extended = True

    def state(self) -> Json:
        """Return what a save keeps: the seconds used, and whether the turn was extended."""
        self._count_time()
        return {"used": round(self._used, 3), "extended": self._extended}

    def _count_time(self) -> None:
        """Add the time that was watched since the last count, and drop the lapsed leases."""
        now = self._now()
        last_lease_end = max(self._lease_ends.values(), default=-math.inf)
        watched_to = min(now, last_lease_end)
        self._used += max(0.0, watched_to - self._counted_to)
        self._counted_to = now
        self._lease_ends = {watcher: end for watcher, end in self._lease_ends.items() if end > now}
