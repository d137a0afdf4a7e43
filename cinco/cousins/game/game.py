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
from cinco.cousins.engine.single import advance, new_records
from cinco.cousins.engine.state import PackedAction
from cinco.cousins.game.actions import Action, decode_action
from cinco.cousins.game.cards import HOUSES, House, house_named
from cinco.cousins.game.events import Event, decode_note, hide_secrets
from cinco.cousins.game.rules import Outcome, Rules, check_rules
from cinco.cousins.game.view import PHASES, View, house_at, outcome_of


class IllegalAction(InputError):
    """The rules do not allow this action now. It is a `ValueError`.

    Example:
        >>> from cinco import cousins
        >>> try:
        ...     cousins.Game(seed=7).play("accept")
        ... except cousins.IllegalAction as error:
        ...     print(error)
        York cannot 'accept' in the swap phase. Choose from the view's legal_actions.
    """


class Move(NamedTuple):
    """An action's text, and what chance then brought: faces of dice and indices of cards."""

    action: str
    chance: tuple[int, ...]


class Game:
    """The whole truth of a game. Whoever decides should get `view(house)` instead.

    Args:
        seed: Fixes the game's cards and dice. Without one they differ each time.
        number: Which of the seed's games this is, as `simulate` numbers them.
        rules: The options and the deck, if they are not the default ones.

    Attributes:
        rules: The options and the deck.
        opening: What chance brought before the first move, as indices of cards.
        moves: Each action played so far, with the cards and dice that followed it.

    Raises:
        ValueError: If the seed, the number or the rules are not valid.

    Example:
        >>> from cinco import cousins
        >>> cousins.Game(seed=7)
        <Game in round 1: york to move>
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
        """Rebuild a recorded game, card for card and die for die.

        Args:
            opening: The recorded game's `opening`.
            moves: Its `moves`, or the first few of them.
            rules: Its `rules`.
            seed: Fixes the cards and dice that come after the last recorded move.

        Raises:
            ValueError: If a move is illegal, or the cards or dice are impossible.

        Example:
            >>> from cinco import cousins
            >>> game = cousins.Game(seed=7)
            >>> again = cousins.Game.replay(game.opening, game.moves)
            >>> again.view("york").hand == game.view("york").hand
            True
        """
        game: Self = cls.__new__(cls)
        game._prepare(seed, 0, rules)
        game.opening = game._advance(BEGIN, opening)
        if game.opening != tuple(opening):
            raise InputError("That cannot have been the first deal.")
        for number, (action, chance) in enumerate(moves, start=1):
            with at("Move {number}", number=number):
                game._play(action, chance)
                if game.moves[-1].chance != tuple(chance):
                    raise InputError("Those dice or cards cannot have followed it.")
        return game

    def _prepare(self, seed: int | None, number: int, rules: Rules | None) -> None:
        """Check the arguments, and make the engine's records for a game that is not yet dealt."""
        seed = seed_or_secret(seed)
        number = whole_number("The game's number", number, 0, MAX_SEED)
        self.rules = check_rules(rules)
        self.moves: tuple[Move, ...] = ()
        self._states = new_records(st.STATE)
        self._tapes = new_records(tp.TAPE)
        self._options: tuple[PackedAction, ...] = ()
        self._histories: tuple[tuple[Event, ...], ...] = ((), ())
        tp.rewind(self._tapes[0], stream_key(signed(seed), signed(number), tp.CHANCE_LANE))

    @property
    def to_move(self) -> House | None:
        """The house that must decide, or None once the game is over."""
        return house_at(self._states[0].mover)

    @property
    def outcome(self) -> Outcome | None:
        """The `winner` and the `ending`, or None while the game goes on."""
        return outcome_of(self._states[0])

    def view(self, house: House | str) -> View:
        """Return all that one house knows of the game now. Later moves do not change it.

        Args:
            house: "york" or "lancaster".

        Raises:
            ValueError: If there is no such house.

        Example:
            >>> from cinco import cousins
            >>> view = cousins.Game(seed=7).view("lancaster")
            >>> len(view.hand), view.legal_actions
            (6, ())
        """
        if not isinstance(house, House):
            house = house_named(house)
        sight = self._states.copy()
        hide(sight[0], house.side)
        options = self._options if house is self.to_move else ()
        return View(house, self.rules, self._histories[house.side], sight.tobytes(), options)

    def play(self, action: Action | str) -> None:
        """Play an action for the house that is to move.

        Args:
            action: One of that house's `legal_actions`, or its text.

        Raises:
            IllegalAction: If the action is not legal now. The game is then unchanged.

        Example:
            >>> from cinco import cousins
            >>> game = cousins.Game(seed=7)
            >>> game.play(game.view("york").legal_actions[0])
            >>> game
            <Game in round 1: lancaster to move>
        """
        self._play(action, ())

    def _play(self, action: Action | str, given: Sequence[int]) -> None:
        """Play an action, with the cards and dice that follow it dictated by `given`."""
        mover = self.to_move
        if mover is None:
            raise IllegalAction("The game is over.")
        wanted = " ".join(str(action).lower().split())
        for option in self._options:
            legal = decode_action(option, self.rules.card_ids)
            if str(legal) == wanted:
                chance = self._advance(option, given, Event("action", mover, legal))
                self.moves += (Move(wanted, chance),)
                return
        raise IllegalAction(
            "{house} cannot {action} in the {phase} phase. Choose from the view's legal_actions.",
            house=mover.title(),
            action=brief(wanted),
            phase=PHASES[self._states[0].phase],
        )

    def _advance(
        self, action: PackedAction, given: Sequence[int], *events: Event
    ) -> tuple[int, ...]:
        """Step the engine, and return the cards and dice that it drew.

        It draws those `given` first, where it can. Both histories get `events`, and then all that
        happened in the step.
        """
        given = [whole_number("A die or a card", value, 0, st.CARDS - 1) for value in given]
        # New arrays at each step, so that a shallow copy is a game of its own.
        states = self._states.copy()
        tapes = self._tapes.copy()
        tape = tapes[0]
        tape.givens = min(len(given), tp.MOST_DRAWS)
        tape.given[: tape.givens] = given[: tape.givens]
        options = np.empty(st.MOST_OPTIONS, np.int64)
        count = advance(states, self.rules.boxes, tapes, action, options)
        self._states = states
        self._tapes = tapes
        self._options = tuple(options[:count].tolist())

        notes = tape.notes[: tape.noted].tolist()
        events += tuple(decode_note(note, self.rules) for note in notes)
        histories = []
        for house in HOUSES:
            seen = tuple(hide_secrets(event, house) for event in events)
            histories.append(self._histories[house.side] + seen)
        self._histories = tuple(histories)
        return tuple(tape.drawn[: tape.draws].tolist())

    def __repr__(self) -> str:
        stage = f"{self.outcome.winner} won" if self.outcome else f"{self.to_move} to move"
        return f"<Game in round {self._states[0].round_number}: {stage}>"
