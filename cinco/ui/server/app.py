"""The server of `cinco play`: the routes' pages, the icons, and who is let in."""

import asyncio
import gc
import logging
import socket
import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from typing import Any

import panel as pn
from bokeh.application import Application
from bokeh.application.handlers import Handler
from bokeh.server.server import BaseServer
from panel.io.application import build_applications
from panel.io.resources import BASE_TEMPLATE
from panel.io.server import get_static_routes
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.routing import PathMatches, Rule
from tornado.web import RequestHandler
from tornado.websocket import WebSocketClosedError

from cinco import __version__
from cinco.core.checks import named
from cinco.core.documents import compact
from cinco.core.texts import LANGUAGE_COOKIE, language_named, preferred_language, render
from cinco.ui.resources import ASSETS, asset
from cinco.ui.server.access import (
    Access,
    AccessHandler,
    ForbidFraming,
    IdentityHandler,
    through_proxy,
)
from cinco.ui.server.panel_internals import NoDelayTornado, keep_offline
from cinco.ui.server.protocol import MAX_MESSAGE_BYTES
from cinco.ui.server.routes import ROUTES, THUMB_SHEET, Route
from cinco.ui.server.sharing import REACH

MAX_FRAME_BYTES = 3 * MAX_MESSAGE_BYTES  # a message is quoted again inside Bokeh's frame
_SESSION_TOKEN_SECONDS = 30 * 24 * 3600  # so that a page left open can still reconnect
_OPEN_FILES = 4096
_COLLECT_AFTER = 10_000, 10, 20  # seldom, since a full pass over a crowd's sessions stops them all
_FREEZE_SECONDS = 3
_SWITCH_SECONDS = 0.001  # a move gives up the GIL at each query, and must get it back quickly
_NIGHT = "#170e09"


def serve(
    sockets: list[socket.socket],
    key: str | None = None,
    names: Iterable[str] = (),
    routes: Mapping[str, Route] = ROUTES,
) -> None:
    """Until Ctrl-C. `names` are the host names that it answers to, besides localhost."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tornado.access").setLevel(logging.ERROR)  # its lines would show the key
    logging.getLogger("bokeh.server.util").setLevel(logging.ERROR)
    # After a reconnection Bokeh sends its own models back.
    warnings.filterwarnings("ignore", "reference already known")
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*_COLLECT_AFTER)
    allow_many_sockets()
    access = Access(frozenset(name.lower() for name in ("localhost", *names)), key, REACH.public)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(sockets, access, routes))


def allow_many_sockets() -> None:
    """Each tab has one, and a process is commonly allowed only 256 or 1,024 until it asks."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # past what this system allows
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, _OPEN_FILES), most))


async def _serve(sockets: list[socket.socket], access: Access, routes: Mapping[str, Route]) -> None:
    _start(sockets, access, routes)
    await _freeze_imports()


def _start(sockets: list[socket.socket], access: Access, routes: Mapping[str, Route]) -> BaseServer:
    application = _Proxied(
        {path: _application(route) for path, route in routes.items()},
        extra_websocket_origins=["*"],  # `access` has already matched Origin with Host
        extra_patterns=get_static_routes({}),  # type: ignore[no-untyped-call]
        websocket_max_message_size_bytes=MAX_FRAME_BYTES,
        session_token_expiration=_SESSION_TOKEN_SECONDS,
        include_headers=["Accept-Language"],
        include_cookies=[LANGUAGE_COOKIE],
        use_index=False,
    )
    application.default_router.rules[:0] = [
        Rule(access, AccessHandler),
        Rule(PathMatches("/identity"), IdentityHandler),
        Rule(PathMatches("/thumb"), _ThumbSheet),
        *_small_files(access.key),
    ]
    application.add_transform(ForbidFraming)
    http = HTTPServer(application, max_body_size=MAX_MESSAGE_BYTES)
    http.add_sockets(sockets)
    asyncio.get_running_loop().set_exception_handler(_unless_a_tab_left)
    server = BaseServer(IOLoop.current(), application, http)
    server.start()
    return server


