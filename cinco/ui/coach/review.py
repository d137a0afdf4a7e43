"""The page at `/review?match=ID`. Every message names its match, and is checked for it."""

from cinco.coach.progress import trends
from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.ui.coach.matches import MATCHES_REVIEWED, MatchesPage, Place
from cinco.ui.page import Refusal, handler
from cinco.ui.server.background import PENDING


class ReviewPage(MatchesPage):
    script = "coach/review.js"

    @handler(warm=True)
    def review(self, body: Place) -> Json:
        """Without a match, the latest finished one."""
        from cinco.ui.coach.serialise import serialise_review

        reviewer = self.reviewer("shown", body.match or self._latest(), body.seat)
        if review := reviewer.advance():
            seats = reviewer.saved.seats
            other = 1 - reviewer.seat
            friend = {"name": seats[other].name, "seat": other} if seats else None
            return serialise_review(review) | {"match": reviewer.saved.id, "friend": friend}
        return PENDING | reviewer.progress

    @handler(warm=True)
    def replay(self, body: Place) -> Json:
        from cinco.ui.coach.serialise import serialise_replay

        review = self.reviewer("shown", body.match, body.seat).advance()
        if review is None:
            return PENDING
        last = len(review.verdicts) - 1
        return serialise_replay(review, whole_number("The deal", body.deal, 0, last))

    @handler(warm=True)
    def trend(self, body: Json) -> Json:
        """The latest matches' error rates, oldest first, and the mistakes of all by motive."""
        matches, left = self.reviewed()
        rates = [
            {"match": each.id, "rate": each.rate, "when": each.when}
            for each in matches[-MATCHES_REVIEWED:]
            if each.rate is not None
        ]
        tallies = [each.tally for each in matches if each.tally]
        motives = [trend._asdict() for trend in trends(tallies)]
        return {
            "pending": left > 0,
            "left": left,
            "rates": rates,
            "matches": len(tallies),
            "motives": motives,
        }

    def _latest(self) -> str:
        if latest := self.matches(True, limit=1):
            return latest[0].id
        raise Refusal("review.none")
