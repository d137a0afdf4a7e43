"""These frames tell how each opening hand fares when El Cuervo plays both seats.

The measures are a deal's `net` points, its `points`, the chance to `win` it and the chance of
each ending, all from the side of whoever holds the hand.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import choose_by_name, count, seed_number
from cinco.core.run.loop import MAX_DEALS, run
from cinco.core.statistics import Z95
from cinco.core.tables import TableFile
from cinco.engine.config import GOAL
from cinco.engine.state import Rank
from cinco.game.cards import Card
from cinco.game.rules import Rules, check_rules, check_traditional_rules
from cinco.stats import exact
from cinco.stats.estimates import estimates_frame, outcome_measures, where
from cinco.stats.table_cache import cached_frame, load_table_for_call

__all__ = ["by_group", "by_hand", "by_seat", "holding", "ranking"]

SEATS = ("starter", "second")
HOUSE_DEALS = 100_000
_NEGLIGIBLE_SHARE = 0.01  # of the gap between the best hand and the worst


def by_hand(call: str = "own_turn") -> pd.DataFrame:
    """Estimate how each opening hand fares in each seat.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        A row for each hand (its `low`, `middle` and `high` ranks), `seat` and `measure`.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import openings
        >>> from cinco.stats.estimates import where
        >>> hand = where(openings.by_hand(), low=1, middle=4, high=12, seat="starter")
        >>> round(where(hand, measure="net")["estimate"].item())
        2
    """
    return _frame_from_table(load_table_for_call("opening", call), Openings.by_hand)


def by_group(call: str = "own_turn") -> pd.DataFrame:
    """Estimate how each opening hand fares in each seat, with all cards above 5 taken as alike.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        A row for each `hand`, such as "1·4·6+", each `seat` and each `measure`.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import openings
        >>> openings.by_group()["hand"].nunique()
        54
    """
    return _frame_from_table(load_table_for_call("opening", call), Openings.by_group)


def by_seat(call: str = "own_turn") -> pd.DataFrame:
    """Estimate how each seat fares over all opening hands.

    Args:
        call: The call rule, "own_turn" or "at_once".

    Returns:
        A row for each `seat` and `measure`. The starter's `net` is the starter's edge.

    Raises:
        ValueError: If the call rule is unknown.

    Example:
        >>> from cinco.stats import openings
        >>> from cinco.stats.estimates import where
        >>> edge = where(openings.by_seat(), seat="starter", measure="net")
        >>> round(edge["estimate"].item(), 1)
        0.3
    """
    return _frame_from_table(load_table_for_call("opening", call), Openings.by_seat)


def ranking(call: str = "own_turn", seat: str = "starter", measure: str = "net") -> pd.DataFrame:
    """Rank the hands of `by_group` by one measure, highest first.

    Args:
        call: The call rule, "own_turn" or "at_once".
        seat: "starter" or "second".
        measure: "net", "points", "win" or the name of an ending.

    Returns:
        A row for each `hand`, whose `standing` is "best" if it ties for the top, else "other".

    Raises:
        ValueError: If the call rule, the seat or the measure is unknown.

    Example:
        >>> from cinco.stats import openings
        >>> sorted(openings.ranking()["hand"][:2])
        ['1·4·6+', '2·3·6+']
    """
    return rank_openings(by_group(call), seat, measure)


def holding(
    cards: Iterable[Card | Rank],
    rules: Rules | None = None,
    deals: int | str = HOUSE_DEALS,
    seed: int = 1,
) -> pd.DataFrame:
    """Estimate how each seat fares over all the opening hands that hold these cards.

    No table has house rules, so under those the deals are played now.

    Args:
        cards: Ranks, or cards whose suits are ignored.
        rules: Rules of the traditional mode. None means the usual.
        deals: How many deals to play under house rules.
        seed: The seed of those deals.

    Returns:
        A row for each `seat` and `measure`.

    Raises:
        ValueError: If no deal can begin with these cards, or the mode is not the traditional.

    Example:
        >>> from cinco.stats import openings
        >>> from cinco.stats.estimates import where
        >>> net = where(openings.holding([1, 4]), seat="starter", measure="net")
        >>> round(net["estimate"].item())
        2
    """
    rules = check_rules(rules)
    cards = list(cards)
    possible_openings(cards, rules)  # refuses impossible cards before any deal is played
    return Openings.under(rules, deals, seed).by_seat(cards)


def rank_openings(groups: pd.DataFrame, seat: str, measure: str) -> pd.DataFrame:
    """Sort one seat and measure of a `by_group` frame, highest first, and add each `standing`.

    Hands with no estimate are left out.
    """
    measure = choose_by_name("measure", measure, groups["measure"].unique())
    seat = choose_by_name("seat", seat, SEATS)
    frame = where(groups, seat=seat, measure=measure).dropna()
    frame = frame.drop(columns="seat").sort_values("estimate", ascending=False, ignore_index=True)
    frame.insert(1, "standing", np.where(_ties_for_best(frame), "best", "other"))
    return frame


def _ties_for_best(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which rows are behind the best by no more than chance, or by a negligible amount.

    The best is the hand that is surest to be good, since the top one may be rare, and lucky.
    """
    if frame.empty:
        return np.zeros(0, bool)
    estimates = frame["estimate"].to_numpy()
    errors = frame["error"].to_numpy()
    surest = frame["lower"].to_numpy().argmax()
    behind = estimates[surest] - estimates
    by_chance = Z95 * np.hypot(errors[surest], errors)
    negligible = _NEGLIGIBLE_SHARE * (estimates.max() - estimates.min())
    return np.asarray(behind <= np.maximum(by_chance, negligible))


