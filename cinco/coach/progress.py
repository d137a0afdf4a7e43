"""A learner's progress: attempts at puzzles, a rating, what is due again, and kinds of mistake.

Only what happened is kept, as a small value for each puzzle and each reviewed match. The rest is
worked out from that, so two copies of a person's progress are joined by taking the union, which
gives the same history in any order and any number of times.
"""

import math
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Protocol, Self, TypeVar

from pydantic import Field

from cinco.coach.attempts import (
    DIFFICULTY,
    FAILED,
    FIRST_TRY,
    LATEST_TIME,
    MISSED,
    SOLVED,
    Record,
    Time,
)
from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat
from cinco.core.schemas import Schema, between

FORMAT = "cinco-progress"
VERSION = 2
MAX_BYTES = 16_000_000
LONGEST_KEY = 1000  # characters in the name of a puzzle or a match

PREFIX = "progress."  # of every key under which progress is stored
PUZZLE_PREFIX = f"{PREFIX}puzzle."
MATCH_PREFIX = f"{PREFIX}match."

# The Elo rating. Its step, the K-factor, shrinks with each puzzle until it reaches the last step.
FIRST_RATING = 1000
_LATER_SCORE = 0.25  # of a puzzle solved after a wrong move; a first try scores 1
_ELO_SCALE = 400
_FIRST_STEP = 80
_LAST_STEP = 24
_STEP_DECREASE = 2

_BEYOND_CHANCE = 1.64  # standard errors: luck alone gives such a change one time in ten
_CONTINUITY_CORRECTION = 0.5

_Name = Annotated[str, Field(min_length=1, max_length=LONGEST_KEY)]
_Count = Annotated[int, between(0, 10**7)]
_Motive = Annotated[str, Field(max_length=40)]
_Cost = Annotated[float, Field(ge=0, le=100)]
_Mistake = tuple[_Count, _Count, _Motive, _Cost]


class Tally(Schema):
    """What the review of one match found: when it was played, its decisions and its mistakes.

    Each mistake is the number of its deal, the number of its move, its motive and its cost.
    `judged` is when the review was made, which `Progress.note` fills in.
    """

    when: Time
    decisions: _Count
    mistakes: list[Annotated[_Mistake, Field(strict=False)]] = Field(max_length=5000)
    judged: Time = 0.0

    def union(self, other: Self) -> Self:
        """Return the later of two reviews of one match. The order of the two does not matter.

        The earlier `when` is kept, since an imported match is dated by its import.
        """
        later = max(self, other, key=lambda tally: (tally.judged, tally.decisions, tally.mistakes))
        return later.model_copy(update={"when": min(self.when, other.when)})


_Stored = TypeVar("_Stored", Record, Tally)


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
        return _read_undamaged(Record, self._values.values_starting_with(PUZZLE_PREFIX))

    def tallies(self) -> dict[str, Tally]:
        """Return the tally of each reviewed match by its id, leaving out any that is damaged."""
        return _read_undamaged(Tally, self._values.values_starting_with(MATCH_PREFIX))

    def attempt(self, puzzle: str, level: str | None, result: str, now: float) -> None:
        """Store an attempt at a puzzle, which ended in one of `attempts.RESULTS` at the time `now`.

        A "first_try" is stored as one only if the puzzle has no earlier attempt.
        """
        key = PUZZLE_PREFIX + puzzle
        known = self._stored(Record, key)
        attempt = known.followed_by(result, now) if known else (now, result)
        self._add(key, Record(level=level, attempts=[attempt]))

    def note(self, match: str, tally: Tally) -> None:
        """Store the tally of a match that has just been reviewed, in place of any that it has."""
        key = MATCH_PREFIX + match
        known = self._stored(Tally, key)
        judged = time.time()
        if known and (known.decisions, known.mistakes) == (tally.decisions, tally.mistakes):
            judged = known.judged
        elif known:
            judged = max(judged, math.nextafter(known.judged, LATEST_TIME))
        self._add(key, tally.model_copy(update={"judged": judged}))

    def export(self) -> ProgressFile:
        """Return all of the progress, which `join` adds to another person's."""
        return ProgressFile(
            format=FORMAT, version=VERSION, puzzles=self.records(), matches=self.tallies()
        )

    def to_json(self) -> str:
        """Return all of the progress as the text of a file that `read_progress` reads."""
        return compact(self.export().model_dump())

    def join(self, other: ProgressFile) -> None:
        """Add a file's attempts and tallies to this progress, counting nothing twice."""
        for puzzle, record in other.puzzles.items():
            self._add(PUZZLE_PREFIX + puzzle, record)
        for match, tally in other.matches.items():
            self._add(MATCH_PREFIX + match, tally)

    def _add(self, key: str, value: _Stored) -> None:
        """Store the union of a value and whatever is under its key."""
        known = self._stored(type(value), key) or value
        self._values.set(key, known.union(value).model_dump())

    def _stored(self, schema: type[_Stored], key: str) -> _Stored | None:
        """Return the value under a key, or None if it is missing or damaged."""
        try:
            return schema.read(self._values.get(key))
        except ValueError:
            return None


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
    """Return a learner's Elo rating, from how each puzzle went when first met, in order of time."""
    games = []
    for record in records:
        first_time, first_result = record.attempts[0]
        if record.level and first_result != SOLVED:
            games.append((first_time, DIFFICULTY[record.level], _score_of(record)))

    current = float(FIRST_RATING)
    step = _FIRST_STEP
    for _, difficulty, score in sorted(games):
        expected = 1 / (1 + 10 ** ((difficulty - current) / _ELO_SCALE))
        current += step * (score - expected)
        step = max(step - _STEP_DECREASE, _LAST_STEP)
    return round(current)


def _score_of(record: Record) -> float:
    """Return 1 for a first try, a part of that for a later one, and 0 if the answer came first."""
    if record.outcome == FIRST_TRY:
        return 1.0
    endings = [result for _, result in record.attempts if result != MISSED]
    if not endings or endings[0] == FAILED:
        return 0.0
    return _LATER_SCORE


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
