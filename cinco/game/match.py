"""A game to 15 or a series to 45: its deals, their score, and the pause before «Listo».

A match has two stored forms. Its *record* is for people to read and share, and holds no secret.
Its *header* and *journal* are what the store keeps, with the seed and the deal still in play.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from numbers import Integral
from typing import Any, NamedTuple, Self

from cinco.core.checks import brief, choose_by_name, seed_or_secret, whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError, NewerFormat, at
from cinco.engine.config import TARGETS
from cinco.engine.state import FACE_UP
from cinco.game import notation, records
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.cards import Card
from cinco.game.deal import Deal
from cinco.game.moves import Cards, Move, Opening
from cinco.game.rules import Outcome, Rules, check_rules
from cinco.game.view import View

_DONE = Action(Kind.DONE)


class Phase(StrEnum):
    """What a match is waiting for."""

    ACTING = "acting"  # The mover's action.
    ACTED = "acted"  # The mover's «Listo», or the call that the at_once rule offers.
    DEAL_OVER = "deal_over"  # The next deal.
    OVER = "over"  # Nothing: it has a winner.


class Finish(StrEnum):
    """Why a match ended: a seat reached the target, ran out of time, or resigned."""

    POINTS = "points"
    TIME = "time"
    RESIGNATION = "resignation"


class _Pause(NamedTuple):
    """The wait between an action and its «Listo». The deal itself has already moved on."""

    seat: int  # Who has acted.
    face_up: Card  # The face-up card that the action left, before any new round.


class _Loss(NamedTuple):
    """A defeat that did not come by points."""

    seat: int
    finish: Finish


class Match:
    """Deals that are played until a seat has reached the target and is ahead.

    A program makes a whole move with `play`. A board uses `act`, which shows the action and then
    waits for `done`.

    Args:
        target: The points to reach: 15 for a game, or 45 for a series.
        rules: The rules of every deal. By default they are `Rules()`.
        seed: It fixes the chance of every deal. By default it is a fresh one.
        details: Up to 32 short labels that travel with the record, such as the players' names.

    Attributes:
        target: The points to reach.
        rules: The rules of every deal.
        details: The labels, as a dictionary.

    Raises:
        ValueError: If the target is neither 15 nor 45, or another argument is not as described.

    Example:
        >>> from cinco import Action, Match
        >>> match = Match(seed=26)
        >>> match.play(Action("draw"))
        >>> match
        <Match to 15: 0-0, acting>
    """

    def __init__(
        self,
        target: int = 15,
        rules: Rules | None = None,
        seed: int | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        self._set_up(target, rules, seed, details)
        self._deal_next()

    @classmethod
    def _without_deals(cls, target: Any, rules: Any, seed: Any, details: Any) -> Self:
        """Return a match that has no deal yet, for the caller to add its own."""
        match: Self = cls.__new__(cls)
        match._set_up(target, rules, seed, details)
        return match

    def _set_up(self, target: Any, rules: Any, seed: Any, details: Any) -> None:
        if not isinstance(target, Integral) or target not in TARGETS:
            raise InputError("A match is played to 15 or to 45, not {value}.", value=brief(target))
        self.target = int(target)
        self.rules = check_rules(rules)
        self.details = notation.read_details({} if details is None else details)
        self._seed = seed_or_secret(seed)
        self._deals: list[Deal] = []
        self._pause: _Pause | None = None
        self._loss: _Loss | None = None
        self._journal: list[Json] = []

    @property
    def deal(self) -> Deal:
        """Return the current deal, hidden cards and all. Never play on it, only on the match."""
        return self._deals[-1]

    @property
    def deal_number(self) -> int:
        """Return the number of the current deal, counted from 0."""
        return len(self._deals) - 1

    @property
    def open_deals(self) -> tuple[Deal, ...]:
        """Return the deals whose cards anyone may see: all of them but one still in play."""
        return tuple(deal for deal in self._deals if deal.outcome or self._loss)

    @property
    def open_hands(self) -> tuple[Cards, Cards] | None:
        """Return the hands of seats 0 and 1 once the deal or the match is over, or else None."""
        return self.deal.hands if self.deal.outcome or self._loss else None

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Return the outcome of each finished deal, oldest first."""
        return tuple(deal.outcome for deal in self._deals if deal.outcome)

    @property
    def score(self) -> tuple[int, int]:
        """Return the total points of seats 0 and 1."""
        outcomes = self.outcomes
        first = sum(outcome.points[0] for outcome in outcomes)
        second = sum(outcome.points[1] for outcome in outcomes)
        return first, second

    @property
    def winner(self) -> int | None:
        """Return the seat that has won, or None. A level score goes on, even at the target."""
        if self._loss:
            return 1 - self._loss.seat
        first, second = self.score
        if first == second or max(first, second) < self.target:
            return None
        return 0 if first > second else 1

    @property
    def over(self) -> bool:
        """Return whether the match has a winner."""
        in_play = not self._loss and not self.deal.outcome
        return not in_play and self.winner is not None

    @property
    def finish(self) -> Finish | None:
        """Return why the match ended: "points", "time" or "resignation". It is None until then."""
        if self._loss:
            return self._loss.finish
        return Finish.POINTS if self.over else None

    @property
    def phase(self) -> Phase:
        """Return the match's stage: "acting", "acted" (awaiting `done`), "deal_over" or "over"."""
        if self.over:
            return Phase.OVER
        if self.deal.outcome:
            return Phase.DEAL_OVER
        if self._pause or _DONE in self.legal_actions[-1:]:  # Done is always listed last.
            return Phase.ACTED
        return Phase.ACTING

    @property
    def to_move(self) -> int | None:
        """Return the seat whose turn it is, until its `done`, or None if no deal is in play."""
        if self._loss:
            return None
        return self._pause.seat if self._pause else self.deal.to_move

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """Return what `act` accepts from the seat to move. After an action, "done" is in it."""
        if self.to_move is None:
            return ()
        if self._pause:
            return (_DONE,)
        return self.deal.view(self.to_move).legal_actions

    def view(self, seat: int) -> View:
        """Return all that a seat has seen of the current deal.

        Until `done`, it shows the face-up card that the action left, not the next round's.

        Args:
            seat: 0 or 1.

        Raises:
            ValueError: If there is no such seat.

        Example:
            >>> from cinco import Match
            >>> [card.rank for card in Match(seed=26).view(0).hand]
            [2, 5, 10]
        """
        view = self.deal.view(seat)
        if self._pause:
            return view.with_face_up(self._pause.face_up)
        return view

    def play(self, action: Action) -> None:
        """Make an action and end the turn, as `act` and then `done` do.

        Under the "at_once" rule, a new 5 still awaits its call or `done`.

        Args:
            action: One of `legal_actions`.

        Raises:
            IllegalAction: If the rules forbid it, or the deal or the match is over.

        Example:
            >>> from cinco import Action, Match
            >>> match = Match(seed=26)  # Seat 1 starts.
            >>> match.play(Action("draw"))
            >>> match.to_move
            0
        """
        self.act(action)
        if self._pause:
            self.done()

    def act(self, action: Action) -> None:
        """Make an action, and leave the turn with its seat until `done`.

        An action that ends the deal awaits nothing.

        Args:
            action: One of `legal_actions`.

        Raises:
            IllegalAction: If the rules forbid it, or the deal or the match is over.

        Example:
            >>> from cinco import Action, Match
            >>> match = Match(seed=26)
            >>> match.act(Action("draw"))
            >>> match.legal_actions
            (Action('done'),)
        """
        seat = self.to_move
        if seat is None:
            raise IllegalAction("The match is over." if self.over else "The deal is over.")
        if self._pause:
            if action != _DONE:
                raise IllegalAction("The action is made: only done may follow.")
            self._pause = None
            self._journal.append({"done": seat})
            return
        self.deal.play(action)
        self._note_move(self.deal.last_move)

    def done(self) -> None:
        """End the turn after its action, as the board's «Listo» does.

        Raises:
            IllegalAction: If the seat has not acted yet, or the deal or the match is over.

        Example:
            >>> from cinco import Action, Match
            >>> match = Match(seed=26)
            >>> match.act(Action("draw"))
            >>> match.to_move
            1
            >>> match.done()
            >>> match.to_move
            0
        """
        if self.phase is Phase.ACTING:
            raise IllegalAction("A turn ends only after an action.")
        self.act(_DONE)

    def next_deal(self) -> None:
        """Start the next deal, once the current one is over.

        Raises:
            IllegalAction: If the current deal goes on, or the match is over.

        Example:
            >>> from cinco import Match
            >>> match = Match(seed=26)
            >>> while match.to_move is not None:
            ...     match.play(match.legal_actions[0])
            >>> match.next_deal()
            >>> match.deal_number
            1
        """
        if self.phase is not Phase.DEAL_OVER:
            raise IllegalAction("The match is over." if self.over else "This deal is not over.")
        self._deal_next()

    def disqualify(self, seat: int) -> None:
        """Make a seat lose the whole match because its time ran out, as rule C21 says.

        Args:
            seat: The seat that loses.

        Raises:
            IllegalAction: If the match is already over.
            ValueError: If there is no such seat.

        Example:
            >>> from cinco import Match
            >>> match = Match(seed=26)
            >>> match.disqualify(1)
            >>> print(match.winner, match.finish)
            0 time
        """
        self._lose(seat, Finish.TIME)

    def resign(self, seat: int) -> None:
        """Give up the whole match for a seat. It need not be that seat's turn.

        Args:
            seat: The seat that loses.

        Raises:
            IllegalAction: If the match is already over.
            ValueError: If there is no such seat.

        Example:
            >>> from cinco import Match
            >>> match = Match(seed=26)
            >>> match.resign(0)
            >>> print(match.winner, match.finish)
            1 resignation
        """
        self._lose(seat, Finish.RESIGNATION)

    def to_json(self) -> str:
        """Return the match's readable record. It holds neither the seed nor a deal still in play.

        Raises:
            ValueError: If the match began from a given position, as a lesson does.

        Example:
            >>> import json
            >>> from cinco import Match
            >>> match = Match(seed=26)
            >>> match.resign(0)
            >>> record = json.loads(match.to_json())
            >>> record["winner"], len(record["deals"])
            (1, 1)
        """
        if not self._journal or "opening" not in self._journal[0]:
            raise ValueError("A match that began from a given position has no record.")
        version = records.version_for(self.rules)
        return records.write_record(self.summary(), self.open_deals, version)

    @staticmethod
    def from_json(record: str | bytes) -> "Match":
        """Return the match in a record, checking every move. An unfinished one can be played on.

        Args:
            record: The text that `to_json` returned.

        Raises:
            ValueError: If it is no record, a newer Cinco wrote it, or it breaks the rules. The
                message names the deal and the move.

        Example:
            >>> from cinco import Match
            >>> match = Match(seed=26)
            >>> match.resign(0)
            >>> Match.from_json(match.to_json()).winner
            1
        """
        stated = records.read_record(record)
        match: Match = Match._without_deals(stated.target, stated.rules, None, stated.details)
        for number, deal in enumerate(stated.deals, start=1):
            with at("Deal {number}", number=number):
                match._replay_deal(records.RecordedDeal.read(deal))
        match._conclude_record(stated)
        return match

    def _replay_deal(self, recorded: records.RecordedDeal) -> None:
        """Add a record's deal, and check any result that the record states for it."""
        self._replay_opening(recorded.opening)
        for number, move in enumerate(recorded.moves, start=1):
            with at("move {number}", number=number):
                if self._pause:  # A record leaves out the «Listo» after each action.
                    self.done()
                self._replay_move(notation.read_move(move))
        outcome = self.deal.outcome
        ending = outcome.ending.value if outcome else None
        points = list(outcome.points) if outcome else None
        records.check_stated(recorded, ending=ending, points=points)

    def _conclude_record(self, record: records.Record) -> None:
        """Apply a record's loss by time or resignation, and check the result that it states."""
        finish = None if record.finish is None else choose_by_name("finish", record.finish, Finish)
        if finish in (Finish.TIME, Finish.RESIGNATION):
            if not self._deals:
                raise InputError("The record ends by {finish}, but has no deal.", finish=finish)
            winner = whole_number("The winner's seat", record.winner, 0, 1)
            self._lose(1 - winner, finish)
        elif not self._deals:
            self._deal_next()
        elif not self.deal.outcome:
            raise InputError(
                "The last deal is unfinished, so its cards are no secret and it cannot be played "
                "on. Remove it from the record."
            )
        if finish and finish is not self.finish:
            records.check_stated(record, finish=self.finish.value if self.finish else None)
        records.check_stated(record, score=list(self.score), winner=self.winner)

    # The internal interface, for the store and the pages.

    @classmethod
    def from_deal(cls, deal: Deal, target: int = 15, seed: int | None = None) -> Self:
        """Return a match that starts from any deal, for a lesson. It cannot be saved or recorded.

        @private
        """
        match: Self = cls._without_deals(target, deal.rules, seed, None)
        match._deals.append(deal)
        return match

    @property
    def choice_seed(self) -> int:
        """Return a seed for the rival's next choice.

        It is the same after a resume, and gives no clue to the cards.

        @private
        """
        moment = f"{self._seed} {len(self._journal)}".encode()
        return int.from_bytes(hashlib.blake2b(moment, digest_size=8).digest())

    @property
    def journal(self) -> Sequence[Json]:
        """Return each opening, move, «Listo» and loss so far, hidden cards and all. It only grows.

        @private
        """
        return self._journal

    def header(self) -> Json:
        """Return what `restore` needs besides the journal. It holds the secret seed.

        @private
        """
        return {"version": records.version_for(self.rules), **self._settings(), "seed": self._seed}

    def identity(self) -> str:
        """Return the record, by which the store knows a second copy of this match.

        @private
        """
        return self.to_json()

    def summary(self) -> Json:
        """Return what a list of matches shows: the settings and the result, with nothing secret.

        @private
        """
        return {
            **self._settings(),
            "score": list(self.score),
            "deals": len(self.outcomes),
            "winner": self.winner,
            "finish": self.finish,
        }

    @classmethod
    def restore(cls, header: Json, journal: Iterable[Json]) -> Self:
        """Return the match that gave this `header()` and `journal`, card for card.

        It raises NewerFormat if a later Cinco saved it, and ValueError if it breaks the rules.

        @private
        """
        if header["version"] > records.VERSION:
            raise NewerFormat("A newer Cinco saved this match. Upgrade Cinco to open it.")
        rules = notation.read_rules(header["rules"])
        match: Self = cls._without_deals(header["target"], rules, header["seed"], header["details"])
        for entry in journal:
            if "opening" in entry:
                match._replay_opening(notation.read_opening(entry["opening"]))
            elif "done" in entry:
                match.done()
            elif "lost" in entry:
                match._lose(entry["lost"], choose_by_name("finish", entry["by"], Finish))
            else:
                match._replay_move(notation.read_move(entry))
        if not match._deals:
            raise ValueError("It has no deal.")
        return match

    def _settings(self) -> Json:
        """Return what the header and the summary share."""
        return {
            "target": self.target,
            "rules": notation.write_rules(self.rules),
            "details": self.details,
        }

    def _replay_opening(self, opening: Opening) -> None:
        if self._deals and self.phase is not Phase.DEAL_OVER:
            raise InputError("The match was over." if self.over else "The last deal was not over.")
        self._add_deal(Deal.replay(opening, (), self.rules, self._seed, len(self._deals)))

    def _replay_move(self, move: Move) -> None:
        if self._pause or self._loss:
            raise InputError("No move was due.")
        self.deal.replay_move(move)
        self._note_move(move)

    def _deal_next(self) -> None:
        self._add_deal(Deal(self._seed, len(self._deals), self.rules))

    def _add_deal(self, deal: Deal) -> None:
        self._deals.append(deal)
        self._journal.append({"opening": notation.write_opening(deal.opening)})

    def _note_move(self, move: Move) -> None:
        """Journal a move that the deal has made, and pause for «Listo» if it passed the turn."""
        self._journal.append(notation.write_move(move))
        turn_passed = self.deal.to_move == 1 - move.seat
        if turn_passed and move.action != _DONE:
            laid_face_up = move.action.card if move.action.slot == FACE_UP else None
            self._pause = _Pause(move.seat, laid_face_up or self.deal.previous_face_up)

    def _lose(self, seat: int, finish: Finish) -> None:
        seat = whole_number("The seat", seat, 0, 1)
        if self.over:
            raise IllegalAction("The match is over.")
        self._loss = _Loss(seat, finish)
        self._journal.append({"lost": seat, "by": finish})

    def __repr__(self) -> str:
        first, second = self.score
        return f"<Match to {self.target}: {first}-{second}, {self.phase}>"
