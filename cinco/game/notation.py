"""Cards, moves and openings as JSON values, for records and saves."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from cinco.core.checks import brief, whole_number
from cinco.core.documents import Json, fields, items
from cinco.engine.config import HAND_SIZE
from cinco.game.actions import Action
from cinco.game.cards import DECK, Card
from cinco.game.moves import Cards, Move, Opening
from cinco.game.rules import Mode, Rules

MAX_DETAILS, MAX_DETAIL_LENGTH = 32, 200
_MAX_CUTS = 256
_BY_NAME = {str(card): card for card in DECK}
_FIGURES = {"as": 1, "sota": 10, "caballo": 11, "rey": 12}
_TYPED_CARD = re.compile(rf"([0-9]{{1,2}}|{'|'.join(_FIGURES)}) ?(?:de )?([^\W\d]+)")


def read_card(name: Any) -> Card:
    """From "5 de oros", or as people type it: "5 Oros", "Rey de copas"."""
    if isinstance(name, str):
        if name in _BY_NAME:
            return _BY_NAME[name]
        words = unicodedata.normalize("NFKC", name[:60]).lower().split()
        if typed := _TYPED_CARD.fullmatch(" ".join(words)):
            return Card(_FIGURES.get(typed[1]) or int(typed[1]), typed[2])
    raise ValueError(f"{brief(name)} is not a card. Write one as '5 de oros'.")


def written_move(move: Move) -> Json:
    action = move.action
    parts = {
        "seat": move.seat,
        "action": str(action.kind),
        "card": action.card and str(action.card),
        "slot": action.slot,
        "extra": action.extra,
        "take": action.take and str(action.take),
        "drew": _names(move.drew) or None,
        "centre": _names(move.centre) or None,
    }
    return {name: part for name, part in parts.items() if part is not None}


def read_move(value: Any) -> Move:
    optional = ("card", "slot", "extra", "take", "drew", "centre")
    move = fields("A move", value, ("seat", "action"), optional)
    card, take = (None if move.get(n) is None else read_card(move[n]) for n in ("card", "take"))
    return Move(
        _seat(move["seat"]),
        Action(move["action"], card, move.get("slot"), extra=move.get("extra"), take=take),
        _cards("'drew'", move.get("drew", []), 0, 3),
        _cards("'centre'", move.get("centre", []), 0, 3),
    )


def written_opening(opening: Opening) -> Json:
    return {
        "cuts": [_names(cut) for cut in opening.cuts],
        "returned": [{"seat": seat, "hand": _names(hand)} for seat, hand in opening.returned],
        "hands": [_names(hand) for hand in opening.hands],
        "centre": _names(opening.centre),
        **({"extras": list(map(list, opening.extras))} if any(opening.extras) else {}),
    }


def read_opening(value: Any) -> Opening:
    opening = fields("The opening", value, ("cuts", "hands", "centre"), ("returned", "extras"))
    cuts = [_cards("A cut", cut, 2, 2) for cut in items("'cuts'", opening["cuts"], 1, _MAX_CUTS)]
    returned = items("'returned'", opening.get("returned", []), 0, _MAX_CUTS)
    first, second = (
        _cards("A hand", h, HAND_SIZE, HAND_SIZE) for h in items("'hands'", opening["hands"], 2, 2)
    )
    by_seat = items("'extras'", opening.get("extras", [[], []]), 2, 2)
    extras = [tuple(items("A seat's extras", names, 0, 2)) for names in by_seat]
    return Opening(
        tuple((cut[0], cut[1]) for cut in cuts),
        tuple(map(_returned_hand, returned)),
        (first, second),
        _cards("The centre", opening["centre"], 3, 3),
        (extras[0], extras[1]),
    )


def written_rules(rules: Rules) -> Json:
    """Without what the traditional mode has no need to say."""
    mode = {} if rules.mode is Mode.TRADITIONAL else {"mode": str(rules.mode)}
    characters = {"characters": list(rules.characters)} if rules.characters else {}
    return {"call": str(rules.call), **mode, **characters}


def read_rules(value: Any) -> Rules:
    return Rules(**fields("'rules'", value, (), [rule.name for rule in dataclasses.fields(Rules)]))


def read_details(value: Any) -> Json:
    """A few short labels, such as the rival's level."""
    if not isinstance(value, Mapping) or len(value) > MAX_DETAILS:
        raise ValueError(f"The details must be up to {MAX_DETAILS} labels, not {brief(value)}.")
    for name, label in value.items():
        if not (isinstance(name, str) and _short(name) and _short(label)):
            raise ValueError(
                f"The detail {brief(name)} must be a whole number, true, false "
                f"or up to {MAX_DETAIL_LENGTH} characters of text."
            )
    return dict(value)


def _short(label: Any) -> bool:
    if isinstance(label, str):
        return len(label) <= MAX_DETAIL_LENGTH
    return label is None or (isinstance(label, int) and label.bit_length() <= 64)


def _returned_hand(value: Any) -> tuple[int, Cards]:
    returned = fields("A returned hand", value, ("seat", "hand"))
    return _seat(returned["seat"]), _cards(
        "A returned hand", returned["hand"], HAND_SIZE, HAND_SIZE
    )


def _seat(value: Any) -> int:
    return whole_number("The seat", value, 0, 1)


def _cards(what: str, value: Any, fewest: int, most: int) -> Cards:
    return tuple(map(read_card, items(what, value, fewest, most)))


def _names(cards: Cards) -> list[str]:
    return list(map(str, cards))
