"""What a person is told about a decision.

`ranking` comes first: its `hint` takes the figures of `search.estimates`, picks the move to star
and puts the rest in order. `answers` has the values that it returns, and `figures` rounds them.

Asked why, `explanation` puts the words together. `verdicts` says how a move compares with the star,
and `mixes` which moves to vary between. `merits` and `faults` weigh the `reasons` for a move and
against it, from the facts in `candidates`, which follows each move through the `worlds`. `wording`
turns all of those into sentences.
"""
