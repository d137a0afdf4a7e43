"""Cinco: make your hand sum to 5 and call it."""

from typing import Any

from cinco.core import lazy

__version__ = "0.1.0"

_MODULES = {
    "Action": "game.actions",
    "Card": "game.cards",
    "Deal": "game.deal",
    "Ending": "game.rules",
    "Event": "game.view",
    "IllegalAction": "game.actions",
    "Kind": "game.actions",
    "Match": "game.match",
    "Mode": "game.rules",
    "Outcome": "game.rules",
    "Position": "game.position",
    "Rules": "game.rules",
    "Simulation": "stats.results",
    "Suit": "game.cards",
    "View": "game.view",
    "board": "ui.board.notebook",
    "cousins": "cousins",
    "envs": "envs",
    "hint": "strategy.hints",
    "player": "strategy.players",
    "simulate": "stats.simulation",
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    return lazy.imported(__name__, _MODULES, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
