"""These jobs make the simulated tables: each plays a range of deals and counts what happened."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cinco.engine.config import TURN_CAP
from cinco.engine.state import APPROXIMATION, TIE
from cinco.game.rules import Rules
from cinco.stats.estimates import OUTCOMES, TIED, WON
from cinco.stats.exact import all_hands
from cinco.stats.masks import BITS_PER_RANK, sums_of
from cinco.strategy.arena.duel import Duel, Rows
from cinco.strategy.player import PLAYERS
from cinco.strategy.players.play import LATE_DECK, LATE_HAND

Counts = dict[str, NDArray[np.int64]]

STARTS = ("opening", "late")
_SEATS = 2
_HIGHEST_SUM = 60  # stands for that or more
_MOST_CARDS = 12  # stands for that or more
_UNREACHED = WON + 1  # after the three sides: the deal ended before an approximation
_HAND_CODE_BASE = 16  # a hand's code has a hexadecimal digit for each card's rank


@dataclass(frozen=True)
class Tally:
    """This job for the run loop counts deals for one table.

    Each deal number is played once in every one of its duels. A subclass says which duels those
    are, and what to count.
    """

    rules: Rules
    seed: int

    name: ClassVar[str]
    default_deals: ClassVar[int]

    def duels(self) -> list[Duel]:
        """List the duels to play, which are the first axis of every array of the table."""
        raise NotImplementedError

    def count(self, rows: Rows) -> Counts:
        """Count the deals of one duel into named arrays."""
        raise NotImplementedError

    def labels(self) -> dict[str, Any]:
        """Return each duel's `players` and `start`, which the table keeps beside its counts."""
        duels = self.duels()
        return {
            "players": [duel.players for duel in duels],
            "start": [duel.start for duel in duels],
        }

    @property
    def identity(self) -> str:
        """Describe all that decides the counts. A checkpoint is matched by this."""
        strategies = " ".join(duel.identity for duel in self.duels())
        return f"{self.name} table, {self.rules.call}, seed {self.seed}, {strategies}"

    def __call__(self, first: int, stop: int) -> Counts:
        """Play the deals from `first` up to `stop` in each duel, and stack the counts by duel."""
        by_duel = [self.count(duel.rows(first, stop)) for duel in self.duels()]
        stacked = {}
        for name in by_duel[0]:
            stacked[name] = np.stack([counts[name] for counts in by_duel])
        return stacked


class OpeningTally(Tally):
    """This job counts how each opening hand fares."""

    name = "opening"
    default_deals = 16_000_000

    def duels(self) -> list[Duel]:
        """List the only duel, which is El Cuervo against himself."""
        return [Duel(("cuervo", "cuervo"), self.rules, self.seed)]

    def count(self, rows: Rows) -> Counts:
        """Count both hands of each deal, by hand, seat (the starter's first), ending and side."""
        shape = (len(self._hand_codes), _SEATS, *OUTCOMES)
        hand_a = self._hand_indexes(rows["hand_a"])
        hand_b = self._hand_indexes(rows["hand_b"])
        seat_a = rows["starter"]
        side_a = _side_of_a(rows)
        of_a = _histogram(shape, hand_a, seat_a, rows["ending"], side_a)
        of_b = _histogram(shape, hand_b, 1 - seat_a, rows["ending"], WON - side_a)
        return {"outcomes": of_a + of_b}

    @cached_property
    def _hand_codes(self) -> NDArray[np.int64]:
        """Return the code of each of `all_hands`, lowest card first, so that the codes rise."""
        place_values = _HAND_CODE_BASE ** np.arange(self.rules.hand_size)[::-1]
        return np.asarray(all_hands(self.rules) @ place_values)

    def _hand_indexes(self, masks: NDArray[Any]) -> NDArray[Any]:
        """Find each opening hand's index in `all_hands`, from its mask of cards."""
        codes = np.zeros(len(masks), np.int64)
        for _ in range(self.rules.hand_size):
            lowest_card = masks & -masks
            bit_index = np.bitwise_count(lowest_card - 1)
            rank = bit_index // BITS_PER_RANK + 1
            codes = _HAND_CODE_BASE * codes + rank
            masks = masks ^ lowest_card
        return np.searchsorted(self._hand_codes, codes)


class ApproximationTally(Tally):
    """This job counts which deals reach an approximation, and who wins it."""

    name = "approximation"
    default_deals = 5_000_000

    def duels(self) -> list[Duel]:
        """List each built-in player against itself, from each kind of start."""
        return [
            Duel((player, player), self.rules, self.seed, start)
            for player, start in product(PLAYERS, STARTS)
        ]

    def count(self, rows: Rows) -> Counts:
        """Count the results by the `final` hand, and by the first deck and hand of `late` starts.

        Only A's side is taken, so that no deal is counted twice in a cell.
        """
        reached = np.isin(rows["ending"], (APPROXIMATION, TIE))
        result = np.where(reached, _side_of_a(rows), _UNREACHED)
        by_final_hand = _histogram(
            (_HIGHEST_SUM + 1, _MOST_CARDS + 1, _UNREACHED + 1),
            np.minimum(rows["sum_a"], _HIGHEST_SUM),
            np.minimum(rows["cards_a"], _MOST_CARDS),
            result,
        )
        is_late = rows["first_deck"] <= LATE_DECK
        first_hands = rows["hand_a"][is_late]
        by_late_start = _histogram(
            (LATE_DECK + 1, _HIGHEST_SUM + 1, LATE_HAND + 1, _UNREACHED + 1),
            rows["first_deck"][is_late],
            np.minimum(sums_of(first_hands), _HIGHEST_SUM),
            np.bitwise_count(first_hands),
            result[is_late],
        )
        return {"final": by_final_hand, "late": by_late_start}


class DealsTally(Tally):
    """This job counts how deals end and how long they last, for each two players."""

    name = "deals"
    default_deals = 7_500_000

    def duels(self) -> list[Duel]:
        """List each pair of built-in players one way round, and each player against itself."""
        pairs = combinations_with_replacement(PLAYERS, 2)
        return [Duel(pair, self.rules, self.seed) for pair in pairs]

    def count(self, rows: Rows) -> Counts:
        """Count the `outcomes` by starter, ending and A's side, and the deals by their `turns`."""
        side = _side_of_a(rows)
        return {
            "outcomes": _histogram((_SEATS, *OUTCOMES), rows["starter"], rows["ending"], side),
            "turns": _histogram((TURN_CAP + 1,), rows["turns"]),
        }


TALLIES = {tally.name: tally for tally in (OpeningTally, ApproximationTally, DealsTally)}


def _histogram(shape: tuple[int, ...], *indexes: NDArray[Any]) -> NDArray[np.int64]:
    """Count the deals in each cell of an array, given each deal's index along each axis."""
    cells = np.ravel_multi_index(indexes, shape)
    counts = np.bincount(cells, minlength=math.prod(shape))
    return counts.astype(np.int64).reshape(shape)


def _side_of_a(rows: Rows) -> NDArray[Any]:
    """Return LOST, TIED or WON for each deal, from A's side."""
    return np.asarray(TIED + np.sign(rows["points_a"] - rows["points_b"]))
