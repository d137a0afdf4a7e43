"""A game as JSON: its rules, its deck, and every action, card and die.

The deck travels with the record, so that retuning the cards never changes a saved game.
"""

import json
from typing import Annotated

from pydantic import ConfigDict, Field

from cinco.core.checks import instance
from cinco.core.documents import Json, parse_json
from cinco.core.errors import InputError, NewerFormat
from cinco.core.schemas import Schema
from cinco.cousins.engine.state import RULES_VERSION
from cinco.cousins.game.deckfile import parse_deck
from cinco.cousins.game.game import Game, Move
from cinco.cousins.game.rules import Rules

FORMAT = 1
BETWEEN_PEOPLE = 2  # the format of a game whose rival is a person, which may end by resigning
MOST_BYTES = 500_000
_NAME = "cousins-war"
_READABLE = ("format", FORMAT, BETWEEN_PEOPLE), ("rules", RULES_VERSION, RULES_VERSION)


def dumps(game: Game) -> str:
    """The whole truth of a game so far, secrets included."""
    return json.dumps({**header_of(instance(game, Game)), "moves": game.moves})


def loads(text: str | bytes, seed: int | None = None) -> Game:
    """The game that `dumps` wrote, ready to go on with chance from `seed`."""
    record = read(text)
    return replay(record, record.get("moves"), seed)


def read(text: str | bytes) -> Json:
    record = parse_json("The record", text, MOST_BYTES)
    if isinstance(record, dict) and record.get("format") == "cinco-match":
        raise InputError(
            "This is a record of Cinco. Import it with `--game cinco`, or in «Mis juegos»."
        )
    if not isinstance(record, dict) or record.get("game") != _NAME:
        raise InputError("This is not a record of The Cousins' War.")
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


class _Header(Schema):
    model_config = ConfigDict(extra="ignore")  # a saved match adds its seed and its sides

    deck: str
    variant: bool
    placing: str
    opening: list[int]


class _Versions(Schema):
    model_config = ConfigDict(extra="ignore")

    format: int
    rules: int


class _Moves(Schema):
    moves: list[Annotated[tuple[str, list[int]], Field(strict=False)]]  # action, and its chance


def replay(header: Json, moves: object, seed: int | None) -> Game:
    versions = _Versions.read(header)
    for key, first, known in _READABLE:
        if not first <= (version := getattr(versions, key)) <= known:
            fault = InputError(
                "This record has {key} {version}; this Cinco reads {known}.",
                key=key,
                version=version,
                known=known,
            )
            raise NewerFormat(fault.key, **fault.values) if version > known else fault
    stated = _Header.read(header)
    rules = Rules(stated.variant, stated.placing, parse_deck(stated.deck))
    made = [Move(action, tuple(chance)) for action, chance in _Moves.read({"moves": moves}).moves]
    return Game.replay(stated.opening, made, rules, seed)
