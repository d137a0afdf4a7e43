"""The options of a game, and their form inside the engine."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from cinco.core.checks import brief, choose_by_name
from cinco.core.errors import InputError
from cinco.cousins.engine import state as st
from cinco.cousins.engine.single import Records, new_records
from cinco.cousins.engine.state import Box, CardMask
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
    """A way to win: all three regions after any round, or more regions or battles at the end."""

    ALL_REGIONS = "all_regions"
    MORE_REGIONS = "more_regions"
    MORE_BATTLES = "more_battles"


ENDINGS = tuple(Ending)


class Outcome(NamedTuple):
    """Who won a game, and how."""

    winner: House
    ending: Ending


@dataclass(frozen=True)
class Rules:
    """The options of a game.

    Attributes:
        variant: Whether to play Times of Change, which alters the rules in each round.
        placing: Placing a cube beside n of one's own takes a die above n + 1 if this is "strict",
            and above n if it is "lenient".
        deck: The cards, from `load_deck`. By default they are those that ship.

    Raises:
        ValueError: If an option is not valid, or the variant's cards are missing from the deck.

    Example:
        >>> from cinco.cousins import Rules
        >>> Rules(placing="lenient")
        Rules(variant=False, placing='lenient')
    """

    variant: bool = False
    placing: str = "strict"
    deck: Deck = field(default_factory=load_deck, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "placing", choose_by_name("placing rule", self.placing, PLACINGS))
        if not isinstance(self.variant, bool):
            raise ValueError(f"variant must be True or False, not {brief(self.variant)}.")
        if not isinstance(self.deck, Deck):
            raise ValueError(f"The deck must come from load_deck, not be {brief(self.deck)}.")
        if self.variant and not self.deck.changes:
            raise InputError("Times of Change needs a deck with [[change]] cards.")

    @cached_property
    def card_ids(self) -> tuple[str, ...]:
        """The id of each card, by its number in the engine.

        @private
        """
        return tuple(card.id for card in self.deck.cards)

    def ids_of(self, cards: CardMask) -> tuple[str, ...]:
        """Return the ids of the cards in one of the engine's masks.

        @private
        """
        return tuple(card for index, card in enumerate(self.card_ids) if st.has_bit(cards, index))

    @cached_property
    def boxes(self) -> Records:
        """The cards and the options as kernels take them, which is an array of one BOX record.

        @private
        """
        boxes = new_records(st.BOX)
        box = boxes[0]
        box.variant = self.variant
        box.place_margin = 1 if self.placing == "strict" else 0
        box.points[:] = [card.points for card in self.deck.cards]
        box.region[:] = [ZONES.index(battle.region) for battle in self.deck.battles]
        box.troops[:] = [battle.troops for battle in self.deck.battles]
        for index, event in enumerate(self.deck.events, start=st.BATTLES):
            _pack_event(box, index, event)
        for index, change in enumerate(self.deck.changes):
            _pack_change(box, index, change)
        return boxes

    @property
    def box(self) -> Box:
        """The one record of `boxes`, for calling the engine's functions from Python.

        @private
        """
        return self.boxes[0]


def check_rules(rules: object) -> Rules:
    """Return the rules, or the default ones for None. Raise ValueError for anything else."""
    if rules is None:
        return Rules()
    if not isinstance(rules, Rules):
        raise ValueError(f"Expected cinco.cousins.Rules, not {brief(rules)}.")
    return rules


def _mask(indices: Iterable[int]) -> int:
    """Return the mask that has these bits set."""
    return sum(1 << index for index in set(indices))


def _pack_event(box: Box, index: int, event: EventCard) -> None:
    """Write an event's rounds and effects into the box, as card number `index`."""
    box.marks[index] = [_mask(event.box + own_rounds) for own_rounds in event.roses]
    for part, effects in ((st.MAIN, event.main), (st.SECONDARY, event.secondary)):
        for step, effect in enumerate(effects):
            packed = box.effects[index, part, step]
            packed[st.WHOSE] = WHOSE.index(effect.whose)
            packed[st.SOURCES] = _mask(map(PLACES.index, effect.sources))
            packed[st.TARGETS] = _mask(map(PLACES.index, effect.targets))
            packed[st.MOST] = effect.cubes


def _pack_change(box: Box, index: int, change: ChangeCard) -> None:
    """Write a card of Times of Change into the box, as change number `index`."""
    box.extra_points[index] = change.points
    box.extra_troops[index] = change.troops
    box.place_bonus[index] = change.place
    box.remove_bonus[index] = change.remove
    box.forbidden[index] = _mask(KINDS.index(Kind(kind)) for kind in change.forbid)
    box.secondaries[index] = SECONDARIES.index(change.secondaries)
