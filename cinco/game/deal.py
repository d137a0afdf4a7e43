"""One deal, from the cut to its result. Every move goes through the engine.

A `Deal` keeps the engine's packed state, and a log of the moves as each seat saw them. That state
is always from the side of the seat to move: its hand is `mine`. A traditional move is one call of
a compiled kernel. In the modes with extras the engine runs as plain Python, with its own logs.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.checks import MAX_SEED, brief, instance, seed_or_secret, whole_number
from cinco.core.errors import InputError, at
from cinco.core.streams import StreamKey, random_bits_at, stream_key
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
from cinco.engine.sight import WAS_FACE_UP, PackedEvent, Sight, card_field, sight_of
from cinco.engine.state import ACTING, OVER, Act, State, swap_sides
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.arranging import CardsOrRanks, lay_out, starter_of, state_of
from cinco.game.cards import Card, cards_in
from cinco.game.extras import brought_by_chance, starting_extras
from cinco.game.moves import Cards, Move, Opening
from cinco.game.objections import objection
from cinco.game.rules import ENDINGS, CallRule, Outcome, Rules, check_rules
from cinco.game.scenes import deal_html
from cinco.game.view import (
    EVENT,
    FIELD_BITS,
    SIGHT_HAND,
    SIGHT_LEGAL,
    SIGHT_PHASE,
    SIGHT_TURN,
    ModeLog,
    Preamble,
    View,
    decode_event,
    set_known,
)

_Cuts = tuple[tuple[Card, Card], ...]
_ReturnedHands = tuple[tuple[int, Cards], ...]

_LONGEST_OPENING = 64  # Cuts and redeals together. More has a chance below 1e-70.
_FULL_LOG = 2  # After the logs of seats 0 and 1 comes one in which no card is hidden.
_WITHOUT_CENTRE = (1 << (FIELD_BITS * single.CENTRE_FIELDS[0])) - 1

# These are looked up once, since `view` and `play` run on every move.
_pack_event = EVENT.pack
_new_object = object.__new__


class Deal:
    """One deal, with all its hidden cards. Whoever decides a move should get `view(seat)` instead.

    Args:
        seed: With `number`, it fixes all the deal's chance. By default it is a fresh one.
        number: Which of that seed's deals this is, from 0.
        rules: The rules to play by. By default they are `Rules()`.

    Raises:
        ValueError: If the seed or the number is not a whole number from 0 to 2**64 - 1, or
            `rules` is not a `Rules`.

    Example:
        >>> from cinco import Deal
        >>> deal = Deal(seed=26)
        >>> [card.rank for card in deal.hands[0]], deal.to_move
        ([2, 5, 10], 1)
    """

    def __init__(
        self, seed: int | None = None, number: int = 0, rules: Rules | None = None
    ) -> None:
        rules = check_rules(rules)
        seed, number = _check_seed_and_number(seed, number)
        shown = np.zeros((2, _LONGEST_OPENING), np.int64)
        state, starter, key = single.open_packed_deal(seed, number, rules.packed_house, shown)
        cuts, returned = _cuts_and_returned_hands(shown)
        self._begin(state, key, Preamble(rules, starter, cuts), returned)
        self._hand_out_extras()

    @classmethod
    def arrange(
        cls,
        hands: Sequence[CardsOrRanks],
        centre: CardsOrRanks,
        discards: CardsOrRanks = (),
        starter: int = 0,
        to_move: int = 0,
        last_actions: Sequence[Kind | str | None] = (None, None),
        empties: Sequence[int] = (0, 0),
        seed: int = 0,
        rules: Rules | None = None,
        extras: Sequence[Sequence[str]] | None = None,
    ) -> Self:
        """Set up a deal in any position. The cards that are not named form the shuffled deck.

        Each card is a `Card`, or a bare rank, which is given a suit.

        Args:
            hands: The hands of seats 0 and 1.
            centre: The left, face-up and right cards.
            discards: The discard pile, oldest first.
            starter: The seat that moves first in each round.
            to_move: The seat whose turn it is.
            last_actions: The kind of each seat's last action, or None.
            empties: How many times each seat's hand has been emptied.
            seed: It fixes the chance from here on.
            rules: The rules to play by. By default they are `Rules()`.
            extras: The names that each seat holds, in a mode with extras. By default they are
                dealt.

        Raises:
            ValueError: If one deck does not have those cards, or a deal cannot go on from there.

        Example:
            >>> from cinco import Deal
            >>> deal = Deal.arrange(hands=([1, 4, 9], [7, 12]), centre=(8, 2, 11))
            >>> deal.view(0)
            <View of seat 0 after 0 turns: hand [1, 4, 9], face up 2, rival holds 2, deck 40>
        """
        starter = whole_number("The starter's seat", starter, 0, 1)
        to_move = whole_number("The seat to move", to_move, 0, 1)
        rules = check_rules(rules)
        layout = lay_out(hands, centre, discards, rules)
        state = state_of(layout, starter, to_move, last_actions, empties, rules)
        seat_0s_side = state if to_move == 0 else swap_sides(state)
        last_kinds = (seat_0s_side.my_last, seat_0s_side.their_last)
        preamble = Preamble(rules, starter, discards=layout.discards, last_kinds=last_kinds)
        deal: Self = cls.__new__(cls)
        deal._begin(single.pack_state(state), _chance_key(seed, 0), preamble, ())
        deal._hand_out_extras(extras)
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
        """Play a recorded deal again, card for card, checking every move.

        Args:
            opening: The recorded deal's `opening`.
            moves: Its `moves`, or as many of the first ones as are wanted.
            rules: The rules by which it was played. By default they are `Rules()`.
            seed: With `number`, it fixes the chance of any play after the last recorded move.
            number: Which of that seed's deals gives that chance.

        Raises:
            ValueError: If the opening or a move cannot have happened. The message names the move.

        Example:
            >>> from cinco import Action, Deal
            >>> deal = Deal(seed=26)
            >>> deal.play(Action("draw"))
            >>> Deal.replay(deal.opening, deal.moves).hands == deal.hands
            True
        """
        instance(opening, Opening)
        rules = check_rules(rules)
        starter = starter_of(opening, rules)
        layout = lay_out(opening.hands, opening.centre, (), rules)
        state = state_of(layout, starter, starter, (None, None), (0, 0), rules)
        cuts = tuple((first, second) for first, second in opening.cuts)
        returned = tuple((seat, tuple(cards)) for seat, cards in opening.returned)
        key = _chance_key(seed, number)

        deal: Self = cls.__new__(cls)
        deal._begin(single.pack_state(state), key, Preamble(rules, starter, cuts), returned)
        deal._hand_out_extras(opening.extras, as_dealt=True)
        if not isinstance(moves, Iterable):
            raise ValueError(f"Expected the moves of a deal, not {brief(moves)}.")
        for move_number, move in enumerate(moves, start=1):
            instance(move, Move)
            with at("Move {number} ({action})", number=move_number, action=move.action):
                deal.replay_move(move)
        return deal

    def _begin(
        self, state: single.Numbers, key: StreamKey, preamble: Preamble, returned: _ReturnedHands
    ) -> None:
        """Start from a packed state. All that is kept is immutable, so a shallow copy is safe."""
        if returned:
            preamble = preamble._replace(redeals=tuple(seat for seat, _ in returned))
        self._preamble = preamble
        self._starter = preamble.starter
        self._returned = returned
        self._at_once = preamble.rules.call is CallRule.AT_ONCE
        self._key = key
        self._given_cards = 0  # While a move is replayed, the cards that chance must bring.
        self._first_state = state
        self._state = state
        self._movers_sight = single.packed_sight(state, True)
        self._to_move: int | None = self._seat_of_state
        self._outcome: Outcome | None = None
        self._logs = (b"", b"", b"")

    def _hand_out_extras(self, names: Any = None, as_dealt: bool = False) -> None:
        """Give each seat its extras, as `starting_extras` picks them, and start their logs."""
        held = starting_extras(self.rules, self._key, names, as_dealt)
        self._first_extras: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
        self._extras: Extras | None = None
        if held is None:
            return
        self._first_extras = (names_in(held[0]), names_in(held[1]))
        mover = self._seat_of_state
        self._extras = first_extras(held[mover], held[1 - mover])
        self._outsets = (self._observe(0, self._extras), self._observe(1, self._extras))
        self._raw_events: tuple[tuple[RawEvent, ...], ...] = ((), ())  # As each seat saw them.
        self._moves: tuple[Move, ...] = ()

    @property
    def rules(self) -> Rules:
        """Return the rules by which the deal is played."""
        return self._preamble.rules

    @property
    def starter(self) -> int:
        """Return the seat that moves first in each round."""
        return self._starter

    @property
    def to_move(self) -> int | None:
        """Return the seat whose turn it is, or None once the deal is over."""
        return self._to_move

    @property
    def outcome(self) -> Outcome | None:
        """Return how the deal ended, or None while it goes on."""
        return self._outcome

    @property
    def hands(self) -> tuple[Cards, Cards]:
        """Return the hands of seats 0 and 1, each with its lowest card first."""
        return self._hands_in(single.unpack_state(self._state))

    @property
    def centre(self) -> Cards:
        """Return the centre's left, face-up and right cards."""
        return _centre_of(single.unpack_state(self._state))

    @property
    def opening(self) -> Opening:
        """Return the cuts, hands, centre and extras that began the deal, as `replay` takes them."""
        first_state = single.unpack_state(self._first_state)
        return Opening(
            cuts=self._preamble.cuts,
            returned=self._returned,
            hands=self._hands_in(first_state),
            centre=_centre_of(first_state),
            extras=self._first_extras,
        )

    @property
    def moves(self) -> tuple[Move, ...]:
        """Return every move so far, in order and with no card hidden, as `replay` takes them."""
        if self._extras:
            return self._moves
        return tuple(_decode_move(event) for (event,) in EVENT.iter_unpack(self._logs[_FULL_LOG]))

    def view(self, seat: int) -> View:
        """Return all that a seat has seen so far, as a value that later moves do not change.

        Args:
            seat: 0 or 1. It need not be that seat's turn.

        Raises:
            ValueError: If there is no such seat.

        Example:
            >>> from cinco import Deal
            >>> deal = Deal.arrange(hands=([1, 4, 9], [7, 12]), centre=(8, 2, 11))
            >>> deal.view(1)
            <View of seat 1 after 0 turns: hand [7, 12], face up 2, rival holds 3, deck 40>
        """
        # `is` sends whatever only equals a seat, such as True or 1.0, on to the check.
        if seat is self._to_move and seat is not None:
            sight = self._movers_sight
        else:
            seat = whole_number("The seat", seat, 0, 1)
            sight = single.packed_sight(self._state, seat == self._seat_of_state)
        log: bytes | ModeLog = self._logs[seat]
        if self._extras:
            _, observation = self._observe(seat, self._extras)
            log = ModeLog(observation, self._raw_events[seat], self._outsets[seat])
        view = _new_object(View)  # `View(...)` would cost a call more, on the busiest path.
        set_known(view, (seat, self._preamble, sight, log, self._outcome))
        return view

    def play(self, action: Action) -> None:
        """Make a move for the seat whose turn it is.

        Args:
            action: One of the `legal_actions` of that seat's view.

        Raises:
            IllegalAction: If the rules forbid it, or the deal is over. Nothing changes then.

        Example:
            >>> from cinco import Action, Deal
            >>> deal = Deal.arrange(hands=([1, 4], [7, 12]), centre=(8, 2, 11))
            >>> deal.play(Action("call"))
            >>> deal.outcome.points
            (2, 0)
        """
        seat = self._to_move
        if seat is None or not isinstance(action, Action):
            raise self._objection_to(action)
        if self._extras:
            sight = self._play_with_extras(self._extras, seat, action)
        else:
            sight = self._movers_sight
            act = action.act
            kind, card, _ = act
            kind_is_legal = (sight[SIGHT_LEGAL] >> kind) & 1
            if not kind_is_legal or (card and not card & sight[SIGHT_HAND]):
                raise self._objection_to(action)
            self._state, sight, seen_by_0, seen_by_1, full_event = single.bound_advance_kernel()(
                self._state, act, seat, self._key, self._given_cards, self._at_once
            )
            log_0, log_1, full_log = self._logs
            self._logs = (
                log_0 + _pack_event(seen_by_0),
                log_1 + _pack_event(seen_by_1),
                full_log + _pack_event(full_event),
            )
        self._movers_sight = sight
        if sight[SIGHT_PHASE] < OVER:
            self._to_move = self._starter ^ (sight[SIGHT_TURN] & 1)
        else:
            # The state has turned to the other seat, so that seat's points come first.
            rivals_points, movers_points = single.packed_points(self._state)
            points = (rivals_points, movers_points) if seat == 1 else (movers_points, rivals_points)
            self._to_move = None
            self._outcome = Outcome(points, ENDINGS[sight[SIGHT_PHASE] - OVER])

    def _play_with_extras(self, extras: Extras, seat: int, action: Action) -> single.Numbers:
        """Make and log a move in a mode with extras, and return what the next mover sees.

        The engine runs as plain Python, which spares compiling and is quick enough here.
        """
        if action not in self.view(seat).legal_actions:
            raise self._objection_to(action)
        bits = random_bits_at(self._key, extras.moves)
        chance_outcome = chance.ChanceOutcome(bits, self._given_cards)
        before = single.unpack_state(self._state)
        after, self._extras, event = step_with(before, extras, Act(*action.act), chance_outcome)
        after = with_face_down_chosen(after, chance_outcome)
        self._state = single.pack_state(after)

        raw_events = list(self._raw_events)
        raw_events[seat] += (event,)
        raw_events[1 - seat] += (as_rival_sees_it(event),)
        self._raw_events = tuple(raw_events)

        new_turn = after.phase == ACTING and after.turn != before.turn
        new_round = new_turn and after.turn % 2 == 0
        centre = _centre_of(after) if new_round or EFFECT[event.extra] == NEW_CENTRE else ()
        self._moves += (Move(seat, action, brought_by_chance(event), centre),)
        return tuple(sight_of(after))

    # The internal interface, for matches, positions, reviews and statistics.

    @property
    def packed_state(self) -> single.Numbers:
        """Return the engine's state, hidden cards and all, packed in four integers.

        @private
        """
        return self._state

    @property
    def extras_state(self) -> Extras | None:
        """Return the engine's state of both seats' extras, or None in the traditional mode.

        @private
        """
        return self._extras

    @property
    def last_move(self) -> Move:
        """Return the last of `moves`, without the cost of making the others. There must be one.

        @private
        """
        if self._extras:
            return self._moves[-1]
        return _decode_move(self._last_full_event())

    @property
    def previous_face_up(self) -> Card:
        """Return the face-up card as it lay before the last move. There must have been a move.

        @private
        """
        if self._extras:
            return cards_in(self._raw_events[0][-1].face_up)[0]
        return cards_in(card_field(self._last_full_event(), WAS_FACE_UP))[0]

    def show_to_seat_0(self, cards: Cards) -> None:
        """Make the views say that seat 0 knew these cards of seat 1 before the first move.

        @private
        """
        self._preamble = self._preamble._replace(shown=cards)

    def replay_move(self, move: Move) -> None:
        """Play a recorded move, with chance bringing the cards that the record names.

        It raises InputError if the move cannot have happened. The deal may have moved by then, and
        should be thrown away.

        @private
        """
        if self._to_move is not None and move.seat != self._to_move:
            raise InputError("It is seat {seat}'s turn.", seat=self._to_move)
        self._given_cards = _cards_given_by(move)
        try:
            self.play(move.action)
        finally:
            self._given_cards = 0
        made = self.last_move
        if list(made.drew) != sorted(move.drew):
            raise InputError("It cannot have taken those cards.")
        if made.centre != tuple(move.centre):
            raise InputError("That centre cannot have followed it.")

    @property
    def _seat_of_state(self) -> int:
        """Return the seat whose hand is the state's `mine`. Unlike `to_move`, it is never None."""
        turn = int(self._movers_sight[SIGHT_TURN])
        return self._starter ^ (turn & 1)

    def _last_full_event(self) -> PackedEvent:
        (event,) = EVENT.unpack(self._logs[_FULL_LOG][-EVENT.size :])
        return int(event)

    def _hands_in(self, state: State) -> tuple[Cards, Cards]:
        """Return the hands of seats 0 and 1 in one of this deal's states."""
        mover = self._starter ^ (state.turn & 1)
        mine = cards_in(state.mine)
        theirs = cards_in(state.theirs)
        return (theirs, mine) if mover == 1 else (mine, theirs)

    def _observe(self, seat: int, extras: Extras) -> tuple[Sight, ModeObservation]:
        """Return what a seat sees now of the cards, and of the extras."""
        state = single.unpack_state(self._state)
        if seat == self._seat_of_state:
            return sight_of(state), cast(ModeObservation, observe_mode(extras, state))
        return sight_of(swap_sides(state)), observe_mode_off_turn(extras)

    def _objection_to(self, action: object) -> IllegalAction:
        return objection(self.view(self._to_move or 0), action)

    def _repr_html_(self) -> str:
        return deal_html(self.view(0).scene, self.hands, self.centre)

    def __repr__(self) -> str:
        stage = self._outcome or f"seat {self._to_move} to move"
        return f"<Deal after {self._movers_sight[SIGHT_TURN]} turns: {stage}>"


