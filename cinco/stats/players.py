"""The kinds of player that a simulation takes, and deals for those written in plain Python."""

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
from cinco.engine.single import unpacked
from cinco.engine.state import Act, State, discards_of, turned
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


@dataclass(frozen=True)
class PythonDuel:
    """Like a `Duel`, but a move at a time through `Deal`, for a function of a `View`."""

    players: tuple[Any, ...]
    rules: Rules
    seed: int
    start: str | Position

    def rows(self, first: int, stop: int) -> Rows:
        return self._rows(first, stop, None)

    def rows_and_moves(self, first: int, stop: int) -> tuple[Rows, Rows]:
        traces: list[Trace] = []
        rows = self._rows(first, stop, traces)
        columns = len(Trace._fields)
        return rows, moves_of(rows, first, np.array(traces, np.int64).reshape(-1, columns))

    def _rows(self, first: int, stop: int, traces: list[Trace] | None) -> Rows:
        if first == stop:  # asked for before the clock starts: compile now
            deal = Deal(0, 0, self.rules)
            deal.play(player("random", 0).choose(deal.view(deal.starter)))
        return np.array([self._row(number, traces) for number in range(first, stop)], ROW)

    def _row(self, number: int, traces: list[Trace] | None) -> tuple[int, ...]:
        deal, moves = self._dealt(number), 0
        opening = deal.view(0)
        choosers = [self._chooser(seat, number) for seat in (0, 1)]
        while (seat := deal.to_move) is not None:
            action, moves = choosers[seat](deal.view(seat)), moves + 1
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

    def _dealt(self, number: int) -> Deal:
        if isinstance(self.start, Position):
            return self.start.deal_with_known(self._seed_of(number, CHANCE_LANE))
        if self.start == "opening":
            return Deal(self.seed, number, self.rules)
        w, starter, _ = begin(dealer_of(self.rules, self.seed), number, LATE)
        return _arranged(w.state, starter, self._seed_of(number, CHANCE_LANE), self.rules)

    def _chooser(self, seat: int, number: int) -> Callable[[View], Action]:
        chooser = self.players[seat]
        if isinstance(chooser, str):
            chooser = player(chooser, self._seed_of(number, PLAYER_LANE + seat))
        return getattr(chooser, "choose", chooser)  # type: ignore[no-any-return]

    def _seed_of(self, number: int, lane: int) -> int:
        return stream_key(signed(self.seed), number, lane) & WORD


def duel_of(
    players: Sequence[Any], rules: Rules, seed: int, start: str | Position
) -> Duel | PythonDuel:
    if isinstance(players, str | bytes) or not isinstance(players, Sequence) or len(players) != 2:
        raise ValueError(f"Give two players, as in ('cuervo', 'greedy'), not {brief(players)}.")
    a, b = (p.name if isinstance(p, Player) else p for p in players)
    if not (_takes_a_view(a) or _takes_a_view(b)):
        return Duel((a, b), rules, seed, start)
    if any(_is_compiled(p) for p in (a, b)):
        raise ValueError("A compiled player cannot meet a plain Python one.")
    checked = Duel(("random", "random"), rules, seed, start)
    pair = tuple(p if _takes_a_view(p) else player_name(p) for p in (a, b))
    return PythonDuel(pair, checked.rules, checked.seed, checked.start)


def name_of(contender: Any) -> str:
    if isinstance(contender, str):
        return contender
    return str(getattr(contender, "__name__", type(contender).__name__))


def identity_of(duel: Duel | PythonDuel) -> str:
    """Changes when a strategy is retrained or a player's own code is edited."""
    a, b = (p if isinstance(p, str | Policy) else "random" for p in duel.players)
    digest = hashlib.sha256(Duel((a, b), duel.rules, 0).identity.encode())
    for contender in duel.players:
        function = getattr(contender, "choose", getattr(contender, "py_func", contender))
        if hasattr(function, "__code__"):
            digest.update(_described(function.__code__).encode())
    return digest.hexdigest()[:16]


def _described(code: Any) -> str:
    if isinstance(code, CodeType):
        return code.co_code.hex() + str(code.co_names) + "".join(map(_described, code.co_consts))
    return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code)


def _takes_a_view(contender: Any) -> bool:
    return hasattr(contender, "choose") or (callable(contender) and not _is_compiled(contender))


def _is_compiled(contender: Any) -> bool:
    """A function of a view has one required parameter; one to compile has two."""
    if not callable(contender) or hasattr(contender, "choose"):
        return isinstance(contender, Policy)
    parameters = inspect.signature(contender).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 2


def _arranged(s: State, starter: int, seed: int, rules: Rules) -> Deal:
    s = turned(s) if starter else s
    left, right = np.random.default_rng(seed).permutation(s.stock.bit_count())[:2]
    stock = cards_in(s.stock)
    return Deal.arrange(
        hands=(cards_in(s.mine), cards_in(s.theirs)),
        centre=(stock[left], *cards_in(s.face_up), stock[right]),
        discards=cards_in(discards_of(s)),
        starter=starter,
        to_move=starter,
        last_actions=(KINDS[s.my_last], KINDS[s.their_last]),
        seed=seed,
        rules=rules,
    )


def _play_and_trace(deal: Deal, action: Action) -> Trace:
    before, extras = unpacked(deal._state), deal._extras
    deal.play(action)
    return trace_of(before, extras, Act(*action.act), unpacked(deal._state))


def _row_of(deal: Deal, opening: View, moves: int) -> tuple[int, ...]:
    assert deal.outcome
    view = deal.view(0)
    fields = {"starter": deal.starter, "ending": ENDINGS.index(deal.outcome.ending)}
    fields |= {"turns": view.turn - opening.turn, "moves": moves}
    fields |= {"first_deck": opening.deck_size, "deck": view.deck_size}
    for seat, who in enumerate("ab"):
        fields[f"hand_{who}"] = mask_of(deal.opening.hands[seat])
        fields[f"points_{who}"] = deal.outcome.points[seat]
        fields[f"sum_{who}"] = sum(card.rank for card in deal.hands[seat])
        fields[f"cards_{who}"] = len(deal.hands[seat])
    return tuple(fields[name] for name in ROW.names or ())
