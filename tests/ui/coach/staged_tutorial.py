"""A `panel serve` script for tests: a tavern whose every match begins at a lone 5."""

from cinco.ui.board.tavern import Tavern
from cinco.ui.page import handler
from cinco.ui.shell import Shell
from tests.coaching import with_lone_five


class Staged(Tavern):
    @handler(warm=True)
    def start(self, body):
        self._sit(lambda: self.start_match(with_lone_five(body["mode"])))


Shell(Staged).servable()
