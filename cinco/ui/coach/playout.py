"""The page at `/playout?position=TEXT`: the board, at one deal from a given position."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.analysis import PositionText
from cinco.ui.page import handler


class _Sitting(PositionText):
    resume: bool = False


class PlayoutPage(LobbyPage):
    script = "board/playout.js"
    domains = (*LobbyPage.domains, "coach")

    @handler(warm=True)
    def sit(self, body: _Sitting) -> None:
        from cinco.ui.coach.playout_session import PositionSession

        position = body.position()
        self._warm_up_for(position.rules)
        self._practise(PositionSession(position), body.resume)
