"""JSON from outside, read with limits and with messages that name the place at fault."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from cinco.core.checks import brief

Json = dict[str, Any]

MAX_NESTING = 20
_MAX_DIGITS = 30
_SURROGATE = re.compile("[\ud800-\udfff]")


class NewerFormat(ValueError):
    """A later version of the program wrote it."""


def parsed(what: str, source: str | bytes, max_bytes: int) -> Any:
    """The value in a JSON text, saved in any Unicode encoding or as Windows saves Spanish."""
    if not isinstance(source, str | bytes):
        raise ValueError(f"{what} must be text, not {type(source).__name__}.")
    if len(source) > max_bytes:
        raise ValueError(f"{what} is larger than the limit of {max_bytes:,} bytes.")
    text = (source if isinstance(source, str) else decoded(source)).strip("\ufeff\x1a \t\r\n")
    if not text:
        raise ValueError(f"{what} is empty.")
    try:
        value = _DECODER.decode(text)
        _check_contents(value, MAX_NESTING)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"{what} is not valid JSON: {error.msg} ({place}).") from None
    except RecursionError:
        raise ValueError(f"{what} is nested deeper than {MAX_NESTING} levels.") from None
    except ValueError as error:
        raise ValueError(f"{what} {error}") from None
    return value


def fields(
    what: str, value: Any, required: Collection[str], optional: Collection[str] = ()
) -> Json:
    """An object with these fields and no others, whatever the case of their names."""
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object, not {brief(value)}.")
    found = {str(name).strip().lower(): item for name, item in value.items()}
    if len(found) < len(value):
        raise ValueError(f"{what} has a field twice.")
    for name in found:
        if name not in required and name not in optional:
            known = ", ".join([*required, *optional])
            raise ValueError(f"{what} has an unknown field {brief(name)}. It may have: {known}.")
    for name in required:
        if name not in found:
            raise ValueError(f"{what} lacks the field {name!r}.")
    return found


def items(what: str, value: Any, fewest: int, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"{what} must be a list, not {brief(value)}.")
    if not fewest <= len(value) <= most:
        wanted = f"{most:,}" if fewest == most else f"{fewest} to {most:,}"
        raise ValueError(f"{what} must have {wanted} entries, not {len(value):,}.")
    return value


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def decoded(data: bytes) -> str:
    """Text in any Unicode encoding, or else as older Windows editors save it."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _check_contents(value: Any, levels: int) -> None:
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise ValueError("holds half of a Unicode character.")
    elif isinstance(value, list | dict):
        if not levels:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_contents(item, levels - 1)


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("has an object with a field twice.")
    return found


def _whole(digits: str) -> int:
    return int(digits) if len(digits) <= _MAX_DIGITS else _no_number(digits)


def _real(digits: str) -> int | float:
    number = float(digits)
    if not abs(number) < 10**_MAX_DIGITS:
        _no_number(digits)
    return int(number) if number.is_integer() else number  # some tools write 15 as 15.0


def _no_number(text: str) -> NoReturn:
    raise ValueError(f"holds a number out of range: {brief(text)}.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_real, parse_constant=_no_number
)
