"""The part of a page that seats two people, in either game: by invitation, or at one device.

Each tab is shown its own seat alone. What needs both people's consent, such as hints or a rematch,
is a wish that each seat keeps beside the match. The other end is assets/common/friends/.
"""

import time
from collections.abc import Callable
from typing import Any, Protocol

from pydantic import Field

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.game.clock import TURN_SECONDS
from cinco.store import Saved, Seat, open_store, seat_key
from cinco.ui.invitations import LAST_NAME, GameOnOffer, Invitations
from cinco.ui.page import Body, MatchId, Name, Page, handler
from cinco.ui.saves import Saves
from cinco.ui.server.presence import PRESENCE

ABANDONED_SECONDS = TURN_SECONDS  # without a move, by somebody who is not there
_REMATCH = "rematch.id"  # the key, in a match, of its rematch
_BOTH_PLAYED = "both_played"  # the key, in what a match's tabs share, that spares asking again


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


class GameForTwo(GameOnOffer, Protocol):
    """What `Friends` needs to know of a game."""

    def begin(self, saved: Saved) -> None:
        """Do whatever a new match needs once it is saved."""

    def rematch_of(self, game: Any) -> Any:
        """Return a new game with the setup of a finished one."""

    def seat_to_move(self, game: Any) -> int | None:
        """Return the seat that is on turn, or None if neither is."""

    def deal_number(self, game: Any) -> int:
        """Return a number that changes when new hands follow an ending that both have watched."""

    def has_played(self, game: Any, seat: int) -> bool:
        """Return whether a seat has made any move."""

    def resign(self, game: Any, seat: int) -> None:
        """End the game as a loss for `seat`."""


