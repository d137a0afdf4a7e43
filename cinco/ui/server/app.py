"""The server of `cinco play`: the routes' pages, the icons, and who is let in."""

import asyncio
import gc
import logging
import socket
import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any
from urllib.parse import urlencode

import panel as pn
from bokeh.application import Application
from bokeh.application.handlers import Handler
from bokeh.server.server import BaseServer
from panel.io.application import build_applications
from panel.io.server import get_static_routes
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.routing import PathMatches, Rule
from tornado.web import RedirectHandler, RequestHandler
from tornado.websocket import WebSocketClosedError

from cinco import __version__
from cinco.core.checks import choose_by_name
from cinco.core.documents import compact
from cinco.core.texts import LANGUAGE_COOKIE, language_named, preferred_language, render
from cinco.ui.resources import ASSETS, asset
from cinco.ui.server import guests
from cinco.ui.server.access import (
    Access,
    AccessHandler,
    ForbidFraming,
    IdentityHandler,
    through_proxy,
)
from cinco.ui.server.document import dress
from cinco.ui.server.files import FOLDER, FileHandler
from cinco.ui.server.panel_internals import NoDelayTornado, keep_offline, socket_and_document
from cinco.ui.server.protocol import MAX_MESSAGE_BYTES
from cinco.ui.server.routes import ROUTES, THUMB_SHEET, Route
from cinco.ui.server.sharing import REACH
from cinco.ui.server.sockets import BoundedServer, allow_many_sockets

MAX_FRAME_BYTES = 3 * MAX_MESSAGE_BYTES  # a message is quoted again inside Bokeh's frame
_SESSION_TOKEN_SECONDS = 30 * 24 * 3600  # so that a page left open can still reconnect
_COLLECT_AFTER = 10_000, 10, 20  # seldom, since a full pass over a crowd's sessions stops them all
_FREEZE_SECONDS = 3
_SWITCH_SECONDS = 0.001  # a move gives up the GIL at each query, and must get it back quickly
_BACKGROUND_COLOUR = "#170e09"


def serve(
    sockets: list[socket.socket],
    key: str | None = None,
    names: Iterable[str] = (),
    routes: Mapping[str, Route] = ROUTES,
) -> None:
    """Serve the routes on the sockets until Ctrl-C.

    With a `key`, only browsers that show it, or have a guest's pass, are let in. `names` are the
    host names that the server answers to, besides localhost.
    """
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tornado.access").setLevel(logging.ERROR)  # its lines would show the key
    logging.getLogger("bokeh.server.util").setLevel(logging.ERROR)
    # After a reconnection Bokeh sends its own models back.
    warnings.filterwarnings("ignore", "reference already known")
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*_COLLECT_AFTER)
    allow_many_sockets()
    host_names = frozenset(name.lower() for name in ("localhost", *names))
    access = Access(host_names, key, REACH.public)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(sockets, access, routes))


async def _serve(sockets: list[socket.socket], access: Access, routes: Mapping[str, Route]) -> None:
    _start(sockets, access, routes)
    await asyncio.gather(_freeze_imports(), guests.keep_showing_out())


def _start(sockets: list[socket.socket], access: Access, routes: Mapping[str, Route]) -> BaseServer:
    """Start a server on the running event loop, and return it."""
    application = _Proxied(
        {path: _application(route) for path, route in routes.items()},
        extra_websocket_origins=["*"],  # `access` has already matched Origin with Host
        extra_patterns=get_static_routes({}),  # type: ignore[no-untyped-call]
        websocket_max_message_size_bytes=MAX_FRAME_BYTES,
        session_token_expiration=_SESSION_TOKEN_SECONDS,
        include_headers=["Accept-Language"],
        include_cookies=[LANGUAGE_COOKIE],
        use_index=False,
        compress_response=True,
    )
    application.access = access
    # These go in front of Bokeh's rules, and the check of access in front of all.
    application.default_router.rules[:0] = [
        Rule(access, AccessHandler),
        Rule(PathMatches(f"{FOLDER}.*"), FileHandler),
        # A page's addresses are relative, so its own must not end in a slash.
        Rule(PathMatches(r"/(\w+)/"), RedirectHandler, {"url": "../{0}", "permanent": False}),
        Rule(PathMatches("/identity"), IdentityHandler),
        Rule(PathMatches("/thumb"), _ThumbSheet),
        Rule(PathMatches("/manifest.webmanifest"), _Manifest, {"access": access}),
        *_small_files(access.key),
    ]
    application.add_transform(ForbidFraming)
    http = BoundedServer(application, max_body_size=MAX_MESSAGE_BYTES)
    http.add_sockets(sockets)
    asyncio.get_running_loop().set_exception_handler(_report_unless_a_tab_left)
    server = BaseServer(IOLoop.current(), application, http)
    server.start()
    return server


