"""What a move is worth, given only what its player has seen.

Read `evidence` and `beliefs` first: they turn a view into a sample of the whole deals that may lie
behind it, with the help of `placing` and `memo`. Each of the next three values a move over that
sample in its own way: `rollouts` plays the deal out, `critic` asks a network that sees both hands,
and `action_table` looks up what happened in like situations. `estimates` joins them into the
figures of a hint. `outlook` looks one move ahead, for the hint's reasons.
"""
