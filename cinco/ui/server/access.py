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
    """A Tornado rule that matches the requests which must not go straight to a page."""

    names: frozenset[str]  # besides bare addresses, which DNS rebinding cannot forge
    key: str | None
    public: str | None = None  # the address at which a reverse proxy serves it

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        """Return the arguments for an `AccessHandler`, or None to let the request through."""
        reason = self._reason_to_stop(request)
        return {"target_kwargs": {"reason": reason, "key": self.key}} if reason else None

    def _reason_to_stop(self, request: HTTPServerRequest) -> str | None:
        """Return why the request stops here, or None if it does not.

        "host", "origin", "session" and "key" are refusals. "welcome" (it has the key) and
        "invited" (it has an invitation or a class's code) stop it only to give it the cookie.
        """
        public = urlsplit(self.public or "")
        host = request.host_name.strip("[]").rstrip(".")
        if not (self._is_our_host(host) or host == public.hostname):
            return "host"
        origin = request.headers.get("Origin")
        our_origins = (request.host.lower(), public.netloc or None)
        if origin is not None and origin.partition("://")[2].lower() not in our_origins:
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

    def _is_our_host(self, host: str) -> bool:
        """Accept one of `names`, a loopback address, or any bare address if a key guards us."""
        if host in self.names:
            return True
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            return address.is_loopback or self.key is not None
        return False


class AccessHandler(RequestHandler):
    """Refuses a request, or trades the key or the invitation in its address for a cookie."""

    def initialize(self, reason: str, key: str) -> None:
        """Take the reason for which `Access` stopped the request, and the server's key."""
        self._stopped_for = reason
        self._key = key

    def prepare(self) -> None:
        """Answer the request, whatever its method."""
        if self._stopped_for in ("welcome", "invited"):
            self._let_in()
        elif self._stopped_for == "key":
            self._ask_for_key()
        else:
            self._refuse(f"door.{self._stopped_for}")

    @property
    def _language(self) -> str:
        return preferred_language(self.request.headers.get("Accept-Language"))

    def _ask_for_key(self) -> None:
        door = template("ui/assets/common/connection/door.html")
        self.set_status(403)
        self.finish(door.render(language=self._language, texts=catalogue("shell", self._language)))

    def _refuse(self, text_key: str) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text("shell", self._language, text_key))

    def _let_in(self) -> None:
        """Give the browser the key as a cookie, and send it back to its page without the key."""
        _keep_cookie(self, KEY_COOKIE, self._key, "Lax")
        query = dict(self.request.query_arguments)
        query.pop("key", None)
        if self._stopped_for == "invited":
            if _SENT_BACK in query:  # and still without the cookie
                self._refuse("door.cookies")
                return
            query[_SENT_BACK] = [b"1"]
        # The way back is relative, since a proxy may serve the page under a longer path.
        page = self.request.path.replace("\\", "/").rpartition("/")[2]
        self.redirect(f"./{page}?{urlencode(query, doseq=True)}".rstrip("?"))


def _keep_cookie(handler: RequestHandler, name: str, value: str, same_site: str) -> None:
    """Set a lasting cookie that scripts cannot read.

    It has no path, so a browser keeps it for the page's folder: a proxy's prefix, or all.
    """
    secure = handler.request.protocol == "https"
    handler.set_cookie(
        name,
        value,
        path="",
        expires_days=_COOKIE_DAYS,
        httponly=True,
        samesite=same_site,
        secure=secure,
    )


def _is_invited(request: HTTPServerRequest) -> bool:
    """Return whether the address has a real invitation or class's code.

    A class's code is short, so guesses at one are rationed.
    """
    invitation = _argument(request, "invite")
    code = _argument(request, "code")
    try:
        if code:
            limits.spend("classes", str(request.remote_ip))
            return open_store().classes.named(code) is not None
        return bool(invitation and open_store().invitations.named(invitation))
    except (StoreError, InputError):
        return False


def through_proxy(request: HTTPServerRequest, public: str) -> None:
    """Change a request from the proxy at `public` to read as if it had come straight here.

    It loses the proxy's path prefix, if it still has it, and takes the visitor's own address.
    """
    prefix = urlsplit(public).path.rstrip("/")
    if prefix and request.path.startswith(f"{prefix}/"):
        request.path = request.path[len(prefix) :]
        request.uri = (request.uri or "")[len(prefix) :]
    with suppress(ValueError):
        # Only the last entry is the proxy's own word, and only a proxy nearby is believed.
        visitor = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        if ipaddress.ip_address(str(request.remote_ip)).is_private:
            request.remote_ip = str(ipaddress.ip_address(visitor))
            request.protocol = urlsplit(public).scheme


class ForbidFraming(OutputTransform):
    """Keeps other sites from showing our pages in a frame, and so leading a player's taps."""

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        """Add the header that forbids framing to a response."""
        headers["Content-Security-Policy"] = "frame-ancestors 'self'"
        return status_code, headers, chunk


def _argument(request: HTTPServerRequest, name: str) -> str:
    """Return the last value of a query argument, or an empty string if there is none."""
    return request.query_arguments.get(name, [b""])[-1].decode(errors="replace")


class IdentityHandler(RequestHandler):
    """Keeps a browser's token in a cookie too, since Safari clears what scripts have stored."""

    def post(self) -> None:
        """Answer with the token to use: the one in the body, or the cookie's, or else a new one."""
        # A browser's storage is for one port, and its cookies are for all.
        _, port = split_host_and_port(self.request.host)
        name = f"cinco-browser-{port or 0}"
        offered = (self.request.body.decode(errors="replace"), self.get_cookie(name) or "")
        token = next(filter(_TOKEN.fullmatch, offered), secrets.token_hex(16))
        _keep_cookie(self, name, token, "Strict")
        self.set_header("Content-Type", "text/plain")
        self.finish(token)
