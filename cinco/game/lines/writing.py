"""A line's text, which is written in English. Only a refusal quotes a step in Spanish."""

from collections.abc import Iterable

from cinco.core.errors import Phrase
from cinco.engine.state import FACE_UP, LEFT, RIGHT, Rank
from cinco.game.actions import Kind
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, Start, Step
from cinco.game.position_text import setting_parts, situation_parts
from cinco.game.rules import Rules

RIVAL_TO_MOVE = "he is to move"
VERDICTS = {(ME,): "I win", (RIVAL,): "he wins", (ME, RIVAL): "we tie"}  # By the seats that score.

_SIDES = {LEFT: Phrase("left"), RIGHT: Phrase("right")}
_VERBS = {
    Kind.DRAW: (Phrase("I draw"), Phrase("he draws")),
    Kind.STEAL: (Phrase("I steal"), Phrase("he steals")),
    Kind.REPLACE: (Phrase("I swap"), Phrase("he swaps")),
    Kind.DISCARD: (Phrase("I discard"), Phrase("he discards")),
    Kind.PASS: (Phrase("I pass"), Phrase("he passes")),
    Kind.CALL: (Phrase("I call"), Phrase("he calls")),
    Kind.REFILL: (Phrase("I refill"), Phrase("he refills")),
    Kind.DONE: (Phrase("I am done"), Phrase("he is done")),
}


def write_ranks(ranks: Iterable[Rank]) -> str:
    """Return ranks with spaces between them, such as "2 5 6+"."""
    return " ".join("6+" if rank == BIG else str(rank) for rank in ranks)


def write_step(step: Step) -> str:
    """Return one step as a line has it, such as "up 7" or "I swap 5 for 2 left"."""
    return " ".join(map(str, _words_of(step)))


def step_phrase(step: Step) -> Phrase:
    """Return one step for a refusal to quote, in whichever language that is told."""
    first, *others = _words_of(step)
    phrase = Phrase(first)
    for word in others:
        phrase = Phrase("{words} {word}", words=phrase, word=word)
    return phrase


def _words_of(step: Step) -> list[Phrase | str]:
    """Return a step's words. Its cards are plain text, and the rest can be translated."""
    if isinstance(step, FaceUp):
        return [Phrase("up"), write_ranks([step.rank])]
    words: list[Phrase | str] = [_VERBS[step.kind][step.seat]]
    if step.gave is not None:
        words.append(write_ranks([step.gave]))
    if step.got and step.kind is Kind.REPLACE:
        words.append(Phrase("for"))
    if step.got:
        words.append(write_ranks(step.got))
    if step.slot is not None and step.slot != FACE_UP:
        words.append(_SIDES[step.slot])
    return words


def write_heading(
    start: Start, rules: Rules, score: tuple[int, int] | None, target: int, has_moves: bool
) -> list[str]:
    """Return the parts that come before a line's rounds.

    Who starts is said only if the moves do not show it.
    """
    parts = []
    setup = start.setup
    if setup:
        parts.append(f"hand {write_ranks(start.hand or ()) or 'none'}")
        parts += situation_parts(vars(setup))
    elif start.hand is not None:
        parts.append(f"deal {write_ranks(start.hand)}")
    if start.starter == RIVAL and (setup or not has_moves):
        parts.append("second")
    return parts + setting_parts(rules, score, target)


def write_rounds(steps: Iterable[Step], last_words: str | None) -> list[str]:
    """Return a part for each round, with any last words, such as "he shows 1 4", in the last."""
    rounds: list[list[str]] = []
    for step in steps:
        if isinstance(step, LineMove):
            rounds[-1].append(write_step(step))
        else:
            rounds.append([write_step(step)])
    if last_words and rounds:
        rounds[-1].append(last_words)
    return [f"{opening}: {', '.join(moves)}".rstrip() for opening, *moves in rounds]
