"""Cinco: make your hand sum to 5 and call it."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name is imported when first used, so that `import cinco` loads nothing heavy.
_MODULES = {
    "Action": "game.actions",
    "Card": "game.cards",
    "Deal": "game.deal",
    "Ending": "game.rules",
    "Event": "game.view",
    "IllegalAction": "game.actions",
    "Kind": "game.actions",
    "Match": "game.match",
    "Outcome": "game.rules",
    "Position": "game.position",
    "Rules": "game.rules",
    "Simulation": "stats.results",
    "Suit": "game.cards",
    "View": "game.view",
    "board": "ui.board.notebook",
    "hint": "strategy.hints",
    "player": "strategy.players",
    "simulate": "stats.simulation",
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "envs":
        return import_module("cinco.envs")
    if name not in _MODULES:
        raise AttributeError(f"module 'cinco' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"cinco.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