class Friends:
    """The messages of two people who play each other.

    The page lists both this and its `invitations` as parts. It passes its `beat` on to the one and
    its `reopen` to the other, and puts `company` and `lobby_state` in its state.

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
        self._sit_at = sit_at
        self.invitations = Invitations(page, game, route, self._add_match, sit_at)
        self._holder: tuple[str, int] | None = None  # the match and seat that had a shared device
        self._uncovered: tuple[str, int, int] | None = None  # the match, seat and deal on show
        # What the tab was last shown that can change with no message: at a match, where the other
        # person is, and in the lobby, the id of the latest unfinished match and any invitation.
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
        must show no cards. The curtain is open only from a tap on it until anything else is shown.
        """
        saved = self._page.saved
        if not (saved and saved.seats):
            self._uncovered = None
            return None
        self.invitations.set_aside()
        game = saved.game
        own = self.seat_in(saved)
        seats = (own, 1 - own)
        mover = self._game.seat_to_move(game)
        due = own if mover is None else mover
        is_open = self._uncovered == (saved.id, due, self._game.deal_number(game))
        if not is_open:
            self._uncovered = None
        covered = saved.shares_a_device and not game.over and not is_open
        present = self._other_is_here(saved)
        may_call_off = self._may_call_off(saved)
        self._shown = (present, may_call_off)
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
            "may_call_off": may_call_off,
            "call_off": [wishes(saved, "call_off", seat) for seat in seats],
        }

    def lobby_state(self) -> Json:
        """Return the state of a tab at no match, with the owner's latest unfinished one.

        It also has what there is to say of the invitation in the tab's address.
        """
        self._uncovered = None
        latest = self._page.matches(finished=False, limit=1)
        self._shown = (latest[0].id if latest else None, self.invitations.offer())
        unfinished = self._saves.serialise_listed(latest[0]) if latest else None
        return {"table": None, "unfinished": unfinished} | self.invitations.state()

    def beat(self, visible: bool, at_menu: bool) -> None:
        """Refresh the tab if the other has gone without a word, or an invitation has changed.

        A shared device that goes out of sight is covered, since anybody may pick it up.
        """
        saved = self._page.saved
        if saved and saved.seats:
            if self._uncovered and not visible:
                self._uncovered = None
                self._page.refresh()
            elif self._shown != (self._other_is_here(saved), self._may_call_off(saved)):
                self._page.refresh()
        elif visible and at_menu:
            latest = self._page.matches(finished=False, limit=1)
            if self._shown != (latest[0].id if latest else None, self.invitations.offer()):
                self._page.refresh()

    def agree(self, saved: Saved, wish: str, wanted: bool = True) -> bool:
        """Note whether this seat wants `wish`, and return whether both now do.

        On a shared device, one seat speaks for both.
        """
        seats = (0, 1) if saved.shares_a_device else (self.seat_in(saved),)
        for seat in seats:
            saved.set(seat_key(wish, seat), wanted)
        return both_wish(saved, wish)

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
        saved = self._open_match(body)
        if saved.shares_a_device and body.seat in (0, 1):
            self._holder = (saved.id, body.seat)
            self._uncovered = (saved.id, body.seat, self._game.deal_number(saved.game))
        self._page.refresh()

    @handler(warm=True)
    def rename(self, body: _Named) -> None:
        """Change this seat's name, and on a device of their own remember it for the next match."""
        saved = self._open_match(body)
        saved.name_seat(self.seat_in(saved), body.name)
        if not saved.shares_a_device:
            self._page.owner.set(LAST_NAME, body.name)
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
            store = open_store()
            store.classes.carry_over(saved.id, rematch.id)
            store.passes.carry_over(saved.id, rematch.id)
            if not saved.shares_a_device:
                store.summonses.send(self._other(saved).owner, rematch.id, "rematch")
            saved.set(_REMATCH, rematch.id)
        if saved.get(_REMATCH):
            self._sit_at(saved.get(_REMATCH))

    @handler(warm=True)
    def resign(self, body: MatchId) -> None:
        """Give up the match for this seat, unless it is already over."""
        saved = self._open_match(body)
        if not saved.game.over:
            self._game.resign(saved.game, self.seat_in(saved))

    @handler(warm=True)
    def call_off(self, body: _Wish) -> None:
        """End the match with no result if this seat may, or both want to. Else note the wish."""
        saved = self._open_match(body)
        if saved.game.over:
            return
        is_agreed = self.agree(saved, "call_off", body.wanted)
        if body.wanted and (is_agreed or self._may_call_off(saved)):
            store = open_store()
            if not saved.shares_a_device:
                store.summonses.send(self._other(saved).owner, saved.id, "called_off")
            store.matches.call_off(saved.id)
            self._page.connection.clear_table(saved)
            self._page.leave_match()
        self._page.refresh(everywhere=True)

    def _may_call_off(self, saved: Saved) -> bool:
        """Return whether this seat can call the match off without the other's consent.

        It can until both have played, and once the other has gone and left it waiting.
        """
        game = saved.game
        if game.over:
            return False
        if not saved.shared.get(_BOTH_PLAYED):
            saved.shared[_BOTH_PLAYED] = all(self._game.has_played(game, seat) for seat in (0, 1))
        if saved.shares_a_device or not saved.shared[_BOTH_PLAYED]:
            return True
        is_waiting = self._game.seat_to_move(game) != self.seat_in(saved)
        is_stale = time.time() - saved.updated >= ABANDONED_SECONDS
        return is_waiting and is_stale and not self._other_is_here(saved)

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

    def _other(self, saved: Saved) -> Seat:
        return saved.seats[1 - self.seat_in(saved)]

    def _other_is_here(self, saved: Saved) -> bool:
        return saved.shares_a_device or PRESENCE.is_here(self._other(saved).owner, saved.id)


def wishes(saved: Saved, wish: str, seat: int) -> bool:
    """Return whether a seat of the match has asked for `wish`, such as "hints" or "rematch"."""
    return saved.get(seat_key(wish, seat)) is True


def both_wish(saved: Saved, wish: str) -> bool:
    """Return whether both seats of the match have asked for `wish`."""
    return wishes(saved, wish, 0) and wishes(saved, wish, 1)
