"""The game's words, and its cards as values."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from cinco.core.checks import choose_by_name
from cinco.core.texts import LANGUAGES, language_named
from cinco.cousins.engine import dice


class House(StrEnum):
    """One of the two sides. It equals its name, and every pair of values is (York, Lancaster).

    Example:
        >>> from cinco.cousins import House
        >>> House.YORK.rival == "lancaster"
        True
    """

    YORK = "york"
    LANCASTER = "lancaster"

    @property
    def rival(self) -> "House":
        """The house that this one plays against."""
        return HOUSES[1 - self.side]

    @property
    def side(self) -> int:
        """The house's place in every pair, which is 0 for York and 1 for Lancaster."""
        return HOUSES.index(self)


class Zone(StrEnum):
    """A place where a cube can be. The first three are the regions of the map."""

    NORTH = "north"
    CENTRAL = "central"
    SOUTH = "south"
    RESERVE = "reserve"
    SUPPLY = "supply"
    FIELD = "field"


# Each of these is in the order of the engine's numbers.
HOUSES = tuple(House)
ZONES = tuple(Zone)
REGIONS = (Zone.NORTH, Zone.CENTRAL, Zone.SOUTH)
PLACES = (*ZONES, "battle_region")  # what an effect may name
WHOSE = ("own", "rival", "french")
SECONDARIES = ("marked", "always", "never")


def house_named(name: object) -> House:
    """Return the house with this name, in any case, or raise ValueError."""
    return choose_by_name("house", name, House)


class Result(NamedTuple):
    """What three dice amount to: how many match, and their face. The greater is the better."""

    matching: int
    face: int

    def __str__(self) -> str:
        size = ("single", "double", "triple")[self.matching - 1]
        return f"{size} {self.face}"


RESULTS = tuple(Result(*result) for result in dice.RESULTS)


@dataclass(frozen=True)
class Effect:
    """An event's step: from 1 to `cubes` cubes go from one of `sources` to one of `targets`."""

    whose: str  # one of WHOSE
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    cubes: int


@dataclass(frozen=True)
class Named:
    """What every card has: an id, and a name in each language."""

    id: str
    names: tuple[str, ...]  # in the order of LANGUAGES

    def name(self, language: str = "en") -> str:
        """Return the card's name in English ("en") or Spanish ("es")."""
        return self.names[LANGUAGES.index(language_named(language))]


@dataclass(frozen=True)
class BattleCard(Named):
    """A battle, which can be committed as a round's field or played for its command points."""

    points: int
    date: tuple[int, ...]  # the year, or year, month and day
    region: Zone
    troops: tuple[int, int]  # the cubes that York and Lancaster start the battle with


@dataclass(frozen=True)
class EventCard(Named):
    """An event, played for `main` or its points. In some rounds the rival may take `secondary`."""

    points: int
    main: tuple[Effect, ...]
    secondary: tuple[Effect, ...]
    box: tuple[int, ...]  # rounds in which any rival may take the secondary event
    roses: tuple[tuple[int, ...], ...]  # and those for York alone, and for Lancaster


@dataclass(frozen=True)
class ChangeCard(Named):
    """A card of the Times of Change variant, which alters the rules for one round."""

    points: int = 0  # added to every card's command points
    place: int = 0  # added to the faces of the die that place a cube
    remove: int = 0  # and to those that remove one
    troops: int = 0  # added to each side's starting troops
    forbid: tuple[str, ...] = ()  # kinds of action
    secondaries: str = "marked"  # one of SECONDARIES


Card = BattleCard | EventCard


@dataclass(frozen=True)
class Deck:
    """A set of cards, which can be looked up by id. `load_deck` makes one from a file."""

    battles: tuple[BattleCard, ...] = field(repr=False)  # earliest first
    events: tuple[EventCard, ...] = field(repr=False)
    changes: tuple[ChangeCard, ...] = field(repr=False)
    text: str = field(compare=False, repr=False)  # the file, which records carry

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that are dealt, in the engine's order: the battles and then the events."""
        return (*self.battles, *self.events)

    def __getitem__(self, card_id: str) -> Card:
        cards_by_id = {card.id: card for card in self.cards}
        return cards_by_id[card_id]
