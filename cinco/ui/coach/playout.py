"""The page at `/playout?position=TEXT`: the board, at one deal from a given position."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.analysis import PositionText
from cinco.ui.page import handler


class _Sitting(PositionText):
    resume: bool = False


class PlayoutPage(LobbyPage):
    """The lobby, with one more message that seats the tab at a position."""

    script = "board/playout.js"
    domains = (*LobbyPage.domains, "coach")

    @handler(warm=True)
    def sit(self, body: _Sitting) -> None:
        """Start a deal from the position, or with `resume` go on with the one left there."""
        from cinco.ui.board.matches import wait_for_rules
        from cinco.ui.coach.playout_session import PositionSession

        position = body.position()
        wait_for_rules(self, position.rules)
        self._practise(PositionSession(position), body.resume)
