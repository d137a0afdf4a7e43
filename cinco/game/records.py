"""A match as a readable JSON record: every card dealt and every action. See docs/saves.md."""

import json
from dataclasses import asdict
from typing import Any

from cinco.core.checks import brief, named, whole_number
from cinco.core.documents import Json, at, fields, items, parsed
from cinco.engine.state import TURN_CAP
from cinco.game import notation
from cinco.game.deal import Deal
from cinco.game.match import Finish, Match
from cinco.game.rules import Ending

FORMAT, VERSION = "cinco-match", 1
MAX_RECORD_BYTES = 16_000_000
MAX_DEALS = 500
_MAX_MOVES = 2 * TURN_CAP  # under at_once a turn can be an action and its done


def written(match: Match) -> str:
    record = {
        "format": FORMAT,
        "version": VERSION,
        "target": match.target,
        "rules": notation.written_rules(match.rules),
        "details": match.details,
        "score": match.score,
        "winner": match.winner,
        "finish": match.finish,
        "deals": [_written_deal(deal) for deal in match.open_deals],
    }
    return _laid_out(record, "") + "\n"


def read(source: str | bytes) -> Match:
    record = _checked_format(parsed("The record", source, MAX_RECORD_BYTES))
    match = Match._blank(record, seed=None)
    for number, deal in enumerate(items("'deals'", record["deals"], 0, MAX_DEALS), start=1):
        with at(f"Deal {number}"):
            _replay(match, deal)
    _conclude(match, record)
    return match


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


def _replay(match: Match, value: Any) -> None:
    deal = fields("A deal", value, ("opening", "moves"), ("points", "ending"))
    match._reopen(notation.read_opening(deal["opening"]))
    for number, move in enumerate(items("'moves'", deal["moves"], 0, _MAX_MOVES), start=1):
        with at(f"move {number}"):
            if match._held:
                match.done()
            match._repeat(notation.read_move(move))
    outcome = match.deal.outcome
    if deal.get("ending") is not None:
        deal["ending"] = named("ending", deal["ending"], Ending).value
    _agree(deal, "ending", outcome and outcome.ending.value)
    _agree(deal, "points", outcome and list(outcome.points))


def _conclude(match: Match, record: Json) -> None:
    finish = None if record.get("finish") is None else named("finish", record["finish"], Finish)
    if finish in (Finish.TIME, Finish.RESIGNATION):
        if not match._deals:
            raise ValueError(f"The record ends by {finish}, but has no deal.")
        match._lose(1 - whole_number("The winner's seat", record.get("winner"), 0, 1), finish)
    elif not match._deals:
        match._deal_next()
    elif not match.deal.outcome:
        raise ValueError(
            "The last deal is unfinished, so its cards are no secret and it cannot be played on. "
            "Remove it from the record."
        )
    if finish:
        _agree({"finish": finish.value}, "finish", match.finish and match.finish.value)
    _agree(record, "score", list(match.score))
    _agree(record, "winner", match.winner)


def _agree(stated: Json, name: str, found: Any) -> None:
    if stated.get(name, found) != found:
        raise ValueError(f"{name!r} says {brief(stated[name])}, but the moves give {found!r}.")
