"""A learner's progress: attempts at puzzles, a rating, what is due again, and kinds of mistake.

Only what happened is kept, as a small value for each puzzle and each reviewed match. The rest is
worked out from that, so two copies of a person's progress are joined by taking the union.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import Field

from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, NewerFormat
from cinco.core.schemas import Schema, between, one_of

FORMAT, VERSION = "cinco-progress", 1
MAX_BYTES = 16_000_000
PREFIX = "progress."  # of the keys of its values
_PUZZLE, _MATCH = f"{PREFIX}puzzle.", f"{PREFIX}match."

# "missed" is a wrong try with the answer still unseen. "solved" was before tries were told apart.
RESULTS = ("first_try", "later", "failed", "missed", "solved")
DIFFICULTY = {"easy": 900, "medium": 1200, "hard": 1500}  # as ratings
FIRST_RATING = 1000
_SCORES = {"first_try": 1.0, "later": 0.25, "failed": 0.0, "missed": 0.0}
_ELO_SCALE, _FIRST_STEP, _LAST_STEP, _SETTLING = 400, 80, 24, 2  # a step shrinks with each puzzle
_DAY = 24 * 3600
_WAITS = (600, _DAY, 3 * _DAY, 7 * _DAY, 21 * _DAY, 60 * _DAY)  # by first-try solves in a row
_ATTEMPTS_KEPT = 12  # the first, and the latest
_BEYOND_CHANCE = 1.64  # standard errors: a change is called where luck gives it one time in ten
_LATEST = 2**35  # seconds

_Time = Annotated[float, Field(ge=0, le=_LATEST)]
_Name = Annotated[str, Field(min_length=1, max_length=1000)]
_Count = Annotated[int, between(0, 10**7)]
_Attempt = tuple[_Time, Annotated[str, one_of("result", RESULTS)]]
_Mistake = tuple[
    _Count, _Count, Annotated[str, Field(max_length=40)], Annotated[float, Field(ge=0, le=100)]
]


class Record(Schema):
    """Of one puzzle. One's own mistakes have no level, and are not rated."""

    level: Annotated[str, one_of("level", DIFFICULTY)] | None
    attempts: list[Annotated[_Attempt, Field(strict=False)]] = Field(
        min_length=1, max_length=_ATTEMPTS_KEPT
    )

    @property
    def due(self) -> float:
        """When it comes back: later after each first-try solve in a row, as in Leitner's boxes."""
        results = [result for _, result in reversed(self.attempts)]
        streak = next(
            (n for n, result in enumerate(results) if result != "first_try"), len(results)
        )
        return self.attempts[-1][0] + _WAITS[min(streak, len(_WAITS) - 1)] * (
            results[0] != "missed"
        )


class Tally(Schema):
    """Of one reviewed match. A mistake is its deal, its move, its motive and its cost."""

    when: _Time
    decisions: _Count
    mistakes: list[Annotated[_Mistake, Field(strict=False)]] = Field(max_length=5000)


class ProgressFile(Schema):
    format: str
    version: int
    puzzles: dict[_Name, Record]
    matches: dict[_Name, Tally]


class Trend(NamedTuple):
    """One motive's mistakes. Rates are for 100 decisions, in each half of the matches."""

    motive: str
    mistakes: int
    cost: float
    before: float | None
    lately: float
    change: str  # "rarer", "commoner", or "unclear" if luck would explain it


class Kept(Protocol):
    def get(self, key: str, default: Any = None) -> Any: ...
    def set(self, key: str, value: Any) -> None: ...
    def starting(self, prefix: str) -> dict[str, Any]: ...