class _Proxied(NoDelayTornado):
    def find_handler(self, request: HTTPServerRequest, **options: Any) -> Any:
        if REACH.public:
            through_proxy(request, REACH.public)
        return super().find_handler(request, **options)


def _unless_a_tab_left(loop: asyncio.AbstractEventLoop, trouble: dict[str, Any]) -> None:
    """Panel does not await its writes, so one to a closing tab would print a traceback."""
    if not isinstance(trouble.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(trouble)


async def _freeze_imports() -> None:
    """Hides what imports leave behind from the collector, which Panel runs as sessions end.

    Otherwise every player would wait while it walks all of Panel, numba and pandas.
    """
    modules = 0
    while True:
        if modules != len(sys.modules):
            modules = len(sys.modules)
            gc.freeze()
        await asyncio.sleep(_FREEZE_SECONDS)


class _Importer(Handler):
    """Imports a page in a thread, so that its first visitor does not hold up the players."""

    def __init__(self, factory: str) -> None:
        super().__init__()
        self._factory, self._imported = factory, False

    async def on_session_created(self, session_context: object) -> None:
        if not self._imported:
            await asyncio.to_thread(resolve_name, self._factory)
            self._imported = True

    def modify_document(self, doc: object) -> None:
        pass


def _application(route: Route) -> Application:
    def page() -> Any:
        keep_offline()
        shown = resolve_name(route.factory)()
        if pn.state.curdoc and not isinstance(shown, pn.template.base.BaseTemplate):
            pn.state.curdoc.template = _document()
        return shown

    application = build_applications(page, title=route.title)["/"]
    application.add(_Importer(route.factory))
    return application


@cache
def _document() -> Any:
    return BASE_TEMPLATE.environment.from_string(
        asset("common/connection/document.html"), {"base": BASE_TEMPLATE}
    )


class _ThumbSheet(RequestHandler):
    """`/thumb?lang=es&call=at_once`: the rules of thumb, to print."""

    def get(self) -> None:
        from cinco.game.rules import CallRule

        language = preferred_language(self.request.headers.get("Accept-Language"))
        try:
            language = language_named(self.get_argument("lang", language))
            call = named("call rule", self.get_argument("call", CallRule.OWN_TURN), CallRule)
            self.write(resolve_name(THUMB_SHEET)(language, call, sheet=True))
        except ValueError as error:
            self.set_status(400)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(render(error, language))


class _SmallFile(RequestHandler):
    def initialize(self, kind: str, content: bytes) -> None:
        self.set_header("Content-Type", kind)
        self._content = content

    def get(self) -> None:
        self.write(self._content)

    head = get


def _small_files(key: str | None) -> list[Rule]:
    manifest = {
        "name": "Cinco",
        # An app on the Home Screen has cookies of its own, so it needs the key again.
        "start_url": f"./?key={key}" if key else "./",
        "display": "fullscreen",
        "orientation": "landscape",
        "background_color": _NIGHT,
        "theme_color": _NIGHT,
        "icons": [
            {"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"},
            {"src": "icon.png", "sizes": "192x192", "type": "image/png"},
        ],
    }
    about = {"name": "cinco", "version": __version__, "key": key is not None}
    png = "image/png", (ASSETS / "common/art/icon.png").read_bytes()
    files = {
        "/icon.svg": ("image/svg+xml", asset("common/art/icon.svg").encode()),
        "/icon.png": png,
        "/favicon.ico": png,
        "/manifest.webmanifest": ("application/manifest+json", compact(manifest).encode()),
        "/about.json": ("application/json", compact(about).encode()),
    }
    return [
        Rule(PathMatches(path), _SmallFile, {"kind": kind, "content": content})
        for path, (kind, content) in files.items()
    ]