def _cuts_and_returned_hands(shown: NDArray[np.int64]) -> tuple[_Cuts, _ReturnedHands]:
    """Read what the engine showed while it opened a deal.

    Each seat's row has a mask for each card that it cut, then one for each hand that it returned,
    and then zeros.
    """
    rows = []
    for seat in (0, 1):
        masks = takewhile(bool, shown[seat].data)
        rows.append([cards_in(mask) for mask in masks])
    cuts = [(first[0], second[0]) for first, second in zip(*rows, strict=False) if len(first) == 1]
    returned = [(seat, hand) for seat in (0, 1) for hand in rows[seat][len(cuts) :]]
    return tuple(cuts), tuple(returned)


def _cards_given_by(move: Move) -> int:
    """Pack the cards that chance brought in a recorded move, as `ChanceOutcome.given` has them."""
    taken = (chance.TAKEN, chance.TAKEN_TOO, chance.TAKEN_THIRD)
    laid = (chance.NEW_LEFT, chance.NEW_FACE_UP, chance.NEW_RIGHT)
    given = 0
    for purposes, cards in ((taken, move.drew), (laid, move.centre)):
        for purpose, card in zip(purposes, cards, strict=False):
            given |= (card.index + 1) << (FIELD_BITS * purpose)
    return given


