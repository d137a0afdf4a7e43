"""The numbers of the rules: points and limits. Everything else takes them from here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

GOAL = 5  # the sum to call
FORFEIT_POINTS = 1  # C15: for the rival of a player whose hand was emptied too often
TURN_CAP = 1000  # C19: a deal that lasts this many turns is scored as it stands
TARGETS = (15, 45)  # C20: the points that win a game, and a series
MAX_SCORE = 999  # the highest score that a position or a hint accepts


class HouseRule(NamedTuple):
    """A rule that may be changed: its usual value, and every value that it may take."""

    usual: int
    choices: Sequence[int]


# The rules that players may agree to change. Kernels get them all as one number: see `house.py`.
HOUSE_RULES = {
    "lone_five": HouseRule(5, range(1, 16)),  # C16
    "sum_five": HouseRule(2, range(1, 16)),
    "approximation": HouseRule(1, range(16)),  # C18: for the nearer sum, and for each in a tie
    "deck": HouseRule(48, (48, 40)),  # C1
    "hand_size": HouseRule(3, range(2, 6)),  # C3
    "no_repeat": HouseRule(True, (True, False)),  # C6
    "forfeit_empties": HouseRule(3, range(1, 4)),  # C15
}
USUAL = {name: rule.usual for name, rule in HOUSE_RULES.items()}


class Scoring(NamedTuple):
    """What a deal can be worth under some house rules."""

    endings: dict[str, int]  # the winner's points, in the order of the engine's numbers
    results: tuple[int, ...]  # own points less the rival's, the worst first
    gains: tuple[tuple[int, int], ...]  # own points and the rival's, by result

    @property
    def net(self) -> list[tuple[int, int, int]]:
        """List for each ending a player's points less the rival's, on a loss, a tie and a win."""
        return [(-points, 0, points) for points in self.endings.values()]

    @property
    def points(self) -> list[tuple[int, int, int]]:
        """List for each ending a player's own points, on a loss, a tie and a win."""
        return [(0, points, points) for points in self.endings.values()]


def scoring_of(house: Mapping[str, int]) -> Scoring:
    """Work out what a deal can be worth, given a value for each of the HOUSE_RULES by name."""
    nearer = house["approximation"]
    endings = {
        "lone_five": house["lone_five"],
        "sum_five": house["sum_five"],
        "approximation": nearer,
        "tie": nearer,
        "forfeit": FORFEIT_POINTS,
        "capped": nearer,
    }
    wins = set(endings.values())
    losses = {-points for points in wins}
    results = tuple(sorted({0} | wins | losses))
    gains = []
    for result in results:
        if result > 0:
            gains.append((result, 0))
        elif result < 0:
            gains.append((0, -result))
        else:
            gains.append((nearer, nearer))  # in a tie both score
    return Scoring(endings, results, tuple(gains))


# The scoring of the usual rules, under which every shipped table of values was made.
SCORING = scoring_of(USUAL)
ENDING_POINTS = SCORING.endings
RESULTS = SCORING.results
