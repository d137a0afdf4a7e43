"""What the coach's pages share. They import the engine late, so that the room shows first."""

from cinco.core.documents import Json
from cinco.game.pictures import deck_sprite
from cinco.ui.board.extras import extras_constants
from cinco.ui.coach.errands import Errand
from cinco.ui.page import Page


class Desk(Page):
    styles = (
        "art/moods.css",
        *(f"board/{name}.css" for name in ("base", "cards", "table", "papers")),
        *(f"coach/{name}.css" for name in ("desk", "panel", "small")),
        "board/extras.css",
    )
    domains = ("coach", "board", "modes", "position")

    def __init__(self) -> None:
        self.errand = Errand()

    @classmethod
    def constants(cls) -> Json:
        return {"deck": deck_sprite(), "modes": extras_constants()}

    @staticmethod
    def warm_up() -> None:
        from cinco.coach.mistakes import Opinion
        from cinco.game.position import Position
        from cinco.ui.coach.showing import seen

        seen(Opinion(Position((1, 9), 7).view()).quick.view)
