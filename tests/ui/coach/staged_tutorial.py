"""A `panel serve` script for tests: a tavern whose every match begins at a lone 5."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.component import PageComponent
from cinco.ui.page import handler
from tests.coaching import with_lone_five


class Staged(LobbyPage):
    @handler(warm=True)
    def start(self, body):
        self._sit(lambda: self.start_match(with_lone_five(body["mode"])))


PageComponent(Staged).servable()
