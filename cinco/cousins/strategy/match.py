"""A game at the table, against a computer player or a friend, in the shape that the store saves."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Self

from cinco.core.checks import MAX_SEED, choose_by_name, seed_or_secret
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.cousins.game import records
from cinco.cousins.game.actions import Action
from cinco.cousins.game.cards import House, house_named
from cinco.cousins.game.game import Game, IllegalAction, Move
from cinco.cousins.game.rules import Rules
from cinco.cousins.game.view import View
from cinco.cousins.strategy.players import PLAYERS, player

FRIEND = "friend"  # the rival, if it is a person
RIVAL_SEAT = 1  # whoever started the match has seat 0
_RESIGN = "resign "  # with a house, this is the last entry in the journal of a resigned game


class Match:
    """A game with its two seats. Its seed is saved with it, so that reloading never rerolls a die.

    Attributes:
        house: The house of seat 0.
        rival: Who sits in seat 1: the name of a computer player, or FRIEND.
        resigned: The house that resigned, if one did.
    """

    def __init__(
        self, game: Game, seed: int, house: object, rival: object, resigned: object = None
    ) -> None:
        self._game = game
        self._seed = seed
        self.house = house_named(house)
        self.rival = choose_by_name("rival", rival, (*PLAYERS, FRIEND))
        self.resigned: House | None = None
        if resigned is not None:
            self.resign(house_named(resigned))

    @classmethod
    def start(cls, rules: Rules, house: object, rival: object) -> Self:
        """Start a match with a fresh secret seed, in which seat 0 plays `house`."""
        seed = seed_or_secret()
        return cls(Game(seed, rules=rules), seed, house, rival)

    @classmethod
    def restore(cls, header: Json, journal: Sequence[Any]) -> Self:
        """Rebuild a match from the `header` and the `journal` that the store saved."""
        moves = list(journal)
        resigned = None
        last_action = moves[-1][0] if moves else ""
        if last_action.startswith(_RESIGN):
            resigned = last_action.removeprefix(_RESIGN)
            moves.pop()
        game = records.replay(header, moves, header["seed"])
        return cls(game, header["seed"], header["house"], header["rival"], resigned)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Import a record, with a fresh seed. One that names no seats is York's against cuervo."""
        record = records.parse_record(text)
        seed = seed_or_secret()
        house = record.get("house", "york")
        rival = record.get("rival", "cuervo")
        return cls(records.loads(text, seed), seed, house, rival, record.get("resigned"))

    def to_json(self) -> str:
        """Return the record of the finished match, or raise InputError if it is unfinished."""
        if not self.over:
            raise InputError("The game is unfinished, and its record would show the rival's hand.")
        return self.identity()

    def identity(self) -> str:
        """Return the record so far, with both hands, by which the store knows a second copy."""
        record = {**self._header_without_seed(), "moves": self._game.moves}
        if self.resigned:
            record["resigned"] = self.resigned
        return json.dumps(record)

    def header(self) -> Json:
        """Return all that the store saves apart from the journal, the secret seed included."""
        return {**self._header_without_seed(), "seed": self._seed}

    def _header_without_seed(self) -> Json:
        header = {**records.header_of(self._game), "house": self.house, "rival": self.rival}
        if self.rival == FRIEND:
            header["format"] = records.BETWEEN_PEOPLE
        return header

    @property
    def journal(self) -> Sequence[Move]:
        """The moves so far, followed by the resignation if there was one."""
        if self.resigned:
            return (*self._game.moves, Move(f"{_RESIGN}{self.resigned}", ()))
        return self._game.moves

    @property
    def over(self) -> bool:
        """Whether a house has won, on the board or by the other's resignation."""
        return self.winner is not None

    @property
    def winner(self) -> House | None:
        """The house that won, or None while the match goes on."""
        if self.resigned:
            return self.resigned.rival
        outcome = self._game.outcome
        return outcome.winner if outcome else None

    @property
    def to_move(self) -> House | None:
        """The house that must decide, or None once the match is over."""
        return None if self.resigned else self._game.to_move

    def house_at(self, seat: int) -> House:
        """Return the house that seat 0 or seat 1 plays."""
        return self.house.rival if seat else self.house

    def view(self, seat: int = 0) -> View:
        """Return all that a seat knows of the game."""
        return self._game.view(self.house_at(seat))

    def summary(self) -> Json:
        """Return what a list of matches shows, none of which is secret."""
        return {
            "house": self.house,
            "rival": self.rival,
            "variant": self._game.rules.variant,
            "round": self.view().round,
            "winner": self.winner,
        }

    def act(self, action: Action | str, seat: int = 0) -> None:
        """Play an action for a seat, or raise IllegalAction if it is illegal or out of turn."""
        if self.over:
            raise IllegalAction("The game is over.")
        if self.to_move is not self.house_at(seat):
            raise IllegalAction("It is the rival's turn.")
        self._game.play(action)

    def resign(self, house: House) -> None:
        """End the match as a loss for `house`, or raise IllegalAction if it is already over."""
        if self.over:
            raise IllegalAction("The game is over.")
        self.resigned = house

    def prepare_reply(self) -> Callable[[], Action]:
        """Return a function, safe to call in any thread, that works out seat 1's next action.

        If the rival is a friend, "cuervo" takes their place.
        """
        name = "cuervo" if self.rival == FRIEND else self.rival
        seed = (self._seed + len(self.journal) + 1) & MAX_SEED
        rival = player(name, seed)
        view = self.view(RIVAL_SEAT)
        return lambda: rival.choose(view)
