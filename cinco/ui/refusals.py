"""The library's refusals, which are in English, in the reader's language.

The English `refusals` catalogue holds each one with blanks for what varies. The first that fits
is taken, and a refusal that fits none stays as it is.
"""

import re
from functools import cache
from string import Formatter

from cinco.core.texts import catalogue, text

_PHRASES = ("what", "reason")  # blanks that hold more English
_LONGEST = 600


def translated(refusal: str, language: str) -> str:
    if language != "en" and len(refusal) <= _LONGEST:
        for key, pattern in _patterns().items():
            if found := pattern.fullmatch(refusal):
                blanks = {
                    name: translated(part, language) if name in _PHRASES else _regrouped(part)
                    for name, part in found.groupdict().items()
                }
                return text("refusals", language, key, **blanks)
    return refusal


def _regrouped(part: str) -> str:
    """In Spanish a comma would be decimal."""
    return part.replace(",", "\u202f") if re.fullmatch(r"\d{1,3}(,\d{3})+", part) else part


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {key: _pattern(english) for key, english in catalogue("refusals", "en").items()}


def _pattern(english: str) -> re.Pattern[str]:
    pieces = Formatter().parse(english)
    return re.compile(
        "".join(
            re.escape(fixed) + (f"(?P<{name}>.+?)" if name else "") for fixed, name, *_ in pieces
        )
    )
