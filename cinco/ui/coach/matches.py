"""What the review and the puzzles share: an owner's finished matches, judged in the background."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cinco.coach.progress import Progress, Tally
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, Refusal, handler

if TYPE_CHECKING:
    from cinco.ui.coach.reviewer import Reviewer

MATCHES_REVIEWED = 20  # the latest, without being asked
MATCHES_COUNTED = 200  # older ones count if they were reviewed


class Place(Body):
    match: str | None = None
    deal: int = 0
    move: int = 0
    seat: Literal[0, 1] = 0  # whose review, if both shared this device


class Reviewed(NamedTuple):
    id: str
    digest: str  # of its record, which outlasts an export and an import
    rate: float | None
    when: float
    tally: Tally | None  # None until a review of version 1 is made again


class MatchesPage(CoachPage):
    game = LobbyPage.game
    summary = LobbyPage.summary
    restore = staticmethod(LobbyPage.restore)

    def __init__(self) -> None:
        super().__init__()
        self._reviewers: dict[str, Reviewer] = {}  # the match on show, and one in the background

    @handler(warm=True)
    def study(self, body: Place) -> Json:
        """One of the reader's decisions: what they could see, and what each move was worth."""
        from cinco.coach.review import moment_at
        from cinco.ui.coach.serialise import serialise_moment

        reviewer = self.reviewer("shown", body.match, body.seat)
        place = body.deal, body.move

        def studied() -> Json:
            moment = moment_at(reviewer.match, *place)
            if moment.move.seat != reviewer.seat:
                raise InputError("That move was the rival's.")
            return serialise_moment(moment)

        return self.job.answer((reviewer.saved.id, place), studied)

    def reviewed(self) -> tuple[list[Reviewed], int]:
        """The matches, oldest first, and how many are still to review. Each call reviews some."""
        from cinco.ui.coach.reviewer import kept_summary

        tallies, found, missing = Progress(self.owner).tallies(), {}, []
        for number, listed in enumerate(self.matches(True, MATCHES_COUNTED)):
            if listed.together:
                continue
            saved = self.find_match(listed.id)
            kept = kept_summary(saved, self.seat_in(saved))
            tally = tallies.get(kept.digest) if kept else None
            if kept:  # a match that was imported twice counts once
                when = tally.when if tally else listed.updated
                found[kept.digest if tally else listed.id] = Reviewed(listed.id, *kept, when, tally)
            if tally is None and number < MATCHES_REVIEWED:
                missing.append(listed.id)
        if missing:
            self.reviewer("background", missing[0]).advance()
        return sorted(found.values(), key=lambda each: each.when), len(missing)

    def reviewer(self, purpose: str, id: Any, seat: int = 0) -> "Reviewer":
        from cinco.ui.coach.reviewer import Reviewer

        saved, known = self.find_match(id), self._reviewers.get(purpose)
        if not saved.game.over:
            raise Refusal("review.unfinished")
        seat = seat if saved.shares_a_device else self.seat_in(saved)
        if not (known and known.saved is saved and known.seat == seat):
            self._reviewers[purpose] = Reviewer(saved, seat, lambda: Progress(self.owner))
        return self._reviewers[purpose]
