"""One deal, from the cut to its result. Every move goes through the engine."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, Self, cast

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import MAX_SEED, brief, instance, seed_or_secret, whole_number
from cinco.core.errors import InputError, at
from cinco.core.streams import random_bits_at, stream_key
from cinco.engine import chance, single
from cinco.engine.modes.catalogue import names_in
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import (
    ModeObservation,
    as_rival_sees_it,
    observe_mode,
    observe_mode_off_turn,
)
from cinco.engine.modes.state import EFFECT, NEW_CENTRE, Extras, RawEvent, first_extras
from cinco.engine.rules import with_face_down_chosen
from cinco.engine.sight import WAS_FACE_UP, Sight, card_field, sight_of
from cinco.engine.state import ACTING, OVER, Act, State, turned
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.arranging import Named, laid_out, starter_of, state_of
from cinco.game.cards import Card, cards_in
from cinco.game.extras import brought_by_chance, held_extras
from cinco.game.moves import Cards, Move, Opening
from cinco.game.objections import objection
from cinco.game.rules import ENDINGS, CallRule, Outcome, Rules, checked_rules
from cinco.game.scenes import deal_html
from cinco.game.view import EVENT, Log, Preamble, View, decoded_event, set_known

_HAND, _TURN, _PHASE, _LEGAL = map(Sight._fields.index, ("hand", "turn", "phase", "legal"))
_logged, _new = EVENT.pack, object.__new__
_LONGEST_OPENING = 64  # cuts and redeals; more has a chance below 1e-70


class Deal:
    """The whole truth of a deal. Whoever decides should get `view(seat)` instead.

    `seed` and `number` fix its chance; without a seed it takes a fresh one.
    """

    def __init__(
        self, seed: int | None = None, number: int = 0, rules: Rules | None = None
    ) -> None:
        rules = checked_rules(rules)
        shown = np.zeros((2, _LONGEST_OPENING), np.int64)
        state, starter, key = single.opened(*_stream(seed, number), rules.packed_house, shown)
        rows = [list(map(cards_in, takewhile(bool, shown[seat].data))) for seat in (0, 1)]
        cuts = tuple([(a[0], b[0]) for a, b in zip(*rows, strict=False) if len(a) == 1])
        returned = tuple([(seat, hand) for seat in (0, 1) for hand in rows[seat][len(cuts) :]])
        self._begin(state, key, Preamble(rules, starter, cuts, (), ()), returned)
        self._hand_out()

    @classmethod
    def arrange(
        cls,
        hands: Sequence[Named],
        centre: Named,
        discards: Named = (),
        starter: int = 0,
        to_move: int = 0,
        last_actions: Sequence[Kind | str | None] = (None, None),
        empties: Sequence[int] = (0, 0),
        seed: int = 0,
        rules: Rules | None = None,
        extras: Sequence[Sequence[str]] | None = None,
    ) -> Self:
        """Any position, from Cards or bare ranks. The cards not named form the shuffled deck.

        `extras` are the names that each seat holds in another mode; by default they are dealt.
        """
        starter = whole_number("The starter's seat", starter, 0, 1)
        to_move = whole_number("The seat to move", to_move, 0, 1)
        rules = checked_rules(rules)
        layout = laid_out(hands, centre, discards, rules)
        state = state_of(layout, starter, to_move, last_actions, empties, rules)
        preamble = Preamble(rules, starter, (), (), layout.discards)
        deal = cls.__new__(cls)
        deal._begin(single.packed(state), _key(seed, 0), preamble, ())
        deal._hand_out(extras)
        return deal

    @classmethod
    def replay(
        cls,
        opening: Opening,
        moves: Iterable[Move] = (),
        rules: Rules | None = None,
        seed: int | None = None,
        number: int = 0,
    ) -> Self:
        """A recorded deal, card for card. Play after its last move takes chance from the seed."""
        starter = starter_of(instance(opening, Opening), checked_rules(rules))
        deal = cls.arrange(opening.hands, opening.centre, (), starter, starter, rules=rules)
        preamble = deal._preamble._replace(cuts=tuple((a, b) for a, b in opening.cuts))
        returned = tuple((seat, tuple(cards)) for seat, cards in opening.returned)
        deal._begin(deal._state, _key(seed, number), preamble, returned)
        deal._hand_out(opening.extras, whole=True)
        if not isinstance(moves, Iterable):
            raise ValueError(f"Expected the moves of a deal, not {brief(moves)}.")
        for count, move in enumerate(moves, start=1):
            instance(move, Move)
            with at("Move {number} ({action})", number=count, action=move.action):
                deal._repeat(move)
        return deal

    def _begin(
        self,
        state: tuple[int, ...],
        key: int,
        preamble: Preamble,
        returned: tuple[tuple[int, Cards], ...],
    ) -> None:
        if returned:
            preamble = preamble._replace(redeals=tuple(seat for seat, _ in returned))
        self._preamble, self._starter = preamble, preamble.starter
        self._key, self._given = key, 0
        self._at_once = preamble.rules.call is CallRule.AT_ONCE
        self._first_state = self._state = state
        self._movers_sight = single.seen(state, True)
        self._to_move: int | None = self._seat_of_state
        self._outcome: Outcome | None = None
        # All immutable, so that a shallow copy is a deal of its own.
        self._logs = (b"", b"", b"")  # the events as each seat saw them, and whole
        self._returned = returned

    def _hand_out(self, extras: Any = None, whole: bool = False) -> None:
        """Give each seat its extras: those named, which may have to be all that a deal gives."""
        held = held_extras(self.rules, self._key, extras, whole)
        self._first_extras: tuple[tuple[str, ...], tuple[str, ...]] = (), ()
        self._extras: Extras | None = None
        if held is not None:
            self._first_extras = names_in(held[0]), names_in(held[1])
            mover = self._seat_of_state
            self._extras = first_extras(held[mover], held[1 - mover])
            self._outsets = self._seen_by(0, self._extras), self._seen_by(1, self._extras)
            self._happenings: tuple[tuple[RawEvent, ...], ...] = ((), ())  # as each seat saw them
            self._moves: tuple[Move, ...] = ()

    @property
    def rules(self) -> Rules:
        return self._preamble.rules

    @property
    def starter(self) -> int:
        return self._starter

    @property
    def to_move(self) -> int | None:
        """None once the deal is over."""
        return self._to_move

    @property
    def outcome(self) -> Outcome | None:
        return self._outcome

    @property
    def hands(self) -> tuple[Cards, Cards]:
        return self._hands(single.unpacked(self._state))

    @property
    def centre(self) -> Cards:
        return _centre(single.unpacked(self._state))

    @property
    def opening(self) -> Opening:
        s = single.unpacked(self._first_state)
        cuts, extras = self._preamble.cuts, self._first_extras
        return Opening(cuts, self._returned, self._hands(s), _centre(s), extras)

    @property
    def moves(self) -> tuple[Move, ...]:
        if self._extras:
            return self._moves
        return tuple(_move(event) for (event,) in EVENT.iter_unpack(self._logs[2]))

    def view(self, seat: int) -> View:
        if seat is self._to_move is not None:
            sight = self._movers_sight
        else:
            seat = whole_number("The seat", seat, 0, 1)
            sight = single.seen(self._state, seat == self._seat_of_state)
        log: bytes | Log = self._logs[seat]
        if self._extras:
            _, observation = self._seen_by(seat, self._extras)
            log = Log(observation, self._happenings[seat], self._outsets[seat])
        view = _new(View)  # `View(...)` would cost a call more, on the busiest path there is
        set_known(view, (seat, self._preamble, sight, log, self._outcome))
        return view

    def play(self, action: Action) -> None:
        """Make a move for the seat to move; raises IllegalAction and changes nothing if illegal."""
        seat, sight = self._to_move, self._movers_sight
        if seat is None or not isinstance(action, Action):
            raise self._illegal(action)
        if self._extras:
            sight = self._step_with(self._extras, seat, action)
        else:
            kind, card, _ = act = action.act
            if not sight[_LEGAL] >> kind & 1 or (card and not card & sight[_HAND]):
                raise self._illegal(action)
            self._state, sight, first, second, whole = single.advancer()(
                self._state, act, seat, self._key, self._given, self._at_once
            )
            a, b, both = self._logs
            self._logs = a + _logged(first), b + _logged(second), both + _logged(whole)
        self._movers_sight = sight
        if sight[_PHASE] < OVER:
            self._to_move = self._starter ^ sight[_TURN] & 1
        else:
            rival, mover = single.scored(self._state)
            scored = (rival, mover) if seat else (mover, rival)
            self._to_move, self._outcome = None, Outcome(scored, ENDINGS[sight[_PHASE] - OVER])

    def _step_with(self, extras: Extras, seat: int, action: Action) -> single.Numbers:
        """Runs the engine as plain Python, which spares compiling and is quick enough here."""
        if action not in self.view(seat).legal_actions:
            raise self._illegal(action)
        luck = chance.ChanceOutcome(random_bits_at(self._key, extras.moves), self._given)
        before = single.unpacked(self._state)
        s, self._extras, own = step_with(before, extras, Act(*action.act), luck)
        s = with_face_down_chosen(s, luck)
        self._state = single.packed(s)
        self._happenings = tuple(
            (*so_far, own if viewer == seat else as_rival_sees_it(own))
            for viewer, so_far in enumerate(self._happenings)
        )
        new_round = s.phase == ACTING and s.turn != before.turn and s.turn & 1 == 0
        centre = _centre(s) if new_round or EFFECT[own.extra] == NEW_CENTRE else ()
        self._moves = (*self._moves, Move(seat, action, brought_by_chance(own), centre))
        return sight_of(s)[:]

    @property
    def _seat_of_state(self) -> int:
        return self.starter ^ int(self._movers_sight[_TURN]) & 1

    @property
    def _last_move(self) -> Move:
        if self._extras:
            return self._moves[-1]
        return _move(*EVENT.unpack(self._logs[2][-EVENT.size :]))

    @property
    def _last_face_up(self) -> Card:
        """As it lay before the last move."""
        if self._extras:
            return cards_in(self._happenings[0][-1].face_up)[0]
        (event,) = EVENT.unpack(self._logs[2][-EVENT.size :])
        return cards_in(card_field(event, WAS_FACE_UP))[0]

    def _hands(self, s: State) -> tuple[Cards, Cards]:
        mine, theirs = cards_in(s.mine), cards_in(s.theirs)
        return (theirs, mine) if self.starter ^ s.turn & 1 else (mine, theirs)

    def _seen_by(self, seat: int, extras: Extras) -> tuple[Sight, ModeObservation]:
        s = single.unpacked(self._state)
        if seat == self._seat_of_state:
            return sight_of(s), cast(ModeObservation, observe_mode(extras, s))
        return sight_of(turned(s)), observe_mode_off_turn(extras)

    def _illegal(self, action: object) -> IllegalAction:
        return objection(self.view(self._to_move or 0), action)

    def _repeat(self, move: Move) -> None:
        if self._to_move is not None and move.seat != self._to_move:
            raise InputError("It is seat {seat}'s turn.", seat=self._to_move)
        given = [
            *zip((chance.TAKEN, chance.TAKEN_TOO, chance.TAKEN_THIRD), move.drew, strict=False),
            *zip(
                (chance.NEW_LEFT, chance.NEW_FACE_UP, chance.NEW_RIGHT), move.centre, strict=False
            ),
        ]
        self._given = sum(card.index + 1 << 6 * purpose for purpose, card in given)
        try:
            self.play(move.action)
        finally:
            self._given = 0
        made = self._last_move
        if list(made.drew) != sorted(move.drew):
            raise InputError("It cannot have taken those cards.")
        if made.centre != tuple(move.centre):
            raise InputError("That centre cannot have followed it.")

    def _repr_html_(self) -> str:
        return deal_html(self.view(0).scene, self.hands, self.centre)

    def __repr__(self) -> str:
        stage = self._outcome or f"seat {self._to_move} to move"
        return f"<Deal after {self._movers_sight[_TURN]} turns: {stage}>"


def _move(whole: int) -> Move:
    event = decoded_event(whole & (1 << 6 * single.CENTRE_FIELDS[0]) - 1)
    drew = () if event.kind is Kind.REPLACE else filter(None, (event.got, event.got_too))
    centre = (card for n in single.CENTRE_FIELDS for card in cards_in(card_field(whole, n)))
    return Move(event.seat, Action(event.kind, event.gave, event.slot), tuple(drew), tuple(centre))


def _centre(s: State) -> Cards:
    return cards_in(s.left) + cards_in(s.face_up) + cards_in(s.right)


def _stream(seed: Any, number: Any) -> tuple[int, int]:
    seed = seed_or_secret(seed)
    return signed(seed), signed(whole_number("The deal's number", number, 0, MAX_SEED))


def _key(seed: Any, number: Any) -> int:
    return stream_key(*_stream(seed, number), chance.CHANCE_LANE)
