"""Judging a saved match a slice at a time, so that a long one holds up nobody."""

import hashlib
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

from cinco import __version__
from cinco.coach.mistakes import Verdict
from cinco.coach.progress import Progress, Tally
from cinco.coach.review import Moment, Review, moments, move_counts, reviewable
from cinco.core.documents import Json
from cinco.game.rules import Rules
from cinco.store import Saved, seat_key
from cinco.strategy.players.files import table_of
from cinco.ui.coach import jobs

VERSION = 2  # of what is kept beside a match
SLICE_SECONDS = 0.4
_DIGITS = 4
_MISTAKES_TALLIED = 2000

Slice = list[tuple[int, Verdict]]  # each with its deal's number


class Summary(NamedTuple):
    digest: str  # names the match in its owner's progress
    rate: float | None


class Reviewer:
    """Each deal's verdicts are saved once it is judged, so a review goes on where it was left."""

    def __init__(self, saved: Saved, seat: int, progress: Callable[[], Progress]) -> None:
        self._progress = progress
        self.saved, self.match, self.seat = saved, reviewable(saved.game), seat
        self.review: Review | None = None
        self._counts, self._judge = move_counts(self.match), _judge_of(self.match.rules)
        self._verdicts = [self._kept(number) for number in range(len(self._counts))]
        self._waiting = self._moments([n for n, kept in enumerate(self._verdicts) if not kept])
        self._slice: Future[Slice] | None = None

    @property
    def progress(self) -> Json:
        return {"done": sum(map(len, self._verdicts)), "total": sum(self._counts)}

    def advance(self) -> Review | None:
        """Takes in the last slice and asks for the next. The review, once it is whole."""
        if self.review or (self._slice and not self._slice.done()):
            return self.review
        judged, self._slice = self._slice.result() if self._slice else [], None
        self._take(judged)
        if list(map(len, self._verdicts)) == self._counts:
            self.review = Review(self.match, self._verdicts, self.seat)
            self._sum_up(self.review)
        else:
            self._slice = jobs.submit(self._judge_some)
        return self.review

    def _sum_up(self, review: Review) -> None:
        digest = hashlib.sha256(f"{self.seat}{self.match.to_json()}".encode()).hexdigest()[:12]
        worst = review.mistakes[:_MISTAKES_TALLIED]
        mistakes = [(each.deal, each.move, each.motive, each.cost) for each in worst]
        tally = Tally(when=self.saved.updated, decisions=review.decisions, mistakes=mistakes)
        if not self.saved.shares_a_device:  # where nobody knows which seat was the owner's
            self._progress().note(digest, tally)
        summary = {"version": VERSION, "digest": digest, "rate": review.error_rate}
        self.saved.set(seat_key("review", self.seat), summary)

    def _moments(self, numbers: list[int]) -> Iterator[tuple[int, Moment]]:
        return ((number, moment) for number in numbers for moment in moments(self.match, number))

    def _judge_some(self) -> Slice:
        judged, deadline = [], time.monotonic() + SLICE_SECONDS
        for number, moment in self._waiting:
            seat, forced, *figures, motive = moment.verdict()
            cost, error, before, after = (round(x, _DIGITS) for x in figures)
            judged.append((number, Verdict(seat, forced, cost, error, before, after, motive)))
            if time.monotonic() >= deadline:
                break
        return judged

    def _take(self, judged: Slice) -> None:
        for number, verdict in judged:
            self._verdicts[number].append(verdict)
        for number in {number for number, _ in judged}:
            if len(verdicts := self._verdicts[number]) == self._counts[number]:
                self.saved.set(f"review.{number}", {"judge": self._judge, "verdicts": verdicts})

    def _kept(self, number: int) -> list[Verdict]:
        """Nothing if another judge gave them, or if they are damaged: they can be made again."""
        kept = self.saved.get(f"review.{number}")
        try:
            verdicts = [
                Verdict(
                    int(seat),
                    bool(forced),
                    float(cost),
                    float(error),
                    float(before),
                    float(after),
                    str(motive),
                )
                for seat, forced, cost, error, before, after, motive in kept["verdicts"]
            ]
            fits = kept["judge"] == self._judge and len(verdicts) == self._counts[number]
            return verdicts if fits else []
        except (TypeError, ValueError, LookupError):
            return []


def kept_summary(saved: Saved, seat: int) -> Summary | None:
    """Of a match once reviewed, without opening the match. Version 1 had no digest."""
    kept = saved.get(seat_key("review", seat))
    usable = isinstance(kept, dict) and kept.get("version") in (1, VERSION)
    return Summary(str(kept.get("digest")), kept.get("rate")) if usable else None


def _judge_of(rules: Rules) -> str:
    """Changes with the release and with retraining, as verdicts may."""
    kinds = ("cuervo",) if rules.has_extras else ("cuervo", "values")
    tables = (table_of(kind, rules).path.read_bytes() for kind in kinds)
    return f"{VERSION} {__version__} {zlib.crc32(b''.join(tables)):08x}"
