"""The Cousins' War, designed by David J. Mortimer. Unofficial, and with cards of our own."""

from importlib import import_module
from typing import Any

# Each name is imported when first used, so that the command line starts at once.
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
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
