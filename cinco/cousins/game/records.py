"""A game as JSON: its rules, its deck, and every action, card and die.

The deck travels with the record, so that retuning the cards never changes a saved game.
"""

import json
from typing import Any

from cinco.core.checks import brief
from cinco.core.documents import parsed
from cinco.cousins.engine.state import RULES_VERSION
from cinco.cousins.game.deckfile import parse_deck
from cinco.cousins.game.game import Game, Move
from cinco.cousins.game.rules import Rules

FORMAT = 1
MOST_BYTES = 500_000
_NAME = "cousins-war"


def dumps(game: Game) -> str:
    """The whole truth of a game so far, secrets included."""
    return json.dumps(
        {
            "game": _NAME,
            "format": FORMAT,
            "rules": RULES_VERSION,
            "variant": game.rules.variant,
            "placing": game.rules.placing,
            "opening": game.opening,
            "moves": game.moves,
            "deck": game.rules.deck.text,
        }
    )


def loads(text: str | bytes, seed: int | None = None) -> Game:
    """The game that `dumps` wrote, ready to go on with chance from `seed`."""
    record = parsed("The record", text, MOST_BYTES)
    if not isinstance(record, dict) or record.get("game") != _NAME:
        raise ValueError("This is not a record of The Cousins' War.")
    for key, known in (("format", FORMAT), ("rules", RULES_VERSION)):
        if _field(record, key, int) != known:
            raise ValueError(f"This record has {key} {brief(record[key])}; Cinco reads {known}.")
    deck = parse_deck(_field(record, "deck", str))
    rules = Rules(_field(record, "variant", bool), _field(record, "placing", str), deck)
    moves = map(_move, _field(record, "moves", list))
    return Game.replay(_field(record, "opening", list), moves, rules, seed)


def _field(record: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(record.get(key), kind):
        raise ValueError(f"The record's '{key}' is missing or is no {kind.__name__}.")
    return record[key]


def _move(entry: object) -> Move:
    match entry:
        case [str(action), list(chance)]:
            return Move(action, tuple(chance))
    raise ValueError(f"A move is an action and a list of what chance brought, not {brief(entry)}.")
