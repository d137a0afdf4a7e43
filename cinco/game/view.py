"""A deal as one seat knows it: the `View`, and the `Event` for each move of its history."""

import struct
from dataclasses import FrozenInstanceError, dataclass
from functools import lru_cache
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np

from cinco.engine import sight
from cinco.engine.history import Rows, rewind, spell_out
from cinco.engine.modes.catalogue import EXTRA_NAMES, EXTRAS, names_in
from cinco.engine.modes.sight import NO_OBSERVATION, ModeObservation
from cinco.engine.modes.state import EFFECT, NO_EXTRA, SWAP_HANDS, RawEvent
from cinco.engine.sight import PackedEvent, Sight, card_field, field
from cinco.engine.state import NOTHING, OVER, CardMask
from cinco.game.actions import KINDS, Action, Kind, actions_in
from cinco.game.cards import Card, card_in, cards_in, mask_of
from cinco.game.rules import Outcome, Rules
from cinco.game.scenes import Scene, view_html

Item = TypeVar("Item")

EVENT = struct.Struct("q")  # Packed events are logged as bytes, which grow faster than a tuple.
FIELD_BITS = 6  # The width of each field in a packed event, and in the cards given to chance.

# A sight is kept as a plain tuple, which is quicker to make than a `Sight`. These index it.
SIGHT_HAND = Sight._fields.index("hand")
SIGHT_TURN = Sight._fields.index("turn")
SIGHT_PHASE = Sight._fields.index("phase")
SIGHT_LEGAL = Sight._fields.index("legal")

# These index the tuple that a View keeps.
_SEAT: Final = 0
_PREAMBLE: Final = 1
_SIGHT: Final = 2
_LOG: Final = 3  # Packed events as bytes in the traditional mode, and a `ModeLog` in the others.
_OUTCOME: Final = 4

_EXTRAS_THAT_DISCARD = {
    extra.name for extra in EXTRAS if extra.effect in ("discard", "search_pile")
}


@dataclass(frozen=True)
class Event:
    """One move, as one seat saw it. A card that the seat did not see is None.

    Attributes:
        seat: The seat that moved.
        kind: The kind of its action.
        slot: A replace's slot: 0 is left, 1 is face up and 2 is right. Otherwise it is None.
        gave: The card that the mover gave up.
        got: The card that the mover got.
        face_up: The face-up card as it lay before the move.
        got_too: The second card that the mover got, as in a refill.
        extra: The extra that was used, or for which cards were chosen.
        saw: The cards that an extra looked at or turned up. The centre's are left, then right.
        swapped: The hand given and the hand got, if an extra exchanged them.
        idle: Whether nothing came of the move: a steal was foiled, or an offer declined.

    Example:
        >>> from cinco import Action, Deal
        >>> deal = Deal.arrange(hands=([1, 9], [4]), centre=(8, 2, 11))
        >>> deal.play(Action("steal"))
        >>> event = deal.view(1).history[-1]
        >>> print(event.seat, event.kind, event.got)
        0 steal 4 de bastos
    """

    seat: int
    kind: Kind
    slot: int | None
    gave: Card | None
    got: Card | None
    face_up: Card
    got_too: Card | None = None
    # The rest are for the other modes.
    extra: str | None = None
    saw: tuple[Card, ...] = ()
    swapped: tuple[tuple[Card, ...], tuple[Card, ...]] | None = None
    idle: bool = False


class Preamble(NamedTuple):
    """What both seats knew before the first move."""

    rules: Rules
    starter: int
    cuts: tuple[tuple[Card, Card], ...] = ()
    redeals: tuple[int, ...] = ()
    discards: tuple[Card, ...] = ()  # The pile with which an arranged position began.
    shown: tuple[Card, ...] = ()  # In a Position, the cards of seat 1 that seat 0 knows.
    last_kinds: tuple[int, int] = (NOTHING, NOTHING)  # Each seat's last action in that position.


class ModeLog(NamedTuple):
    """A seat's record of a deal with extras, whose moves do not fit in packed events."""

    observation: ModeObservation  # What the seat sees of the extras now.
    raw_events: tuple[RawEvent, ...]
    outset: tuple[Sight, ModeObservation]  # What the seat saw before the first move.


