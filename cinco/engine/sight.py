"""What a seat may know of a position and of a move: C22."""

from typing import NamedTuple

from cinco.core.bits import bit_length, lowest_bit, popcount
from cinco.core.jit.compiling import inlined
from cinco.core.streams import StreamKey
from cinco.engine.house import USUAL_HOUSE, deck_of
from cinco.engine.opening import position, some_cards
from cinco.engine.rules import legal_kinds
from cinco.engine.state import DISCARD, FACE_UP, REPLACE, STEAL, Act, CardMask, State, discards_of


class Sight(NamedTuple):
    """What one seat sees of a position: the compiled form of a `View`, without its history.

    Attributes:
        hand: The seat's cards, as a mask.
        total: The sum of their ranks.
        face_up: The face-up card of the centre, as a mask.
        discards: The discard pile, as a mask.
        rival_cards: How many cards the rival holds.
        deck_size: How many cards the deck holds.
        my_last: The kind of the seat's last action, or NOTHING.
        their_last: The kind of the rival's last action, or NOTHING.
        my_empties: How many times the seat's hand has been emptied in this deal.
        their_empties: The same count for the rival.
        turn: The turn's number, from 0. It is even when the starter is to move.
        phase: ACTING, OFFERED, or OVER plus the ending.
        legal: A mask with the bit `1 << kind` set for each legal kind of action.
        house: The house rules, packed as `cinco.engine.house` describes.
    """

    hand: CardMask
    total: int
    face_up: CardMask
    discards: CardMask
    rival_cards: int
    deck_size: int
    my_last: int
    their_last: int
    my_empties: int
    their_empties: int
    turn: int
    phase: int
    legal: int
    house: int = USUAL_HOUSE


@inlined
def sight_of(state: State) -> Sight:
    """Return what the player to move sees of a position."""
    return Sight(
        hand=state.mine,
        total=state.my_sum,
        face_up=state.face_up,
        discards=discards_of(state),
        rival_cards=popcount(state.theirs),
        deck_size=state.deck_size,
        my_last=state.my_last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        turn=state.turn,
        phase=state.phase,
        legal=legal_kinds(state),
        house=state.house,
    )


@inlined
def unseen_cards(seen: Sight) -> CardMask:
    """Return the cards out of the seat's sight: the rival's hand, the deck and those face down."""
    return deck_of(seen.house) ^ (seen.hand | seen.face_up | seen.discards)


@inlined
def some_position(seen: Sight, known: CardMask, key: StreamKey) -> State:
    """Make up a position, at the start of the seat's turn, that agrees with what it sees.

    The rival holds the `known` cards. The rest of his hand is picked evenly from the unseen ones.
    """
    missing = seen.rival_cards - popcount(known)
    guessed = some_cards(key, unseen_cards(seen) ^ known, missing)
    hands = (seen.hand, known | guessed)
    lasts = (seen.my_last, seen.their_last)
    empties = (seen.my_empties, seen.their_empties)
    return position(seen.house, hands, seen.face_up, seen.discards, lasts, empties, seen.turn)


# A move as one integer of six-bit fields, in this order from the lowest bit. A card's field holds
# its index plus 1, or 0 if there is no card or the viewer did not see it.
PackedEvent = int
SEAT, KIND, SLOT, GAVE, GOT, GOT_TOO, WAS_FACE_UP = range(7)
_FIELD_BITS = 6
_FIELD_MASK = (1 << _FIELD_BITS) - 1


@inlined
def as_field(value: int, which: int) -> int:
    """Shift a number from 0 to 63 into the six-bit field `which`, to be ORed with other fields."""
    return value << (_FIELD_BITS * which)


@inlined
def as_card_field(card: CardMask, which: int) -> int:
    """Put one card, or 0 for none, into the six-bit field `which`, to be ORed with other fields."""
    return as_field(bit_length(card), which)


_MOVED_CARDS = (
    as_field(_FIELD_MASK, GAVE) | as_field(_FIELD_MASK, GOT) | as_field(_FIELD_MASK, GOT_TOO)
)


@inlined
def event_of(seat: int, act: Act, got: CardMask, face_up: CardMask) -> PackedEvent:
    """Pack a move as its player saw it.

    `got` is the cards, two at most, that it brought to the hand. `face_up` is the face-up card as
    it lay before the move.
    """
    first = lowest_bit(got)
    second = got ^ first
    return (
        as_field(seat, SEAT)
        | as_field(act.kind, KIND)
        | as_field(act.slot, SLOT)
        | as_card_field(act.card, GAVE)
        | as_card_field(first, GOT)
        | as_card_field(second, GOT_TOO)
        | as_card_field(face_up, WAS_FACE_UP)
    )


@inlined
def field(event: PackedEvent, which: int) -> int:
    """Return the number in one six-bit field, such as KIND, of a packed event."""
    return (event >> (_FIELD_BITS * which)) & _FIELD_MASK


@inlined
def card_field(event: PackedEvent, which: int) -> CardMask:
    """Return the card in one field, such as GAVE, of a packed event, or 0 if it holds none."""
    return (1 << field(event, which)) >> 1


@inlined
def is_open(kind: int, slot: int) -> bool:
    """Say whether both players see the cards that an action moves.

    They do in a steal, a discard, and a replace of the face-up card.
    """
    replaces_face_up = (kind == REPLACE) & (slot == FACE_UP)
    return (kind == STEAL) | (kind == DISCARD) | replaces_face_up


@inlined
def as_rival_sees(event: PackedEvent) -> PackedEvent:
    """Return a packed event with the cards given and taken erased, unless both players saw them."""
    if is_open(field(event, KIND), field(event, SLOT)):
        return event
    return event & ~_MOVED_CARDS
