"""The worlds in which a hint's moves are followed, to say what comes after them.

A belief is a sample, and two samples may well differ on a rare hand. A hint must not say that the
rival holds 5 half the time and then calls it three times in four, so these worlds are picked to
give him each hand as often as the hint's own figures do.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.engine.config import GOAL
from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET, RANK_OF_BUCKET
from cinco.strategy.search.beliefs import Particles
from cinco.strategy.search.knowledge import belief_in, knowledge_of

INSTANT_WORLDS = 300
REFINED_WORLDS = 1500
WORLDS_FOR_BRANCHES = 600  # at most
# Whole lines are many and rare, so in a small sample the likeliest would be merely the luckiest.
WORLDS_FOR_LINES = 5000
_LARGER_BELIEF = 2  # times the particles of an instant belief
_MORE_THAN_A_HAND = 64  # cards: the base in which a hand's counts are written as one number


def worlds_for(view: View, hands: NDArray[np.int64], count: int) -> Particles:
    """Return `count` worlds behind a view, in which the rival's hands are a sample of `hands`."""
    times = _LARGER_BELIEF if count > INSTANT_WORLDS else 1
    belief = belief_in(view, knowledge_of(view.rules), times)

    # Even steps through the sorted hands give each its share, to within one world. Those that sum
    # to 5 come last, so that their share is never rounded up.
    wanted = np.sort(_shapes_of(hands))
    wanted = wanted[_even_steps(len(wanted), count)]
    on_offer = _shapes_of(belief.hands)

    # Where the belief lacks a hand, the one that sorts nearest below it stands in.
    in_order = np.argsort(on_offer, kind="stable")
    nearest = np.searchsorted(on_offer[in_order], wanted, side="right") - 1
    picked = in_order[nearest.clip(min=0)]
    for shape in np.unique(wanted):
        places = np.flatnonzero(wanted == shape)
        matches = np.flatnonzero(on_offer == shape)
        if len(matches):
            picked[places] = matches[_even_steps(len(matches), len(places))]
    return belief._replace(rows=belief.rows[picked])


def _shapes_of(hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return a number for each hand, the same for those that differ only in suits and big ranks.

    The hands that sum to 5 have the greatest numbers.
    """
    counts = np.bitwise_count(hands[:, None] & CARDS_OF_BUCKET).astype(np.int64)
    sums_to_five = counts @ RANK_OF_BUCKET == GOAL
    digits = np.column_stack([counts, sums_to_five])
    return np.asarray(digits @ _MORE_THAN_A_HAND ** np.arange(BUCKETS + 1))


def _even_steps(length: int, count: int) -> NDArray[np.int64]:
    """Return `count` evenly spaced indexes of a sequence, which repeat if it is too short."""
    return np.arange(count) * length // count
