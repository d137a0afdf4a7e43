"""A match as a readable JSON record: every card dealt and every action. See docs/saves.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from cinco.core.checks import brief, named, whole_number
from cinco.core.documents import Json, fields, items, parsed
from cinco.engine.config import TURN_CAP
from cinco.game import notation
from cinco.game.deal import Deal
from cinco.game.rules import Ending

FORMAT, VERSION = "cinco-match", 1
MAX_RECORD_BYTES = 16_000_000
MAX_DEALS = 500
_MAX_MOVES = 2 * TURN_CAP  # under at_once a turn can be an action and its done


def write_record(summary: Json, deals: Iterable[Deal]) -> str:
    """From a match's summary and its open deals."""
    head = {name: value for name, value in summary.items() if name != "deals"}
    record = {"format": FORMAT, "version": VERSION, **head, "deals": [*map(_written_deal, deals)]}
    return _laid_out(record, "") + "\n"


def read_record(source: str | bytes) -> Json:
    """Its fields, of which the format, the version and the number of deals are checked."""
    record = _checked_format(parsed("The record", source, MAX_RECORD_BYTES))
    return record | {"deals": items("'deals'", record["deals"], 0, MAX_DEALS)}


def read_deal(value: Any) -> Json:
    deal = fields("A deal", value, ("opening", "moves"), ("points", "ending"))
    deal["opening"] = notation.read_opening(deal["opening"])
    deal["moves"] = items("'moves'", deal["moves"], 0, _MAX_MOVES)
    if deal.get("ending") is not None:
        deal["ending"] = named("ending", deal["ending"], Ending).value
    return deal


def check_stated(stated: Json, **found: Any) -> None:
    """What a record states must be what its moves give."""
    for name, value in found.items():
        if stated.get(name, value) != value:
            raise ValueError(f"{name!r} says {brief(stated[name])}, but the moves give {value!r}.")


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


def _checked_format(value: Any) -> Json:
    head = {name.strip().lower(): v for name, v in value.items()} if isinstance(value, dict) else {}
    if str(head.get("format")).strip().lower() != FORMAT:
        raise ValueError(f'This is not a record of a Cinco match: it lacks "format": "{FORMAT}".')
    version = whole_number("The record's version", head.get("version"), 1, 10**6)
    if version > VERSION:
        raise ValueError(
            f"The record has version {version}, and this Cinco reads up to {VERSION}. "
            "Upgrade Cinco to open it."
        )
    required = ("format", "version", "target", "rules", "deals")
    return fields("The record", value, required, ("details", "score", "winner", "finish"))
