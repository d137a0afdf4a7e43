"""The page at /cousins. The engine is imported late, so that the page shows at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Base64Bytes, Field

from cinco.core.checks import choose_by_name
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.cousins.game.summary import Summary
from cinco.store import Listed, Saved
from cinco.ui.friends import Friends, both_wish
from cinco.ui.page import Body, MatchId, Page, handler
from cinco.ui.saves import Saves

if TYPE_CHECKING:
    from cinco.cousins.game.cards import Deck
    from cinco.cousins.game.rules import Rules
    from cinco.cousins.strategy.match import Match


class _OwnDeck(Body):
    """A request that may bring the player's own deck file."""

    deck: Base64Bytes | None = Field(None, strict=False)  # the file, if the browser has one


class _NewGame(_OwnDeck):
    """A request for a new game."""

    house: str
    rival: str = "cuervo"
    variant: bool = False
    placing: str = "strict"
    guided: bool = False  # its first round is a lesson


@dataclass
class _CousinsForTwo:
    """What the page's `Friends` need to know of The Cousins' War."""

    rules_of: Callable[[_NewGame], "Rules"]

    def check_setup(self, setup: Json) -> Json:
        """Check the options of a game between friends, and return those to keep for it."""
        wanted = _NewGame.read(setup)
        self.rules_of(wanted)
        choose_by_name("house", wanted.house, ("york", "lancaster"))
        return wanted.model_dump(mode="json", include={"house", "variant", "placing", "deck"})

    def new_game(self, setup: Json) -> "Match":
        """Start a match between two people, in which the host plays the setup's house."""
        from cinco.cousins.strategy.match import FRIEND, Match

        wanted = _NewGame.read(setup)
        return Match.start(self.rules_of(wanted), wanted.house, FRIEND)

    def begin(self, saved: Saved) -> None:
        """Do nothing, since a match of this game is ready as soon as it is made."""

    def rematch_of(self, game: "Match") -> "Match":
        """Start a match with the same rules and rival, and the houses changed over."""
        return game.start(game.view().rules, game.house.rival, game.rival)

    def seat_to_move(self, game: "Match") -> int | None:
        """Return the seat that must decide, 0 or 1, or None once the match is over."""
        if game.to_move is None:
            return None
        return 0 if game.to_move is game.house else 1

    def deal_number(self, game: "Match") -> int:
        """Return 0, since no hand is ever shown to both houses before the war is over."""
        return 0

    def has_played(self, game: "Match", seat: int) -> bool:
        """Return whether a seat's house has made any decision."""
        house = game.house_at(seat)
        history = game.view(seat).history
        return any(event.what == "action" and event.house is house for event in history)

    def resign(self, game: "Match", seat: int) -> None:
        """End the match as a loss for this seat."""
        game.resign(game.house_at(seat))


