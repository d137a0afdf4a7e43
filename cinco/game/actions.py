"""What a player can do."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from cinco.core.checks import brief, named, whole_number
from cinco.game.cards import DECK, Card


class IllegalAction(ValueError):
    """The rules do not allow this action now."""


class Kind(StrEnum):
    DRAW = "draw"
    STEAL = "steal"
    REPLACE = "replace"
    DISCARD = "discard"
    PASS = "pass"
    CALL = "call"
    REFILL = "refill"
    DONE = "done"


KINDS = tuple(Kind)  # in the order of the engine's numbers


@dataclass(frozen=True, init=False)
class Action:
    """`card` is the one given up by a replace or a discard; `slot` is a replace's, 0 to 2."""

    kind: Kind
    card: Card | None = None
    slot: int | None = None

    if TYPE_CHECKING:
        _act: tuple[int, int, int] = (0, 0, 0)  # the engine's form

    def __init__(self, kind: Kind | str, card: Card | None = None, slot: int | None = None) -> None:
        kind = named("kind of action", kind, Kind)
        if kind not in (Kind.REPLACE, Kind.DISCARD):
            if card is not None:
                raise ValueError(f"A {kind} takes no card; only a replace or a discard does.")
        elif not isinstance(card, Card):
            raise ValueError(f"A {kind} needs the Card to give up, not {brief(card)}.")
        if kind is Kind.REPLACE:
            slot = whole_number("A replace's slot", slot, 0, 2)
        elif slot is not None:
            raise ValueError(f"A {kind} takes no slot; only a replace does.")
        act = KINDS.index(kind), 1 << card.index if card else 0, slot or 0
        vars(self).update(kind=kind, card=card, slot=slot, _act=act)

    def __repr__(self) -> str:
        card = f", card={self.card!r}" if self.card else ""
        slot = "" if self.slot is None else f", slot={self.slot}"
        return f"Action('{self.kind}'{card}{slot})"

    def __str__(self) -> str:
        if self.kind is Kind.REPLACE:
            place = ("left", "face-up", "right")[self.slot or 0]
            return f"replace {self.card} with the {place} card"
        return f"discard {self.card}" if self.card else str(self.kind)


@cache
def action_of(kind: int, card: int, slot: int) -> Action:
    """The Action for the engine's numbers."""
    given = DECK[card.bit_length() - 1] if card else None
    return Action(KINDS[kind], given, slot if KINDS[kind] is Kind.REPLACE else None)


def actions_in(kinds: int, hand: int) -> tuple[Action, ...]:
    """Every action of the kinds in a mask: by kind, then card, then slot."""
    before, replace, discard, after = _PLANS[kinds]
    replaces: tuple[Action, ...] = ()
    while hand:  # from the highest card down; a cache would miss too often to pay
        bit, replacing, discarding = _GIVING_UP[hand.bit_length()]
        hand ^= bit
        if replace:
            replaces = replacing + replaces
        if discard:
            after = discarding + after
    return before + replaces + after


def _plan(kinds: int) -> tuple[tuple[Action, ...], bool, bool, tuple[Action, ...]]:
    legal = [number for number in range(len(KINDS)) if kinds >> number & 1]
    before = tuple(action_of(number, 0, 0) for number in legal if number < _REPLACE)
    after = tuple(action_of(number, 0, 0) for number in legal if number > _DISCARD)
    return before, _REPLACE in legal, _DISCARD in legal, after


_REPLACE, _DISCARD = KINDS.index(Kind.REPLACE), KINDS.index(Kind.DISCARD)
_PLANS = [_plan(kinds) for kinds in range(1 << len(KINDS))]
_GIVING_UP = {
    card.index + 1: (
        1 << card.index,
        tuple(Action(Kind.REPLACE, card, slot) for slot in range(3)),
        (Action(Kind.DISCARD, card),),
    )
    for card in DECK
}
