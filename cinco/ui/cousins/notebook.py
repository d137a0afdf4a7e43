"""The Cousins' War in a notebook: a position on the felt, and the table itself."""

from dataclasses import dataclass
from functools import partial

from cinco.core.templates import template
from cinco.core.texts import text
from cinco.cousins.game.view import View
from cinco.game.scenes import READER
from cinco.ui.component import PageComponent
from cinco.ui.cousins.page import CousinsPage

__all__ = ["position", "table"]


@dataclass(frozen=True)
class Position:
    view: View

    def _repr_html_(self) -> str:
        view, language = self.view, READER.language
        hand = [f"{view.rules.deck[c].name(language)} ({view.points(c)})" for c in view.hand]
        drawing = template("ui/assets/cousins/position.html")
        return str(drawing.render(view=view, hand=hand, say=partial(text, "cousins", language)))


def position(view: View) -> Position:
    """The cubes of each zone, York's above Lancaster's, and the hand."""
    return Position(view)


def table() -> PageComponent:
    """The table of /cousins. Its games are saved like any others."""
    return PageComponent(CousinsPage)
