"""Reading a deck from TOML. Every mistake is reported with its card and field."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

import tomli
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from cinco.core.checks import brief, whole_number
from cinco.core.documents import decode
from cinco.core.errors import InputError, at
from cinco.core.files import checked_path
from cinco.core.schemas import Schema, one_of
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


def load_deck(path: str | PathLike[str] | None = None) -> Deck:
    """The deck in a TOML file; without one, the deck that ships."""
    if path is None:
        return _shipped()
    with checked_path("The deck", path).open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    with at(str(path)):
        return read_deck(data)


def read_deck(data: bytes) -> Deck:
    if len(data) > MOST_BYTES:
        raise InputError("A deck file may have {most} bytes at most.", most=MOST_BYTES)
    return parse_deck(decode(data))


@cache
def _shipped() -> Deck:
    return load_deck(SHIPPED)


@lru_cache(maxsize=8)
def parse_deck(text: str) -> Deck:
    if len(text) > MOST_BYTES:
        raise ValueError(f"A deck may have {MOST_BYTES:,} characters at most.")
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))
    try:
        file = _File.read(tomli.loads(text))
    except tomli.TOMLDecodeError as error:
        raise InputError(
            "This is not valid TOML: {detail} (line {line}, column {column}).",
            detail=error.msg,
            line=error.lineno,
            column=error.colno,
        ) from None
    except RecursionError:
        raise InputError("The deck is nested too deeply.") from None
    if file.format != FORMAT:
        raise InputError(
            "This deck has format {version}; this Cinco reads format {known}.",
            version=file.format,
            known=FORMAT,
        )
    battles = _cards(file.battle, "battle", _battle, st.BATTLES)
    events = _cards(file.event, "event", _event, st.CARDS - st.BATTLES)
    changes = () if file.change is None else _cards(file.change, "change", _change, st.CHANGES)
    _check_names((*battles, *events, *changes))
    return Deck(_by_date(battles), events, changes, text)


def _number(value: object, lowest: int, highest: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,6}\s*", value):
        value = int(value)
    return whole_number("It", value, lowest, highest)


def _within(lowest: int, highest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: _number(value, lowest, highest))


def _name(value: object) -> str:
    name = " ".join(value.split()) if isinstance(value, str) else ""
    printable = re.sub("[\u200c\u200d]", "", name).isprintable()  # some scripts need the joiners
    if len(name) > _MOST_LETTERS or not printable or not any(map(str.isalnum, name)):
        raise InputError(
            "A name is a text of 1 to {most} letters, not {value}.",
            most=_MOST_LETTERS,
            value=brief(value),
        )
    return name


class _Names(Schema):
    es: Any = None
    en: Any = None


def _names(value: object) -> tuple[str, tuple[str, ...]]:
    """An id, and the name in each language."""
    given = _Names.read(value if isinstance(value, dict) else {"en": value})
    fallback = given.es if given.en is None else given.en
    stated = given.model_dump(exclude_none=True)
    names = tuple(_name(stated.get(language, fallback)) for language in LANGUAGES)
    letters = unicodedata.normalize("NFKD", _name(fallback)).lower()
    return "-".join(re.sub(r"[^\w\s-]", "", letters).split()), names


def _date(value: object) -> tuple[int, ...]:
    try:
        if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{4}-[0-9]{2}-[0-9]{2}\s*", value):
            value = datetime.date.fromisoformat(value.strip())
        if isinstance(value, datetime.date):
            return value.year, value.month, value.day
        return (_number(value, 1, 9999),)
    except ValueError:
        raise InputError(
            "Write a year or a day, 1461 or 1461-03-29: {value}.", value=brief(value)
        ) from None


def _places(names: list[str]) -> list[str]:
    if not names:
        raise InputError("It names no place.")
    places = {*names, *(cards.REGIONS if "any_region" in names else ())}
    return [str(place) for place in cards.PLACES if place in places]


# Wherever a list is wanted, a single value may stand for it.
_SEVERAL = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_Name = Annotated[tuple[str, tuple[str, ...]], PlainValidator(_names)]
_Points = Annotated[int, _within(1, st.MOST_POINTS)]
_Shift = Annotated[int, _within(-3, 3)]
_Rounds = Annotated[list[Annotated[int, _within(1, st.ROUNDS)]], _SEVERAL]
_Place = Annotated[str, one_of("place", (*cards.PLACES, "any_region"))]
_Places = Annotated[list[_Place], _SEVERAL, AfterValidator(_places)]


class _File(Schema):
    format: Annotated[int, _within(1, 10**6)] = FORMAT
    battle: Annotated[list[Any], _SEVERAL] = Field([])
    event: Annotated[list[Any], _SEVERAL] = Field([])
    change: Annotated[list[Any] | None, _SEVERAL] = None


class _Troops(Schema):
    york: Annotated[int, _within(0, 6)] = 0
    lancaster: Annotated[int, _within(0, 6)] = 0


class _Battle(Schema):
    name: _Name
    points: _Points
    date: Annotated[tuple[int, ...], PlainValidator(_date)]
    region: Annotated[str, one_of("region", cards.REGIONS)]
    troops: _Troops


class _Effect(Schema):
    whose: Annotated[str, one_of("owner", cards.WHOSE)] = "own"
    cubes: Annotated[int, _within(1, st.MOST_SHIFTED)]
    sources: _Places = Field(alias="from")
    targets: _Places = Field(alias="to")


def _effect(value: object) -> Effect:
    effect = _Effect.read(value)
    if effect.whose == "french" and (effect.sources, effect.targets) != (["supply"], ["field"]):
        raise InputError("French cubes only go from the supply to the field.")
    if len({*effect.sources, *effect.targets}) == 1:
        raise InputError("'from' and 'to' are the same place.")
    return Effect(effect.whose, tuple(effect.sources), tuple(effect.targets), effect.cubes)


_Effects = Annotated[
    list[Annotated[Effect, PlainValidator(_effect)]],
    Field(min_length=1, max_length=st.STEPS),
    _SEVERAL,
]


class _Marks(Schema):
    any: _Rounds = Field([])
    york: _Rounds = Field([])
    lancaster: _Rounds = Field([])


class _Event(Schema):
    name: _Name
    points: _Points
    main: _Effects
    secondary: _Effects
    rounds: _Marks


class _Change(Schema):
    name: _Name
    points: Annotated[int, _within(-2, 2)] = 0
    place: _Shift = 0
    remove: _Shift = 0
    troops: _Shift = 0
    forbid: Annotated[list[Annotated[str, one_of("action", FORBIDDABLE)]], _SEVERAL] = Field([])
    secondaries: Annotated[str, one_of("rule", cards.SECONDARIES)] = "marked"


def _battle(table: object) -> BattleCard:
    card = _Battle.read(table)
    troops = card.troops.york, card.troops.lancaster
    return BattleCard(
        *card.name,
        points=card.points,
        date=card.date,
        region=cards.Zone(card.region),
        troops=troops,
    )


def _event(table: object) -> EventCard:
    card = _Event.read(table)
    box, *roses = (tuple(sorted(set(rounds))) for _, rounds in card.rounds)
    return EventCard(
        *card.name,
        points=card.points,
        main=tuple(card.main),
        secondary=tuple(card.secondary),
        box=box,
        roses=tuple(roses),
    )


def _change(table: object) -> ChangeCard:
    card = _Change.read(table)
    rest = card.model_dump(exclude={"name", "forbid"})
    return ChangeCard(*card.name, forbid=tuple(dict.fromkeys(card.forbid)), **rest)


def _cards(
    tables: list[Any], kind: str, read: Callable[[Any], Value], count: int
) -> tuple[Value, ...]:
    found = []
    for number, table in enumerate(tables, start=1):
        with at(f"[[{kind}]] {number}{_label(table)}"):
            found.append(read(table))
    if len(found) != count:
        raise InputError(
            "A deck needs {needed} [[{kind}]] cards; this one has {found}.",
            needed=count,
            kind=kind,
            found=len(found),
        )
    return tuple(found)


def _label(table: Any) -> str:
    """The card's name for a message, if it has a readable one."""
    try:
        return f" ({_names(next(v for k, v in table.items() if k.lower() == 'name'))[1][-1]})"
    except (ValueError, AttributeError, StopIteration):
        return ""


def _check_names(deck: tuple[cards.Named, ...]) -> None:
    for index, card in enumerate(deck):
        if card.id in (other.id for other in deck[:index]):
            raise InputError("{card}: field 'name': Two cards have this name.", card=card.name())


def _by_date(battles: tuple[BattleCard, ...]) -> tuple[BattleCard, ...]:
    ordered = sorted(battles, key=lambda battle: battle.date)
    for first, second in pairwise(ordered):
        if second.date[: len(first.date)] == first.date:
            raise InputError(
                "{first} and {second}: field 'date': It does not say which came first. "
                "Give each its own day, such as 1461-03-29.",
                first=first.name(),
                second=second.name(),
            )
    return tuple(ordered)
