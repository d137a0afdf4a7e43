"""The notebooks' exercises. Each one's explanation is the message `why.NAME`."""

import math
from dataclasses import dataclass

from cinco.core.checks import brief, named
from cinco.game.scenes import paper, say

ANSWERS: dict[str, float | bool] = {
    "sum": 23,
    "starter": 1,
    "swap": 9,
    "safe": False,
    "lone": 5,
    "empty": 1,
    "nearest": 3,
    "ways": 24,
    "deals": 100,
    "value": 1.1,
}
_YES, _NO = ("yes", "y", "si", "s", "true"), ("no", "n", "false")


@dataclass(frozen=True, repr=False)
class Verdict:
    right: bool | None  # None until there is an answer to judge
    words: str

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        look = {True: "cinco-right", False: "cinco-wrong", None: ""}[self.right]
        return paper(self.words, look=look)


def check(exercise: str, answer: object = ...) -> Verdict:
    """Judge the reader's answer, and explain the right one."""
    exercise = named("exercise", exercise, ANSWERS)
    if answer is ...:
        return Verdict(None, say("check.empty"))
    wanted = ANSWERS[exercise]
    read, expected = (_truth, "yes_or_no") if isinstance(wanted, bool) else (_number, "number")
    try:
        right = math.isclose(read(answer), wanted)
    except (ValueError, OverflowError):
        return Verdict(None, say(f"check.{expected}"))
    opening = say("check.right") if right else say("check.wrong", answer=brief(answer))
    return Verdict(right, f"{opening} {say(f'why.{exercise}')}")


def _truth(answer: object) -> float:
    return named("answer", str(answer), (*_YES, *_NO)) in _YES


def _number(answer: object) -> float:
    """Takes a Card for its rank, and a decimal comma even where Python made a pair of it."""
    if isinstance(answer, tuple) and len(answer) == 2:
        answer = ".".join(map(str, answer))
    return float(str(getattr(answer, "rank", answer)).replace(",", "."))