class _Proxied(NoDelayTornado):
    """The application, which undoes what a reverse proxy did to a request before routing it."""

    access: Access

    def new_connection(self, *arguments: Any) -> Any:
        """Open a connection, and note the pass on which it was let in if it is a guest's.

        The pass is taken from the socket's own request, since a browser can rewrite a session's.
        """
        handler, document = socket_and_document(arguments)
        if guest := self.access.pass_of(handler.request):
            guests.note_arrival(guest, handler, document)
        return super().new_connection(*arguments)

    def find_handler(self, request: HTTPServerRequest, **options: Any) -> Any:
        """Route the request as if it had come straight from its visitor."""
        if REACH.public:
            through_proxy(request, REACH.public)
        return super().find_handler(request, **options)


def _report_unless_a_tab_left(loop: asyncio.AbstractEventLoop, trouble: dict[str, Any]) -> None:
    """Report an error of the event loop, unless it is a write to a tab that has closed.

    Nothing awaits the writes to a socket, so each of those would print a traceback.
    """
    if not isinstance(trouble.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(trouble)


async def _freeze_imports() -> None:
    """Keep hiding from the garbage collector what new imports leave behind. It never returns.

    Panel runs the collector as sessions end, and every player would wait while it walked all of
    Panel, numba and pandas.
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
        self._factory = factory
        self._imported = False

    async def on_session_created(self, session_context: object) -> None:
        """Import the page's module, if this is its first session."""
        if not self._imported:
            await asyncio.to_thread(resolve_name, self._factory)
            self._imported = True

    def modify_document(self, doc: object) -> None:
        """Leave the document alone: Bokeh requires this method of every handler."""


def _application(route: Route) -> Application:
    """Return the Bokeh application that builds the route's page for each visitor."""

    def page() -> Any:
        """Return a new visitor's page, in Cinco's document unless it has its own."""
        keep_offline()
        build_page = resolve_name(route.factory)
        shown = build_page()
        if pn.state.curdoc and not isinstance(shown, pn.template.base.BaseTemplate):
            dress(pn.state.curdoc, shown)
        return shown

    application = build_applications(page, title=route.title)["/"]
    application.add(_Importer(route.factory))
    return application


class _ThumbSheet(RequestHandler):
    """Serves the rules of thumb, to print, as in `/thumb?lang=es&call=at_once`."""

    def get(self) -> None:
        """Answer with the sheet, or with a 400 for an unknown language or call rule."""
        from cinco.game.rules import CallRule

        language = preferred_language(self.request.headers.get("Accept-Language"))
        try:
            language = language_named(self.get_argument("lang", language))
            call = choose_by_name(
                "call rule", self.get_argument("call", CallRule.OWN_TURN), CallRule
            )
            thumb_html = resolve_name(THUMB_SHEET)
            self.write(thumb_html(language, call, sheet=True))
        except ValueError as error:
            self.set_status(400)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(render(error, language))


class _SmallFile(RequestHandler):
    """Serves one file from memory."""

    def initialize(self, kind: str, content: bytes) -> None:
        """Take the file's media type and its bytes."""
        self.set_header("Content-Type", kind)
        self._content = content

    def get(self) -> None:
        """Answer with the file's bytes."""
        self.write(self._content)

    head = get


class _Manifest(RequestHandler):
    """Serves the web app manifest, which differs with who asks."""

    def initialize(self, access: Access) -> None:
        """Take the rule that has let the request in."""
        self._access = access

    def get(self) -> None:
        """Answer with the web app's manifest, which carries the visitor's key or pass."""
        # An app on the Home Screen has cookies of its own, so it needs its key or pass again.
        query = urlencode(self._access.credentials_of(self.request))
        manifest = {
            "name": "Cinco",
            "start_url": f"./?{query}".rstrip("?"),
            "display": "fullscreen",
            "orientation": "landscape",
            "background_color": _BACKGROUND_COLOUR,
            "theme_color": _BACKGROUND_COLOUR,
            "icons": [
                {"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"},
                {"src": "icon.png", "sizes": "192x192", "type": "image/png"},
            ],
        }
        self.set_header("Content-Type", "application/manifest+json")
        self.set_header("Cache-Control", "private, no-cache")
        self.write(compact(manifest))


def _small_files(key: str | None) -> list[Rule]:
    """Return the rules that serve the icons and about.json."""
    about = {"name": "cinco", "version": __version__, "key": key is not None}
    png = "image/png", (ASSETS / "common/art/icon.png").read_bytes()
    files = {
        "/icon.svg": ("image/svg+xml", asset("common/art/icon.svg").encode()),
        "/icon.png": png,
        "/favicon.ico": png,
        "/about.json": ("application/json", compact(about).encode()),
    }
    return [
        Rule(PathMatches(path), _SmallFile, {"kind": kind, "content": content})
        for path, (kind, content) in files.items()
    ]
