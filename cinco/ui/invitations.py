"""The part of a page that makes an invitation, shows it to whoever opens it, and seats them.

Opening the link changes nothing, since chat apps and mail scanners open links too. The other end
is assets/common/friends/invitation.js for the host, and offer.js for the guest.
"""

import zlib
from collections.abc import Callable
from typing import Any, Protocol

from cinco.core.documents import Json, compact
from cinco.core.errors import InputError
from cinco.store import Saved, Seat, open_store
from cinco.store.invitations import BY_GUEST, Invitation
from cinco.ui.page import Body, Name, Page, handler

LAST_NAME = "name"  # the key, in an owner, of the name that they last gave

# Saves a new game between two seats, with each one's wish for hints.
AddMatch = Callable[[Any, tuple[Seat, ...], tuple[bool, bool]], Saved]


class _Invite(Body):
    here: str
    setup: Json
    name: Name = ""
    hints: bool = False


class _Token(Body):
    token: str


class _Sitting(_Token):
    terms: int  # of the offer that the guest was shown
    name: Name = ""


class GameOnOffer(Protocol):
    """What `Invitations` needs to know of a game."""

    def check_setup(self, setup: Json) -> Json:
        """Return the browser's choice of game as an invitation keeps it, or raise a ValueError."""

    def new_game(self, setup: Json) -> Any:
        """Return a new game between two people, from what `check_setup` gave."""


class Invitations:
    """The messages of a host and of a guest, until both sit at their match.

    Args:
        page: The page that holds this part.
        game: The game that they are to play.
        route: The page's path without its slash, for the links.
        add_match: Saves their match.
        sit_at: Makes the match with an id the page's open one.
    """

    def __init__(
        self,
        page: Page,
        game: GameOnOffer,
        route: str,
        add_match: AddMatch,
        sit_at: Callable[[str], object],
    ) -> None:
        self._page = page
        self._game = game
        self._route = route
        self._add_match = add_match
        self._sit_at = sit_at
        self._token: str | None = None  # from the tab's address, until it is answered

    def reopen(self, query: Json) -> None:
        """Note the invitation in the tab's address. One who has sat down is seated again."""
        self._token = query.get("invite")
        invitation = self._find(self._token)
        if invitation:
            self._return_to(invitation)

    def set_aside(self) -> None:
        """Stop offering the invitation in the tab's address."""
        self._token = None

    def offer(self) -> Json | None:
        """Return who invites the tab and to what, or None if it has no seat to take."""
        invitation = self._find(self._token)
        if invitation is None or self._objection_to(invitation):
            return None
        return {
            "token": invitation.token,
            "host": invitation.setup["name"],
            "setup": invitation.setup["setup"],
            "hints": invitation.setup["hints"],
            "terms": _terms_of(invitation),
            "name": self._page.owner.get(LAST_NAME, ""),
        }

    def state(self) -> Json:
        """Return the `offer` for the lobby's state, or this once why the tab is `turned_away`."""
        if self._token is None:
            return {}
        if offer := self.offer():
            return {"offer": offer}
        objection = self._objection_to(self._find(self._token))
        self._token = None
        return {"turned_away": objection}

    @handler
    def invite(self, body: _Invite) -> Json:
        """Make this owner's invitation, or change what it is to, and return its link and token."""
        from cinco.ui.server.sharing import shared_link

        page = self._page
        owner = page.owner
        invitations = open_store().invitations
        if invitations.open_of(owner, page.game) is None:
            page.spend("invitations")
        setup = self._game.check_setup(body.setup)
        by_guest = page.connection.guest_pass is not None
        offer = {"setup": setup, "name": body.name, "hints": body.hints, BY_GUEST: by_guest}
        token = invitations.offer(owner, page.game, offer)
        owner.set(LAST_NAME, body.name)
        link = shared_link(body.here, self._route, invite=token)
        return link | {"token": token, BY_GUEST: by_guest}

    @handler
    def await_guest(self, body: _Token) -> Json:
        """Seat the host if their invitation is taken up, and return whether it is `pending`."""
        invitation = self._find(body.token)
        if invitation is None or invitation.owner != self._page.owner.id:
            raise InputError("friends.unknown")
        self._return_to(invitation)
        return {"pending": invitation.match is None}

    @handler
    def withdraw(self, body: Json) -> None:
        """Withdraw this owner's open invitation to this game."""
        open_store().invitations.withdraw(self._page.owner, self._page.game)

    @handler
    def decline(self, body: Json) -> None:
        """Leave the invitation in the tab's address untaken."""
        self.set_aside()
        self._page.refresh()

    @handler(warm=True)
    def sit(self, body: _Sitting) -> None:
        """Take the other seat of an invitation («Sentarme»), if its terms are still those shown."""
        invitation = self._find(body.token)
        if invitation and self._return_to(invitation):
            return
        objection = self._objection_to(invitation)
        if invitation is None or objection:
            raise InputError(f"friends.{objection}")
        if body.terms != _terms_of(invitation):
            self._page.refresh()  # the offer is shown anew
            return

        store = open_store()
        owner = self._page.owner
        offer = invitation.setup
        seats = (Seat(invitation.owner, offer["name"]), Seat(owner.id, body.name))
        game = self._game.new_game(offer["setup"])
        saved = self._add_match(game, seats, (offer["hints"], False))
        store.invitations.take_up(invitation.token, saved.id)
        store.summonses.send(invitation.owner, saved.id, "guest")
        owner.set(LAST_NAME, body.name)
        guest_pass = self._page.connection.guest_pass
        if guest_pass and not offer.get(BY_GUEST):
            guest_pass.grant("match", saved.id)
        self._sit_at(saved.id)

    def _find(self, token: str | None) -> Invitation | None:
        """Return the invitation to this page's game that has a token, or None."""
        invitation = open_store().invitations.named(token) if token else None
        return invitation if invitation and invitation.game == self._page.game else None

    def _objection_to(self, invitation: Invitation | None) -> str | None:
        """Return "unknown", "full" or "own" if the owner cannot take it, or else None."""
        if invitation is None:
            return "unknown"
        if invitation.match:
            return "full"
        return "own" if invitation.owner == self._page.owner.id else None

    def _return_to(self, invitation: Invitation) -> bool:
        """Open an invitation's match if the owner has a seat there, and say whether so."""
        page = self._page
        if not (invitation.match and open_store().matches.is_seated(page.owner, invitation.match)):
            return False
        page.wait_for(type(page).warm_up)
        self.set_aside()
        self._sit_at(invitation.match)
        return True


def _terms_of(invitation: Invitation) -> int:
    """Return a number that changes whenever the host changes what is to be played."""
    return zlib.crc32(compact(invitation.setup["setup"]).encode())
