"""What the browser is told of a deal. It is all made from the reader's View; they sit in seat 0."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from cinco.core.checks import brief
from cinco.core.documents import Json
from cinco.game.actions import Action, Kind
from cinco.game.cards import DECK, Card
from cinco.game.moves import Cards
from cinco.game.rules import Mode, Outcome
from cinco.game.view import Event, View
from cinco.ui.board.showing_extras import shown_extras

READER, RIVAL = 0, 1


def card_name(card: Card | None) -> str | None:
    """As the pictures name it; None for a card unseen."""
    return f"{card.rank}-{card.suit}" if card else None


_CARDS = {card_name(card): card for card in DECK}


def card_named(name: Any) -> Card:
    if not isinstance(name, str) or name not in _CARDS:
        raise ValueError(f"{brief(name)} is not a card.")
    return _CARDS[name]


def card_names(cards: Iterable[Card | None]) -> list[str | None]:
    return list(map(card_name, cards))


def read_action(message: Json) -> Action:
    kind, slot, extra = message.get("kind", ""), message.get("slot"), message.get("extra")
    card, take = (name and card_named(name) for name in (message.get("card"), message.get("take")))
    return Action(kind, card, slot, extra=extra, take=take)


def shown_action(action: Action) -> Json:
    shown = {"kind": str(action.kind), "card": card_name(action.card), "slot": action.slot}
    more = {"extra": action.extra, "take": card_name(action.take)}
    return shown | {name: part for name, part in more.items() if part}


def shown_position(view: View, hand: Sequence[Card], rival: Sequence[Card] = ()) -> Json:
    """As position.js draws it. `hand` gives the order; `rival`, those of his that lie open."""
    position = {
        "hand": card_names(hand),
        "rival": card_names(rival) + [None] * (view.rival_cards - len(rival)),
        "centre": card_names(view.centre),
        "discards": card_names(view.discards),
        "deck": view.deck_size,
        "last": [kind and str(kind) for kind in view.last_actions],
        "empties": list(view.empties),
    }
    if view.rules.mode is Mode.TRADITIONAL:
        return position
    return position | {
        "extras": shown_extras(view),
        "guards": list(view.guards),
        "choosing": view.choosing,
        "offer": card_names(view.offer),
    }


def shown_opening(view: View) -> Json:
    cuts = [card_names(cut) for cut in view.cuts]
    opening = {"starter": view.starter, "cuts": cuts, "redeals": list(view.redeals)}
    if view.rules.mode is not Mode.STANDARD:
        return opening
    return opening | {"dealt": [extra["name"] for extra in shown_extras(view)[READER]]}


def shown_outcome(outcome: Outcome, hands: tuple[Cards, Cards]) -> Json:
    sums = [sum(card.rank for card in hand) for hand in hands]
    return {**shown_result(outcome), "sums": sums}


def shown_result(outcome: Outcome) -> Json:
    return {"ending": str(outcome.ending), "points": list(outcome.points)}


def shown_moves(view: View, first: int = 0) -> list[Json]:
    """The history from its `first` move on; a negative one counts from the end."""
    history = view.history
    rounds = _rounds([event.seat for event in history], view.starter)
    return list(map(shown_move, history[first:], rounds[first:]))


def round_shown(view: View, to_move: int | None) -> int:
    """The round whose centre lies on the table."""
    seats = [event.seat for event in view.history]
    return _rounds(seats if to_move is None else [*seats, to_move], view.starter)[-1]


def _rounds(seats: list[int], starter: int) -> list[int]:
    """Each move's round. Moves are not turns: under `at_once` a seat may make two in a row."""
    rounds = [0]
    for earlier, seat in pairwise(seats):
        rounds.append(rounds[-1] + (seat == starter != earlier))
    return rounds


def shown_move(event: Event, round_: int = 0) -> Json:
    move = {
        "seat": event.seat,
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


_CARDS_GOT = {Kind.DRAW: 1, Kind.STEAL: 1, Kind.REPLACE: 1, Kind.REFILL: 2}