def possible_openings(cards: Iterable[Card | Rank], rules: Rules) -> list[exact.Ranks]:
    """List the hands with these cards that a deal can begin with, or raise ValueError if none."""
    hands = [hand for hand in exact.hands_holding(cards, rules) if sum(hand) != GOAL]
    if not hands:
        raise ValueError("That hand sums to 5, so it goes back and is dealt again.")
    return hands


def group_of(hand: Iterable[Rank]) -> str:
    """Return a hand's name with every card above 5 alike, such as "1·4·6+"."""
    return "·".join(str(rank) if rank <= GOAL else "6+" for rank in sorted(hand))


class Openings:
    """This holds the counts of outcomes by opening hand and seat, and makes frames of them."""

    def __init__(self, counts: NDArray[Any], rules: Rules) -> None:
        """Take counts by hand, in the order of `exact.all_hands`, then seat, ending and side."""
        self._rules = rules
        self._counts = dict(zip(exact.all_hands(rules), counts, strict=True))
        self._dealt = possible_openings((), rules)

    @classmethod
    def under(cls, rules: Rules, deals: int | str, seed: int, **running: Any) -> "Openings":
        """Read the counts from the table or, under house rules, play `deals` deals to get them.

        `running` goes to `run`.
        """
        deals = count("The number of deals", deals, 1, MAX_DEALS)
        seed = seed_number(seed)
        if not check_traditional_rules(rules, "The opening odds").house_changes:
            return cls(load_table_for_call("opening", rules.call)["outcomes"][0], rules)

        from cinco.stats.tallies import OpeningTally  # only this needs the engine

        counts = run(OpeningTally(rules, seed), deals, **running).whole()
        return cls(counts["outcomes"][0], rules)

    def by_hand(self) -> pd.DataFrame:
        """Estimate each measure for each hand and seat, with a column for each card's rank."""
        frame = self._estimate({index: [hand] for index, hand in enumerate(self._dealt)})
        ranks = np.array(self._dealt)[frame.pop("hand")]
        cards = pd.DataFrame(ranks, columns=exact.CARDS[self._rules.hand_size])
        return pd.concat([cards, frame], axis=1)

    def by_group(self) -> pd.DataFrame:
        """Estimate each measure for each seat and each group of hands, such as "1·4·6+"."""
        groups: dict[Any, list[exact.Ranks]] = {}
        for hand in self._dealt:
            groups.setdefault(group_of(hand), []).append(hand)
        return self._estimate(groups)

    def by_seat(self, cards: Iterable[Card | Rank] = ()) -> pd.DataFrame:
        """Estimate each measure for each seat, over all the hands that hold these cards."""
        one_group = {"": possible_openings(cards, self._rules)}
        return self._estimate(one_group).drop(columns="hand")

    def _estimate(self, groups: dict[Any, list[exact.Ranks]]) -> pd.DataFrame:
        """Pool the hands of each group, whose key goes in the column `hand`."""
        pooled = []
        for hands in groups.values():
            pooled.append(sum(self._counts[hand] for hand in hands))
        measures = outcome_measures(np.array(pooled), self._rules.scoring)
        return estimates_frame({"hand": groups, "seat": SEATS}, measures)


@cached_frame
def _frame_from_table(
    table: TableFile, make_frame: Callable[[Openings], pd.DataFrame]
) -> pd.DataFrame:
    return make_frame(Openings(table["outcomes"][0], Rules()))
