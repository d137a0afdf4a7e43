"""Cinco as a game between two people. The engine is imported late, so that the menu shows first."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.store import Saved
from cinco.ui.board.menu import NewMatch, rules_of
from cinco.ui.page import Page

if TYPE_CHECKING:
    from cinco.game.match import Match


@dataclass
class CincoForTwo:
    """What the `Friends` of a page need to know of Cinco."""

    page: Page

    def check_setup(self, setup: Json) -> Json:
        """Return the mode, target and rules that were chosen, or raise a ValueError."""
        wanted = NewMatch.read(setup)
        rules_of(wanted)
        return wanted.model_dump(include={"mode", "target", "call", "house"})

    def new_game(self, setup: Json) -> "Match":
        """Return a new match, putting off the page's message until its rules are compiled."""
        from cinco.ui.board.matches import friends_match, wait_for_rules

        match = friends_match(NewMatch.read(setup))
        wait_for_rules(self.page, match.rules)
        return match

    def begin(self, saved: Saved) -> None:
        """Begin the first deal for both seats."""
        from cinco.ui.board.matches import session_between

        for seat in (0, 1):
            session_between(saved, seat, hints=False).begin_deal()

    def rematch_of(self, game: "Match") -> "Match":
        """Return a new match with the same target and rules."""
        from cinco.ui.board.matches import rematch_of

        return rematch_of(game)

    def seat_to_move(self, game: "Match") -> int | None:
        """Return the seat that is on turn, or None between deals and at the end."""
        return game.to_move

    def deal_number(self, game: "Match") -> int:
        """Return the number of the deal in play, or of the last one."""
        return game.deal_number

    def has_played(self, game: "Match", seat: int) -> bool:
        """Return whether a seat has made any move in the match."""
        return game.deal_number > 0 or any(move.seat == seat for move in game.deal.moves)

    def resign(self, game: "Match", seat: int) -> None:
        """End the match as a loss for `seat`."""
        game.resign(seat)
