"""Cinco: make your hand sum to 5 and call it."""

import lazy_loader

__version__ = "0.1.0"

# Each name is imported when first used, so that importing the package loads nothing heavy.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=["cousins", "envs", "stats"],
    submod_attrs={
        "game.actions": ["Action", "IllegalAction", "Kind"],
        "game.cards": ["Card", "Suit"],
        "game.deal": ["Deal"],
        "game.match": ["Match"],
        "game.position": ["Position"],
        "game.rules": ["Ending", "Mode", "Outcome", "Rules"],
        "game.view": ["Event", "View"],
        "stats.results": ["Simulation"],
        "stats.simulation": ["simulate"],
        "strategy.hints.ranking": ["hint"],
        "strategy.player": ["player"],
        "ui.board.notebook": ["board"],
    },
)
