"""Puzzles, and the file that holds them. `cinco puzzles` writes one; see docs/coach.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cinco.coach.mistakes import suitless
from cinco.core.checks import brief, named, whole_number
from cinco.core.documents import Json, at, compact, fields, items, parsed
from cinco.core.tables import SHIPPED_FOLDER, tables_folder
from cinco.engine.config import RESULTS
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.strategy.reasons import Reason, reason_for

FORMAT, VERSION = "cinco-puzzles", 1
FILE_NAME = "puzzles.json"
MAX_PUZZLES, MAX_BYTES = 2000, 4_000_000
_MOST = max(RESULTS)
LEVELS = ("easy", "medium", "hard")
# Each theme, and how the keys of its reasons begin. The first that fits is taken.
THEMES = {
    "call": ("call",),
    "safe": ("five.safe", "five.refill"),
    "five": ("five",),
    "defend": ("steal.sure", "steal.break"),
    "empty": ("steal.forfeit", "discard.empty"),
    "steal": ("steal",),
    "outs": ("outs",),
    "ending": ("draw.last", "approximation"),
    "patience": ("wait", "pass", "draw"),
    "shape": ("",),
}


class Answer(NamedTuple):
    action: Action
    value: float  # in points
    cost: float  # 0 for the solution


@dataclass(frozen=True)
class Puzzle:
    position: Position
    theme: str
    level: str
    rival_five: float
    answers: tuple[Answer, ...]  # every move but for its suit, the solution first

    @property
    def reason(self) -> Reason:
        return reason_for(self.position.view(), self.answers[0].action, self.rival_five)


def theme_of(reason: Reason) -> str:
    return next(theme for theme, starts in THEMES.items() if reason.key.startswith(starts))


def load_puzzles() -> tuple[Puzzle, ...]:
    """Those that the user has mined, if any, or else the shipped ones."""
    path = tables_folder() / FILE_NAME
    path = path if path.exists() else SHIPPED_FOLDER / FILE_NAME
    return _loaded(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _loaded(path: Path, _revision: int) -> tuple[Puzzle, ...]:
    with at(FILE_NAME), path.open("rb") as file:
        return read_puzzles(file.read(MAX_BYTES + 1))


def written(puzzles: Sequence[Puzzle], command: str) -> str:
    """A puzzle a line."""
    head = compact({"format": FORMAT, "version": VERSION, "command": command})[:-1]
    lines = ",\n".join(compact(_written(puzzle)) for puzzle in puzzles)
    return f'{head},"puzzles":[\n{lines}\n]}}\n'


def _written(puzzle: Puzzle) -> Json:
    return {
        "position": str(puzzle.position),
        "theme": puzzle.theme,
        "level": puzzle.level,
        "rival_five": puzzle.rival_five,
        "moves": [[*suitless(action), value, cost] for action, value, cost in puzzle.answers],
    }


def read_puzzles(source: str | bytes) -> tuple[Puzzle, ...]:
    value = parsed("The file", source, MAX_BYTES)
    file = fields("The file", value, ("format", "version", "puzzles"), ("command",))
    if str(file["format"]).strip().lower() != FORMAT:
        raise ValueError(f'These are not puzzles: the file lacks "format": "{FORMAT}".')
    if whole_number("The version", file["version"], 1, 10**6) > VERSION:
        raise ValueError("A newer Cinco wrote these puzzles. Upgrade Cinco to open them.")
    puzzles = []
    for number, entry in enumerate(items("'puzzles'", file["puzzles"], 1, MAX_PUZZLES), start=1):
        with at(f"Puzzle {number}"):
            puzzles.append(_read(entry))
    return tuple(puzzles)


def _read(value: Any) -> Puzzle:
    entry = fields("A puzzle", value, ("position", "theme", "level", "rival_five", "moves"))
    position = Position.parse(entry["position"])
    return Puzzle(
        position,
        named("theme", entry["theme"], THEMES),
        named("level", entry["level"], LEVELS),
        _figure(entry["rival_five"], 0, 1),
        _answers(position, entry["moves"]),
    )


def _answers(position: Position, value: Any) -> tuple[Answer, ...]:
    legal = {compact(suitless(action)): action for action in position.view().legal_actions}
    answers = []
    for move in items("'moves'", value, len(legal), len(legal)):
        kind, rank, slot, worth, cost = items("A move", move, 5, 5)
        name = [str(named("kind of action", kind, Kind)), rank, slot]
        action = legal.pop(compact(name), None)
        if action is None:
            raise ValueError(f"The move {brief(name)} is not legal, or is listed twice.")
        answers.append(Answer(action, _figure(worth, -_MOST, _MOST), _figure(cost, 0, 2 * _MOST)))
    if answers[0].cost:
        raise ValueError("The first move is the solution, so it must cost 0.")
    return tuple(answers)


def _figure(value: Any, lowest: float, highest: float) -> float:
    if type(value) not in (int, float) or not lowest <= value <= highest:
        raise ValueError(f"Expected a number from {lowest} to {highest}, not {brief(value)}.")
    return float(value)
