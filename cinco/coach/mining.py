"""Finding puzzles in simulated deals.

A puzzle is a line at whose end one move is clearly better than every other. Each turn of many deals
against El Cuervo meets three tests, each much dearer than the last: the value network, the instant
hint, and play-outs. Only a turn that the set has room for is played out.

A third of the set are *reading* puzzles, which turn on what the rival did earlier: with the same
cards and no history, his range is another, and so is the best move. They are the rarest, so they
are picked first. The other candidates met on the way then fill the set, within quotas that keep it
varied.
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
from cinco.strategy.features.choices import ALL_CHOICES, decision_in
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.ranking import REFINED, hint
from cinco.strategy.player import player
from cinco.strategy.players.play import POINTS
from cinco.strategy.players.values import FOR_THE_DEAL, evaluate, new_prediction
from cinco.strategy.search.knowledge import knowledge_of
from cinco.strategy.search.rival_range import Hands

# The solution leads every other move by so many points, and by so many standard errors. The second
# is high because thousands of turns are tried.
CLEAR_LEAD = 0.25
CLEAR_ERRORS = 4
_NETWORKS_LEAD = 0.2  # a little less, since the value network alone is rougher than a hint

# In a reading puzzle, the history moves at least this share of the rival's range to other hands,
# and without it the solution is behind another move by at least so many points.
RANGE_SHIFT = 0.25
BEHIND_WITHOUT_HISTORY = 0.05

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

_FEWEST_DEALS_A_PUZZLE = 10
_MOST_DEALS_A_PUZZLE = 40


class _Candidate(NamedTuple):
    """A turn that has passed the screen: the number of its deal, and what the instant hint says."""

    deal: int
    view: View
    theme: str
    level: str
    solution: Action
    rival_hands: Hands
    reads_rival: bool = False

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
        self._keys: set[str] = set()

    def pick(self, candidate: _Candidate, easing: float) -> Puzzle | None:
        """Add a candidate and return its puzzle, if there is room and play-outs confirm it."""
        if not self.has_room(candidate, easing):
            return None
        # A deal gives one puzzle at most, since a later one's history would give the answer away.
        self._deals_tried.add(candidate.deal)
        puzzle = _confirm(candidate)
        if puzzle is None or puzzle.key in self._keys:  # two deals can begin alike
            return None
        self.picked += 1
        self._keys.add(puzzle.key)
        self._alike.update(candidate.traits().items())
        return puzzle

    def has_room(self, candidate: _Candidate, easing: float) -> bool:
        """Return whether the set has room for a candidate, with its quotas grown by `easing`."""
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
            reading = candidate._replace(reads_rival=True)
            is_wanted = selection.picked < reading_count and selection.has_room(reading, 1)
            if not (is_wanted and _turns_on_history(candidate)):
                others.append(candidate)
            elif puzzle := selection.pick(reading, 1):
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


def range_shift(one: Hands, other: Hands) -> float:
    """Return the total variation distance between two ranges of the rival, from 0 to 1."""
    chances = dict(one)
    overlap = sum(min(chance, chances.get(hand, 0.0)) for hand, chance in other)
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
    if _networks_lead(view) < _NETWORKS_LEAD:
        return None
    instant = hint(view)
    if not _stands_out(instant, errors=0):
        return None
    best = instant.actions[0]
    level = _level_of(instant)
    return _Candidate(deal, view, str(best.motive), level, best.action, instant.rival_hands)


def _networks_lead(view: View) -> float:
    """Return by how many points the value network's best choice leads its second best.

    That is infinite under rules that have no such network, so that the hint decides.
    """
    knowledge = knowledge_of(view.rules)
    if knowledge.value_network is None:
        return math.inf
    decision = decision_in(view)
    prediction = new_prediction()
    evaluate(knowledge.value_network, knowledge.policy, decision, prediction, FOR_THE_DEAL)
    legal = [choice for choice in range(ALL_CHOICES) if (decision.legal >> choice) & 1]
    *_, second, best = sorted(prediction.chances[legal] @ POINTS)
    return float(best - second)


def _turns_on_history(candidate: _Candidate) -> bool:
    """Return whether, with no history, the instant hint has another range and another best move."""
    if candidate.solution.kind is Kind.CALL:
        return False  # its points are certain, whatever he holds
    bare = hint(Position.of(candidate.view).view())
    if not _is_behind(bare, candidate.solution):
        return False
    return range_shift(candidate.rival_hands, bare.rival_hands) >= RANGE_SHIFT


def _confirm(candidate: _Candidate) -> Puzzle | None:
    """Play a candidate's moves out, and return its puzzle if they bear the instant hint out."""
    line = Line.of(candidate.view)
    view = line.view()  # the solver's very view, which has suits of its own
    if not _stands_out(hint(view), errors=0):
        return None

    # Of actions that differ only in suit, this has the one that reading the puzzle's file gives.
    legal = {suitless_key(action): action for action in view.legal_actions}
    without_history = None
    if candidate.reads_rival:
        bare = Evaluation(Position.of(view).view()).refined()
        if not _is_behind(bare, candidate.solution):
            return None
        without_history = legal[suitless_key(bare.actions[0].action)]

    refined = hint(view, REFINED)
    if _gist(refined.actions[0].action) != _gist(candidate.solution):
        return None
    if not _stands_out(refined, CLEAR_ERRORS):
        return None
    answers = [
        Answer(legal[suitless_key(valued.action)], round(valued.value, 2), round(valued.loss, 2))
        for valued in distinct(refined)
    ]
    rival_five = round(refined.rival_five, 3)
    return Puzzle(
        line, candidate.theme, candidate.level, rival_five, tuple(answers), without_history
    )


def _is_behind(advice: Hint, action: Action) -> bool:
    """Return whether a hint puts an action, and each of its twins, well behind its best move."""
    twins = [valued for valued in advice.actions if _gist(valued.action) == _gist(action)]
    return all(valued.loss >= BEHIND_WITHOUT_HISTORY for valued in twins)


def _gist(action: Action) -> tuple[str, int | None, bool]:
    """Return what an action shares with its *twins*: the same in another suit or face-down slot."""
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
