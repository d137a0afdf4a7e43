"""The messages of a tab at a board. The engine is imported late, so that the menu shows first."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from cinco.core.documents import Json
from cinco.core.schemas import between
from cinco.core.texts import LANGUAGES
from cinco.game.pictures import deck_sprite
from cinco.ui.board.extras import extras_constants
from cinco.ui.board.manual import manual_html
from cinco.ui.board.menu import MAX_NOTES, MENU
from cinco.ui.page import Body, Page, Refusal, handler

if TYPE_CHECKING:
    from cinco.ui.board.clock import TurnClock
    from cinco.ui.board.session import Session

# In the order in which they must apply.
_STYLES = (
    "common/art/moods.css",
    "board/manual.css",
    "common/base.css",
    "common/cards/cards.css",
    "common/cards/table.css",
    "common/dialogs.css",
    "common/cards/advice.css",
    "board/menu.css",
    "board/phone.css",
    "common/cards/extras.css",
    "board/ladder.css",
    "common/friends/friends.css",
    "board/tight.css",
)


class _Notes(Body):
    match: str
    text: str


class _Archive(Body):
    deal: int
    first: Annotated[int, between(0, 10**6)] = Field(alias="from")


class BoardPage(Page):
    """What the lobby and a notebook's board have in common."""

    script = "board/main.js"
    modules = ("board/*.js", "board/*.svg", "common/art/icons.svg", "common/art/tavern.svg")
    styles = _STYLES
    domains: ClassVar[tuple[str, ...]] = ("board", "modes", "house", "friends")

    @classmethod
    def constants(cls) -> Json:
        manual = {language: manual_html(language) for language in LANGUAGES}
        pictures = {"deck": deck_sprite(), "modes": extras_constants()}
        return {**pictures, "manual": manual, "menu": MENU, "max_notes": MAX_NOTES}

    @staticmethod
    def warm_up() -> None:
        from cinco.ui.board.matches import warm_up_engine

        warm_up_engine()

    @property
    def session(self) -> "Session | None":
        raise NotImplementedError

    def clock_of(self, session: "Session | None") -> "TurnClock | None":
        return None

    def state(self) -> Json:
        session = self.session
        clock = self.clock_of(session)
        if session is None:
            return {"table": None}
        from cinco.ui.board.hints import hint_for

        shown = {"table": session.state() | {"clock": clock and clock.state()}}
        advice = hint_for(session, self.later, lambda: self.refresh(everywhere=True))
        return shown | {"hint": advice} if advice else shown

    @handler(move=True)
    def play(self, body: Json) -> None:
        from cinco.ui.board.serialise import read_action

        action = read_action(body)
        if action.kind == "done":
            self._move(lambda session: session.done(), ends_turn=True)
        else:
            self._move(lambda session: session.play(action))

    @handler(move=True)
    def next(self, body: Json) -> None:
        self._move(lambda session: session.next_deal(), ends_turn=True)

    @handler(warm=True)
    def order(self, body: Json) -> None:
        self._seated().reorder(body)
        self._changed()

    @handler(warm=True)
    def notes(self, body: _Notes) -> None:
        if body.match != self._seated().kept.id:
            raise Refusal("refusal.no_match")
        self._seated().write_notes(body.text)
        self._changed()

    @handler(warm=True)
    def archive(self, body: _Archive) -> Json:
        return self._seated().archive(body.deal, body.first)

    @handler(warm=True)
    def manual(self, body: Json) -> str:
        """With this table's house rules."""
        return manual_html(self.language, self._seated().match.rules)

    def _move(self, make: Callable[["Session"], None], ends_turn: bool = False) -> None:
        session = self._seated()
        clock = self.clock_of(session)
        if not (clock and clock.enforce()):
            make(session)
            if clock and (ends_turn or not session.on_turn):
                clock.new_turn()
        self.refresh()

    def _changed(self) -> None:
        """Something that is kept beside the match has."""
        self.refresh(everywhere=True)

    def _seated(self) -> "Session":
        if (session := self.session) is None:
            raise Refusal("refusal.no_match")
        return session
