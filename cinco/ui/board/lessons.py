"""The Tutorial's lessons: arranged deals that end the same way whatever chance does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cinco.core.checks import named
from cinco.core.documents import Json
from cinco.game.actions import Action
from cinco.game.cards import DECK
from cinco.game.deal import Deal
from cinco.game.view import View
from cinco.ui.board.menu import LESSON_NAMES
from cinco.ui.board.practice import Practice
from cinco.ui.board.serialise import serialise_action
from cinco.ui.page import Refusal

_PUPIL = 0  # the seat for which the lessons are arranged


class Step(NamedTuple):
    """A move, with the rank of the card that it gives up; any suit will do."""

    kind: str
    rank: int | None = None
    slot: int | None = None

    def fits(self, action: Action) -> bool:
        return self == (action.kind, action.card and action.card.rank, action.slot)


@dataclass(frozen=True)
class Lesson:
    hands: tuple[Sequence[int], Sequence[int]]
    centre: Sequence[int]
    steps: Sequence[Step]
    replies: Sequence[Step]
    arranged: Json = field(default_factory=dict)

    def deal(self) -> Deal:
        return Deal.arrange(self.hands, self.centre, **self.arranged)

    def expected(self, view: View) -> Action:
        """The script's next move for the seat to move."""
        step = (self.steps if view.seat == _PUPIL else self.replies)[_moves_made(view)]
        return next(filter(step.fits, view.legal_actions))


def _moves_made(view: View) -> int:
    return sum(event.seat == view.seat for event in view.history)


def _all_but(*ranks: int) -> list[int]:
    rest = [card.rank for card in DECK]
    for rank in ranks:
        rest.remove(rank)
    return rest


DRAW, STEAL, PASS, CALL, REFILL = map(Step, ("draw", "steal", "pass", "call", "refill"))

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
    """Takes only the lesson's own moves."""

    def __init__(self, name: Any) -> None:
        name = named("lesson", name, LESSON_NAMES)
        self.lesson = lesson = LESSONS[name]
        super().__init__("lesson", name, lambda _: lesson.deal(), 0, lesson.expected)

    def play(self, action: Action) -> None:
        if self.deciding and not self.lesson.steps[_moves_made(self.view)].fits(action):
            raise Refusal("refusal.lesson")
        super().play(action)

    def state(self) -> Json:
        number = LESSON_NAMES.index(self.name) + 1
        lesson = {
            "name": self.name,
            "number": number,
            "of": len(LESSON_NAMES),
            "next": LESSON_NAMES[number] if number < len(LESSON_NAMES) else None,
            "step": _moves_made(self.view) - (not self.deciding),  # names its text
            "expected": serialise_action(self.lesson.expected(self.view))
            if self.deciding
            else None,
        }
        return super().state() | {"lesson": lesson}
