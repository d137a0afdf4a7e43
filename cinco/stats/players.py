"""A simulation's players are told apart here, and those in plain Python are given their deals.

A player is a built-in one's name, a function `(sight, random_bits)` for numba to compile, or
plain Python: a function of a `View`, or an object with such a `choose` method. The first two
kinds play inside one kernel, in a `Duel`. The third needs a `PythonDuel`.
"""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np

from cinco.core.bits import WORD, signed
from cinco.core.checks import brief
from cinco.core.streams import stream_key
from cinco.engine.chance import CHANCE_LANE, PLAYER_LANE
from cinco.engine.single import unpack_state
from cinco.engine.state import Act, State, discards_of, swap_sides
from cinco.game.actions import KINDS, Action, IllegalAction
from cinco.game.cards import cards_in, mask_of
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import ENDINGS, Rules
from cinco.game.view import View
from cinco.strategy.arena.duel import ROW, Duel, Rows, moves_of
from cinco.strategy.player import Player, player
from cinco.strategy.players.play import LATE, Trace, begin, dealer_of, trace_of
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import player_name

_IDENTITY_DIGITS = 16


@dataclass(frozen=True)
class PythonDuel:
    """This plays deals as a `Duel` does, but a move at a time through `Deal`."""

    players: tuple[Any, ...]
    rules: Rules
    seed: int
    start: str | Position

    def rows(self, first: int, stop: int) -> Rows:
        """Play the deals numbered from `first` up to `stop`, and return a row for each."""
        return self._play_deals(first, stop, None)

    def rows_and_moves(self, first: int, stop: int) -> tuple[Rows, Rows]:
        """Play the deals from `first` up to `stop`, and return their rows and their moves'."""
        traces: list[Trace] = []
        rows = self._play_deals(first, stop, traces)
        trace_array = np.array(traces, np.int64).reshape(-1, len(Trace._fields))
        return rows, moves_of(rows, first, trace_array)

    def _play_deals(self, first: int, stop: int, traces: list[Trace] | None) -> Rows:
        # The run loop asks for no deals before it starts its clock, which is the time to compile.
        if first == stop:
            deal = Deal(0, 0, self.rules)
            action = player("random", 0).choose(deal.view(deal.starter))
            deal.play(action)
        return np.array([self._play_deal(number, traces) for number in range(first, stop)], ROW)

    def _play_deal(self, number: int, traces: list[Trace] | None) -> tuple[int, ...]:
        """Play one deal and return its row, adding its moves to `traces` unless that is None."""
        deal = self._start_deal(number)
        opening = deal.view(0)
        choosers = [self._chooser(seat, number) for seat in (0, 1)]
        moves = 0
        while deal.to_move is not None:
            seat = deal.to_move
            action = choosers[seat](deal.view(seat))
            moves += 1
            try:
                if traces is None:
                    deal.play(action)
                else:
                    traces.append(_play_and_trace(deal, action))
            except IllegalAction as error:
                who = name_of(self.players[seat])
                raise IllegalAction(
                    f"{who}, in deal {number} of seed {self.seed}: {error}"
                ) from None
        return _row_of(deal, opening, moves)

    def _start_deal(self, number: int) -> Deal:
        if self.start == "opening":
            return Deal(self.seed, number, self.rules)
        chance_seed = self._seed_for(number, CHANCE_LANE)
        if isinstance(self.start, Position):
            return self.start.deal_with_known(chance_seed)
        world, starter, _ = begin(dealer_of(self.rules, self.seed), number, LATE)
        return _deal_from_state(world.state, starter, chance_seed, self.rules)

    def _chooser(self, seat: int, number: int) -> Callable[[View], Action]:
        """Return the function that picks a seat's actions in the deal of this number."""
        contender = self.players[seat]
        if isinstance(contender, str):
            contender = player(contender, self._seed_for(number, PLAYER_LANE + seat))
        choose: Callable[[View], Action] = getattr(contender, "choose", contender)
        return choose

    def _seed_for(self, number: int, lane: int) -> int:
        """Derive an unsigned seed from the key of one random stream of one deal."""
        key = stream_key(signed(self.seed), number, lane)
        return int(key) & WORD


