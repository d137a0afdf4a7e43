"""The options of a game, and their form inside the engine."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from cinco.core.checks import brief, named
from cinco.core.errors import InputError
from cinco.cousins.engine import state as st
from cinco.cousins.engine.single import Records, blank
from cinco.cousins.game.actions import KINDS, Kind
from cinco.cousins.game.cards import (
    PLACES,
    SECONDARIES,
    WHOSE,
    ZONES,
    ChangeCard,
    Deck,
    EventCard,
    House,
)
from cinco.cousins.game.deckfile import load_deck

PLACINGS = ("strict", "lenient")


class Ending(StrEnum):
    ALL_REGIONS = "all_regions"
    MORE_REGIONS = "more_regions"
    MORE_BATTLES = "more_battles"


ENDINGS = tuple(Ending)


class Outcome(NamedTuple):
    winner: House
    ending: Ending


@dataclass(frozen=True)
class Rules:
    """`variant` adds Times of Change. Placing beside n cubes of one's own takes a die above
    n + 1 when `placing` is "strict", and above n when it is "lenient"."""

    variant: bool = False
    placing: str = "strict"
    deck: Deck = field(default_factory=load_deck, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "placing", named("placing rule", self.placing, PLACINGS))
        if not isinstance(self.variant, bool):
            raise ValueError(f"variant must be True or False, not {brief(self.variant)}.")
        if not isinstance(self.deck, Deck):
            raise ValueError(f"The deck must come from load_deck, not be {brief(self.deck)}.")
        if self.variant and not self.deck.changes:
            raise InputError("Times of Change needs a deck with [[change]] cards.")

    @cached_property
    def _ids(self) -> tuple[str, ...]:
        return tuple(card.id for card in self.deck.cards)

    @cached_property
    def _box(self) -> Records:
        boxes = blank(st.BOX)
        box = boxes[0]
        box.variant, box.place_margin = self.variant, self.placing == "strict"
        box.points[:] = [card.points for card in self.deck.cards]
        box.region[:] = [ZONES.index(battle.region) for battle in self.deck.battles]
        box.troops[:] = [battle.troops for battle in self.deck.battles]
        for index, event in enumerate(self.deck.events, start=st.BATTLES):
            _pack_event(box, index, event)
        for index, change in enumerate(self.deck.changes):
            _pack_change(box, index, change)
        return boxes


def checked_rules(rules: object) -> Rules:
    if rules is None:
        return Rules()
    if not isinstance(rules, Rules):
        raise ValueError(f"Expected cinco.cousins.Rules, not {brief(rules)}.")
    return rules


def _mask(bits: Iterable[int]) -> int:
    return sum({1 << bit for bit in bits})


def _pack_event(box: Any, index: int, event: EventCard) -> None:
    box.marks[index] = [_mask(event.box + rose) for rose in event.roses]
    for part, effects in enumerate((event.main, event.secondary)):
        for step, effect in enumerate(effects):
            places = (_mask(map(PLACES.index, zones)) for zones in (effect.sources, effect.targets))
            box.effects[index, part, step] = (WHOSE.index(effect.whose), *places, effect.cubes)


def _pack_change(box: Any, index: int, change: ChangeCard) -> None:
    box.extra_points[index], box.extra_troops[index] = change.points, change.troops
    box.place_bonus[index], box.remove_bonus[index] = change.place, change.remove
    box.forbidden[index] = _mask(KINDS.index(Kind(kind)) for kind in change.forbid)
    box.secondaries[index] = SECONDARIES.index(change.secondaries)
