"""Answers as pupils type them, in either language: "0,67", "2 de cada 3", "a quarter", "¡Sí!"."""

import ast
import re
import unicodedata
from collections.abc import Container
from contextlib import suppress
from fractions import Fraction
from itertools import product

_YES = ("yes", "y", "yeah", "yep", "true", "si", "s", "verdadero")
_NO = ("no", "n", "nope", "false", "falso")
_WORDS_BY_DIGITS = {
    "0": "zero cero",
    "1": "one uno una un",
    "2": "two dos",
    "3": "three tres",
    "4": "four cuatro",
    "5": "five cinco",
    "6": "six seis",
    "7": "seven siete",
    "8": "eight ocho",
    "9": "nine nueve",
    "10": "ten diez",
    "11": "eleven once",
    "12": "twelve doce",
    "23": "twentythree veintitres",
    "24": "twentyfour veinticuatro",
    "100": "hundred cien",
    "/2": "half medio mitad",
    "/3": "third thirds tercio tercios",
    "/4": "quarter quarters cuarto cuartos",
    "/": "in of over de en sobre",
    "%": "percent porciento",
    # These leave the number as it is. Any other word, such as "thousand", may not.
    "": "a an the it its is about around roughly approx out every x time times point points pts "
    "way ways seat card sum interval intervals deal deals more el la es son unos unas cerca aprox "
    "aproximadamente cada vez veces punto puntos manera maneras formas asiento carta suma "
    "intervalo intervalos partida partidas mas",
}
_DIGITS = {word: digits for digits, words in _WORDS_BY_DIGITS.items() for word in words.split()}
_TWO_WORDS = re.compile(r"\b(per|por|twenty)[ -]+(?=[a-z])")
_ARTICLE = re.compile(r"\b(?:un|one) +(?=\d|hundred)|\bcerca de\b|\bmas o menos\b")
_SUIT = re.compile(r"\b(?:de|of) (?:oros|copas|espadas|bastos|coins|cups|swords|clubs)\b")
_WORD = re.compile(r"(?!(?<=\d)e[+-]?\d)[a-z]+")  # but not the e of 1e3
_TWO_NUMBERS = re.compile(r"\d\s+(?!\d{3}\b)\d")  # a space may only set off thousands
_NUMBER = re.compile(
    r"(?P<numerator>[+-]?[\d.,]{1,40}(?:e[+-]?\d{1,2})?)?"
    r"(?:/(?P<denominator>[\d.,]{1,40}))?"
    r"(?P<percent>%?)"
)
_SEPARATOR = re.compile("[.,]")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")  # such as 1,000 or 1.000.000
_CHECK = re.compile(r"""(?P<call>check\((["'])\w+\2), *(?P<answer>.*?) *\)\s*""")
_FIGURES = re.compile(r"[\d.,/% ]*\d[\d.,/% ]*")


def read_yes_or_no(answer: object) -> list[float]:
    """Return [True] for an answer that begins with yes, [False] for a no, and [] for any other."""
    first, *others = re.findall(r"[a-z]+", _plain(str(answer))) or [""]
    if first in _YES and not {"no"} & set(others):
        return [True]
    is_unsure = others[:1] in (["se"], ["idea"]) and len(others) == 1
    if first in _NO and not is_unsure and not {"yes", "si"} & set(others[-1:]):
        return [False]
    return []


def read_number(answer: object) -> list[float]:
    """Return each number that an answer may mean: "1,500" may be one and a half, or 1500.

    A Card stands for its rank. The list is empty if the answer is no number.
    """
    if isinstance(answer, tuple) and len(answer) == 2:  # what Python makes of a decimal comma
        answer = ",".join(map(str, answer))
    with suppress(AttributeError, ValueError):  # numpy's and pandas' single values
        answer = answer.item()  # type: ignore[attr-defined]
    try:
        parts = _NUMBER.fullmatch(_in_figures(str(getattr(answer, "rank", answer))))
        if not parts or not (parts["numerator"] or parts["denominator"]):
            return []
        numerator = parts["numerator"] or "1"  # as in "a half"
        is_text = isinstance(answer, str)  # in Python's own numbers a point is always decimal
        numerators = _read_digits(numerator) if is_text else [Fraction(numerator)]
        denominators = _read_digits(parts["denominator"] or "1")
        scale = 100 if parts["percent"] else 1
        return [float(top / bottom / scale) for top, bottom in product(numerators, denominators)]
    except (ValueError, ZeroDivisionError, OverflowError):
        return []


def quote_answer(line: str, names: Container[str]) -> str:
    """Return a line of a cell, with the answer of a `check` in quotes unless it is meant as Python.

    Python would take `0,67` for two numbers, and refuse `25 %` and `no`. `names` are the notebook's
    variables.
    """
    parts = _CHECK.fullmatch(line)
    if not parts or not parts["answer"] or _is_python(parts["answer"], names):
        return line
    typed = parts["answer"].strip("\"'“”‘’«»")
    return f"{parts['call']}, {typed!r})\n"


def _is_python(typed: str, names: Container[str]) -> bool:
    if _FIGURES.fullmatch(typed):
        return False
    try:
        call = ast.parse(f"check({typed})", mode="eval").body
    except (SyntaxError, ValueError):
        return False
    if not isinstance(call, ast.Call) or len(call.args) + len(call.keywords) != 1:
        return False
    if not call.args:
        return True
    if isinstance(call.args[0], ast.Name):
        return typed in names
    return not isinstance(call.args[0], ast.Compare) or not read_number(typed)  # as in `1 in 4`


def _plain(typed: str) -> str:
    """Return a text in lower case, with no accents, and with ASCII's digits and signs."""
    letters = unicodedata.normalize("NFKD", typed.replace("≈", "")).lower()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.replace("−", "-").replace("⁄", "/").replace("÷", "/")


def _in_figures(typed: str) -> str:
    """Return a typed number without its words and spacing, or raise ValueError if there are two."""
    result = _plain(typed).rpartition("=")[2]  # what follows any working
    result = _TWO_WORDS.sub(r"\1", result.replace("'", ""))
    result = _SUIT.sub("", _ARTICLE.sub("", result))
    result = _WORD.sub(lambda word: _DIGITS.get(word[0], word[0]), result)
    if _TWO_NUMBERS.search(result):
        raise ValueError(typed)
    return re.sub(r"[\s\ufeff_~×¡!¿?\"]", "", result).rstrip(".")


def _read_digits(digits: str) -> list[Fraction]:
    """Return each reading of digits in which a point or a comma marks decimals or thousands.

    Raises ValueError if the separators fit neither use, as in "1.2.3".
    """
    separators = _SEPARATOR.findall(digits)
    if not separators:
        return [Fraction(digits)]

    as_thousands = []
    if _THOUSANDS.fullmatch(digits):
        as_thousands.append(Fraction(_SEPARATOR.sub("", digits)))
        # Nobody writes a hundred as "100,000".
        if len(separators) > 1 or digits.endswith("000"):
            return as_thousands

    # The last separator is the decimal one, so any others must be of the other kind.
    whole, _, decimals = digits.rpartition(separators[-1])
    is_grouped = _THOUSANDS.fullmatch(whole) and separators[0] != separators[-1]
    if len(separators) > 1 and not is_grouped:
        raise ValueError(digits)
    as_decimal = _SEPARATOR.sub("", whole)
    if decimals:
        as_decimal += f".{decimals}"
    return [Fraction(as_decimal), *as_thousands]
