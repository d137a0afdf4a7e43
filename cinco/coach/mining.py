"""Finding puzzles in simulated deals.

A puzzle is a line at whose end one move is clearly better than every other. The instant hint
screens each turn of many deals against El Cuervo, which is cheap, and play-outs confirm only the
few that the set has room for.

A third of the set are *reading* puzzles, which turn on what the rival did earlier: with the same
cards and no history, his range is another and the solution is a mistake. They are the rarest, so
they are picked first. The other candidates met on the way then fill the set, within quotas that
keep it varied.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cinco.coach.mistakes import Evaluation, distinct, suitless_key
from cinco.coach.puzzles import LEVELS, Answer, Puzzle
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP
from cinco.game.actions import Action, Kind
from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.ranking import REFINED, hint
from cinco.strategy.player import player
from cinco.strategy.search.estimates import LEAST_COST

# The solution leads every other move by so many points, and by so many standard errors. The second
# is high because thousands of turns are tried.
CLEAR_LEAD = 0.25
CLEAR_ERRORS = 4

# In a reading puzzle, the history moves at least this share of the rival's range to other hands.
RANGE_SHIFT = 0.25

# The rival is always El Cuervo, since it is his play that a hint reads. These take turns to face
# him, so that the solver also meets hands that the best play avoids.
_RIVAL = "cuervo"
_SOLVERS = ("cuervo", "regular")
_MOST_CARDS = 5  # in a hand that can be taken in at a glance
_HISTORY_MOVES = range(2, 15)  # of both seats: few enough to be replayed and remembered

# A puzzle's level depends on how often these players miss its solution.
_JUDGES = ("novice", "greedy", "regular")
_TRIES = 4  # for each judge, since they mix their moves
_MEDIUM_MISSES = 0.25
_HARD_MISSES = 0.6

# The largest share of the set that puzzles may have if they are alike in each way.
THEME_SHARE = 0.2
_SOFT_SHARES = {
    "theme": 0.1,  # which reading puzzles may exceed, since they have few themes
    "level": 0.36,
    "rival": 0.15,  # his last action and his number of cards
    "looks": 0.005,  # the theme, the kind of solution and the hand
}
_EASINGS = (1, 1.25, 1.5, 2, 3)  # the soft shares grow by these factors until the set is full

_FEWEST_DEALS_A_PUZZLE = 7
_MOST_DEALS_A_PUZZLE = 40


class _Candidate(NamedTuple):
    """A turn that has passed the screen: the number of its deal, and what the instant hint says."""

    deal: int
    view: View
    theme: str
    level: str
    solution: Action
    reads_rival: bool

    def traits(self) -> dict[str, object]:
        """Return what the candidate is like, in each way that has a quota."""
        view = self.view
        hand = tuple(sorted(min(card.rank, GOAL + 1) for card in view.hand))  # big cards are alike
        return {
            "theme": self.theme,
            "level": self.level,
            "rival": (view.last_actions[1 - view.seat], view.rival_cards),
            "looks": (self.theme, self.solution.kind, hand),
        }


class _Selection:
    """The puzzles that have been picked for a set of `size`, and the quotas that they have used."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.picked = 0
        self._alike: Counter[tuple[str, object]] = Counter()
        self._deals_tried: set[int] = set()

    def pick(self, candidate: _Candidate, easing: float) -> Puzzle | None:
        """Add a candidate and return its puzzle, if there is room and play-outs confirm it."""
        if not self._has_room(candidate, easing):
            return None
        # A deal gives one puzzle at most, since a later one's history would give the answer away.
        self._deals_tried.add(candidate.deal)
        puzzle = _confirm(candidate)
        if puzzle:
            self.picked += 1
            self._alike.update(candidate.traits().items())
        return puzzle

    def _has_room(self, candidate: _Candidate, easing: float) -> bool:
        if self.picked == self.size or candidate.deal in self._deals_tried:
            return False
        quotas = {way: math.ceil(share * easing * self.size) for way, share in _SOFT_SHARES.items()}
        largest_theme = max(math.floor(THEME_SHARE * self.size), 1)
        if candidate.reads_rival or quotas["theme"] > largest_theme:
            quotas["theme"] = largest_theme
        traits = candidate.traits()
        return all(self._alike[way, traits[way]] < quota for way, quota in quotas.items())


def mine(count: int, seed: int, rules: Rules) -> Iterator[Puzzle]:
    """Yield up to `count` puzzles, each from a deal of its own, the reading puzzles first."""
    selection = _Selection(count)
    reading_count = round(count / 3)
    others = []
    for number in range(count * _MOST_DEALS_A_PUZZLE):
        if selection.picked == reading_count and number >= count * _FEWEST_DEALS_A_PUZZLE:
            break
        for candidate in _candidates_in_deal(seed, number, rules):
            if not candidate.reads_rival:
                others.append(candidate)
            elif selection.picked < reading_count and (puzzle := selection.pick(candidate, 1)):
                yield puzzle

    for easing in _EASINGS:
        for candidate in others:
            if puzzle := selection.pick(candidate, easing):
                yield puzzle


