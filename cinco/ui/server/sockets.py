"""Keeping the server's open sockets within what the system can watch.

A browser opens six connections to load a page and a seventh to play, and needs only the last for
long. On Windows, Tornado watches them all with `select`, and dies of the 513th.
"""

import asyncio
import logging
import sys
from contextlib import suppress
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

IDLE_SECONDS = 5.0  # after which a connection that asks for nothing is closed
MOST_SOCKETS = 500 if sys.platform == "win32" else None  # the rest are the server's own
_OPEN_FILES = 4096
_LOOK_AGAIN_SECONDS = 0.05

_log = logging.getLogger("cinco")


class BoundedServer(HTTPServer):
    """A server that closes idle connections, and has new ones wait while too many are open.

    A connection that waits is not yet read from, so the event loop does not watch it.
    """

    def initialize(self, *arguments: Any, **options: Any) -> None:
        """Take the arguments of Tornado's server. Tornado calls this in place of `__init__`."""
        options["idle_connection_timeout"] = IDLE_SECONDS
        super().initialize(*arguments, **options)
        self._streams: list[IOStream] = []  # websockets too, of which Tornado keeps no count
        self._queue = asyncio.Lock()  # which serves those who wait in order
        self._has_warned = False

    async def handle_stream(self, stream: IOStream, address: Any) -> None:  # type: ignore[override]
        """Serve a new connection as soon as there is room for it."""
        if MOST_SOCKETS is not None:
            async with self._queue:
                await self._wait_for_room(MOST_SOCKETS)
                self._streams.append(stream)
        super().handle_stream(stream, address)

    async def _wait_for_room(self, most: int) -> None:
        """Return when fewer than `most` are open. Warn once if no idle one turns out to be."""
        waited = 0.0
        while True:
            self._streams = [stream for stream in self._streams if not stream.closed()]
            if len(self._streams) < most:
                return
            if waited > 2 * IDLE_SECONDS and not self._has_warned:
                _log.warning("This system can serve %d tabs. Others wait until one closes.", most)
                self._has_warned = True
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            waited += _LOOK_AGAIN_SECONDS


def allow_many_sockets() -> None:
    """Raise this process's limit of open files to 4,096, where the system allows that.

    Each tab takes a socket, and a process is commonly allowed only 256 or 1,024 until it asks.
    """
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # past what this system allows
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, _OPEN_FILES), hard_limit))
