"""The numbers of the rules: points and limits. Everything else takes them from here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

GOAL = 5  # the sum to call
FORFEIT_POINTS = 1  # C15
TURN_CAP = 1000  # C19
TARGETS = (15, 45)  # C20: a game and a series
MAX_SCORE = 999  # that a position or a hint accepts


class HouseRule(NamedTuple):
    usual: int
    choices: Sequence[int]


# What a table may change. Kernels get them all as one number: see `house.py`.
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
        """By the ending, and then by whether the player lost, tied or won."""
        return [(-points, 0, points) for points in self.endings.values()]

    @property
    def points(self) -> list[tuple[int, int, int]]:
        """The player's own, likewise."""
        return [(0, points, points) for points in self.endings.values()]


def scoring_of(house: Mapping[str, int]) -> Scoring:
    nearer = house["approximation"]
    endings = {
        "lone_five": house["lone_five"],
        "sum_five": house["sum_five"],
        "approximation": nearer,
        "tie": nearer,
        "forfeit": FORFEIT_POINTS,
        "capped": nearer,
    }
    results = tuple(sorted({sign * n for n in endings.values() for sign in (-1, 0, 1)}))
    gains = tuple((max(n, 0), max(-n, 0)) if n else (nearer, nearer) for n in results)
    return Scoring(endings, results, gains)


# Under the usual rules, which are those of every table of values.
SCORING = scoring_of(USUAL)
ENDING_POINTS, RESULTS, _ = SCORING
