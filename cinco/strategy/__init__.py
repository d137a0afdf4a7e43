"""What runs while somebody plays: the computer's players, the hints, and what they rest on.

Read the folders in this order. `features` turns what a seat knows into the numbers that a strategy
reads. `players` has the networks, the policies and the loop that plays a deal. `arena` plays many
deals to compare players. `search` estimates what each move is worth, and `hints` ranks the moves
and explains them. `player.py` offers the players to Python code. docs/architecture.md follows one
hint through them all.

Every mode goes through the same kernels. In the traditional one their `extras` and `observation`
are None, and numba compiles them without the branches for Estándar and Desafíos.
"""
