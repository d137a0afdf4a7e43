"""Every private part of Panel and Bokeh that Cinco uses in Python, for want of a public way.

`pyproject.toml` bounds their versions for its sake, and tests/ui/test_panel_internals.py tries
each. The browser's side has two more, in reconnect.js and stand_ins.js of
assets/common/connection.
"""

import asyncio
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import panel as pn
from bokeh.document import Document
from bokeh.server.session import ServerSession
from bokeh.server.tornado import BokehTornado
from panel.custom import JSComponent
from panel.io.resources import DIST_DIR, LOCAL_DIST
from panel.io.state import set_curdoc
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from cinco.ui.resources import ASSETS, asset, import_map, imports_of

# A message of Bokeh's protocol has a header, metadata and content. These carry one of Panel's
# `ESMEvent`s, with blanks for its model's id and its data.
_EVENT_HEADER = '{"msgid":"cinco","msgtype":"PATCH-DOC","num_buffers":0}'
_EVENT_CONTENT = (
    '{"events":[{"kind":"MessageSent","msg_type":"bokeh_event","msg_data":{"type":"event",'
    '"name":"esm_event","values":{"type":"map","entries":[["model",{"id":%s}],["data",%s]]}}}]}'
)

_sockets_by_document: WeakKeyDictionary[Document, "Sockets"] = WeakKeyDictionary()


class Sockets:
    """The websockets of one session of `NoDelayTornado`, and the event loop that runs them."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.handlers: WeakSet[WebSocketHandler] = WeakSet()

    def send_event(self, model_id: str, data: str) -> None:
        """Write a component's message to each socket. Only their event loop may call this."""
        content = _EVENT_CONTENT % (json.dumps(model_id), json.dumps(data))
        for handler in self.handlers:
            with suppress(WebSocketClosedError):
                for part in (_EVENT_HEADER, "{}", content):
                    WebSocketHandler.write_message(handler, part)


def sockets_of(document: Document | None) -> Sockets | None:
    """Return a session's sockets, or None in a notebook and under `panel serve`."""
    return None if document is None else _sockets_by_document.get(document)


class ModuleComponent(JSComponent):
    """A component with an import map for each instance. Panel has one for a whole class."""

    def modules(self) -> dict[str, str]:
        """Return this instance's import map: by default, all that its `_esm` imports."""
        script = Path(self._esm).relative_to(ASSETS).as_posix()
        return import_map(*imports_of(script))

    def _process_importmap(self) -> dict[str, Any]:  # type: ignore[override]
        return {"imports": self.modules()}

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Do as Panel does, less the busy indicator, whose bookkeeping costs as much as a move."""
        with set_curdoc(doc):
            self._process_event(event)

    def send_directly(self, sockets: Sockets, data: str) -> None:
        """Do as `_send_msg` does, without the document.

        Panel waits for the document's lock, and then looks through every session of the server.
        """
        for model, _ in self._models.values():
            sockets.send_event(model.id, data)


class NoDelayTornado(BokehTornado):
    """Bokeh's application, with websockets that send each message at once and in one piece."""

    def new_connection(self, *arguments: Any) -> Any:
        """Open a connection with Nagle's algorithm off.

        A Bokeh message is three writes, and the algorithm would hold back the last for 40 ms.
        """
        handler, document = socket_and_document(arguments)
        if handler.ws_connection:
            handler.set_nodelay(True)
            _write_without_waiting(handler)
            _sockets_by_document.setdefault(document, Sockets()).handlers.add(handler)
        return super().new_connection(*arguments)


def socket_and_document(arguments: tuple[Any, ...]) -> tuple[WebSocketHandler, Document]:
    """Find these among the arguments of `new_connection`, which differ with Bokeh's version."""
    handler = next(each for each in arguments if isinstance(each, WebSocketHandler))
    session = next(each for each in arguments if isinstance(each, ServerSession))
    return handler, session.document


def _write_without_waiting(handler: Any) -> None:
    """Make Bokeh write all the parts of a message in one turn of the event loop.

    Nothing can then come between two parts, so neither it nor `Sockets` needs a lock.
    """

    async def write_message(part: str | bytes, binary: bool = False, locked: bool = True) -> None:
        WebSocketHandler.write_message(handler, part, binary)

    handler.write_message = write_message


def keep_offline() -> None:
    """Make the current session load Panel's stylesheets from this server.

    A session made by a reconnection has had no page, and Panel would link them to a CDN.
    """
    if document := pn.state.curdoc:
        document.template_variables.setdefault("dist_url", LOCAL_DIST)


def widget_stand_ins() -> str:
    """Return a small script that does for Bokeh's widgets and tables, on a page that shows none.

    Panel's script derives its own widgets from them as it loads, and would fail without.
    """
    panel_script = (DIST_DIR / "panel.min.js").read_text(encoding="utf-8")
    names = sorted(set(re.findall(r'"@bokehjs/([^"]+)"', panel_script)))
    return f"{asset('common/connection/stand_ins.js')}standInFor({json.dumps(names)});"


def extension_loaded() -> bool:
    """Return whether a notebook already has Panel's scripts, which are megabytes."""
    return pn.extension._loaded
