"""Cards, moves and openings as JSON values, for records and saves."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from cinco.core.checks import brief
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import Schema, between
from cinco.engine.config import HOUSE_RULES
from cinco.game.actions import Action
from cinco.game.cards import DECK, Card
from cinco.game.moves import Cards, Move, Opening
from cinco.game.rules import CallRule, Mode, Rules
from cinco.game.summary import HouseRules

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
    raise InputError("{value} is not a card. Write one as '5 de oros'.", value=brief(name))


_Card = Annotated[Card, PlainValidator(read_card)]
_Seat = Annotated[int, between(0, 1)]
_PAIR = Field(min_length=2, max_length=2)
_Hand = Annotated[list[_Card], Field(max_length=max(HOUSE_RULES["hand_size"].choices))]


class _Move(Schema):
    seat: _Seat
    action: str
    card: _Card | None = None
    slot: int | None = None
    extra: str | None = None
    take: _Card | None = None
    drew: list[_Card] = Field([], max_length=3)
    centre: list[_Card] = Field([], max_length=3)


class _Returned(Schema):
    seat: _Seat
    hand: _Hand


class _Opening(Schema):
    cuts: list[Annotated[list[_Card], _PAIR]] = Field(min_length=1, max_length=_MAX_CUTS)
    hands: Annotated[list[_Hand], _PAIR]
    centre: list[_Card] = Field(min_length=3, max_length=3)
    returned: list[_Returned] = Field([], max_length=_MAX_CUTS)
    extras: Annotated[list[Annotated[list[str], Field(max_length=2)]], _PAIR] = Field([[], []])


class _Rules(HouseRules):
    call: str = CallRule.OWN_TURN
    mode: str = Mode.TRADITIONAL
    characters: Annotated[list[str], _PAIR] | None = None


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
    move = _Move.read(value)
    action = Action(move.action, move.card, move.slot, extra=move.extra, take=move.take)
    return Move(move.seat, action, tuple(move.drew), tuple(move.centre))


def written_opening(opening: Opening) -> Json:
    return {
        "cuts": [_names(cut) for cut in opening.cuts],
        "returned": [{"seat": seat, "hand": _names(hand)} for seat, hand in opening.returned],
        "hands": [_names(hand) for hand in opening.hands],
        "centre": _names(opening.centre),
        **({"extras": list(map(list, opening.extras))} if any(opening.extras) else {}),
    }


def read_opening(value: Any) -> Opening:
    opening = _Opening.read(value)
    return Opening(
        tuple((first, second) for first, second in opening.cuts),
        tuple((returned.seat, tuple(returned.hand)) for returned in opening.returned),
        (tuple(opening.hands[0]), tuple(opening.hands[1])),
        tuple(opening.centre),
        (tuple(opening.extras[0]), tuple(opening.extras[1])),
    )


def written_rules(rules: Rules) -> Json:
    """Without what is as usual."""
    mode = {} if rules.mode is Mode.TRADITIONAL else {"mode": str(rules.mode)}
    characters = {"characters": list(rules.characters)} if rules.characters else {}
    return {"call": str(rules.call), **mode, **characters, **rules.house_changes}


def read_rules(value: Any) -> Rules:
    return Rules(**dict(_Rules.read(value)))


def read_details(value: Any) -> Json:
    """A few short labels, such as the rival's level."""
    if not isinstance(value, Mapping) or len(value) > MAX_DETAILS:
        raise InputError(
            "The details must be up to {most} labels, not {value}.",
            most=MAX_DETAILS,
            value=brief(value),
        )
    for name, label in value.items():
        if not (isinstance(name, str) and _short(name) and _short(label)):
            raise InputError(
                "The detail {name} must be a whole number, true, false "
                "or up to {most} characters of text.",
                name=brief(name),
                most=MAX_DETAIL_LENGTH,
            )
    return dict(value)


def _short(label: Any) -> bool:
    if isinstance(label, str):
        return len(label) <= MAX_DETAIL_LENGTH
    return label is None or (isinstance(label, int) and label.bit_length() <= 64)


def _names(cards: Cards) -> list[str]:
    return list(map(str, cards))
