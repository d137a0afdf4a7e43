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


def dumps(game: Game) -> str:
    """Return the whole truth of a game so far as JSON, both hands included.

    Args:
        game: A game, finished or not.

    Raises:
        ValueError: If it is not a `Game` of The Cousins' War.

    Example:
        >>> import json
        >>> from cinco import cousins
        >>> json.loads(cousins.dumps(cousins.Game(seed=7)))["game"]
        'cousins-war'
    """
    return json.dumps({**header_of(instance(game, Game)), "moves": game.moves})


def loads(text: str | bytes, seed: int | None = None) -> Game:
    """Rebuild the game that `dumps` wrote, checking every move.

    Args:
        text: The record, of at most 500 kB.
        seed: Fixes the cards and dice that come after the last recorded move.

    Raises:
        ValueError: If the record is not sound, or comes from a newer Cinco.

    Example:
        >>> from cinco import cousins
        >>> cousins.loads(cousins.dumps(cousins.Game(seed=7)))
        <Game in round 1: york to move>
    """
    record = parse_record(text)
    return replay(record, record.get("moves"), seed)


def parse_record(text: str | bytes) -> Json:
    """Parse a record's JSON, and raise InputError unless it says that it is of this game."""
    record = parse_json("The record", text, MOST_BYTES)
    if isinstance(record, dict) and record.get("format") == "cinco-match":
        raise InputError(
            "This is a record of Cinco. Import it with `--game cinco`, or in «Mis juegos»."
        )
    if not isinstance(record, dict) or record.get("game") != _NAME:
        raise InputError("This is not a record of The Cousins' War.")
    return record


def header_of(game: Game) -> Json:
    """Return all of a game's record but its moves."""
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
    """The fields of a record that set a game up."""

    model_config = ConfigDict(extra="ignore")  # a saved match adds its seed and its sides

    deck: str
    variant: bool
    placing: str
    opening: list[int]


class _Versions(Schema):
    """The fields that are read first, since they say whether the rest can be."""

    model_config = ConfigDict(extra="ignore")

    format: int
    rules: int


class _Moves(Schema):
    """The moves of a record."""

    moves: list[Annotated[tuple[str, list[int]], Field(strict=False)]]  # action, and its chance


def replay(header: Json, moves: object, seed: int | None) -> Game:
    """Rebuild a game from a record's header and moves, or raise InputError if they are unsound."""
    versions = _Versions.read(header)
    _check_version("format", versions.format, oldest=FORMAT, newest=BETWEEN_PEOPLE)
    _check_version("rules", versions.rules, oldest=RULES_VERSION, newest=RULES_VERSION)
    stated = _Header.read(header)
    rules = Rules(stated.variant, stated.placing, parse_deck(stated.deck))
    pairs = _Moves.read({"moves": moves}).moves
    played = [Move(action, tuple(chance)) for action, chance in pairs]
    return Game.replay(stated.opening, played, rules, seed)


def _check_version(key: str, version: int, oldest: int, newest: int) -> None:
    """Raise NewerFormat for a version above those that can be read, and InputError below them."""
    if oldest <= version <= newest:
        return
    fault = InputError(
        "This record has {key} {version}; this Cinco reads {known}.",
        key=key,
        version=version,
        known=newest,
    )
    if version > newest:
        raise NewerFormat(fault.key, **fault.values)
    raise fault
