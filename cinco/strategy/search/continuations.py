"""What happens next after an action: its `sequels`, as whole lines and as branches to be read."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from cinco.engine.state import FACE_UP, Rank
from cinco.game.actions import Kind
from cinco.game.lines.line import Line
from cinco.game.lines.steps import RIVAL, LineMove
from cinco.game.view import View
from cinco.strategy.search.sequels import Sequels

_MOST_LINES = 12
_MOST_BRANCHES = 3
_LEAST_BRANCH = 0.1  # a rarer answer opens no branch
_LEAST_TO_GO_ON = 0.25  # a branch stops where even the likeliest move is rarer


class Likely(NamedTuple):
    """One move of a branch, without the cards that only luck brings."""

    seat: int  # ME or RIVAL
    kind: Kind
    rank: Rank | None  # of the card that is given up, or that he steals, if it is seen
    face_up: bool  # whether it is a swap for the face-up card


Branch = list[tuple[Likely, float]]  # each move with its chance, given the moves before it


def likeliest_lines(view: View, sequels: Sequels) -> tuple[tuple[Line, float], ...]:
    """Return the view's line as each of the likeliest sequels carries it on, with its chance."""
    if not sequels:
        return ()
    line = Line.of(view)
    likeliest = list(sequels.items())[:_MOST_LINES]
    return tuple((line.then(*sequel), chance) for sequel, chance in likeliest)


def branches_of(sequels: Sequels) -> list[Branch]:
    """Sum the sequels up for a reader: each likely answer, and what most often follows it.

    Sequels that differ only in the cards that are drawn or turned up count as one here.
    """
    stories: dict[tuple[Likely, ...], float] = defaultdict(float)
    for sequel, chance in sequels.items():
        moves = [_as_likely(step) for step in sequel[1:] if isinstance(step, LineMove)]
        stories[tuple(moves)] += chance

    branches: list[Branch] = []
    for first, chance in _next_moves(stories, ())[:_MOST_BRANCHES]:
        if branches and chance < _LEAST_BRANCH:
            break
        branch = [(first, chance)]
        while following := _next_moves(stories, tuple(move for move, _ in branch)):
            move, chance = following[0]
            if chance < _LEAST_TO_GO_ON:
                break
            branch.append((move, chance))
        branches.append(branch)
    return branches


def _next_moves(stories: Mapping[tuple[Likely, ...], float], so_far: tuple[Likely, ...]) -> Branch:
    """Return each move that follows some others, with its chance given them, likeliest first."""
    depth = len(so_far)
    total = 0.0
    chances: dict[Likely, float] = defaultdict(float)
    for story, chance in stories.items():
        if story[:depth] == so_far:
            total += chance
            if len(story) > depth:
                chances[story[depth]] += chance
    return [(move, chances[move] / total) for move in sorted(chances, key=lambda m: -chances[m])]


def _as_likely(move: LineMove) -> Likely:
    he_steals = move.seat == RIVAL and move.kind is Kind.STEAL
    rank = move.got[0] if he_steals else move.gave
    return Likely(move.seat, move.kind, rank, move.slot == FACE_UP)
