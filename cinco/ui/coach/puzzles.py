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
    script = "coach/puzzles.js"

    @handler(warm=True)
    def puzzles(self, body: Json) -> list[Json]:
        from cinco.coach.puzzles import load_puzzles

        return [
            {"text": str(puzzle.position), "theme": puzzle.theme, "level": puzzle.level}
            for puzzle in load_puzzles()
        ]

    @handler(warm=True)
    def puzzle(self, body: _Number) -> Json:
        from cinco.coach.puzzles import load_puzzles
        from cinco.ui.coach.serialise import serialise_puzzle

        puzzles = load_puzzles()
        number = whole_number("The puzzle's number", body.number, 1, len(puzzles))
        return serialise_puzzle(puzzles[number - 1])

    @handler(warm=True)
    def standing(self, body: Json) -> Json:
        """The rating, each puzzle's latest result, and the own mistakes, the soonest due first."""
        records, now = Progress(self.owner).records(), time.time()
        own, left = self._own()
        for key, mistake in own.items():
            mistake["wait"] = max(records[key].due - now, 0) if key in records else 0
        return {
            "rating": rating(records.values()),
            "results": {key: record.attempts[-1][1] for key, record in records.items()},
            "own": sorted(own.values(), key=lambda each: (each["wait"], -each["cost"]))[
                :OWN_LISTED
            ],
            "left": left,
        }

    @handler(warm=True)
    def attempt(self, body: _Attempt) -> None:
        levels = self._levels()
        if body.key not in levels and body.key not in self._own()[0]:
            raise InputError("There is no such puzzle.")
        Progress(self.owner).attempt(body.key, levels.get(body.key), body.result, time.time())

    @handler(warm=True)
    def earlier(self, body: _Earlier) -> None:
        """What a browser had marked as solved, before progress was kept with the matches."""
        progress, levels = Progress(self.owner), self._levels()
        for key in (set(body.keys) & set(levels)) - set(progress.records()):
            progress.attempt(key, levels[key], "solved", time.time())

    def _levels(self) -> dict[str, str]:
        return {puzzle["text"]: puzzle["level"] for puzzle in self.puzzles({})}

    def _own(self) -> tuple[dict[str, Json], int]:
        own, (matches, left) = {}, self.reviewed()
        for match in matches:
            worst = match.tally.mistakes[:_OWN_A_MATCH] if match.tally else []
            for deal, move, motive, cost in worst:
                key, place = (
                    f"{match.digest} {deal} {move}",
                    {"match": match.id, "deal": deal, "move": move},
                )
                own[key] = place | {
                    "text": key,
                    "theme": motive,
                    "cost": cost,
                    "when": match.when,
                }
        return own, left
