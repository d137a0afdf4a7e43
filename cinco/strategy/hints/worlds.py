"""The worlds in which a hint's moves are followed, to say what comes after them.

A belief is a sample, and two samples may well differ on a rare hand. A hint must not say that the
rival holds 5 half the time and then calls it three times in four, so these worlds are picked to
give him each hand as often as the hint's own figures do.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET
from cinco.strategy.search.beliefs import Particles
from cinco.strategy.search.knowledge import belief_in, knowledge_of

_INSTANT_WORLDS = 300
_REFINED_WORLDS = 1500
_REFINED_BELIEF = 2  # times the particles of an instant belief
_MORE_THAN_A_HAND = 64  # cards: the base in which a hand's counts are written as one number


def worlds_for(view: View, hands: NDArray[np.int64], refined: bool) -> Particles:
    """Return worlds behind a view, in which the rival's hands are like a sample of `hands`."""
    belief = belief_in(view, knowledge_of(view.rules), _REFINED_BELIEF if refined else 1)
    count = _REFINED_WORLDS if refined else _INSTANT_WORLDS

    # Even steps through the sorted hands give each its share, to within one world.
    wanted = np.sort(_shapes_of(hands))
    wanted = wanted[_even_steps(len(wanted), count)]
    on_offer = _shapes_of(belief.hands)

    picked = _even_steps(len(on_offer), count)  # these stand in for a hand that is not on offer
    for shape in np.unique(wanted):
        places = np.flatnonzero(wanted == shape)
        matches = np.flatnonzero(on_offer == shape)
        if len(matches):
            picked[places] = matches[_even_steps(len(matches), len(places))]
    return belief._replace(rows=belief.rows[picked])


def _shapes_of(hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return a number for each hand, the same for those that differ only in suits and big ranks."""
    counts = np.bitwise_count(hands[:, None] & CARDS_OF_BUCKET).astype(np.int64)
    return np.asarray(counts @ _MORE_THAN_A_HAND ** np.arange(BUCKETS))


def _even_steps(length: int, count: int) -> NDArray[np.int64]:
    """Return `count` evenly spaced indexes of a sequence, which repeat if it is too short."""
    return (2 * np.arange(count) + 1) * length // (2 * count)
