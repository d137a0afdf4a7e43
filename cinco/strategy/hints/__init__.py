"""What a person is told about a decision.

`ranking` comes first: its `hint` takes the figures of `search.estimates`, picks the move to star
and puts the rest in order. `answers` has the values that it returns. Asked why, `explanation` words
the weightiest of the `reasons` that tell two moves apart.
"""
