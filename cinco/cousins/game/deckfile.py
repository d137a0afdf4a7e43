"""Reading a deck from TOML. Every mistake is reported with its card and field."""

import datetime
import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from cinco.core.checks import brief, named, whole_number
from cinco.core.documents import at, decoded
from cinco.core.texts import LANGUAGES
from cinco.cousins.engine import state as st
from cinco.cousins.game import cards
from cinco.cousins.game.cards import BattleCard, ChangeCard, Deck, Effect, EventCard

Value = TypeVar("Value")

FORMAT = 1
SHIPPED = Path(__file__).parent.parent.parent / "data" / "cousins-deck.toml"
MOST_BYTES = 64_000
FORBIDDABLE = ("swap", "deploy", "move", "place", "remove", "repair")
_MOST_LETTERS = 40
_REQUIRED: Any = object()


def load_deck(path: str | PathLike[str] | None = None) -> Deck:
    """The deck in a TOML file; without one, the deck that ships."""
    if path is None:
        return _shipped()
    with Path(path).expanduser().open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    with at(str(path)):
        return read_deck(data)


def read_deck(data: bytes) -> Deck:
    if len(data) > MOST_BYTES:
        raise ValueError(f"A deck file may have {MOST_BYTES:,} bytes at most.")
    return parse_deck(decoded(data))


@cache
def _shipped() -> Deck:
    return load_deck(SHIPPED)


@lru_cache(maxsize=8)
def parse_deck(text: str) -> Deck:
    if len(text) > MOST_BYTES:
        raise ValueError(f"A deck may have {MOST_BYTES:,} characters at most.")
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))
    try:
        top = _Table(tomllib.loads(text), "format battle event change")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"This is not valid TOML: {error}.") from None
    if (version := top.number("format", 1, 10**6, FORMAT)) != FORMAT:
        raise ValueError(f"This deck has format {version}; this Cinco reads format {FORMAT}.")
    battles = _cards(top, "battle", _battle, st.BATTLES)
    events = _cards(top, "event", _event, st.CARDS - st.BATTLES)
    changes = _cards(top, "change", _change, st.CHANGES) if "change" in top.fields else ()
    _check_names((*battles, *events, *changes))
    return Deck(_by_date(battles), events, changes, text)


class _Table:
    """A TOML table whose keys are known, in any letter case."""

    def __init__(self, table: object, keys: str) -> None:
        if not isinstance(table, dict):
            raise ValueError(f"Expected a table with {', '.join(keys.split())}: {brief(table)}.")
        self.fields = {named("field", key, keys.split()): value for key, value in table.items()}
        if len(self.fields) < len(table):
            raise ValueError(f"A field is given twice among {', '.join(table)}.")

    def read(self, key: str, reader: Callable[[Any], Value], default: Any = _REQUIRED) -> Value:
        with at(f"field '{key}'"):
            if key not in self.fields and default is _REQUIRED:
                raise ValueError("It is missing.")
            return reader(self.fields.get(key, default))

    def number(self, key: str, lowest: int, highest: int, default: Any = _REQUIRED) -> int:
        return self.read(key, lambda value: _number(value, lowest, highest), default)


def _number(value: object, lowest: int, highest: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,6}\s*", value):
        value = int(value)
    return whole_number("It", value, lowest, highest)


