"""Deals in which a player is plain Python are played here, a move at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cinco.core.bits import WORD, signed
from cinco.core.streams import RandomBits, random_bits_at, stream_key
from cinco.engine.chance import CHANCE_LANE, PLAYER_LANE
from cinco.engine.single import unpack_state
from cinco.engine.state import Act, State, discards_of, swap_sides
from cinco.game.actions import KINDS, Action, IllegalAction
from cinco.game.cards import cards_in, mask_of
from cinco.game.deal import Deal
from cinco.game.moves import Cards
from cinco.game.rules import ENDINGS, Rules
from cinco.game.view import View
from cinco.strategy.arena.custom import (
    USERS_ERRORS,
    Chooser,
    Score,
    chooser_of,
    describe_error,
    is_player_file,
)
from cinco.strategy.arena.duel import ROW, Rows, Start, moves_of
from cinco.strategy.arena.stakes import Games, is_over
from cinco.strategy.player import Player, action_by, player
from cinco.strategy.players.play import LATE, Trace, begin, dealer_of, trace_of
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import player_name

_SEATS = (0, 1)


class Fault(Exception):
    """A player raised an error or played illegally. The arguments are its name and the cause."""


@dataclass(frozen=True)
class PythonDuel:
    """This plays deals as a `Duel` does, but through `Deal`, and between players of any kinds.

    With `swapped`, A sits in seat 1. If the players have `names`, whatever goes wrong in one of
    them is raised as a Fault.
    """

    players: tuple[Any, ...]
    rules: Rules
    seed: int
    start: Start = "opening"
    swapped: bool = False
    names: tuple[str, ...] | None = None

    def rows(self, first: int, stop: int, games: Games | None = None) -> Rows:
        """Play the deals numbered from `first` up to `stop`, and return a row for each."""
        return self._play_deals(first, stop, games, None)

    def rows_and_moves(
        self, first: int, stop: int, games: Games | None = None
    ) -> tuple[Rows, Rows]:
        """Play the deals from `first` up to `stop`, and return their rows and their moves'."""
        traces: list[Trace] = []
        rows = self._play_deals(first, stop, games, traces)
        trace_array = np.array(traces, np.int64).reshape(-1, len(Trace._fields))
        return rows, moves_of(rows, first, trace_array)

    def _play_deals(
        self, first: int, stop: int, games: Games | None, traces: list[Trace] | None
    ) -> Rows:
        # The run loop asks for no deals before it starts its clock, which is the time to compile.
        if first == stop:
            deal = Deal(0, 0, self.rules)
            action = player("random", 0).choose(deal.view(deal.starter))
            deal.play(action)
            self._start_deal(first)
        choosers = [_chooser_of(contender) for contender in self.players]
        rows = np.zeros(stop - first, ROW)
        for index in range(len(rows)):
            if games is None:
                rows[index] = self._play_deal(first + index, choosers, traces)
                continue
            points = games.scores[index].tolist()  # A's and B's
            score = (points[self._side_in(0)], points[self._side_in(1)])
            if not is_over(*score, games.target):
                rows[index] = self._play_deal(first + index, choosers, traces, score, games.target)
        return rows

    def _play_deal(
        self,
        number: int,
        choosers: list[Chooser | None],
        traces: list[Trace] | None,
        score: Score | None = None,
        target: int = 15,
    ) -> tuple[int, ...]:
        """Play one deal and return its row, adding its moves to `traces` unless that is None."""
        deal = self._start_deal(number)
        opening = deal.view(0)
        first_hands = deal.hands
        streams = [stream_key(signed(self.seed), number, PLAYER_LANE + seat) for seat in _SEATS]
        seated = []
        for seat in _SEATS:
            side = self._side_in(seat)
            chooser = choosers[side] or _named_chooser(self.players[side], streams[seat] & WORD)
            seated.append(chooser)

        moves = 0
        while deal.to_move is not None:
            seat = deal.to_move
            bits = random_bits_at(streams[seat], moves)
            moves += 1
            try:
                action = seated[seat](deal.view(seat), bits, score, target)
                if traces is None:
                    deal.play(action)
                else:
                    traces.append(_play_and_trace(deal, action))
            except USERS_ERRORS as error:
                self._blame(self._side_in(seat), number, error)
                raise
        return _row_of(deal, opening, first_hands, moves, seat_of_a=self._side_in(0))

    def _blame(self, side: int, number: int, error: BaseException) -> None:
        """Raise an error that names a player and the deal, or else note them on its own error."""
        where = f"in deal {number} of seed {self.seed}"
        is_illegal = isinstance(error, IllegalAction)
        if self.names:
            if is_illegal:
                cause = f"It played illegally {where}: {error}"
            else:
                cause = f"It raised an error {where}: {describe_error(error)}"
            raise Fault(self.names[side], cause) from error
        who = name_of(self.players[side])
        if is_illegal:
            raise IllegalAction(f"{who}, {where}: {error}") from None
        error.add_note(f"The player {who} raised this, {where}.")

    def _side_in(self, seat: int) -> int:
        """Return 0 if A sits in a seat, and 1 if B does. It also turns a side into its seat."""
        return 1 - seat if self.swapped else seat

    def _start_deal(self, number: int) -> Deal:
        if self.start == "opening":
            return Deal(self.seed, number, self.rules)
        chance_seed = stream_key(signed(self.seed), number, CHANCE_LANE) & WORD
        if not isinstance(self.start, str):
            return self.start.deal(chance_seed)
        world, starter, _ = begin(dealer_of(self.rules, self.seed), number, LATE)
        return _deal_from_state(world.state, starter, chance_seed, self.rules)


