"""What the browser is told of a deal. It is all made from the reader's View.

To the browser the reader is always seat 0 and the rival seat 1, whichever seats they really have.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import Annotated, Any, TypeVar

from pydantic import PlainValidator

from cinco.core.checks import brief
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.engine.modes.catalogue import EXTRA_NAMED, GUEST
from cinco.game.actions import Action, Kind
from cinco.game.cards import DECK, Card
from cinco.game.deal import Deal
from cinco.game.rules import Mode, Outcome, Rules
from cinco.game.view import Event, View
from cinco.ui.page import Body

Item = TypeVar("Item")

# How many cards each kind of move brings to the hand.
_CARDS_GOT = {Kind.DRAW: 1, Kind.STEAL: 1, Kind.REPLACE: 1, Kind.REFILL: 2}


def own_first(by_seat: Sequence[Item], reader: int) -> list[Item]:
    """Return a pair that is indexed by seat as the reader's item and then the rival's."""
    return [by_seat[reader], by_seat[1 - reader]]


def side_of(seat: int | None, reader: int) -> int | None:
    """Return 0 if `seat` is the reader's, 1 if it is the rival's, and None for None."""
    return None if seat is None else int(seat != reader)


def card_name(card: Card | None) -> str | None:
    """Return the name of a card's picture, such as "5-oros", or None for an unseen card."""
    return f"{card.rank}-{card.suit}" if card else None


def card_names(cards: Iterable[Card | None]) -> list[str | None]:
    """Return the name of each card's picture, with None for each unseen card."""
    return list(map(card_name, cards))


_CARDS = {card_name(card): card for card in DECK}


def _card_named(name: Any) -> Card:
    if not isinstance(name, str) or name not in _CARDS:
        raise InputError("{value} is not a card.", value=brief(name))
    return _CARDS[name]


NamedCard = Annotated[Card, PlainValidator(_card_named)]


class _Move(Body):
    kind: str
    card: NamedCard | None = None
    slot: int | None = None
    extra: str | None = None
    take: NamedCard | None = None


def read_action(body: Json) -> Action:
    """Return the action that a message describes, or raise a ValueError. It may be illegal."""
    move = _Move.read(body)
    return Action(**dict(move))


def serialise_action(action: Action) -> Json:
    """Return an action in the form that `read_action` reads."""
    shown = {"kind": str(action.kind), "card": card_name(action.card), "slot": action.slot}
    more = {"extra": action.extra, "take": card_name(action.take)}
    return shown | {name: part for name, part in more.items() if part}


def serialise_position(view: View, hand: Sequence[Card], rival: Sequence[Card] = ()) -> Json:
    """Return the cards on the board, as position.js draws them.

    `hand` is the reader's, in the order to show. `rival` holds those of his cards that lie open,
    and the rest of them are None.
    """
    hidden_count = view.rival_cards - len(rival)
    position = {
        "hand": card_names(hand),
        "rival": card_names(rival) + [None] * hidden_count,
        "centre": card_names(view.centre),
        "discards": card_names(view.discards),
        "deck": view.deck_size,
        "last": [kind and str(kind) for kind in own_first(view.last_actions, view.seat)],
        "empties": own_first(view.empties, view.seat),
    }
    if view.rules.mode is Mode.TRADITIONAL:
        return position | serialise_house(view.rules)
    return position | {
        "extras": serialise_extras(view),
        "guards": own_first(view.guards, view.seat),
        "choosing": view.choosing,
        "offer": card_names(view.offer),
    }


def serialise_house(rules: Rules) -> Json:
    """Return the changed house rules under the key `house`, or nothing if there are none."""
    return {"house": dict(rules.house_changes)} if rules.house_changes else {}


def serialise_opening(view: View) -> Json:
    """Return how the deal began: its starter, cuts and redeals, and in Estándar the own extras."""
    opening = {
        "starter": side_of(view.starter, view.seat),
        "cuts": [card_names(own_first(cut, view.seat)) for cut in view.cuts],
        "redeals": [side_of(seat, view.seat) for seat in view.redeals],
    }
    if view.rules.mode is not Mode.STANDARD:
        return opening
    own, _ = serialise_extras(view)
    return opening | {"dealt": [extra["name"] for extra in own]}


