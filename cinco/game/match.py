"""A game to 15 or a series to 45: deals, their score, and the pause before «Listo»."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from numbers import Integral
from typing import Any, Self

from cinco.core.checks import brief, named, seed_or_secret, whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError, NewerFormat, at
from cinco.engine.config import TARGETS
from cinco.game import notation, records
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.cards import Card, mask_of
from cinco.game.deal import Deal
from cinco.game.moves import Cards, Move, Opening
from cinco.game.rules import Outcome, Rules, checked_rules
from cinco.game.view import View

_DONE = Action(Kind.DONE)


class Phase(StrEnum):
    ACTING = "acting"
    ACTED = "acted"  # awaiting «Listo»
    DEAL_OVER = "deal_over"
    OVER = "over"


class Finish(StrEnum):
    POINTS = "points"
    TIME = "time"
    RESIGNATION = "resignation"


class Match:
    """Deals until a seat reaches `target`. `details` are labels that travel with its record.

    `play` makes a whole move. A table uses `act`, which shows the action and waits for `done`.
    """

    def __init__(
        self,
        target: int = 15,
        rules: Rules | None = None,
        seed: int | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        self._prepare(target, rules, seed, details)
        self._deal_next()

    @classmethod
    def from_deal(cls, deal: Deal, target: int = 15, seed: int | None = None) -> Self:
        """One that starts from any position, for a lesson. It cannot be saved or recorded."""
        match = cls.__new__(cls)
        match._prepare(target, deal.rules, seed, None)
        match._deals.append(deal)
        return match

    def _prepare(self, target: Any, rules: Any, seed: Any, details: Any) -> None:
        if not isinstance(target, Integral) or target not in TARGETS:
            raise InputError("A match is played to 15 or to 45, not {value}.", value=brief(target))
        self.target = int(target)
        self.rules = checked_rules(rules)
        self.details = notation.read_details({} if details is None else details)
        self._seed = seed_or_secret(seed)
        self._deals: list[Deal] = []
        self._held: tuple[int, Card] | None = None  # who has acted, and the face-up card they left
        self._loss: tuple[int, Finish] | None = None
        self._journal: list[Json] = []

    @property
    def deal(self) -> Deal:
        """The current deal, hidden cards and all. Move through the match, never through it."""
        return self._deals[-1]

    @property
    def deal_number(self) -> int:
        """From 0."""
        return len(self._deals) - 1

    @property
    def open_deals(self) -> tuple[Deal, ...]:
        """The deals whose cards anyone may see: all but one still in play."""
        return tuple(deal for deal in self._deals if deal.outcome or self._loss)

    @property
    def open_hands(self) -> tuple[Cards, Cards] | None:
        """Both hands, once the current deal is over."""
        return self.deal.hands if self.deal.outcome or self._loss else None

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The score, deal by deal."""
        return tuple(deal.outcome for deal in self._deals if deal.outcome)

    @property
    def score(self) -> tuple[int, int]:
        points = [outcome.points for outcome in self.outcomes]
        return sum(first for first, _ in points), sum(second for _, second in points)

    @property
    def winner(self) -> int | None:
        if self._loss:
            return 1 - self._loss[0]
        first, second = self.score
        return (
            int(second > first) if first != second and max(first, second) >= self.target else None
        )

    @property
    def over(self) -> bool:
        return bool(self._loss or self.deal.outcome) and self.winner is not None

    @property
    def finish(self) -> Finish | None:
        """Why the match ended."""
        if self._loss:
            return self._loss[1]
        return Finish.POINTS if self.over else None

    @property
    def phase(self) -> Phase:
        if self.over:
            return Phase.OVER
        if self.deal.outcome:
            return Phase.DEAL_OVER
        return Phase.ACTED if self._held or self._offered else Phase.ACTING

    @property
    def to_move(self) -> int | None:
        """Whose turn it is; it stays theirs until `done`. None between deals and at the end."""
        if self._loss:
            return None
        return self._held[0] if self._held else self.deal.to_move

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """What `act` accepts from the seat to move. After an action that includes `done`."""
        if self.to_move is None:
            return ()
        return (_DONE,) if self._held else self.deal.view(self.to_move).legal_actions

    @property
    def choice_seed(self) -> int:
        """A seed for the rival's next choice: the same after a resume, and no clue to the cards."""
        moment = f"{self._seed} {len(self._journal)}".encode()
        return int.from_bytes(hashlib.blake2b(moment, digest_size=8).digest())

    def view(self, seat: int) -> View:
        """Until `done`, it shows the centre that the action left, not the next round's."""
        view = self.deal.view(seat)
        if self._held is None:
            return view
        seat, preamble, _, *rest = view._known
        sight = view.sight._replace(face_up=mask_of([self._held[1]]))
        return type(view)((seat, preamble, tuple(sight), *rest))

    def play(self, action: Action) -> None:
        """Act and end the turn. Under `at_once` a new 5 still awaits its call or `done`."""
        self.act(action)
        if self._held:
            self.done()

    def act(self, action: Action) -> None:
        """Act and await `done`; an action that ends the deal awaits nothing."""
        seat = self.to_move
        if seat is None:
            raise IllegalAction("The match is over." if self.over else "The deal is over.")
        if self._held:
            if action != _DONE:
                raise IllegalAction("The action is made: only done may follow.")
            self._held = None
            self._journal.append({"done": seat})
            return
        self.deal.play(action)
        self._moved(self.deal._last_move)

    def done(self) -> None:
        """«Listo»."""
        if self.phase is Phase.ACTING:
            raise IllegalAction("A turn ends only after an action.")
        self.act(_DONE)

    def next_deal(self) -> None:
        if self.phase is not Phase.DEAL_OVER:
            raise IllegalAction("The match is over." if self.over else "This deal is not over.")
        self._deal_next()

    def disqualify(self, seat: int) -> None:
        """C21: the seat's time ran out, and it loses the whole match."""
        self._lose(seat, Finish.TIME)

    def resign(self, seat: int) -> None:
        self._lose(seat, Finish.RESIGNATION)

    def to_json(self) -> str:
        """The readable record. It holds neither the seed nor a deal still in play."""
        if not self._journal or "opening" not in self._journal[0]:
            raise ValueError("A match that began from a given position has no record.")
        return records.write_record(
            self.summary(), self.open_deals, records.version_for(self.rules)
        )

    @staticmethod
    def from_json(record: str | bytes) -> "Match":
        """A record's match, every move checked. An unfinished one goes on with new deals."""
        stated = records.read_record(record)
        match = Match._blank(stated.target, stated.rules, None, stated.details)
        for number, deal in enumerate(stated.deals, start=1):
            with at("Deal {number}", number=number):
                match._replay(records.RecordedDeal.read(deal))
        match._conclude(stated)
        return match

    def _replay(self, deal: records.RecordedDeal) -> None:
        self._reopen(deal.opening)
        for number, move in enumerate(deal.moves, start=1):
            with at("move {number}", number=number):
                if self._held:
                    self.done()
                self._repeat(notation.read_move(move))
        outcome = self.deal.outcome
        records.check_stated(
            deal, ending=outcome and outcome.ending.value, points=outcome and list(outcome.points)
        )

    def _conclude(self, record: records.Record) -> None:
        finish = None if record.finish is None else named("finish", record.finish, Finish)
        if finish in (Finish.TIME, Finish.RESIGNATION):
            if not self._deals:
                raise InputError("The record ends by {finish}, but has no deal.", finish=finish)
            self._lose(1 - whole_number("The winner's seat", record.winner, 0, 1), finish)
        elif not self._deals:
            self._deal_next()
        elif not self.deal.outcome:
            raise InputError(
                "The last deal is unfinished, so its cards are no secret and it cannot be played "
                "on. Remove it from the record."
            )
        if finish and finish is not self.finish:
            records.check_stated(record, finish=self.finish and self.finish.value)
        records.check_stated(record, score=list(self.score), winner=self.winner)

    # What a store keeps. The header and the journal hold the seed and the hidden cards.

    @property
    def journal(self) -> Sequence[Json]:
        """All that has happened. It only grows."""
        return self._journal

    def header(self) -> Json:
        setup = {
            "target": self.target,
            "rules": notation.written_rules(self.rules),
            "details": self.details,
        }
        return {"version": records.version_for(self.rules), **setup, "seed": self._seed}

    def summary(self) -> Json:
        """What a list of matches shows. Nothing in it is hidden."""
        return {
            "target": self.target,
            "rules": notation.written_rules(self.rules),
            "details": self.details,
            "score": list(self.score),
            "deals": len(self.outcomes),
            "winner": self.winner,
            "finish": self.finish,
        }

    @classmethod
    def restore(cls, header: Json, journal: Iterable[Json]) -> Self:
        """The match that gave this `header()` and `journal`, card for card."""
        if header["version"] > records.VERSION:
            raise NewerFormat("A newer Cinco saved this match. Upgrade Cinco to open it.")
        rules = notation.read_rules(header["rules"])
        match = cls._blank(header["target"], rules, header["seed"], header["details"])
        for entry in journal:
            if "opening" in entry:
                match._reopen(notation.read_opening(entry["opening"]))
            elif "done" in entry:
                match.done()
            elif "lost" in entry:
                match._lose(entry["lost"], named("finish", entry["by"], Finish))
            else:
                match._repeat(notation.read_move(entry))
        if not match._deals:
            raise ValueError("It has no deal.")
        return match

    @classmethod
    def _blank(cls, target: int, rules: Rules, seed: int | None, details: Any) -> Self:
        match = cls.__new__(cls)
        match._prepare(target, rules, seed, details)
        return match

    def _reopen(self, opening: Opening) -> None:
        if self._deals and self.phase is not Phase.DEAL_OVER:
            raise InputError("The match was over." if self.over else "The last deal was not over.")
        self._begin(Deal.replay(opening, (), self.rules, self._seed, len(self._deals)))

    def _repeat(self, move: Move) -> None:
        if self._held or self._loss:
            raise InputError("No move was due.")
        self.deal._repeat(move)
        self._moved(move)

    def _deal_next(self) -> None:
        self._begin(Deal(self._seed, len(self._deals), self.rules))

    def _begin(self, deal: Deal) -> None:
        self._deals.append(deal)
        self._journal.append({"opening": notation.written_opening(deal.opening)})

    def _moved(self, move: Move) -> None:
        self._journal.append(notation.written_move(move))
        if self.deal.to_move == 1 - move.seat and move.action != _DONE:
            laid = move.action.card if move.action.slot == 1 else None
            self._held = move.seat, laid or self.deal._last_face_up

    def _lose(self, seat: int, finish: Finish) -> None:
        seat = whole_number("The seat", seat, 0, 1)
        if self.over:
            raise IllegalAction("The match is over.")
        self._loss = seat, finish
        self._journal.append({"lost": seat, "by": finish})

    @property
    def _offered(self) -> bool:
        return _DONE in self.legal_actions[-1:]

    def __repr__(self) -> str:
        first, second = self.score
        return f"<Match to {self.target}: {first}-{second}, {self.phase}>"