def in_order(puzzles: list[Puzzle]) -> list[Puzzle]:
    """Return the puzzles from easy to hard, with the themes taking turns within each level."""
    seen: Counter[tuple[str, str]] = Counter()

    def place(puzzle: Puzzle) -> tuple[int, int]:
        """Return the puzzle's level, and its number among those of that level and theme."""
        seen[puzzle.level, puzzle.theme] += 1
        return LEVELS.index(puzzle.level), seen[puzzle.level, puzzle.theme]

    return sorted(puzzles, key=place)


def range_shift(one: Hint, other: Hint) -> float:
    """Return the total variation distance between the rival's ranges in two hints, from 0 to 1."""
    chances = dict(one.rival_hands)
    overlap = sum(min(chance, chances.get(hand, 0.0)) for hand, chance in other.rival_hands)
    return 1 - overlap


def _candidates_in_deal(seed: int, number: int, rules: Rules) -> Iterator[_Candidate]:
    """Play the start of one deal, and yield each turn against El Cuervo that passes the screen."""
    deal = Deal(seed, number, rules)
    names = (_SOLVERS[number % len(_SOLVERS)], _RIVAL)
    players = [player(name, (seed + 2 * number + seat) % 2**64) for seat, name in enumerate(names)]
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        if len(view.history) > _HISTORY_MOVES[-1]:
            return
        faces_rival = names[1 - view.seat] == _RIVAL
        if faces_rival and _is_fit_to_ask(view) and (candidate := _screen(number, view)):
            yield candidate
        deal.play(players[view.seat].choose(view))


def _is_fit_to_ask(view: View) -> bool:
    """Return whether the view begins a turn, with a small hand and a short history."""
    offered_to_call = view.legal_actions[-1].kind is Kind.DONE
    has_small_hand = 0 < len(view.hand) <= _MOST_CARDS
    return has_small_hand and len(view.history) in _HISTORY_MOVES and not offered_to_call


def _screen(deal: int, view: View) -> _Candidate | None:
    """Return the turn as a candidate if one move stands out in its instant hint."""
    quick = hint(view)
    if not _stands_out(quick, errors=0):
        return None
    best = quick.actions[0]
    bare = _without_history(view).quick
    is_wrong_when_bare = all(valued.loss >= LEAST_COST for valued in _twins(bare, best.action))
    reads_rival = is_wrong_when_bare and range_shift(quick, bare) >= RANGE_SHIFT
    return _Candidate(deal, view, str(best.motive), _level_of(quick), best.action, reads_rival)


def _confirm(candidate: _Candidate) -> Puzzle | None:
    """Play a candidate's moves out, and return its puzzle if they bear the instant hint out."""
    line = Line.of(candidate.view)
    view = line.view()  # the solver's very view, which has suits of its own
    if not _stands_out(hint(view), errors=0):
        return None
    refined = hint(view, REFINED)
    if refined.actions[0] not in _twins(refined, candidate.solution):
        return None
    if not _stands_out(refined, CLEAR_ERRORS):
        return None

    without_history = None
    if candidate.reads_rival:
        bare = _without_history(view)
        twins = _twins(bare.quick, candidate.solution)
        if not all(bare.verdict(twin.action).cost for twin in twins):
            return None
        bare_best = suitless_key(bare.refined().actions[0].action)
        without_history = next(a for a in view.legal_actions if suitless_key(a) == bare_best)

    answers = [
        Answer(valued.action, round(valued.value, 2), round(valued.loss, 2))
        for valued in distinct(refined)
    ]
    rival_five = round(refined.rival_five, 3)
    return Puzzle(
        line, candidate.theme, candidate.level, rival_five, tuple(answers), without_history
    )


def _without_history(view: View) -> Evaluation:
    """Return the evaluation of the same cards, sizes and last actions, typed as a position."""
    return Evaluation(Position.of(view).view())


def _twins(advice: Hint, action: Action) -> list[ActionValue]:
    """Return the hint's moves that are this action, but for a suit or which card lies face down."""
    return [valued for valued in advice.actions if _gist(valued.action) == _gist(action)]


def _gist(action: Action) -> tuple[str, int | None, bool]:
    kind, rank_given, slot = suitless_key(action)
    return kind, rank_given, slot == FACE_UP


def _wrong_moves(advice: Hint) -> list[ActionValue]:
    """Return all but the best move and those of its twins that are worth just the same."""
    best = _gist(advice.actions[0].action)
    return [valued for valued in advice.actions if valued.loss or _gist(valued.action) != best]


def _stands_out(advice: Hint, errors: int) -> bool:
    """Return whether every wrong move loses at least CLEAR_LEAD and `errors` standard errors."""
    return all(
        valued.loss >= max(CLEAR_LEAD, errors * valued.loss_error)
        for valued in _wrong_moves(advice)
    )


def _level_of(advice: Hint) -> str:
    """Return the puzzle's level, by how often the simple players miss its solution."""
    wrong = {valued.action for valued in _wrong_moves(advice)}
    judges = [player(name, seed) for name in _JUDGES for seed in range(_TRIES)]
    misses = [judge for judge in judges if judge.choose(advice.view) in wrong]
    share_missed = len(misses) / len(judges)
    if share_missed > _HARD_MISSES:
        return "hard"
    if share_missed > _MEDIUM_MISSES:
        return "medium"
    return "easy"
