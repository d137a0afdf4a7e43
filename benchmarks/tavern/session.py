"""What a browser does to reach a Panel page, and no more: Bokeh's protocol on a websocket."""

import asyncio
import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, Self

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import WebSocketClientConnection, WebSocketClosedError, websocket_connect

from benchmarks.tavern.hosting import PATIENCE
from cinco.core.documents import Json


class Session:
    """One connection to a Panel page, with the Bokeh `models` that its document began with."""

    def __init__(self, socket: WebSocketClientConnection) -> None:
        self._socket = socket
        self._ids = count()
        self.models: list[Json] = []

    @classmethod
    async def open(cls, url: str) -> Self:
        """Fetch a page, connect to its websocket and pull its document."""
        page = await AsyncHTTPClient().fetch(
            url, connect_timeout=PATIENCE, request_timeout=PATIENCE
        )
        (token,) = re.findall(r'"token":"([^"]+)"', page.body.decode())
        path, _, _ = url.removeprefix("http").partition("?")
        address = f"ws{path.rstrip('/')}/ws"
        socket = await websocket_connect(
            address, connect_timeout=PATIENCE, subprotocols=["bokeh", token]
        )
        assert socket.protocol
        socket.protocol.set_nodelay(True)  # as browsers do
        session = cls(socket)
        content = await session.read()  # the server's greeting
        session.write("PULL-DOC-REQ", {})
        while "doc" not in content:
            content = await session.read()
        session.models = list(models_in(content["doc"]))
        session.fire("document_ready")
        return session

    def write(self, kind: str, content: Json) -> None:
        """Send a message of Bokeh's protocol. Raises ConnectionError if the socket is closed."""
        try:
            header = {"msgid": str(next(self._ids)), "msgtype": kind}
            metadata: Json = {}
            for part in (header, metadata, content):
                self._socket.write_message(json.dumps(part)).add_done_callback(_ignore_failure)
        except WebSocketClosedError as error:
            raise ConnectionError from error

    def fire(self, name: str, **values: Any) -> None:
        """Send a Bokeh event, such as a button's click."""
        event = {"type": "event", "name": name, "values": _as_bokeh_map(values)}
        self.patch(kind="MessageSent", msg_type="bokeh_event", msg_data=event)

    def patch(self, **event: Any) -> None:
        """Send one change of the document."""
        self.write("PATCH-DOC", {"events": [event]})

    async def read(self) -> Json:
        """Wait for the next message, and return its content without any binary buffers."""
        header, _, content = [json.loads(await self._frame()) for _ in range(3)]
        for _ in range(2 * header.get("num_buffers", 0)):  # each has a header and a payload
            await self._frame()
        if header["msgtype"] == "ERROR":
            raise RuntimeError(content["text"])
        return dict(content)

    def close(self) -> None:
        """Close the websocket."""
        self._socket.close()

    async def _frame(self) -> str | bytes:
        frame = await asyncio.wait_for(self._socket.read_message(), PATIENCE)
        if frame is None:
            raise ConnectionError("The socket closed.")
        return frame


def models_in(value: Any) -> Iterator[Json]:
    """Yield every Bokeh model in a serialised document, however deep it lies."""
    if isinstance(value, dict) and value.get("type") == "object" and "id" in value:
        yield value
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        for item in items:
            yield from models_in(item)


def _as_bokeh_map(values: Json) -> Json:
    return {"type": "map", "entries": list(values.items())}


def _ignore_failure(written: "asyncio.Future[None]") -> None:
    """Keep asyncio from logging a write to a dead socket, which shows in the next read anyway."""
    if not written.cancelled():
        written.exception()
