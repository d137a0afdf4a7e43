"""A deal as one seat knows it."""

import struct
from dataclasses import FrozenInstanceError, dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from cinco.engine import sight
from cinco.engine.sight import Sight, field
from cinco.engine.state import NOTHING, OVER
from cinco.game.actions import KINDS, Action, Kind, actions_in
from cinco.game.cards import DECK, Card, cards_in
from cinco.game.rules import Outcome, Rules

Item = TypeVar("Item")

EVENT = struct.Struct("q")  # events are logged as bytes, which grow faster than a tuple does
_CARDS = (None, *DECK)
_PHASE, _TURN, _LEGAL = map(Sight._fields.index, ("phase", "turn", "legal"))


@dataclass(frozen=True)
class Event:
    """One move. A card that the viewer did not see is None."""

    seat: int
    kind: Kind
    slot: int | None
    gave: Card | None
    got: Card | None
    face_up: Card  # as it lay before the move
    got_too: Card | None = None  # a refill's second card
    # The rest are for the other modes.
    extra: str | None = None  # the one used, or for which cards were chosen
    saw: tuple[Card, ...] = ()  # looked at or turned up; of the centre, left and then right
    swapped: tuple[tuple[Card, ...], tuple[Card, ...]] | None = None  # the hands given and got
    idle: bool = False  # a foiled steal, or an offer declined


class Preamble(NamedTuple):
    """What both seats knew before the first move."""

    rules: Rules
    starter: int
    cuts: tuple[tuple[Card, Card], ...]
    redeals: tuple[int, ...]
    discards: tuple[Card, ...]  # those of an arranged position
    shown: tuple[Card, ...] = ()  # in a Position: the rival's cards that the viewer knows


class View:
    """All that a seat has seen, and nothing else. A frozen value; made by `Deal.view`.

    It keeps the engine's numbers and makes cards of them on demand, since most go unread.
    """

    __slots__ = ("_known",)
    # The seat, the preamble, the fields of a Sight, the events, the outcome.
    _known: tuple[int, Preamble, tuple[int, ...], bytes, Outcome | None]

    def __init__(self, known: tuple[Any, ...]) -> None:
        set_known(self, known)

    @property
    def seat(self) -> int:
        return self._known[0]

    @property
    def rules(self) -> Rules:
        return self._known[1].rules

    @property
    def starter(self) -> int:
        return self._known[1].starter

    @property
    def cuts(self) -> tuple[tuple[Card, Card], ...]:
        """Seat 0's card and seat 1's at each cut. The last pair decided who starts."""
        return self._known[1].cuts

    @property
    def redeals(self) -> tuple[int, ...]:
        """The seat of each hand that summed to 5 and went back."""
        return self._known[1].redeals

    @property
    def outcome(self) -> Outcome | None:
        return self._known[4]

    @property
    def turn(self) -> int:
        """Turns finished so far."""
        return self._known[2][_TURN]

    @property
    def to_move(self) -> int | None:
        return None if self._known[2][_PHASE] >= OVER else self.starter ^ self.turn & 1

    @property
    def hand(self) -> tuple[Card, ...]:
        return cards_in(self._sight.hand)

    @property
    def face_up(self) -> Card:
        return cards_in(self._sight.face_up)[0]

    @property
    def discards(self) -> tuple[Card, ...]:
        """The pile, oldest first."""
        later = (e.gave for e in self.history if e.kind is Kind.DISCARD and e.gave)
        return (*self._known[1].discards, *later)

    @property
    def rival_cards(self) -> int:
        return self._sight.rival_cards

    @property
    def deck_size(self) -> int:
        return self._sight.deck_size

    @property
    def last_actions(self) -> tuple[Kind | None, Kind | None]:
        """What each seat may not repeat: None before its first action, and after a refill."""
        seen = self._sight
        mine, theirs = (None if k == NOTHING else KINDS[k] for k in (seen.my_last, seen.their_last))
        return self._by_seat(mine, theirs)

    @property
    def empties(self) -> tuple[int, int]:
        return self._by_seat(self._sight.my_empties, self._sight.their_empties)

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(map(decoded_event, self._events))

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """By kind, then card, then slot. Empty off turn."""
        seat, preamble, seen, _, outcome = self._known
        if outcome or seat != preamble[1] ^ seen[_TURN] & 1:
            return ()
        return actions_in(seen[_LEGAL], seen[0])

    # What the other modes add. An extra is a card of Estándar or a character's special action.

    @property
    def extras(self) -> tuple[str, ...]:
        """The seat's own, not yet played."""
        return ()

    @property
    def rival_extras(self) -> tuple[str | None, ...]:
        """The rival's, not yet played. A card is hidden, so None; a character is not."""
        return ()

    @property
    def played_extras(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (), ()

    @property
    def guards(self) -> tuple[int, int]:
        """For each seat, how many more of its rival's turns its guard will last."""
        return 0, 0

    @property
    def centre(self) -> tuple[Card | None, Card, Card | None]:
        """A face-down card is None, unless the seat has looked at it in this turn."""
        return None, self.face_up, None

    @property
    def choosing(self) -> str | None:
        """The extra that awaits a "choose"."""
        return None

    @property
    def offer(self) -> tuple[Card, ...]:
        """The cards that the seat's "choose" may take."""
        return ()

    @property
    def _sight(self) -> Sight:
        return Sight._make(self._known[2])

    @property
    def _events(self) -> tuple[int, ...]:
        return tuple(memoryview(self._known[3]).cast("q"))

    def _by_seat(self, mine: Item, theirs: Item) -> tuple[Item, Item]:
        return (theirs, mine) if self.seat else (mine, theirs)

    def __eq__(self, other: object) -> bool:
        return self._known == other._known if isinstance(other, View) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._known)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._known,)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"A View is frozen: cannot assign to {name!r}.")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"A View is frozen: cannot delete {name!r}.")

    def _repr_html_(self) -> str:
        from cinco.game.pictures.scenes import view_html

        return view_html(self)

    def __repr__(self) -> str:
        return (
            f"<View of seat {self.seat} after {self.turn} turns: "
            f"hand {[card.rank for card in self.hand]}, face up {self.face_up.rank}, "
            f"rival holds {self.rival_cards}, deck {self.deck_size}>"
        )


set_known = vars(View)["_known"].__set__


def on_turn(view: object) -> View:
    """The view, if it is one in which its seat must decide."""
    if not isinstance(view, View):
        raise ValueError(f"Expected a View, as from deal.view(seat), not {type(view).__name__}.")
    if view.to_move is None:
        raise ValueError("The deal is over: there is nothing to decide.")
    if view.to_move != view.seat:
        raise ValueError(f"It is not seat {view.seat}'s turn: seat {view.to_move} is to move.")
    return view


@lru_cache(maxsize=8192)
def decoded_event(event: int) -> Event:
    kind = KINDS[field(event, sight.KIND)]
    return Event(
        seat=field(event, sight.SEAT),
        kind=kind,
        slot=field(event, sight.SLOT) if kind is Kind.REPLACE else None,
        gave=_CARDS[field(event, sight.GAVE)],
        got=_CARDS[field(event, sight.GOT)],
        face_up=DECK[field(event, sight.WAS_FACE_UP) - 1],
        got_too=_CARDS[field(event, sight.GOT_TOO)],
    )
