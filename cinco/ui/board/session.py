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

_ONLY_DONE = (Action(Kind.DONE),)
_RECENT = 4  # moves: enough to act out a rival's turn, and one that another tab made
_RECENT_WITH_EXTRAS = 12  # a turn may then have five


class Kept(Protocol):
    """A match and what is kept beside it: the store's `Saved`, or an `Unsaved`."""

    id: str
    shared: dict[str, Any]  # in memory only, for all the tabs at the match

    @property
    def game(self) -> Any:
        """Return the match that is being kept."""

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value kept beside the match under `key`, or `default`."""

    def set(self, key: str, value: Any) -> None:
        """Keep a value beside the match under `key`."""


@dataclass
class Unsaved:
    """A match that lives only in memory: a lesson's, a play-out's or a notebook's."""

    game: Match
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    shared: dict[str, Any] = field(default_factory=dict)

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value kept beside the match under `key`, or `default`."""
        return self.shared.get(f"value.{key}", default)

    def set(self, key: str, value: Any) -> None:
        """Keep a value beside the match under `key`."""
        self.shared[f"value.{key}"] = value


class _Order(Body):
    cards: list[NamedCard] = Field(max_length=len(DECK))


@dataclass
class Session:
    """One seat's side of a match. Whoever sits there is called the reader.

    Attributes:
        kept: The match, and what is kept beside it.
        seat: The reader's seat, 0 or 1.
        mode: The mode as the browser knows it, such as "tutorial", "lesson" or "notebook".
        rival: Picks the other seat's moves. It is None for a person, who has their own Session.
        guided: Whether the reader is shown hints.
        scored: Whether this is a game to a target, and not a single deal.
        coached: Whether the reader may ask the coach about a move before making it.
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
        """Return the match that is being played."""
        match: Match = self.kept.game
        return match

    @property
    def view(self) -> View:
        """Return what the reader sees of the current deal."""
        return self.match.view(self.seat)

    @property
    def step(self) -> int:
        """Return a number that grows with every change to the match."""
        return len(self.match.journal)

    @property
    def on_turn(self) -> bool:
        """Return whether it is the reader's turn, even if only «Listo» is left of it."""
        return self.match.to_move == self.seat

    @property
    def deciding(self) -> bool:
        """Return whether the reader is on turn and has more to do than to say «Listo»."""
        return self.on_turn and self.match.legal_actions != _ONLY_DONE

    @property
    def cache(self) -> dict[str, Any]:
        """Return a dictionary that this seat's tabs share, and that is never stored."""
        cache: dict[str, Any] = self.kept.shared.setdefault(seat_key("cache", self.seat), {})
        return cache

    def get(self, name: str, default: Any = None) -> Any:
        """Return this seat's value of `name` from beside the match, or `default`."""
        return self.kept.get(seat_key(name, self.seat), default)

    def set(self, name: str, value: Any) -> None:
        """Keep a value for this seat beside the match."""
        self.kept.set(seat_key(name, self.seat), value)

    def begin_deal(self) -> None:
        """Remember the cards as they were dealt, and let the computer move if it starts."""
        self.set("order", [])
        dealt = serialise_position(self.view, self.hand) | {"round": 0}
        self.cache["dealt"] = self.match.deal_number, dealt
        self.let_rival_play()

    def play(self, action: Action) -> None:
        """Make the reader's move, without ending the turn. Raise a ValueError if it is illegal."""
        if not self.deciding:
            raise InputError("It is not your turn to act.")
        order = self.hand
        self.match.act(action)
        got = self.view.history[-1].got if action.kind in (Kind.REPLACE, Kind.CHOOSE) else None
        if got:  # it takes the place of the card that was given for it
            order = [got if card == action.card else card for card in order]
        self._keep_order(order)
        self._keep_order(self.hand)  # without what has left it, and with what has come

    def done(self) -> None:
        """End the reader's turn («Listo»), and let the computer move.

        If a notebook's rival failed to move and is still on turn, this asks him again.
        """
        if self.match.to_move != 1 - self.seat:
            self.match.done()
        elif self.rival is None:
            raise InputError("It is not your turn to act.")
        self.let_rival_play()

    def next_deal(self) -> None:
        """Begin the next deal, for both seats if the rival is a person."""
        if not self.scored:
            raise InputError("This is a single deal.")
        self.match.next_deal()
        self.begin_deal()
        if self.rival is None:
            replace(self, seat=1 - self.seat).begin_deal()

    def let_rival_play(self) -> None:
        """Play the computer's moves for as long as it is on turn. A person is left to move."""
        other = 1 - self.seat
        while self.rival and self.match.to_move == other:
            self.match.play(self.rival(self.match.view(other)))

    @property
    def hand(self) -> list[Card]:
        """Return the reader's cards in the order that they gave them, with new ones last."""
        places = {name: place for place, name in enumerate(self.get("order", []))}
        return sorted(self.view.hand, key=lambda card: places.get(card_name(card), len(DECK)))

    def reorder(self, body: Json) -> None:
        """Keep the order of the hand that a message gives in its `cards`."""
        self._keep_order(_Order.read(body).cards)

    def _keep_order(self, cards: list[Card]) -> None:
        self.set("order", card_names(cards))

    def write_notes(self, text: str) -> None:
        """Replace the reader's notes on this match, or raise an InputError if they are too long."""
        if len(text) > MAX_NOTES:
            raise InputError("The notes may have {most} characters at most.", most=MAX_NOTES)
        self.set("notes", text)

    def archive(self, number: int, first: int) -> Json:
        """Return deal `number` from its move `first` on, as the reader saw it at the time.

        Both are counted from 0.
        """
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
        """Return all that the browser draws of the match, and nothing hidden from the reader."""
        match = self.match
        view = self.view
        open_hands = match.open_hands
        rival_cards = open_hands[1 - self.seat] if open_hands else self._open_cards(view)
        position = serialise_position(view, self.hand, rival_cards)
        traditional = match.rules.mode is Mode.TRADITIONAL
        recent_count = _RECENT if traditional else _RECENT_WITH_EXTRAS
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
            "usable": usable_extras(view) if legal and not traditional else [],
            "position": position | {"round": current_round(view, match.to_move)},
            "first": self._position_as_dealt(view),
            "moves": len(view.history),
            "recent": serialise_moves(view, -recent_count),
            "outcome": serialise_outcome(match.deal, self.seat),
            "notes": self.get("notes", ""),
            **self._standing(),
        }

    def _open_cards(self, view: View) -> Sequence[Card]:
        """Return the rival's cards that lie face up during the deal."""
        return peeked_cards(view) if view.rules.has_extras and self.on_turn else ()

    def _position_as_dealt(self, view: View) -> Json | None:
        """Return the position as dealt, from which the page acts out the cut.

        It is None once the reader has moved.
        """
        number, position = self.cache.get("dealt", (None, None))
        unmoved = all(event.seat != self.seat for event in view.history)
        return position if unmoved and number == self.match.deal_number else None

    def _phase(self) -> str:
        """Return "over", "waiting" (for a friend), "turn" or "acted" (only «Listo» is left)."""
        if self.match.phase in (Phase.DEAL_OVER, Phase.OVER):
            return "over"
        if self.rival is None and not self.on_turn:
            return "waiting"
        return "turn" if self.deciding else "acted"

    def _standing(self) -> Json:
        """Return the score, each deal's result, and how the match ended if it has."""
        match = self.match
        return {
            "deal": match.deal_number,
            "target": match.target,
            "score": own_first(match.score, self.seat) if self.scored else None,
            "results": [serialise_result(outcome, self.seat) for outcome in match.outcomes],
            "winner": side_of(match.winner, self.seat),
            "timed_out": match.finish is Finish.TIME,
            "resigned": match.finish is Finish.RESIGNATION,
        }
