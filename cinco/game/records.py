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

FORMAT, VERSION = "cinco-match", 2
MAX_RECORD_BYTES = 16_000_000
MAX_DEALS = 500
_MAX_MOVES = 2 * TURN_CAP  # under at_once a turn can be an action and its done


class Record(Schema):
    format: str
    version: int
    target: int
    rules: Annotated[Rules, PlainValidator(notation.read_rules)]
    deals: list[Any] = Field(max_length=MAX_DEALS)  # each is read as it is replayed
    details: Any = None
    score: list[int] | None = None
    winner: int | None = None
    finish: str | None = None


class RecordedDeal(Schema):
    opening: Annotated[Opening, PlainValidator(notation.read_opening)]
    moves: list[Any] = Field(max_length=_MAX_MOVES)
    points: list[int] | None = None
    ending: Annotated[str, one_of("ending", Ending)] | None = None


def version_for(rules: Rules) -> int:
    """Version 2 adds the house rules. A match without any can still be read as version 1."""
    return VERSION if rules.house_changes else 1


def write_record(summary: Json, deals: Iterable[Deal], version: int) -> str:
    """From a match's summary and its open deals."""
    head = {name: value for name, value in summary.items() if name != "deals"}
    record = {"format": FORMAT, "version": version, **head, "deals": [*map(_written_deal, deals)]}
    return _laid_out(record, "") + "\n"


def read_record(source: str | bytes) -> Record:
    value = parse_json("The record", source, MAX_RECORD_BYTES)
    _check_format(value)
    return Record.read(value)


def check_stated(stated: Schema, **found: Any) -> None:
    """Whatever a record states must be what its moves give."""
    for name, value in found.items():
        if name in stated.model_fields_set and getattr(stated, name) != value:
            raise InputError(
                "{name} says {stated}, but the moves give {found}.",
                name=repr(name),
                stated=brief(getattr(stated, name)),
                found=brief(value),
            )


def _written_deal(deal: Deal) -> Json:
    return {
        "opening": notation.written_opening(deal.opening),
        "moves": [notation.written_move(move) for move in deal.moves],
        **(asdict(deal.outcome) if deal.outcome else {}),
    }


def _laid_out(value: Any, indent: str) -> str:
    """Indented JSON, but with each move and each list of cards on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value.keys() & {"deals", "moves", "cuts"} and len(indent) < 8:
        lines = [f"{inner}{_line(name)}: {_laid_out(item, inner)}" for name, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [inner + _laid_out(item, inner) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return _line(value)


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _check_format(value: Any) -> None:
    """Before the other fields, which another format or a later version need not have."""
    head = {name.strip().lower(): v for name, v in value.items()} if isinstance(value, dict) else {}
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