class View:
    """All that one seat has seen of a deal, and nothing else. `Deal.view` makes it.

    A view is a frozen value: it does not change as the deal goes on, and it can be compared,
    hashed and pickled. Whatever comes in pairs is seat 0's and then seat 1's. It keeps the
    engine's numbers and makes cards of them on demand, since most go unread.

    An *extra* is a card of the standard mode, or a character's special action in the challenge
    mode. In the traditional mode, the properties about extras are empty.

    Example:
        >>> from cinco import Deal
        >>> view = Deal.arrange(hands=([1, 4, 9], [7, 12]), centre=(8, 2, 11)).view(0)
        >>> [card.rank for card in view.hand], view.face_up.rank, view.rival_cards
        ([1, 4, 9], 2, 2)
        >>> view.legal_actions[:2]
        (Action('draw'), Action('steal'))
    """

    __slots__ = ("_known",)
    _known: tuple[int, Preamble, tuple[int, ...], Any, Outcome | None]

    def __init__(self, known: tuple[Any, ...]) -> None:
        """Keep the seat, the preamble, the fields of a Sight, the log and the outcome.

        @private
        """
        set_known(self, known)

    @property
    def seat(self) -> int:
        """Return the seat whose view this is, 0 or 1."""
        return self._known[_SEAT]

    @property
    def rules(self) -> Rules:
        """Return the rules by which the deal is played."""
        return self._known[_PREAMBLE].rules

    @property
    def starter(self) -> int:
        """Return the seat that moves first in each round."""
        return self._known[_PREAMBLE].starter

    @property
    def cuts(self) -> tuple[tuple[Card, Card], ...]:
        """Return seat 0's card and seat 1's at each cut. The last pair decided who starts."""
        return self._known[_PREAMBLE].cuts

    @property
    def redeals(self) -> tuple[int, ...]:
        """Return the seat of each opening hand that summed to 5 and was dealt again."""
        return self._known[_PREAMBLE].redeals

    @property
    def outcome(self) -> Outcome | None:
        """Return how the deal ended, or None while it goes on."""
        return self._known[_OUTCOME]

    @property
    def turn(self) -> int:
        """Return the number of turns finished so far, by both seats together."""
        return self._known[_SIGHT][SIGHT_TURN]

    @property
    def to_move(self) -> int | None:
        """Return the seat whose turn it is, or None once the deal is over."""
        if self._known[_SIGHT][SIGHT_PHASE] >= OVER:
            return None
        return self.starter ^ (self.turn & 1)

    @property
    def hand(self) -> tuple[Card, ...]:
        """Return the seat's own cards, lowest first."""
        return cards_in(self.sight.hand)

    @property
    def face_up(self) -> Card:
        """Return the centre's face-up card."""
        return cards_in(self.sight.face_up)[0]

    @property
    def centre(self) -> tuple[Card | None, Card, Card | None]:
        """Return the centre's left, face-up and right cards.

        A face-down card is None, unless an extra has let the seat look at it in this turn.
        """
        observation = self.mode_observation
        return card_in(observation.left), self.face_up, card_in(observation.right)

    @property
    def discards(self) -> tuple[Card, ...]:
        """Return the cards of the discard pile, oldest first."""
        pile = list(self._known[_PREAMBLE].discards)
        for event in self.history:
            if event.kind is Kind.DISCARD or event.extra in _EXTRAS_THAT_DISCARD:
                # An extra that searches the pile may have taken a card out of it.
                pile = [card for card in pile if card != event.got]
                pile += sorted(card for card in (event.gave, *event.saw) if card)
        return tuple(pile)

    @property
    def rival_cards(self) -> int:
        """Return the number of cards in the rival's hand."""
        return self.sight.rival_cards

    @property
    def deck_size(self) -> int:
        """Return the number of cards left in the deck."""
        return self.sight.deck_size

    @property
    def last_actions(self) -> tuple[Kind | None, Kind | None]:
        """Return the kind of each seat's last action, which the usual rules forbid it to repeat.

        It is None before a seat's first action, and after a refill.
        """
        seen = self.sight
        return self._by_seat(_last_kind(seen.my_last), _last_kind(seen.their_last))

    @property
    def empties(self) -> tuple[int, int]:
        """Return how many times each seat's hand has been emptied in this deal."""
        seen = self.sight
        return self._by_seat(seen.my_empties, seen.their_empties)

    @property
    def history(self) -> tuple[Event, ...]:
        """Return every move so far, oldest first, as this seat saw it."""
        log = self.mode_log
        if log:
            return tuple(_decode_raw_event(event, self.starter) for event in log.raw_events)
        return tuple(map(decode_event, self.packed_events))

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """Return what the seat may do now, ordered by kind, card and slot. It is empty off turn."""
        seat, preamble, seen, log, outcome = self._known
        mover = preamble.starter ^ (seen[SIGHT_TURN] & 1)
        if outcome or seat != mover:
            return ()
        traditional = actions_in(seen[SIGHT_LEGAL], seen[SIGHT_HAND])
        if type(log) is bytes:
            return traditional
        if self.choosing:
            return self._choices()
        usable = names_in(self.mode_observation.usable)
        return traditional + tuple(Action(Kind.USE, extra=name) for name in usable)

    def _choices(self) -> tuple[Action, ...]:
        """Return each "choose" that can answer the extra in play."""
        if not self.offer:
            return tuple(Action(Kind.CHOOSE, card) for card in self.hand)
        decline = Action(Kind.CHOOSE)
        swaps = (Action(Kind.CHOOSE, card, take=take) for card in self.hand for take in self.offer)
        return (decline, *swaps)

    # What the other modes add.

    @property
    def extras(self) -> tuple[str, ...]:
        """Return the names of the seat's own extras that it has not yet played."""
        return names_in(self.mode_observation.mine.held)

    @property
    def rival_extras(self) -> tuple[str | None, ...]:
        """Return the rival's unplayed extras: a character by name, and a hidden card as None."""
        observation = self.mode_observation
        hidden = (None,) * observation.their_hidden
        return names_in(observation.theirs.held) + hidden

    @property
    def played_extras(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the names of the extras that each seat has played in this deal."""
        observation = self.mode_observation
        return self._by_seat(names_in(observation.mine.played), names_in(observation.theirs.played))

    @property
    def guards(self) -> tuple[int, int]:
        """Return how many more of its rival's turns each seat's guard against steals will last."""
        observation = self.mode_observation
        return self._by_seat(observation.mine.guard, observation.theirs.guard)

    @property
    def choosing(self) -> str | None:
        """Return the name of the extra that has been played and awaits a "choose", or None."""
        return _extra_name(self.mode_observation.doing.extra)

    @property
    def offer(self) -> tuple[Card, ...]:
        """Return the cards that the seat's "choose" may take."""
        return cards_in(self.mode_observation.doing.offer)

    # The internal interface, for strategies and pages.

    @property
    def barred_kinds(self) -> tuple[Kind | None, Kind | None]:
        """Return the kind of action that each seat may not make on its next turn, if there is one.

        @private
        """
        return self.last_actions if self.rules.no_repeat else (None, None)

    @property
    def first_shown(self) -> tuple[CardMask, CardMask]:
        """Return this seat's cards, and then the rival's, that the other knew before any move.

        Only a deal made from a `Position` has any, and they are always seat 1's.

        @private
        """
        shown = mask_of(self._known[_PREAMBLE].shown)
        return (shown, 0) if self.seat == 1 else (0, shown)

    @property
    def sight(self) -> Sight:
        """Return what the seat sees now, as the engine's numbers and without the history.

        @private
        """
        return Sight._make(self._known[_SIGHT])

    @property
    def packed_events(self) -> tuple[PackedEvent, ...]:
        """Return the history as one integer a move, oldest first. Only the traditional mode has it.

        @private
        """
        return tuple(memoryview(self._known[_LOG]).cast("q"))

    @property
    def mode_log(self) -> ModeLog | None:
        """Return the seat's record of a deal with extras, or None in the traditional mode.

        @private
        """
        log = self._known[_LOG]
        return log if isinstance(log, ModeLog) else None

    @property
    def mode_observation(self) -> ModeObservation:
        """Return what the seat sees of the extras, as the engine's numbers, or a blank one.

        @private
        """
        log = self.mode_log
        return log.observation if log else NO_OBSERVATION

    @property
    def raw_events(self) -> Rows:
        """Return the history in any mode, as an array with a row of `RawEvent`'s fields a move.

        @private
        """
        columns = len(RawEvent._fields)
        log = self.mode_log
        if log:
            return np.array(log.raw_events, np.int64).reshape(-1, columns)
        events = np.frombuffer(self._known[_LOG], np.int64)
        rows = np.empty((len(events), columns), np.int64)
        spell_out(rows, events, self.sight, self.seat, self.starter)
        return rows

    @property
    def first_sight(self) -> tuple[Sight, ModeObservation]:
        """Return what the seat saw before the first move, of the cards and of the extras.

        @private
        """
        log = self.mode_log
        if log:
            return log.outset
        place_in_round = self.seat ^ self.starter  # 0 for the starter, and 1 for the other.
        first = rewind(self.raw_events, self.sight, place_in_round)
        last_kinds = self._known[_PREAMBLE].last_kinds
        first = first._replace(my_last=last_kinds[self.seat], their_last=last_kinds[1 - self.seat])
        return first, NO_OBSERVATION

    @property
    def scene(self) -> Scene:
        """Return the parts of this view that a notebook draws.

        @private
        """
        return Scene._make(getattr(self, name) for name in Scene._fields)

    def with_face_up(self, card: Card) -> "View":
        """Return a copy of this view that shows another face-up card.

        @private
        """
        seat, preamble, _, log, outcome = self._known
        seen = self.sight._replace(face_up=mask_of([card]))
        return View((seat, preamble, tuple(seen), log, outcome))

    def _by_seat(self, mine: Item, theirs: Item) -> tuple[Item, Item]:
        """Put this seat's value and the rival's in the order of seats 0 and 1."""
        return (theirs, mine) if self.seat == 1 else (mine, theirs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self._known == other._known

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


# The slot's own setter, which fills a new View without going through the frozen `__setattr__`.
set_known = vars(View)["_known"].__set__


def on_turn(view: object) -> View:
    """Return the argument if it is a View whose seat is to move, and otherwise raise ValueError."""
    if not isinstance(view, View):
        raise ValueError(f"Expected a View, as from deal.view(seat), not {type(view).__name__}.")
    if view.to_move is None:
        raise ValueError("The deal is over: there is nothing to decide.")
    if view.to_move != view.seat:
        raise ValueError(f"It is not seat {view.seat}'s turn: seat {view.to_move} is to move.")
    return view


@lru_cache(maxsize=8192)
def decode_event(event: PackedEvent) -> Event:
    """Return the Event for a move of the traditional mode that the engine packed in an integer."""
    kind = KINDS[field(event, sight.KIND)]
    return Event(
        seat=field(event, sight.SEAT),
        kind=kind,
        slot=field(event, sight.SLOT) if kind is Kind.REPLACE else None,
        gave=card_in(card_field(event, sight.GAVE)),
        got=card_in(card_field(event, sight.GOT)),
        face_up=cards_in(card_field(event, sight.WAS_FACE_UP))[0],
        got_too=card_in(card_field(event, sight.GOT_TOO)),
    )


@lru_cache(maxsize=8192)
def _decode_raw_event(event: RawEvent, starter: int) -> Event:
    """Return the Event for a move of a mode with extras."""
    kind = KINDS[event.kind]
    swapped = None
    gave = got = got_too = None
    if EFFECT[event.extra] == SWAP_HANDS:
        swapped = (cards_in(event.gave), cards_in(event.got))
    else:
        gave = card_in(event.gave)
        taken = cards_in(event.got)
        got = taken[0] if taken else None
        got_too = taken[1] if len(taken) > 1 else None
    return Event(
        seat=starter ^ (event.turn & 1),
        kind=kind,
        slot=event.slot if kind is Kind.REPLACE else None,
        gave=gave,
        got=got,
        face_up=cards_in(event.face_up)[0],
        got_too=got_too,
        extra=_extra_name(event.extra),
        saw=cards_in(event.saw) + cards_in(event.saw_too),
        swapped=swapped,
        idle=bool(event.idle),
    )


def _last_kind(kind: int) -> Kind | None:
    return None if kind == NOTHING else KINDS[kind]


def _extra_name(extra: int) -> str | None:
    return None if extra == NO_EXTRA else EXTRA_NAMES[extra]
