"""Who is let in: requests for our own address, from our own pages, with the key if there is one."""

import ipaddress
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from tornado.httputil import HTTPHeaders, HTTPServerRequest, split_host_and_port
from tornado.routing import Matcher
from tornado.web import OutputTransform, RequestHandler

from cinco.core.errors import InputError
from cinco.core.templates import template
from cinco.core.texts import catalogue, preferred_language, text
from cinco.store import StoreError, open_store
from cinco.store.access import same_key
from cinco.ui.server import limits

KEY_COOKIE = "cinco-key"
_COOKIE_DAYS = 400  # the longest that browsers keep a cookie
_TOKEN = re.compile(r"[0-9a-f]{32}")
_SENT_BACK = "in"  # in the address of one who has been given the cookie
_SESSION_NAMES = ("bokeh-session-id", "bokeh-token")
_PUBLIC = ("/favicon.ico", "/icon.svg", "/icon.png", "/about.json")


@dataclass
class Access(Matcher):
    """Matches the requests that must not reach a page, and says why."""

    names: frozenset[str]  # besides bare addresses, which DNS rebinding cannot forge
    key: str | None
    public: str | None = None  # the address at which a reverse proxy serves it

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        reason = self._objection(request)
        return {"target_kwargs": {"reason": reason, "key": self.key}} if reason else None

    def _objection(self, request: HTTPServerRequest) -> str | None:
        public, host = urlsplit(self.public or ""), request.host_name.strip("[]").rstrip(".")
        if not (self._ours(host) or host == public.hostname):
            return "host"
        origin = request.headers.get("Origin")
        ours = request.host.lower(), public.netloc or None
        if origin is not None and origin.partition("://")[2].lower() not in ours:
            return "origin"
        if request.path.endswith("/autoload.js"):  # Bokeh's way into another site's page
            return "origin"
        # Whoever chose a session's name could join it, and watch.
        if any(name in request.query_arguments for name in _SESSION_NAMES):
            return "session"
        if self.key is None or request.path in _PUBLIC:
            return None
        cookie = request.cookies.get(KEY_COOKIE)
        if same_key(self.key, _argument(request, "key")):
            return "welcome"
        if cookie and same_key(self.key, cookie.value):
            return None
        return "invited" if _is_invited(request) else "key"

    def _ours(self, host: str) -> bool:
        if host in self.names:
            return True
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            return address.is_loopback or self.key is not None
        return False


class AccessHandler(RequestHandler):
    """Refuses a request, or trades the key or the invitation in its address for a cookie."""

    def initialize(self, reason: str, key: str) -> None:
        self._objection, self._key = reason, key

    def prepare(self) -> None:
        if self._objection in ("welcome", "invited"):
            self._let_in()
            return
        language = preferred_language(self.request.headers.get("Accept-Language"))
        self.set_status(403)
        if self._objection == "key":
            door = template("ui/assets/common/connection/door.html")
            self.finish(door.render(language=language, texts=catalogue("shell", language)))
            return
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text("shell", language, f"door.{self._objection}"))

    def _let_in(self) -> None:
        """The way back is relative, since a proxy may serve the page under a longer path."""
        _keep_cookie(self, KEY_COOKIE, self._key, "Lax")
        query = {k: v for k, v in self.request.query_arguments.items() if k != "key"}
        if self._objection == "invited":
            if _SENT_BACK in query:  # and still without the cookie
                self.set_status(403)
                self.set_header("Content-Type", "text/plain; charset=utf-8")
                language = preferred_language(self.request.headers.get("Accept-Language"))
                self.finish(text("shell", language, "door.cookies"))
                return
            query[_SENT_BACK] = [b"1"]
        page = self.request.path.replace("\\", "/").rpartition("/")[2]
        self.redirect(f"./{page}?{urlencode(query, doseq=True)}".rstrip("?"))


def _keep_cookie(handler: RequestHandler, name: str, value: str, sites: str) -> None:
    """With no path, a browser keeps it for the folder of the page: a proxy's prefix, or all."""
    secure = handler.request.protocol == "https"
    handler.set_cookie(
        name,
        value,
        path="",
        expires_days=_COOKIE_DAYS,
        httponly=True,
        samesite=sites,
        secure=secure,
    )


def _is_invited(request: HTTPServerRequest) -> bool:
    """Whether its address has an invitation, or a class's code. Guesses are rationed."""
    invitation, code = (_argument(request, name) for name in ("invite", "code"))
    try:
        if code:
            limits.spend("classes", str(request.remote_ip))
            return open_store().classes.named(code) is not None
        return bool(invitation and open_store().invitations.named(invitation))
    except (StoreError, InputError):
        return False


def through_proxy(request: HTTPServerRequest, public: str) -> None:
    """Makes a request read as if it had come straight here, whether or not its prefix was cut."""
    prefix = urlsplit(public).path.rstrip("/")
    if prefix and request.path.startswith(f"{prefix}/"):
        request.path, request.uri = request.path[len(prefix) :], (request.uri or "")[len(prefix) :]
    with suppress(ValueError):
        # Only the last entry is the proxy's own word, and only a proxy nearby is believed.
        visitor = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        if ipaddress.ip_address(str(request.remote_ip)).is_private:
            request.remote_ip = str(ipaddress.ip_address(visitor))
            request.protocol = urlsplit(public).scheme


class ForbidFraming(OutputTransform):
    """No other site may show our pages in a frame, and so lead a player's taps."""

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        headers["Content-Security-Policy"] = "frame-ancestors 'self'"
        return status_code, headers, chunk


def _argument(request: HTTPServerRequest, name: str) -> str:
    return request.query_arguments.get(name, [b""])[-1].decode(errors="replace")


class IdentityHandler(RequestHandler):
    """Keeps a browser's token in a cookie too, since Safari clears what scripts have stored.

    It is sent the token, or nothing if that is gone, and answers with the one to use.
    """

    def post(self) -> None:
        # A browser's storage is for one port, and its cookies are for all.
        name = f"cinco-browser-{split_host_and_port(self.request.host)[1] or 0}"
        offered = (self.request.body.decode(errors="replace"), self.get_cookie(name) or "")
        token = next(filter(_TOKEN.fullmatch, offered), secrets.token_hex(16))
        _keep_cookie(self, name, token, "Strict")
        self.set_header("Content-Type", "text/plain")
        self.finish(token)
