"""The Tutorial's lessons: arranged deals that end the same way whatever chance does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cinco.core.checks import choose_by_name
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.game.actions import Action
from cinco.game.cards import DECK
from cinco.game.deal import Deal
from cinco.game.view import View
from cinco.ui.board.menu import LESSON_NAMES
from cinco.ui.board.practice import Practice
from cinco.ui.board.serialise import serialise_action

_PUPIL = 0  # the seat for which the lessons are arranged


class Step(NamedTuple):
    """A move, with the rank of the card that it gives up; any suit will do."""

    kind: str
    rank: int | None = None
    slot: int | None = None

    def fits(self, action: Action) -> bool:
        """Return whether the action is this move, whatever its card's suit."""
        rank = action.card.rank if action.card else None
        return self == (action.kind, rank, action.slot)


@dataclass(frozen=True)
class Lesson:
    """An arranged deal, with the pupil's `steps` and the rival's `replies`.

    `hands` and `centre` are ranks, and `arranged` holds further keywords for `Deal.arrange`.
    """

    hands: tuple[Sequence[int], Sequence[int]]
    centre: Sequence[int]
    steps: Sequence[Step]
    replies: Sequence[Step]
    arranged: Json = field(default_factory=dict)

    def deal(self) -> Deal:
        """Return a new deal at the start of the lesson."""
        return Deal.arrange(self.hands, self.centre, **self.arranged)

    def expected(self, view: View) -> Action:
        """Return the script's next move for the view's seat, which must be on turn."""
        script = self.steps if view.seat == _PUPIL else self.replies
        step = script[_moves_made(view)]
        return next(filter(step.fits, view.legal_actions))


def _moves_made(view: View) -> int:
    """Return how many moves the view's own seat has made in this deal."""
    return sum(event.seat == view.seat for event in view.history)


def _all_but(*ranks: int) -> list[int]:
    """Return the ranks of the whole deck, less one card for each rank given."""
    rest = [card.rank for card in DECK]
    for rank in ranks:
        rest.remove(rank)
    return rest


DRAW = Step("draw")
STEAL = Step("steal")
PASS = Step("pass")
CALL = Step("call")
REFILL = Step("refill")

LESSONS = {
    "sum": Lesson(([1, 4, 9], [7, 10, 3]), (6, 11, 8), [Step("discard", 9), CALL], [DRAW]),
    "lone": Lesson(([5, 8], [6, 12, 2]), (9, 10, 3), [Step("discard", 8), CALL], [DRAW]),
    "replace": Lesson(([3, 11], [9, 6, 7]), (8, 2, 12), [Step("replace", 11, 1), CALL], [DRAW]),
    "repeat": Lesson(
        ([2, 3, 7, 12], [10, 8, 6]),
        (9, 11, 4),
        [Step("discard", 12), PASS, Step("discard", 7), CALL],
        [Step("discard", 10), DRAW, Step("discard", 8)],
    ),
    "steal": Lesson(([1], [4, 4, 4]), (9, 12, 7), [STEAL, CALL], [DRAW]),
    "safe": Lesson(
        ([2, 2, 2], [10, 6]),
        (8, 3, 12),
        [Step("replace", 2, 1), CALL],
        [STEAL, Step("discard", 10)],
        {"starter": 1, "to_move": 1},
    ),
    "empty": Lesson(
        ([12], [9, 7]),
        (6, 10, 8),
        [Step("discard", 12), REFILL, STEAL],
        [Step("discard", 9), PASS],
        {"empties": (0, 2)},
    ),
    # The deck's one card is a 4: he ends on 6, as near to 5 as the reader's 4.
    "nearest": Lesson(
        ([1, 3, 9], [2]),
        (7, 10, 12),
        [Step("discard", 9)],
        [DRAW],
        {"discards": _all_but(1, 3, 9, 2, 7, 10, 12, 4)},
    ),
}


class LessonSession(Practice):
    """A session at the lesson called `name`, which takes only the lesson's own moves."""

    def __init__(self, name: Any) -> None:
        name = choose_by_name("lesson", name, LESSON_NAMES)
        lesson = LESSONS[name]
        self.lesson = lesson
        super().__init__("lesson", name, lambda _: lesson.deal(), seed=0, rival=lesson.expected)

    def play(self, action: Action) -> None:
        """Make the pupil's move, or raise a InputError if it is not the script's next one."""
        if self.deciding and not self.lesson.steps[_moves_made(self.view)].fits(action):
            raise InputError("refusal.lesson")
        super().play(action)

    def state(self) -> Json:
        """Return the board's state, with the lesson's place and the move that it expects."""
        number = LESSON_NAMES.index(self.name) + 1
        step = _moves_made(self.view)
        expected = None
        if self.deciding:
            expected = serialise_action(self.lesson.expected(self.view))
        else:
            step -= 1  # the text of the move just made stays up
        lesson = {
            "name": self.name,
            "number": number,
            "of": len(LESSON_NAMES),
            "next": LESSON_NAMES[number] if number < len(LESSON_NAMES) else None,
            "step": step,
            "expected": expected,
        }
        return super().state() | {"lesson": lesson}
