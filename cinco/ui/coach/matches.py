"""What the review and the puzzles share: an owner's finished matches, judged in the background."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cinco.coach.progress import Progress, Tally
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, handler
from cinco.ui.pronouns import reword_for_a_friend

if TYPE_CHECKING:
    from cinco.ui.coach.reviewer import Reviewer

MATCHES_REVIEWED = 20  # the latest, without being asked
MATCHES_COUNTED = 200  # older ones count if they were reviewed


class Place(Body):
    """A message that names a match, and in it a deal and a move, both counted from 0."""

    match: str | None = None
    deal: int = 0
    move: int = 0
    seat: Literal[0, 1] = 0  # whose review, if both shared this device


class Reviewed(NamedTuple):
    """What is kept of a match's review: its error rate, and the tally of its mistakes."""

    id: str
    digest: str  # of its record, which outlasts an export and an import
    rate: float | None
    when: float
    tally: Tally | None  # None until a review of version 1 is made again


class MatchesPage(CoachPage):
    """A coach's page that reads the owner's finished matches."""

    game = LobbyPage.game
    summary = LobbyPage.summary
    restore = staticmethod(LobbyPage.restore)

    def __init__(self) -> None:
        super().__init__()
        self._reviewers: dict[str, Reviewer] = {}  # the match on show, and one in the background

    @handler(warm=True)
    def study(self, body: Place) -> Json:
        """Return what the reader saw at one of their decisions, and what each move was worth.

        The answer is PENDING while it is worked out.
        """
        from cinco.coach.review import moment_at
        from cinco.game.transcript import Transcript
        from cinco.ui.coach.replays import serialise_moment

        reviewer = self.reviewer("shown", body.match, body.seat)
        place = body.deal, body.move
        is_against_a_person = bool(reviewer.saved.seats) or isinstance(reviewer.match, Transcript)

        def evaluate() -> Json:
            moment = moment_at(reviewer.match, *place)
            if moment.seat != reviewer.seat:
                raise InputError("That move was the rival's.")
            told = serialise_moment(moment)
            return reword_for_a_friend(told) if is_against_a_person else told

        return self.job.answer((reviewer.saved.id, place), evaluate)

    def review_matches(self) -> tuple[list[Reviewed], int]:
        """Return the owner's reviewed matches, oldest first, and how many are still to review.

        Each call takes the review of one of those a step further. Matches on a shared device are
        left out, since nobody knows which seat was the owner's.
        """
        from cinco.ui.coach.reviewer import kept_summary

        tallies = Progress(self.owner).tallies()
        found: dict[str, Reviewed] = {}
        missing = []
        for number, listed in enumerate(self.matches(finished=True, limit=MATCHES_COUNTED)):
            if listed.together:
                continue
            saved = self.find_match(listed.id)
            summary = kept_summary(saved, self.seat_in(saved))
            tally = tallies.get(summary.digest) if summary else None
            if summary:
                # By its digest, a match that was imported twice counts once.
                key = summary.digest if tally else listed.id
                when = tally.when if tally else listed.updated
                found[key] = Reviewed(listed.id, summary.digest, summary.rate, when, tally)
            if tally is None and number < MATCHES_REVIEWED:
                missing.append(listed.id)
        if missing:
            self.reviewer("background", missing[0]).advance()
        return sorted(found.values(), key=lambda match: match.when), len(missing)

    def reviewer(self, purpose: str, id: Any, seat: int = 0) -> "Reviewer":
        """Return the reviewer of one of the owner's matches, or refuse if it is unfinished.

        The page keeps one for each `purpose`, "shown" or "background". `seat` counts only if both
        people shared this device.
        """
        from cinco.ui.coach.reviewer import Reviewer

        saved = self.find_match(id)
        if not saved.game.over:
            raise InputError("review.unfinished")
        if not saved.shares_a_device:
            seat = self.seat_in(saved)
        known = self._reviewers.get(purpose)
        if not (known and known.saved is saved and known.seat == seat):
            self._reviewers[purpose] = Reviewer(saved, seat, lambda: Progress(self.owner))
        return self._reviewers[purpose]
