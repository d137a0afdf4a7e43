"""The page at `/puzzles`: the set, and the reader's own mistakes. The browser checks answers."""

import math
import time
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from cinco.coach.attempts import FAILED, FIRST_TRY, MISSED, SOLVED, Record
from cinco.coach.progress import Progress, rating
from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import one_of
from cinco.ui.coach.matches import MatchesPage, Place
from cinco.ui.page import Body, handler
from cinco.ui.pronouns import reword_for_a_friend

OWN_LISTED = 60  # of the mistakes that are due, and as many of those that are waiting
_OWN_A_MATCH = 5  # its costliest mistakes


class _Number(Body):
    number: int


class _Attempt(Body):
    key: str
    result: Annotated[str, one_of("result", (FIRST_TRY, MISSED, FAILED))]


class _Earlier(Body):
    keys: list[str] = Field(max_length=2000)


class PuzzlePage(MatchesPage):
    """The set of puzzles, and the reader's own mistakes to try again."""

    script = "coach/puzzles.js"
    styles = (*MatchesPage.styles, "coach/puzzles.css")
    domains = (*MatchesPage.domains, "puzzles")

    @handler(warm=True)
    def puzzles(self, body: Json) -> list[Json]:
        """Return each puzzle's key, theme and level, and whether it turns on reading the rival."""
        from cinco.coach.puzzles import load_puzzles

        return [
            {
                "text": puzzle.key,
                "theme": puzzle.theme,
                "level": puzzle.level,
                "reading": puzzle.without_history is not None,
            }
            for puzzle in load_puzzles()
        ]

    @handler(warm=True)
    def puzzle(self, body: _Number) -> Json:
        """Return one puzzle, counted from 1, with its history and each answer's value."""
        from cinco.coach.puzzles import load_puzzles
        from cinco.ui.coach.questions import serialise_puzzle

        puzzles = load_puzzles()
        number = whole_number("The puzzle's number", body.number, 1, len(puzzles))
        return serialise_puzzle(puzzles[number - 1])

    @handler(warm=True)
    def mistake(self, body: Place) -> Json:
        """Return one of the reader's own mistakes as a puzzle, or PENDING while it is valued.

        `friend` is the name of the person who sat opposite, "" if that is unknown, and None if the
        rival was the computer.
        """
        from cinco.game.transcript import Transcript
        from cinco.ui.coach.questions import serialise_own_mistake

        reviewer = self.reviewer("shown", body.match, body.seat)
        friend = None
        if reviewer.saved.seats:
            friend = reviewer.saved.seats[1 - reviewer.seat].name or ""
        elif isinstance(reviewer.match, Transcript):
            friend = ""

        def work() -> Json:
            told = serialise_own_mistake(reviewer.match, reviewer.seat, body.deal, body.move)
            if friend is not None:
                told = reword_for_a_friend(told)
            return told | {"friend": friend}

        return self.job.answer(("mistake", body.match, body.deal, body.move), work)

    @handler(warm=True)
    def standing(self, body: Json) -> Json:
        """Return the rating, each puzzle's outcome, and the reader's own mistakes.

        `retired` counts the solved puzzles that are no longer in the set. Each mistake has its
        `wait` in seconds, and `due` counts those that have none, whether they are listed or not.
        """
        records = Progress(self.owner).records()
        own, left = self._own_mistakes()
        due, waiting = _schedule(own, records, time.time())
        levels = self._levels()
        retired = [
            record
            for key, record in records.items()
            if key not in levels and (record.level or record.outcome == SOLVED)
        ]
        return {
            "rating": rating(records.values()),
            "results": {key: record.outcome for key, record in records.items()},
            "retired": sum(1 for record in retired if record.is_solved),
            "own": due[:OWN_LISTED] + waiting[:OWN_LISTED],
            "due": len(due),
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
        """Record the positions that the browser's storage marks as solved, if they are new here."""
        from cinco.game.position import Position

        progress = Progress(self.owner)
        levels = self._levels()
        for key in set(body.keys) - set(progress.records()):
            with suppress(ValueError):  # a browser's storage may hold anything
                if str(Position.parse(key)) == key:
                    progress.attempt(key, levels.get(key), SOLVED, time.time())

    def _levels(self) -> dict[str, str]:
        """Return each puzzle's level by its key."""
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


def _schedule(
    mistakes: dict[str, Json], records: dict[str, Record], now: float
) -> tuple[list[Json], list[Json]]:
    """Return the mistakes that are due and those that are waiting, each in the order to set them.

    Repeats come before new mistakes, or a learner who plays a lot would never reach them. The
    repeat that was due first leads, and so does the costliest new mistake.
    """

    def place(key: str) -> tuple[float, float]:
        due_at = records[key].due if key in records else math.inf
        return due_at, -mistakes[key]["cost"]

    due = []
    waiting = []
    for key in sorted(mistakes, key=place):
        if key in records and records[key].due > now:
            waiting.append(mistakes[key] | {"wait": records[key].due - now})
        else:
            due.append(mistakes[key] | {"wait": 0})
    return due, waiting
