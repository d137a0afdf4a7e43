"""Who has a page in sight, and at which match. It lasts no longer than the process."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field


@dataclass
class Presence:
    _tabs: dict[int, dict[Hashable, tuple[float, str | None]]] = field(default_factory=dict)
    _owners: dict[Hashable, int] = field(default_factory=dict)

    def note(self, tab: Hashable, owner: int, match: str | None, seconds: float) -> None:
        self.forget(tab)
        self._owners[tab] = owner
        self._tabs.setdefault(owner, {})[tab] = time.monotonic() + seconds, match

    def forget(self, tab: Hashable) -> None:
        if (owner := self._owners.pop(tab, None)) is not None:
            del self._tabs[owner][tab]
            if not self._tabs[owner]:
                del self._tabs[owner]

    def is_here(self, owner: int, match: str | None = None) -> bool:
        """At that match, or else on any page."""
        now, tabs = time.monotonic(), self._tabs.get(owner, {}).values()
        return any(until > now and match in (None, at) for until, at in tabs)


PRESENCE = Presence()  # used only under the store's lock
