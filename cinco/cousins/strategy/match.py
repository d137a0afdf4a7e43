"""A person's game against the computer, in the shape that the store saves."""

import json
from collections.abc import Sequence
from typing import Any, Self

from cinco.core.checks import MAX_SEED, named, seed_or_secret
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.cousins.game import records
from cinco.cousins.game.cards import house_named
from cinco.cousins.game.game import Game, IllegalAction, Move
from cinco.cousins.game.rules import Rules
from cinco.cousins.game.view import View
from cinco.cousins.strategy.players import PLAYERS, player


class Match:
    """The seed is saved with it, so that reloading never rerolls a die."""

    def __init__(self, game: Game, seed: int, house: object, rival: object) -> None:
        self._game, self._seed = game, seed
        self.house, self.rival = house_named(house), named("rival", rival, PLAYERS)

    @classmethod
    def start(cls, rules: Rules, house: object, rival: object) -> Self:
        seed = seed_or_secret()
        return cls(Game(seed, rules=rules), seed, house, rival)

    @classmethod
    def restore(cls, header: Json, journal: Sequence[Any]) -> Self:
        game = records.replay(header, list(journal), header["seed"])
        return cls(game, header["seed"], header["house"], header["rival"])

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        record, seed = records.read(text), seed_or_secret()
        sides = record.get("house", "york"), record.get("rival", "cuervo")
        return cls(records.loads(text, seed), seed, *sides)

    def to_json(self) -> str:
        if not self.over:
            raise InputError("The game is unfinished, and its record would show the rival's hand.")
        return json.dumps({**self._described(), "moves": self.journal})

    def header(self) -> Json:
        return {**self._described(), "seed": self._seed}

    def _described(self) -> Json:
        return {**records.header_of(self._game), "house": self.house, "rival": self.rival}

    @property
    def journal(self) -> Sequence[Move]:
        return self._game.moves

    @property
    def over(self) -> bool:
        return self._game.outcome is not None

    @property
    def view(self) -> View:
        return self._game.view(self.house)

    def summary(self) -> Json:
        """What a list of matches shows. Nothing in it is hidden."""
        view = self.view
        return {
            "house": self.house,
            "rival": self.rival,
            "variant": view.rules.variant,
            "round": view.round,
            "winner": view.outcome and view.outcome.winner,
        }

    def act(self, action: str) -> None:
        if self._game.to_move is self.house.rival:
            raise IllegalAction("It is the rival's turn.")
        self._game.play(action)

    def reply(self) -> None:
        """The rival's next decision, if it has one to make."""
        if self._game.to_move is self.house.rival:
            rival = player(self.rival, (self._seed + len(self.journal) + 1) & MAX_SEED)
            self._game.play(rival.choose(self._game.view(self.house.rival)))