class CousinsPage(Page):
    """One tab's table of The Cousins' War, against the computer or a friend."""

    title = "The Cousins’ War"
    script = "cousins/main.js"
    styles = (
        "common/art/moods.css",
        "common/base.css",
        "common/dialogs.css",
        "common/friends/friends.css",
        *(f"cousins/{name}.css" for name in ("table", "map", "cards", "field", "lobby", "phone")),
    )
    domains = ("cousins", "friends")
    game = "cousins"
    summary = Summary

    deck: ClassVar["Deck | None"] = None  # from `cinco play --deck`

    def __init__(self) -> None:
        game = _CousinsForTwo(self._rules)
        self.saves = Saves(self, _describe, _read_record)
        self.friends = Friends(self, game, self.saves, route="cousins", sit_at=self.open_match)
        self.parts = (self.saves, self.friends, self.friends.invitations)

    @staticmethod
    def warm_up() -> None:
        """Load or compile the kernels, so that the first move does not wait for them."""
        from cinco import cousins

        view = cousins.Game(0).view("york")
        cousins.player("cuervo", 0, budget=1).choose(view)
        cousins.hint(view, play_outs=2)

    @staticmethod
    def restore(header: Any, journal: Any) -> "Match":
        """Rebuild a match from what the store saved."""
        from cinco.cousins.strategy.match import Match

        return Match.restore(header, journal)

    def still(self) -> Json:
        """Return the state that shows before the store and the engine are ready."""
        return {"table": None, "unfinished": None, "ownDeck": self.deck is not None}

    def state(self) -> Json:
        """Return what the browser draws: the lobby, a screen between friends, or the table."""
        if self.saved is None:
            return self.still() | self.friends.lobby_state()
        company = self.friends.company()
        match = self._match
        if company and company["screen"]:
            return {"table": None, "company": company}
        from cinco.ui.cousins.serialise import serialise_table

        table = {"id": self.saved.id, "turn": self.saved.revision, "rival": match.rival}
        table["guided"] = self.saved.get("guided") is True
        table |= serialise_table(match.view(self._seat))
        if match.resigned:
            outcome = {"winner": match.winner, "ending": "resignation"}
            table |= {"outcome": outcome, "mover": None, "options": []}
        return {"table": table, "company": company}

    def reopen(self, query: Json) -> None:
        """Offer the invitation in the tab's address, if it has one."""
        self.friends.invitations.reopen(query)

    def beat(self, visible: bool) -> None:
        """Look for news of a friend who has left, or who has taken up an invitation."""
        self.friends.beat(visible, at_menu=self.saved is None)

    @property
    def _seat(self) -> int:
        """This player's seat in the open match, or 0 if none is open."""
        return self.friends.seat_in(self.saved) if self.saved else 0

    @property
    def _match(self) -> "Match":
        """The open match. Without one, the request is refused."""
        if self.saved is None:
            raise InputError("refusal.no_game")
        match: Match = self.saved.game
        return match

    @handler(warm=True)
    def start(self, body: _NewGame) -> None:
        """Start and save a game against a computer player."""
        from cinco.cousins.strategy.match import Match
        from cinco.cousins.strategy.players import PLAYERS

        rival = choose_by_name("rival", body.rival, PLAYERS)
        saved = self.start_match(Match.start(self._rules(body), body.house, rival))
        if body.guided:
            saved.set("guided", True)

    @handler(warm=True)
    def resume(self, body: MatchId) -> None:
        """Open one of this player's saved matches."""
        self.open_match(body.match)

    @handler
    def menu(self, body: Json) -> None:
        """Leave the match for the lobby."""
        self.leave_match()

    @handler(move=True)
    def act(self, body: Json) -> None:
        """Play the action with the text `body["action"]`, or refuse it if it is not legal."""
        match = self._match
        legal = [str(action) for action in match.view(self._seat).legal_actions]
        if body.get("action") not in legal:
            raise InputError("refusal.illegal")
        match.act(body["action"], self._seat)

    @handler(move=True)
    def reply(self, body: Json) -> None:
        """Play the computer's next decision. The browser asks once it has shown the last."""
        match = self._match
        against_computer = self.saved and not self.saved.seats
        if against_computer and match.to_move is match.house.rival:
            action = self.work_out(match.prepare_reply())
            match.act(action, seat=1)

    @handler(warm=True)
    def guide(self, body: Json) -> None:
        """Work out a hint in the background, and push it. Between friends both must allow it."""
        from cinco.cousins.strategy.guide import hint
        from cinco.ui.cousins.serialise import serialise_hint

        if self.saved and self.saved.seats and not both_wish(self.saved, "hints"):
            raise InputError("friends.no_hints")
        view = self._match.view(self._seat)
        if not view.legal_actions:
            return
        turn = len(self._match.journal)
        asked_at = {"id": self.saved and self.saved.id, "turn": turn}
        started = self.later(
            lambda: serialise_hint(hint(view, seed=turn)),
            lambda found: self.push("hint", asked_at | found),
        )
        if not started:
            raise InputError("refusal.busy")

    @handler(warm=True)
    def record(self, body: Json) -> str:
        """Return the record of the match, or refuse until it is over."""
        if not self._match.over:
            raise InputError("refusal.unfinished")  # it would show the rival's hand
        return self._match.to_json()

    @handler
    def cards(self, body: _OwnDeck) -> Json:
        """Return the cards of the deck that a new game would use."""
        from cinco.ui.cousins.serialise import serialise_deck

        return serialise_deck(self._deck(body))

    def _rules(self, body: _NewGame) -> "Rules":
        """Return the rules that a request for a new game asks for."""
        from cinco.cousins.game.rules import Rules

        return Rules(body.variant, body.placing, self._deck(body))

    def _deck(self, body: _OwnDeck) -> "Deck":
        """Return the deck that the browser sent, or else this server's."""
        from cinco.cousins.game.deckfile import load_deck, read_deck

        if body.deck is not None:
            return read_deck(body.deck)
        return self.deck or load_deck()


def _read_record(record: bytes) -> "Match":
    """Return the match in a record that the player imports."""
    from cinco.cousins.strategy.match import Match

    return Match.from_json(record)


def _describe(listed: Listed) -> Json:
    """Return a saved match's summary for a list, with the house that this player has in it."""
    entry = dict(listed.summary)
    if listed.seat:  # the summary names seat 0's house
        entry["house"] = "york" if entry["house"] == "lancaster" else "lancaster"
    return entry


def cousins_page() -> Any:
    """Return the Panel component that serves /cousins."""
    from cinco.ui.component import PageComponent

    return PageComponent(CousinsPage)
