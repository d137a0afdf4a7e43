"""Who is let in: requests for our own address, from our own pages, with the key if there is one.

A guest never gets the key. An invitation or a class's code is traded for a pass: see `guests.py`.
"""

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

from cinco.core.templates import template
from cinco.core.texts import catalogue, preferred_language, text
from cinco.store import StoreError
from cinco.store.access import same_key
from cinco.ui.server.files import FOLDER
from cinco.ui.server.guests import (
    CLASS_PAGE,
    GuestPass,
    TurnedAway,
    admit_by_code,
    admit_by_invitation,
)

KEY_COOKIE = "cinco-key"
PASS_COOKIE = "cinco-pass"
_COOKIE_DAYS = 400  # the longest that browsers keep a cookie
_TOKEN = re.compile(r"[0-9a-f]{32}")
_TOKEN_BYTES = 16
_SENT_BACK = "in"  # in the address of one who has been given the cookie
_SESSION_NAMES = ("bokeh-session-id", "bokeh-token")
_PUBLIC = ("/favicon.ico", "/icon.svg", "/icon.png", "/about.json")
_LONGEST_CODE_SHOWN = 40


@dataclass
class Access(Matcher):
    """A Tornado rule that matches the requests which must not go straight to a page."""

    names: frozenset[str]  # besides bare addresses, which DNS rebinding cannot forge
    key: str | None
    public: str | None = None  # the address at which a reverse proxy serves it

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        """Return the arguments for an `AccessHandler`, or None to let the request through."""
        reason = self.reason_to_stop(request)
        return {"target_kwargs": {"reason": reason, "key": self.key}} if reason else None

    def pass_of(self, request: HTTPServerRequest) -> GuestPass | None:
        """Return the pass that a request shows, good or not, or None if it needs none."""
        if self.key is None or same_key(self.key, _cookie(request, KEY_COOKIE)):
            return None
        return GuestPass(_cookie(request, PASS_COOKIE), self.key, request.path)

    def credentials_of(self, request: HTTPServerRequest) -> dict[str, str]:
        """Return the query that lets another set of cookies in, just as far as this request is."""
        if guest := self.pass_of(request):
            return {"pass": guest.token}
        return {"key": self.key} if self.key else {}

    def reason_to_stop(self, request: HTTPServerRequest) -> str | None:
        """Return why the request stops here, or None if it does not.

        "host", "origin", "session" and "store" are refusals. "welcome" has the key in its address,
        and stops only for the cookie. "key" has neither that nor a pass, but may yet be a guest.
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
        if self.key is None or request.path in _PUBLIC or request.path.startswith(FOLDER):
            return None
        if same_key(self.key, _argument(request, "key")):
            return "welcome"
        guest = self.pass_of(request)
        try:
            is_in = guest is None or guest.holds()
        except StoreError:
            return "store"
        # A pass must not stay in an address, which people copy.
        return None if is_in and "pass" not in request.query_arguments else "key"

    def _is_our_host(self, host: str) -> bool:
        """Accept one of `names`, a loopback address, or any bare address if a key guards us."""
        if host in self.names:
            return True
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            return address.is_loopback or self.key is not None
        return False


class AccessHandler(RequestHandler):
    """Refuses a request, or trades the key, invitation or code in its address for a cookie."""

    def initialize(self, reason: str, key: str) -> None:
        """Take the reason for which `Access` stopped the request, and the server's key."""
        self._stopped_for = reason
        self._key = key

    def prepare(self) -> None:
        """Answer the request, whatever its method."""
        if self._stopped_for == "welcome":
            _keep_cookie(self, KEY_COOKIE, self._key)
            self._send_back(self.request.path, {})
        elif self._stopped_for == "key":
            self._receive_guest()
        else:
            self._refuse(f"door.{self._stopped_for}")

    @property
    def _language(self) -> str:
        return preferred_language(self.request.headers.get("Accept-Language"))

    def _receive_guest(self) -> None:
        """Give a pass to a browser whose address earns one, or else tell it why it has none."""
        request = self.request
        try:
            guest = self._issue_pass()
        except TurnedAway as refusal:
            self._show_door(refusal.explanation)
        except StoreError:
            self._refuse("door.store")
        else:
            _keep_cookie(self, PASS_COOKIE, guest.token)
            page = CLASS_PAGE if _argument(request, "code") else request.path
            self._send_back(page, {_SENT_BACK: "1"})

    def _issue_pass(self) -> GuestPass:
        """Return a pass for what the address names, or raise TurnedAway.

        A browser that has had a pass of ours keeps it, with one more reason.
        """
        request = self.request
        earlier = GuestPass(_cookie(request, PASS_COOKIE), self._key, request.path)
        if _SENT_BACK in request.query_arguments and not earlier.token:
            raise TurnedAway("door.cookies")
        from_home_screen = earlier._replace(token=_argument(request, "pass"))
        for guest in (earlier, from_home_screen):
            if guest.holds():
                return guest
        ended = earlier.last_reason()
        guest = earlier if ended else earlier._replace(token=secrets.token_hex(_TOKEN_BYTES))
        address = str(request.remote_ip)
        if code := _argument(request, "code"):
            admit_by_code(guest, code, address)
        elif invitation := _argument(request, "invite"):
            browser = _cookie(request, _identity_cookie(request))
            admit_by_invitation(guest, invitation, address, browser)
        else:
            raise TurnedAway(f"door.ended.{ended}" if ended else None)
        return guest

    def _show_door(self, explanation: str | None) -> None:
        """Answer with the page that asks for the key or a class's code, under an explanation."""
        door = template("ui/assets/common/connection/door.html")
        texts = catalogue("shell", self._language)
        typed = _argument(self.request, "code")[:_LONGEST_CODE_SHOWN]
        self.set_status(403)
        self.finish(door.render(language=self._language, texts=texts, why=explanation, typed=typed))

    def _refuse(self, text_key: str) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text("shell", self._language, text_key))

    def _send_back(self, path: str, more: dict[str, Any]) -> None:
        """Redirect to a page with the same query and `more`, less any key or pass."""
        query = self.request.query_arguments | more
        query.pop("key", None)
        query.pop("pass", None)
        # The way back is relative, since a proxy may serve the page under a longer path.
        page = path.replace("\\", "/").rpartition("/")[2]
        self.redirect(f"./{page}?{urlencode(query, doseq=True)}".rstrip("?"))


