"""Cards, moves, openings and rules as JSON values, for records and saves.

Each `write_` function has a `read_` one that undoes it. Reading checks only a value's shape, and
raises ValueError if that is wrong. Whether a move can have happened is found by replaying it.
"""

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

MAX_DETAILS = 32
MAX_DETAIL_LENGTH = 200
_MAX_DETAIL_BITS = 64
_MAX_TYPED_LENGTH = 60
_MAX_CUTS = 256
_BY_NAME = {str(card): card for card in DECK}
_FIGURES = {"as": 1, "sota": 10, "caballo": 11, "rey": 12}
# A number or a figure's name, perhaps "de", and a suit.
_TYPED_CARD = re.compile(rf"([0-9]{{1,2}}|{'|'.join(_FIGURES)}) ?(?:de )?([^\W\d]+)")


def read_card(name: Any) -> Card:
    """Return the card named as "5 de oros", or as people type it: "5 Oros", "Rey de copas"."""
    if isinstance(name, str):
        if name in _BY_NAME:
            return _BY_NAME[name]
        words = unicodedata.normalize("NFKC", name[:_MAX_TYPED_LENGTH]).lower().split()
        typed = _TYPED_CARD.fullmatch(" ".join(words))
        if typed:
            rank, suit = typed.groups()
            return Card(_FIGURES.get(rank) or int(rank), suit)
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


def write_move(move: Move) -> Json:
    """Return a move as a JSON object, without the parts that it does not have."""
    action = move.action
    parts = {
        "seat": move.seat,
        "action": str(action.kind),
        "card": str(action.card) if action.card else None,
        "slot": action.slot,
        "extra": action.extra,
        "take": str(action.take) if action.take else None,
        "drew": _card_names(move.drew) or None,
        "centre": _card_names(move.centre) or None,
    }
    return {name: part for name, part in parts.items() if part is not None}


def read_move(value: Any) -> Move:
    """Return the Move in a JSON object, or raise ValueError if it is not shaped like one."""
    move = _Move.read(value)
    action = Action(move.action, move.card, move.slot, extra=move.extra, take=move.take)
    return Move(move.seat, action, tuple(move.drew), tuple(move.centre))


def write_opening(opening: Opening) -> Json:
    """Return an opening as a JSON object. It has "extras" only if a seat holds any."""
    written: Json = {
        "cuts": [_card_names(cut) for cut in opening.cuts],
        "returned": [{"seat": seat, "hand": _card_names(hand)} for seat, hand in opening.returned],
        "hands": [_card_names(hand) for hand in opening.hands],
        "centre": _card_names(opening.centre),
    }
    if any(opening.extras):
        written["extras"] = [list(names) for names in opening.extras]
    return written


def read_opening(value: Any) -> Opening:
    """Return the Opening in a JSON object, or raise ValueError if it is not shaped like one."""
    opening = _Opening.read(value)
    return Opening(
        cuts=tuple((first, second) for first, second in opening.cuts),
        returned=tuple((returned.seat, tuple(returned.hand)) for returned in opening.returned),
        hands=(tuple(opening.hands[0]), tuple(opening.hands[1])),
        centre=tuple(opening.centre),
        extras=(tuple(opening.extras[0]), tuple(opening.extras[1])),
    )


def write_rules(rules: Rules) -> Json:
    """Return rules as a JSON object: the call rule, and whatever else is not the default."""
    written: Json = {"call": str(rules.call)}
    if rules.mode is not Mode.TRADITIONAL:
        written["mode"] = str(rules.mode)
    if rules.characters:
        written["characters"] = list(rules.characters)
    return written | rules.house_changes


def read_rules(value: Any) -> Rules:
    """Return the Rules in a JSON object, with the default for each that it leaves out."""
    return Rules(**dict(_Rules.read(value)))


def read_details(value: Any) -> Json:
    """Return a copy of a match's labels, such as the rival's level.

    It raises InputError unless they are few, and each is a short text, a number, a truth or None.
    """
    if not isinstance(value, Mapping) or len(value) > MAX_DETAILS:
        raise InputError(
            "The details must be up to {most} labels, not {value}.",
            most=MAX_DETAILS,
            value=brief(value),
        )
    for name, label in value.items():
        if not (isinstance(name, str) and _is_short(name) and _is_short(label)):
            raise InputError(
                "The detail {name} must be a whole number, true, false "
                "or up to {most} characters of text.",
                name=brief(name),
                most=MAX_DETAIL_LENGTH,
            )
    return dict(value)


def _is_short(label: Any) -> bool:
    """Return whether a value is None, a short text, or a whole number of up to 64 bits."""
    if isinstance(label, str):
        return len(label) <= MAX_DETAIL_LENGTH
    if isinstance(label, int):
        return label.bit_length() <= _MAX_DETAIL_BITS
    return label is None


def _card_names(cards: Cards) -> list[str]:
    return [str(card) for card in cards]
