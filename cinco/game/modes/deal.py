"""A deal of Estándar or Desafíos. `Deal` gives one of these when the rules name such a mode.

It calls the engine's functions as plain Python, which is quick enough for a move at a time.
"""

from typing import Any

from cinco.core.checks import whole_number
from cinco.core.streams import word_at
from cinco.engine import single
from cinco.engine.chance import Luck
from cinco.engine.modes.catalogue import EXTRA_NAMED, WHOLE_HAND, names_in
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import Glimpse, as_rival_sees_it, glimpse_of, glimpse_off_turn
from cinco.engine.modes.state import (
    COUNT,
    EFFECT,
    NEW_CENTRE,
    PEEK_HAND,
    SEARCH_DECK,
    SEARCH_PILE,
    TRADE,
    Happening,
    dealt_extras,
    first_extras,
)
from cinco.engine.rules import points, with_face_down_chosen
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import ACTING, DRAW, OVER, REFILL, STEAL, Act, turned
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.arranging import pair
from cinco.game.cards import Card, cards_in
from cinco.game.deal import Deal
from cinco.game.modes.dealing import checked_extras, pools_of
from cinco.game.modes.view import ModeView, Story
from cinco.game.moves import Cards, Move
from cinco.game.rules import ENDINGS, Outcome
from cinco.game.view import View

_NEEDS = {
    "nothing": "The guest has no special action.",
    "repeat": "There is no last action to repeat.",
    "discard": "It must leave a card in the hand.",
    "search_deck": "The deck is too low.",
    "search_pile": "The deck is too low.",
}


class ModeDeal(Deal):
    def _hand_out(self, extras: Any = None, whole: bool = False) -> None:
        if extras is None:
            held = [dealt_extras(self._key, seat, pools_of(self.rules, seat)) for seat in (0, 1)]
        else:
            given = enumerate(pair("extras", extras))
            held = [checked_extras(self.rules, seat, names, whole) for seat, names in given]
        self._first_extras = names_in(held[0]), names_in(held[1])
        self._s, mover = single.unpacked(self._state), self._seat_of_state
        self._x = first_extras(held[mover], held[1 - mover])
        self._outsets = self._seen_by(0), self._seen_by(1)
        self._happenings: tuple[tuple[Happening, ...], ...] = ((), ())  # as each seat saw them
        self._moves: tuple[Move, ...] = ()

    @property
    def moves(self) -> tuple[Move, ...]:
        return self._moves

    def view(self, seat: int) -> View:
        seat = whole_number("The seat", seat, 0, 1)
        sight, glimpse = self._seen_by(seat)
        story = Story(glimpse, self._happenings[seat], self._outsets[seat])
        return ModeView((seat, self._preamble, sight[:], story, self._outcome))

    def play(self, action: Action) -> None:
        seat = self._to_move
        if seat is None or action not in self.view(seat).legal_actions:
            raise IllegalAction(self._objection(action))
        luck, before = Luck(word_at(self._key, self._x.moves), self._given), self._s
        s, self._x, own = step_with(before, self._x, Act(*action._act), luck)
        self._s = s = with_face_down_chosen(s, luck)
        self._state, self._movers_sight = single.packed(s), sight_of(s)[:]
        self._happenings = tuple(
            (*so_far, own if viewer == seat else as_rival_sees_it(own))
            for viewer, so_far in enumerate(self._happenings)
        )
        new_round = s.phase == ACTING and s.turn != before.turn and s.turn & 1 == 0
        centre = self.centre if new_round or EFFECT[own.extra] == NEW_CENTRE else ()
        self._moves = (*self._moves, Move(seat, action, _by_chance(own), centre))
        self._to_move = self._seat_of_state
        if s.phase >= OVER:
            rival, mover = points(s)
            scored = (rival, mover) if seat else (mover, rival)
            self._to_move, self._outcome = None, Outcome(scored, ENDINGS[s.phase - OVER])

    @property
    def _last_move(self) -> Move:
        return self._moves[-1]

    @property
    def _last_face_up(self) -> Card:
        return cards_in(self._happenings[0][-1].face_up)[0]

    def _seen_by(self, seat: int) -> tuple[Sight, Glimpse]:
        if seat == self._seat_of_state:
            return sight_of(self._s), glimpse_of(self._s, self._x)
        return sight_of(turned(self._s)), glimpse_off_turn(self._x)

    def _objection(self, action: object) -> str:
        if not isinstance(action, Action) or self._to_move is None:
            return super()._objection(action)
        view = self.view(self._to_move)
        if view.choosing:
            return _objection_while_choosing(view, action)
        if action.kind is Kind.CHOOSE:
            return "No extra awaits a choice."
        if action.extra is None or not view.hand:
            return super()._objection(action)
        if action.extra not in view.extras:
            return f"The player does not hold the {action.extra}, or has played it in this deal."
        extra = EXTRA_NAMED[action.extra]
        if extra.counts_as and extra.counts_as == view.last_actions[view.seat]:
            return f"The {extra.name} counts as a {extra.counts_as}, which was the last action."
        if extra.effect == "swap_hands" and len(view.hand) > extra.count:
            return f"The {extra.name} needs a hand of {extra.count} cards at most."
        return _NEEDS.get(extra.effect, "The rival has no card.")


def _objection_while_choosing(view: View, action: Action) -> str:
    if action.kind is not Kind.CHOOSE:
        return f"The {view.choosing} is played, and awaits a choice of cards."
    if action.card and action.card not in view.hand:
        return f"The {action.card} is not in the hand."
    if not view.offer:
        return f"The {view.choosing} needs a card to give up, and offers none to take."
    return f"Give a card and take one of {', '.join(map(str, view.offer))}; or do neither."


def _by_chance(h: Happening) -> Cards:
    effect = EFFECT[h.extra]
    if h.kind in (DRAW, STEAL, REFILL) or effect == TRADE:
        return cards_in(h.got)
    picked = effect in (PEEK_HAND, SEARCH_DECK, SEARCH_PILE) and COUNT[h.extra] != WHOLE_HAND
    return cards_in(h.saw) if picked else ()
