"""A match as a readable JSON record: every card dealt and every action. See docs/saves.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from cinco.core.checks import brief, whole_number
from cinco.core.documents import Json, parse_json
from cinco.core.errors import InputError, NewerFormat
from cinco.core.schemas import Schema, one_of
from cinco.engine.config import TURN_CAP
from cinco.game import notation
from cinco.game.deal import Deal
from cinco.game.moves import Opening
from cinco.game.rules import Ending, Rules

FORMAT = "cinco-match"
VERSION = 2
MAX_RECORD_BYTES = 16_000_000
MAX_DEALS = 500
_MAX_MOVES = 2 * TURN_CAP  # Under at_once, a turn can be an action and its done.
_INDENT = "  "
_MOVE_DEPTH = 4  # A move is inside the record, its deals, a deal and that deal's moves.


class Record(Schema):
    """A record's top level. The score, the winner and the finish may be left unstated."""

    format: str
    version: int
    target: int
    rules: Annotated[Rules, PlainValidator(notation.read_rules)]
    deals: list[Any] = Field(max_length=MAX_DEALS)  # Each is read as it is replayed.
    details: Any = None
    score: list[int] | None = None
    winner: int | None = None
    finish: str | None = None


class RecordedDeal(Schema):
    """One deal of a record. Its points and its ending may be left unstated."""

    opening: Annotated[Opening, PlainValidator(notation.read_opening)]
    moves: list[Any] = Field(max_length=_MAX_MOVES)
    points: list[int] | None = None
    ending: Annotated[str, one_of("ending", Ending)] | None = None


def version_for(rules: Rules) -> int:
    """Return the oldest format version that can hold these rules: 2 with house rules, else 1."""
    return VERSION if rules.house_changes else 1


def write_record(summary: Json, deals: Iterable[Deal], version: int) -> str:
    """Return the text of a record, given a match's summary and the deals that anyone may see."""
    # The summary counts the deals, under the name with which a record lists them.
    head = {name: value for name, value in summary.items() if name != "deals"}
    written_deals = [_write_deal(deal) for deal in deals]
    record = {"format": FORMAT, "version": version, **head, "deals": written_deals}
    return _format_json(record, 0) + "\n"


def read_record(source: str | bytes) -> Record:
    """Parse a record's top level, or raise ValueError. Its deals are not checked here."""
    value = parse_json("The record", source, MAX_RECORD_BYTES)
    _check_format(value)
    return Record.read(value)


def check_stated(stated: Schema, **found: Any) -> None:
    """Raise InputError if a record states a field as other than the value `found` by replaying."""
    for name, value in found.items():
        if name in stated.model_fields_set and getattr(stated, name) != value:
            raise InputError(
                "{name} says {stated}, but the moves give {found}.",
                name=repr(name),
                stated=brief(getattr(stated, name)),
                found=brief(value),
            )


def _write_deal(deal: Deal) -> Json:
    written: Json = {
        "opening": notation.write_opening(deal.opening),
        "moves": [notation.write_move(move) for move in deal.moves],
    }
    if deal.outcome:
        written |= asdict(deal.outcome)
    return written


def _format_json(value: Any, depth: int) -> str:
    """Return indented JSON, but with each move and each list of cards on one line."""
    indent = _INDENT * depth
    inner_indent = indent + _INDENT
    # The record, each deal and each opening are told by a key that they have.
    is_section = isinstance(value, dict) and value.keys() & {"deals", "moves", "cuts"}
    if is_section and depth < _MOVE_DEPTH:
        lines = [
            f"{inner_indent}{_one_line(name)}: {_format_json(item, depth + 1)}"
            for name, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [inner_indent + _format_json(item, depth + 1) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return _one_line(value)


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _check_format(value: Any) -> None:
    """Raise InputError unless a JSON value says that it is a record of a version that we read.

    This comes before the other fields, which another format or a later version need not have.
    """
    head = {}
    if isinstance(value, dict):
        head = {name.strip().lower(): item for name, item in value.items()}
    if head.get("game") == "cousins-war":
        raise InputError(
            "This is a record of The Cousins' War. "
            "Import it at its own table, or with `--game cousins`."
        )
    if str(head.get("format")).strip().lower() != FORMAT:
        raise InputError(
            'This is not a record of a Cinco match: it lacks "format": "{name}".', name=FORMAT
        )
    version = whole_number("The record's version", head.get("version"), 1, 10**6)
    if version > VERSION:
        raise NewerFormat(
            "The record has version {version}, and this Cinco reads up to {known}. "
            "Upgrade Cinco to open it.",
            version=version,
            known=VERSION,
        )
