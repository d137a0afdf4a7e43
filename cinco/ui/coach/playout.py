"""The page at `/playout?position=TEXT`: the board, at one deal from a given position."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.analysis import PositionText
from cinco.ui.page import handler


class PlayoutPage(LobbyPage):
    script = "board/playout.js"
    domains = (*LobbyPage.domains, "coach")

    @handler(warm=True)
    def sit(self, body: PositionText) -> None:
        from cinco.ui.coach.playout_session import PositionSession

        session = PositionSession(body.position())
        self._stand()
        self._unsaved = session
