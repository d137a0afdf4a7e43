"""The computer's players, and the loop in which they play a deal.

Read `baselines` first, for the players that were written by hand, and `network` for how a trained
one is run. `advice` and `thumb` are the player who follows rules of thumb. `policy` puts all of
these behind one `choose`, which `play` calls until a deal ends; `random_positions` has some of the
places where it may start. `values` predicts each choice's result. `files` and `regular` read
players from table files, and `registry` finds a player by name.
"""
