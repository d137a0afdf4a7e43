"""Every private part of Panel and Bokeh that Cinco uses in Python, for want of a public way.

`pyproject.toml` bounds their versions for its sake, and tests/ui/test_panel_internals.py tries
each. The browser's side has two more, in reconnect.js and stand_ins.js of
assets/common/connection.
"""

import asyncio
import json
import re
from pathlib import Path
from typing import Any

import panel as pn
from bokeh.server.tornado import BokehTornado
from panel.custom import JSComponent
from panel.io.resources import DIST_DIR, LOCAL_DIST
from panel.io.state import set_curdoc
from tornado.websocket import WebSocketHandler

from cinco.ui.resources import ASSETS, asset, import_map, imports_of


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


class NoDelayTornado(BokehTornado):
    """Bokeh's application, with websockets that send each message at once and in one piece."""

    def new_connection(self, *arguments: Any) -> Any:
        """Open a connection with Nagle's algorithm off.

        A Bokeh message is three writes, and the algorithm would hold back the last for 40 ms.
        """
        for argument in arguments:
            if isinstance(argument, WebSocketHandler) and argument.ws_connection:
                argument.set_nodelay(True)
                _join_writes(argument.ws_connection.stream)
        return super().new_connection(*arguments)


def _join_writes(stream: Any) -> None:
    """Make a stream send all the writes of one turn of the event loop as one.

    That spares both ends a wake-up for each write.
    """
    write = stream.write
    loop = asyncio.get_running_loop()
    waiting = bytearray()

    def flush() -> None:
        """Write all that has gathered, unless the stream has closed since."""
        if not stream.closed():
            write(bytes(waiting))
        waiting.clear()

    def gather(data: bytes) -> Any:
        """Keep `data` for the next flush, and return a future that is already done."""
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