def _keep_cookie(handler: RequestHandler, name: str, value: str) -> None:
    """Set a lasting cookie that scripts cannot read, and that comes along with a link.

    It has no path, so a browser keeps it for the page's folder: a proxy's prefix, or all.
    """
    secure = handler.request.protocol == "https"
    handler.set_cookie(
        name,
        value,
        path="",
        expires_days=_COOKIE_DAYS,
        httponly=True,
        samesite="Lax",
        secure=secure,
    )


def _cookie(request: HTTPServerRequest, name: str) -> str:
    """Return the value of a request's cookie, or an empty string if it has none."""
    cookie = request.cookies.get(name)
    return cookie.value if cookie else ""


def _identity_cookie(request: HTTPServerRequest) -> str:
    """Return the name of the cookie with a browser's token.

    It has the port in it, since a browser's storage is for one port and its cookies are for all.
    """
    _, port = split_host_and_port(request.host)
    return f"cinco-browser-{port or 0}"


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
        name = _identity_cookie(self.request)
        offered = (self.request.body.decode(errors="replace"), self.get_cookie(name) or "")
        token = next(filter(_TOKEN.fullmatch, offered), secrets.token_hex(_TOKEN_BYTES))
        _keep_cookie(self, name, token)
        self.set_header("Content-Type", "text/plain")
        self.finish(token)
