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
_MOST_LETTERS = 40  # in a card's name
_MOST_STARTING_TROOPS = 6
_JOINERS = "[\u200c\u200d]"  # unprintable, but some scripts need them


def load_deck(path: str | PathLike[str] | None = None) -> Deck:
    """Read a deck from a TOML file, which docs/cousins-deck.md describes.

    Args:
        path: The file, of at most 64 kB. Without one, you get the deck that ships.

    Raises:
        ValueError: If the file has a mistake. The message names its card and field.
        OSError: If the file cannot be read.

    Example:
        >>> from cinco import cousins
        >>> deck = cousins.load_deck()
        >>> len(deck.battles), deck["towton"].name()
        (7, 'Towton')
    """
    if path is None:
        return _shipped()
    with checked_path("The deck", path).open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    with at(str(path)):
        return read_deck(data)


def read_deck(data: bytes) -> Deck:
    """Return the deck in the bytes of a TOML file, or raise InputError at its first mistake."""
    if len(data) > MOST_BYTES:
        raise InputError("A deck file may have {most} bytes at most.", most=MOST_BYTES)
    return parse_deck(decode(data))


@cache
def _shipped() -> Deck:
    return load_deck(SHIPPED)


@lru_cache(maxsize=8)
def parse_deck(text: str) -> Deck:
    """Return the deck in the text of a TOML file, or raise ValueError at its first mistake."""
    if len(text) > MOST_BYTES:
        raise ValueError(f"A deck may have {MOST_BYTES:,} characters at most.")
    # Editors differ in their line ends, their spaces and how they write accents.
    text = re.sub(r"\r\n?", "\n", text)
    text = text.replace("\xa0", " ")
    text = unicodedata.normalize("NFC", text)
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
    battles = _read_cards(file.battle, "battle", _read_battle, st.BATTLES)
    events = _read_cards(file.event, "event", _read_event, st.CARDS - st.BATTLES)
    changes: tuple[ChangeCard, ...] = ()
    if file.change is not None:
        changes = _read_cards(file.change, "change", _read_change, st.CHANGES)
    _check_names((*battles, *events, *changes))
    return Deck(_sort_by_date(battles), events, changes, text)


def _read_number(value: object, lowest: int, highest: int) -> int:
    """Return a whole number within these bounds, which may have been written in quotes."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,6}\s*", value):
        value = int(value)
    return whole_number("It", value, lowest, highest)


def _within(lowest: int, highest: int) -> BeforeValidator:
    """Return a validator for a whole number within these bounds."""
    return BeforeValidator(lambda value: _read_number(value, lowest, highest))


def _read_name(value: object) -> str:
    """Return a card's name with its spaces tidied, or refuse one that could not be shown."""
    name = " ".join(value.split()) if isinstance(value, str) else ""
    printable = re.sub(_JOINERS, "", name).isprintable()
    has_letters = any(map(str.isalnum, name))
    if len(name) > _MOST_LETTERS or not printable or not has_letters:
        raise InputError(
            "A name is a text of 1 to {most} letters, not {value}.",
            most=_MOST_LETTERS,
            value=brief(value),
        )
    return name


class _Names(Schema):
    """A card's name in each language, of which one is enough."""

    es: Any = None
    en: Any = None


def _read_names(value: object) -> tuple[str, tuple[str, ...]]:
    """Return a card's id and its name in each language, from one name or a table of them."""
    given = _Names.read(value if isinstance(value, dict) else {"en": value})
    fallback = given.es if given.en is None else given.en
    stated = given.model_dump(exclude_none=True)
    names = tuple(_read_name(stated.get(language, fallback)) for language in LANGUAGES)
    return _id_from(_read_name(fallback)), names


def _id_from(name: str) -> str:
    """Return a name in lower case, with hyphens for spaces and no accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name).lower()
    words = re.sub(r"[^\w\s-]", "", decomposed).split()
    return "-".join(words)


def _read_date(value: object) -> tuple[int, ...]:
    """Return a battle's date as (year,) or as (year, month, day)."""
    try:
        if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{4}-[0-9]{2}-[0-9]{2}\s*", value):
            value = datetime.date.fromisoformat(value.strip())
        if isinstance(value, datetime.date):
            return value.year, value.month, value.day
        return (_read_number(value, 1, 9999),)
    except ValueError:
        raise InputError(
            "Write a year or a day, 1461 or 1461-03-29: {value}.", value=brief(value)
        ) from None


def _read_places(names: list[str]) -> list[str]:
    """Return the places that an effect names, in their fixed order, with "any_region" spelt out."""
    if not names:
        raise InputError("It names no place.")
    places = set(names)
    if "any_region" in places:
        places.update(cards.REGIONS)
    return [str(place) for place in cards.PLACES if place in places]


# Wherever a list is wanted, a single value may stand for it.
_SEVERAL = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_Name = Annotated[tuple[str, tuple[str, ...]], PlainValidator(_read_names)]
_Points = Annotated[int, _within(1, st.MOST_POINTS)]
_Shift = Annotated[int, _within(-3, 3)]
_Rounds = Annotated[list[Annotated[int, _within(1, st.ROUNDS)]], _SEVERAL]
_Place = Annotated[str, one_of("place", (*cards.PLACES, "any_region"))]
_Places = Annotated[list[_Place], _SEVERAL, AfterValidator(_read_places)]


