"""What the pages say, in each language.

Each area of the app has a gettext catalogue per language, `cinco/locale/LANGUAGE/DOMAIN.po`.
Messages are looked up by key, and name their blanks in braces: `{count}`.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from babel.messages.pofile import read_po

from cinco.core.checks import named

LANGUAGES = ("es", "en")
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"


def language_named(name: object) -> str:
    """The language that a tag such as "es", "ES" or "en-GB" names."""
    if isinstance(name, str):
        name = name.replace("_", "-").partition("-")[0]
    return named("language", name, LANGUAGES)


def preferred_language(accept_language: str | None) -> str:
    """The first of ours in a browser's Accept-Language header; English for any other reader."""
    for choice in (accept_language or "").lower().split(","):
        code = choice.partition(";")[0].strip().partition("-")[0]
        if code in LANGUAGES:
            return code
    return "en"


@cache
def catalogue(domain: str, language: str) -> Mapping[str, str]:
    """Every message of a domain, by key."""
    with (LOCALE_FOLDER / language_named(language) / f"{domain}.po").open("rb") as file:
        messages = read_po(file, abort_invalid=True)
    return MappingProxyType({str(entry.id): str(entry.string) for entry in messages if entry.id})


def text(domain: str, language: str, key: str, /, **blanks: object) -> str:
    """One message with its blanks filled."""
    return catalogue(domain, language)[key].format(**blanks)
