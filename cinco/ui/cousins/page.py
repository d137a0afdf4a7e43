"""The page at /cousins. The engine is imported late, so that the page shows at once."""

import base64
from typing import TYPE_CHECKING, Any, ClassVar

from cinco.core.documents import Json
from cinco.ui.page import Page, Refusal, handler

if TYPE_CHECKING:
    from cinco.cousins.game.cards import Deck
    from cinco.cousins.strategy.match import Match


class CousinsTable(Page):
    title = "The Cousins’ War"
    script = "cousins/main.js"
    styles = (
        *("art/moods.css", "board/base.css", "board/papers.css"),
        *(f"cousins/{name}.css" for name in ("table", "map", "cards", "field", "gate", "phone")),
    )
    domains = ("cousins",)
    game = "cousins"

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

    def state(self) -> Json:
        if self.saved is None:
            waiting = [{"id": m.id, "updated": m.updated, **m.summary} for m in self.matches(False)]
            return {"table": None, "saves": waiting, "ownDeck": self.deck is not None}
        from cinco.ui.cousins.showing import table_of

        place = {"id": self.saved.id, "turn": self.saved.revision, "rival": self._match.rival}
        return {"table": place | table_of(self._match.view)}

    @property
    def _match(self) -> "Match":
        if self.saved is None:
            raise Refusal("refusal.no_game")
        match: Match = self.saved.game
        return match

    @handler(warm=True)
    def start(self, body: Json) -> None:
        from cinco.cousins.game.rules import Rules
        from cinco.cousins.strategy.match import Match

        rules = Rules(body.get("variant", False), body.get("placing", "strict"), self._deck(body))
        self.start_match(Match.start(rules, body.get("house"), body.get("rival", "cuervo")))

    @handler(warm=True)
    def resume(self, body: Json) -> None:
        self.open_match(body.get("id"))

    @handler
    def leave(self, body: Json) -> None:
        self.leave_match()

    @handler(move=True)
    def act(self, body: Json) -> None:
        match = self._match
        if body.get("action") not in [str(action) for action in match.view.legal_actions]:
            raise Refusal("refusal.illegal")
        match.act(body["action"])

    @handler(move=True)
    def reply(self, body: Json) -> None:
        """The browser asks for each of the rival's decisions when it has shown the last."""
        self._match.reply()

    @handler(warm=True)
    def guide(self, body: Json) -> None:
        from cinco.cousins.strategy.guide import hint
        from cinco.ui.cousins.showing import hint_of

        view, turn = self._match.view, len(self._match.journal)
        place = {"id": self.saved and self.saved.id, "turn": turn}
        if view.legal_actions and not self.later(
            lambda: hint_of(hint(view, seed=turn)), lambda found: self.push("hint", place | found)
        ):
            raise Refusal("refusal.busy")

    @handler(warm=True)
    def record(self, body: Json) -> str:
        if not self._match.over:
            raise Refusal("refusal.unfinished")  # it would show the rival's hand
        return self._match.to_json()

    @handler
    def cards(self, body: Json) -> Json:
        from cinco.ui.cousins.showing import deck_of

        return deck_of(self._deck(body))

    def _deck(self, body: Json) -> "Deck":
        """The file that the browser sent, in base 64, or else this server's."""
        from cinco.cousins.game.deckfile import load_deck, read_deck

        if isinstance(body.get("deck"), str):
            return read_deck(base64.b64decode(body["deck"], validate=True))
        return self.deck or load_deck()


def cousins_page() -> Any:
    from cinco.ui.shell import Shell

    return Shell(CousinsTable)
