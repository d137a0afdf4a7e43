"""The page at /cousins. The engine is imported late, so that the page shows at once."""

from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Base64Bytes, Field

from cinco.core.checks import named
from cinco.core.documents import Json
from cinco.cousins.game.summary import Summary
from cinco.store import Listed
from cinco.ui.friends import FriendsPage, both_wish
from cinco.ui.page import Body, Refusal, handler
from cinco.ui.saves import MatchId

if TYPE_CHECKING:
    from cinco.cousins.game.cards import Deck
    from cinco.cousins.game.rules import Rules
    from cinco.cousins.strategy.match import Match


class _OwnDeck(Body):
    deck: Base64Bytes | None = Field(None, strict=False)  # the file, if the browser has one


class _NewGame(_OwnDeck):
    house: str
    rival: str = "cuervo"
    variant: bool = False
    placing: str = "strict"
    guided: bool = False  # its first round is a lesson


class CousinsPage(FriendsPage):
    title = "The Cousins’ War"
    script = "cousins/main.js"
    modules = ("cousins/*.js", "cousins/*.svg", "common/art/icons.svg", "common/art/cuervo.svg")
    styles = (
        *("common/art/moods.css", "common/base.css", "common/dialogs.css"),
        "common/friends/friends.css",
        *(f"cousins/{name}.css" for name in ("table", "map", "cards", "field", "lobby", "phone")),
    )
    domains = ("cousins", "friends")
    route = "cousins"
    game = "cousins"
    summary = Summary

    deck: ClassVar["Deck | None"] = None  # from `cinco play --deck`

    @staticmethod
    def warm_up() -> None:
        from cinco import cousins

        view = cousins.Game(0).view("york")
        cousins.player("cuervo", 0, budget=1).choose(view)
        cousins.hint(view, play_outs=2)

    @staticmethod
    def restore(header: Any, journal: Any) -> "Match":
        from cinco.cousins.strategy.match import Match

        return Match.restore(header, journal)

    def read_record(self, record: bytes) -> "Match":
        from cinco.cousins.strategy.match import Match

        return Match.from_json(record)

    def checked_setup(self, setup: Json) -> Json:
        wanted = _NewGame.read(setup)
        self._rules(wanted)
        named("house", wanted.house, ("york", "lancaster"))
        return wanted.model_dump(mode="json", include={"house", "variant", "placing", "deck"})

    def friends_game(self, setup: Json) -> "Match":
        from cinco.cousins.strategy.match import FRIEND, Match

        wanted = _NewGame.read(setup)
        return Match.start(self._rules(wanted), wanted.house, FRIEND)

    def rematch_of(self, game: "Match") -> "Match":
        """With the houses changed over."""
        return game.start(game.view().rules, game.house.rival, game.rival)

    def seat_to_move(self, game: "Match") -> int | None:
        return None if game.to_move is None else int(game.to_move is not game.house)

    def resign_seat(self, game: "Match", seat: int) -> None:
        game.resign(game.house_at(seat))

    def serialise_listed(self, listed: Listed) -> Json:
        other = "york" if listed.summary["house"] == "lancaster" else "lancaster"
        own = {"house": other} if listed.seat else {}
        return super().serialise_listed(listed) | listed.summary | own

    def still(self) -> Json:
        return {"table": None, "unfinished": None, "ownDeck": self.deck is not None}

    def state(self) -> Json:
        if self.saved is None:
            return self.still() | self.lobby_state()
        company, match = self.company(), self._match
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

    @property
    def _seat(self) -> int:
        return self.seat_in(self.saved) if self.saved else 0

    @property
    def _match(self) -> "Match":
        if self.saved is None:
            raise Refusal("refusal.no_game")
        match: Match = self.saved.game
        return match

    @handler(warm=True)
    def start(self, body: _NewGame) -> None:
        from cinco.cousins.strategy.match import Match
        from cinco.cousins.strategy.players import PLAYERS

        rival = named("rival", body.rival, PLAYERS)
        saved = self.start_match(Match.start(self._rules(body), body.house, rival))
        if body.guided:
            saved.set("guided", True)

    @handler(warm=True)
    def resume(self, body: MatchId) -> None:
        self.open_match(body.match)

    @handler
    def menu(self, body: Json) -> None:
        self.leave_match()

    @handler(move=True)
    def act(self, body: Json) -> None:
        match = self._match
        if body.get("action") not in [
            str(action) for action in match.view(self._seat).legal_actions
        ]:
            raise Refusal("refusal.illegal")
        match.act(body["action"], self._seat)

    @handler(move=True)
    def reply(self, body: Json) -> None:
        """The browser asks for each of the rival's decisions when it has shown the last."""
        match = self._match
        if self.saved and not self.saved.seats and match.to_move is match.house.rival:
            match.act(self.work_out(match.thinking()), 1)

    @handler(warm=True)
    def guide(self, body: Json) -> None:
        from cinco.cousins.strategy.guide import hint
        from cinco.ui.cousins.serialise import serialise_hint

        if self.saved and self.saved.seats and not both_wish(self.saved, "hints"):
            raise Refusal("friends.no_hints")
        view, turn = self._match.view(self._seat), len(self._match.journal)
        place = {"id": self.saved and self.saved.id, "turn": turn}
        if view.legal_actions and not self.later(
            lambda: serialise_hint(hint(view, seed=turn)),
            lambda found: self.push("hint", place | found),
        ):
            raise Refusal("refusal.busy")

    @handler(warm=True)
    def record(self, body: Json) -> str:
        if not self._match.over:
            raise Refusal("refusal.unfinished")  # it would show the rival's hand
        return self._match.to_json()

    @handler
    def cards(self, body: _OwnDeck) -> Json:
        from cinco.ui.cousins.serialise import serialise_deck

        return serialise_deck(self._deck(body))

    def _rules(self, body: _NewGame) -> "Rules":
        from cinco.cousins.game.rules import Rules

        return Rules(body.variant, body.placing, self._deck(body))

    def _deck(self, body: _OwnDeck) -> "Deck":
        """The file that the browser sent, or else this server's."""
        from cinco.cousins.game.deckfile import load_deck, read_deck

        if body.deck is not None:
            return read_deck(body.deck)
        return self.deck or load_deck()


def cousins_page() -> Any:
    from cinco.ui.component import PageComponent

    return PageComponent(CousinsPage)
