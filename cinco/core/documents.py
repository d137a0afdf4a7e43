"""Text and JSON from outside, read with limits. `schemas` then checks its shape."""

import json
import re
from typing import Any, NoReturn

from cinco.core.checks import brief
from cinco.core.errors import InputError, Phrase

Json = dict[str, Any]

MAX_NESTING = 20
_MAX_DIGITS = 30
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """UTF-8, or the UTF-16 that Windows also saves, with or without a byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("Line {line} is not UTF-8. Save the file as UTF-8.", line=line) from None


def parse_json(what: str, source: str | bytes, max_bytes: int) -> Any:
    it = Phrase(what)
    if not isinstance(source, str | bytes):
        raise ValueError(f"{what} must be text, not {type(source).__name__}.")
    if len(source) > max_bytes:
        raise InputError("{it} is larger than the limit of {most} bytes.", it=it, most=max_bytes)
    text = (source if isinstance(source, str) else decode(source)).strip("\ufeff\x1a \t\r\n")
    if not text:
        raise InputError("{it} is empty.", it=it)
    try:
        value = _DECODER.decode(text)
        _check_contents(value, MAX_NESTING)
    except json.JSONDecodeError as error:
        raise InputError(
            "{it} is not valid JSON: {detail} (line {line}, column {column}).",
            it=it,
            detail=error.msg,
            line=error.lineno,
            column=error.colno,
        ) from None
    except RecursionError:
        deep = InputError("{it} is nested deeper than {most} levels.", it=it, most=MAX_NESTING)
        raise deep from None
    return value


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _check_contents(value: Any, levels: int) -> None:
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise InputError("The text holds half of a Unicode character.")
    elif isinstance(value, list | dict):
        if not levels:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_contents(item, levels - 1)


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise InputError("The text has an object with a field twice.")
    return found


def _whole(digits: str) -> int:
    return int(digits) if len(digits) <= _MAX_DIGITS else _no_number(digits)


def _real(digits: str) -> int | float:
    number = float(digits)
    if not abs(number) < 10**_MAX_DIGITS:
        _no_number(digits)
    return int(number) if number.is_integer() else number  # some tools write 15 as 15.0


def _no_number(text: str) -> NoReturn:
    raise InputError("The text holds a number out of range: {value}.", value=brief(text))


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_real, parse_constant=_no_number
)


def inert(text: str) -> str:
    """For a cell of a CSV file, which a spreadsheet must not take for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
