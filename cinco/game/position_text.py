"""A position's text form, which is written in English, and read in Spanish too.

Reading has three steps. `_normalise` takes away case and accents. `_split` cuts the text at each
keyword: a *part*, such as "hand", is followed by its values, and a *flag*, such as "second", stands
alone. Then each part's `_Reader` turns its words into values. Punctuation is mostly ignored, but a
text that could name two positions is refused, never guessed at.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from cinco.core.checks import brief
from cinco.core.errors import InputError
from cinco.engine.config import HOUSE_RULES
from cinco.engine.state import Rank
from cinco.game.actions import Kind
from cinco.game.cards import RANKS
from cinco.game.rules import CallRule, Rules, read_house_value, spell

MAX_LENGTH = 1000
_USUAL_TARGET = 15
EXAMPLE = "hand 1 4 / up 7 / rival 3 / last draw steal"


def by_word(spellings: Mapping[Any, str]) -> dict[str, Any]:
    """Turn each meaning's spellings, with spaces between them, into the meaning of each word."""
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


PARTS = by_word(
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
FLAGS = by_word(
    {
        ("starter", True): "first starter primero primera",
        ("starter", False): "second segundo segunda",
        ("call", CallRule.OWN_TURN): "ownturn",
        ("call", CallRule.AT_ONCE): "atonce alinstante",
    }
)
FIGURES = by_word({1: "as ace", 10: "sota jack", 11: "caballo knight", 12: "rey king"})
_KINDS = by_word(
    {
        None: "none nada ninguna refill reponer",
        Kind.DRAW: "draw tomar",
        Kind.STEAL: "steal robar",
        Kind.REPLACE: "replace reemplazar",
        Kind.DISCARD: "discard descartar",
        Kind.PASS: "pass pasar",
    }
)
_SUITS = ("oros", "copas", "espadas", "bastos")
WORDS_FOR_CARDS = ("cards", "cartas", "card", "carta")
FILLERS = {"de", "of", "y", "and", *_SUITS, *WORDS_FOR_CARDS}
_NO_CARDS = (["none"], ["nada"], ["ninguna"])
# A "?" or a minus sign is a word, to be refused: dropping it would name another position.
_WORD = re.compile(r"(?<![\w-])-[0-9]+|[0-9]+|[^\W0-9_]+|\?")
_CARD_COUNT = re.compile(rf"\W*([0-9]+)\s*(?:{'|'.join(WORDS_FOR_CARDS)})\b")  # "3 cards"
_OF_A_SUIT = re.compile(rf"\b(?:de|of)\W+(?={'|'.join(_SUITS)})")  # The "de" of "5 de oros".
_BETWEEN_CARDS = re.compile(r"[\s,;+&·'\"“”‘’«»_–—/|-]*|\.\s+")
_PART_BREAK = re.compile(r"[/|\n]")
# The keywords of two words, which the tables above have run together.
_PHRASES = (
    "face up, boca arriba, own turn, at once, al instante, lone five, cinco solo, sum five, "
    "suma cinco, hand size, no repeat, sin repetir, forfeit empties, tope vacias"
)
_ANY_PHRASE = _PHRASES.replace(", ", "|").replace(" ", "[^a-z0-9]+")
_TWO_WORDS = re.compile(rf"\b(?:{_ANY_PHRASE})(?![a-z])")
# These are Unicode categories.
_ACCENTS_AND_INVISIBLES = ("Mn", "Cf")
_SYMBOLS = "So"


def text_of(fields: Mapping[str, Any]) -> str:
    """Return the text for a Position's fields.

    The hand, the face-up card and the rival's count are always there. The other parts follow only
    if they differ from the start of a usual deal.
    """
    hand = fields["hand"] or ["none"]
    parts = [_write_part("hand", *hand), _write_part("up", fields["face_up"])]
    parts += situation_parts(fields)
    if not fields["starter"]:
        parts.append("second")
    parts += setting_parts(fields["rules"], fields["score"], fields["target"])
    return " / ".join(parts)


def situation_parts(fields: Mapping[str, Any]) -> list[str]:
    """Return the part for the rival's count, and any for what has happened in the deal so far."""
    parts = [_write_part("rival", fields["rival_cards"])]
    if fields["known"]:
        parts.append(_write_part("known", *fields["known"]))
    if fields["discards"]:
        parts.append(_write_part("discards", *fields["discards"]))
    if any(fields["last_actions"]):
        kinds = [kind or "none" for kind in fields["last_actions"]]
        parts.append(_write_part("last", *kinds))
    if any(fields["empties"]):
        parts.append(_write_part("empties", *fields["empties"]))
    return parts


def setting_parts(rules: Rules, score: tuple[int, int] | None, target: int) -> list[str]:
    """Return a part for each rule that is not as usual, and any for the match's score."""
    parts = []
    if rules.call is CallRule.AT_ONCE:
        parts.append(_write_part(CallRule.AT_ONCE))
    for name, value in rules.house_changes.items():
        parts.append(_write_part(name, spell(value)))
    if score:
        parts.append(_write_part("score", *score))
    if target != _USUAL_TARGET:
        parts.append(_write_part("to", target))
    return parts


def _write_part(*words: object) -> str:
    return " ".join(map(str, words))


def fields_in(text: object, rules: Rules) -> dict[str, Any]:
    """Return the keyword arguments of the Position that a text names, or raise ValueError.

    Among them are `rules`, with any changes that the text makes to them.
    """
    parts, flags = _split(_normalise(text))
    if "hand" not in parts:
        raise InputError(
            "The position does not name the hand. Write it like: {example}", example=EXAMPLE
        )
    if "up" not in parts:
        raise InputError(
            "The position does not name the face-up card. Write it like: {example}", example=EXAMPLE
        )
    fields = _read_fields(parts, flags, rules)
    return {"rival_cards": fields["rules"].hand_size, **fields}


def read_parts(text: str, rules: Rules) -> dict[str, Any]:
    """Return the fields that any parts of a position set, as `fields_in` does for a whole one."""
    parts, flags = _split(_normalise(text))
    return _read_fields(parts, flags, rules)


def _read_fields(parts: dict[str, str], flags: dict[str, Any], rules: Rules) -> dict[str, Any]:
    fields = dict(flags)
    for part, values_text in parts.items():
        fields[_READERS[part].field] = _read_part(part, values_text)
    changes = {name: fields.pop(name) for name in ("call", *HOUSE_RULES) if name in fields}
    return {**fields, "rules": replace(rules, **changes)}


def ranks_in(text: str) -> list[Rank]:
    """Return the ranks in a list of cards such as "1, 4 y Rey", or raise ValueError."""
    return [read_rank(word) for word in _card_words(_normalise(text))]


def _read_part(part: str, text: str) -> object:
    """Return the value of a part, given the text after its keyword: one value, or a tuple."""
    reader = _READERS[part]
    if reader.values is None:
        words = _card_words(text)
        if words in _NO_CARDS:
            return ()
    else:
        words = _words(text)
    values = tuple(reader.read(word) for word in words)
    if reader.values == 1:
        if len(values) != 1:
            raise InputError('"{part}" takes one value, not {given}.', part=part, given=len(values))
        return values[0]
    if reader.values == 2 and len(values) != 2:
        raise InputError(
            "\"{part}\" takes two values, the mover's and the rival's, not {given}.",
            part=part,
            given=len(values),
        )
    return values


def _normalise(text: object) -> str:
    """Return a position's text as `fold` does, after checking that it is a text, and short."""
    if not isinstance(text, str):
        raise ValueError(f"A position is a text such as {EXAMPLE!r}, not {brief(text)}.")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "A position has at most {most} characters, not {given}.",
            most=MAX_LENGTH,
            given=len(text),
        )
    return fold(text)


