"""Cards, deals, views and matches: the game as Python objects, over the engine's integers.

Start with the values: `cards`, `actions`, `rules` and `moves`. Then read `view`, which is what one
seat knows; `deal`, which holds the hidden cards and calls the engine; and `match`, which keeps the
score over several deals. A deal has three helpers: `arranging` checks a position set up by hand,
`extras` hands out the other modes' extras, and `objections` says why a move is illegal.

The rest are forms of those objects. `position` and `position_text` give a position as a line of
text; `notation`, `records` and `summary` give a match as JSON; `scenes` and `pictures` draw it.
`lines` gives a deal as one seat saw it, also as text. `clock` is the turn clock.
"""
