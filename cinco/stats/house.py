"""Two sets of rules side by side, each played as El Cuervo has learned to play it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import MAX_SEED, count, seed_number
from cinco.core.run.loop import MAX_DEALS, Run, run
from cinco.engine.config import HOUSE_RULES
from cinco.engine.state import DONE, FACE_UP, REPLACE
from cinco.game.rules import ENDINGS, Rules, traditional_rules
from cinco.stats.estimates import normal, share
from cinco.stats.results import Counts, Simulation
from cinco.stats.simulation import counts_of
from cinco.stats.situations import BUCKETS, MOVES
from cinco.strategy.arena.duel import Duel, Rows
from cinco.strategy.features.choices import KIND_OF_CHOICE
from cinco.strategy.features.hands import CARDS_OF_BUCKET

__all__ = ["compare"]

SIDES = ("A", "B")
_PAIRS = (("cuervo", "cuervo"), ("cuervo", "novice"))
_OF_SELF_PLAY = [*map(str, ENDINGS), "turns", "starter_net"]
_OF_SKILL = {"win_a": "skill_win", "net": "skill_net"}
_FEWEST_CASES = 200  # of a hand, under each set of rules

# A hand is a number with a hexadecimal digit for each grade, which counts its cards.
_MOST_CARDS = max(HOUSE_RULES["hand_size"].choices)
_DIGITS = 16 ** np.arange(len(BUCKETS))
_HAND_NAMES = {
    int(_DIGITS[list(hand)].sum()): "·".join(BUCKETS[bucket] for bucket in hand)
    for size in range(1, _MOST_CARDS + 1)
    for hand in combinations_with_replacement(range(len(BUCKETS)), size)
}
_HANDS = np.array(sorted(_HAND_NAMES))
_FIRST_MOVE = np.array([KIND_OF_CHOICE.tolist().index(kind) for kind in range(DONE + 1)])


class _Totals(NamedTuple):
    """Under one set of rules."""

    self_play: Counts
    against_novice: Counts
    moves: NDArray[np.int64]  # by hand and move


@dataclass(frozen=True, eq=False)
class Comparison:
    """What came of the deals finished under `rules` A and B."""

    rules: tuple[Rules, Rules]
    seed: int
    _run: Run[tuple[_Totals, ...]]

    @property
    def deals(self) -> int:
        """Under each set of rules, and as many again against the novice."""
        return self._run.done

    @property
    def summary(self) -> pd.DataFrame:
        """The endings, the length, the starter's edge and what skill wins: A, B and B − A."""
        a, b = map(self._measures, range(len(SIDES)))
        error = np.hypot(a["error"], b["error"])
        apart = b.assign(**normal(b["estimate"] - a["estimate"], error, 2 * self.deals))
        frame = pd.concat([a, b, apart], keys=[*SIDES, "difference"], names=["rules"])
        return frame.reset_index()

    @property
    def decisions(self) -> pd.DataFrame:
        """For each hand, the move that gains most from A to B; the surest changes come first.

        `under_a` and `under_b` are how often he makes it when a deal first brings that hand.
        """
        moves = np.array([totals.moves for totals in self._run.totals])
        cases = moves.sum(axis=2, keepdims=True)
        common = np.flatnonzero((cases >= _FEWEST_CASES).all(axis=0))
        moves, cases = moves[:, common], cases[:, common]
        shares = share(moves, cases)
        chance, error = shares["estimate"], np.hypot(*shares["error"])
        rows, risen = np.arange(len(common)), (chance[1] - chance[0]).argmax(axis=1)
        before, after = chance[:, rows, risen]
        frame = pd.DataFrame([MOVES[move] for move in risen], columns=["move", "card"])
        frame.insert(0, "hand", [_HAND_NAMES[hand] for hand in _HANDS[common]])
        change = normal(after - before, error[rows, risen], cases.sum(axis=0).ravel())
        frame = frame.assign(under_a=before, under_b=after, measure="change", **change)
        return frame.sort_values("lower", ascending=False, ignore_index=True)

    def _measures(self, side: int) -> pd.DataFrame:
        totals = self._run.totals[side]
        self_play, against_novice = (
            Simulation(pair, self.rules[side], self.seed, "opening", Run(counts, self.deals, 0, 0))
            for pair, counts in zip(_PAIRS, totals[:2], strict=True)
        )
        skill = against_novice.summary.loc[list(_OF_SKILL)].rename(index=_OF_SKILL)
        return pd.concat([self_play.summary.loc[_OF_SELF_PLAY], skill])

    def __repr__(self) -> str:
        return f"<Comparison of {self.rules[0]} and {self.rules[1]}, {self.deals:,} deals>"


def compare(
    a: Rules,
    b: Rules,
    deals: int | str = 100_000,
    seed: int = 1,
    *,
    workers: int | None = None,
    progress: Callable[[Comparison], object] | None = None,
    cancel: threading.Event | None = None,
) -> Comparison:
    """El Cuervo plays himself and the novice under each. The keywords are those of `simulate`."""
    rules = traditional_rules(a, "A comparison"), traditional_rules(b, "A comparison")
    deals, seed = count("The number of deals", deals, 1, MAX_DEALS), seed_number(seed)
    # B has shuffles of its own, so that the two are independent samples.
    seeds = seed, seed + 1 & MAX_SEED
    job = _Playing(tuple(Duel(_PAIRS[0], *side) for side in zip(rules, seeds, strict=True)))

    def report(so_far: Run[tuple[_Totals, ...]]) -> None:
        if progress:
            progress(Comparison(rules, seed, so_far))

    return Comparison(rules, seed, run(job, deals, workers=workers, progress=report, cancel=cancel))


@dataclass(frozen=True)
class _Playing:
    duels: tuple[Duel, ...]

    def __call__(self, first: int, stop: int) -> tuple[_Totals, ...]:
        return tuple(_play(duel, first, stop) for duel in self.duels)


def _play(duel: Duel, first: int, stop: int) -> _Totals:
    rows, moves = duel.rows_and_moves(first, stop)
    against_novice, _ = replace(duel, players=_PAIRS[1]).rows_and_moves(first, stop)
    return _Totals(counts_of(rows), counts_of(against_novice), _moves_by_hand(moves))


def _moves_by_hand(moves: Rows) -> NDArray[np.int64]:
    """A hand counts once in a deal, since its later moves there depend on the first."""
    held = np.bitwise_count(moves["hand"])
    moves = moves[(held > 0) & (held <= _MOST_CARDS)]
    hands = np.searchsorted(_HANDS, _by_grade(moves["hand"]) @ _DIGITS)
    _, firsts = np.unique(moves["deal"] * len(_HANDS) + hands, return_index=True)
    moves, hands = moves[firsts], hands[firsts]
    given = _by_grade(moves["hand"] & ~moves["hand_after"]).argmax(axis=1)
    face_down = (moves["kind"] == REPLACE) & (moves["slot"] != FACE_UP)
    counts = np.zeros((len(_HANDS), len(MOVES)), np.int64)
    np.add.at(counts, (hands, _FIRST_MOVE[moves["kind"]] + given + len(BUCKETS) * face_down), 1)
    return counts


def _by_grade(masks: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.array(np.bitwise_count(masks[:, None] & CARDS_OF_BUCKET), np.int64)