def fold(text: str) -> str:
    """Return a text in lower case and without accents, with two-word keywords run together."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    plain = "".join(
        letter
        for letter in decomposed
        if unicodedata.category(letter) not in _ACCENTS_AND_INVISIBLES
    )
    return _TWO_WORDS.sub(lambda phrase: re.sub("[^a-z]", "", phrase[0]), plain)


def _words(text: str) -> list[str]:
    """Return the words and numbers of a text, without fillers such as suits and "and"."""
    return [word for word in _WORD.findall(text) if word not in FILLERS]


def _card_words(text: str) -> list[str]:
    """Return a word for each card of a list, which may open with its length: "2 cards: 1, Rey".

    It raises InputError if that length is wrong, or if a number might not be a card.
    """
    count = _CARD_COUNT.match(text)
    after_count = text[count.end() :] if count else text
    listed = _OF_A_SUIT.sub("", after_count)
    cards = [word for word in _WORD.finditer(listed) if word[0] not in FILLERS]
    if count and int(count[1]) != len(cards):
        raise InputError(
            "{stated} cards are announced, but {given} are named.",
            stated=count[1],
            given=len(cards),
        )
    if cards and not _is_plain_list(listed, cards):
        raise InputError(
            "It is not clear which numbers of {text} are cards. Write them like: {example}",
            text=brief(text.strip(" /")),
            example=EXAMPLE,
        )
    return [card[0] for card in cards]


def _is_plain_list(text: str, cards: list[re.Match[str]]) -> bool:
    """Return whether the words found in a text can only be read as one list of cards."""
    gaps = [_bare_gap(text[one.end() : other.start()]) for one, other in pairwise(cards)]
    if not all(_BETWEEN_CARDS.fullmatch(gap) for gap in gaps):
        return False
    # "1 / 4 / 9" is a list, but the 9 of "1 4 / 9" may be a part that lacks its keyword.
    breaks = [_PART_BREAK.search(gap) for gap in gaps]
    if any(breaks) and not all(breaks):
        return False
    # The 2 of "1 4, 2 cards" is a count.
    trailing_words = _WORD.findall(text[cards[-1].end() :])
    return not any(word in WORDS_FOR_CARDS for word in trailing_words)


def _bare_gap(text: str) -> str:
    """Return what stands between two cards, without suits, "and" or symbols such as emoji."""
    ignored = (*_SUITS, "y", "and")
    bare = _WORD.sub(lambda word: "" if word[0] in ignored else word[0], text)
    return "".join(letter for letter in bare if unicodedata.category(letter) != _SYMBOLS)


def _split(text: str) -> tuple[dict[str, str], dict[str, Any]]:
    """Return the text that follows each part's keyword, and the fields that the flags set."""
    parts: dict[str, str] = {}
    flags: dict[str, Any] = {}
    keywords = [word for word in _WORD.finditer(text) if word[0] in PARTS or word[0] in FLAGS]
    boundaries = [keyword.start() for keyword in keywords] + [len(text)]
    strays = _words(text[: boundaries[0]])
    for keyword, end in zip(keywords, boundaries[1:], strict=True):
        word = keyword[0]
        rest = text[keyword.end() : end].removeprefix("-")  # In "up-7" it is a hyphen, not a minus.
        if word in FLAGS:
            name, value = FLAGS[word]
            if name in flags and flags[name] != value:
                raise InputError('"{word}" contradicts an earlier word of the position.', word=word)
            flags[name] = value
            strays += _words(rest)
        elif PARTS[word] in parts:
            raise InputError('The position says "{part}" twice.', part=PARTS[word])
        else:
            parts[PARTS[word]] = rest
    if strays:
        raise InputError(
            "{word} is no part of a position. Write it like: {example}",
            word=brief(strays[0]),
            example=EXAMPLE,
        )
    return parts, flags


