"""A learner's progress: attempts at puzzles, a rating, what is due again, and kinds of mistake.

Only what happened is kept, as a small value for each puzzle and each reviewed match. The rest is
worked out from that, so two copies of a person's progress are joined by taking the union.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Protocol, TypeVar

from pydantic import Field

from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat
from cinco.core.schemas import Schema, between, one_of

FORMAT = "cinco-progress"
VERSION = 1
MAX_BYTES = 16_000_000

PREFIX = "progress."  # of every key under which progress is stored
_PUZZLE_PREFIX = f"{PREFIX}puzzle."
_MATCH_PREFIX = f"{PREFIX}match."

# How an attempt can end. "missed" is a wrong try with the answer still unseen. "solved" is found in
# stored progress that does not tell a first try from a later one, and is not rated.
RESULTS = ("first_try", "later", "failed", "missed", "solved")
_ATTEMPTS_KEPT = 12  # of each puzzle: the first attempt, and the latest ones

# The Elo rating. Its step, the K-factor, shrinks with each puzzle until it reaches the last step.
DIFFICULTY = {"easy": 900, "medium": 1200, "hard": 1500}  # the rating of each level of puzzle
FIRST_RATING = 1000
_SCORES = {"first_try": 1.0, "later": 0.25, "failed": 0.0, "missed": 0.0}
_ELO_SCALE = 400
_FIRST_STEP = 80
_LAST_STEP = 24
_STEP_DECREASE = 2

# The seconds until a puzzle is due again, by the number of first-try solves in a row.
_DAY = 24 * 3600
_WAITS = (600, _DAY, 3 * _DAY, 7 * _DAY, 21 * _DAY, 60 * _DAY)

_BEYOND_CHANCE = 1.64  # standard errors: luck alone gives such a change one time in ten
_CONTINUITY_CORRECTION = 0.5
_LATEST_TIME = 2**35  # in seconds since 1970

_Time = Annotated[float, Field(ge=0, le=_LATEST_TIME)]
_Name = Annotated[str, Field(min_length=1, max_length=1000)]
_Count = Annotated[int, between(0, 10**7)]
_Motive = Annotated[str, Field(max_length=40)]
_Cost = Annotated[float, Field(ge=0, le=100)]
_Attempt = tuple[_Time, Annotated[str, one_of("result", RESULTS)]]
_Mistake = tuple[_Count, _Count, _Motive, _Cost]
_Stored = TypeVar("_Stored", bound=Schema)


class Record(Schema):
    """A learner's attempts at one puzzle, each a time and a result, the oldest first.

    A puzzle made from the learner's own mistake has no level, and is not rated.
    """

    level: Annotated[str, one_of("level", DIFFICULTY)] | None
    attempts: list[Annotated[_Attempt, Field(strict=False)]] = Field(
        min_length=1, max_length=_ATTEMPTS_KEPT
    )

    @property
    def due(self) -> float:
        """The time when the puzzle comes back, in seconds since 1970.

        The wait grows with each first-try solve in a row, as in Leitner's boxes. A puzzle whose
        last attempt is an unfinished miss is due at once.
        """
        last_time, last_result = self.attempts[-1]
        if last_result == "missed":
            return last_time
        streak = 0
        for _, result in reversed(self.attempts):
            if result != "first_try":
                break
            streak += 1
        return last_time + _WAITS[min(streak, len(_WAITS) - 1)]


class Tally(Schema):
    """What the review of one match found: when it was played, its decisions and its mistakes.

    Each mistake is the number of its deal, the number of its move, its motive and its cost.
    """

    when: _Time
    decisions: _Count
    mistakes: list[Annotated[_Mistake, Field(strict=False)]] = Field(max_length=5000)


class ProgressFile(Schema):
    """The whole of one learner's progress, as it is exported."""

    format: str
    version: int
    puzzles: dict[_Name, Record]
    matches: dict[_Name, Tally]


class Trend(NamedTuple):
    """How a learner's mistakes of one motive have changed.

    Attributes:
        motive: What these mistakes overlooked.
        mistakes: How many there were in all.
        cost: The points that they gave up in all.
        before: Their number in 100 decisions in the older half of the matches, or None if there is
            only one match.
        lately: The same rate in the newer half.
        change: "rarer", "commoner", or "unclear" if luck would explain the difference.
    """

    motive: str
    mistakes: int
    cost: float
    before: float | None
    lately: float
    change: str


