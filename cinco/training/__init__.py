"""What runs before play: training the networks, building their tables, and measuring them.

For training, read `experience` (the deals and batches to learn from), `model` (the network in
floating point), `losses`, `trainer` (the loop that applies a loss), `tasks` (what it is given to
train), `trials` (whether the result is used) and `recipes` (the stages of `cinco train` and
`cinco exploit`). For the latter, `opponents` plays against anyone's player, `imitation` copies one,
and `local_response` is the search. Whatever imports `model` needs JAX.

The rest can be read in any order. `action_table` and `thumb` build tables from a trained strategy.
`accuracy`, `calibration` and `reading` measure the hints, and `balance` measures the modes.
"""
