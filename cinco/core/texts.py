"""What the pages say, in each language.

Each area of the app has a gettext catalogue per language, `cinco/locale/LANGUAGE/DOMAIN.po`.
Messages are looked up by key, and name their blanks in braces. With a blank `{count}`, a message
under `KEY.one` is its singular. Whole numbers are written as the language has them.
"""

from collections.abc import Mapping
from functools import cache
from numbers import Integral
from pathlib import Path
from types import MappingProxyType

from babel import Locale
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

from cinco.core.checks import named
from cinco.core.errors import Phrase

LANGUAGES = ("es", "en")
LANGUAGE_COOKIE = "cinco-language"  # the choice made on a page, for those that the server writes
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
    return fill(catalogue(domain, language), language, key, blanks)


def fill(texts: Mapping[str, str], language: str, key: str, blanks: Mapping[str, object]) -> str:
    message, count = texts[key], blanks.get("count")
    if isinstance(count, Integral):
        message = texts.get(f"{key}.{_locale(language).plural_form(int(count))}", message)
    return message.format(**{name: render(value, language) for name, value in blanks.items()})


def render(value: object, language: str) -> str:
    """An error, a Phrase or a whole number in the language. Anything else stays as it is."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return format_number(int(value), language)
    if not isinstance(value, Phrase) or language == "en":
        return str(value)
    message = catalogue("errors", language).get(value.key)
    return fill({"": message}, language, "", value.values) if message else str(value)


def format_number(value: float, language: str, decimals: int = 0, sign: bool = False) -> str:
    """With a true minus sign, and never as minus zero."""
    rounded = round(value, decimals) + 0
    digits = "d" if isinstance(rounded, int) and not decimals else f".{decimals}f"
    return format(rounded, f"{'+' * sign},{digits}").translate(_symbols(language))


@cache
def _symbols(language: str) -> dict[int, str]:
    """Babel's own formatting would take most of the time that a large plot does."""
    locale = _locale(language)
    return str.maketrans({",": get_group_symbol(locale), ".": get_decimal_symbol(locale), "-": "−"})


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(language_named(language))
