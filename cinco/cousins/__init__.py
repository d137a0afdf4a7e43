"""The Cousins' War, designed by David J. Mortimer. It is unofficial, and the cards are our own.

York and Lancaster fight five rounds for three regions. Each round ends in a battle of hidden dice
and bluffs. Read the folders in this order: `engine` has the compiled rules, `game` wraps them in
plain Python values, `strategy` has the players and the guide, and `stats` simulates many games.
"""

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
