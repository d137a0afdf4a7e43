"""The shape of `Match.summary()`. It stands apart so that a list of games needs no engine."""

from typing import Literal

from cinco.core.schemas import Schema


class Summary(Schema):
    house: Literal["york", "lancaster"]
    rival: Literal["cuervo", "greedy", "random", "friend"]
    variant: bool
    round: int
    winner: Literal["york", "lancaster"] | None
