"""The Cousins' War, designed by David J. Mortimer. Unofficial, and with cards of our own."""

from typing import Any

from cinco.core import lazy

_MODULES = {
    "Action": "game.actions",
    "Game": "game.game",
    "House": "game.cards",
    "IllegalAction": "game.game",
    "Rules": "game.rules",
    "View": "game.view",
    "dumps": "game.records",
    "hint": "strategy.guide",
    "load_deck": "game.deckfile",
    "loads": "game.records",
    "player": "strategy.players",
    "simulate": "stats.simulation",
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    return lazy.imported(__name__, _MODULES, name)


def __dir__() -> list[str]:
    return __all__
