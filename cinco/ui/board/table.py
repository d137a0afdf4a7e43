"""The reader's seat at a match: their moves, the rival's answers, and what they are shown."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from cinco.core.checks import whole_number
from cinco.core.documents import Json, items
from cinco.game.actions import Action, Kind
from cinco.game.cards import Card
from cinco.game.match import Finish, Match, Phase
from cinco.game.rules import Mode
from cinco.game.view import View
from cinco.ui.board import showing
from cinco.ui.board.menu import MAX_NOTES, rival_among
from cinco.ui.board.showing import READER, RIVAL
from cinco.ui.board.showing_extras import peeked_cards, usable_extras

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


@dataclass
class Table:
    """`rival` picks seat 1's action. Without `scored`, it is a single deal."""

    kept: Kept
    mode: str
    rival: Callable[[View], Action]
    guided: bool = False
    scored: bool = True
    coached: bool = False
    _dealt: tuple[int, Json] | None = None  # the last deal begun here, and how it lay

    @property
    def match(self) -> Match:
        match: Match = self.kept.game
        return match

    @property
    def view(self) -> View:
        return self.match.view(READER)

    @property
    def step(self) -> int:
        """Grows with every change to the match."""
        return len(self.match.journal)

    @property
    def deciding(self) -> bool:
        return self.match.to_move == READER and self.match.legal_actions != (Action(Kind.DONE),)

    def begin_deal(self) -> None:
        self.kept.set("order", [])
        dealt = showing.shown_position(self.view, self.hand) | {"round": 0}
        self._dealt = self.match.deal_number, dealt
        self.let_rival_play()

    def play(self, action: Action) -> None:
        if not self.deciding:
            raise ValueError("It is not your turn to act.")
        before = self.hand
        self.match.act(action)
        got = self.view.history[-1].got if action.kind in (Kind.REPLACE, Kind.CHOOSE) else None
        self._keep_order([got if got and card == action.card else card for card in before])
        self._keep_order(self.hand)  # without what has left it, and with what has come

    def done(self) -> None:
        """«Listo». If a notebook's rival failed to move, it asks him again."""
        if self.match.to_move != RIVAL:
            self.match.done()
        self.let_rival_play()

    def next_deal(self) -> None:
        if not self.scored:
            raise ValueError("This is a single deal.")
        self.match.next_deal()
        self.begin_deal()

    def let_rival_play(self) -> None:
        while self.match.to_move == RIVAL:
            self.match.play(self.rival(self.match.view(RIVAL)))

    @property
    def hand(self) -> list[Card]:
        """In the reader's order, with new cards last."""
        places = {name: place for place, name in enumerate(self.kept.get("order", []))}
        return sorted(self.view.hand, key=lambda card: places.get(showing.card_name(card), 99))

    def reorder(self, names: Any) -> None:
        self._keep_order(list(map(showing.card_named, items("The hand", names, 0, 48))))

    def _keep_order(self, cards: list[Card]) -> None:
        self.kept.set("order", showing.card_names(cards))

    def write_notes(self, text: Any) -> None:
        if not isinstance(text, str) or len(text) > MAX_NOTES:
            raise ValueError(f"The notes must be text of up to {MAX_NOTES:,} characters.")
        self.kept.set("notes", text)

    def archive(self, number: Any, first: Any) -> Json:
        """A deal's moves from the `first` on, as the reader saw them at the time."""
        match = self.match
        number = whole_number("The deal", number, 0, match.deal_number)
        first = whole_number("The first move", first, 0, 10**6)
        deal = match.deal if number == match.deal_number else match.open_deals[number]
        view = deal.view(READER)
        return {
            **showing.shown_opening(view),
            "from": first,
            "moves": showing.shown_moves(view, first),
            "outcome": deal.outcome and showing.shown_outcome(deal.outcome, deal.hands),
        }

    def shown(self) -> Json:
        match, view, hands = self.match, self.view, self.match.open_hands
        plain = match.rules.mode is Mode.TRADITIONAL
        peeked = peeked_cards(view) if not plain and match.to_move == READER else ()
        position = showing.shown_position(view, self.hand, hands[RIVAL] if hands else peeked)
        legal = match.legal_actions if self.deciding else ()
        return {
            **showing.shown_opening(view),
            "id": self.kept.id,
            "step": self.step,
            "mode": self.mode,
            "rival": rival_among(match.rules.characters),
            "guided": self.guided,
            "coached": self.coached,
            "phase": self._phase(),
            "legal": list(dict.fromkeys(str(action.kind) for action in legal)),
            "usable": usable_extras(view) if legal and not plain else [],
            "position": position | {"round": showing.round_shown(view, match.to_move)},
            "first": self._first(view),
            "moves": len(view.history),
            "recent": showing.shown_moves(view, -_RECENT if plain else -_RECENT_WITH_EXTRAS),
            "outcome": view.outcome and hands and showing.shown_outcome(view.outcome, hands),
            "notes": self.kept.get("notes", ""),
            **self._standing(),
        }

    def _first(self, view: View) -> Json | None:
        """The position as dealt, until the reader moves: the page acts out the cut from it."""
        number, position = self._dealt or (None, None)
        unmoved = all(event.seat == RIVAL for event in view.history)
        return position if unmoved and number == self.match.deal_number else None

    def _phase(self) -> str:
        if self.match.phase in (Phase.DEAL_OVER, Phase.OVER):
            return "over"
        return "turn" if self.deciding else "acted"

    def _standing(self) -> Json:
        match = self.match
        return {
            "deal": match.deal_number,
            "target": match.target,
            "score": list(match.score) if self.scored else None,
            "results": list(map(showing.shown_result, match.outcomes)),
            "winner": match.winner,
            "timed_out": match.finish is Finish.TIME,
        }
