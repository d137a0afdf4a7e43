"""Checks of arguments. Compiled code checks nothing, so everything passes through here first."""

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
_UNSEEN = ("Cc", "Cf", "Cs")
_JOINER = "\u200d"  # which holds some emoji together
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def whole_number(what: str, value: object, lowest: int, highest: int) -> int:
    """`value` as an int, or a ValueError that says what it should have been."""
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
    """True or False, or what equals one. A text such as "no" would otherwise count as true."""
    if getattr(value, "shape", ()) != () or value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {brief(value)}.")
    return bool(value)


def instance(value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise ValueError(f"Expected {kind.__name__}, not {brief(value)}.")
    return value


def seed_number(value: object) -> int:
    return whole_number("The seed", value, 0, MAX_SEED)


def seed_or_fresh(value: object) -> int:
    """For a seed that is shown. A fresh one is small enough for any reader of JSON to hold."""
    return _unforeseeable(53) if value is None else seed_number(value)


def seed_or_secret(value: object = None) -> int:
    """For a seed that hides cards or choices."""
    return _unforeseeable(64) if value is None else seed_number(value)


def named(what: str, value: object, names: Iterable[Name]) -> Name:
    """The one of `names` that `value` spells, whatever its case, accents, spaces or hyphens."""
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
    """A count as people type it: 1000000, 1_000_000, 1,000,000, 1e6, 5M or 2.5k."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        value = _typed_count(what, value)
    return whole_number(what, value, lowest, highest)


def display_name(typed: str) -> str:
    """A person's name, on one line and without what would turn or hide the text around it."""
    letters = unicodedata.normalize("NFC", typed)
    seen = (
        c for c in letters if c.isspace() or c == _JOINER or unicodedata.category(c) not in _UNSEEN
    )
    name = " ".join("".join(seen).split())
    if len(name) > MAX_NAME:
        raise InputError("A name may have {most} characters at most.", most=MAX_NAME)
    return name


def brief(value: object) -> str:
    """A value for a message, cut short."""
    if isinstance(value, int) and value.bit_length() > 200:
        return f"about 2^{value.bit_length()}"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _unforeseeable(bits: int) -> int:
    """The one source of fresh seeds, which the tests replace."""
    return secrets.randbits(bits)  # noqa: TID251


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text[:200]).casefold()
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"[\s-]+", "_", bare.strip())


def _typed_count(what: str, typed: str) -> int | str:
    """The number, or the text itself if it is none."""
    text = unicodedata.normalize("NFKC", typed).strip("\ufeff \t\r\n").lower()
    if len(text) > 40:
        return typed
    if ambiguous := re.fullmatch(r"([1-9][0-9]{0,2})[.,]([0-9]{3}) ?([kmg]?)", text):
        whole, rest, scale = ambiguous.groups()
        # A count has no fraction, so only a scale such as "1.500k" leaves two readings.
        if scale:
            raise ValueError(
                f"{what} {typed!r} is ambiguous: the mark may be decimal or part thousands. "
                "Write the number out in digits."
            )
        return int(whole + rest)
    if re.fullmatch(r"[1-9][0-9]{0,2}([.,_ '])[0-9]{3}(\1[0-9]{3})*|[0-9]+(_[0-9]+)*", text):
        return int(re.sub(r"[^0-9]", "", text))
    scaled = re.fullmatch(r"(-?[0-9]+(?:[.,][0-9]+)?(?:e\+?[0-9]{1,2})?) ?([kmg]?)", text)
    if scaled is None:
        return typed
    number = Decimal(scaled[1].replace(",", ".")) * _SCALES[scaled[2]]
    return int(number) if number == number.to_integral_value() else typed
