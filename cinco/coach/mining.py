"""Finding puzzles in simulated deals: the table's hint screens them, and play-outs confirm."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

from cinco.coach.mistakes import Evaluation, distinct, suitless
from cinco.coach.puzzles import LEVELS, Answer, Puzzle
from cinco.game.actions import Kind
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.strategy.hints.ranking import ActionValue, Hint
from cinco.strategy.player import player

CLEAR_LEAD = 0.25  # points over every other move
CLEAR_ERRORS = 4  # and standard errors, as thousands of positions are tried
_TABLES = list(product(("cuervo", "regular", "novice", "random"), repeat=2))  # who plays the deals
_PANEL = ("novice", "greedy", "regular")  # the fewer of them find the move, the harder it is
_TRIES = 4  # each, since they mix their moves
_MOST_CARDS = 5  # in a hand that can be taken in at a glance
_THEMES_SHARE = 0.12  # the most that any one may have
_DEALS_A_PUZZLE = 10  # before the quotas are eased


def mine(count: int, seed: int, rules: Rules) -> Iterator[Puzzle]:
    """Up to `count` puzzles, no two alike, spread over the themes and the levels."""
    taken: Counter[object] = Counter()
    stretch = count * _DEALS_A_PUZZLE
    for number in range(3 * stretch):
        room = count * (1 + number // stretch / 2)
        for position in _positions(seed, number, rules):
            puzzle = _puzzle_at(position, taken, room)
            if puzzle:
                yield puzzle
                taken["all"] += 1
                if taken["all"] == count:
                    return


def in_order(puzzles: list[Puzzle]) -> list[Puzzle]:
    """Easy ones first, and within a level the themes by turns."""
    seen: Counter[tuple[str, str]] = Counter()

    def place(puzzle: Puzzle) -> tuple[int, int]:
        seen[puzzle.level, puzzle.theme] += 1
        return LEVELS.index(puzzle.level), seen[puzzle.level, puzzle.theme]

    return sorted(puzzles, key=place)


def _positions(seed: int, number: int, rules: Rules) -> Iterator[Position]:
    deal = Deal(seed, number, rules)
    names = _TABLES[number % len(_TABLES)]
    players = [player(name, (seed + 2 * number + seat) % 2**64) for seat, name in enumerate(names)]
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        offered = view.legal_actions[-1].kind is Kind.DONE
        if 0 < len(view.hand) <= _MOST_CARDS and not offered:
            yield Position.of(view)
        deal.play(players[view.seat].choose(view))


def _puzzle_at(position: Position, taken: Counter[object], room: float) -> Puzzle | None:
    """It is judged as the solver will see it: without the history that led to it."""
    evaluation = Evaluation(position.view())
    best = evaluation.quick.actions[0].action
    if not _stands_out(evaluation.quick, errors=0):
        return None
    if any(evaluation.recommends(other.action) for other in _others(evaluation.quick)):
        return None
    theme = str(evaluation.quick.actions[0].motive)
    look = theme, best.kind, tuple(min(rank, 6) for rank in position.hand)
    share = math.ceil(_THEMES_SHARE * room)
    if taken[look] or taken[theme] >= share:
        return None
    level = _level(evaluation.quick)
    if taken[level] >= math.ceil(0.4 * room) or taken[theme, level] >= math.ceil(0.6 * share):
        return None
    refined = evaluation.refined()
    if refined.actions[0].action != best or not _stands_out(refined, CLEAR_ERRORS):
        return None
    answers = tuple(
        Answer(v.action, round(v.value, 2), round(evaluation.verdict(v.action).cost, 2))
        for v in distinct(refined)
    )
    theme = str(refined.actions[0].motive)
    taken.update([look, theme, level, (theme, level)])
    return Puzzle(position, theme, level, round(refined.rival_five, 3), answers)


def _others(hint: Hint) -> list[ActionValue]:
    """All but the best move and its twins: another suit, or the other face-down card."""
    best = suitless(hint.actions[0].action)[:2]
    return [v for v in hint.actions if v.loss or suitless(v.action)[:2] != best]


def _stands_out(hint: Hint, errors: int) -> bool:
    return all(v.loss >= max(CLEAR_LEAD, errors * v.loss_error) for v in _others(hint))


def _level(hint: Hint) -> str:
    wrong = {valued.action for valued in _others(hint)}
    panel = [player(name, seed) for name in _PANEL for seed in range(_TRIES)]
    missed = sum(member.choose(hint.view) in wrong for member in panel) / len(panel)
    return LEVELS[(missed > 0.25) + (missed > 0.6)]
