"""Puzzles, and the file that holds them. `cinco puzzles` writes one; see docs/puzzles.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from cinco.coach.mistakes import suitless_key
from cinco.coach.progress import LONGEST_KEY
from cinco.core.checks import brief
from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat, at
from cinco.core.schemas import Schema, between, one_of
from cinco.core.tables import SHIPPED_FOLDER, tables_folder
from cinco.engine.config import RESULTS
from cinco.game.actions import Action, Kind
from cinco.game.lines.line import Line
from cinco.game.position import Position
from cinco.strategy.hints.reasons import Motive

FORMAT = "cinco-puzzles"
VERSION = 3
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
    """A deal up to a turn at which one move is clearly the best.

    Attributes:
        line: All that the solver has seen. A puzzle from a file of version 1 or 2 is a position
            with no history.
        theme: The motive of the solution.
        level: One of LEVELS.
        rival_five: The chance that the rival's hand sums to 5.
        answers: Every legal move, ignoring suits, with the solution first.
        without_history: If the puzzle turns on what the rival did earlier, the move that is best
            with the same cards and no history. Otherwise it is None.
    """

    line: Line
    theme: str
    level: str
    rival_five: float
    answers: tuple[Answer, ...]
    without_history: Action | None = None

    @property
    def position(self) -> Position:
        """The cards, sizes and last actions at the line's end, without how they came about."""
        return Position.of(self.line.view(), self.line.score, self.line.target)

    @property
    def is_position(self) -> bool:
        """Whether the cards were arranged, and nobody has moved since."""
        return self.line.start.setup is not None and not self.line.moves

    @cached_property
    def key(self) -> str:
        """The text that names the puzzle in a learner's progress: its line, or else its position.

        So an attempt belongs to the very question that was asked, in whatever set that appears.
        """
        return str(self.position if self.is_position else self.line)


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
    entry = {
        "position" if puzzle.is_position else "line": puzzle.key,
        "theme": puzzle.theme,
        "level": puzzle.level,
        "rival_five": puzzle.rival_five,
        "moves": [[*suitless_key(action), value, cost] for action, value, cost in puzzle.answers],
    }
    if puzzle.without_history:
        entry["without_history"] = suitless_key(puzzle.without_history)
    return entry


class _File(Schema):
    """A file of puzzles. Its entries are checked one by one, so that an error can name one."""

    format: str
    version: Annotated[int, between(1, 10**6)]
    puzzles: list[Any] = Field(min_length=1, max_length=MAX_PUZZLES)
    command: str = ""


_Value = Annotated[float, Field(ge=-_MOST_POINTS, le=_MOST_POINTS)]
_Cost = Annotated[float, Field(ge=0, le=2 * _MOST_POINTS)]
_KindName = Annotated[str, one_of("kind of action", Kind)]
# A stored action is the three parts of `suitless_key`. A stored move adds its value and its cost.
_Action = tuple[_KindName, int | None, int | None]
_Move = tuple[_KindName, int | None, int | None, _Value, _Cost]


class _Entry(Schema):
    """One puzzle, as it is stored. It has either a line or a position."""

    line: str | None = None
    position: str | None = None
    theme: Annotated[str, one_of("theme", (*Motive, *_VERSION_1_THEMES))]
    level: Annotated[str, one_of("level", LEVELS)]
    rival_five: float = Field(ge=0, le=1)
    # These are not strict, since JSON has no tuples.
    moves: list[Annotated[_Move, Field(strict=False)]] = Field(min_length=1)
    without_history: Annotated[_Action, Field(strict=False)] | None = None


def read_puzzles(source: str | bytes) -> tuple[Puzzle, ...]:
    """Read the text of a file of puzzles, checking each puzzle's moves against its line.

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
            puzzles.append(_read_puzzle(_Entry.read(value)))
    return tuple(puzzles)


def _read_puzzle(entry: _Entry) -> Puzzle:
    """Return the puzzle of an entry, checking that its moves are exactly the legal ones."""
    line = _read_line(entry)
    legal = {suitless_key(action): action for action in line.view().legal_actions}

    def legal_action(key: _Action) -> Action:
        if key not in legal:
            raise InputError("The move {move} is not legal.", move=brief(list(key)))
        return legal[key]

    answers = []
    for kind, rank_given, taken, value, cost in entry.moves:
        answers.append(Answer(legal_action((kind, rank_given, taken)), value, cost))
    if Counter(answer.action for answer in answers) != Counter(legal.values()):
        raise InputError("Each legal move must be listed once, and no other.")
    if answers[0].cost:
        raise InputError("The first move is the solution, so it must cost 0.")

    theme = str(_VERSION_1_THEMES.get(entry.theme, entry.theme))
    without_history = legal_action(entry.without_history) if entry.without_history else None
    return Puzzle(line, theme, entry.level, entry.rival_five, tuple(answers), without_history)


def _read_line(entry: _Entry) -> Line:
    """Return the entry's line, or its position as a line with no moves."""
    if entry.position is not None and entry.line is None:
        position = Position.parse(entry.position)
        return Line.of(position.view(), position.score, position.target)
    if entry.line is None or entry.position is not None:
        raise InputError('A puzzle has either a "line" or a "position".')
    line = Line.parse(entry.line)
    if len(str(line)) > LONGEST_KEY:
        raise InputError("It may have {max_length} characters at most.", max_length=LONGEST_KEY)
    return line
