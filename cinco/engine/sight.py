"""What a seat may know of a position and of a move: C22."""

from typing import NamedTuple

from cinco.core.bits import bit_length, lowest_bit, popcount
from cinco.core.jit.compiling import inlined
from cinco.engine.house import USUAL_HOUSE, deck_of
from cinco.engine.opening import position, some_cards
from cinco.engine.rules import legal_kinds
from cinco.engine.state import DISCARD, FACE_UP, REPLACE, STEAL, Act, State, discards_of


class Sight(NamedTuple):
    """The compiled form of a `View`, without its history. Cards are masks."""

    hand: int
    total: int  # the hand's sum
    face_up: int
    discards: int
    rival_cards: int
    deck_size: int
    my_last: int
    their_last: int
    my_empties: int
    their_empties: int
    turn: int  # even when the starter is to move
    phase: int
    legal: int  # a bit for each kind of action
    house: int = USUAL_HOUSE  # the house rules, packed


@inlined
def sight_of(s: State) -> Sight:
    return Sight(
        s.mine, s.my_sum, s.face_up, discards_of(s), popcount(s.theirs), s.deck_size,
        s.my_last, s.their_last, s.my_empties, s.their_empties, s.turn, s.phase, legal_kinds(s),
        s.house,
    )  # fmt: skip


@inlined
def unseen_cards(seen: Sight) -> int:
    return deck_of(seen.house) ^ (seen.hand | seen.face_up | seen.discards)


@inlined
def some_position(seen: Sight, known: int, key: int) -> State:
    """The start of a turn behind a sight. The rival holds the `known` cards, and any others."""
    theirs = known | some_cards(key, unseen_cards(seen) ^ known, seen.rival_cards - popcount(known))
    lasts, empties = (seen.my_last, seen.their_last), (seen.my_empties, seen.their_empties)
    hands = seen.hand, theirs
    return position(seen.house, hands, seen.face_up, seen.discards, lasts, empties, seen.turn)


# An event is one int of six-bit fields. A card is its index plus 1; none, or one unseen, is 0.
PackedEvent = int
SEAT, KIND, SLOT, GAVE, GOT, GOT_TOO, WAS_FACE_UP = range(7)


@inlined
def event_of(seat: int, act: Act, got: int, face_up: int) -> int:
    """A move as its player saw it."""
    first = lowest_bit(got)
    return (
        seat
        | act.kind << 6 * KIND
        | act.slot << 6 * SLOT
        | bit_length(act.card) << 6 * GAVE
        | bit_length(first) << 6 * GOT
        | bit_length(got ^ first) << 6 * GOT_TOO
        | bit_length(face_up) << 6 * WAS_FACE_UP
    )


@inlined
def field(event: int, which: int) -> int:
    return event >> 6 * which & 63


@inlined
def card_field(event: int, which: int) -> int:
    return 1 << field(event, which) >> 1


@inlined
def is_open(kind: int, slot: int) -> bool:
    """Whether both players see the cards that an action moves."""
    return (kind == STEAL) | (kind == DISCARD) | (kind == REPLACE) & (slot == FACE_UP)


@inlined
def as_rival_sees(event: int) -> int:
    if is_open(field(event, KIND), field(event, SLOT)):
        return event
    return event & ~((1 << 18) - 1 << 6 * GAVE)
