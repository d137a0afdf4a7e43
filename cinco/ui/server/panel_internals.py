"""Every private part of Panel and Bokeh that Cinco uses in Python, for want of a public way.

`pyproject.toml` bounds their versions for its sake, and tests/ui/test_panel_internals.py tries
each. The browser's side has one more, in assets/common/connection/reconnect.js.
"""

import asyncio
from typing import Any

import panel as pn
from bokeh.server.tornado import BokehTornado
from panel.custom import JSComponent
from panel.io.resources import LOCAL_DIST
from panel.io.state import set_curdoc
from tornado.websocket import WebSocketHandler


class ModuleComponent(JSComponent):
    """Each instance has its own import map. Panel's `_importmap` is one for a whole class."""

    def modules(self) -> dict[str, str]:
        raise NotImplementedError

    def _process_importmap(self) -> dict[str, Any]:  # type: ignore[override]
        return {"imports": self.modules()}

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Panel's own, less the busy indicator, whose bookkeeping costs as much as a move."""
        with set_curdoc(doc):
            self._process_event(event)


class NoDelayTornado(BokehTornado):
    def new_connection(self, *arguments: Any) -> Any:
        """A Bokeh message is three writes, and Nagle's algorithm would hold the last for 40 ms."""
        for argument in arguments:
            if isinstance(argument, WebSocketHandler) and argument.ws_connection:
                argument.set_nodelay(True)
                _join_writes(argument.ws_connection.stream)
        return super().new_connection(*arguments)


def _join_writes(stream: Any) -> None:
    """Those of one turn of the event loop go as one, which spares both ends a wake-up for each."""
    write, loop, waiting = stream.write, asyncio.get_running_loop(), bytearray()

    def flush() -> None:
        if not stream.closed():
            write(bytes(waiting))
        waiting.clear()

    def gather(data: bytes) -> Any:
        if stream.closed():
            return write(data)  # raises what Tornado expects
        if not waiting:
            loop.call_soon(flush)
        waiting.extend(data)
        written = loop.create_future()
        written.set_result(None)
        return written

    stream.write = gather


def keep_offline() -> None:
    """A session made by a reconnection has had no page, and Panel would link its CSS to a CDN."""
    if document := pn.state.curdoc:
        document.template_variables.setdefault("dist_url", LOCAL_DIST)


def extension_loaded() -> bool:
    """Whether a notebook already has Panel's scripts, which are megabytes."""
    return pn.extension._loaded
