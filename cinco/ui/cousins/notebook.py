"""The Cousins' War in a notebook: a position on the felt, and the table itself."""

from dataclasses import dataclass
from functools import partial

from cinco.core.templates import template
from cinco.core.texts import text
from cinco.cousins.game.view import View
from cinco.game.scenes import READER
from cinco.ui.board.notebook import FIT_TO_WINDOW
from cinco.ui.component import PageComponent
from cinco.ui.cousins.page import CousinsPage

__all__ = ["position", "table"]


@dataclass(frozen=True)
class Position:
    """A view that a notebook shows as a drawing."""

    view: View

    def _repr_html_(self) -> str:
        view = self.view
        language = READER.language
        deck = view.rules.deck
        hand = [f"{deck[card].name(language)} ({view.points(card)})" for card in view.hand]
        drawing = template("ui/assets/cousins/position.html")
        return str(drawing.render(view=view, hand=hand, say=partial(text, "cousins", language)))


def position(view: View) -> Position:
    """Draw a view in a notebook: each zone's cubes, York's above Lancaster's, and the hand.

    Args:
        view: What one house knows of a game.

    Example:
        >>> from cinco import cousins
        >>> from cinco.ui.cousins.notebook import position
        >>> drawing = position(cousins.Game(seed=7).view("york"))
        >>> "York" in drawing._repr_html_()
        True
    """
    return Position(view)


def table() -> PageComponent:
    """Return the table of /cousins, to play at in a notebook. Its games are saved like any others.

    Example:
        >>> from cinco.ui.cousins.notebook import table
        >>> type(table()).__name__
        'PageComponent'
    """
    return PageComponent(CousinsPage, stylesheets=[FIT_TO_WINDOW])