class KeyValueStore(Protocol):
    """Where one person's JSON values are kept, such as an owner in the store of matches."""

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value under a key, or `default` if there is none."""

    def set(self, key: str, value: Any) -> None:
        """Store a value under a key, in place of any that is there."""

    def values_starting_with(self, prefix: str) -> dict[str, Any]:
        """Return the values whose keys start with `prefix`, by the rest of each key."""


class Progress:
    """One learner's progress, read from and written to that learner's stored values."""

    def __init__(self, values: KeyValueStore) -> None:
        self._values = values

    def records(self) -> dict[str, Record]:
        """Return the record of each puzzle that was tried, leaving out any that is damaged."""
        return _read_undamaged(Record, self._values.values_starting_with(_PUZZLE_PREFIX))

    def tallies(self) -> dict[str, Tally]:
        """Return the tally of each reviewed match by its id, leaving out any that is damaged."""
        return _read_undamaged(Tally, self._values.values_starting_with(_MATCH_PREFIX))

    def attempt(self, puzzle: str, level: str | None, result: str, now: float) -> None:
        """Store an attempt at a puzzle, which ended in one of RESULTS at the time `now`.

        An attempt that follows a miss replaces it, even after a reload, and a solve then counts as
        "later" and not as "first_try".
        """
        known = self._stored(Record, _PUZZLE_PREFIX + puzzle)
        attempts = list(known.attempts) if known else []
        if attempts and attempts[-1][1] == "missed":
            attempts.pop()
            if result == "first_try":
                result = "later"
        attempts.append((now, result))
        self._store_attempts(puzzle, level, attempts)

    def note(self, match: str, tally: Tally) -> None:
        """Store the tally of a reviewed match, in place of any that the match has.

        The earlier of the two times is kept, so a match that was imported with its progress keeps
        the time when it was played.
        """
        key = _MATCH_PREFIX + match
        known = self._stored(Tally, key)
        when = min(tally.when, known.when) if known else tally.when
        self._values.set(key, tally.model_dump() | {"when": when})

    def to_json(self) -> str:
        """Return all of the progress as the text of a file that `read_progress` reads."""
        file = ProgressFile(
            format=FORMAT, version=VERSION, puzzles=self.records(), matches=self.tallies()
        )
        return compact(file.model_dump())

    def join(self, other: ProgressFile) -> None:
        """Add a file's attempts and tallies to this progress, counting nothing twice."""
        records = self.records()
        for puzzle, record in other.puzzles.items():
            known = records.get(puzzle, record)
            attempts = sorted({*known.attempts, *record.attempts})
            self._store_attempts(puzzle, known.level, attempts)
        for match, tally in other.matches.items():
            self.note(match, tally)

    def _stored(self, schema: type[_Stored], key: str) -> _Stored | None:
        """Return the value under a key, or None if it is missing or damaged."""
        try:
            return schema.read(self._values.get(key))
        except ValueError:
            return None

    def _store_attempts(
        self, puzzle: str, level: str | None, attempts: list[tuple[float, str]]
    ) -> None:
        """Store the first attempt, which the rating needs, and as many of the latest as fit."""
        first, *later = attempts
        latest = later[-(_ATTEMPTS_KEPT - 1) :]
        self._values.set(_PUZZLE_PREFIX + puzzle, {"level": level, "attempts": [first, *latest]})


def read_progress(source: bytes) -> ProgressFile | None:
    """Read exported progress, or return None for any other kind of file, such as a match's record.

    Raises:
        NewerFormat: If a newer release of Cinco wrote the progress.
        InputError: If the file says that it is progress, and is damaged.
    """
    try:
        document = parse_json("The file", source, MAX_BYTES)
    except InputError:
        return None
    if not isinstance(document, dict):
        return None
    fields = {name.strip().lower(): value for name, value in document.items()}
    if str(fields.get("format")).strip().lower() != FORMAT:
        return None
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise NewerFormat("A newer Cinco wrote this progress. Upgrade Cinco to open it.")
    return ProgressFile.read(document)


def rating(records: Iterable[Record]) -> int:
    """Return a learner's Elo rating, from the first attempt at each puzzle, in order of time."""
    first_attempts = [(*record.attempts[0], record.level) for record in records if record.level]
    current = float(FIRST_RATING)
    step = _FIRST_STEP
    for _, result, level in sorted(first_attempts):
        if result not in _SCORES:
            continue
        expected = 1 / (1 + 10 ** ((DIFFICULTY[level] - current) / _ELO_SCALE))
        current += step * (_SCORES[result] - expected)
        step = max(step - _STEP_DECREASE, _LAST_STEP)
    return round(current)


def trends(tallies: Sequence[Tally]) -> list[Trend]:
    """Return a trend for each motive of mistake in the reviewed matches, the costliest first.

    A trend compares the older half of the matches with the newer half.
    """
    played = [tally for tally in tallies if tally.decisions]
    played.sort(key=lambda tally: tally.when)
    middle = len(played) // 2
    older_decisions = sum(tally.decisions for tally in played[:middle])
    newer_decisions = sum(tally.decisions for tally in played[middle:])
    older_counts = _count_by_motive(played[:middle])
    newer_counts = _count_by_motive(played[middle:])

    found = []
    for motive, count in (older_counts + newer_counts).items():
        before = 100 * older_counts[motive] / older_decisions if older_decisions else None
        lately = 100 * newer_counts[motive] / newer_decisions
        newer_share = newer_decisions / (older_decisions + newer_decisions)
        change = _describe_change(count, newer_counts[motive], newer_share)
        found.append(Trend(motive, count, _total_cost(played, motive), before, lately, change))
    return sorted(found, key=lambda trend: -trend.cost)


def _count_by_motive(tallies: Iterable[Tally]) -> Counter[str]:
    return Counter(motive for tally in tallies for _, _, motive, _ in tally.mistakes)


def _total_cost(tallies: Iterable[Tally], wanted_motive: str) -> float:
    mistakes = [mistake for tally in tallies for mistake in tally.mistakes]
    return math.fsum(cost for _, _, motive, cost in mistakes if motive == wanted_motive)


def _describe_change(mistakes: int, newer_mistakes: int, newer_share: float) -> str:
    """Return "rarer", "commoner" or "unclear", by a binomial test in its normal approximation.

    With no change, each mistake falls in the newer half with that half's share of the decisions.
    """
    excess = newer_mistakes - mistakes * newer_share
    deviation = math.sqrt(mistakes * newer_share * (1 - newer_share))
    if abs(excess) - _CONTINUITY_CORRECTION <= _BEYOND_CHANCE * deviation:
        return "unclear"
    return "commoner" if excess > 0 else "rarer"


def _read_undamaged(schema: type[_Stored], values: Mapping[str, Json]) -> dict[str, _Stored]:
    """Return the values that fit the schema, so that a damaged one costs only itself."""
    undamaged = {}
    for key, value in values.items():
        with suppress(ValueError):
            undamaged[key] = schema.read(value)
    return undamaged
