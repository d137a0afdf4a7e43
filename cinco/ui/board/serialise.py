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

_CARDS_GOT = {Kind.DRAW: 1, Kind.STEAL: 1, Kind.REPLACE: 1, Kind.REFILL: 2}


def own_first(by_seat: Sequence[Item], reader: int) -> list[Item]:
    return [by_seat[reader], by_seat[1 - reader]]


def side_of(seat: int | None, reader: int) -> int | None:
    """0 for the reader and 1 for the rival."""
    return None if seat is None else int(seat != reader)


def card_name(card: Card | None) -> str | None:
    """As the pictures name it; None for a card unseen."""
    return f"{card.rank}-{card.suit}" if card else None


def card_names(cards: Iterable[Card | None]) -> list[str | None]:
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
    return Action(**dict(_Move.read(body)))


def serialise_action(action: Action) -> Json:
    shown = {"kind": str(action.kind), "card": card_name(action.card), "slot": action.slot}
    more = {"extra": action.extra, "take": card_name(action.take)}
    return shown | {name: part for name, part in more.items() if part}


def serialise_position(view: View, hand: Sequence[Card], rival: Sequence[Card] = ()) -> Json:
    """As position.js draws it. `hand` gives the order; `rival`, those of his that lie open."""
    position = {
        "hand": card_names(hand),
        "rival": card_names(rival) + [None] * (view.rival_cards - len(rival)),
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
    return {"house": dict(rules.house_changes)} if rules.house_changes else {}


def serialise_opening(view: View) -> Json:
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
    if deal.outcome is None:
        return None
    sums = [sum(card.rank for card in hand) for hand in own_first(deal.hands, reader)]
    empties = deal.rules.forfeit_empties
    return {**serialise_result(deal.outcome, reader), "sums": sums, "empties": empties}


def serialise_result(outcome: Outcome, reader: int) -> Json:
    return {"ending": str(outcome.ending), "points": own_first(outcome.points, reader)}


def serialise_moves(view: View, first: int = 0) -> list[Json]:
    """The history from its `first` move on; a negative one counts from the end."""
    history = view.history
    rounds = _rounds([event.seat for event in history], view.starter)
    moves = zip(history[first:], rounds[first:], strict=False)
    return [serialise_move(event, view.seat, round_) for event, round_ in moves]


def current_round(view: View, to_move: int | None) -> int:
    """The round whose centre lies on the table."""
    seats = [event.seat for event in view.history]
    return _rounds(seats if to_move is None else [*seats, to_move], view.starter)[-1]


def _rounds(seats: list[int], starter: int) -> list[int]:
    """Each move's round. Moves are not turns: under `at_once` a seat may make two in a row."""
    rounds = [0]
    for earlier, seat in pairwise(seats):
        rounds.append(rounds[-1] + (seat == starter != earlier))
    return rounds


def serialise_move(event: Event, reader: int, round_: int = 0) -> Json:
    move = {
        "seat": side_of(event.seat, reader),
        "kind": str(event.kind),
        "slot": event.slot,
        "gave": card_name(event.gave),
        "got": card_names((event.got, event.got_too)[: _CARDS_GOT.get(event.kind, 0)]),
        "face_up": card_name(event.face_up),
        "round": round_,
    }
    if not (event.extra or event.idle):
        return move
    return move | {
        "extra": event.extra,
        "idle": event.idle,
        "got": card_names(filter(None, [event.got])),
        "saw": card_names(event.saw),
        "swapped": event.swapped and list(map(card_names, event.swapped)),
    }


def serialise_extras(view: View, rivals: tuple[str | None, ...] | None = None) -> list[list[Json]]:
    """`rivals` are those that he has not played, once they are open."""
    held = view.extras, view.rival_extras if rivals is None else rivals
    return [
        [
            {"name": name, "played": name in played}
            for name in sorted((*unplayed, *played), key=_place)
            if name != GUEST
        ]
        for unplayed, played in zip(held, own_first(view.played_extras, view.seat), strict=True)
    ]


def usable_extras(view: View) -> list[str]:
    return [action.extra for action in view.legal_actions if action.extra]


def peeked_cards(view: View) -> list[Card]:
    """The rival's cards that the seat has looked at in its last turn, and has not taken since."""
    turn = takewhile(lambda event: event.seat == view.seat, reversed(view.history))
    peeks = (e for e in turn if e.extra and EXTRA_NAMED[e.extra].effect == "peek_hand")
    return [card for event in peeks for card in event.saw if card not in view.hand]


def _place(name: str | None) -> int:
    """The quick one first, so that a hidden card turns up where it lay."""
    return 1 if name is None else 0 if EXTRA_NAMED[name].quick else 2
