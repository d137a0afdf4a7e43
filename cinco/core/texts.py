"""What the pages say, in each language.

Each area of the app has a gettext catalogue per language, `cinco/locale/LANGUAGE/DOMAIN.po`.
Messages are looked up by key, and name their blanks in braces. A message with plural forms
(`msgid_plural`) is chosen by the blank `count`, under its file's Plural-Forms header. Whole numbers
are written as the language has them.
"""

import gettext
from collections.abc import Callable, Mapping
from functools import cache
from numbers import Integral
from pathlib import Path
from types import MappingProxyType

from babel import Locale
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

from cinco.core.checks import choose_by_name
from cinco.core.errors import Phrase

LANGUAGES = ("es", "en")
LANGUAGE_COOKIE = "cinco-language"  # the choice made on a page, for those that the server writes
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"


class PluralMessage(str):
    """A message with plural forms. As a string it is the last of them, the general plural."""

    forms: tuple[str, ...]
    rule: str  # the C expression of the Plural-Forms header, from a count to an index of `forms`

    def form_for(self, count: int) -> str:
        """Return the form of the message that goes with a count, whatever its sign."""
        index = _compile_plural_rule(self.rule)(abs(count))
        return self.forms[index]


def language_named(name: object) -> str:
    """Return the one of LANGUAGES that a tag such as "es", "ES" or "en-GB" names.

    A tag of any other language raises InputError.
    """
    if isinstance(name, str):
        name = name.replace("_", "-").partition("-")[0]
    return choose_by_name("language", name, LANGUAGES)


def preferred_language(accept_language: str | None) -> str:
    """Return the one of LANGUAGES to which a browser's Accept-Language header gives most weight.

    Of two with equal weight, the one named first wins. If the header asks for neither, the answer
    is English, unless it refuses English (with q=0) and does not refuse Spanish.
    """
    weights = _language_weights(accept_language or "")
    if "*" in weights:  # it stands for every language that is not named
        weights.setdefault("en", weights["*"])
        weights.setdefault("es", weights["*"])
    wanted = [code for code, weight in weights.items() if code in LANGUAGES and weight > 0]
    if wanted:
        return max(wanted, key=lambda code: weights[code])
    if "en" in weights and "es" not in weights:
        return "es"
    return "en"


def _language_weights(accept_language: str) -> dict[str, float]:
    """Return the highest weight that the header gives to each language, in the header's order.

    Regions are dropped, so "es-AR" counts for "es". An entry whose weight is not a number from 0
    to 1 is ignored. Tornado reads this header too, but only inside a request handler, and against
    a list of languages that the whole process shares.
    """
    weights: dict[str, float] = {}
    for entry in accept_language.lower().split(","):
        tag, _, parameter = entry.partition(";")
        code, _, region = tag.strip().partition("-")
        try:
            weight = float(parameter.strip().removeprefix("q=") or 1)
        except ValueError:
            continue
        refuses_one_region = region and weight == 0
        if 0 <= weight <= 1 and not refuses_one_region:
            weights[code] = max(weight, weights.get(code, 0))
    return weights


@cache
def catalogue(domain: str, language: str) -> Mapping[str, str]:
    """Return every message of a domain in a language, by key, with the blanks unfilled.

    A message with plural forms is a PluralMessage. Its singular is also listed as `KEY.one`,
    which is where the browser's translator looks for it.
    """
    path = LOCALE_FOLDER / language_named(language) / f"{domain}.po"
    with path.open("rb") as file:
        entries = read_po(file, abort_invalid=True)
    messages: dict[str, str] = {}
    for entry in entries:
        if entry.pluralizable:
            key = entry.id[0]
            forms = tuple(entry.string or ())
            message = PluralMessage(forms[-1])
            message.forms = forms
            message.rule = entries.plural_expr
            messages[key] = message
            messages[f"{key}.one"] = message.form_for(1)
        elif entry.id:  # the entry without an id is the header
            messages[str(entry.id)] = str(entry.string)
    return MappingProxyType(messages)


def text(domain: str, language: str, key: str, /, **blanks: object) -> str:
    """Return one message of a domain in a language, with its blanks filled as `fill` does."""
    return fill(catalogue(domain, language), language, key, blanks)


def fill(texts: Mapping[str, str], language: str, key: str, blanks: Mapping[str, object]) -> str:
    """Return the message `texts[key]` with its blanks filled, each written in the language.

    If the message has plural forms, a whole number in the blank `count` chooses among them.
    """
    message = texts[key]
    count = blanks.get("count")
    if isinstance(message, PluralMessage) and isinstance(count, Integral):
        message = message.form_for(int(count))
    return _fill_blanks(message, language, blanks)


def render(value: object, language: str) -> str:
    """Write a value in a language: translate an error or a Phrase, and group a whole number.

    Anything else, and a Phrase that has no translation, is written as `str` writes it.
    """
    if isinstance(value, Integral) and not isinstance(value, bool):
        return format_number(int(value), language)
    if not isinstance(value, Phrase) or language == "en":
        return str(value)
    translation = catalogue("errors", language).get(value.key)
    if not translation:
        return str(value)
    return _fill_blanks(translation, language, value.values)


def format_number(value: float, language: str, decimals: int = 0, sign: bool = False) -> str:
    """Write a number, rounded to `decimals` places, with the language's separators.

    A negative one gets a true minus sign, and with `sign` any other gets a plus. What rounds to
    zero is never written as minus zero.
    """
    rounded = round(value, decimals) + 0  # adding 0 turns -0.0 into 0.0
    plus = "+" if sign else ""
    # A float could not hold every digit of a large integer.
    digits = "d" if isinstance(rounded, int) and not decimals else f".{decimals}f"
    in_english = format(rounded, f"{plus},{digits}")
    return in_english.translate(_number_symbols(language))


def _fill_blanks(message: str, language: str, blanks: Mapping[str, object]) -> str:
    written = {name: render(value, language) for name, value in blanks.items()}
    return message.format(**written)


@cache
def _compile_plural_rule(expression: str) -> Callable[[int], int]:
    return gettext.c2py(expression)


@cache
def _number_symbols(language: str) -> dict[int, str]:
    """Return the table with which `str.translate` turns Python's number symbols into a language's.

    Babel's own formatting would take most of the time that a large plot does.
    """
    locale = Locale.parse(language_named(language))
    return str.maketrans({",": get_group_symbol(locale), ".": get_decimal_symbol(locale), "-": "−"})
