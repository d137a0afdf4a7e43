"""A session is a match and a seat at it: the seat's moves, its notes, and what it is shown."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from pydantic import Field

from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.game.actions import Action, Kind
from cinco.game.cards import DECK, Card
from cinco.game.match import Finish, Match, Phase
from cinco.game.rules import Mode
from cinco.game.view import View
from cinco.store import seat_key
from cinco.ui.board.menu import MAX_NOTES, rival_among
from cinco.ui.board.serialise import (
    NamedCard,
    card_name,
    card_names,
    current_round,
    own_first,
    peeked_cards,
    serialise_moves,
    serialise_opening,
    serialise_outcome,
    serialise_position,
    serialise_result,
    side_of,
    usable_extras,
)
from cinco.ui.page import Body

_RECENT = 4  # moves: enough to act out a rival's turn, and one that another tab made
_RECENT_WITH_EXTRAS = 12  # a turn may then have five


class Kept(Protocol):
    """A match and what is kept beside it: the store's `Saved`, or an `Unsaved`."""

    id: str
    shared: dict[str, Any]

    @property
    def game(self) -> Any: ...
    def get(self, key: str, default: Any = None) -> Any: ...
    def set(self, key: str, value: Any) -> None: ...


@dataclass
class Unsaved:
    """A lesson's or a notebook's match."""

    game: Match
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    shared: dict[str, Any] = field(default_factory=dict)

    def get(self, key: str, default: Any = None) -> Any:
        return self.shared.get(f"value.{key}", default)

    def set(self, key: str, value: Any) -> None:
        self.shared[f"value.{key}"] = value


class _Order(Body):
    cards: list[NamedCard] = Field(max_length=len(DECK))


@dataclass
class Session:
    """`rival` picks the other seat's moves. It is None for a person, who has their own Session.

    Without `scored`, the match is a single deal.
    """

    kept: Kept
    seat: int
    mode: str
    rival: Callable[[View], Action] | None
    guided: bool = False
    scored: bool = True
    coached: bool = False

    @property
    def match(self) -> Match:
        match: Match = self.kept.game
        return match

    @property
    def view(self) -> View:
        return self.match.view(self.seat)

    @property
    def step(self) -> int:
        """Grows with every change to the match."""
        return len(self.match.journal)

    @property
    def on_turn(self) -> bool:
        return self.match.to_move == self.seat

    @property
    def deciding(self) -> bool:
        return self.on_turn and self.match.legal_actions != (Action(Kind.DONE),)

    @property
    def cache(self) -> dict[str, Any]:
        """Shared by this seat's tabs, and never stored."""
        cache: dict[str, Any] = self.kept.shared.setdefault(seat_key("cache", self.seat), {})
        return cache

    def get(self, name: str, default: Any = None) -> Any:
        return self.kept.get(seat_key(name, self.seat), default)

    def set(self, name: str, value: Any) -> None:
        self.kept.set(seat_key(name, self.seat), value)

    def begin_deal(self) -> None:
        self.set("order", [])
        dealt = serialise_position(self.view, self.hand) | {"round": 0}
        self.cache["dealt"] = self.match.deal_number, dealt
        self.let_rival_play()

    def play(self, action: Action) -> None:
        if not self.deciding:
            raise InputError("It is not your turn to act.")
        before = self.hand
        self.match.act(action)
        got = self.view.history[-1].got if action.kind in (Kind.REPLACE, Kind.CHOOSE) else None
        self._keep_order([got if got and card == action.card else card for card in before])
        self._keep_order(self.hand)  # without what has left it, and with what has come

    def done(self) -> None:
        """«Listo». If a notebook's rival failed to move, it asks him again."""
        if self.match.to_move != 1 - self.seat:
            self.match.done()
        elif self.rival is None:
            raise InputError("It is not your turn to act.")
        self.let_rival_play()

    def next_deal(self) -> None:
        if not self.scored:
            raise InputError("This is a single deal.")
        self.match.next_deal()
        self.begin_deal()
        if self.rival is None:
            replace(self, seat=1 - self.seat).begin_deal()

    def let_rival_play(self) -> None:
        other = 1 - self.seat
        while self.rival and self.match.to_move == other:
            self.match.play(self.rival(self.match.view(other)))

    @property
    def hand(self) -> list[Card]:
        """In the reader's order, with new cards last."""
        places = {name: place for place, name in enumerate(self.get("order", []))}
        return sorted(self.view.hand, key=lambda card: places.get(card_name(card), 99))

    def reorder(self, body: Json) -> None:
        self._keep_order(_Order.read(body).cards)

    def _keep_order(self, cards: list[Card]) -> None:
        self.set("order", card_names(cards))

    def write_notes(self, text: str) -> None:
        if len(text) > MAX_NOTES:
            raise InputError("The notes may have {most} characters at most.", most=MAX_NOTES)
        self.set("notes", text)

    def archive(self, number: int, first: int) -> Json:
        """A deal's moves from the `first` on, as the reader saw them at the time."""
        match = self.match
        number = whole_number("The deal", number, 0, match.deal_number)
        deal = match.deal if number == match.deal_number else match.open_deals[number]
        view = deal.view(self.seat)
        return {
            **serialise_opening(view),
            "from": first,
            "moves": serialise_moves(view, first),
            "outcome": serialise_outcome(deal, self.seat),
        }

    def state(self) -> Json:
        match, view, hands = self.match, self.view, self.match.open_hands
        plain = match.rules.mode is Mode.TRADITIONAL
        rivals = hands[1 - self.seat] if hands else self._open_cards(view)
        position = serialise_position(view, self.hand, rivals)
        legal = match.legal_actions if self.deciding else ()
        return {
            **serialise_opening(view),
            "id": self.kept.id,
            "step": self.step,
            "mode": self.mode,
            "rival": rival_among(match.rules.characters, self.seat),
            "guided": self.guided,
            "coached": self.coached,
            "phase": self._phase(),
            "legal": list(dict.fromkeys(str(action.kind) for action in legal)),
            "usable": usable_extras(view) if legal and not plain else [],
            "position": position | {"round": current_round(view, match.to_move)},
            "first": self._first(view),
            "moves": len(view.history),
            "recent": serialise_moves(view, -_RECENT if plain else -_RECENT_WITH_EXTRAS),
            "outcome": serialise_outcome(match.deal, self.seat),
            "notes": self.get("notes", ""),
            **self._standing(),
        }

    def _open_cards(self, view: View) -> Sequence[Card]:
        """Those of the rival's that lie face up during the deal."""
        return peeked_cards(view) if view.rules.has_extras and self.on_turn else ()

    def _first(self, view: View) -> Json | None:
        """The position as dealt, until the reader moves: the page acts out the cut from it."""
        number, position = self.cache.get("dealt", (None, None))
        unmoved = all(event.seat != self.seat for event in view.history)
        return position if unmoved and number == self.match.deal_number else None

    def _phase(self) -> str:
        if self.match.phase in (Phase.DEAL_OVER, Phase.OVER):
            return "over"
        if self.rival is None and not self.on_turn:
            return "waiting"
        return "turn" if self.deciding else "acted"

    def _standing(self) -> Json:
        match = self.match
        return {
            "deal": match.deal_number,
            "target": match.target,
            "score": own_first(match.score, self.seat) if self.scored else None,
            "results": [serialise_result(each, self.seat) for each in match.outcomes],
            "winner": side_of(match.winner, self.seat),
            "timed_out": match.finish is Finish.TIME,
            "resigned": match.finish is Finish.RESIGNATION,
        }
