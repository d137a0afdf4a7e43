"""Two sets of rules are compared here, each played as El Cuervo has learned to play it."""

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
from cinco.game.rules import ENDINGS, Rules, check_traditional_rules
from cinco.stats.estimates import difference, share
from cinco.stats.picking import widen
from cinco.stats.results import Counts, Simulation
from cinco.stats.simulation import counts_of
from cinco.stats.situations import BUCKETS, MOVES
from cinco.strategy.arena.duel import Duel, Rows
from cinco.strategy.features.choices import KIND_OF_CHOICE
from cinco.strategy.features.hands import CARDS_OF_BUCKET

__all__ = ["compare"]

SIDES = ("A", "B")
_SELF_PLAY = ("cuervo", "cuervo")
_AGAINST_NOVICE = ("cuervo", "novice")
_SELF_PLAY_MEASURES = [*map(str, ENDINGS), "turns", "starter_net"]
_SKILL_MEASURES = {"win_a": "skill_win", "net": "skill_net"}
_FEWEST_CASES = 200  # of a hand under each set of rules, for its decisions to be compared

# A hand's code has a hexadecimal digit for each bucket, which counts its cards in that bucket.
_MOST_CARDS = max(HOUSE_RULES["hand_size"].choices)
_DIGIT_OF_BUCKET = 16 ** np.arange(len(BUCKETS))


def _name_hands() -> dict[int, str]:
    """Return the name, such as "1·4·6+", of each hand's code."""
    names = {}
    for size in range(1, _MOST_CARDS + 1):
        for buckets in combinations_with_replacement(range(len(BUCKETS)), size):
            code = int(_DIGIT_OF_BUCKET[list(buckets)].sum())
            names[code] = "·".join(BUCKETS[bucket] for bucket in buckets)
    return names


_HAND_NAMES = _name_hands()
_HAND_CODES = np.array(sorted(_HAND_NAMES))
_FIRST_MOVE_OF_KIND = np.array([KIND_OF_CHOICE.tolist().index(kind) for kind in range(DONE + 1)])


class _Totals(NamedTuple):
    """This holds what was counted under one set of rules."""

    self_play: Counts
    against_novice: Counts
    moves: NDArray[np.int64]  # in self-play, by hand and move


@dataclass(frozen=True, eq=False)
class Comparison:
    """This holds the results of `compare`, for the deals finished so far.

    Attributes:
        rules: The two sets of rules, A and B.
        seed: The seed of the deals.

    Example:
        >>> from cinco import Rules
        >>> from cinco.stats import house
        >>> both = house.compare(Rules(), Rules(deck=40), 200)
        >>> both.summary["rules"].unique().tolist()
        ['A', 'B', 'difference']
    """

    rules: tuple[Rules, Rules]
    seed: int
    _run: Run[tuple[_Totals, ...]]

    @property
    def deals(self) -> int:
        """Count the deals of self-play under each set. As many again are against the novice."""
        return self._run.done

    @property
    def summary(self) -> pd.DataFrame:
        """Return a frame of estimates under `rules` "A" and "B", and their "difference", B − A.

        The measures are the chance of each ending, `turns` and `starter_net` in self-play, then
        El Cuervo's chance of winning (`skill_win`) and net points (`skill_net`) against the novice.
        """
        under_a = self._measures(0)
        under_b = self._measures(1)
        change = under_b.assign(**difference(under_b, under_a))
        frames = [under_a, under_b, change]
        return pd.concat(frames, keys=[*SIDES, "difference"], names=["rules"]).reset_index()

    @property
    def decisions(self) -> pd.DataFrame:
        """Return a frame with the move whose share rises most from A to B, for each common hand.

        `under_a` and `under_b` are how often El Cuervo makes the move when a deal first brings
        that hand, and the estimate is the `change`. The surest changes come first. Since each is
        picked from all the moves of all the hands, the intervals are wide enough for every one of
        those to hold at once: only a change whose `lower` is above 0 is more than luck.
        """
        moves = np.array([totals.moves for totals in self._run.totals])  # by side, hand and move
        cases = moves.sum(axis=2, keepdims=True)
        common_hands = np.flatnonzero((cases >= _FEWEST_CASES).all(axis=0))
        shares_a = share(moves[0, common_hands], cases[0, common_hands])
        shares_b = share(moves[1, common_hands], cases[1, common_hands])
        changes = difference(shares_b, shares_a)
        changes |= widen(changes, changes["estimate"].size)

        most_risen = changes["estimate"].argmax(axis=1)
        cells = (np.arange(len(common_hands)), most_risen)
        under_a = shares_a["estimate"][cells]
        under_b = shares_b["estimate"][cells]
        change = {name: figures[cells] for name, figures in changes.items()}

        frame = pd.DataFrame([MOVES[move] for move in most_risen], columns=["move", "card"])
        frame.insert(0, "hand", [_HAND_NAMES[code] for code in _HAND_CODES[common_hands]])
        frame = frame.assign(under_a=under_a, under_b=under_b, measure="change", **change)
        return frame.sort_values("lower", ascending=False, ignore_index=True)

    def _measures(self, side: int) -> pd.DataFrame:
        """Return the rows of `summary` for side 0 (A) or 1 (B), indexed by measure."""

        def summarise(players: tuple[str, str], counts: Counts) -> pd.DataFrame:
            finished = Run(counts, self.deals, 0, 0)
            return Simulation(players, self.rules[side], self.seed, "opening", finished).summary

        totals = self._run.totals[side]
        self_play = summarise(_SELF_PLAY, totals.self_play).loc[_SELF_PLAY_MEASURES]
        skill = summarise(_AGAINST_NOVICE, totals.against_novice).loc[list(_SKILL_MEASURES)]
        return pd.concat([self_play, skill.rename(index=_SKILL_MEASURES)])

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
    """Have El Cuervo play himself and the novice under each of two sets of rules.

    Args:
        a: The first set of rules.
        b: The second set of rules.
        deals: The deals for each rival under each set, as a number or a text such as "20k".
        seed: The seed of the deals.
        workers: The number of threads. None means one for each core.
        progress: A function that is given the comparison so far, ten times a second.
        cancel: An event that, once set, makes this return what was finished.

    Raises:
        ValueError: If either set is not of the traditional mode, or a number is out of range.

    Example:
        >>> from cinco import Rules
        >>> from cinco.stats import house
        >>> house.compare(Rules(), Rules(deck=40), 200).deals
        200
    """
    a = check_traditional_rules(a, "A comparison")
    b = check_traditional_rules(b, "A comparison")
    deals = count("The number of deals", deals, 1, MAX_DEALS)
    seed = seed_number(seed)
    # B has shuffles of its own, so that the two are independent samples.
    next_seed = (seed + 1) & MAX_SEED
    job = _ComparisonJob((Duel(_SELF_PLAY, a, seed), Duel(_SELF_PLAY, b, next_seed)))

    def report(so_far: Run[tuple[_Totals, ...]]) -> None:
        """Give `progress` the comparison so far."""
        if progress:
            progress(Comparison((a, b), seed, so_far))

    finished = run(job, deals, workers=workers, progress=report, cancel=cancel)
    return Comparison((a, b), seed, finished)


