"""Lines: how the cards got where they are, as one seat saw it, in a text that a person can type.

    deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8

`line` has the public class. Start with `steps`, the values that a line is made of, and `writing`
and `reading`, its text. `stages` follows a line from its start and refuses an impossible one, with
`turns` for the engine's rules and `whereabouts` for the cards. `suits` then names each card, so
that `viewing` can build a View and `dealing` a whole Deal. `watching` goes from a View to a line.
`exploring` lists what may follow a line, and retells it from either hand.
`study` holds a line with its variations, for the analysis board.
"""
