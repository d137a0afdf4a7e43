"""The computer's side of The Cousins' War: the solved battle, the players and the guide.

The battle comes first. `exchange` describes one exchange as arrays, `solving` finds its
equilibrium, `plans` stores that, `tactics` plays it, and `exploiting` works out the best response
to it. Outside battle `greedy` values actions at a glance, and `search` plays them out, with
`judging` to score the end of a round; `training` builds the two tables. `kernels` is the way in
from Python, for `players`, for `duel` (many games) and for `guide` and `battle_guide` (hints).
`match` is a saved game against a player or a friend.
"""
