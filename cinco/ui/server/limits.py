"""Rate limits, so that on a shared server nobody starves the rest.

Every limit is a `TokenBucket`. Each tab has one for its messages, and each visitor has one for
each kind of thing that they may start in an hour. A browser can take a new identity at will, so
its address has an hourly allowance too. That one is larger, since a whole class may come from one
address.
"""

import threading
import time

from cinco.core.errors import InputError, Phrase

AN_HOUR = {"matches": 120, "invitations": 30, "imports": 60, "classes": 30, "runs": 10}
BROWSERS_AN_ADDRESS = 30
_SECONDS_AN_HOUR = 3600
_MOST_REMEMBERED = 100_000  # buckets, beyond which the full ones are dropped
_NAMES = {
    "matches": Phrase("new matches"),
    "invitations": Phrase("invitations"),
    "imports": Phrase("imports"),
    "classes": Phrase("new classes and tries at a class's code"),
    "runs": Phrase("laboratory runs"),
}


class TokenBucket:
    """An allowance that starts full and refills at a steady rate, up to its capacity.

    It has no lock of its own.
    """

    def __init__(self, capacity: int, per_second: float) -> None:
        self.capacity = capacity
        self.per_second = per_second
        self._tokens = float(capacity)
        self._counted_at = time.monotonic()

    @property
    def tokens(self) -> float:
        """Return how many tokens are left now, which is negative if it is overdrawn."""
        now = time.monotonic()
        earned = (now - self._counted_at) * self.per_second
        self._tokens = min(self.capacity, self._tokens + earned)
        self._counted_at = now
        return self._tokens

    def take(self, amount: float) -> None:
        """Remove `amount` tokens, even if that leaves fewer than none."""
        self._tokens = self.tokens - amount


_lock = threading.Lock()
_buckets: dict[tuple[str, str], TokenBucket] = {}  # by kind, and by address or browser


def spend(kind: str, address: str, browser: str = "", count: int = 1) -> None:
    """Take `count` from the hourly allowance of `kind`, for an address and for its browser.

    If either has too little, nothing is taken and an InputError says how long to wait. An empty
    address is a notebook, which has no limits.
    """
    if not address:
        return
    capacities = {address: AN_HOUR[kind] * BROWSERS_AN_ADDRESS}
    if browser:
        capacities[browser] = AN_HOUR[kind]
    with _lock:
        buckets = {}
        for visitor, capacity in capacities.items():
            unused = TokenBucket(capacity, capacity / _SECONDS_AN_HOUR)
            buckets[kind, visitor] = _buckets.get((kind, visitor), unused)
        for bucket in buckets.values():
            _require(bucket, count, kind)
        for bucket in buckets.values():
            bucket.take(count)
        if len(_buckets) > _MOST_REMEMBERED:
            _drop_full_buckets()
        _buckets.update(buckets)


def _require(bucket: TokenBucket, count: int, kind: str) -> None:
    """Raise an InputError unless the bucket holds `count` tokens."""
    missing = count - bucket.tokens
    if missing > 0:
        raise InputError(
            "This server allows {most} {what} an hour. Try again in {seconds} s.",
            most=bucket.capacity,
            what=_NAMES[kind],
            seconds=int(missing / bucket.per_second) + 1,
        )


def _drop_full_buckets() -> None:
    """Forget the buckets that have refilled, since a new one is just the same."""
    for key, bucket in list(_buckets.items()):
        if bucket.tokens >= bucket.capacity:
            del _buckets[key]
