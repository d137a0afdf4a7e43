"""Reading text and JSON from outside, with limits. `schemas` then checks the JSON's shape."""

import json
import re
from typing import Any, NoReturn

from cinco.core.checks import brief
from cinco.core.errors import InputError, Phrase

Json = dict[str, Any]

MAX_NESTING = 20
_MAX_DIGITS = 30
_PADDING = "\ufeff\x1a \t\r\n"  # a byte order mark, DOS's end of file, and white space
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """Decode a text file's bytes, or raise an InputError that names the line at fault.

    They may be UTF-8, or the UTF-16 that Windows also saves, with or without a byte order mark.
    """
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("Line {line} is not UTF-8. Save the file as UTF-8.", line=line) from None


def parse_json(what: str, source: str | bytes, max_bytes: int) -> Any:
    """Parse JSON from outside the program, and raise InputError for any that is unsafe to use.

    It is refused if it is longer than `max_bytes`, is nested too deep, repeats a field, or holds a
    huge or infinite number. A float that is whole comes back as an int. `what` names the text in
    the messages, as in "The record".
    """
    subject = Phrase(what)
    if not isinstance(source, str | bytes):
        raise ValueError(f"{what} must be text, not {type(source).__name__}.")
    if len(source) > max_bytes:
        raise InputError(
            "{it} is larger than the limit of {most} bytes.", it=subject, most=max_bytes
        )
    text = source if isinstance(source, str) else decode(source)
    text = text.strip(_PADDING)
    if not text:
        raise InputError("{it} is empty.", it=subject)
    try:
        value = _DECODER.decode(text)
        _check_contents(value, MAX_NESTING)
    except json.JSONDecodeError as error:
        raise InputError(
            "{it} is not valid JSON: {detail} (line {line}, column {column}).",
            it=subject,
            detail=error.msg,
            line=error.lineno,
            column=error.colno,
        ) from None
    except RecursionError:
        raise InputError(
            "{it} is nested deeper than {most} levels.", it=subject, most=MAX_NESTING
        ) from None
    return value


def compact(value: Any) -> str:
    """Write a value as JSON without spaces. NaN or an infinity raises ValueError."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _check_contents(value: Any, levels: int) -> None:
    """Raise InputError for a lone surrogate, and RecursionError for nesting beyond `levels`."""
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise InputError("The text holds half of a Unicode character.")
    elif isinstance(value, list | dict):
        if not levels:
            raise RecursionError
        items = [*value.keys(), *value.values()] if isinstance(value, dict) else value
        for item in items:
            _check_contents(item, levels - 1)


def _build_object(pairs: list[tuple[str, Any]]) -> Json:
    """Make a dict of a JSON object's fields, refusing a field that comes twice."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise InputError("The text has an object with a field twice.")
    return found


def _parse_integer(digits: str) -> int:
    if len(digits) > _MAX_DIGITS:
        _refuse_number(digits)
    return int(digits)


def _parse_float(digits: str) -> int | float:
    number = float(digits)
    if not abs(number) < 10**_MAX_DIGITS:
        _refuse_number(digits)
    return int(number) if number.is_integer() else number  # some tools write 15 as 15.0


def _refuse_number(text: str) -> NoReturn:
    raise InputError("The text holds a number out of range: {value}.", value=brief(text))


_DECODER = json.JSONDecoder(
    object_pairs_hook=_build_object,
    parse_int=_parse_integer,
    parse_float=_parse_float,
    parse_constant=_refuse_number,
)


def escape_formula(text: str) -> str:
    """Make a text safe for a CSV cell: put a quote before it if it could pass for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
