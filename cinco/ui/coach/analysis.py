"""The page at `/analysis`. It keeps nothing: each message carries the study that the address holds.

`cinco.game.lines.study` says what that address is, and `analysis_board.py` writes the answers.
"""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from cinco.core.documents import Json
from cinco.ui.board.menu import MENU
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, handler

if TYPE_CHECKING:
    from cinco.game.lines.study import Study

_LONG_TEXT = 2000  # Characters. A longer study is read in the background, while others play on.


class StudyText(Body):
    """A message that gives a study as text: a line, a position, or the query of an address."""

    text: str

    def study(self) -> "Study":
        """Read the text, or raise a ValueError that says what is wrong with it."""
        from cinco.game.lines.study import Study

        return Study.read(self.text)


class _Change(StudyText):
    """A study, and at most one change to make to it."""

    go: list[int] | None = Field(None, min_length=2, max_length=2)  # A branch and a step.
    play: str | None = None  # A step, or who was nearer to 5, as a line writes it.
    typed: str | None = None
    edit: Literal["promote", "delete"] | None = None

    def changed(self) -> "Study":
        """Return the study after the change, or raise a ValueError if it cannot be made."""
        from cinco.game.lines.study import Study

        study = self.study()
        if self.go is not None:
            return study.go(*self.go)
        if self.play is not None:
            return study.play(self.play)
        if self.typed is not None:
            return study.merge(Study.read(self.typed))
        if self.edit == "promote":
            return study.promote()
        if self.edit == "delete":
            return study.delete()
        return study


class AnalysisPage(CoachPage):
    """The analysis board: a line with its variations, each move's value, and the rival's range."""

    script = "coach/analysis/main.js"
    styles = (*CoachPage.styles, "coach/analysis/analysis.css")
    domains = (*CoachPage.domains, "analysis")

    @classmethod
    def constants(cls) -> Json:
        """Return what the coach's pages are sent, and the values that each house rule may take."""
        return super().constants() | {"house": MENU["house"]}

    @staticmethod
    def warm_up() -> None:
        """Compile and load what the board needs, by describing a short line."""
        from cinco.game.lines.reading import EXAMPLE
        from cinco.game.lines.study import Study
        from cinco.ui.coach.analysis_board import serialise_study

        CoachPage.warm_up()
        serialise_study(Study.read(str(EXAMPLE)))

    @handler(warm=True)
    def study(self, body: _Change) -> Json:
        """Return all that the board shows of a study after a change, with the instant hint."""
        from cinco.ui.board.matches import warm_up_house
        from cinco.ui.coach.analysis_board import serialise_study

        if len(body.text) + len(body.typed or "") > _LONG_TEXT:
            return self.work_out(lambda: serialise_study(body.changed()))
        study = body.changed()
        if study.line.rules.house_changes:
            self.wait_for(warm_up_house)
        # House rules need play-outs, and a position needs real deals that reach it.
        is_slow = study.line.rules.house_changes or study.line.start.setup
        return self.work_out(lambda: serialise_study(study)) if is_slow else serialise_study(study)

    @handler(warm=True)
    def refine(self, body: StudyText) -> Json:
        """Return the hint at the end of a line after play-outs, or PENDING while they run."""
        from cinco.ui.coach.analysis_board import serialise_refined

        return self.job.answer(body, lambda: serialise_refined(body.study().here))

    @handler(warm=True)
    def judge(self, body: _Change) -> Json:
        """Return the cost of my move that leads to the place `go`, or PENDING until it is known."""
        from cinco.ui.coach.analysis_board import serialise_verdict

        return self.job.answer(body, lambda: serialise_verdict(body.changed().here))
