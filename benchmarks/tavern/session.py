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
    def __init__(self, socket: WebSocketClientConnection) -> None:
        self._socket, self._ids = socket, count()
        self.models: list[Json] = []

    @classmethod
    async def opened(cls, url: str) -> Self:
        page = await AsyncHTTPClient().fetch(
            url, connect_timeout=PATIENCE, request_timeout=PATIENCE
        )
        (token,) = re.findall(r'"token":"([^"]+)"', page.body.decode())
        address = f"ws{url.removeprefix('http').partition('?')[0].rstrip('/')}/ws"
        session = cls(
            await websocket_connect(
                address, connect_timeout=PATIENCE, subprotocols=["bokeh", token]
            )
        )
        assert session._socket.protocol
        session._socket.protocol.set_nodelay(True)  # as browsers do
        await session.read()
        session.write("PULL-DOC-REQ", {})
        while "doc" not in (content := await session.read()):
            pass
        session.models = list(models_in(content["doc"]))
        session.fire("document_ready")
        return session

    def write(self, kind: str, content: Json) -> None:
        try:
            for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
                self._socket.write_message(json.dumps(part)).add_done_callback(_ignored)
        except WebSocketClosedError as error:
            raise ConnectionError from error

    def fire(self, name: str, **values: Any) -> None:
        event = {"type": "event", "name": name, "values": _map(values)}
        self.patch(kind="MessageSent", msg_type="bokeh_event", msg_data=event)

    def patch(self, **event: Any) -> None:
        self.write("PATCH-DOC", {"events": [event]})

    async def read(self) -> Json:
        """The next message's content."""
        header, _, content = [json.loads(await self._frame()) for _ in range(3)]
        for _ in range(2 * header.get("num_buffers", 0)):
            await self._frame()
        if header["msgtype"] == "ERROR":
            raise RuntimeError(content["text"])
        return dict(content)

    def close(self) -> None:
        self._socket.close()

    async def _frame(self) -> str | bytes:
        frame = await asyncio.wait_for(self._socket.read_message(), PATIENCE)
        if frame is None:
            raise ConnectionError("The socket closed.")
        return frame


def models_in(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and value.get("type") == "object" and "id" in value:
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from models_in(item)


def _map(values: Json) -> Json:
    return {"type": "map", "entries": list(values.items())}


def _ignored(written: "asyncio.Future[None]") -> None:
    """A write to a dead socket shows in the next read."""
    if not written.cancelled():
        written.exception()
