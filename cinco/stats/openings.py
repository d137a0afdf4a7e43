"""How each opening hand fares when El Cuervo plays both seats."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import count, named, seed_number
from cinco.core.run.loop import MAX_DEALS, run
from cinco.core.statistics import Z95
from cinco.core.tables import TableFile
from cinco.engine.config import GOAL
from cinco.game.cards import Card
from cinco.game.rules import Rules, checked_rules, traditional_rules
from cinco.stats import exact
from cinco.stats.estimates import framed, outcome_measures, where
from cinco.stats.table_cache import cached_frame, table_of

__all__ = ["by_group", "by_hand", "by_seat", "holding", "ranking"]

SEATS = ("starter", "second")
HOUSE_DEALS = 100_000
_NEGLIGIBLE = 0.01  # of the gap between the best hand and the worst


def by_hand(call: str = "own_turn") -> pd.DataFrame:
    """Net points, points, the chance of winning and of each ending, for each hand and seat."""
    return _tabled(table_of("opening", call), "by_hand")


def by_group(call: str = "own_turn") -> pd.DataFrame:
    """The same with every card above 5 taken as alike, in hands such as "1·4·6+"."""
    return _tabled(table_of("opening", call), "by_group")


def by_seat(call: str = "own_turn") -> pd.DataFrame:
    """The same over all hands. The starter's `net` is the starter's edge."""
    return _tabled(table_of("opening", call), "by_seat")


def ranking(call: str = "own_turn", seat: str = "starter", measure: str = "net") -> pd.DataFrame:
    """One measure of `by_group`, best first. `standing` tells which are tied for the best."""
    return ranked(by_group(call), seat, measure)


def holding(
    cards: Iterable[Card | int],
    rules: Rules | None = None,
    deals: int | str = HOUSE_DEALS,
    seed: int = 1,
) -> pd.DataFrame:
    """As `by_seat`, over every opening that holds these cards.

    No table has house rules, so under those it plays `deals` deals.
    """
    rules, cards = checked_rules(rules), list(cards)
    dealt_hands(cards, rules)
    return Openings.under(rules, deals, seed).by_seat(cards)


def ranked(groups: pd.DataFrame, seat: str, measure: str) -> pd.DataFrame:
    measure = named("measure", measure, groups["measure"].unique())
    frame = where(groups, seat=named("seat", seat, SEATS), measure=measure).dropna()
    frame = frame.drop(columns="seat").sort_values("estimate", ascending=False, ignore_index=True)
    # Level with the hand that is surest to be good, since the top one may be rare, and lucky.
    surest = frame.loc[[frame["lower"].idxmax()]].to_dict("records")[0] if len(frame) else {}
    behind = surest.get("estimate", 0) - frame["estimate"]
    unseen = _NEGLIGIBLE * (frame["estimate"].max() - frame["estimate"].min())
    tied = behind <= np.maximum(Z95 * np.hypot(surest.get("error", 0), frame["error"]), unseen)
    frame.insert(1, "standing", np.where(tied, "best", "other"))
    return frame


def dealt_hands(cards: Iterable[Card | int], rules: Rules) -> list[exact.Ranks]:
    """Those with these cards that a deal can begin with."""
    hands = [hand for hand in exact.hands_holding(cards, rules) if sum(hand) != GOAL]
    if not hands:
        raise ValueError("That hand sums to 5, so it goes back and is dealt again.")
    return hands


def group_of(hand: Iterable[int]) -> str:
    return "·".join(str(rank) if rank <= GOAL else "6+" for rank in sorted(hand))


class Openings:
    """Counts of outcomes, by hand and seat, and the frames that they make."""

    def __init__(self, counts: NDArray[Any], rules: Rules) -> None:
        self._rules = rules
        self._counts = dict(zip(exact.all_hands(rules), counts, strict=True))
        self._dealt = dealt_hands((), rules)

    @classmethod
    def under(cls, rules: Rules, deals: int | str, seed: int, **running: Any) -> "Openings":
        """From the table, or under house rules from so many deals."""
        deals, seed = count("The number of deals", deals, 1, MAX_DEALS), seed_number(seed)
        if not traditional_rules(rules, "The opening odds").house_changes:
            return cls(table_of("opening", rules.call)["outcomes"][0], rules)
        from cinco.stats.tallies import OpeningTally  # only this needs the engine

        return cls(run(OpeningTally(rules, seed), deals, **running).whole()["outcomes"][0], rules)

    def by_hand(self) -> pd.DataFrame:
        frame = self._framed({n: [hand] for n, hand in enumerate(self._dealt)})
        ranks = np.array(self._dealt)[frame.pop("hand")]
        cards = pd.DataFrame(ranks, columns=exact.CARDS[self._rules.hand_size])
        return pd.concat([cards, frame], axis=1)

    def by_group(self) -> pd.DataFrame:
        groups: dict[Any, list[exact.Ranks]] = {}
        for hand in self._dealt:
            groups.setdefault(group_of(hand), []).append(hand)
        return self._framed(groups)

    def by_seat(self, cards: Iterable[Card | int] = ()) -> pd.DataFrame:
        return self._framed({"": dealt_hands(cards, self._rules)}).drop(columns="hand")

    def _framed(self, groups: dict[Any, list[exact.Ranks]]) -> pd.DataFrame:
        counts = np.array([sum(self._counts[hand] for hand in some) for some in groups.values()])
        measures = outcome_measures(counts, self._rules.scoring)
        return framed({"hand": groups, "seat": SEATS}, measures)


@cached_frame
def _tabled(table: TableFile, frame: str) -> pd.DataFrame:
    made: pd.DataFrame = getattr(Openings(table["outcomes"][0], Rules()), frame)()
    return made
