"""What the coach's pages share. They import the engine late, so that the room shows first."""

from typing import ClassVar

from cinco.core.documents import Json
from cinco.game.pictures import deck_sprite
from cinco.ui.board.extras import extras_constants
from cinco.ui.coach.jobs import Job
from cinco.ui.page import Page


class CoachPage(Page):
    """The looks and the warm-up of the coach's pages, each of which has one background `job`."""

    styles: ClassVar[tuple[str, ...]] = (
        "common/art/moods.css",
        "common/base.css",
        "common/cards/cards.css",
        "common/cards/table.css",
        "common/dialogs.css",
        "common/cards/advice.css",
        "coach/layout.css",
        "coach/panel.css",
        "coach/small.css",
        "common/cards/extras.css",
    )
    domains: ClassVar[tuple[str, ...]] = ("coach", "board", "modes", "house", "friends")

    def __init__(self) -> None:
        self.job = Job()

    @classmethod
    def constants(cls) -> Json:
        """Return the pictures of the deck, and the modes' cards and characters."""
        return {"deck": deck_sprite(), "modes": extras_constants()}

    @staticmethod
    def warm_up() -> None:
        """Compile and load what an evaluation needs, by making one."""
        from cinco.coach.mistakes import Evaluation
        from cinco.game.position import Position
        from cinco.strategy.search.tricks import warm_up_tricks
        from cinco.ui.board.hints import serialise_hint
        from cinco.ui.coach.serialise import serialise_decision

        any_position = Position((1, 9), 7)
        hint = Evaluation(any_position.view()).quick
        serialise_decision(hint.view)
        serialise_hint(hint)
        warm_up_tricks(hint.view)
