"""The Panel component that shows a `Page`: under `cinco play`, `panel serve` or in a notebook."""

import asyncio
import threading
import time
from contextlib import suppress
from typing import Any

import panel as pn
import param

from cinco.core.documents import compact
from cinco.core.texts import LANGUAGE_COOKIE, preferred_language
from cinco.ui.page import Page
from cinco.ui.resources import ASSETS, import_map
from cinco.ui.server import background, guests
from cinco.ui.server.page_setup import MOUNT, PageFiles, inline_setup, page_files
from cinco.ui.server.panel_internals import ModuleComponent, Sockets, keep_offline, sockets_of
from cinco.ui.server.protocol import TabConnection

NOTEBOOK_HEIGHT = 620
_MOST_SECONDS_COUNTED = 0.05  # of a message, so that one that imports a module passes for no crowd


class PageComponent(ModuleComponent):
    """Shows a `Page`, or a new one of a class, and carries the messages of its tab.

    The game stays in `page`, a plain attribute, since a browser can rewrite any parameter.
    """

    setup = param.String(doc="Styles, texts and constants, as JSON. Never read back.")
    still = param.String(doc="A first state, as JSON, which a notebook can draw with no kernel.")

    _esm = ASSETS / "common/connection/render.js"

    def __init__(self, page: Page | type[Page], **params: Any) -> None:
        self.page = page() if isinstance(page, type) else page
        document = pn.state.curdoc
        served = bool(document and document.session_context)  # else it is in a notebook
        defaults = {
            "setup": inline_setup(type(self.page)),  # type: ignore[arg-type]
            "still": compact(None if served else self.page.still()),
            "css_classes": ["window"] if served else [],
            "sizing_mode": "stretch_both" if served else "stretch_width",
            "height": None if served else NOTEBOOK_HEIGHT,
            "margin": 0,
        }
        super().__init__(**(defaults | params))  # type: ignore[no-untyped-call]
        connection = TabConnection(self.page, self._wake, visitor_address(), grouped=served)
        self._connection = connection
        self._served = served
        self._uses_files = False
        self._session_document = document
        self._answering_thread: int | None = None  # the one that is inside _handle_msg
        self._loop: asyncio.AbstractEventLoop | None = None  # if the tab's messages come on one
        self._sockets: Sockets | None = None  # if the server is that of `cinco play`
        self._flush_is_due = False
        if document and served:
            keep_offline()
            document.on_session_destroyed(lambda _: connection.close())

    def modules(self) -> dict[str, str]:
        """Return the import map of the page's script and its imports, unless they are files."""
        return {} if self._uses_files else import_map(MOUNT, self.page.script)

    def use_files(self) -> PageFiles:
        """Stop carrying the page's modules and parts, and return the files that hold them."""
        files = page_files(type(self.page))  # type: ignore[arg-type]
        self.setup = files.setup
        self._uses_files = True
        return files

    def _handle_msg(self, data: Any) -> None:
        """Answer a message from the browser. Panel calls this."""
        self._sockets = sockets_of(self._session_document)
        with suppress(RuntimeError):
            self._loop = self._sockets.loop if self._sockets else asyncio.get_running_loop()
        self._answering_thread = threading.get_ident()
        self._connection.guest_pass = guests.pass_in(self._session_document)
        began = time.perf_counter()
        try:
            self._connection.receive(data)
        finally:
            self._answering_thread = None
        if not self._sockets:
            self._flush()
        elif self._connection.outbox:
            self._wake()  # Bokeh 3.10 answers in threads, and only the loop may write to a socket
        background.LOAD.add(min(time.perf_counter() - began, _MOST_SECONDS_COUNTED))

    def _wake(self) -> None:
        """Have the outbox sent, unless this thread is answering and will send it anyway."""
        if self._answering_thread == threading.get_ident() or self._flush_is_due:
            return
        self._flush_is_due = True
        # Bokeh 3.9 has one current document for all threads, so it is called from its loop.
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._flush_soon)
        else:
            self._flush_soon()

    def _flush_soon(self) -> None:
        """Flush the outbox: now, or under `panel serve` once Bokeh lends the document."""
        document = self._session_document
        if self._sockets or not (document and self._served):
            self._flush()
        elif document.session_context:  # else the tab has left, and its document is taken apart
            document.add_next_tick_callback(self._flush)

    def _flush(self) -> None:
        """Send all that waits in the outbox as one frame, so that messages keep their order."""
        self._flush_is_due = False
        outbox = self._connection.outbox
        texts = [outbox.popleft() for _ in range(len(outbox))]
        if not texts:
            return
        frame = f"[{','.join(texts)}]"
        if self._sockets:
            self.send_directly(self._sockets, frame)
        else:
            self._send_msg(frame)


def visitor_address() -> str:
    """Return the IP address of the current session's visitor. It is empty in a notebook."""
    context: Any = pn.state.curdoc and pn.state.curdoc.session_context
    return str(context.request.remote_ip) if context and context.request else ""


def request_language() -> str:
    """Return the language that the visitor last chose on a page, or else their browser's.

    It is for pages of plain Panel objects. A `Page` is told the language with each message.
    """
    chosen = pn.state.cookies.get(LANGUAGE_COOKIE)
    return preferred_language(chosen or str(pn.state.headers.get("Accept-Language", "")))
