"""What a player can do, as `Action` objects, and their conversion from the engine's numbers."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from cinco.core.checks import brief, choose_by_name, whole_number
from cinco.core.errors import InputError
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.cards import DECK, Card, card_in

if TYPE_CHECKING:  # The engine's state loads numba, which an Action does without.
    from cinco.engine.state import CardMask

_SLOT_NAMES = ("left", "face-up", "right")


class IllegalAction(InputError):
    """The `ValueError` for an action that the rules do not allow now. Its message says why.

    Example:
        >>> from cinco import Action, Deal, IllegalAction
        >>> deal = Deal.arrange(hands=([1, 9], [7, 12]), centre=(8, 2, 11))
        >>> try:
        ...     deal.play(Action("call"))
        ... except IllegalAction as error:
        ...     print(error)
        The hand sums to 10; only 5 can be called.
    """


class Kind(StrEnum):
    """A kind of action. Wherever one is asked for, its name in lower case will do.

    Attributes:
        DRAW: Take the top card of the deck.
        STEAL: Take a card at random from the rival's hand.
        REPLACE: Exchange a card of the hand for one of the centre's three.
        DISCARD: Put a card of the hand on the discard pile.
        PASS: Do nothing.
        CALL: End the deal with a hand that sums to 5.
        REFILL: Take two cards from the deck, as an empty hand must.
        DONE: End the turn. In a `Deal`, it declines the call that the "at_once" rule offers.
        USE: Play an extra. The traditional mode has none.
        CHOOSE: Pick the cards for the extra just played.

    Example:
        >>> from cinco import Action, Kind
        >>> Action("steal").kind is Kind.STEAL
        True
    """

    DRAW = "draw"
    STEAL = "steal"
    REPLACE = "replace"
    DISCARD = "discard"
    PASS = "pass"
    CALL = "call"
    REFILL = "refill"
    DONE = "done"
    USE = "use"
    CHOOSE = "choose"


KINDS = tuple(Kind)  # A kind's place here is the engine's number for it.


@dataclass(frozen=True, init=False)
class Action:
    """One thing that a player does: its kind, and whichever cards it needs.

    In the other modes, "use" plays an extra. If that needs cards, a "choose" follows: with the
    `card` to give up and any to `take` from the offer, or with neither to decline the offer.

    Args:
        kind: A `Kind`, or its name.
        card: The card given up by a replace, a discard or a choose.
        slot: The centre card that a replace takes: 0 is left, 1 is face up and 2 is right.
        extra: The name of the extra that a use plays.
        take: The card that a choose takes from the offer.

    Attributes:
        kind: The action's `Kind`.
        card: The card given up, or None.
        slot: A replace's slot, or None.
        extra: The name of the extra used, or None.
        take: The card taken from an offer, or None.

    Raises:
        ValueError: If an argument that the kind needs is missing, or one that it does not take
            is given. Whether the action is legal is checked when it is played.

    Example:
        >>> from cinco import Action, Card
        >>> print(Action("replace", Card(9, "oros"), slot=1))
        replace 9 de oros with the face-up card
    """

    kind: Kind
    card: Card | None = None
    slot: int | None = None
    extra: str | None = None
    take: Card | None = None

    if TYPE_CHECKING:
        act: tuple[int, int, int] = (0, 0, 0)  # The fields of the engine's `Act`.

    def __init__(
        self,
        kind: Kind | str,
        card: Card | None = None,
        slot: int | None = None,
        *,
        extra: str | None = None,
        take: Card | None = None,
    ) -> None:
        kind = choose_by_name("kind of action", kind, Kind)

        chooses_cards = kind is Kind.CHOOSE and (card or take)
        if kind in (Kind.REPLACE, Kind.DISCARD) or chooses_cards:
            if not isinstance(card, Card):
                raise InputError(
                    "A {kind} needs the Card to give up, not {value}.", kind=kind, value=brief(card)
                )
        elif card is not None:
            raise InputError("A {kind} takes no card; only a replace or a discard does.", kind=kind)

        if kind is Kind.REPLACE:
            slot = whole_number("A replace's slot", slot, 0, len(_SLOT_NAMES) - 1)
        elif slot is not None:
            raise InputError("A {kind} takes no slot; only a replace does.", kind=kind)

        if kind is Kind.USE:
            extra = choose_by_name("extra", extra, EXTRA_NAMES)
        elif extra is not None:
            raise InputError("A {kind} names no extra; only a use does.", kind=kind)

        if take is not None and not (kind is Kind.CHOOSE and isinstance(take, Card)):
            raise InputError(
                "Only a choose has a Card to take; not a {kind} of {value}.",
                kind=kind,
                value=brief(take),
            )

        # The engine has one field for whichever of these three the action has.
        if extra:
            target = EXTRA_NAMES.index(extra)
        elif take:
            target = 1 << take.index
        else:
            target = slot or 0
        given_up = (1 << card.index) if card else 0
        act = (KINDS.index(kind), given_up, target)
        vars(self).update(kind=kind, card=card, slot=slot, extra=extra, take=take, act=act)

    def __repr__(self) -> str:
        arguments = [f"'{self.kind}'"]
        for name in ("card", "slot", "extra", "take"):
            value = getattr(self, name)
            if value is not None:
                arguments.append(f"{name}={value!r}")
        return f"Action({', '.join(arguments)})"

    def __str__(self) -> str:
        if self.kind is Kind.REPLACE:
            return f"replace {self.card} with the {_SLOT_NAMES[self.slot or 0]} card"
        if self.kind is Kind.CHOOSE:
            if self.take:
                return f"give up {self.card} for {self.take}"
            return f"give up {self.card}" if self.card else "keep the hand"
        return " ".join(str(part) for part in (self.kind, self.card, self.extra) if part)


@cache
def action_of(kind: int, card: "CardMask", slot: int) -> Action:
    """Return the Action for the three fields of an engine `Act`.

    For a use, `slot` is the extra's number. For a choose, it is the mask of the card taken.
    """
    if KINDS[kind] is Kind.USE:
        return Action(Kind.USE, extra=EXTRA_NAMES[slot])
    if KINDS[kind] is Kind.CHOOSE:
        return Action(Kind.CHOOSE, card_in(card), take=card_in(slot))
    if KINDS[kind] is Kind.REPLACE:
        return Action(Kind.REPLACE, card_in(card), slot)
    return Action(KINDS[kind], card_in(card))


def actions_in(kinds: int, hand: "CardMask") -> tuple[Action, ...]:
    """Return every traditional action that a hand can make, ordered by kind, card and slot.

    `kinds` has a bit for each kind that is allowed. This runs on every move, so it only joins
    tuples that were built on import. A cache of whole answers would miss too often to pay.
    """
    before, may_replace, may_discard, after = _PLANS[kinds]
    replaces: tuple[Action, ...] = ()
    while hand:  # From the highest card down, so each card's actions go in front.
        card_mask, card_replaces, card_discard = _GIVING_UP[hand.bit_length()]
        hand ^= card_mask
        if may_replace:
            replaces = card_replaces + replaces
        if may_discard:
            after = card_discard + after
    return before + replaces + after


def _plan(kinds: int) -> tuple[tuple[Action, ...], bool, bool, tuple[Action, ...]]:
    """Work out the part of `actions_in` that does not depend on the hand.

    That is the actions listed before the replaces, whether replacing is allowed, whether
    discarding is, and the actions listed after the discards.
    """
    allowed = [kind for kind in range(len(KINDS)) if kinds & (1 << kind)]
    before = tuple(action_of(kind, 0, 0) for kind in allowed if kind < _REPLACE)
    after = tuple(action_of(kind, 0, 0) for kind in allowed if kind > _DISCARD)
    return before, _REPLACE in allowed, _DISCARD in allowed, after


_REPLACE = KINDS.index(Kind.REPLACE)
_DISCARD = KINDS.index(Kind.DISCARD)
_TRADITIONAL_KINDS = KINDS.index(Kind.USE)
_PLANS = [_plan(kinds) for kinds in range(1 << _TRADITIONAL_KINDS)]
# Each card's mask, its three replaces and its discard, by the bit length of that mask.
_GIVING_UP = {
    card.index + 1: (
        1 << card.index,
        tuple(Action(Kind.REPLACE, card, slot) for slot in range(len(_SLOT_NAMES))),
        (Action(Kind.DISCARD, card),),
    )
    for card in DECK
}
