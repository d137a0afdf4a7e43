"""A notebook's board: one table, no menu, no clock, nothing saved."""

import logging
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any

from cinco.core.checks import brief
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.match import Match
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.player import Player, player
from cinco.ui.board.page import Board, BoardPage, Move
from cinco.ui.board.session import Session, Unsaved
from cinco.ui.page import handler


class RivalFailed(InputError):
    """The user's own rival raised an error, or chose something that is not a legal action."""

    def __init__(self, reason: str) -> None:
        super().__init__("rival.failed", reason=reason)

    def __str__(self) -> str:
        return f"The rival could not move: {self.values['reason']}"


@dataclass
class Setup:
    """The arguments of `cinco.board`, from which a board can be started again and again.

    Making one raises a ValueError if the rival cannot play, or if the deal cannot be played.
    """

    rival: Any
    deal: Deal | None
    rules: Rules | None
    target: int
    seed: int | None
    hints: bool
    seat: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.rival, str):
            self.rival = player(self.rival, self.seed)
        if isinstance(self.rival, type) or not callable(self._choose):
            raise ValueError(
                "The rival must be a player's name, an object with .choose(view) "
                f"or a function of a View, not {brief(self.rival)}."
            )
        if self.deal is not None:
            self._check_deal()
            self.deal = copy(self.deal)

    @property
    def _choose(self) -> Any:
        """Return the rival's `choose` method, or the rival itself if it has none."""
        return getattr(self.rival, "choose", self.rival)

    def _check_deal(self) -> None:
        if not isinstance(self.deal, Deal):
            raise ValueError(f"deal must be a cinco.Deal, not {brief(self.deal)}.")
        if self.deal.outcome:
            raise ValueError("That deal is over: there is nothing to play.")
        if self.rules not in (None, self.deal.rules):
            raise ValueError("A deal has its own rules: give them to Deal or Deal.arrange.")

    def new_session(self) -> Session:
        """Return a session at a new game, or at a fresh copy of the deal."""
        if self.deal is None:
            match = Match(self.target, self.rules, self.seed)
        else:
            match = Match.from_deal(copy(self.deal), self.target)
        scored = self.deal is None
        rival = self._chooser(match if scored else None)
        session = Session(
            Unsaved(match), self.seat, "notebook", rival, guided=self.hints, scored=scored
        )
        session.begin_deal()
        return session

    def _chooser(self, match: Match | None) -> Callable[[View], Action]:
        """Return a function that asks the rival for a move, and raises RivalFailed if it is bad.

        One of Cinco's own players is also told the score of `match`, if there is one.
        """

        def choose(view: View) -> Action:
            if match and isinstance(self.rival, Player):
                return self.rival.choose(view, match.score, match.target)
            try:
                action: Action = self._choose(view)
            except Exception as error:  # the user's own code
                logging.getLogger("cinco").exception("The rival failed.")
                raise RivalFailed(f"{type(error).__name__}: {error}") from error
            if not isinstance(action, Action) or action not in view.legal_actions:
                raise RivalFailed(f"{brief(action)} is not among view.legal_actions")
            return action

        return choose


class StandalonePage(BoardPage):
    """The board of a notebook cell.

    `language` overrides the browser's, and `name` is that of a rival who is not El Cuervo.
    """

    def __init__(self, setup: Setup, language: str | None = None, name: str | None = None) -> None:
        self._setup = setup
        self._framing = {"embedded": True, "language": language, "rival_name": name}
        self._session = setup.new_session()
        self.board = Board(self)
        self.parts = (self.board,)

    @property
    def session(self) -> Session:
        """Return the one session, since this page has no menu."""
        return self._session

    def state(self) -> Json:
        """Return the board with its hint, and how the cell is to show it."""
        return self.board.state(self._session) | self._framing

    def still(self) -> Json:
        """Return the board without a hint, for a notebook that is shown without its kernel."""
        return {"table": self._session.state(), **self._framing}

    def make_move(self, move: Move, ends_turn: bool) -> None:
        """Apply the move. If the rival then fails, say so, and let the reader's own move stand."""
        try:
            move(self._session)
        except RivalFailed as failure:
            self.push("trouble", self.text(failure.key, **failure.values))

    @handler(move=True)
    def rematch(self, body: Json) -> None:
        """Start again from the same setup."""
        self._session = self._setup.new_session()
        self.refresh()
