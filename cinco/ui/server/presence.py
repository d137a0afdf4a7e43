"""Who has a page in sight, and at which match. It lasts no longer than the process."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple


class _Lease(NamedTuple):
    until: float  # by time.monotonic
    match: str | None


@dataclass
class Presence:
    """The tabs of each owner, each of which counts as present until its lease runs out."""

    _leases: dict[int, dict[Hashable, _Lease]] = field(default_factory=dict)  # by owner and tab
    _owners: dict[Hashable, int] = field(default_factory=dict)  # by tab

    def note(self, tab: Hashable, owner: int, match: str | None, seconds: float) -> None:
        """Count an owner's tab as in sight, at `match` or at none, for the next `seconds`."""
        self.forget(tab)
        self._owners[tab] = owner
        leases = self._leases.setdefault(owner, {})
        leases[tab] = _Lease(time.monotonic() + seconds, match)

    def forget(self, tab: Hashable) -> None:
        """Drop the tab's lease, if it has one."""
        owner = self._owners.pop(tab, None)
        if owner is None:
            return
        del self._leases[owner][tab]
        if not self._leases[owner]:
            del self._leases[owner]

    def is_here(self, owner: int, match: str | None = None) -> bool:
        """Return whether the owner has a tab in sight: at `match`, or without one on any page."""
        now = time.monotonic()
        leases = self._leases.get(owner, {}).values()
        return any(lease.until > now and match in (None, lease.match) for lease in leases)


PRESENCE = Presence()  # used only under the store's lock
