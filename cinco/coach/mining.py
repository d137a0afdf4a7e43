"""Finding puzzles in simulated deals.

A puzzle is a position in which one move is clearly better than every other. The instant hint
screens each position of many deals, which is cheap, and play-outs confirm the few that pass. Quotas
keep the set varied, and are eased if they leave too few puzzles.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

from cinco.coach.mistakes import Evaluation, distinct, suitless_key
from cinco.coach.puzzles import LEVELS, Answer, Puzzle
from cinco.engine.config import GOAL
from cinco.game.actions import Kind
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.player import player

# The solution leads every other move by so many points, and by so many standard errors. The second
# is high because thousands of positions are tried.
CLEAR_LEAD = 0.25
CLEAR_ERRORS = 4

# The pairs of players that take turns to play the deals.
_PAIRINGS = list(product(("cuervo", "regular", "novice", "random"), repeat=2))
_MOST_CARDS = 5  # in a hand that can be taken in at a glance

# A puzzle's level depends on how often these players miss its solution.
_JUDGES = ("novice", "greedy", "regular")
_TRIES = 4  # for each judge, since they mix their moves
_MEDIUM_MISSES = 0.25
_HARD_MISSES = 0.6

# The quotas: the largest share of the set that a theme or a level may have, and the largest share
# of a theme's quota that one level may have.
_THEME_SHARE = 0.12
_LEVEL_SHARE = 0.4
_LEVEL_SHARE_OF_THEME = 0.6
_ROUNDS = 3  # of deals; each round after the first raises the quotas by half of their first size
_DEALS_A_PUZZLE = 10  # in each round


def mine(count: int, seed: int, rules: Rules) -> Iterator[Puzzle]:
    """Yield up to `count` puzzles, no two alike, spread over the themes and the levels."""
    taken: Counter[object] = Counter()
    found = 0
    deals_a_round = count * _DEALS_A_PUZZLE
    for number in range(_ROUNDS * deals_a_round):
        rounds_done = number // deals_a_round
        quota_base = count * (1 + rounds_done / 2)
        for position in _positions_in_deal(seed, number, rules):
            puzzle = _try_puzzle(position, taken, quota_base)
            if puzzle is None:
                continue
            yield puzzle
            found += 1
            if found == count:
                return


def in_order(puzzles: list[Puzzle]) -> list[Puzzle]:
    """Return the puzzles from easy to hard, with the themes taking turns within each level."""
    seen: Counter[tuple[str, str]] = Counter()

    def place(puzzle: Puzzle) -> tuple[int, int]:
        """Return the puzzle's level, and its number among those of that level and theme."""
        seen[puzzle.level, puzzle.theme] += 1
        return LEVELS.index(puzzle.level), seen[puzzle.level, puzzle.theme]

    return sorted(puzzles, key=place)


def _positions_in_deal(seed: int, number: int, rules: Rules) -> Iterator[Position]:
    """Play one deal, and yield each position that begins a turn with a small hand."""
    deal = Deal(seed, number, rules)
    names = _PAIRINGS[number % len(_PAIRINGS)]
    players = [player(name, (seed + 2 * number + seat) % 2**64) for seat, name in enumerate(names)]
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        offered_to_call = view.legal_actions[-1].kind is Kind.DONE
        if 0 < len(view.hand) <= _MOST_CARDS and not offered_to_call:
            yield Position.of(view)
        deal.play(players[view.seat].choose(view))


def _try_puzzle(position: Position, taken: Counter[object], quota_base: float) -> Puzzle | None:
    """Return the position as a puzzle and count it in `taken`, or return None if it is not one.

    The position is judged as the solver will see it: without the history that led to it. The quotas
    are shares of `quota_base`. The checks go from the cheapest to the dearest.
    """
    evaluation = Evaluation(position.view())
    quick = evaluation.quick
    best = quick.actions[0].action
    if not _stands_out(quick, errors=0):
        return None
    if any(evaluation.recommends(other.action) for other in _wrong_moves(quick)):
        return None

    theme = str(quick.actions[0].motive)
    hand = tuple(min(rank, GOAL + 1) for rank in position.hand)  # cards above 5 are all alike
    appearance = (theme, best.kind, hand)
    theme_quota = math.ceil(_THEME_SHARE * quota_base)
    if taken[appearance] or taken[theme] >= theme_quota:
        return None

    level = _level_of(quick)
    if taken[level] >= math.ceil(_LEVEL_SHARE * quota_base):
        return None
    if taken[theme, level] >= math.ceil(_LEVEL_SHARE_OF_THEME * theme_quota):
        return None

    refined = evaluation.refined()
    if refined.actions[0].action != best or not _stands_out(refined, CLEAR_ERRORS):
        return None

    answers = []
    for valued in distinct(refined):
        cost = evaluation.verdict(valued.action).cost
        answers.append(Answer(valued.action, round(valued.value, 2), round(cost, 2)))
    theme = str(refined.actions[0].motive)
    taken.update([appearance, theme, level, (theme, level)])
    return Puzzle(position, theme, level, round(refined.rival_five, 3), tuple(answers))


def _wrong_moves(hint: Hint) -> list[ActionValue]:
    """Return all but the best move and its twins, with another suit or the other face-down card."""
    best_kind_and_rank = suitless_key(hint.actions[0].action)[:2]
    return [
        valued
        for valued in hint.actions
        if valued.loss or suitless_key(valued.action)[:2] != best_kind_and_rank
    ]


def _stands_out(hint: Hint, errors: int) -> bool:
    """Return whether every wrong move loses at least CLEAR_LEAD and `errors` standard errors."""
    return all(
        valued.loss >= max(CLEAR_LEAD, errors * valued.loss_error) for valued in _wrong_moves(hint)
    )


def _level_of(hint: Hint) -> str:
    """Return the puzzle's level, by how often the simple players miss its solution."""
    wrong = {valued.action for valued in _wrong_moves(hint)}
    judges = [player(name, seed) for name in _JUDGES for seed in range(_TRIES)]
    misses = [judge for judge in judges if judge.choose(hint.view) in wrong]
    share_missed = len(misses) / len(judges)
    if share_missed > _HARD_MISSES:
        return "hard"
    if share_missed > _MEDIUM_MISSES:
        return "medium"
    return "easy"
