"""Cinco: make your hand sum to 5 and call it.

Start with `Deal`, which plays one deal, and `Match`, which plays deals up to a target. A `player`
chooses actions from a seat's `View`, `hint` ranks them, `simulate` plays many deals, `arena`
compares many players, and `board` puts a game in a notebook.

To read the source, go through `core`, `engine`, `game` and `strategy` in that order: each uses only
those before it. docs/architecture.md describes the other packages.
"""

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
        "game.lines.line": ["Line"],
        "game.match": ["Match"],
        "game.position": ["Position"],
        "game.rules": ["Ending", "Mode", "Outcome", "Rules"],
        "game.view": ["Event", "View"],
        "stats.results": ["Simulation"],
        "stats.round_robin": ["arena"],
        "stats.simulation": ["simulate"],
        "strategy.hints.ranking": ["hint"],
        "strategy.player": ["player"],
        "ui.board.notebook": ["board"],
    },
)