def serialise_outcome(deal: Deal, reader: int) -> Json | None:
    """Return how a deal ended, with the sums of both hands, or None if it is not over."""
    if deal.outcome is None:
        return None
    sums = [sum(card.rank for card in hand) for hand in own_first(deal.hands, reader)]
    empties = deal.rules.forfeit_empties
    return {**serialise_result(deal.outcome, reader), "sums": sums, "empties": empties}


def serialise_result(outcome: Outcome, reader: int) -> Json:
    """Return a deal's ending and its points, the reader's first."""
    return {"ending": str(outcome.ending), "points": own_first(outcome.points, reader)}


def serialise_moves(view: View, first: int = 0) -> list[Json]:
    """Return the deal's moves from index `first` on. A negative index counts from the end."""
    history = view.history
    rounds = _rounds([event.seat for event in history], view.starter)
    moves = zip(history[first:], rounds[first:], strict=False)
    return [serialise_move(event, view.seat, round_) for event, round_ in moves]


def current_round(view: View, to_move: int | None) -> int:
    """Return the round, counted from 0, whose centre lies on the board.

    `to_move` is the seat on turn, or None once the deal is over.
    """
    seats = [event.seat for event in view.history]
    if to_move is not None:
        seats.append(to_move)
    return _rounds(seats, view.starter)[-1]


def _rounds(seats: list[int], starter: int) -> list[int]:
    """Return the round of each move, given the seat that made it.

    Moves are not turns: under `at_once` a seat may make two in a row.
    """
    rounds = [0]
    for earlier, seat in pairwise(seats):
        opens_a_round = seat == starter and earlier != starter
        rounds.append(rounds[-1] + 1 if opens_a_round else rounds[-1])
    return rounds


def serialise_move(event: Event, reader: int, round_: int = 0) -> Json:
    """Return one event of a view's history, made in round `round_`, as the browser acts it out."""
    got_count = _CARDS_GOT.get(event.kind, 0)
    got = (event.got, event.got_too)[:got_count]
    move = {
        "seat": side_of(event.seat, reader),
        "kind": str(event.kind),
        "slot": event.slot,
        "gave": card_name(event.gave),
        "got": card_names(got),
        "face_up": card_name(event.face_up),
        "round": round_,
    }
    if not (event.extra or event.idle):
        return move
    return move | {
        "extra": event.extra,
        "idle": event.idle,
        "got": [card_name(event.got)] if event.got else [],
        "saw": card_names(event.saw),
        "swapped": event.swapped and list(map(card_names, event.swapped)),
    }


def serialise_extras(view: View, rivals: tuple[str | None, ...] | None = None) -> list[list[Json]]:
    """Return the reader's extras and then the rival's, each with whether it has been played.

    A hidden one has None for a name. `rivals` gives his unplayed ones, where those are open.
    """
    if rivals is None:
        rivals = view.rival_extras
    own_played, rival_played = own_first(view.played_extras, view.seat)
    return [_extras_of_side(view.extras, own_played), _extras_of_side(rivals, rival_played)]


def _extras_of_side(unplayed: Sequence[str | None], played: Sequence[str]) -> list[Json]:
    names = sorted((*unplayed, *played), key=_place)
    return [{"name": name, "played": name in played} for name in names if name != GUEST]


def usable_extras(view: View) -> list[str]:
    """Return the name of the extra of each legal action that has one."""
    return [action.extra for action in view.legal_actions if action.extra]


def peeked_cards(view: View) -> list[Card]:
    """Return the rival's cards that the seat has peeked at since he last moved, and not taken."""
    last_turn = takewhile(lambda event: event.seat == view.seat, reversed(view.history))
    seen: list[Card] = []
    for event in last_turn:
        if event.extra and EXTRA_NAMED[event.extra].effect == "peek_hand":
            seen.extend(event.saw)
    return [card for card in seen if card not in view.hand]


def _place(name: str | None) -> int:
    """Return an extra's sort key: quick ones, then hidden ones, then the rest.

    That way a hidden card turns up where it lay.
    """
    if name is None:
        return 1
    return 0 if EXTRA_NAMED[name].quick else 2
