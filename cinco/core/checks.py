"""Checks of arguments. Compiled code checks nothing, so everything passes through here first.

A check returns the value in its plain form, or raises a ValueError that says what it should have
been. Its argument `what` is the value's name in that message, such as "The seed".
"""

import operator
import re
import secrets
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import TypeVar

from cinco.core.errors import InputError, Phrase

Name = TypeVar("Name", bound=str)
Kind = TypeVar("Kind")

MAX_SEED = 2**64 - 1
MAX_NAME = 24
_UNSEEN = ("Cc", "Cf", "Cs")  # Unicode's categories of controls, formatting and surrogates
_MARKS = ("Mn", "Cf")  # and those of accents and formatting
_JOINER = "\u200d"  # which holds some emoji together
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}

_JSON_SAFE_BITS = 53  # a double, which is all that some readers of JSON have, holds this many
_LONGEST_BRIEF = 60  # characters
_LONGEST_BRIEF_BITS = 200
_LONGEST_SPELLING = 200  # characters
_LONGEST_COUNT = 40  # characters

# The ways of typing a count: "1.500" or "1,500k"; "1,000,000" or "10_00"; "2.5k" or "1e6".
_ONE_SEPARATOR = re.compile(r"([1-9][0-9]{0,2})[.,]([0-9]{3}) ?([kmg]?)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,_ '])[0-9]{3}(\1[0-9]{3})*|[0-9]+(_[0-9]+)*")
_SCALED = re.compile(r"(-?[0-9]+(?:[.,][0-9]+)?(?:e\+?[0-9]{1,2})?) ?([kmg]?)")


def whole_number(what: str, value: object, lowest: int, highest: int) -> int:
    """Return `value` as an int, if it is an integer from `lowest` to `highest` inclusive.

    Anything else, a bool or a float included, raises an InputError that calls the value `what`.
    """
    try:
        number = operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or not lowest <= number <= highest:
        raise InputError(
            "{what} must be a whole number from {lowest} to {highest}, not {value}.",
            what=Phrase(what),
            lowest=int(lowest),
            highest=int(highest),
            value=brief(value),
        )
    return number


def flag(what: str, value: object) -> bool:
    """Return `value` as a bool if it equals True or False, and otherwise raise ValueError.

    A text such as "no" would otherwise count as true.
    """
    is_array = getattr(value, "shape", ()) != ()
    if is_array or value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {brief(value)}.")
    return bool(value)


def instance(value: object, kind: type[Kind]) -> Kind:
    """Return `value` if it is an instance of `kind`, and otherwise raise ValueError."""
    if not isinstance(value, kind):
        raise ValueError(f"Expected {kind.__name__}, not {brief(value)}.")
    return value


def seed_number(value: object) -> int:
    """Return `value` as an int if it is a seed, from 0 to 2**64 - 1, or else raise InputError."""
    return whole_number("The seed", value, 0, MAX_SEED)


def seed_or_fresh(value: object) -> int:
    """Return the given seed, checked, or for None a new random one that is fit to be shown.

    A new one has 53 bits, so that any reader of JSON can hold it.
    """
    return _unforeseeable(_JSON_SAFE_BITS) if value is None else seed_number(value)


def seed_or_secret(value: object = None) -> int:
    """Return the given seed, checked, or for None 64 unguessable bits, to hide cards or choices."""
    return _unforeseeable(64) if value is None else seed_number(value)


def choose_by_name(what: str, value: object, names: Iterable[Name]) -> Name:
    """Return the one of `names` that `value` spells, ignoring its case and accents.

    Spaces and hyphens count as underscores. If it spells none, the InputError lists the names.
    """
    choices = list(names)
    if isinstance(value, str):
        wanted = _plain(value)
        for name in choices:
            if name == wanted:
                return name
    raise InputError(
        "Unknown {what} {value}. Choose from: {choices}.",
        what=Phrase(what),
        value=brief(value),
        choices=", ".join(choices),
    )


def count(what: str, value: object, lowest: int, highest: int) -> int:
    """Return a whole number from `lowest` to `highest`, given as a number or as people type one.

    A text may be 1000000, 1_000_000, 1,000,000, 1e6, 5M or 2.5k. Anything that is not a whole
    number in the range, or could be read in two ways, raises ValueError.
    """
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        value = _parse_count(what, value)
    return whole_number(what, value, lowest, highest)


def display_name(typed: str) -> str:
    """Clean a typed name: put it on one line, and drop what would turn or hide text around it.

    The result may be empty. One of more than MAX_NAME characters raises InputError.
    """
    letters = unicodedata.normalize("NFC", typed)
    kept = "".join(letter for letter in letters if _is_safe_to_show(letter))
    name = " ".join(kept.split())
    if len(name) > MAX_NAME:
        raise InputError("A name may have {most} characters at most.", most=MAX_NAME)
    return name


def brief(value: object) -> str:
    """Return a value's `repr` for an error message, cut to 60 characters at most."""
    if isinstance(value, int) and value.bit_length() > _LONGEST_BRIEF_BITS:
        return f"about 2^{value.bit_length()}"  # Python refuses to print a huge integer
    text = repr(value)
    if len(text) <= _LONGEST_BRIEF:
        return text
    return text[: _LONGEST_BRIEF - len("...")] + "..."


def _unforeseeable(bits: int) -> int:
    """Return this many random bits. It is the one source of fresh seeds, which tests replace."""
    return secrets.randbits(bits)  # noqa: TID251


def _is_safe_to_show(letter: str) -> bool:
    return letter.isspace() or letter == _JOINER or unicodedata.category(letter) not in _UNSEEN


def _plain(text: str) -> str:
    """Spell a text in lower case without accents, and with underscores for spaces and hyphens."""
    letters = unicodedata.normalize("NFKD", text[:_LONGEST_SPELLING]).casefold()
    bare = "".join(letter for letter in letters if unicodedata.category(letter) not in _MARKS)
    return re.sub(r"[\s-]+", "_", bare.strip())


def _parse_count(what: str, typed: str) -> int | str:
    """Return the whole number that a text spells, or the text itself if it spells none."""
    text = unicodedata.normalize("NFKC", typed).strip("\ufeff \t\r\n").lower()
    if len(text) > _LONGEST_COUNT:
        return typed
    if with_one_separator := _ONE_SEPARATOR.fullmatch(text):
        thousands, rest, scale = with_one_separator.groups()
        # A count has no fraction, so only a scale such as "1.500k" leaves two readings.
        if scale:
            raise ValueError(
                f"{what} {typed!r} is ambiguous: the mark may be decimal or part thousands. "
                "Write the number out in digits."
            )
        return int(thousands + rest)
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"[^0-9]", "", text))
    scaled = _SCALED.fullmatch(text)
    if scaled is None:
        return typed
    digits, scale = scaled.groups()
    number = Decimal(digits.replace(",", ".")) * _SCALES[scale]
    return int(number) if number == number.to_integral_value() else typed
