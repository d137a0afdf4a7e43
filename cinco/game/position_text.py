"""The words of a position's text form. It is written in English, and read in Spanish too."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from cinco.core.checks import brief
from cinco.core.errors import InputError
from cinco.engine.config import HOUSE_RULES
from cinco.game.actions import Kind
from cinco.game.rules import CallRule, Rules, house_value, spell

MAX_LENGTH = 1000
EXAMPLE = "hand 1 4 / up 7 / rival 3 / last draw steal"


def _by_word(spellings: Mapping[Any, str]) -> dict[str, Any]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


_PARTS = _by_word(
    {
        "hand": "hand mano",
        "up": "up faceup bocaarriba centre center centro",
        "rival": "rival",
        "known": "known conocida conocidas",
        "discards": "discards descartes",
        "last": "last ultima ultimas",
        "empties": "empties vacias",
        "score": "score puntos",
        "to": "to hasta",
        "lone_five": "lonefive cincosolo",
        "sum_five": "sumfive sumacinco",
        "approximation": "approximation aproximacion",
        "deck": "deck baraja",
        "hand_size": "handsize reparto",
        "no_repeat": "norepeat sinrepetir",
        "forfeit_empties": "forfeitempties topevacias",
    }
)
_FLAGS = _by_word(
    {
        ("starter", True): "first starter primero primera",
        ("starter", False): "second segundo segunda",
        ("call", CallRule.OWN_TURN): "ownturn",
        ("call", CallRule.AT_ONCE): "atonce alinstante",
    }
)
_FIGURES = _by_word({1: "as ace", 10: "sota jack", 11: "caballo knight", 12: "rey king"})
_KINDS = _by_word(
    {
        None: "none nada ninguna refill reponer",
        Kind.DRAW: "draw tomar",
        Kind.STEAL: "steal robar",
        Kind.REPLACE: "replace reemplazar",
        Kind.DISCARD: "discard descartar",
        Kind.PASS: "pass pasar",
    }
)
_SUITS, _COUNTED = ("oros", "copas", "espadas", "bastos"), ("cards", "cartas", "card", "carta")
_IDLE = {"de", "of", "y", "and", *_SUITS, *_COUNTED}
# A "?" or a minus sign is a word, to be refused: dropping it would name another position.
_WORD = re.compile(r"(?<![\w-])-[0-9]+|[0-9]+|[^\W0-9_]+|\?")
_COUNT = re.compile(rf"\W*([0-9]+)\s*(?:{'|'.join(_COUNTED)})\b")
_OF_A_SUIT = re.compile(rf"\b(?:de|of)\W+(?={'|'.join(_SUITS)})")
_BETWEEN_CARDS = re.compile(r"[\s,;+&·'\"“”‘’«»_–—/|-]*|\.\s+")
_PHRASES = (
    "face up, boca arriba, own turn, at once, al instante, lone five, cinco solo, sum five, "
    "suma cinco, hand size, no repeat, sin repetir, forfeit empties, tope vacias"
)
_TWO_WORDS = re.compile(rf"\b(?:{_PHRASES.replace(', ', '|').replace(' ', '[^a-z0-9]+')})(?![a-z])")


def text_of(fields: Mapping[str, Any]) -> str:
    """The parts that every position has, then those that differ from the start of a deal."""
    parts = [
        ("hand", *fields["hand"]) if fields["hand"] else ("hand", "none"),
        ("up", fields["face_up"]),
        ("rival", fields["rival_cards"]),
    ]
    for word, name in (("known", "known"), ("discards", "discards"), ("last", "last_actions")):
        if any(fields[name]):
            parts.append((word, *(value or "none" for value in fields[name])))
    optional = [
        (any(fields["empties"]), ("empties", *fields["empties"])),
        (not fields["starter"], ("second",)),
        (fields["rules"].call is CallRule.AT_ONCE, (CallRule.AT_ONCE,)),
        *((True, (name, spell(value))) for name, value in fields["rules"].house_changes.items()),
        (fields["score"], ("score", *(fields["score"] or ()))),
        (fields["target"] != 15, ("to", fields["target"])),
    ]
    parts += [part for present, part in optional if present]
    return " / ".join(" ".join(map(str, part)) for part in parts)


def fields_in(text: object, rules: Rules) -> dict[str, Any]:
    """The arguments of the Position that a text names. It may change the rules."""
    parts, flags = _split(_plain(text))
    if "hand" not in parts:
        raise InputError(
            "The position does not name the hand. Write it like: {example}", example=EXAMPLE
        )
    if "up" not in parts:
        raise InputError(
            "The position does not name the face-up card. Write it like: {example}", example=EXAMPLE
        )
    fields = dict(flags)
    for part, rest in parts.items():
        name, read, count = _READERS[part]
        words = _cards(rest) if count is None else _words(rest)
        values = tuple(map(read, [] if count is None and words in _NO_CARDS else words))
        if count == 1 != len(values):
            raise InputError('"{part}" takes one value, not {given}.', part=part, given=len(values))
        if count == 2 != len(values):
            raise InputError(
                "\"{part}\" takes two values, the mover's and the rival's, not {given}.",
                part=part,
                given=len(values),
            )
        fields[name] = values[0] if count == 1 else values
    changes = {name: fields.pop(name) for name in ("call", *HOUSE_RULES) if name in fields}
    rules = replace(rules, **changes)
    return {"rival_cards": rules.hand_size, **fields, "rules": rules}


def ranks_in(text: str) -> list[int]:
    """The cards of a text such as "1, 4 y Rey"."""
    return [_rank(word) for word in _cards(_plain(text))]


def _plain(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError(f"A position is a text such as {EXAMPLE!r}, not {brief(text)}.")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "A position has at most {most} characters, not {given}.",
            most=MAX_LENGTH,
            given=len(text),
        )
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return _TWO_WORDS.sub(lambda words: re.sub("[^a-z]", "", words[0]), bare)


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word not in _IDLE]


def _cards(text: str) -> list[str]:
    """A list of cards, perhaps after their number. Any other number in it is refused."""
    counted = _COUNT.match(text)
    listed = _OF_A_SUIT.sub("", text[counted.end() if counted else 0 :])
    cards = [word for word in _WORD.finditer(listed) if word[0] not in _IDLE]
    if counted and int(counted[1]) != len(cards):
        raise InputError(
            "{stated} cards are announced, but {given} are named.",
            stated=counted[1],
            given=len(cards),
        )
    gaps = [_gap(listed[one.end() : other.start()]) for one, other in pairwise(cards)]
    breaks = {any(mark in gap for mark in "/|\n") for gap in gaps}  # all of them, or none
    after = _WORD.findall(listed[cards[-1].end() :]) if cards else []
    if not all(map(_BETWEEN_CARDS.fullmatch, gaps)) or len(breaks) > 1 or {*after} & {*_COUNTED}:
        raise InputError(
            "It is not clear which numbers of {text} are cards. Write them like: {example}",
            text=brief(text.strip(" /")),
            example=EXAMPLE,
        )
    return [card[0] for card in cards]


def _gap(text: str) -> str:
    """What stands between two cards, without suits or "and"."""
    bare = _WORD.sub(lambda word: "" if word[0] in (*_SUITS, "y", "and") else word[0], text)
    return "".join(c for c in bare if unicodedata.category(c) != "So")


def _split(text: str) -> tuple[dict[str, str], dict[str, Any]]:
    """The text that follows each part's word, and what the flags say."""
    parts: dict[str, str] = {}
    flags: dict[str, Any] = {}
    heads = [word for word in _WORD.finditer(text) if word[0] in _PARTS or word[0] in _FLAGS]
    ends = [*(head.start() for head in heads), len(text)]
    strays = _words(text[: ends[0]])
    for head, end in zip(heads, ends[1:], strict=True):
        word, rest = head[0], text[head.end() : end].removeprefix("-")  # a hyphen, not a minus
        if word in _FLAGS:
            name, value = _FLAGS[word]
            if flags.setdefault(name, value) != value:
                raise InputError('"{word}" contradicts an earlier word of the position.', word=word)
            strays += _words(rest)
        elif _PARTS[word] in parts:
            raise InputError('The position says "{part}" twice.', part=_PARTS[word])
        else:
            parts[_PARTS[word]] = rest
    if strays:
        raise InputError(
            "{word} is no part of a position. Write it like: {example}",
            word=brief(strays[0]),
            example=EXAMPLE,
        )
    return parts, flags


