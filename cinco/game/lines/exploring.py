"""Going on from a line as a student does: to each move that may follow, or into either hand."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from cinco.core.errors import InputError
from cinco.engine.state import FACE_UP, OFFERED, RIGHT
from cinco.game.actions import Kind
from cinco.game.lines.hidden import HiddenCards
from cinco.game.lines.line import Line
from cinco.game.lines.stages import Stage, follow
from cinco.game.lines.steps import (
    ANSWERS,
    BIG,
    ME,
    RIVAL,
    FaceUp,
    LineMove,
    Ranks,
    Start,
    Step,
    blur,
)
from cinco.game.lines.suits import name_cards
from cinco.game.lines.writing import write_ranks, write_step

Turn = tuple[Step, ...]  # A face-up card, or an action with any call or done that answers it.


@lru_cache(maxsize=8)  # each frame of a page asks for the same text
def line_or_opening(text: str) -> Line:
    """Return the line that a text tells, or for no cards and no moves a public one's very start.

    So "" is the opening, and "at_once" is the opening under that rule. It raises InputError as
    `Line.parse` does.
    """
    try:
        return Line.parse(text)
    except InputError:
        with suppress(InputError):
            first_round = Line.parse(f"{text} / {write_step(FaceUp(BIG))}")
            if len(first_round.steps) == 1:
                return first_round.prefix(0)
        raise


def next_turns(line: Line) -> dict[str, Turn]:
    """Return all that may be seen to happen next, by its text, with "6+" for each big card.

    Two face-down cards that nobody has touched count as one, the left. Under "at_once", a last
    action that the line does not answer is taken not to have made 5.
    """
    stage = replace(line.stage, offer=None)
    turns: list[Turn] = []
    for step in dict.fromkeys(map(blur, stage.next_steps())):
        if isinstance(step, FaceUp):
            turns.append((step,))
        elif step.slot != RIGHT or stage.cards.laid:
            turns += _with_each_answer(stage, step)
    return {", ".join(map(write_step, turn)): turn for turn in turns}


def _with_each_answer(stage: Stage, move: LineMove) -> list[Turn]:
    """Return a move alone unless it surely makes 5, and with each answer to an offered call."""
    after = stage.after(move)
    turns: list[Turn] = [] if after.state.phase == OFFERED else [(move,)]
    if after.offer or after.state.phase == OFFERED:
        for kind in ANSWERS:
            answer = LineMove(move.seat, kind)
            with suppress(InputError):  # the hand cannot sum to 5
                after.after(answer)
                turns.append((move, answer))
    return turns


def turns_in(line: Line) -> list[Turn]:
    """Return a line's steps, with each answer to an offered call joined to the action before it."""
    turns: list[Turn] = []
    for step in line.steps:
        before = turns[-1][-1] if turns else None
        if isinstance(step, LineMove) and isinstance(before, LineMove) and step.seat == before.seat:
            turns[-1] += (step,)
        else:
            turns.append((step,))
    return turns


def public_line(line: Line) -> Line:
    """Return a dealt line as an onlooker would tell it, who sees neither hand."""
    steps = tuple(map(_as_rival_sees, line.steps))
    return replace(line, start=Start(None, line.start.starter), steps=steps, rival_shows=None)


def line_holding(line: Line, seat: int, hand: Ranks) -> Line:
    """Return the same deal as a seat would tell it, if that seat now held these cards.

    The cards that the line leaves open are made up. It raises InputError if the seat cannot hold
    that hand.
    """
    if line.is_public:
        return _public_line_holding(line if seat == RIVAL else _change_seats(line), hand)
    if seat == ME:
        return line
    told = Line.of(line.deal(hand).view(RIVAL), line.score, line.target)
    if line.awaits == "face_up":  # the deal had to lay some centre
        return told.prefix(-1)
    return told


def _public_line_holding(line: Line, hand: Ranks) -> Line:
    """Return the line that the rival of a public line would tell with this hand."""
    stages = follow(line.start, line.steps, line.rules)
    if line.rival_offered:
        stages[-1] = line.stage
    found = HiddenCards(stages, name_cards(stages), True, random.Random(0)).fill_in(hand)
    if found is None:
        raise InputError("He cannot hold {cards} after this line.", cards=write_ranks(hand))
    first_hand, steps = found
    steps = _steps_with_seats_changed([_as_rival_sees(step) for step in steps])
    start = Start(first_hand, 1 - line.start.starter)
    return Line(start, tuple(steps), line.rules, _score_with_seats_changed(line), line.target)


def _change_seats(line: Line) -> Line:
    """Return a public line with "I" and "he" exchanged."""
    return Line(
        start=Start(None, 1 - line.start.starter),
        steps=tuple(_steps_with_seats_changed(line.steps)),
        rules=line.rules,
        score=_score_with_seats_changed(line),
        target=line.target,
    )


def _steps_with_seats_changed(steps: Sequence[Step]) -> list[Step]:
    return [
        replace(step, seat=1 - step.seat) if isinstance(step, LineMove) else step for step in steps
    ]


def _score_with_seats_changed(line: Line) -> tuple[int, int] | None:
    return None if line.score is None else (line.score[RIVAL], line.score[ME])


def _as_rival_sees(step: Step) -> Step:
    """Return a step without those of my cards that the rival does not see."""
    if isinstance(step, FaceUp) or step.seat == RIVAL:
        return step
    if step.kind in (Kind.STEAL, Kind.DISCARD) or step.slot == FACE_UP:
        return step
    return LineMove(ME, step.kind, slot=step.slot)
