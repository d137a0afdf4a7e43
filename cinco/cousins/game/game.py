"""One game, from set-up to victory. Every move goes through the engine."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import MAX_SEED, brief, seed_or_secret, whole_number
from cinco.core.errors import InputError, at
from cinco.core.streams import stream_key
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.rules import BEGIN
from cinco.cousins.engine.sight import hide
from cinco.cousins.engine.single import advance, blank
from cinco.cousins.game.actions import Action, decoded
from cinco.cousins.game.cards import HOUSES, House, house_named
from cinco.cousins.game.events import Event, as_seen, noted
from cinco.cousins.game.rules import Outcome, Rules, checked_rules
from cinco.cousins.game.view import PHASES, View, house_at, outcome_of


class IllegalAction(InputError):
    """The rules do not allow this action now."""


class Move(NamedTuple):
    """An action's text, and what chance then brought: faces of dice and indices of cards."""

    action: str
    chance: tuple[int, ...]


class Game:
    """The whole truth of a game. Whoever decides should get `view(house)` instead.

    `seed` and `number` fix its chance; without a seed it takes a fresh one.
    """

    def __init__(
        self, seed: int | None = None, number: int = 0, rules: Rules | None = None
    ) -> None:
        self._prepare(seed, number, rules)
        self.opening = self._advance(BEGIN, ())

    @classmethod
    def replay(
        cls,
        opening: Sequence[int],
        moves: Iterable[Move] = (),
        rules: Rules | None = None,
        seed: int | None = None,
    ) -> Self:
        """A recorded game, card for card and die for die. Later chance comes from the seed."""
        game = cls.__new__(cls)
        game._prepare(seed, 0, rules)
        game.opening = game._advance(BEGIN, opening)
        if game.opening != tuple(opening):
            raise InputError("That cannot have been the first deal.")
        for count, (action, chance) in enumerate(moves, start=1):
            with at("Move {number}", number=count):
                game._play(action, chance)
                if game.moves[-1].chance != tuple(chance):
                    raise InputError("Those dice or cards cannot have followed it.")
        return game

    def _prepare(self, seed: int | None, number: int, rules: Rules | None) -> None:
        seed = seed_or_secret(seed)
        number = whole_number("The game's number", number, 0, MAX_SEED)
        self.rules = checked_rules(rules)
        self.moves: tuple[Move, ...] = ()
        self._states, self._tapes = blank(st.STATE), blank(tp.TAPE)
        self._histories: tuple[tuple[Event, ...], ...] = ((), ())
        tp.cue(self._tapes[0], stream_key(signed(seed), signed(number), tp.CHANCE_LANE))

    @property
    def to_move(self) -> House | None:
        """None once the game is over."""
        return house_at(self._states[0].mover)

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of(self._states[0])

    def view(self, house: House | str) -> View:
        house = house if isinstance(house, House) else house_named(house)
        sight = self._states.copy()
        hide(sight[0], house.side)
        acts = self._acts if house is self.to_move else ()
        return View(house, self.rules, self._histories[house.side], sight.tobytes(), acts)

    def play(self, action: Action | str) -> None:
        """Move for the side to move; raises IllegalAction and changes nothing if illegal."""
        self._play(action, ())

    def _play(self, action: Action | str, given: Sequence[int]) -> None:
        mover, wanted = self.to_move, " ".join(str(action).lower().split())
        if mover is None:
            raise IllegalAction("The game is over.")
        for act in self._acts:
            if str(legal := decoded(act, self.rules._ids)) == wanted:
                chance = self._advance(act, given, Event("action", mover, legal))
                self.moves += (Move(wanted, chance),)
                return
        raise IllegalAction(
            "{house} cannot {action} in the {phase} phase. Choose from the view's legal_actions.",
            house=mover.title(),
            action=brief(wanted),
            phase=PHASES[self._states[0].phase],
        )

    def _advance(self, act: int, given: Sequence[int], *events: Event) -> tuple[int, ...]:
        given = [whole_number("A die or a card", value, 0, st.CARDS - 1) for value in given]
        # New arrays at each step, so that a shallow copy is a game of its own.
        states, tapes = self._states.copy(), self._tapes.copy()
        tape, out = tapes[0], np.empty(st.MOST_OPTIONS, np.int64)
        tape.givens = min(len(given), tp.MOST_DRAWS)
        tape.given[: tape.givens] = given[: tape.givens]
        count = advance(states, self.rules._box, tapes, act, out)
        self._states, self._tapes, self._acts = states, tapes, tuple(out[:count].tolist())
        events += tuple(noted(note, self.rules) for note in tape.notes[: tape.noted].tolist())
        self._histories = tuple(
            history + tuple(as_seen(event, house) for event in events)
            for house, history in zip(HOUSES, self._histories, strict=True)
        )
        return tuple(tape.drawn[: tape.draws].tolist())

    def __repr__(self) -> str:
        stage = f"{self.outcome.winner} won" if self.outcome else f"{self.to_move} to move"
        return f"<Game in round {self._states[0].round_number}: {stage}>"
