"""The passes of those who come without the key: how one is earned, checked and ended.

An invitation or a class's code gives a pass for the doorstep. Sitting down, or joining, adds one
for that match or class. How long each holds is in `cinco.store.passes`.
"""

import asyncio
import hashlib
import hmac
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bokeh.document import Document
from tornado.websocket import WebSocketHandler

from cinco.core.errors import InputError
from cinco.store import StoreError, open_store
from cinco.store.invitations import BY_GUEST
from cinco.store.passes import Reason
from cinco.ui.server import limits
from cinco.ui.server.routes import ROUTES

CLASS_PAGE = "/class"
_SHOW_OUT_SECONDS = 20  # a tab in sight has left by then, at its own next beat

_passes_by_socket: WeakKeyDictionary[WebSocketHandler, "GuestPass"] = WeakKeyDictionary()
_passes_by_document: WeakKeyDictionary[Document, "GuestPass"] = WeakKeyDictionary()


class GuestPass(NamedTuple):
    """A browser's pass, as it is shown for one path of the server."""

    token: str  # from its cookie, and empty if it has none
    key: str  # the server's, so that changing it ends every pass
    path: str

    def holds(self) -> bool:
        """Return whether the pass opens its path. A class's code opens no page but the class's."""
        reasons = open_store().passes.reasons(self._hash()) if self.token else set()
        if reasons == {"class"}:
            page = self.path.removesuffix("/ws").rstrip("/") or "/"
            return page == CLASS_PAGE or page not in ROUTES
        return bool(reasons)

    def grant(self, reason: Reason, subject: object) -> None:
        """Make the pass hold for one more thing."""
        open_store().passes.grant(self._hash(), reason, subject)

    def last_reason(self) -> Reason | None:
        """Return what the pass was last given for, or None if it is none of ours."""
        return open_store().passes.last_reason(self._hash()) if self.token else None

    def _hash(self) -> str:
        token = self.token.encode(errors="replace")
        return hmac.new(self.key.encode(), token, hashlib.sha256).hexdigest()


class TurnedAway(Exception):
    """A visitor has earned no pass. `explanation` is the key of the text that says why, if any."""

    def __init__(self, explanation: str | None) -> None:
        super().__init__(explanation)
        self.explanation = explanation


def admit_by_code(guest: GuestPass, code: str, address: str) -> None:
    """Grant a pass for the doorstep of a class, given its code or a pupil's return code.

    A code is short, so guesses from one `address` are rationed. A wrong one raises TurnedAway.
    """
    _spend("classes", address)
    classes = open_store().classes
    pupil = classes.returning_with(code)
    group = classes.attended_by(pupil.owner) if pupil else classes.named(code)
    if group is None:
        raise TurnedAway("door.unknown_code")
    guest.grant("class", group.code)


def admit_by_invitation(guest: GuestPass, token: str, address: str, browser: str) -> None:
    """Grant a pass for an open invitation, or raise TurnedAway.

    One that was taken up admits only a `browser`, given by its token, that has a seat at the match.
    """
    store = open_store()
    invitation = store.invitations.named(token)
    if invitation is None:
        raise TurnedAway("door.ended.invitation")
    if invitation.setup.get(BY_GUEST):
        raise TurnedAway("door.by_guest")
    _spend("invitations", address)
    if invitation.match is None:
        guest.grant("invitation", invitation.token)
        return
    owner = store.owners.find_by_browser(browser)
    if not (owner and store.matches.is_seated(owner, invitation.match)):
        raise TurnedAway("door.full")
    guest.grant("match", invitation.match)
    if not guest.holds():
        raise TurnedAway("door.ended.match")


def _spend(kind: str, address: str) -> None:
    try:
        limits.spend(kind, address)
    except InputError:
        raise TurnedAway("door.too_many") from None


def note_arrival(guest: GuestPass, socket: WebSocketHandler, document: Document) -> None:
    """Remember the pass on which a socket was opened to a session's document."""
    _passes_by_socket[socket] = guest
    _passes_by_document[document] = guest


def pass_in(document: Document | None) -> GuestPass | None:
    """Return the pass of the guest who has a session's document open, or None if no guest has."""
    return None if document is None else _passes_by_document.get(document)


async def keep_showing_out() -> None:
    """Keep closing the sockets whose passes have ended, whatever their page. It never returns."""
    while True:
        await asyncio.sleep(_SHOW_OUT_SECONDS)
        for socket, guest in list(_passes_by_socket.items()):
            with suppress(StoreError):
                if not guest.holds():
                    socket.close()
            await asyncio.sleep(0)  # so that players do not wait for the whole round
