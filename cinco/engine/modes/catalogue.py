"""Every card of Estándar and every character of Desafíos. docs/modes.md shows how to add one.

Records name their extras, so what a released entry does must never change: add another instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

# What an extra does. `count` is of the cards that it handles; for a swap of hands, the most that
# its player may hold; for a guard, the rival's turns that it lasts.
EFFECTS = (
    "nothing",
    "peek_centre",
    "peek_hand",
    "new_centre",
    "repeat",
    "swap_hands",
    "discard",
    "search_deck",
    "search_pile",
    "trade",
    "guard",
)
WHOLE_HAND = 48  # the `count` of a look at all of the rival's cards
_ALWAYS_QUICK = ("peek_centre", "new_centre", "repeat")
_MOST_CARDS = 3  # that chance can bring up in one move


@dataclass(frozen=True)
class Manner:
    """How a character plays, as a change to El Cuervo's policy.

    Each action's log-odds are multiplied by `care`, so that less care is more random play. Then the
    entry of `leanings` for the action's kind, if it has one, is added.
    """

    care: float = 1.0
    leanings: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Extra:
    """An action that may be taken once a deal: a card's, or a character's."""

    name: str
    effect: str
    quick: bool = False  # it comes before the turn's action; else it is that action
    count: int = 0
    counts_as: str | None = None  # the kind of action that it is for the rule against repeats
    manner: Manner | None = None  # only a character has one

    def __post_init__(self) -> None:
        should_be_quick = self.effect in _ALWAYS_QUICK and not self.quick
        if self.effect not in EFFECTS or should_be_quick:
            raise ValueError(f"{self.name}: {self.effect!r} is no effect, or must be quick.")
        whole_hand = self.effect == "peek_hand" and self.count == WHOLE_HAND
        any_count_will_do = whole_hand or self.effect == "guard"
        if self.count > _MOST_CARDS and not any_count_will_do:
            raise ValueError(f"{self.name}: the count may be {_MOST_CARDS} at most.")


EXTRAS = (
    Extra("candle", "peek_centre", quick=True),
    Extra("mirror", "peek_hand", quick=True, count=WHOLE_HAND),
    Extra("broom", "new_centre", quick=True),
    Extra("encore", "repeat", quick=True),
    Extra("swap", "swap_hands", count=2, counts_as="steal"),
    Extra("shears", "discard", count=2),
    Extra("lantern", "search_deck", count=3),
    Extra("padlock", "guard", count=3, counts_as="discard"),
    # The characters: the newcomer, and then the ladder from its foot.
    Extra("guest", "nothing", manner=Manner()),
    Extra("mouse", "search_deck", count=3, manner=Manner(0.23, {"steal": -2.0})),
    Extra("magpie", "search_pile", count=3, manner=Manner(0.28, {"steal": 1.5})),
    Extra("armadillo", "new_centre", quick=True, manner=Manner(0.45, {"pass": 1.5})),
    Extra("owl", "peek_hand", quick=True, count=WHOLE_HAND, manner=Manner(0.39, {"draw": 1.0})),
    Extra("fox", "trade", counts_as="steal", manner=Manner(0.46, {"replace": 0.5})),
    Extra("cuervo", "repeat", quick=True, manner=Manner()),
)

EXTRA_NAMED = {extra.name: extra for extra in EXTRAS}
EXTRA_NAMES = tuple(EXTRA_NAMED)
QUICK_CARDS = tuple(extra.name for extra in EXTRAS if extra.quick and not extra.manner)
POWER_CARDS = tuple(extra.name for extra in EXTRAS if not extra.quick and not extra.manner)
CHARACTERS = tuple(extra.name for extra in EXTRAS if extra.manner)
GUEST = CHARACTERS[0]
LADDER = CHARACTERS[1:]


def bits_of(*names: str) -> int:
    """Return the mask of the extras with these names, in which bit n stands for `EXTRAS[n]`."""
    mask = 0
    for name in names:
        mask |= 1 << EXTRA_NAMES.index(name)
    return mask


def names_in(bits: int) -> tuple[str, ...]:
    """Return the names of the extras in a mask, in the catalogue's order."""
    return tuple(name for index, name in enumerate(EXTRA_NAMES) if bits & (1 << index))