def _decode_move(full_event: PackedEvent) -> Move:
    """Return the Move for an event of the full log, which also holds any new centre."""
    event = decode_event(full_event & _WITHOUT_CENTRE)
    drew: Cards = ()
    if event.kind is not Kind.REPLACE:  # A replace takes a card that was already laid.
        drew = tuple(card for card in (event.got, event.got_too) if card)
    centre: Cards = ()
    for centre_field in single.CENTRE_FIELDS:
        centre += cards_in(card_field(full_event, centre_field))
    return Move(event.seat, Action(event.kind, event.gave, event.slot), drew, centre)


def _centre_of(state: State) -> Cards:
    return cards_in(state.left) + cards_in(state.face_up) + cards_in(state.right)


def _check_seed_and_number(seed: Any, number: Any) -> tuple[int, int]:
    """Return a deal's seed, fresh if it is None, and its number, as kernels' signed integers."""
    seed = seed_or_secret(seed)
    number = whole_number("The deal's number", number, 0, MAX_SEED)
    return signed(seed), signed(number)


def _chance_key(seed: Any, number: Any) -> StreamKey:
    """Return the key of the random stream from which that deal's cards come."""
    seed, number = _check_seed_and_number(seed, number)
    return stream_key(seed, number, chance.CHANCE_LANE)
