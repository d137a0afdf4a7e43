"""The page at `/analysis?position=TEXT`. It keeps nothing: each message carries the text."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.ui.coach.desk import Desk
from cinco.ui.page import Refusal, handler

if TYPE_CHECKING:
    from cinco.coach.mistakes import Opinion
    from cinco.game.position import Position


class AnalysisPage(Desk):
    script = "coach/analysis.js"

    @handler(warm=True)
    def position(self, body: Json) -> Json:
        """The position in its one spelling, with the table's hint."""
        from cinco.ui.board.advice import shown_hint
        from cinco.ui.coach.showing import seen

        position = position_in(body)
        hint = _opinion(position).quick
        shown = {"text": str(position), "fields": asdict(position), "hint": shown_hint(hint)}
        return seen(hint.view) | shown

    @handler(warm=True)
    def refine(self, body: Json) -> Json:
        from cinco.ui.coach.showing import judged

        position = position_in(body)
        return self.errand.answer(position, lambda: judged(_opinion(position)))


def position_in(body: Json) -> "Position":
    """The reason for a refusal is told in the reader's language."""
    from cinco.game.position import Position
    from cinco.game.position_text import BadPosition

    try:
        return Position.parse(body.get("text", ""))
    except BadPosition as fault:
        raise Refusal(fault.key, **fault.blanks) from fault


def _opinion(position: "Position") -> "Opinion":
    from cinco.coach.mistakes import Opinion

    return Opinion(position.view(), position.score, position.target)
