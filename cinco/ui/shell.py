"""The Panel component that shows a `Page`: under `cinco play`, `panel serve` or in a notebook."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent
from panel.io.resources import LOCAL_DIST
from panel.io.state import set_curdoc

from cinco.core.documents import compact
from cinco.core.texts import LANGUAGES, catalogue, preferred_language
from cinco.ui.link import MAX_MESSAGE_BYTES, Link
from cinco.ui.modules import ASSETS, asset, import_map, specifier
from cinco.ui.page import BEAT_SECONDS, Page

LANGUAGE_COOKIE = "cinco-language"
NOTEBOOK_HEIGHT = 620


class Shell(JSComponent):
    """The game stays in `page`, a plain attribute: a browser can rewrite any parameter."""

    setup = param.String(doc="Texts and constants, as JSON. Never read back.")

    _esm = ASSETS / "shell" / "render.js"

    def __init__(self, page: Page | type[Page], **params: Any) -> None:
        self.page = page() if isinstance(page, type) else page
        document = pn.state.curdoc
        served = bool(document and document.session_context)
        sheets = ("theme.css", "shell/shell.css", *self.page.styles)
        super().__init__(  # type: ignore[no-untyped-call]
            **{
                "setup": _setup(type(self.page)),  # type: ignore[arg-type]
                "stylesheets": [asset(sheet) for sheet in sheets],
                "css_classes": ["window"] if served else [],
                "sizing_mode": "stretch_both" if served else "stretch_width",
                "height": None if served else NOTEBOOK_HEIGHT,
                "margin": 0,
                **params,
            }
        )
        self._link = link = Link(self.page, self._wake)
        self._schedule: Callable[[Callable[[], None]], object] = lambda flush: flush()
        self._answering: int | None = None  # the thread that is inside _handle_msg
        if document and served:
            keep_offline()
            self._schedule = document.add_next_tick_callback
            document.on_session_destroyed(lambda _: link.close())
        self._served = served

    def _process_importmap(self) -> dict[str, Any]:  # type: ignore[override]
        return {"imports": import_map("shell/mount.js", self.page.script)}

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Panel's own, less the busy indicator, whose bookkeeping costs as much as a move."""
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        if not self._served:
            with suppress(RuntimeError):
                self._schedule = asyncio.get_running_loop().call_soon_threadsafe
        self._answering = threading.get_ident()
        try:
            self._link.receive(data)
        finally:
            self._answering = None
        self._flush()

    def _wake(self) -> None:
        if self._answering != threading.get_ident():
            self._schedule(self._flush)

    def _flush(self) -> None:
        """All that waits goes in one frame, so that messages keep their order."""
        outbox = self._link.outbox
        if texts := [outbox.popleft() for _ in range(len(outbox))]:
            self._send_msg(f"[{','.join(texts)}]")


def keep_offline() -> None:
    """A session made by a reconnection has had no page, and Panel would link its CSS to a CDN."""
    if document := pn.state.curdoc:
        document._template_variables.setdefault("dist_url", LOCAL_DIST)


def request_language() -> str:
    """For a page of plain Panel objects: the language chosen at a table, or the browser's."""
    chosen = pn.state.cookies.get(LANGUAGE_COOKIE)
    return preferred_language(chosen or str(pn.state.headers.get("Accept-Language", "")))


@cache
def _setup(page: type[Page]) -> str:
    texts = {
        language: {
            key: text
            for domain in ("shell", *page.domains)
            for key, text in catalogue(domain, language).items()
        }
        for language in LANGUAGES
    }
    return compact(
        {
            "script": specifier(page.script),
            "title": page.title,
            "texts": texts,
            "constants": page.constants(),
            "beatSeconds": BEAT_SECONDS,
            "maxBytes": MAX_MESSAGE_BYTES,
        }
    )