class Progress:
    def __init__(self, kept: Kept) -> None:
        self._kept = kept

    def records(self) -> dict[str, Record]:
        return dict(_sound(Record, self._kept.starting(_PUZZLE)))

    def tallies(self) -> dict[str, Tally]:
        return dict(_sound(Tally, self._kept.starting(_MATCH)))

    def attempt(self, puzzle: str, level: str | None, result: str, now: float) -> None:
        """A solve or a failure that follows a miss completes that attempt, even after a reload."""
        known = dict(_sound(Record, {puzzle: self._kept.get(_PUZZLE + puzzle)})).get(puzzle)
        attempts = list(known.attempts) if known else []
        if attempts and attempts[-1][1] == "missed":
            attempts.pop()
            result = "later" if result == "first_try" else result
        self._keep(puzzle, level, [*attempts, (now, result)])

    def note(self, match: str, tally: Tally) -> None:
        """A match that was imported with its progress keeps the time when it was played."""
        known = dict(_sound(Tally, {match: self._kept.get(_MATCH + match)})).get(match, tally)
        self._kept.set(_MATCH + match, tally.model_dump() | {"when": min(tally.when, known.when)})

    def to_json(self) -> str:
        file = ProgressFile(
            format=FORMAT, version=VERSION, puzzles=self.records(), matches=self.tallies()
        )
        return compact(file.model_dump())

    def join(self, other: ProgressFile) -> None:
        records = self.records()
        for puzzle, record in other.puzzles.items():
            known = records.get(puzzle, record)
            self._keep(puzzle, known.level, sorted({*known.attempts, *record.attempts}))
        for match, tally in other.matches.items():
            self.note(match, tally)

    def _keep(self, puzzle: str, level: str | None, attempts: list[tuple[float, str]]) -> None:
        first, *others = attempts
        self._kept.set(
            _PUZZLE + puzzle, {"level": level, "attempts": [first, *others[1 - _ATTEMPTS_KEPT :]]}
        )


def read_progress(source: bytes) -> ProgressFile | None:
    """None for any other kind of file, such as a match's record."""
    try:
        value = parse_json("The file", source, MAX_BYTES)
    except InputError:
        return None
    fields = (
        {name.strip().lower(): item for name, item in value.items()}
        if isinstance(value, dict)
        else {}
    )
    if str(fields.get("format")).strip().lower() != FORMAT:
        return None
    if isinstance(fields.get("version"), int) and fields["version"] > VERSION:
        raise NewerFormat("A newer Cinco wrote this progress. Upgrade Cinco to open it.")
    return ProgressFile.read(value)


def rating(records: Iterable[Record]) -> int:
    """Elo's, from the first attempt at each puzzle, in the order in which they were made."""
    firsts = sorted((*record.attempts[0], record.level) for record in records if record.level)
    rated, step = float(FIRST_RATING), _FIRST_STEP
    for _, result, level in firsts:
        if result in _SCORES:
            expected = 1 / (1 + 10 ** ((DIFFICULTY[level] - rated) / _ELO_SCALE))
            rated, step = (
                rated + step * (_SCORES[result] - expected),
                max(step - _SETTLING, _LAST_STEP),
            )
    return round(rated)


def trends(tallies: Sequence[Tally]) -> list[Trend]:
    """The costliest motive first."""
    played = sorted((tally for tally in tallies if tally.decisions), key=lambda tally: tally.when)
    halves = played[: len(played) // 2], played[len(played) // 2 :]
    older, newer = (sum(tally.decisions for tally in half) for half in halves)
    before, lately = (Counter(m[2] for tally in half for m in tally.mistakes) for half in halves)
    found = []
    for motive, count in (before + lately).items():
        cost = math.fsum(m[3] for tally in played for m in tally.mistakes if m[2] == motive)
        # With no change, each mistake falls in the newer half with that half's share of decisions.
        share = newer / (older + newer)
        excess = lately[motive] - count * share
        clear = abs(excess) - 0.5 > _BEYOND_CHANCE * math.sqrt(count * share * (1 - share))
        change = "unclear" if not clear else "commoner" if excess > 0 else "rarer"
        rates = 100 * before[motive] / older if older else None, 100 * lately[motive] / newer
        found.append(Trend(motive, count, cost, *rates, change))
    return sorted(found, key=lambda trend: -trend.cost)


def _sound(shape: Any, values: Mapping[str, Json]) -> Iterable[tuple[str, Any]]:
    """A damaged value costs only itself."""
    for key, value in values.items():
        with suppress(ValueError):
            yield key, shape.read(value)
