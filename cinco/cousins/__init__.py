"""The Cousins' War, designed by David J. Mortimer. Unofficial, and with cards of our own."""

import lazy_loader

# Each name is imported when first used, so that importing the package loads nothing heavy.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "game.actions": ["Action"],
        "game.cards": ["House"],
        "game.deckfile": ["load_deck"],
        "game.game": ["Game", "IllegalAction"],
        "game.records": ["dumps", "loads"],
        "game.rules": ["Rules"],
        "game.view": ["View"],
        "stats.simulation": ["simulate"],
        "strategy.guide": ["hint"],
        "strategy.players": ["player"],
    },
)
