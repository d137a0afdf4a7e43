"""What a strategy is told: a seat's knowledge of a deal, as numbers that kernels can use.

Read `hands` first, for the buckets and shapes that hands are reduced to. `memory` keeps what a
player has seen of earlier moves, and `choices` joins it with the present into a `Decision`, and
numbers the moves. A network reads a decision through `one_hot`, `groups` and `encoding`; the action
table reads it through `situations`.
"""
