"""The page at `/puzzles`: the set, and the reader's own mistakes. The browser checks answers."""

import time
from typing import Annotated

from pydantic import Field

from cinco.coach.progress import Progress, rating
from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import one_of
from cinco.ui.coach.matches import MatchesPage
from cinco.ui.page import Body, handler

OWN_LISTED = 60
_OWN_A_MATCH = 5  # its costliest mistakes


class _Number(Body):
    number: int


class _Attempt(Body):
    key: str
    result: Annotated[str, one_of("result", ("first_try", "missed", "failed"))]


class _Earlier(Body):
    keys: list[str] = Field(max_length=2000)


class PuzzlePage(MatchesPage):
    """The set of puzzles, and the reader's own mistakes to try again."""

    script = "coach/puzzles.js"

    @handler(warm=True)
    def puzzles(self, body: Json) -> list[Json]:
        """Return the position, theme and level of each puzzle of the set."""
        from cinco.coach.puzzles import load_puzzles

        return [
            {"text": str(puzzle.position), "theme": puzzle.theme, "level": puzzle.level}
            for puzzle in load_puzzles()
        ]

    @handler(warm=True)
    def puzzle(self, body: _Number) -> Json:
        """Return one puzzle, counted from 1, with the value and reason of each answer."""
        from cinco.coach.puzzles import load_puzzles
        from cinco.ui.coach.serialise import serialise_puzzle

        puzzles = load_puzzles()
        number = whole_number("The puzzle's number", body.number, 1, len(puzzles))
        return serialise_puzzle(puzzles[number - 1])

    @handler(warm=True)
    def standing(self, body: Json) -> Json:
        """Return the rating, each puzzle's latest result, and the reader's own mistakes.

        The mistakes come in the order in which they are due, each with its `wait` in seconds.
        """
        records = Progress(self.owner).records()
        now = time.time()
        own, left = self._own_mistakes()
        for key, mistake in own.items():
            mistake["wait"] = max(records[key].due - now, 0) if key in records else 0
        by_due = sorted(own.values(), key=lambda mistake: (mistake["wait"], -mistake["cost"]))
        results = {key: record.outcome for key, record in records.items()}
        return {
            "rating": rating(records.values()),
            "results": results,
            "own": by_due[:OWN_LISTED],
            "left": left,
        }

    @handler(warm=True)
    def attempt(self, body: _Attempt) -> None:
        """Record the result of a try at a puzzle, or at one of the reader's own mistakes."""
        levels = self._levels()
        if body.key not in levels:
            own, _ = self._own_mistakes()
            if body.key not in own:
                raise InputError("There is no such puzzle.")
        Progress(self.owner).attempt(body.key, levels.get(body.key), body.result, time.time())

    @handler(warm=True)
    def earlier(self, body: _Earlier) -> None:
        """Record the puzzles that the browser's storage marks as solved, if they are new here."""
        progress = Progress(self.owner)
        levels = self._levels()
        solved = set(body.keys) & set(levels)
        for key in solved - set(progress.records()):
            progress.attempt(key, levels[key], "solved", time.time())

    def _levels(self) -> dict[str, str]:
        """Return each puzzle's level by its key, which is its position as text."""
        return {puzzle["text"]: puzzle["level"] for puzzle in self.puzzles({})}

    def _own_mistakes(self) -> tuple[dict[str, Json], int]:
        """Return each match's worst mistakes by key, and how many matches are still to review."""
        matches, left = self.review_matches()
        own = {}
        for match in matches:
            worst = match.tally.mistakes[:_OWN_A_MATCH] if match.tally else []
            for deal, move, motive, cost in worst:
                key = f"{match.digest} {deal} {move}"
                own[key] = {
                    "match": match.id,
                    "deal": deal,
                    "move": move,
                    "text": key,
                    "theme": motive,
                    "cost": cost,
                    "when": match.when,
                }
        return own, left
