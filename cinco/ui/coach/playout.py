"""The page at `/playout`: the board, at one deal from a step of the analysis board."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.analysis import StudyText
from cinco.ui.page import handler


class _Sitting(StudyText):
    resume: bool = False


class PlayoutPage(LobbyPage):
    """The lobby, with messages that seat the tab at a step of a study, and lead back to it."""

    script = "board/playout.js"
    domains = (*LobbyPage.domains, "coach")

    @handler(warm=True)
    def play_out(self, body: _Sitting) -> None:
        """Start a deal from the study's step, or with `resume` go on with the one left there."""
        from cinco.ui.board.matches import wait_for_rules
        from cinco.ui.coach.playout_session import PlayoutSession

        line = body.study().here
        wait_for_rules(self, line.rules)
        self._practise(PlayoutSession(line), body.resume)

    @handler(warm=True)
    def study(self, body: StudyText) -> str:
        """Return the study's query, at the same step, with the moves played here added to it."""
        from cinco.ui.coach.playout_session import PlayoutSession

        study = body.study()
        session = self._practice
        if not isinstance(session, PlayoutSession) or session.start != study.here:
            return study.query()
        longer = study.add(session.line())
        return longer.go(longer.branch, study.step).query()
