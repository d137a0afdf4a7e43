"""What a player can do."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from cinco.cousins.engine import state as st
from cinco.cousins.game.cards import RESULTS, ZONES, Result, Zone


class Kind(StrEnum):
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
_SHIFTS = (Kind.EVENT, Kind.EFFECT)
_AIMED = (*_SHIFTS, Kind.MOVE, Kind.PLACE, Kind.REMOVE, Kind.WITHDRAW)
_COUNTED = (*_SHIFTS, Kind.MOVE, Kind.RECRUIT, Kind.DEPLOY)


@dataclass(frozen=True)
class Action:
    """One of `view.legal_actions`. Its text, `str(action)`, can be played in its place."""

    kind: Kind
    card: str | None = None  # a card's id
    count: int | None = None
    source: Zone | None = None
    target: Zone | None = None
    from_south: int = 0  # of the cubes that move to Central; the rest leave the North
    result: Result | None = None

    def __str__(self) -> str:
        words = (
            self.kind,
            self.count,
            self.result,
            self.source and f"from {self.source}",
            self.target and f"{'in' if self.kind in ('place', 'remove') else 'to'} {self.target}",
            f"({self.from_south} from south)" if self.from_south else None,
            self.card and f"[{self.card}]",
        )
        return " ".join(str(word) for word in words if word is not None)


@lru_cache(maxsize=4096)
def decoded(act: int, ids: tuple[str, ...]) -> Action:
    """The engine's action, given the id of each card."""
    number, card, source, target, count, detail = st.unpacked(act)
    kind = KINDS[number]
    return Action(
        kind,
        card=None if card == st.NONE else ids[card],
        count=count if kind in _COUNTED else None,
        source=ZONES[source] if kind in _SHIFTS else None,
        target=ZONES[target] if kind in _AIMED else None,
        from_south=detail if kind is Kind.MOVE else 0,
        result=RESULTS[detail] if kind in (Kind.CLAIM, Kind.REPAIR) else None,
    )
