"""Puzzles, and the file that holds them. `cinco puzzles` writes one; see docs/mistakes.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from cinco.coach.mistakes import suitless_key
from cinco.core.checks import brief
from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat, at
from cinco.core.schemas import Schema, between, one_of
from cinco.core.tables import SHIPPED_FOLDER, tables_folder
from cinco.engine.config import RESULTS
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.strategy.hints.reasons import Motive

FORMAT = "cinco-puzzles"
VERSION = 2
FILE_NAME = "puzzles.json"
MAX_PUZZLES = 2000
MAX_BYTES = 4_000_000
LEVELS = ("easy", "medium", "hard")

_MOST_POINTS = max(RESULTS)
# A file of version 1 has these themes, which are read as the motives beside them.
_VERSION_1_THEMES = {
    "safe": Motive.SAFE_FIVE,
    "five": Motive.OPEN_FIVE,
    "defend": Motive.BREAK,
    "empty": Motive.RACE,
    "steal": Motive.DENY,
    "ending": Motive.NEARNESS,
    "patience": Motive.KEEP_STEAL,
    "shape": Motive.BUILD,
}


class Answer(NamedTuple):
    """A legal move in a puzzle, with its value and its cost in points. The solution costs 0."""

    action: Action
    value: float
    cost: float


@dataclass(frozen=True)
class Puzzle:
    """A position in which one move is clearly the best.

    Attributes:
        position: What the solver sees.
        theme: The motive of the solution.
        level: One of LEVELS.
        rival_five: The chance that the rival's hand sums to 5.
        answers: Every legal move, ignoring suits, with the solution first.
    """

    position: Position
    theme: str
    level: str
    rival_five: float
    answers: tuple[Answer, ...]


def load_puzzles() -> tuple[Puzzle, ...]:
    """Return the puzzles that the user has mined or, if there are none, the shipped ones."""
    path = tables_folder() / FILE_NAME
    if not path.exists():
        path = SHIPPED_FOLDER / FILE_NAME
    return _read_cached(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _read_cached(path: Path, _modified: int) -> tuple[Puzzle, ...]:
    """Read a file of puzzles. Its time of change is in the cache's key, so a new file is read."""
    with at(FILE_NAME), path.open("rb") as file:
        return read_puzzles(file.read(MAX_BYTES + 1))


def format_puzzles(puzzles: Sequence[Puzzle], command: str) -> str:
    """Return the JSON text of a file of puzzles, one to a line, naming the command that made it."""
    header = compact({"format": FORMAT, "version": VERSION, "command": command})
    open_header = header.removesuffix("}")
    lines = ",\n".join(compact(_to_json(puzzle)) for puzzle in puzzles)
    return open_header + ',"puzzles":[\n' + lines + "\n]}\n"


def _to_json(puzzle: Puzzle) -> Json:
    return {
        "position": str(puzzle.position),
        "theme": puzzle.theme,
        "level": puzzle.level,
        "rival_five": puzzle.rival_five,
        "moves": [[*suitless_key(action), value, cost] for action, value, cost in puzzle.answers],
    }


class _File(Schema):
    """A file of puzzles. Its entries are checked one by one, so that an error can name one."""

    format: str
    version: Annotated[int, between(1, 10**6)]
    puzzles: list[Any] = Field(min_length=1, max_length=MAX_PUZZLES)
    command: str = ""


_Value = Annotated[float, Field(ge=-_MOST_POINTS, le=_MOST_POINTS)]
_Cost = Annotated[float, Field(ge=0, le=2 * _MOST_POINTS)]
# A stored move is the three parts of `suitless_key`, then its value and its cost.
_Move = tuple[Annotated[str, one_of("kind of action", Kind)], int | None, int | None, _Value, _Cost]


class _Entry(Schema):
    """One puzzle, as it is stored."""

    position: str
    theme: Annotated[str, one_of("theme", (*Motive, *_VERSION_1_THEMES))]
    level: Annotated[str, one_of("level", LEVELS)]
    rival_five: float = Field(ge=0, le=1)
    moves: list[Annotated[_Move, Field(strict=False)]]  # JSON has no tuples


def read_puzzles(source: str | bytes) -> tuple[Puzzle, ...]:
    """Read the text of a file of puzzles, checking each puzzle's moves against its position.

    Raises:
        NewerFormat: If a newer release of Cinco wrote the file.
        InputError: If it is another kind of file, or a puzzle is faulty.
    """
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
            answers = _read_answers(position, entry.moves)
        theme = str(_VERSION_1_THEMES.get(entry.theme, entry.theme))
        puzzles.append(Puzzle(position, theme, entry.level, entry.rival_five, answers))
    return tuple(puzzles)


def _read_answers(position: Position, moves: list[_Move]) -> tuple[Answer, ...]:
    """Turn stored moves into answers, checking that they are exactly the position's legal moves."""
    legal = {suitless_key(action): action for action in position.view().legal_actions}
    answers = []
    for kind, rank_given, taken, value, cost in moves:
        key = (kind, rank_given, taken)
        if key not in legal:
            raise InputError("The move {move} is not legal.", move=brief(list(key)))
        answers.append(Answer(legal[key], value, cost))
    if Counter(answer.action for answer in answers) != Counter(legal.values()):
        raise InputError("Each legal move must be listed once, and no other.")
    if answers[0].cost:
        raise InputError("The first move is the solution, so it must cost 0.")
    return tuple(answers)
