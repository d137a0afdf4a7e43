"""The page at `/puzzles`. The browser checks the answers and remembers what is solved."""

from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Body, handler


class _Number(Body):
    number: int


class PuzzlePage(CoachPage):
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
