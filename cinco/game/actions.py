"""What a player can do."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from cinco.core.checks import brief, named, whole_number
from cinco.core.errors import InputError
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.cards import DECK, Card


class IllegalAction(InputError):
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
    USE = "use"  # these two are not in the traditional mode
    CHOOSE = "choose"


KINDS = tuple(Kind)  # in the order of the engine's numbers


@dataclass(frozen=True, init=False)
class Action:
    """`card` is the one given up by a replace or a discard; `slot` is a replace's, 0 to 2.

    In the other modes, "use" plays the `extra` named. If that needs cards, "choose" follows: with
    the `card` to give up and any to `take` from the offer, or with neither to decline the offer.
    """

    kind: Kind
    card: Card | None = None
    slot: int | None = None
    extra: str | None = None
    take: Card | None = None

    if TYPE_CHECKING:
        act: tuple[int, int, int] = (0, 0, 0)  # the engine's form

    def __init__(
        self,
        kind: Kind | str,
        card: Card | None = None,
        slot: int | None = None,
        *,
        extra: str | None = None,
        take: Card | None = None,
    ) -> None:
        kind = named("kind of action", kind, Kind)
        if kind in (Kind.REPLACE, Kind.DISCARD) or (kind is Kind.CHOOSE and (card or take)):
            if not isinstance(card, Card):
                raise InputError(
                    "A {kind} needs the Card to give up, not {value}.", kind=kind, value=brief(card)
                )
        elif card is not None:
            raise InputError("A {kind} takes no card; only a replace or a discard does.", kind=kind)
        if kind is Kind.REPLACE:
            slot = whole_number("A replace's slot", slot, 0, 2)
        elif slot is not None:
            raise InputError("A {kind} takes no slot; only a replace does.", kind=kind)
        if kind is Kind.USE:
            extra = named("extra", extra, EXTRA_NAMES)
        elif extra is not None:
            raise InputError("A {kind} names no extra; only a use does.", kind=kind)
        if take is not None and not (kind is Kind.CHOOSE and isinstance(take, Card)):
            raise InputError(
                "Only a choose has a Card to take; not a {kind} of {value}.",
                kind=kind,
                value=brief(take),
            )
        where = EXTRA_NAMES.index(extra) if extra else 1 << take.index if take else slot or 0
        act = KINDS.index(kind), 1 << card.index if card else 0, where
        vars(self).update(kind=kind, card=card, slot=slot, extra=extra, take=take, act=act)

    def __repr__(self) -> str:
        parts = ((name, getattr(self, name)) for name in ("card", "slot", "extra", "take"))
        given = "".join(f", {name}={part!r}" for name, part in parts if part is not None)
        return f"Action('{self.kind}'{given})"

    def __str__(self) -> str:
        if self.kind is Kind.REPLACE:
            place = ("left", "face-up", "right")[self.slot or 0]
            return f"replace {self.card} with the {place} card"
        if self.kind is Kind.CHOOSE:
            taking = f" for {self.take}" if self.take else ""
            return f"give up {self.card}{taking}" if self.card else "keep the hand"
        return " ".join(str(part) for part in (self.kind, self.card, self.extra) if part)


@cache
def action_of(kind: int, card: int, slot: int) -> Action:
    """The Action for the engine's numbers."""
    given = DECK[card.bit_length() - 1] if card else None
    if KINDS[kind] is Kind.USE:
        return Action(Kind.USE, extra=EXTRA_NAMES[slot])
    if KINDS[kind] is Kind.CHOOSE:
        return Action(Kind.CHOOSE, given, take=DECK[slot.bit_length() - 1] if slot else None)
    return Action(KINDS[kind], given, slot if KINDS[kind] is Kind.REPLACE else None)


def actions_in(kinds: int, hand: int) -> tuple[Action, ...]:
    """Every traditional action of the kinds in a mask: by kind, then card, then slot."""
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
_PLANS = [_plan(kinds) for kinds in range(1 << KINDS.index(Kind.USE))]
_GIVING_UP = {
    card.index + 1: (
        1 << card.index,
        tuple(Action(Kind.REPLACE, card, slot) for slot in range(3)),
        (Action(Kind.DISCARD, card),),
    )
    for card in DECK
}
