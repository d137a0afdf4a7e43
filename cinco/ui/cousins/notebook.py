"""The Cousins' War in a notebook: a position on the felt, and the table itself."""

from dataclasses import dataclass
from html import escape

from cinco.core.texts import text
from cinco.cousins.game.view import View
from cinco.game.scenes import READER, _row, _styled
from cinco.ui.cousins.page import CousinsTable
from cinco.ui.shell import Shell

__all__ = ["position", "table"]

_CUBES = "⬜🟥"


@dataclass(frozen=True)
class Position:
    view: View

    def _repr_html_(self) -> str:
        view, language = self.view, READER.language

        def say(key: str, **blanks: object) -> str:
            return escape(text("cousins", language, key, **blanks))

        zones = [
            f"<div><b>{say(f'zone.{zone}').capitalize()}</b><br>"
            + "<br>".join(cube * count or "–" for cube, count in zip(_CUBES, pair, strict=True))
            + "</div>"
            for zone, pair in view.cubes.items()
        ]
        hand = (f"{view.rules.deck[c].name(language)} ({view.points(c)})" for c in view.hand)
        title = f"{say(f'house.{view.house}')} · {say('round', round=view.round)}"
        foot = f"{say('hand')}: {escape(', '.join(hand))}"
        return _styled("cinco-felt", _row(f"<b>{title}</b>") + _row(*zones) + _row(foot))


def position(view: View) -> Position:
    """The cubes of each zone, York's above Lancaster's, and the hand."""
    return Position(view)


def table() -> Shell:
    """The table of /cousins. Its games are saved like any others."""
    return Shell(CousinsTable)
