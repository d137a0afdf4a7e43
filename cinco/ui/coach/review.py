"""The page at `/review?match=ID`. Every message names its match, and is checked for it."""

from typing import TYPE_CHECKING, Any

from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, Refusal, handler
from cinco.ui.server.background import PENDING

if TYPE_CHECKING:
    from cinco.coach.review import Review
    from cinco.ui.coach.reviewer import Reviewer

MATCHES_CHARTED = 20


class _Place(Body):
    match: str | None = None
    deal: int = 0
    move: int = 0


class ReviewPage(CoachPage):
    script = "coach/review.js"
    game = LobbyPage.game
    summary = LobbyPage.summary
    restore = staticmethod(LobbyPage.restore)

    def __init__(self) -> None:
        super().__init__()
        self._reviewers: dict[str, Reviewer] = {}  # the match on show, and one for the chart

    @handler(warm=True)
    def review(self, body: _Place) -> Json:
        """Without a match, the latest finished one."""
        from cinco.ui.coach.serialise import serialise_review

        reviewer = self._reviewer("shown", body.match or self._latest())
        if review := reviewer.advance():
            return serialise_review(review) | {"match": reviewer.saved.id}
        return PENDING | reviewer.progress

    @handler(warm=True)
    def replay(self, body: _Place) -> Json:
        from cinco.ui.coach.serialise import serialise_replay

        review = self._review(body)
        if review is None:
            return PENDING
        last = len(review.verdicts) - 1
        return serialise_replay(review, whole_number("The deal", body.deal, 0, last))

    @handler(warm=True)
    def study(self, body: _Place) -> Json:
        """One of the reader's decisions: what they could see, and what each move was worth."""
        from cinco.coach.review import moment_at
        from cinco.ui.coach.serialise import serialise_moment

        reviewer = self._reviewer("shown", body.match)
        place = body.deal, body.move

        def studied() -> Json:
            moment = moment_at(reviewer.match, *place)
            if moment.move.seat != self.seat:
                raise InputError("That move was the rival's.")
            return serialise_moment(moment)

        return self.job.answer((reviewer.saved.id, place), studied)

    @handler(warm=True)
    def trend(self, body: Json) -> Json:
        """The latest matches' error rates, oldest first. Those never reviewed are reviewed now."""
        from cinco.ui.coach.reviewer import kept_rate

        rates, missing = [], []
        for listed in self.matches(True, MATCHES_CHARTED):
            if kept := kept_rate(self.find_match(listed.id), self.seat):
                rates.append(kept | {"match": listed.id, "when": listed.updated})
            else:
                missing.append(listed.id)
        if missing:
            self._reviewer("charted", missing[0]).advance()
        rates = [rate for rate in reversed(rates) if rate["rate"] is not None]
        return {"pending": bool(missing), "left": len(missing), "rates": rates}

    def _review(self, body: _Place) -> "Review | None":
        return self._reviewer("shown", body.match).advance()

    def _latest(self) -> str:
        if latest := self.matches(True, limit=1):
            return latest[0].id
        raise Refusal("review.none")

    def _reviewer(self, purpose: str, id: Any) -> "Reviewer":
        from cinco.ui.coach.reviewer import Reviewer

        saved = self.find_match(id)
        if not saved.game.over:
            raise Refusal("review.unfinished")
        if purpose not in self._reviewers or self._reviewers[purpose].saved is not saved:
            self._reviewers[purpose] = Reviewer(saved, self.seat)
        return self._reviewers[purpose]
