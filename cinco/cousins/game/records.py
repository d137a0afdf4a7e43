"""A game as JSON: its rules, its deck, and every action, card and die.

The deck travels with the record, so that retuning the cards never changes a saved game.
"""

import json
from collections.abc import Iterable
from typing import Any

from cinco.core.checks import brief
from cinco.core.documents import Json, NewerFormat, parsed
from cinco.cousins.engine.state import RULES_VERSION
from cinco.cousins.game.deckfile import parse_deck
from cinco.cousins.game.game import Game, Move
from cinco.cousins.game.rules import Rules

FORMAT = 1
MOST_BYTES = 500_000
_NAME = "cousins-war"


def dumps(game: Game) -> str:
    """The whole truth of a game so far, secrets included."""
    return json.dumps({**header_of(game), "moves": game.moves})


def loads(text: str | bytes, seed: int | None = None) -> Game:
    """The game that `dumps` wrote, ready to go on with chance from `seed`."""
    record = read(text)
    return replayed(record, _field(record, "moves", list), seed)


def read(text: str | bytes) -> Json:
    record = parsed("The record", text, MOST_BYTES)
    if not isinstance(record, dict) or record.get("game") != _NAME:
        raise ValueError("This is not a record of The Cousins' War.")
    return record


def header_of(game: Game) -> Json:
    """All of a record but its moves."""
    return {
        "game": _NAME,
        "format": FORMAT,
        "rules": RULES_VERSION,
        "variant": game.rules.variant,
        "placing": game.rules.placing,
        "deck": game.rules.deck.text,
        "opening": game.opening,
    }


def replayed(header: Json, moves: Iterable[object], seed: int | None) -> Game:
    for key, known in (("format", FORMAT), ("rules", RULES_VERSION)):
        if (version := _field(header, key, int)) != known:
            fault = NewerFormat if version > known else ValueError
            raise fault(f"This record has {key} {brief(version)}; this Cinco reads {known}.")
    deck = parse_deck(_field(header, "deck", str))
    rules = Rules(_field(header, "variant", bool), _field(header, "placing", str), deck)
    return Game.replay(_field(header, "opening", list), map(_move, moves), rules, seed)


def _field(record: Json, key: str, kind: type) -> Any:
    if not isinstance(record.get(key), kind):
        raise ValueError(f"The record's '{key}' is missing or is no {kind.__name__}.")
    return record[key]


def _move(entry: Any) -> Move:
    match entry:
        case [str(action), [*chance]]:
            return Move(action, tuple(chance))
    raise ValueError(f"A move is an action and a list of what chance brought, not {brief(entry)}.")
