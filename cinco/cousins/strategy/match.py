"""A game at the table, in the shape that the store saves."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Self

from cinco.core.checks import MAX_SEED, named, seed_or_secret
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
_RESIGN = "resign "  # and a house: the last entry of such a game's journal


class Match:
    """The seed is saved with it, so that reloading never rerolls a die. `house` is seat 0's."""

    def __init__(
        self, game: Game, seed: int, house: object, rival: object, resigned: object = None
    ) -> None:
        self._game, self._seed = game, seed
        self.house, self.rival = house_named(house), named("rival", rival, (*PLAYERS, FRIEND))
        self.resigned: House | None = None
        if resigned is not None:
            self.resign(house_named(resigned))

    @classmethod
    def start(cls, rules: Rules, house: object, rival: object) -> Self:
        seed = seed_or_secret()
        return cls(Game(seed, rules=rules), seed, house, rival)

    @classmethod
    def restore(cls, header: Json, journal: Sequence[Any]) -> Self:
        moves, resigned = list(journal), None
        if moves and moves[-1][0].startswith(_RESIGN):
            resigned = moves.pop()[0].removeprefix(_RESIGN)
        game = records.replay(header, moves, header["seed"])
        return cls(game, header["seed"], header["house"], header["rival"], resigned)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        record, seed = records.read(text), seed_or_secret()
        sides = record.get("house", "york"), record.get("rival", "cuervo")
        return cls(records.loads(text, seed), seed, *sides, record.get("resigned"))

    def to_json(self) -> str:
        if not self.over:
            raise InputError("The game is unfinished, and its record would show the rival's hand.")
        resigned = {"resigned": self.resigned} if self.resigned else {}
        return json.dumps({**self._described(), "moves": self._game.moves, **resigned})

    def header(self) -> Json:
        return {**self._described(), "seed": self._seed}

    def _described(self) -> Json:
        described = {**records.header_of(self._game), "house": self.house, "rival": self.rival}
        return described | {"format": records.BETWEEN_PEOPLE} if self.rival == FRIEND else described

    @property
    def journal(self) -> Sequence[Move]:
        resignation = (Move(f"{_RESIGN}{self.resigned}", ()),) if self.resigned else ()
        return self._game.moves + resignation

    @property
    def over(self) -> bool:
        return self.winner is not None

    @property
    def winner(self) -> House | None:
        outcome = self._game.outcome
        return self.resigned.rival if self.resigned else outcome and outcome.winner

    @property
    def to_move(self) -> House | None:
        return None if self.resigned else self._game.to_move

    def house_at(self, seat: int) -> House:
        return self.house.rival if seat else self.house

    def view(self, seat: int = 0) -> View:
        return self._game.view(self.house_at(seat))

    def summary(self) -> Json:
        """What a list of matches shows. Nothing in it is hidden."""
        return {
            "house": self.house,
            "rival": self.rival,
            "variant": self._game.rules.variant,
            "round": self.view().round,
            "winner": self.winner,
        }

    def act(self, action: Action | str, seat: int = 0) -> None:
        if self.over:
            raise IllegalAction("The game is over.")
        if self.to_move is not self.house_at(seat):
            raise IllegalAction("It is the rival's turn.")
        self._game.play(action)

    def resign(self, house: House) -> None:
        if self.over:
            raise IllegalAction("The game is over.")
        self.resigned = house

    def thinking(self) -> Callable[[], Action]:
        """Works out the computer's next decision, in any thread. It takes a friend's place too."""
        name = "cuervo" if self.rival == FRIEND else self.rival
        rival, view = player(name, (self._seed + len(self.journal) + 1) & MAX_SEED), self.view(1)
        return lambda: rival.choose(view)
