"""The shape of `Match.summary()`, which stands apart so that a list of games needs no engine."""

from typing import Literal

from cinco.core.schemas import Schema


class Summary(Schema):
    """What a list of matches shows of one: seat 0's house, its rival, and how far it has got."""

    house: Literal["york", "lancaster"]
    rival: Literal["cuervo", "greedy", "random", "friend"]
    variant: bool
    round: int
    winner: Literal["york", "lancaster"] | None