def _read_number(word: str) -> int:
    if not re.fullmatch(r"-?[0-9]+", word):
        raise InputError("{word} is not a number.", word=brief(word))
    return int(word)


def read_rank(word: str) -> Rank:
    is_number = re.fullmatch(r"[0-9]+", word)
    rank: Rank = int(word) if is_number else FIGURES.get(word, 0)
    if not 1 <= rank <= RANKS:
        raise InputError(
            "{word} is not a card: write 1 to 12, Sota, Caballo or Rey.", word=brief(word)
        )
    return rank


def _read_kind(word: str) -> Kind | None:
    if word not in _KINDS:
        raise InputError(
            "{word} is not a last action: use draw, steal, replace, discard, pass or none.",
            word=brief(word),
        )
    kind: Kind | None = _KINDS[word]
    return kind


class _Reader(NamedTuple):
    """How one part of the text is read."""

    field: str  # The field of a Position, or the house rule, that it sets.
    read: Callable[[str], object]  # It turns one word into one value.
    values: int | None  # How many it takes. None is a list of cards, of any length.


_READERS = {
    "hand": _Reader("hand", read_rank, None),
    "up": _Reader("face_up", read_rank, 1),
    "rival": _Reader("rival_cards", _read_number, 1),
    "known": _Reader("known", read_rank, None),
    "discards": _Reader("discards", read_rank, None),
    "last": _Reader("last_actions", _read_kind, 2),
    "empties": _Reader("empties", _read_number, 2),
    "score": _Reader("score", _read_number, 2),
    "to": _Reader("target", _read_number, 1),
    **{name: _Reader(name, partial(read_house_value, name), 1) for name in HOUSE_RULES},
}
