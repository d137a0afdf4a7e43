"""One deal, from the cut to its result. Every move goes through the engine."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, Self, cast

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import MAX_SEED, brief, seed_or_secret, whole_number
from cinco.core.streams import stream_key
from cinco.engine import chance, single
from cinco.engine.sight import WAS_FACE_UP, Sight, card_field
from cinco.engine.state import OFFERED, OVER, State
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.arranging import Named, laid_out, pair, starter_of, state_of
from cinco.game.cards import Card, cards_in
from cinco.game.moves import Cards, Move, Opening
from cinco.game.rules import ENDINGS, CallRule, Mode, Outcome, Rules, checked_rules
from cinco.game.view import EVENT, Preamble, View, decoded_event, set_known

_HAND, _TURN, _PHASE, _LEGAL = map(Sight._fields.index, ("hand", "turn", "phase", "legal"))
_logged, _new = EVENT.pack, object.__new__
_LONGEST_OPENING = 64  # cuts and redeals; more has a chance below 1e-70


class Deal:
    """The whole truth of a deal. Whoever decides should get `view(seat)` instead.

    `seed` and `number` fix its chance; without a seed it takes a fresh one.
    """

    _first_extras: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())

    def __new__(cls, seed: int | None = None, number: int = 0, rules: Rules | None = None) -> Self:
        if rules is None or checked_rules(rules).mode is Mode.TRADITIONAL:
            return _new(cls)
        from cinco.game.modes.deal import ModeDeal

        return cast(Self, _new(ModeDeal))

    def __init__(
        self, seed: int | None = None, number: int = 0, rules: Rules | None = None
    ) -> None:
        rules = checked_rules(rules)
        shown = np.zeros((2, _LONGEST_OPENING), np.int64)
        state, starter, key = single.opened(*_stream(seed, number), shown)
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
        layout = laid_out(hands, centre, discards)
        state = state_of(layout, starter, to_move, last_actions, empties)
        preamble = Preamble(checked_rules(rules), starter, (), (), layout.discards)
        deal = cls.__new__(cls, rules=rules)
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
        starter = starter_of(opening)
        deal = cls.arrange(opening.hands, opening.centre, (), starter, starter, rules=rules)
        preamble = deal._preamble._replace(cuts=tuple((a, b) for a, b in opening.cuts))
        returned = tuple((seat, tuple(cards)) for seat, cards in opening.returned)
        deal._begin(deal._state, _key(seed, number), preamble, returned)
        deal._hand_out(opening.extras, whole=True)
        for count, move in enumerate(moves, start=1):
            try:
                deal._repeat(move)
            except ValueError as error:
                raise ValueError(f"Move {count} ({move.action}): {error}") from error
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
        self._preamble = preamble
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
        if extras is not None and any(pair("extras", extras)):
            raise ValueError("The traditional mode has no extras.")

    @property
    def rules(self) -> Rules:
        return self._preamble.rules

    @property
    def starter(self) -> int:
        return self._preamble.starter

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
        return tuple(_move(event) for (event,) in EVENT.iter_unpack(self._logs[2]))

    def view(self, seat: int) -> View:
        if seat is self._to_move is not None:
            sight = self._movers_sight
        else:
            seat = whole_number("The seat", seat, 0, 1)
            sight = single.seen(self._state, seat == self._seat_of_state)
        view = _new(View)  # `View(...)` would cost a call more, on the busiest path there is
        set_known(view, (seat, self._preamble, sight, self._logs[seat], self._outcome))
        return view

    def play(self, action: Action) -> None:
        """Make a move for the seat to move; raises IllegalAction and changes nothing if illegal."""
        seat, sight = self._to_move, self._movers_sight
        if seat is None or not isinstance(action, Action):
            raise IllegalAction(self._objection(action))
        kind, card, _ = act = action._act
        if not sight[_LEGAL] >> kind & 1 or (card and not card & sight[_HAND]):
            raise IllegalAction(self._objection(action))
        self._state, sight, first, second, whole = single.advancer()(
            self._state, act, seat, self._key, self._given, self._at_once
        )
        logs = self._logs
        self._logs = logs[0] + _logged(first), logs[1] + _logged(second), logs[2] + _logged(whole)
        self._movers_sight = sight
        if sight[_PHASE] < OFFERED:
            self._to_move = 1 - seat
        elif sight[_PHASE] >= OVER:
            rival, mover = single.scored(self._state)
            scored = (rival, mover) if seat else (mover, rival)
            self._to_move, self._outcome = None, Outcome(scored, ENDINGS[sight[_PHASE] - OVER])

    @property
    def _seat_of_state(self) -> int:
        return self.starter ^ int(self._movers_sight[_TURN]) & 1

    @property
    def _last_event(self) -> int:
        return int(EVENT.unpack(self._logs[2][-EVENT.size :])[0])

    @property
    def _last_move(self) -> Move:
        return _move(self._last_event)

    @property
    def _last_face_up(self) -> Card:
        """As it lay before the last move."""
        return cards_in(card_field(self._last_event, WAS_FACE_UP))[0]

    def _hands(self, s: State) -> tuple[Cards, Cards]:
        mine, theirs = cards_in(s.mine), cards_in(s.theirs)
        return (theirs, mine) if self.starter ^ s.turn & 1 else (mine, theirs)

    def _objection(self, action: object) -> str:
        if not isinstance(action, Action):
            return f"Expected a cinco.Action, not {brief(action)}."
        if self._to_move is None:
            return "The deal is over."
        s, kind = single.unpacked(self._state), action.kind
        if s.phase == OFFERED:
            return "The action is made and leaves 5 in hand: only call or done may follow."
        if not s.mine:
            return "An empty hand must refill."
        if kind in (Kind.USE, Kind.CHOOSE):
            return "The traditional mode has no extras."
        if kind is Kind.REFILL:
            return "Only an empty hand refills."
        if kind is Kind.DONE:
            return "Done only answers the offer to call, under the at_once rule."
        if kind is Kind.CALL:
            return f"The hand sums to {s.my_sum}; only 5 can be called."
        if action._act[0] == s.my_last:
            return f"A player may not repeat their last action, which was {kind}."
        if kind is Kind.STEAL:
            return "The rival has no card to steal."
        return f"The {action.card} is not in the hand."

    def _repeat(self, move: Move) -> None:
        if self._to_move is not None and move.seat != self._to_move:
            raise ValueError(f"It is seat {self._to_move}'s turn.")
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
            raise ValueError("It cannot have taken those cards.")
        if made.centre != tuple(move.centre):
            raise ValueError("That centre cannot have followed it.")

    def _repr_html_(self) -> str:
        from cinco.game.pictures.scenes import deal_html

        return deal_html(self)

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