class _File(Schema):
    """The top level of a deck file. Its cards are read one by one, so that errors can name them."""

    format: Annotated[int, _within(1, 10**6)] = FORMAT
    battle: Annotated[list[Any], _SEVERAL] = Field([])
    event: Annotated[list[Any], _SEVERAL] = Field([])
    change: Annotated[list[Any] | None, _SEVERAL] = None


class _Troops(Schema):
    """The cubes that each house starts a battle with."""

    york: Annotated[int, _within(0, _MOST_STARTING_TROOPS)] = 0
    lancaster: Annotated[int, _within(0, _MOST_STARTING_TROOPS)] = 0


class _Battle(Schema):
    """The fields of a [[battle]] table."""

    name: _Name
    points: _Points
    date: Annotated[tuple[int, ...], PlainValidator(_read_date)]
    region: Annotated[str, one_of("region", cards.REGIONS)]
    troops: _Troops


class _Effect(Schema):
    """One effect of an event."""

    whose: Annotated[str, one_of("owner", cards.WHOSE)] = "own"
    cubes: Annotated[int, _within(1, st.MOST_SHIFTED)]
    sources: _Places = Field(alias="from")
    targets: _Places = Field(alias="to")


def _read_effect(value: object) -> Effect:
    """Read an effect, and refuse one that the engine could never carry out."""
    effect = _Effect.read(value)
    if effect.whose == "french" and (effect.sources, effect.targets) != (["supply"], ["field"]):
        raise InputError("French cubes only go from the supply to the field.")
    if len({*effect.sources, *effect.targets}) == 1:
        raise InputError("'from' and 'to' are the same place.")
    return Effect(effect.whose, tuple(effect.sources), tuple(effect.targets), effect.cubes)


_Effects = Annotated[
    list[Annotated[Effect, PlainValidator(_read_effect)]],
    Field(min_length=1, max_length=st.STEPS),
    _SEVERAL,
]


class _Marks(Schema):
    """The rounds in which either house, or only one, may take a secondary event."""

    any: _Rounds = Field([])
    york: _Rounds = Field([])
    lancaster: _Rounds = Field([])


class _Event(Schema):
    """The fields of an [[event]] table."""

    name: _Name
    points: _Points
    main: _Effects
    secondary: _Effects
    rounds: _Marks


class _Change(Schema):
    """The fields of a [[change]] table."""

    name: _Name
    points: Annotated[int, _within(-2, 2)] = 0
    place: _Shift = 0
    remove: _Shift = 0
    troops: _Shift = 0
    forbid: Annotated[list[Annotated[str, one_of("action", FORBIDDABLE)]], _SEVERAL] = Field([])
    secondaries: Annotated[str, one_of("rule", cards.SECONDARIES)] = "marked"


def _read_battle(table: object) -> BattleCard:
    card = _Battle.read(table)
    troops = card.troops.york, card.troops.lancaster
    return BattleCard(
        *card.name,
        points=card.points,
        date=card.date,
        region=cards.Zone(card.region),
        troops=troops,
    )


def _read_event(table: object) -> EventCard:
    card = _Event.read(table)
    return EventCard(
        *card.name,
        points=card.points,
        main=tuple(card.main),
        secondary=tuple(card.secondary),
        box=_in_order(card.rounds.any),
        roses=(_in_order(card.rounds.york), _in_order(card.rounds.lancaster)),
    )


def _in_order(rounds: list[int]) -> tuple[int, ...]:
    return tuple(sorted(set(rounds)))


def _read_change(table: object) -> ChangeCard:
    card = _Change.read(table)
    forbid = tuple(dict.fromkeys(card.forbid))  # without repeats
    rest = card.model_dump(exclude={"name", "forbid"})
    return ChangeCard(*card.name, forbid=forbid, **rest)


def _read_cards(
    tables: list[Any], kind: str, read: Callable[[Any], Value], count: int
) -> tuple[Value, ...]:
    """Read each `[[kind]]` table with `read`, and check that there are `count` of them."""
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
    """Return " (name)" to follow a card's number in a message, or "" if it has no readable name."""
    try:
        written = next(value for key, value in table.items() if key.lower() == "name")
        _, names = _read_names(written)
    except (ValueError, AttributeError, StopIteration):
        return ""
    return f" ({names[-1]})"


def _check_names(deck: tuple[cards.Named, ...]) -> None:
    """Raise InputError if two cards have names that give the same id."""
    seen = set()
    for card in deck:
        if card.id in seen:
            raise InputError("{card}: field 'name': Two cards have this name.", card=card.name())
        seen.add(card.id)


def _sort_by_date(battles: tuple[BattleCard, ...]) -> tuple[BattleCard, ...]:
    """Return the battles from the earliest, or raise InputError if two cannot be told apart."""
    ordered = sorted(battles, key=lambda battle: battle.date)
    for first, second in pairwise(ordered):
        if second.date[: len(first.date)] == first.date:  # a year alone ties with all its days
            raise InputError(
                "{first} and {second}: field 'date': It does not say which came first. "
                "Give each its own day, such as 1461-03-29.",
                first=first.name(),
                second=second.name(),
            )
    return tuple(ordered)
