"""The part of a page that seats two people, in either game: by invitation, or at one device.

Each tab is shown its own seat alone. What needs both people's consent, such as hints or a rematch,
is a wish that each seat keeps beside the match. The other end is assets/common/friends/.
"""

from collections.abc import Callable
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator, Field

from cinco.core.checks import display_name
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.store import Saved, Seat, open_store, seat_key
from cinco.ui.page import Body, Page, handler
from cinco.ui.saves import MatchId, Saves
from cinco.ui.server.presence import PRESENCE

Name = Annotated[str, AfterValidator(display_name)]
_LAST_NAME = "name"  # the key, in an owner, of the name that they last gave
_REMATCH = "rematch.id"  # the key, in a match, of its rematch


class _Invite(Body):
    here: str
    setup: Json
    name: Name = ""
    hints: bool = False


class _Token(Body):
    token: str


class _Together(Body):
    setup: Json
    names: list[Name] = Field(min_length=2, max_length=2)
    hints: bool = False


class _Named(MatchId):
    name: Name


class _Wish(MatchId):
    wanted: bool


class _Seated(MatchId):
    seat: int


class GameForTwo(Protocol):
    """What `Friends` needs to know of a game."""

    def check_setup(self, setup: Json) -> Json:
        """Return the browser's choice of game as an invitation keeps it, or raise a ValueError."""

    def new_game(self, setup: Json) -> Any:
        """Return a new game between two people, from what `check_setup` gave."""

    def begin(self, saved: Saved) -> None:
        """Do whatever a new match needs once it is saved."""

    def rematch_of(self, game: Any) -> Any:
        """Return a new game with the setup of a finished one."""

    def seat_to_move(self, game: Any) -> int | None:
        """Return the seat that is on turn, or None if neither is."""

    def resign(self, game: Any, seat: int) -> None:
        """End the game as a loss for `seat`."""


