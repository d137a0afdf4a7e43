"""The game's words, and its cards as values."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from cinco.core.checks import named
from cinco.core.texts import LANGUAGES, language_named
from cinco.cousins.engine import dice


class House(StrEnum):
    YORK = "york"
    LANCASTER = "lancaster"

    @property
    def rival(self) -> "House":
        return HOUSES[1 - self.side]

    @property
    def side(self) -> int:
        """0 or 1: its place in every pair."""
        return HOUSES.index(self)


class Zone(StrEnum):
    """Where a cube can be."""

    NORTH = "north"
    CENTRAL = "central"
    SOUTH = "south"
    RESERVE = "reserve"
    SUPPLY = "supply"
    FIELD = "field"


HOUSES, ZONES = tuple(House), tuple(Zone)
REGIONS = ZONES[:3]
PLACES = (*ZONES, "battle_region")  # what an effect may name
WHOSE = ("own", "rival", "french")
SECONDARIES = ("marked", "always", "never")


def house_named(name: object) -> House:
    return named("house", name, House)


class Result(NamedTuple):
    """What three dice amount to. The greater is the better."""

    matching: int
    face: int

    def __str__(self) -> str:
        return f"{('single', 'double', 'triple')[self.matching - 1]} {self.face}"


RESULTS = tuple(Result(*result) for result in dice.RESULTS)


@dataclass(frozen=True)
class Effect:
    """From 1 to `cubes` cubes go from one of `sources` to one of `targets`."""

    whose: str
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    cubes: int


@dataclass(frozen=True)
class Named:
    id: str
    names: tuple[str, ...]  # in each of the languages

    def name(self, language: str = "en") -> str:
        return self.names[LANGUAGES.index(language_named(language))]


@dataclass(frozen=True)
class BattleCard(Named):
    points: int
    date: tuple[int, ...]  # the year, or year, month and day
    region: Zone
    troops: tuple[int, int]


@dataclass(frozen=True)
class EventCard(Named):
    points: int
    main: tuple[Effect, ...]
    secondary: tuple[Effect, ...]
    box: tuple[int, ...]  # rounds in which any rival may take the secondary event
    roses: tuple[tuple[int, ...], ...]  # and those for York alone, and for Lancaster


@dataclass(frozen=True)
class ChangeCard(Named):
    """A card of the Times of Change variant."""

    points: int = 0
    place: int = 0
    remove: int = 0
    troops: int = 0
    forbid: tuple[str, ...] = ()
    secondaries: str = "marked"


Card = BattleCard | EventCard


@dataclass(frozen=True)
class Deck:
    """A set of cards. `load_deck` makes one from a file."""

    battles: tuple[BattleCard, ...] = field(repr=False)  # earliest first
    events: tuple[EventCard, ...] = field(repr=False)
    changes: tuple[ChangeCard, ...] = field(repr=False)
    text: str = field(compare=False, repr=False)  # the file, which records carry

    @property
    def cards(self) -> tuple[Card, ...]:
        return (*self.battles, *self.events)

    def __getitem__(self, card_id: str) -> Card:
        return {card.id: card for card in self.cards}[card_id]
