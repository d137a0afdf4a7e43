"""The page at `/review?match=ID`. Every message names its match, and is checked for it."""

from cinco.coach.progress import trends
from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.coach.matches import MATCHES_REVIEWED, MatchesPage, Place
from cinco.ui.page import handler
from cinco.ui.server.background import PENDING


class ReviewPage(MatchesPage):
    """The review of a finished match: its mistakes, a replay, and the owner's trend."""

    script = "coach/review.js"
    domains = (*MatchesPage.domains, "lines")
    styles = (*MatchesPage.styles, "common/lines.css")

    @handler(warm=True)
    def review(self, body: Place) -> Json:
        """Return the review of a match, or PENDING with how many moves are judged so far.

        If the message names no match, it is the latest finished one.
        """
        from cinco.ui.coach.replays import serialise_review

        reviewer = self.reviewer("shown", body.match or self._latest(), body.seat)
        review = reviewer.advance()
        if review is None:
            return PENDING | reviewer.progress
        seats = reviewer.saved.seats
        other = 1 - reviewer.seat
        friend = {"name": seats[other].name, "seat": other} if seats else None
        return serialise_review(review) | {"match": reviewer.saved.id, "friend": friend}

    @handler(warm=True)
    def replay(self, body: Place) -> Json:
        """Return one deal move by move with all cards open, or PENDING until it is reviewed."""
        from cinco.ui.coach.replays import serialise_replay

        review = self.reviewer("shown", body.match, body.seat).advance()
        if review is None:
            return PENDING
        last = len(review.verdicts) - 1
        return serialise_replay(review, whole_number("The deal", body.deal, 0, last))

    @handler(warm=True)
    def lines(self, body: Place) -> Json:
        """Return the name and the text of a file with the game as lines, as the reader saw it."""
        from cinco.game.transcript import Transcript

        reviewer = self.reviewer("shown", body.match, body.seat)
        game = reviewer.match
        told = game if isinstance(game, Transcript) else Transcript.of(game, reviewer.seat)
        return {"name": f"{self.game}-{reviewer.saved.id}.txt", "text": str(told)}

    @handler(warm=True)
    def trend(self, body: Json) -> Json:
        """Return the latest matches' error rates, oldest first, and all mistakes by motive."""
        matches, left = self.review_matches()
        rates = [
            {"match": match.id, "rate": match.rate, "when": match.when}
            for match in matches[-MATCHES_REVIEWED:]
            if match.rate is not None
        ]
        tallies = [match.tally for match in matches if match.tally]
        motives = [trend._asdict() for trend in trends(tallies)]
        return {
            "pending": left > 0,
            "left": left,
            "rates": rates,
            "matches": len(tallies),
            "motives": motives,
        }

    def _latest(self) -> str:
        """Return the id of the latest finished match, or raise a InputError if there is none."""
        if latest := self.matches(True, limit=1):
            return latest[0].id
        raise InputError("review.none")
