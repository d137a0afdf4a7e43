"""What the browser is told of a deal. It is all made from the reader's View; they sit in seat 0."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from cinco.core.checks import brief
from cinco.core.documents import Json
from cinco.game.actions import Action, Kind
from cinco.game.cards import DECK, Card
from cinco.game.moves import Cards
from cinco.game.rules import Outcome
from cinco.game.view import Event, View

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
    card = message.get("card")
    return Action(message.get("kind", ""), card and card_named(card), message.get("slot"))


def shown_action(action: Action) -> Json:
    return {"kind": str(action.kind), "card": card_name(action.card), "slot": action.slot}


def shown_position(view: View, hand: Sequence[Card], rival: Cards | None = None) -> Json:
    """As position.js draws it. `hand` gives the order; `rival` is his hand, once it is open."""
    return {
        "hand": card_names(hand),
        "rival": [None] * view.rival_cards if rival is None else card_names(rival),
        "centre": [None, card_name(view.face_up), None],
        "discards": card_names(view.discards),
        "deck": view.deck_size,
        "last": [kind and str(kind) for kind in view.last_actions],
        "empties": list(view.empties),
    }


def shown_opening(view: View) -> Json:
    cuts = [card_names(cut) for cut in view.cuts]
    return {"starter": view.starter, "cuts": cuts, "redeals": list(view.redeals)}


def shown_outcome(outcome: Outcome, hands: tuple[Cards, Cards]) -> Json:
    sums = [sum(card.rank for card in hand) for hand in hands]
    return {**shown_result(outcome), "sums": sums}


def shown_result(outcome: Outcome) -> Json:
    return {"ending": str(outcome.ending), "points": list(outcome.points)}


def shown_moves(view: View, first: int = 0) -> list[Json]:
    """The history from its `first` move on; a negative one counts from the end."""
    history = view.history
    rounds = _rounds([event.seat for event in history], view.starter)
    return list(map(_shown_move, history[first:], rounds[first:]))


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


def _shown_move(event: Event, round_: int) -> Json:
    return {
        "seat": event.seat,
        "kind": str(event.kind),
        "slot": event.slot,
        "gave": card_name(event.gave),
        "got": card_names((event.got, event.got_too)[: _CARDS_GOT.get(event.kind, 0)]),
        "face_up": card_name(event.face_up),
        "round": round_,
    }


_CARDS_GOT = {Kind.DRAW: 1, Kind.STEAL: 1, Kind.REPLACE: 1, Kind.REFILL: 2}
