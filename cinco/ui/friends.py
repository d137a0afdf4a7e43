"""A table for two people, in either game: by invitation, or sharing one device.

Each tab is shown its own seat alone. The other end is assets/common/friends/.
"""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from cinco.core.checks import display_name
from cinco.core.documents import Json
from cinco.store import Listed, Saved, Seat, open_store, seat_key
from cinco.ui.page import Body, Refusal, handler
from cinco.ui.saves import MatchId, SavesPage
from cinco.ui.server.presence import PRESENCE

Name = Annotated[str, AfterValidator(display_name)]
_NAME = "name"  # the owner's value: the last one given
_NEXT = "rematch.id"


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


class FriendsPage(SavesPage):
    """A game gives the five methods that are not implemented here."""

    route: ClassVar[str] = ""  # of the page, for its invitations

    _holder: tuple[str, int] | None = None  # the match and seat of whoever has a shared device
    _turned_away: str | None = None  # why an invitation did not seat this tab, until it is shown
    _shown: object = None  # what a beat would have to tell, if it changed

    def checked_setup(self, setup: Json) -> Json:
        """What is to be played, as it can be kept with an invitation."""
        raise NotImplementedError

    def friends_game(self, setup: Json) -> Any:
        raise NotImplementedError

    def rematch_of(self, game: Any) -> Any:
        raise NotImplementedError

    def seat_to_move(self, game: Any) -> int | None:
        raise NotImplementedError

    def resign_seat(self, game: Any, seat: int) -> None:
        raise NotImplementedError

    def sit_at(self, id: str) -> None:
        self.open_match(id)

    def dealt(self, saved: Saved) -> None:
        """A match between two people has just been made."""

    def seat_in(self, saved: Saved) -> int:
        if saved.shares_a_device and self._holder and self._holder[0] == saved.id:
            return self._holder[1]
        return super().seat_in(saved)

    def company(self) -> Json | None:
        """The two people at this tab's match, its own seat first. None against the computer."""
        saved = self.saved
        if not (saved and saved.seats):
            return None
        seat, game = self.seat_in(saved), saved.game
        seats, mover = (seat, 1 - seat), self.seat_to_move(game)
        due = seat if mover is None else mover
        covered = saved.shares_a_device and not game.over and self._holder != (saved.id, due)
        self._shown = present = self._other_is_here(saved)
        return {
            "id": saved.id,
            "seat": seat,
            "names": [saved.seats[each].name for each in seats],
            "together": saved.shares_a_device,
            "screen": {"seat": due, "name": saved.seats[due].name} if covered else None,
            "turn": None if mover is None else int(mover != seat),
            "present": present,
            "over": game.over,
            "hints": [wishes(saved, "hints", each) for each in seats],
            "rematch": [wishes(saved, "rematch", each) for each in seats],
            "next": saved.get(_NEXT),
        }

    def lobby_state(self) -> Json:
        """For a tab at no match."""
        latest = self.matches(False, limit=1)
        self._shown = latest[0].id if latest else None
        turned_away, self._turned_away = self._turned_away, None
        unfinished = self.serialise_listed(latest[0]) if latest else None
        told = {"turned_away": turned_away} if turned_away else {}
        return {"table": None, "unfinished": unfinished, **told}

    def serialise_listed(self, listed: Listed) -> Json:
        return super().serialise_listed(listed) | {"friend": listed.friend, "seat": listed.seat}

    def beat(self, visible: bool) -> None:
        """The other may have gone without a word, or have taken up an invitation."""
        if self.saved and self.saved.seats:
            if self._shown != self._other_is_here(self.saved):
                self.refresh()
        elif visible and self.saved is None and self.in_lobby:
            latest = self.matches(False, limit=1)
            if self._shown != (latest[0].id if latest else None):
                self.refresh()

    @property
    def in_lobby(self) -> bool:
        return self.saved is None

    def reopen(self, query: Json) -> None:
        if "invite" not in query:
            return
        invitation, owner = open_store().invitations.named(query["invite"]), self.owner
        if invitation is None or invitation.game != self.game:
            self._turned_away = "unknown"
        elif invitation.match:
            if open_store().matches.is_seated(owner, invitation.match):
                self.wait_for(type(self).warm_up)
                self.sit_at(invitation.match)
            else:
                self._turned_away = "full"
        elif invitation.owner == owner.id:
            self._turned_away = "own"
        else:
            self.wait_for(type(self).warm_up)
            offer = invitation.setup
            seats = Seat(invitation.owner, offer["name"]), Seat(owner.id, owner.get(_NAME, ""))
            saved = self._make(self.friends_game(offer["setup"]), seats, (offer["hints"], False))
            open_store().invitations.take_up(invitation.token, saved.id)
            self.sit_at(saved.id)

    @handler
    def invite(self, body: _Invite) -> Json:
        """Makes this owner's invitation, or changes what it is to."""
        from cinco.ui.server.sharing import shared_link

        invitations, owner = open_store().invitations, self.owner
        if invitations.open_of(owner, self.game) is None:
            self.spend("invitations")
        offer = {"setup": self.checked_setup(body.setup), "name": body.name, "hints": body.hints}
        token = invitations.offer(owner, self.game, offer)
        owner.set(_NAME, body.name)
        return shared_link(body.here, self.route, invite=token) | {"token": token}

    @handler
    def await_guest(self, body: _Token) -> Json:
        """Seats the sender once the invitation is taken up."""
        invitation = open_store().invitations.named(body.token)
        if invitation is None or invitation.owner != self.owner.id:
            raise Refusal("friends.unknown")
        if invitation.match:
            self.wait_for(type(self).warm_up)
            self.sit_at(invitation.match)
        return {"pending": invitation.match is None}

    @handler
    def withdraw(self, body: Json) -> None:
        open_store().invitations.withdraw(self.owner, self.game)

    @handler(warm=True)
    def together(self, body: _Together) -> None:
        """On this one device."""
        game = self.friends_game(self.checked_setup(body.setup))
        self.spend("matches")
        first, second = (Seat(self.owner.id, name) for name in body.names)
        self.sit_at(self._make(game, (first, second), (body.hints, body.hints)).id)

    @handler(warm=True)
    def uncover(self, body: _Seated) -> None:
        """The shared device is now in the hands of that seat."""
        if self._table(body).shares_a_device and body.seat in (0, 1):
            self._holder = body.match, body.seat
        self.refresh()

    @handler(warm=True)
    def rename(self, body: _Named) -> None:
        saved = self._table(body)
        saved.name_seat(self.seat_in(saved), body.name)
        if not saved.shares_a_device:
            self.owner.set(_NAME, body.name)
        self.refresh(everywhere=True)

    @handler(warm=True)
    def wish_hints(self, body: _Wish) -> None:
        saved = self._table(body)
        saved.set(seat_key("hints", self.seat_in(saved)), body.wanted)
        self.refresh(everywhere=True)

    @handler(warm=True)
    def wish_rematch(self, body: _Wish) -> None:
        """It is made once both want it."""
        saved = self._table(body)
        if not saved.game.over:
            raise Refusal("friends.unfinished")
        self.refresh(everywhere=True)
        if not saved.get(_NEXT) and self.agree(saved, "rematch", body.wanted):
            game = self.rematch_of(saved.game)
            self.spend("matches")
            hints = wishes(saved, "hints", 0), wishes(saved, "hints", 1)
            rematch = self._make(game, saved.seats, hints)
            open_store().classes.carry_over(saved.id, rematch.id)
            saved.set(_NEXT, rematch.id)
        if saved.get(_NEXT):
            self.sit_at(saved.get(_NEXT))

    @handler(warm=True)
    def resign(self, body: MatchId) -> None:
        saved = self._table(body)
        if not saved.game.over:
            self.resign_seat(saved.game, self.seat_in(saved))

    def agree(self, saved: Saved, wish: str, wanted: bool = True) -> bool:
        """Notes this seat's wish, and says whether both now have it. One device has one mind."""
        for seat in (0, 1) if saved.shares_a_device else (self.seat_in(saved),):
            saved.set(seat_key(wish, seat), wanted)
        return both_wish(saved, wish)

    def _make(self, game: Any, seats: tuple[Seat, ...], hints: tuple[bool, bool]) -> Saved:
        saved = open_store().matches.add_between(seats, self.game_type(), game)
        for seat, wanted in enumerate(hints):
            saved.set(seat_key("hints", seat), wanted)
        self.dealt(saved)
        return saved

    def _table(self, body: MatchId) -> Saved:
        if not (self.saved and self.saved.id == body.match and self.saved.seats):
            raise Refusal("friends.no_table")
        return self.saved

    def _other_is_here(self, saved: Saved) -> bool:
        other = saved.seats[1 - self.seat_in(saved)]
        return saved.shares_a_device or PRESENCE.is_here(other.owner, saved.id)


def wishes(saved: Saved, wish: str, seat: int) -> bool:
    return saved.get(seat_key(wish, seat)) is True


def both_wish(saved: Saved, wish: str) -> bool:
    return wishes(saved, wish, 0) and wishes(saved, wish, 1)
