"""Who is let in: requests for our own address, from our own pages, with the key if there is one."""

import ipaddress
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from tornado.httputil import HTTPHeaders, HTTPServerRequest, split_host_and_port
from tornado.routing import Matcher
from tornado.web import OutputTransform, RequestHandler

from cinco.core.texts import preferred_language, text
from cinco.store.access import same_key

KEY_COOKIE = "cinco-key"
_COOKIE_DAYS = 400  # the longest that browsers keep a cookie
_TOKEN = re.compile(r"[0-9a-f]{32}")
_SESSION_NAMES = ("bokeh-session-id", "bokeh-token")
_PUBLIC = ("/favicon.ico", "/icon.svg", "/icon.png", "/about.json")


@dataclass
class Access(Matcher):
    """Matches the requests that must not reach a page, and says why."""

    names: frozenset[str]  # besides bare addresses, which DNS rebinding cannot forge
    key: str | None

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        reason = self._objection(request)
        return {"target_kwargs": {"reason": reason, "key": self.key}} if reason else None

    def _objection(self, request: HTTPServerRequest) -> str | None:
        if not self._ours(request.host_name.strip("[]").rstrip(".")):
            return "host"
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
            return "origin"
        if request.path.endswith("/autoload.js"):  # Bokeh's way into another site's page
            return "origin"
        # Whoever chose a session's name could join it, and watch.
        if any(name in request.query_arguments for name in _SESSION_NAMES):
            return "session"
        if self.key is None or request.path in _PUBLIC:
            return None
        cookie = request.cookies.get(KEY_COOKIE)
        if same_key(self.key, _offered_key(request)):
            return "welcome"
        return None if cookie and same_key(self.key, cookie.value) else "key"

    def _ours(self, host: str) -> bool:
        if host in self.names:
            return True
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            return address.is_loopback or self.key is not None
        return False


class AccessHandler(RequestHandler):
    """Refuses a request, or trades the key in its address for a cookie."""

    def initialize(self, reason: str, key: str) -> None:
        self._objection, self._key = reason, key

    def prepare(self) -> None:
        if self._objection == "welcome":
            self.set_cookie(
                KEY_COOKIE, self._key, expires_days=_COOKIE_DAYS, httponly=True, samesite="Lax"
            )
            rest = {k: v for k, v in self.request.query_arguments.items() if k != "key"}
            path = "/" + self.request.path.lstrip("/\\")
            self.redirect(f"{path}?{urlencode(rest, doseq=True)}".rstrip("?"))
            return
        language = preferred_language(self.request.headers.get("Accept-Language"))
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text("shell", language, f"door.{self._objection}"))


class ForbidFraming(OutputTransform):
    """No other site may show our pages in a frame, and so lead a player's taps."""

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        headers["Content-Security-Policy"] = "frame-ancestors 'self'"
        return status_code, headers, chunk


def _offered_key(request: HTTPServerRequest) -> str:
    return request.query_arguments.get("key", [b""])[-1].decode(errors="replace")


class IdentityHandler(RequestHandler):
    """Keeps a browser's token in a cookie too, since Safari clears what scripts have stored.

    It is sent the token, or nothing if that is gone, and answers with the one to use.
    """

    def post(self) -> None:
        # A browser's storage is for one port, and its cookies are for all.
        name = f"cinco-browser-{split_host_and_port(self.request.host)[1] or 0}"
        offered = (self.request.body.decode(errors="replace"), self.get_cookie(name) or "")
        token = next(filter(_TOKEN.fullmatch, offered), secrets.token_hex(16))
        self.set_cookie(name, token, expires_days=_COOKIE_DAYS, httponly=True, samesite="Strict")
        self.set_header("Content-Type", "text/plain")
        self.finish(token)
