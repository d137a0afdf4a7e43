"""The actions that a player can take, as values."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import PackedAction
from cinco.cousins.game.cards import RESULTS, ZONES, Result, Zone


class Kind(StrEnum):
    """The kinds of action, in the order of the engine's numbers."""

    SWAP = "swap"
    COMMIT = "commit"
    EVENT = "event"
    RECRUIT = "recruit"
    DEPLOY = "deploy"
    MOVE = "move"
    PLACE = "place"
    REMOVE = "remove"
    EFFECT = "effect"  # a secondary event, or a later effect of any event
    DECLINE = "decline"  # a secondary event, a further try at placing, or a repair
    CLAIM = "claim"
    ACCEPT = "accept"
    CHALLENGE = "challenge"
    REPAIR = "repair"
    WITHDRAW = "withdraw"
    KEEP = "keep"
    DISCARD = "discard"


KINDS = tuple(Kind)
_WITH_SOURCE = (Kind.EVENT, Kind.EFFECT)
_WITH_TARGET = (*_WITH_SOURCE, Kind.MOVE, Kind.PLACE, Kind.REMOVE, Kind.WITHDRAW)
_WITH_COUNT = (*_WITH_SOURCE, Kind.MOVE, Kind.RECRUIT, Kind.DEPLOY)
_WITH_RESULT = (Kind.CLAIM, Kind.REPAIR)


@dataclass(frozen=True)
class Action:
    """One of `view.legal_actions`. Its text, `str(action)`, can be played in its place.

    A field that does not apply to the action's kind keeps its default.

    Attributes:
        kind: What is done, such as "swap", "deploy" or "claim".
        card: The id of the card that is swapped, committed or played.
        count: How many cubes move.
        source: The zone that an event's cubes leave.
        target: The zone that the cubes go to, or the region of a place or a remove.
        from_south: How many of the cubes that move to Central leave the South. The rest leave
            the North.
        result: The result of the dice that is claimed, or repaired to.

    Example:
        >>> from cinco.cousins import Action
        >>> str(Action("deploy", card="towton", count=2))
        'deploy 2 [towton]'
    """

    kind: Kind
    card: str | None = None
    count: int | None = None
    source: Zone | None = None
    target: Zone | None = None
    from_south: int = 0
    result: Result | None = None

    def __str__(self) -> str:
        words = [str(part) for part in (self.kind, self.count, self.result) if part is not None]
        if self.source:
            words.append(f"from {self.source}")
        if self.target:
            preposition = "in" if self.kind in (Kind.PLACE, Kind.REMOVE) else "to"
            words.append(f"{preposition} {self.target}")
        if self.from_south:
            words.append(f"({self.from_south} from south)")
        if self.card:
            words.append(f"[{self.card}]")
        return " ".join(words)


@lru_cache(maxsize=4096)
def decode_action(action: PackedAction, card_ids: tuple[str, ...]) -> Action:
    """Turn one of the engine's packed actions into an `Action`, given the id of each card."""
    kind_number, card, source, target, count, detail = st.unpack_action(action)
    kind = KINDS[kind_number]
    return Action(
        kind,
        card=None if card == st.NONE else card_ids[card],
        count=count if kind in _WITH_COUNT else None,
        source=ZONES[source] if kind in _WITH_SOURCE else None,
        target=ZONES[target] if kind in _WITH_TARGET else None,
        from_south=detail if kind is Kind.MOVE else 0,
        result=RESULTS[detail] if kind in _WITH_RESULT else None,
    )
