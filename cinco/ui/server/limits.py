"""How much one visitor may start in an hour, so that on a shared server nobody starves the rest.

A browser can take a new identity at will, so its address has an allowance too. That one is larger,
since a whole class may come from one address.
"""

import threading
import time

from cinco.core.errors import InputError, Phrase

AN_HOUR = {"matches": 120, "invitations": 30, "imports": 60, "classes": 30, "runs": 10}
BROWSERS_AN_ADDRESS = 30
_HOUR = 3600
_MOST_REMEMBERED = 100_000
_NAMES = {
    "matches": Phrase("new matches"),
    "invitations": Phrase("invitations"),
    "imports": Phrase("imports"),
    "classes": Phrase("new classes and tries at a class's code"),
    "runs": Phrase("laboratory runs"),
}

_lock = threading.Lock()
_repaid_at: dict[tuple[str, str], float] = {}  # when each allowance will be whole again


def spend(kind: str, address: str, browser: str = "", count: int = 1) -> None:
    """Refuses, and spends nothing, if an allowance has run out. No address is a notebook."""
    if not address:
        return
    allowances = {address: AN_HOUR[kind] * BROWSERS_AN_ADDRESS}
    allowances |= {browser: AN_HOUR[kind]} if browser else {}
    with _lock:
        now, debts = time.monotonic(), {}
        for who, most in allowances.items():
            debts[kind, who] = max(_repaid_at.get((kind, who), now), now) + count * _HOUR / most
            if (wait := debts[kind, who] - now - _HOUR) > 1e-6:
                raise InputError(
                    "This server allows {most} {what} an hour. Try again in {seconds} s.",
                    most=most,
                    what=_NAMES[kind],
                    seconds=int(wait) + 1,
                )
        if len(_repaid_at) > _MOST_REMEMBERED:
            for key in [key for key, repaid in _repaid_at.items() if repaid < now]:
                del _repaid_at[key]
        _repaid_at.update(debts)
