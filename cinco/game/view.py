"""A deal as one seat knows it."""

import struct
from dataclasses import FrozenInstanceError, dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cinco.engine import sight
from cinco.engine.history import Rows, rewind, spell_out
from cinco.engine.modes.catalogue import EXTRA_NAMES, EXTRAS, names_in
from cinco.engine.modes.sight import NO_OBSERVATION, ModeObservation
from cinco.engine.modes.state import (
    EFFECT,
    NO_EXTRA,
    SWAP_HANDS,
    RawEvent,
)
from cinco.engine.sight import Sight, field
from cinco.engine.state import NOTHING, OVER
from cinco.game.actions import KINDS, Action, Kind, actions_in
from cinco.game.cards import DECK, Card, cards_in, mask_of
from cinco.game.rules import Outcome, Rules
from cinco.game.scenes import Scene, view_html

Item = TypeVar("Item")

EVENT = struct.Struct("q")  # events are logged as bytes, which grow faster than a tuple does
_CARDS = (None, *DECK)
_PILING = {e.name for e in EXTRAS if e.effect in ("discard", "search_pile")}  # cards go to the pile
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
    shown: tuple[Card, ...] = ()  # in a Position: those of seat 1 that seat 0 knows


class Log(NamedTuple):
    """A seat's record of a deal with extras, whose moves do not fit in packed events."""

    observation: ModeObservation
    raw_events: tuple[RawEvent, ...]
    outset: tuple[Sight, ModeObservation]  # what the seat saw before the first of them