def name_of(contender: Any) -> str:
    """Return a player's name: the text itself, or the name of its function or class."""
    if isinstance(contender, str):
        is_file = is_player_file(contender) or contender.casefold().endswith(".npz")
        return contender if is_file else player_name(contender)
    if type(contender) is Player:
        return contender.name
    return str(getattr(contender, "__name__", type(contender).__name__))


def _named_chooser(name: str, seed: int) -> Chooser:
    choose = player(name, seed).choose
    return lambda view, bits, score=None, target=15: choose(view, score, target)


def _chooser_of(contender: Any) -> Chooser | None:
    """Return the way to ask a player, or None for a named one, who is made anew for each deal."""
    if isinstance(contender, str):
        return None
    if not isinstance(contender, Policy):
        return chooser_of(contender)

    def ask(view: View, bits: RandomBits, score: Score | None = None, target: int = 15) -> Action:
        """Play a strategy file's policy, which knows nothing of the score."""
        return action_by(contender, view, bits)

    return ask


def _deal_from_state(state: State, starter: int, seed: int, rules: Rules) -> Deal:
    """Arrange a deal from a state seen by its starter, with random face-down centre cards."""
    if starter == 1:
        state = swap_sides(state)  # so that `mine` is seat 0's
    stock = cards_in(state.stock)
    left, right = np.random.default_rng(seed).permutation(len(stock))[:2]
    return Deal.arrange(
        hands=(cards_in(state.mine), cards_in(state.theirs)),
        centre=(stock[left], *cards_in(state.face_up), stock[right]),
        discards=cards_in(discards_of(state)),
        starter=starter,
        to_move=starter,
        last_actions=(KINDS[state.my_last], KINDS[state.their_last]),
        seed=seed,
        rules=rules,
    )


def _play_and_trace(deal: Deal, action: Action) -> Trace:
    """Play an action, and return the record of it that a compiled duel would keep."""
    before = unpack_state(deal.packed_state)
    extras = deal.extras_state
    deal.play(action)
    after = unpack_state(deal.packed_state)
    return trace_of(before, extras, Act(*action.act), after)


def _row_of(
    deal: Deal, opening: View, first_hands: tuple[Cards, Cards], moves: int, seat_of_a: int
) -> tuple[int, ...]:
    """Return a finished deal's fields in the order of `ROW`, given seat 0's first view."""
    assert deal.outcome
    final = deal.view(0)
    fields = {
        "starter": deal.starter ^ seat_of_a,
        "ending": ENDINGS.index(deal.outcome.ending),
        "turns": final.turn - opening.turn,
        "moves": moves,
        "first_deck": opening.deck_size,
        "deck": final.deck_size,
    }
    last_hands = deal.hands
    for seat, letter in ((seat_of_a, "a"), (1 - seat_of_a, "b")):
        fields[f"hand_{letter}"] = mask_of(first_hands[seat])
        fields[f"points_{letter}"] = deal.outcome.points[seat]
        fields[f"sum_{letter}"] = sum(card.rank for card in last_hands[seat])
        fields[f"cards_{letter}"] = len(last_hands[seat])
    return tuple(fields[name] for name in ROW.names or ())
