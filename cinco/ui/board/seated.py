"""The messages of a tab at a table. The engine is imported late, so that the menu shows first."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.game.pictures import deck_sprite
from cinco.ui.board.extras import extras_constants
from cinco.ui.board.manual import manual_html
from cinco.ui.board.menu import MAX_NOTES, MENU
from cinco.ui.page import Page, Refusal, handler

if TYPE_CHECKING:
    from cinco.ui.board.table import Table
    from cinco.ui.board.timing import Timing

_SHEETS = ("base", "cards", "table", "papers", "menu", "phone", "extras", "ladder")


class Seated(Page):
    """What the tavern and a notebook's board have in common."""

    script = "board/main.js"
    styles = ("art/moods.css", "manual.css", *(f"board/{name}.css" for name in _SHEETS))
    domains: ClassVar[tuple[str, ...]] = ("board", "modes")

    @classmethod
    def constants(cls) -> Json:
        manual = {language: manual_html(language) for language in LANGUAGES}
        pictures = {"deck": deck_sprite(), "modes": extras_constants()}
        return {**pictures, "manual": manual, "menu": MENU, "max_notes": MAX_NOTES}

    @staticmethod
    def warm_up() -> None:
        from cinco.ui.board.hosting import rehearse

        rehearse()

    @property
    def table(self) -> "Table | None":
        raise NotImplementedError

    @property
    def timing(self) -> "Timing | None":
        return None

    def state(self) -> Json:
        table, timing = self.table, self.timing
        if table is None:
            return {"table": None}
        from cinco.ui.board.advice import advice_for

        shown = {"table": table.shown() | {"clock": timing and timing.shown()}}
        advice = advice_for(table, self.later, lambda: self.refresh(everywhere=True))
        return shown | {"hint": advice} if advice else shown

    @handler(move=True)
    def play(self, body: Json) -> None:
        from cinco.ui.board.showing import read_action

        action = read_action(body)
        if action.kind == "done":
            self._move(lambda table: table.done(), ends_turn=True)
        else:
            self._move(lambda table: table.play(action))

    @handler(move=True)
    def next(self, body: Json) -> None:
        self._move(lambda table: table.next_deal(), ends_turn=True)

    @handler(warm=True)
    def order(self, body: Json) -> None:
        self._seat().reorder(body.get("cards"))
        self.refresh(everywhere=True)

    @handler(warm=True)
    def notes(self, body: Json) -> None:
        if body.get("match") != self._seat().kept.id:
            raise Refusal("refusal.no_match")
        self._seat().write_notes(body.get("text"))
        self.refresh(everywhere=True)

    @handler(warm=True)
    def archive(self, body: Json) -> Json:
        return self._seat().archive(body.get("deal"), body.get("from"))

    def _move(self, make: Callable[["Table"], None], ends_turn: bool = False) -> None:
        table, timing = self._seat(), self.timing
        if not (timing and timing.enforce()):
            make(table)
            if timing and ends_turn:
                timing.new_turn()
        self.refresh()

    def _seat(self) -> "Table":
        if (table := self.table) is None:
            raise Refusal("refusal.no_match")
        return table
