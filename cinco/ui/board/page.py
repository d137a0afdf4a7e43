"""The tavern as a Panel object."""

from cinco.ui.board.tavern import Tavern
from cinco.ui.shell import Shell


def board_page() -> Shell:
    return Shell(Tavern)
