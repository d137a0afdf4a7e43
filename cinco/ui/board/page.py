"""The messages of a tab at a board. The engine is imported late, so that the menu shows first."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import between
from cinco.core.texts import LANGUAGES
from cinco.game.pictures import deck_sprite
from cinco.game.rules import Rules
from cinco.game.summary import HouseRules
from cinco.ui.board.extras import extras_constants
from cinco.ui.board.manual import manual_html
from cinco.ui.board.menu import MAX_NOTES, MENU
from cinco.ui.page import Body, Page, handler
from cinco.ui.server import background

if TYPE_CHECKING:
    from cinco.ui.board.session import Session

Move = Callable[["Session"], None]  # makes a change to a session's match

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
    "common/lines.css",
    "board/tight.css",
)


class _Notes(Body):
    match: str
    text: str


class _Manual(Body):
    house: HouseRules | None = None


class _Archive(Body):
    deal: int
    first: Annotated[int, between(0, 10**6)] = Field(alias="from")


class BoardPage(Page):
    """A page that shows a board: the lobby, or a notebook's.

    It has the board's looks, and the methods by which its `Board` part reaches the match.
    """

    script = "board/main.js"
    styles = _STYLES
    late_constants = ("manual",)
    domains: ClassVar[tuple[str, ...]] = ("board", "modes", "house", "friends", "lines")

    @classmethod
    def constants(cls) -> Json:
        """Return the cards' pictures, the manual in each language, and the menu."""
        return {
            "deck": deck_sprite(),
            "modes": extras_constants(),
            "manual": {language: manual_html(language) for language in LANGUAGES},
            "menu": MENU,
            "max_notes": MAX_NOTES,
        }

    @staticmethod
    @background.plain_python_will_do
    def warm_up() -> None:
        """Compile and load all that a traditional move and its hint need."""
        from cinco.ui.board.matches import warm_up_engine

        warm_up_engine()

    @property
    def session(self) -> "Session | None":
        """Return the session that the tab is playing, or None if it is at the menu."""
        raise NotImplementedError

    def require_session(self) -> "Session":
        """Return the session that the tab is playing, or raise a InputError if there is none."""
        session = self.session
        if session is None:
            raise InputError("refusal.no_match")
        return session

    def make_move(self, move: Move, ends_turn: bool) -> None:
        """Apply `move` to the session. `ends_turn` says that a new turn begins after it."""
        raise NotImplementedError

    def agree_to_next_deal(self) -> bool:
        """Note that the reader asks for the next deal, and return whether it may begin."""
        return True

    def keep_changes(self) -> None:
        """Store what has changed in the session, if the store does not hold it by itself."""


class Board:
    """The part of a `BoardPage` that takes the reader's moves, notes and questions."""

    def __init__(self, page: BoardPage) -> None:
        self._page = page

    def state(self, session: "Session", clock: Json | None = None) -> Json:
        """Return the session's `table` with the state of its clock, and its `hint` if any."""
        from cinco.ui.board.hints import hint_for

        page = self._page
        state = {"table": session.state() | {"clock": clock}}
        hint = hint_for(session, page.later, lambda: page.refresh(everywhere=True))
        if hint:
            state["hint"] = hint
        elif session.guided and session.deciding:
            state |= background.describe_compiling()
        return state

    @handler(move=True)
    def play(self, body: Json) -> None:
        """Make the move that the message describes, or with the kind "done" end the turn."""
        from cinco.ui.board.serialise import read_action

        action = read_action(body)
        if action.kind == "done":
            self._move(lambda session: session.done(), ends_turn=True)
        else:
            self._move(lambda session: session.play(action), ends_turn=False)

    @handler(move=True)
    def next(self, body: Json) -> None:
        """Begin the next deal, once everyone at the board has asked for it."""
        if self._page.agree_to_next_deal():
            self._move(lambda session: session.next_deal(), ends_turn=True)

    @handler(warm=True)
    def order(self, body: Json) -> None:
        """Keep the order into which the reader has dragged their `cards`."""
        self._page.require_session().reorder(body)
        self._page.keep_changes()
        self._page.refresh(everywhere=True)

    @handler(warm=True)
    def notes(self, body: _Notes) -> None:
        """Replace the reader's notes, or refuse if they were written at another match."""
        session = self._page.require_session()
        if body.match != session.kept.id:
            raise InputError("refusal.no_match")
        session.write_notes(body.text)
        self._page.keep_changes()
        self._page.refresh(everywhere=True)

    @handler(warm=True)
    def archive(self, body: _Archive) -> Json:
        """Return a deal of this match from one of its moves on, as the reader saw it."""
        return self._page.require_session().archive(body.deal, body.first)

    @handler
    def manual(self, body: _Manual) -> str:
        """Return the manual as HTML, under this match's rules or, at the menu, the `house` ones."""
        session = self._page.session
        rules = session.match.rules if session else Rules(**dict(body.house or {}))
        return manual_html(self._page.language, rules)

    def _move(self, move: Move, ends_turn: bool) -> None:
        self._page.make_move(move, ends_turn)
        self._page.keep_changes()
        self._page.refresh()
