"""The jobs behind the simulated tables: each plays a range of deals and counts what happened."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cinco.engine.config import TURN_CAP
from cinco.engine.state import APPROXIMATION, TIE
from cinco.game.rules import Rules
from cinco.stats.estimates import OUTCOMES, TIED
from cinco.stats.exact import all_hands
from cinco.stats.masks import sums_of
from cinco.strategy.arena.duel import Duel, Rows
from cinco.strategy.player import PLAYERS
from cinco.strategy.players.play import LATE_DECK, LATE_HAND

Counts = dict[str, NDArray[np.int64]]

STARTS = ("opening", "late")
_MOST_SUM, _MOST_CARDS = 60, 12  # each stands for that or more
_UNREACHED = 3  # after the three sides: the deal ended before an approximation


@dataclass(frozen=True)
class Tally:
    """A job for the run loop. Each deal number is played once in every one of its duels."""

    rules: Rules
    seed: int

    name: ClassVar[str]
    default_deals: ClassVar[int]

    def duels(self) -> list[Duel]:
        raise NotImplementedError

    def count(self, rows: Rows) -> Counts:
        raise NotImplementedError

    def labels(self) -> dict[str, Any]:
        """Arrays that name the duels, which are the first axis of every count."""
        duels = self.duels()
        return {"players": [d.players for d in duels], "start": [d.start for d in duels]}

    @property
    def identity(self) -> str:
        strategies = " ".join(duel.identity for duel in self.duels())
        return f"{self.name} table, {self.rules.call}, seed {self.seed}, {strategies}"

    def __call__(self, first: int, stop: int) -> Counts:
        counts = [self.count(duel.rows(first, stop)) for duel in self.duels()]
        return {name: np.stack([count[name] for count in counts]) for name in counts[0]}


class OpeningTally(Tally):
    name, default_deals = "opening", 16_000_000

    def duels(self) -> list[Duel]:
        return [Duel(("cuervo", "cuervo"), self.rules, self.seed)]

    def count(self, rows: Rows) -> Counts:
        shape, side = (len(self._hands), 2, *OUTCOMES), _side(rows)
        first, second = self._places(rows["hand_a"]), self._places(rows["hand_b"])
        a = _counted(shape, first, rows["starter"], rows["ending"], side)
        b = _counted(shape, second, 1 - rows["starter"], rows["ending"], 2 - side)
        return {"outcomes": a + b}

    @cached_property
    def _hands(self) -> NDArray[np.int64]:
        """`all_hands`, each as a number with a hexadecimal digit for each card. They rise."""
        return np.asarray(all_hands(self.rules) @ 16 ** np.arange(self.rules.hand_size)[::-1])

    def _places(self, masks: NDArray[Any]) -> NDArray[Any]:
        numbers = np.zeros(len(masks), np.int64)
        for _ in range(self.rules.hand_size):
            numbers = 16 * numbers + np.bitwise_count((masks & -masks) - 1) // 4 + 1
            masks = masks & masks - 1
        return np.searchsorted(self._hands, numbers)


class ApproximationTally(Tally):
    name, default_deals = "approximation", 5_000_000

    def duels(self) -> list[Duel]:
        return [Duel((p, p), self.rules, self.seed, start) for p in PLAYERS for start in STARTS]

    def count(self, rows: Rows) -> Counts:
        """From one player's side only, so that no deal is counted twice in a cell."""
        reached = np.isin(rows["ending"], (APPROXIMATION, TIE))
        result = np.where(reached, _side(rows), _UNREACHED)
        late = rows["first_deck"] <= LATE_DECK
        hands = rows["hand_a"][late]
        return {
            "final": _counted(
                (_MOST_SUM + 1, _MOST_CARDS + 1, _UNREACHED + 1),
                np.minimum(rows["sum_a"], _MOST_SUM),
                np.minimum(rows["cards_a"], _MOST_CARDS),
                result,
            ),
            "late": _counted(
                (LATE_DECK + 1, _MOST_SUM + 1, LATE_HAND + 1, _UNREACHED + 1),
                rows["first_deck"][late],
                np.minimum(sums_of(hands), _MOST_SUM),
                np.bitwise_count(hands),
                result[late],
            ),
        }


class DealsTally(Tally):
    name, default_deals = "deals", 7_500_000

    def duels(self) -> list[Duel]:
        pairs = combinations_with_replacement(PLAYERS, 2)
        return [Duel(pair, self.rules, self.seed) for pair in pairs]

    def count(self, rows: Rows) -> Counts:
        return {
            "outcomes": _counted((2, *OUTCOMES), rows["starter"], rows["ending"], _side(rows)),
            "turns": _counted((TURN_CAP + 1,), rows["turns"]),
        }


TALLIES = {tally.name: tally for tally in (OpeningTally, ApproximationTally, DealsTally)}


def _counted(shape: tuple[int, ...], *places: NDArray[Any]) -> NDArray[np.int64]:
    cells = np.ravel_multi_index(places, shape)
    return np.bincount(cells, minlength=math.prod(shape)).astype(np.int64).reshape(shape)


def _side(rows: Rows) -> NDArray[Any]:
    """Whether the first player lost, tied or won."""
    return np.asarray(TIED + np.sign(rows["points_a"] - rows["points_b"]))