def _number(word: str) -> int:
    if not re.fullmatch(r"-?[0-9]+", word):
        raise InputError("{word} is not a number.", word=brief(word))
    return int(word)


def _rank(word: str) -> int:
    rank = _FIGURES.get(word) or (int(word) if re.fullmatch(r"[0-9]+", word) else 0)
    if not 1 <= rank <= 12:
        raise InputError(
            "{word} is not a card: write 1 to 12, Sota, Caballo or Rey.", word=brief(word)
        )
    return rank


def _kind(word: str) -> Kind | None:
    if word not in _KINDS:
        raise InputError(
            "{word} is not a last action: use draw, steal, replace, discard, pass or none.",
            word=brief(word),
        )
    kind: Kind | None = _KINDS[word]
    return kind


_NO_CARDS = (["none"], ["nada"], ["ninguna"])
# For each part: the Position's field, how to read a value, and how many (None for any number).
_READERS: dict[str, tuple[str, Callable[[str], object], int | None]] = {
    "hand": ("hand", _rank, None),
    "up": ("face_up", _rank, 1),
    "rival": ("rival_cards", _number, 1),
    "known": ("known", _rank, None),
    "discards": ("discards", _rank, None),
    "last": ("last_actions", _kind, 2),
    "empties": ("empties", _number, 2),
    "score": ("score", _number, 2),
    "to": ("target", _number, 1),
    **{name: (name, partial(house_value, name), 1) for name in HOUSE_RULES},
}
