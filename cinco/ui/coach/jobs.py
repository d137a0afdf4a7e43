"""The coach's background work. A tab asks again until it is ready, so a lost answer is no loss."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from cinco.core.documents import Json
from cinco.ui.server import background
from cinco.ui.server.background import PENDING

Result = TypeVar("Result")

_places = threading.BoundedSemaphore(background.MAX_JOBS // 2)  # the rest are for live tables


def submit(work: Callable[[], Result]) -> Future[Result] | None:
    """Start `work` in the background, or return None if the coach has its half of the pool."""
    if not _places.acquire(blocking=False):
        return None
    future = background.submit(work)
    if future is None:
        _places.release()
    else:
        future.add_done_callback(lambda _: _places.release())
    return future


class Job:
    """A tab's background work: one question at a time, however fast the tab changes its mind."""

    def __init__(self) -> None:
        self._question: object = None
        self._future: Future[Json] | None = None

    def answer(self, question: object, work: Callable[[], Json]) -> Json:
        """Return what `work` gave if it is done for this `question`, and otherwise PENDING.

        `question` is any value that tells this work from other work. A new one is started only
        once the last has ended.
        """
        if self._future and not self._future.done():
            return PENDING
        if self._future and question == self._question:
            return self._future.result()
        self._question = question
        self._future = submit(work)
        return PENDING
