"""A learner's attempts at one puzzle, and what follows from them: its outcome, and when it is due.

An attempt is never changed once it is made. Everything else is worked out from the attempts in
order of time, so it comes out the same however they were brought together.
"""

from typing import Annotated, Self

from pydantic import AfterValidator, Field

from cinco.core.schemas import Schema, one_of

# How an attempt can end. Of two attempts with the same time, the one listed first came first.
MISSED = "missed"  # A wrong move, with the answer still unseen.
FAILED = "failed"  # The answer was shown.
LATER = "later"  # The right move, just after a wrong one.
SOLVED = "solved"  # Found in progress that did not tell a first try from a later one.
FIRST_TRY = "first_try"  # The right move at once, in a puzzle never met before.
AGAIN = "again"  # The right move at once, in a puzzle met before.
RESULTS = (MISSED, FAILED, LATER, SOLVED, FIRST_TRY, AGAIN)
REPLAYED = "replayed"  # The outcome of a puzzle that was only played back after its answer.

DIFFICULTY = {"easy": 900, "medium": 1200, "hard": 1500}  # the rating of each level of puzzle
ATTEMPTS_KEPT = 500  # of each puzzle: the first attempt, and the latest ones
LATEST_TIME = 2**35  # in seconds since 1970

_MINUTE = 60
_DAY = 24 * 60 * _MINUTE
_SITTING = 10 * _MINUTE  # after this long, a puzzle that was left at a miss is met afresh
_ANSWER_REMEMBERED = _DAY  # for this long, playing an answer that was shown proves nothing
_WAITS = (10 * _MINUTE, _DAY, 3 * _DAY, 7 * _DAY, 21 * _DAY, 60 * _DAY)  # by Leitner box
_INSTANT = 0.001  # seconds

Time = Annotated[float, Field(ge=0, le=LATEST_TIME)]
Attempt = tuple[Time, Annotated[str, one_of("result", RESULTS)]]


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    """Return the attempts without repeats, the oldest first."""
    return sorted(set(attempts), key=lambda attempt: (attempt[0], RESULTS.index(attempt[1])))


class Record(Schema):
    """A learner's attempts at one puzzle, each a time and a result, the oldest first.

    A puzzle made from the learner's own mistake has no level, and is not rated.
    """

    level: Annotated[str, one_of("level", DIFFICULTY)] | None
    attempts: Annotated[
        list[Annotated[Attempt, Field(strict=False)]],
        Field(min_length=1, max_length=ATTEMPTS_KEPT),
        AfterValidator(_in_order),
    ]

    @property
    def outcome(self) -> str:
        """How the puzzle stands: FIRST_TRY, LATER, SOLVED, REPLAYED, FAILED or MISSED.

        Only the very first attempt can be a first try. Once the answer has been shown, the right
        move solves the puzzle only if it comes a day later or more.
        """
        _, first_result = self.attempts[0]
        if first_result in (FIRST_TRY, SOLVED):
            return first_result

        outcome = MISSED
        shown_at = None
        for time, result in self.attempts:
            if result == MISSED:
                continue
            if result == FAILED:
                outcome = FAILED
                shown_at = time
            elif shown_at is not None and time < shown_at + _ANSWER_REMEMBERED:
                outcome = REPLAYED
            else:
                return LATER
        return outcome

    @property
    def is_solved(self) -> bool:
        """Whether the learner has found the answer unaided."""
        return self.outcome in (FIRST_TRY, LATER, SOLVED)

    @property
    def due(self) -> float:
        """The time when the puzzle comes back, in seconds since 1970.

        The puzzle moves through Leitner's boxes, each with a longer wait. A slip of any kind sends
        it to the first box, and a clean solve moves it up by one. A solve before the puzzle is due
        changes nothing, since it does not show that the answer outlasts the wait.
        """
        box = 0
        due = 0.0
        for time, result in self.attempts:
            if result == MISSED:
                box = 0
                due = time
            elif result in (FAILED, LATER):
                box = 0
                due = time + _WAITS[box]
            elif time >= due:
                box = min(box + 1, len(_WAITS) - 1)
                due = time + _WAITS[box]
        return due

    def followed_by(self, result: str, now: float) -> Attempt:
        """Return the attempt that comes after these. FIRST_TRY becomes LATER or AGAIN.

        It is the latest even if this machine's clock is behind that of an earlier attempt.
        """
        last_time, last_result = self.attempts[-1]
        time = min(max(now, last_time + _INSTANT), LATEST_TIME)
        if result != FIRST_TRY:
            return time, result
        if last_result == MISSED and time < last_time + _SITTING:
            return time, LATER
        return time, AGAIN

    def union(self, other: Self) -> Self:
        """Return the record with the attempts of both. The order of the two does not matter."""
        first, *later = _in_order(self.attempts + other.attempts)
        latest = later[-(ATTEMPTS_KEPT - 1) :]
        levels = [level for level in (self.level, other.level) if level]
        level = max(levels, key=DIFFICULTY.__getitem__, default=None)
        return type(self)(level=level, attempts=[first, *latest])
