"""Puzzles, and the file that holds them. `cinco puzzles` writes one; see docs/mistakes.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from cinco.coach.mistakes import suitless
from cinco.core.checks import brief
from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat, at
from cinco.core.schemas import Schema, between, one_of
from cinco.core.tables import SHIPPED_FOLDER, tables_folder
from cinco.engine.config import RESULTS
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.strategy.hints.reasons import Motive

FORMAT, VERSION = "cinco-puzzles", 2
FILE_NAME = "puzzles.json"
MAX_PUZZLES, MAX_BYTES = 2000, 4_000_000
_MOST = max(RESULTS)
LEVELS = ("easy", "medium", "hard")
# A theme is the motive of the solution. Version 1 had these, some under other names.
_FIRST_THEMES = {
    **{"safe": Motive.SAFE_FIVE, "five": Motive.OPEN_FIVE, "defend": Motive.BREAK},
    **{"empty": Motive.RACE, "steal": Motive.DENY, "ending": Motive.NEARNESS},
    **{"patience": Motive.KEEP_STEAL, "shape": Motive.BUILD},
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


class _File(Schema):
    format: str
    version: Annotated[int, between(1, 10**6)]
    puzzles: list[Any] = Field(min_length=1, max_length=MAX_PUZZLES)
    command: str = ""


_Value = Annotated[float, Field(ge=-_MOST, le=_MOST)]
_Cost = Annotated[float, Field(ge=0, le=2 * _MOST)]
_Move = tuple[Annotated[str, one_of("kind of action", Kind)], int | None, int | None, _Value, _Cost]


class _Entry(Schema):
    position: str
    theme: Annotated[str, one_of("theme", (*Motive, *_FIRST_THEMES))]
    level: Annotated[str, one_of("level", LEVELS)]
    rival_five: float = Field(ge=0, le=1)
    moves: list[Annotated[_Move, Field(strict=False)]]  # JSON has no tuples


def read_puzzles(source: str | bytes) -> tuple[Puzzle, ...]:
    file = _File.read(parse_json("The file", source, MAX_BYTES))
    if file.format.strip().lower() != FORMAT:
        raise InputError('These are not puzzles: the file lacks "format": "{name}".', name=FORMAT)
    if file.version > VERSION:
        raise NewerFormat("A newer Cinco wrote these puzzles. Upgrade Cinco to open them.")
    puzzles = []
    for number, value in enumerate(file.puzzles, start=1):
        with at("Puzzle {number}", number=number):
            entry = _Entry.read(value)
            position = Position.parse(entry.position)
            answers = _answers(position, entry.moves)
        theme = str(_FIRST_THEMES.get(entry.theme, entry.theme))
        puzzles.append(Puzzle(position, theme, entry.level, entry.rival_five, answers))
    return tuple(puzzles)


def _answers(position: Position, moves: list[_Move]) -> tuple[Answer, ...]:
    legal = {suitless(action): action for action in position.view().legal_actions}
    if illegal := [move[:3] for move in moves if move[:3] not in legal]:
        raise InputError("The move {move} is not legal.", move=brief(list(illegal[0])))
    if Counter(move[:3] for move in moves) != Counter(legal.keys()):
        raise InputError("Each legal move must be listed once, and no other.")
    answers = tuple(Answer(legal[move[:3]], *move[3:]) for move in moves)
    if answers[0].cost:
        raise InputError("The first move is the solution, so it must cost 0.")
    return answers
