"""A position that fits a view, for searches that need a whole one.

It follows the cards that the seat saw move. It reads nothing into the rival's choices: a card put
face down is any of theirs, and an unknown card is any that is unaccounted for.
"""

from random import Random

from cinco.engine.sight import unseen_cards
from cinco.engine.state import FACE_UP, LEFT, OFFERED, RIGHT, State, sum_of
from cinco.game.actions import Kind
from cinco.game.cards import Card, cards_in
from cinco.game.view import Event, View, on_turn

_UNKNOWN = 0  # in place of a rank


def guessed(view: View, rng: Random) -> State:
    """For a view on turn, of a deal that began with a cut."""
    seen = on_turn(view).sight
    held, laid = _followed(view, rng)
    if seen.turn % 2 == 0 and seen.phase != OFFERED:  # a new round, and a new centre
        laid = {}
    unseen = unseen_cards(seen)
    # The face-down cards come first: the seat may have put one there itself.
    cards = _dealt([*laid.values(), *held], list(cards_in(unseen)), rng)
    down, theirs = dict(zip(laid, cards, strict=False)), sum(cards[len(laid) :])
    return State(
        seen.hand, theirs, seen.total, sum_of(theirs), seen.my_last, seen.their_last,
        seen.my_empties, seen.their_empties, down.get(LEFT, 0), seen.face_up, down.get(RIGHT, 0),
        unseen ^ sum(cards), seen.deck_size, seen.turn, seen.phase, seen.house,
    )  # fmt: skip


def _followed(view: View, rng: Random) -> tuple[list[int], dict[int, int]]:
    """Ranks in the rival's hand, and in the slots where a card went face down in the last round."""
    held: list[int] = [_UNKNOWN] * view.rules.hand_size
    laid: dict[int, int] = {}
    for event in view.history:
        if event.seat == view.starter and event.kind is not Kind.DONE:
            laid = {}
        if event.seat != view.seat:
            _follow_rival(event, held, laid, rng)
        elif event.kind is Kind.STEAL:
            _lose(held, _rank(event.got), rng)
        elif event.slot is not None and event.slot != FACE_UP:
            laid[event.slot] = _rank(event.gave)
    return held, laid


def _follow_rival(event: Event, held: list[int], laid: dict[int, int], rng: Random) -> None:
    if event.slot is not None and event.slot != FACE_UP:
        put_down = held.pop(rng.randrange(len(held)))
        held.append(laid.get(event.slot, _UNKNOWN))
        laid[event.slot] = put_down
        return
    if event.gave:
        _lose(held, event.gave.rank, rng)
    if event.kind in (Kind.DRAW, Kind.STEAL, Kind.REPLACE):
        held.append(_rank(event.got))
    if event.kind is Kind.REFILL:
        held += [_UNKNOWN] * 2


def _lose(held: list[int], rank: int, rng: Random) -> None:
    """If the card can be none of those guessed, an earlier guess was wrong."""
    held.remove(rank if rank in held else _UNKNOWN if _UNKNOWN in held else rng.choice(held))


def _dealt(ranks: list[int], free: list[Card], rng: Random) -> list[int]:
    """A card for each rank while there is one left, and then any card."""
    rng.shuffle(free)
    known = []
    for rank in ranks:
        known.append(next((card for card in free if card.rank == rank), None))
        if known[-1]:
            free.remove(known[-1])
    rng.shuffle(free)  # taking the first of a rank has pushed that rank to the back
    return [1 << (card or free.pop()).index for card in known]


def _rank(card: Card | None) -> int:
    return card.rank if card else _UNKNOWN
