"""What a move is worth, given only what its player has seen.

Read `evidence` and `beliefs` first: they turn a view into a sample of the whole deals that may lie
behind it, with the help of `placing`, `sampling` and `memo`, and of `precedents` for a position
without a history. `rival_range` tells the rival's hands in that sample.

`rollouts` values a move over the sample by playing the deal out, and `critic` by asking a network
that sees both hands. `estimates` joins those into the figures of a hint, for each of the view's
`moves`, from the `knowledge` that was computed beforehand; the `action_table` tells it how far off
it may be. `racing` stops the play-outs once the verdicts are known.

`tricks` finds the moves that work only while the rival misreads them. `outlook` looks as far as the
mover's next turn, for the hint's reasons, and `sequels` four turns ahead.
`continuations` lists the likeliest of those.
"""
