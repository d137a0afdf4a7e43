"""The page at `/analysis?position=TEXT`. It keeps nothing: each message carries the text."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, handler

if TYPE_CHECKING:
    from cinco.coach.mistakes import Evaluation
    from cinco.game.position import Position


class PositionText(Body):
    """A message that gives a position as text, such as "hand 5 9 / up 7"."""

    text: str

    def position(self) -> "Position":
        """Parse the text, or raise a ValueError that says what is wrong with it."""
        from cinco.game.position import Position

        return Position.parse(self.text)


class AnalysisPage(CoachPage):
    """The analysis board, which shows any position with the value of each move."""

    script = "coach/analysis.js"

    @handler(warm=True)
    def position(self, body: PositionText) -> Json:
        """Return the position in its one spelling and as fields, with its instant hint."""
        from cinco.ui.board.hints import serialise_hint
        from cinco.ui.board.matches import warm_up_house
        from cinco.ui.coach.serialise import serialise_decision

        position = body.position()
        if position.rules.house_changes:
            self.wait_for(warm_up_house)
        hint = _evaluate(position).quick
        fields = asdict(position) | {"house": position.rules.house_changes}
        shown = {"text": str(position), "fields": fields, "hint": serialise_hint(hint)}
        return serialise_decision(hint.view) | shown

    @handler(warm=True)
    def refine(self, body: PositionText) -> Json:
        """Return the position's hint after play-outs, or PENDING while they run."""
        from cinco.ui.coach.serialise import serialise_evaluation

        position = body.position()
        return self.job.answer(position, lambda: serialise_evaluation(_evaluate(position)))


def _evaluate(position: "Position") -> "Evaluation":
    from cinco.coach.mistakes import Evaluation

    return Evaluation(position.view(), position.score, position.target)
