"""What the scripts in `dashboards/` do under `panel serve`, which listens on every interface.

A script cannot choose the server's address, so it shows its page to this machine alone.
"""

import ipaddress
from pkgutil import resolve_name
from typing import Any
from urllib.parse import parse_qs, urlsplit

import panel as pn

from cinco.core.texts import text
from cinco.ui.component import request_language
from cinco.ui.server.addresses import is_private_to_this_machine
from cinco.ui.server.routes import ROUTES

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_FRAMES = ("iframe", "frame", "embed", "object")


def show_route(path: str) -> None:
    """Serve the page that `cinco play` has at `path`, or a refusal to anybody from elsewhere."""
    route = ROUTES[path]
    context: Any = pn.state.curdoc and pn.state.curdoc.session_context
    if context and context.request and not is_from_this_machine(context.request):
        refusal = text("shell", request_language(), "door.script")
        shown = pn.pane.Str(refusal)  # type: ignore[no-untyped-call]
    else:
        shown = resolve_name(route.factory)()
    shown.servable(title=route.title)


def is_from_this_machine(request: Any) -> bool:
    """Return whether a session's request is that of somebody here, who opened the page themselves.

    Not so are those from another device, through a proxy, under a name that another site may have
    pointed here, from inside another site's page, or for a session that somebody else can name.
    """
    headers = {name.lower(): value for name, value in request.headers.items()}
    host = request.host_name.strip("[]").rstrip(".")
    is_framed = headers.get("sec-fetch-dest") in _FRAMES
    return (
        ipaddress.ip_address(request.remote_ip).is_loopback
        and is_private_to_this_machine(host)
        and not any(name in headers for name in _PROXY_HEADERS)
        and not (is_framed and headers.get("sec-fetch-site") != "same-origin")
        and not request.path.endswith("/autoload.js")
        and not any(name.startswith("bokeh-") for name in parse_qs(urlsplit(request.uri).query))
    )
