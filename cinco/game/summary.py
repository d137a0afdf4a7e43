"""The shape of `Match.summary()`. It stands apart so that a list of matches needs no engine."""

from typing import Annotated, Any, Literal

from pydantic import Field

from cinco.core.schemas import Schema
from cinco.engine.config import USUAL


class HouseRules(Schema):
    """The house rules as JSON has them. Only their types are checked: `Rules` checks values."""

    lone_five: int = USUAL["lone_five"]
    sum_five: int = USUAL["sum_five"]
    approximation: int = USUAL["approximation"]
    deck: int = USUAL["deck"]
    hand_size: int = USUAL["hand_size"]
    no_repeat: bool = True
    forfeit_empties: int = USUAL["forfeit_empties"]


class _Rules(HouseRules):
    """The rules as a summary has them."""

    call: Literal["own_turn", "at_once"]
    mode: Literal["traditional", "standard", "challenge"] = "traditional"
    characters: Annotated[list[str], Field(min_length=2, max_length=2)] | None = None


class Summary(Schema):
    """What a list of matches shows of one: its settings, its score and how it ended."""

    target: Literal[15, 45]
    rules: _Rules
    details: dict[str, Any]
    score: list[int] = Field(min_length=2, max_length=2)
    deals: int
    winner: Literal[0, 1] | None
    finish: Literal["points", "time", "resignation"] | None
    told: bool = False  # it is a transcript of a game with real cards, which may have no winner