def _several(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _cards(top: _Table, kind: str, reader: Callable[[Any], Value], count: int) -> tuple[Value, ...]:
    tables, found = _several(top.fields.get(kind, [])), []
    for number, table in enumerate(tables, start=1):
        with at(f"{kind} {number}{_label(table)}"):
            found.append(reader(table))
    if len(found) != count:
        raise ValueError(f"A deck needs {count} [[{kind}]] cards; this one has {len(found)}.")
    return tuple(found)


def _label(table: Any) -> str:
    """The card's name for a message, if it has a readable one."""
    try:
        return f" ({_names(next(v for k, v in table.items() if k.lower() == 'name'))[1][-1]})"
    except (ValueError, AttributeError, StopIteration):
        return ""


def _names(value: object) -> tuple[str, tuple[str, ...]]:
    """An id, and the name in each language."""
    given = _Table(value, " ".join(LANGUAGES)).fields if isinstance(value, dict) else {"en": value}
    fallback = given.get("en", given.get("es"))
    names = tuple(_name(given.get(language, fallback)) for language in LANGUAGES)
    letters = unicodedata.normalize("NFKD", _name(fallback)).lower()
    return "-".join(re.sub(r"[^\w\s-]", "", letters).split()), names


def _name(value: object) -> str:
    name = " ".join(value.split()) if isinstance(value, str) else ""
    printable = re.sub("[\u200c\u200d]", "", name).isprintable()  # some scripts need the joiners
    if len(name) > _MOST_LETTERS or not printable or not any(map(str.isalnum, name)):
        raise ValueError(f"A name is a text of 1 to {_MOST_LETTERS} letters, not {brief(value)}.")
    return name


def _check_names(deck: tuple[cards.Named, ...]) -> None:
    for index, card in enumerate(deck):
        if card.id in (other.id for other in deck[:index]):
            raise ValueError(f"{card.name()}: field 'name': Two cards have this name.")


def _battle(table: object) -> BattleCard:
    card = _Table(table, "name date region points troops")
    return BattleCard(
        *card.read("name", _names),
        points=card.number("points", 1, st.MOST_POINTS),
        date=card.read("date", _date),
        region=card.read("region", lambda value: named("region", value, cards.REGIONS)),
        troops=card.read("troops", _troops),
    )


def _date(value: object) -> tuple[int, ...]:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{4}-[0-9]{2}-[0-9]{2}\s*", value):
        value = datetime.date.fromisoformat(value.strip())
    if isinstance(value, datetime.date):
        return value.year, value.month, value.day
    try:
        return (_number(value, 1, 9999),)
    except ValueError:
        raise ValueError(f"Write a year or a day, 1461 or 1461-03-29: {brief(value)}.") from None


def _by_date(battles: tuple[BattleCard, ...]) -> tuple[BattleCard, ...]:
    ordered = sorted(battles, key=lambda battle: battle.date)
    for first, second in pairwise(ordered):
        if second.date[: len(first.date)] == first.date:
            raise ValueError(
                f"{first.name()} and {second.name()}: field 'date': It does not say which came "
                "first. Give each its own day, such as 1461-03-29."
            )
    return tuple(ordered)


def _troops(value: object) -> tuple[int, int]:
    troops = _Table(value, "york lancaster")
    return troops.number("york", 0, 6, 0), troops.number("lancaster", 0, 6, 0)


def _event(table: object) -> EventCard:
    card = _Table(table, "name points main secondary rounds")
    box, *roses = card.read("rounds", _marks)
    return EventCard(
        *card.read("name", _names),
        points=card.number("points", 1, st.MOST_POINTS),
        main=card.read("main", _effects),
        secondary=card.read("secondary", _effects),
        box=box,
        roses=tuple(roses),
    )


def _marks(value: object) -> list[tuple[int, ...]]:
    def rounds(listed: object) -> tuple[int, ...]:
        return tuple(sorted({_number(round_, 1, st.ROUNDS) for round_ in _several(listed)}))

    marks = _Table(value, "any york lancaster")
    return [marks.read(key, rounds, []) for key in ("any", *cards.HOUSES)]


def _effects(value: object) -> tuple[Effect, ...]:
    if not 1 <= len(_several(value)) <= st.STEPS:
        raise ValueError(f"An event has from 1 to {st.STEPS} effects.")
    return tuple(map(_effect, _several(value)))


def _effect(value: object) -> Effect:
    table = _Table(value, "whose cubes from to")
    whose = table.read("whose", lambda value: named("owner", value, cards.WHOSE), "own")
    sources, targets = table.read("from", _places), table.read("to", _places)
    if whose == "french" and (sources, targets) != (("supply",), ("field",)):
        raise ValueError("French cubes only go from the supply to the field.")
    if len({*sources, *targets}) == 1:
        raise ValueError("'from' and 'to' are the same place.")
    return Effect(whose, sources, targets, table.number("cubes", 1, st.MOST_SHIFTED))


def _places(value: object) -> tuple[str, ...]:
    places = {named("place", name, (*cards.PLACES, "any_region")) for name in _several(value)}
    if not places:
        raise ValueError("It names no place.")
    if "any_region" in places:
        places.update(cards.REGIONS)
    return tuple(str(place) for place in cards.PLACES if place in places)


def _change(table: object) -> ChangeCard:
    def forbidden(value: object) -> tuple[str, ...]:
        return tuple(dict.fromkeys(named("action", kind, FORBIDDABLE) for kind in _several(value)))

    card = _Table(table, "name points place remove troops forbid secondaries")
    return ChangeCard(
        *card.read("name", _names),
        points=card.number("points", -2, 2, 0),
        place=card.number("place", -3, 3, 0),
        remove=card.number("remove", -3, 3, 0),
        troops=card.number("troops", -3, 3, 0),
        forbid=card.read("forbid", forbidden, []),
        secondaries=card.read(
            "secondaries", lambda v: named("rule", v, cards.SECONDARIES), "marked"
        ),
    )
