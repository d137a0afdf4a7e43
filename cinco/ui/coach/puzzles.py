"""The page at `/puzzles`. The browser checks the answers and remembers what is solved."""

from cinco.core.checks import whole_number
from cinco.core.documents import Json
from cinco.ui.coach.desk import Desk
from cinco.ui.page import handler


class PuzzlePage(Desk):
    script = "coach/puzzles.js"

    @handler(warm=True)
    def puzzles(self, body: Json) -> list[Json]:
        from cinco.coach.puzzles import load_puzzles

        return [
            {"text": str(puzzle.position), "theme": puzzle.theme, "level": puzzle.level}
            for puzzle in load_puzzles()
        ]

    @handler(warm=True)
    def puzzle(self, body: Json) -> Json:
        from cinco.coach.puzzles import load_puzzles
        from cinco.ui.coach.showing import shown_puzzle

        puzzles = load_puzzles()
        number = whole_number("The puzzle's number", body.get("number"), 1, len(puzzles))
        return shown_puzzle(puzzles[number - 1])