class View:
    """All that a seat has seen, and nothing else. A frozen value; made by `Deal.view`.

    It keeps the engine's numbers and makes cards of them on demand, since most go unread.
    """

    __slots__ = ("_known",)
    # The seat, the preamble, the fields of a Sight, the packed events or a Log, the outcome.
    _known: tuple[int, Preamble, tuple[int, ...], Any, Outcome | None]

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
        return cards_in(self.sight.hand)

    @property
    def face_up(self) -> Card:
        return cards_in(self.sight.face_up)[0]

    @property
    def discards(self) -> tuple[Card, ...]:
        """The pile, oldest first."""
        pile = list(self._known[1].discards)
        for event in self.history:
            if event.kind is Kind.DISCARD or event.extra in _PILING:
                pile = [card for card in pile if card != event.got]
                pile += sorted(filter(None, (event.gave, *event.saw)))
        return tuple(pile)

    @property
    def rival_cards(self) -> int:
        return self.sight.rival_cards

    @property
    def deck_size(self) -> int:
        return self.sight.deck_size

    @property
    def last_actions(self) -> tuple[Kind | None, Kind | None]:
        """None before a seat's first action, and after a refill. Usually it may not be repeated."""
        seen = self.sight
        mine, theirs = (None if k == NOTHING else KINDS[k] for k in (seen.my_last, seen.their_last))
        return self._by_seat(mine, theirs)

    @property
    def empties(self) -> tuple[int, int]:
        return self._by_seat(self.sight.my_empties, self.sight.their_empties)

    @property
    def history(self) -> tuple[Event, ...]:
        if log := self.mode_log:
            return tuple(_event_of(h, self.starter) for h in log.raw_events)
        return tuple(map(decoded_event, self.packed_events))

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """By kind, then card, then slot. Empty off turn."""
        seat, preamble, seen, log, outcome = self._known
        if outcome or seat != preamble[1] ^ seen[_TURN] & 1:
            return ()
        plain = actions_in(seen[_LEGAL], seen[0])
        return plain if type(log) is bytes else self._with_extras(plain)

    def _with_extras(self, plain: tuple[Action, ...]) -> tuple[Action, ...]:
        if not self.choosing:
            uses = (Action(Kind.USE, extra=name) for name in names_in(self.mode_observation.usable))
            return (*plain, *uses)
        if not self.offer:
            return tuple(Action(Kind.CHOOSE, card) for card in self.hand)
        swaps = (Action(Kind.CHOOSE, card, take=take) for card in self.hand for take in self.offer)
        return (Action(Kind.CHOOSE), *swaps)

    # What the other modes add. An extra is a card of Estándar or a character's special action.

    @property
    def extras(self) -> tuple[str, ...]:
        """The seat's own, not yet played."""
        return names_in(self.mode_observation.mine.held)

    @property
    def rival_extras(self) -> tuple[str | None, ...]:
        """The rival's, not yet played. A card is hidden, so None; a character is not."""
        return (
            *names_in(self.mode_observation.theirs.held),
            *[None] * self.mode_observation.their_hidden,
        )

    @property
    def played_extras(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        g = self.mode_observation
        return self._by_seat(names_in(g.mine.played), names_in(g.theirs.played))

    @property
    def guards(self) -> tuple[int, int]:
        """For each seat, how many more of its rival's turns its guard will last."""
        return self._by_seat(self.mode_observation.mine.guard, self.mode_observation.theirs.guard)

    @property
    def centre(self) -> tuple[Card | None, Card, Card | None]:
        """A face-down card is None, unless the seat has looked at it in this turn."""
        return _card(self.mode_observation.left), self.face_up, _card(self.mode_observation.right)

    @property
    def choosing(self) -> str | None:
        """The extra that awaits a "choose"."""
        return _extra_name(self.mode_observation.doing.extra)

    @property
    def offer(self) -> tuple[Card, ...]:
        """The cards that the seat's "choose" may take."""
        return cards_in(self.mode_observation.doing.offer)

    @property
    def barred_kinds(self) -> tuple[Kind | None, Kind | None]:
        """What each seat may not do on its next turn."""
        return self.last_actions if self.rules.no_repeat else (None, None)

    @property
    def first_shown(self) -> tuple[int, int]:
        """The seat's cards and the rival's that were known to the other before any move."""
        return self._by_seat(0, mask_of(self._known[1].shown))

    # The engine's numbers, for strategies.

    @property
    def mode_log(self) -> Log | None:
        log = self._known[3]
        return log if isinstance(log, Log) else None

    @property
    def mode_observation(self) -> ModeObservation:
        return self.mode_log.observation if self.mode_log else NO_OBSERVATION

    @property
    def raw_events(self) -> Rows:
        """The history, in the same form for every mode."""
        columns = len(RawEvent._fields)
        if log := self.mode_log:
            return np.array(log.raw_events, np.int64).reshape(-1, columns)
        events = np.frombuffer(self._known[3], np.int64)
        rows = np.empty((len(events), columns), np.int64)
        spell_out(rows, events, self.sight, self.seat, self.starter)
        return rows

    @property
    def first_sight(self) -> tuple[Sight, ModeObservation]:
        """What the seat saw before the first move."""
        if log := self.mode_log:
            return log.outset
        return rewind(self.raw_events, self.sight, self.seat ^ self.starter), NO_OBSERVATION

    @property
    def scene(self) -> Scene:
        return Scene._make(getattr(self, name) for name in Scene._fields)

    @property
    def sight(self) -> Sight:
        return Sight._make(self._known[2])

    @property
    def packed_events(self) -> tuple[int, ...]:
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
        return view_html(self.scene)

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


@lru_cache(maxsize=8192)
def _event_of(h: RawEvent, starter: int) -> Event:
    kind, gave, got = KINDS[h.kind], cards_in(h.gave), cards_in(h.got)
    whole_hands = EFFECT[h.extra] == SWAP_HANDS
    taken = (None, None) if whole_hands else (*got, None, None)
    return Event(
        seat=starter ^ h.turn & 1,
        kind=kind,
        slot=h.slot if kind is Kind.REPLACE else None,
        gave=None if whole_hands else _card(h.gave),
        got=taken[0],
        face_up=cards_in(h.face_up)[0],
        got_too=taken[1],
        extra=_extra_name(h.extra),
        saw=cards_in(h.saw) + cards_in(h.saw_too),
        swapped=(gave, got) if whole_hands else None,
        idle=bool(h.idle),
    )


def _card(card: int) -> Card | None:
    return cards_in(card)[0] if card else None


def _extra_name(extra: int) -> str | None:
    return None if extra == NO_EXTRA else EXTRA_NAMES[extra]