def duel_of(
    players: Sequence[Any], rules: Rules, seed: int, start: str | Position
) -> Duel | PythonDuel:
    """Pair two players in a compiled `Duel`, or in a `PythonDuel` if either is plain Python.

    Raises:
        ValueError: If there are not two valid players, or a compiled one meets a plain one.
    """
    is_list = isinstance(players, Sequence) and not isinstance(players, str | bytes)
    if not is_list or len(players) != 2:
        raise ValueError(f"Give two players, as in ('cuervo', 'greedy'), not {brief(players)}.")
    first, second = (each.name if isinstance(each, Player) else each for each in players)
    if not _takes_a_view(first) and not _takes_a_view(second):
        return Duel((first, second), rules, seed, start)
    if _is_compiled(first) or _is_compiled(second):
        raise ValueError("A compiled player cannot meet a plain Python one.")
    # A Duel checks and normalises the other arguments.
    checked = Duel(("random", "random"), rules, seed, start)
    pair = tuple(each if _takes_a_view(each) else player_name(each) for each in (first, second))
    return PythonDuel(pair, checked.rules, checked.seed, checked.start)


def name_of(contender: Any) -> str:
    """Return a player's name: the text itself, or the name of its function or class."""
    if isinstance(contender, str):
        return contender
    return str(getattr(contender, "__name__", type(contender).__name__))


def identity_of(duel: Duel | PythonDuel) -> str:
    """Return a hash that changes when a strategy is retrained or a player's own code is edited."""
    first, second = (each if isinstance(each, str | Policy) else "random" for each in duel.players)
    strategies = Duel((first, second), duel.rules, 0).identity
    digest = hashlib.sha256(strategies.encode())
    for contender in duel.players:
        uncompiled = getattr(contender, "py_func", contender)
        function = getattr(contender, "choose", uncompiled)
        if hasattr(function, "__code__"):
            digest.update(_describe_code(function.__code__).encode())
    return digest.hexdigest()[:_IDENTITY_DIGITS]


def _describe_code(code: Any) -> str:
    """Describe a code object, or one of its constants, in the same way in every process."""
    if isinstance(code, CodeType):
        constants = "".join(map(_describe_code, code.co_consts))
        return code.co_code.hex() + str(code.co_names) + constants
    if isinstance(code, frozenset):  # whose order varies from one process to the next
        return repr(sorted(map(repr, code)))
    return repr(code)


def _takes_a_view(contender: Any) -> bool:
    if hasattr(contender, "choose"):
        return True
    return callable(contender) and not _is_compiled(contender)


def _is_compiled(contender: Any) -> bool:
    """Tell whether this is a `Policy` or a function to compile.

    Such a function has two required parameters, where a function of a view has one.
    """
    if not callable(contender) or hasattr(contender, "choose"):
        return isinstance(contender, Policy)
    required = [
        parameter
        for parameter in inspect.signature(contender).parameters.values()
        if parameter.default is parameter.empty
        and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    ]
    return len(required) == 2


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


def _row_of(deal: Deal, opening: View, moves: int) -> tuple[int, ...]:
    """Return a finished deal's fields in the order of `ROW`, given seat 0's first view."""
    assert deal.outcome
    final = deal.view(0)
    fields = {
        "starter": deal.starter,
        "ending": ENDINGS.index(deal.outcome.ending),
        "turns": final.turn - opening.turn,
        "moves": moves,
        "first_deck": opening.deck_size,
        "deck": final.deck_size,
    }
    for seat, letter in enumerate("ab"):
        fields[f"hand_{letter}"] = mask_of(deal.opening.hands[seat])
        fields[f"points_{letter}"] = deal.outcome.points[seat]
        fields[f"sum_{letter}"] = sum(card.rank for card in deal.hands[seat])
        fields[f"cards_{letter}"] = len(deal.hands[seat])
    return tuple(fields[name] for name in ROW.names or ())