class Friends:
    """The messages of two people who play each other.

    The page passes on its own `beat` and `reopen`, and puts `company` and `lobby_state` in its
    state.

    Args:
        page: The page that holds this part.
        game: The game that they play.
        saves: The page's list of matches.
        route: The page's path without its slash, for the links of its invitations.
        sit_at: Makes the match with an id the page's open one.
    """

    def __init__(
        self,
        page: Page,
        game: GameForTwo,
        saves: Saves,
        route: str,
        sit_at: Callable[[str], object],
    ) -> None:
        self._page = page
        self._game = game
        self._saves = saves
        self._route = route
        self._sit_at = sit_at
        self._holder: tuple[str, int] | None = None  # the match and seat that has a shared device
        self._turned_away: str | None = None  # why an invitation gave no seat, until it is shown
        # What the tab was last shown that can change with no message: at a match, whether the
        # other person is here, and in the lobby, the id of the latest unfinished match.
        self._shown: object = None

    def seat_in(self, saved: Saved) -> int:
        """Return the seat that this tab plays: on a shared device, that of whoever holds it."""
        if saved.shares_a_device and self._holder:
            match, seat = self._holder
            if match == saved.id:
                return seat
        return self._page.seat_in(saved)

    def company(self) -> Json | None:
        """Return the two people at the open match, this tab's first, or None if there are not two.

        While a shared device waits to change hands, `screen` names who is to take it, and the page
        must show no cards.
        """
        saved = self._page.saved
        if not (saved and saved.seats):
            return None
        game = saved.game
        own = self.seat_in(saved)
        seats = (own, 1 - own)
        mover = self._game.seat_to_move(game)
        due = own if mover is None else mover
        covered = saved.shares_a_device and not game.over and self._holder != (saved.id, due)
        present = self._other_is_here(saved)
        self._shown = present
        return {
            "id": saved.id,
            "seat": own,
            "names": [saved.seats[seat].name for seat in seats],
            "together": saved.shares_a_device,
            "screen": {"seat": due, "name": saved.seats[due].name} if covered else None,
            "turn": None if mover is None else seats.index(mover),
            "present": present,
            "over": game.over,
            "hints": [wishes(saved, "hints", seat) for seat in seats],
            "rematch": [wishes(saved, "rematch", seat) for seat in seats],
            "next": saved.get(_REMATCH),
        }

    def lobby_state(self) -> Json:
        """Return the state of a tab at no match, with the owner's latest unfinished one.

        If an invitation has turned the tab away, the next state alone says why.
        """
        latest = self._page.matches(finished=False, limit=1)
        self._shown = latest[0].id if latest else None
        unfinished = self._saves.serialise_listed(latest[0]) if latest else None
        state: Json = {"table": None, "unfinished": unfinished}
        if self._turned_away:
            state["turned_away"] = self._turned_away
            self._turned_away = None
        return state

    def beat(self, showing_lobby: bool) -> None:
        """Refresh the tab if the other has gone without a word, or has taken up an invitation.

        `showing_lobby` says whether the tab is in sight with its menu up.
        """
        saved = self._page.saved
        if saved and saved.seats:
            if self._shown != self._other_is_here(saved):
                self._page.refresh()
        elif showing_lobby:
            latest = self._page.matches(finished=False, limit=1)
            latest_id = latest[0].id if latest else None
            if self._shown != latest_id:
                self._page.refresh()

    def reopen(self, query: Json) -> None:
        """Seat the tab by the invitation in its address, if any, or note why it cannot be."""
        if "invite" not in query:
            return
        store = open_store()
        invitation = store.invitations.named(query["invite"])
        owner = self._page.owner
        if invitation is None or invitation.game != self._page.game:
            self._turned_away = "unknown"
        elif invitation.match:
            if store.matches.is_seated(owner, invitation.match):
                self._wait_for_warm_up()
                self._sit_at(invitation.match)
            else:
                self._turned_away = "full"
        elif invitation.owner == owner.id:
            self._turned_away = "own"
        else:
            self._wait_for_warm_up()
            offer = invitation.setup
            host = Seat(invitation.owner, offer["name"])
            guest = Seat(owner.id, owner.get(_LAST_NAME, ""))
            game = self._game.new_game(offer["setup"])
            saved = self._add_match(game, (host, guest), hints=(offer["hints"], False))
            store.invitations.take_up(invitation.token, saved.id)
            self._sit_at(saved.id)

    def agree(self, saved: Saved, wish: str, wanted: bool = True) -> bool:
        """Note whether this seat wants `wish`, and return whether both now do.

        On a shared device, one seat speaks for both.
        """
        seats = (0, 1) if saved.shares_a_device else (self.seat_in(saved),)
        for seat in seats:
            saved.set(seat_key(wish, seat), wanted)
        return both_wish(saved, wish)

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
        offer = {"setup": setup, "name": body.name, "hints": body.hints}
        token = invitations.offer(owner, page.game, offer)
        owner.set(_LAST_NAME, body.name)
        return shared_link(body.here, self._route, invite=token) | {"token": token}

    @handler
    def await_guest(self, body: _Token) -> Json:
        """Seat the host if their invitation is taken up, and return whether it is `pending`."""
        invitation = open_store().invitations.named(body.token)
        if invitation is None or invitation.owner != self._page.owner.id:
            raise InputError("friends.unknown")
        if invitation.match:
            self._wait_for_warm_up()
            self._sit_at(invitation.match)
        return {"pending": invitation.match is None}

    @handler
    def withdraw(self, body: Json) -> None:
        """Withdraw this owner's open invitation to this game."""
        open_store().invitations.withdraw(self._page.owner, self._page.game)

    @handler(warm=True)
    def together(self, body: _Together) -> None:
        """Start a match between two people who share this device."""
        game = self._game.new_game(self._game.check_setup(body.setup))
        self._page.spend("matches")
        seats = tuple(Seat(self._page.owner.id, name) for name in body.names)
        saved = self._add_match(game, seats, hints=(body.hints, body.hints))
        self._sit_at(saved.id)

    @handler(warm=True)
    def uncover(self, body: _Seated) -> None:
        """Note that the shared device is in the hands of `seat`, so that it shows their cards."""
        if self._open_match(body).shares_a_device and body.seat in (0, 1):
            self._holder = (body.match, body.seat)
        self._page.refresh()

    @handler(warm=True)
    def rename(self, body: _Named) -> None:
        """Change this seat's name, and on a device of their own remember it for the next match."""
        saved = self._open_match(body)
        saved.name_seat(self.seat_in(saved), body.name)
        if not saved.shares_a_device:
            self._page.owner.set(_LAST_NAME, body.name)
        self._page.refresh(everywhere=True)

    @handler(warm=True)
    def wish_hints(self, body: _Wish) -> None:
        """Note whether this seat wants hints, which are given only while both do."""
        saved = self._open_match(body)
        saved.set(seat_key("hints", self.seat_in(saved)), body.wanted)
        self._page.refresh(everywhere=True)

    @handler(warm=True)
    def wish_rematch(self, body: _Wish) -> None:
        """Note whether this seat wants a rematch. Once both do, make it and sit at it."""
        saved = self._open_match(body)
        if not saved.game.over:
            raise InputError("friends.unfinished")
        self._page.refresh(everywhere=True)
        if not saved.get(_REMATCH) and self.agree(saved, "rematch", body.wanted):
            game = self._game.rematch_of(saved.game)
            self._page.spend("matches")
            hints = (wishes(saved, "hints", 0), wishes(saved, "hints", 1))
            rematch = self._add_match(game, saved.seats, hints)
            open_store().classes.carry_over(saved.id, rematch.id)
            saved.set(_REMATCH, rematch.id)
        if saved.get(_REMATCH):
            self._sit_at(saved.get(_REMATCH))

    @handler(warm=True)
    def resign(self, body: MatchId) -> None:
        """Give up the match for this seat, unless it is already over."""
        saved = self._open_match(body)
        if not saved.game.over:
            self._game.resign(saved.game, self.seat_in(saved))

    def _wait_for_warm_up(self) -> None:
        self._page.wait_for(type(self._page).warm_up)

    def _add_match(self, game: Any, seats: tuple[Seat, ...], hints: tuple[bool, bool]) -> Saved:
        """Save a new match between two seats, with each one's wish for hints."""
        saved = open_store().matches.add_between(seats, self._page.game_type(), game)
        for seat, wanted in enumerate(hints):
            saved.set(seat_key("hints", seat), wanted)
        self._game.begin(saved)
        return saved

    def _open_match(self, body: MatchId) -> Saved:
        """Return the open match, or refuse unless it is the one named and has two people."""
        saved = self._page.saved
        if not (saved and saved.id == body.match and saved.seats):
            raise InputError("friends.no_table")
        return saved

    def _other_is_here(self, saved: Saved) -> bool:
        other = saved.seats[1 - self.seat_in(saved)]
        return saved.shares_a_device or PRESENCE.is_here(other.owner, saved.id)


def wishes(saved: Saved, wish: str, seat: int) -> bool:
    """Return whether a seat of the match has asked for `wish`, such as "hints" or "rematch"."""
    return saved.get(seat_key(wish, seat)) is True


def both_wish(saved: Saved, wish: str) -> bool:
    """Return whether both seats of the match have asked for `wish`."""
    return wishes(saved, wish, 0) and wishes(saved, wish, 1)
