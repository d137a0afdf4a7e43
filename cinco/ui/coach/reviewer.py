"""Judging a saved match a slice at a time, so that a long one holds up nobody."""

import hashlib
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

from cinco import __version__
from cinco.coach.mistakes import Verdict
from cinco.coach.progress import Progress, Tally
from cinco.coach.review import Moment, Review, moments, move_counts, require_finished_match
from cinco.core.documents import Json
from cinco.game.rules import Rules
from cinco.store import Saved, open_store, seat_key
from cinco.store.reviews import SUMMARY
from cinco.strategy.players.files import table_of
from cinco.ui.coach import jobs

VERSION = 2  # of what is kept beside a match
SLICE_SECONDS = 0.4
_DIGITS = 4
_MISTAKES_TALLIED = 2000
_DIGEST_CHARACTERS = 12

Slice = list[tuple[int, Verdict]]  # each with its deal's number


class Summary(NamedTuple):
    """What is kept beside a reviewed match for one seat: a digest, and the error rate."""

    digest: str  # names the match in its owner's progress
    rate: float | None


class Reviewer:
    """Reviews one seat's play in a saved match, a slice of background work at a time.

    Each deal's verdicts are saved once it is judged, so a review goes on where it was left.
    `progress` gives the `Progress` of the seat's owner, in which the mistakes are tallied.
    """

    def __init__(self, saved: Saved, seat: int, progress: Callable[[], Progress]) -> None:
        self.saved = saved
        self.match = require_finished_match(saved.game)
        self.seat = seat
        self.review: Review | None = None
        self._owner_progress = progress
        self._judge = _judge_of(self.match.rules)
        self._move_counts = move_counts(self.match)  # by deal
        self._verdicts = [self._kept_verdicts(deal) for deal in range(len(self._move_counts))]
        unjudged = [deal for deal, verdicts in enumerate(self._verdicts) if not verdicts]
        self._waiting = self._moments(unjudged)
        self._slice: Future[Slice] | None = None

    @property
    def progress(self) -> Json:
        """Return how many moves are judged (`done`), and how many there are (`total`)."""
        return {"done": sum(map(len, self._verdicts)), "total": sum(self._move_counts)}

    def advance(self) -> Review | None:
        """Take in the last slice and start the next. Return the review, or None until it is whole.

        It never waits, so it must be called again and again.
        """
        if self.review:
            return self.review
        if self._slice:
            if not self._slice.done():
                return None
            judged = self._slice.result()
            self._slice = None
            self._take_in(judged)
        if [len(verdicts) for verdicts in self._verdicts] == self._move_counts:
            self.review = Review(self.match, self._verdicts, self.seat)
            self._sum_up(self.review)
        else:
            self._slice = jobs.submit(self._judge_slice)
        return self.review

    def finish(self) -> None:
        """Judge every move that is left, in this thread and at one go."""
        database = open_store().database
        while judged := self._judge_slice():
            with database.transaction(durable=False):  # what is lost can be made again
                self._take_in(judged)
        self.review = Review(self.match, self._verdicts, self.seat)
        with database.transaction(durable=False):
            self._sum_up(self.review)

    def _sum_up(self, review: Review) -> None:
        """Keep the review's summary beside the match, and its tally in the owner's progress."""
        seat_and_record = f"{self.seat}{self.match.to_json()}"
        digest = hashlib.sha256(seat_and_record.encode()).hexdigest()[:_DIGEST_CHARACTERS]
        worst = review.mistakes[:_MISTAKES_TALLIED]
        mistakes = [(each.deal, each.move, each.motive, each.cost) for each in worst]
        tally = Tally(when=self.saved.updated, decisions=review.decisions, mistakes=mistakes)
        if not self.saved.shares_a_device:  # where nobody knows which seat was the owner's
            self._owner_progress().note(digest, tally)
        summary = {"version": VERSION, "digest": digest, "rate": review.error_rate}
        self.saved.set(seat_key(SUMMARY, self.seat), summary)

    def _moments(self, deals: list[int]) -> Iterator[tuple[int, Moment]]:
        """Return an iterator over the moves of these deals, each with its deal's number."""
        return ((deal, moment) for deal in deals for moment in moments(self.match, deal))

    def _judge_slice(self) -> Slice:
        """Judge the next moves, one at least, until SLICE_SECONDS have passed."""
        judged = []
        deadline = time.monotonic() + SLICE_SECONDS
        for deal, moment in self._waiting:
            seat, forced, *figures, motive = moment.verdict()
            cost, error, before, after = (round(figure, _DIGITS) for figure in figures)
            judged.append((deal, Verdict(seat, forced, cost, error, before, after, motive)))
            if time.monotonic() >= deadline:
                break
        return judged

    def _take_in(self, judged: Slice) -> None:
        """Add a slice's verdicts, and save those of each deal that it completes."""
        for deal, verdict in judged:
            self._verdicts[deal].append(verdict)
        for deal in {deal for deal, _ in judged}:
            verdicts = self._verdicts[deal]
            if len(verdicts) == self._move_counts[deal]:
                self.saved.set(f"review.{deal}", {"judge": self._judge, "verdicts": verdicts})

    def _kept_verdicts(self, deal: int) -> list[Verdict]:
        """Return a deal's saved verdicts, or none if they are damaged or another judge's.

        Nothing is lost by dropping them, since they can be made again.
        """
        kept = self.saved.get(f"review.{deal}")
        try:
            verdicts = [_read_verdict(fields) for fields in kept["verdicts"]]
            fits = kept["judge"] == self._judge and len(verdicts) == self._move_counts[deal]
        except (TypeError, ValueError, LookupError):
            return []
        return verdicts if fits else []


def _read_verdict(fields: Any) -> Verdict:
    """Return the verdict that was stored as a list, or raise a TypeError or a ValueError."""
    seat, forced, *figures, motive = fields
    cost, error, before, after = map(float, figures)
    return Verdict(int(seat), bool(forced), cost, error, before, after, str(motive))


def kept_summary(saved: Saved, seat: int) -> Summary | None:
    """Return the summary of a seat's review without replaying the match, or None if it has none.

    Version 1 had no digest, so that of such a summary matches no tally.
    """
    kept = saved.get(seat_key(SUMMARY, seat))
    if not isinstance(kept, dict) or kept.get("version") not in (1, VERSION):
        return None
    return Summary(str(kept.get("digest")), kept.get("rate"))


def _judge_of(rules: Rules) -> str:
    """Return a name for what judges moves under these rules.

    It changes with the release and with retraining, as verdicts may.
    """
    kinds = ("cuervo",) if rules.has_extras else ("cuervo", "values")
    tables = (table_of(kind, rules).path.read_bytes() for kind in kinds)
    checksum = zlib.crc32(b"".join(tables))
    return f"{VERSION} {__version__} {checksum:08x}"
