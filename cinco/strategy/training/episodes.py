"""A deal of training: where it starts, exploring, and what each decision turned out to be worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, popcount
from cinco.core.jit import called, inlined
from cinco.core.streams import any_bit, below, fraction, word_at
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER, TURN_CAP, State
from cinco.strategy.minds import RANDOM, Floats, Mind, act_of_mind, first_of
from cinco.strategy.playing import (
    ANYWHERE,
    LATE,
    OPENING,
    Streams,
    begun,
    luck_of,
    net_points,
    played,
    players_word,
)
from cinco.strategy.trail import BLANK, Trail

MOST_DECISIONS = 2 * TURN_CAP
_MOST_CHOICES = 64  # in any mode

# Self-play alone seldom reaches long hands or a low deck, so some deals start elsewhere, and some
# begin with a ramble in which nothing is learned. A rival who stayed careless to the end would
# teach carelessness in return, and anyone could exploit that by acting the fool for a while.
_STARTS = np.array([LATE] * 2 + [ANYWHERE] * 4 + [OPENING] * 94)
_RAMBLES = np.array([0] * 56 + [2, 4, 8, 16, 32, 64, 128, 256])  # the most turns that one lasts
_CARELESSNESS = np.array([0, 1, 3])  # in thirds of a seat's moves


class Episode(NamedTuple):
    """Room for one deal. The first three are by choice, the rest by decision."""

    likings: Floats
    odds: Floats
    values: Floats
    turns: NDArray[np.int64]
    choices: NDArray[np.int64]
    expected: Floats  # before the choice
    hoped: Floats  # of the choice made
    worth: Floats  # of that choice, judged once the deal is over
    trust: Floats  # how much of what follows is passed back


def new_episode() -> Episode:
    by_choice = [np.zeros(_MOST_CHOICES, np.float32) for _ in range(3)]
    whole = [np.zeros(MOST_DECISIONS, np.int64) for _ in range(2)]
    return Episode._make([*by_choice, *whole, *np.zeros((4, MOST_DECISIONS), np.float32)])


@called
def varied_start(seed: int, number: int, mind: Mind, at_once: bool) -> tuple[State, Trail, Streams]:
    """Where a deal of self-play begins."""
    word = word_at(seed, number)
    s, _, streams = begun(seed, number, _STARTS[below(word, len(_STARTS))])
    t, longest = BLANK, _RAMBLES[below(word_at(word, 1), len(_RAMBLES))]
    while s.turn < below(word_at(word, 2), longest):
        moves_word = players_word(s, streams)
        careless = _CARELESSNESS[below(word_at(word, 3 + (s.turn & 1)), len(_CARELESSNESS))]
        kind = RANDOM if below(word_at(moves_word, -1), 3) < careless else mind.kind
        act = act_of_mind(Mind(kind, mind.weights, mind.keys), sight_of(s), t, moves_word)
        after, trail = played(s, t, act, luck_of(s, streams), at_once)
        if after.phase >= OVER:
            break
        s, t = after, trail
    return s, t, streams


@inlined
def decided(e: Episode, count: int, turn: int, legal: int, word: int, exploring: float) -> int:
    """Draw a choice by `e.odds`, or now and then any, and note it as decision `count`."""
    chosen, expected, left, choices = 0, 0.0, fraction(word), legal
    while choices:
        choice = first_of(choices)
        chosen = choice if left >= 0 else chosen
        left -= e.odds[choice]
        expected += e.odds[choice] * e.values[choice]
        choices &= choices - 1
    if fraction(word_at(word, 1)) < exploring:
        chosen = bit_length(any_bit(word_at(word, 2), legal)) - 1
    taken = (1 - exploring) * e.odds[chosen] + exploring / popcount(legal)
    e.turns[count], e.choices[count], e.expected[count] = turn, chosen, expected
    e.hoped[count], e.trust[count] = e.values[chosen], min(1.0, e.odds[chosen] / taken)
    return chosen


@inlined
def settle(e: Episode, count: int, last: State, reach: float) -> None:
    """Fill in `e.worth` by Retrace. `reach` is its lambda: 1 trusts results, 0 estimates.

    One seat's estimates serve the other too, since the critic sees both hands.
    """
    starters_worth = float(net_points(last, 0))
    for n in range(count - 1, -1, -1):
        sign = -1 if e.turns[n] & 1 else 1
        e.worth[n] = sign * starters_worth
        starters_worth = sign * (e.expected[n] + reach * e.trust[n] * (e.worth[n] - e.hoped[n]))