@dataclass(frozen=True)
class _ComparisonJob:
    """This job for the run loop plays a range of deals under each set of rules."""

    duels: tuple[Duel, ...]

    def __call__(self, first: int, stop: int) -> tuple[_Totals, ...]:
        return tuple(_play(duel, first, stop) for duel in self.duels)


def _play(self_play: Duel, first: int, stop: int) -> _Totals:
    rows, moves = self_play.rows_and_moves(first, stop)
    against_novice = replace(self_play, players=_AGAINST_NOVICE)
    novice_rows, _ = against_novice.rows_and_moves(first, stop)
    return _Totals(counts_of(rows), counts_of(novice_rows), _count_moves_by_hand(moves))


def _count_moves_by_hand(moves: Rows) -> NDArray[np.int64]:
    """Count the moves by hand, as in `_HAND_CODES`, and by move, as in `MOVES`.

    A hand counts once in a deal, since its later moves there depend on the first.
    """
    hand_sizes = np.bitwise_count(moves["hand"])
    moves = moves[(hand_sizes > 0) & (hand_sizes <= _MOST_CARDS)]
    codes = _count_by_bucket(moves["hand"]) @ _DIGIT_OF_BUCKET
    hand_indexes = np.searchsorted(_HAND_CODES, codes)

    deal_and_hand = moves["deal"] * len(_HAND_CODES) + hand_indexes
    _, firsts = np.unique(deal_and_hand, return_index=True)
    moves = moves[firsts]
    hand_indexes = hand_indexes[firsts]

    # A kind that gives a card up has a move for each bucket. For any other kind this is 0.
    card_given = moves["hand"] & ~moves["hand_after"]
    bucket_given = _count_by_bucket(card_given).argmax(axis=1)
    move_indexes = _FIRST_MOVE_OF_KIND[moves["kind"]] + bucket_given
    # The face-down replacements are listed after the face-up ones.
    face_down = (moves["kind"] == REPLACE) & (moves["slot"] != FACE_UP)
    move_indexes[face_down] += len(BUCKETS)

    counts = np.zeros((len(_HAND_CODES), len(MOVES)), np.int64)
    np.add.at(counts, (hand_indexes, move_indexes), 1)
    return counts


def _count_by_bucket(masks: NDArray[np.int64]) -> NDArray[np.int64]:
    """Count the cards of each mask in each bucket, by mask and bucket."""
    return np.array(np.bitwise_count(masks[:, None] & CARDS_OF_BUCKET), np.int64)
