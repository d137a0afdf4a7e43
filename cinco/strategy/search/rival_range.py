"""The rival's *range*: the hands that he may hold, each with its chance. It needs no hint."""

import random

import numpy as np
from numpy.typing import NDArray

from cinco.core.checks import seed_number
from cinco.engine.state import Rank
from cinco.game.cards import cards_in
from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.position import Position
from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET
from cinco.strategy.search.knowledge import belief_in, knowledge_of

Hands = tuple[tuple[tuple[Rank, ...], float], ...]  # ranks, with 6 for any above 5, and a chance

_WORLDS_TIMES = 4  # as many times the worlds of an instant hint


def rival_hands(view: View) -> Hands:
    """Return the rival's range, the likeliest hand first. It may be either seat's turn."""
    return tally_hands(sample_hands(view))


def sample_hands(view: View) -> NDArray[np.int64]:
    """Return thousands of equally likely hands for the view's rival, as masks of cards."""
    belief = belief_in(view, knowledge_of(view.rules), _WORLDS_TIMES)
    is_own_turn = view.turn % 2 == view.seat ^ view.starter
    return belief.hands if is_own_turn else belief.movers_hands


def tally_hands(hands: NDArray[np.int64]) -> Hands:
    """Return the range of which these masks of cards are a sample."""
    counts = np.bitwise_count(hands[:, None] & CARDS_OF_BUCKET).astype(np.int64)
    codes = counts @ 64 ** np.arange(BUCKETS)  # one number for each shape, which sorts quickly
    _, examples, times = np.unique(codes, return_index=True, return_counts=True)
    ranks = np.arange(1, BUCKETS + 1)
    tallied = []
    for shape in np.argsort(-times, kind="stable"):
        hand = tuple(ranks.repeat(counts[examples[shape]]).tolist())
        tallied.append((hand, int(times[shape]) / len(hands)))
    return tuple(tallied)


def deal_from(start: Position | Line, seed: int) -> Deal:
    """Return a deal that has come to a position or a line's end, with a hand of the rival's range.

    The viewer is in seat 0. The seed fixes the rival's hand, and the deal's chance from then on.
    """
    seed = seed_number(seed)
    hands = sample_hands(start.view())
    hand = int(hands[random.Random(seed).randrange(len(hands))])
    ranks = [card.rank for card in cards_in(hand)]
    if isinstance(start, Line):
        return start.deal(ranks, seed)
    return start.deal_with_known(seed, ranks)
