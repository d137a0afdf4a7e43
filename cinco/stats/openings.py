"""How each opening hand fares when El Cuervo plays both seats."""

import numpy as np
import pandas as pd

from cinco.core.tables import Table
from cinco.engine.config import GOAL
from cinco.stats.estimates import framed, outcome_measures
from cinco.stats.exact import HANDS
from cinco.stats.table_cache import cached_frame, table_of

__all__ = ["by_hand", "by_seat"]

SEATS = ("starter", "second")
CARDS = ["low", "middle", "high"]


def by_hand(call: str = "own_turn") -> pd.DataFrame:
    """Net points, points, the chance of winning and of each ending, for each hand and seat."""
    return _by_hand(table_of("opening", call))


def by_seat(call: str = "own_turn") -> pd.DataFrame:
    """The same over all hands. The starter's `net` is the starter's edge."""
    return _by_seat(table_of("opening", call))


@cached_frame
def _by_hand(table: Table) -> pd.DataFrame:
    dealt = [number for number, hand in enumerate(HANDS) if sum(hand) != GOAL]
    frame = framed({"hand": dealt, "seat": SEATS}, outcome_measures(table["outcomes"][0, dealt]))
    cards = pd.DataFrame(np.array(HANDS)[frame.pop("hand")], columns=CARDS)
    return pd.concat([cards, frame], axis=1)


@cached_frame
def _by_seat(table: Table) -> pd.DataFrame:
    return framed({"seat": SEATS}, outcome_measures(table["outcomes"][0].sum(0)))
