"""The compiled rules of The Cousins' War, which work on NumPy records and integers alone.

Start with `state`, which lays out a position, the cards and an action, then `tape` (chance, and
the log of a step) and `dice`. `board` answers small questions about a position, and `options`
lists the legal actions. `rules.step` plays one of them, through `plays` for the cards and `battle`
for the dice. `sight` hides a position from a side, and `single` is the way in from Python.
"""
