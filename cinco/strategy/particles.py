"""What a particle filter over positions needs: storing, mending and resampling them."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit import called, inlined
from cinco.core.streams import any_bit, fraction, word_at
from cinco.engine.state import State, sum_of
from cinco.strategy.hands import CARDS_OF_GRADE, grade_of

# A row is a State, then the rival's cards that were once seen, and then whatever a mode adds.
Particles = NDArray[np.int64]
SEEN = len(State._fields)
WHIM = 0.003  # how often the rival is taken to play any choice at all
MENDED = 1e-9  # the weight left to a particle that the history rules out


@inlined
def state_in(worlds: Particles, n: int) -> State:
    w = worlds[n]
    return State(
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
        w[8], w[9], w[10], w[11], w[12], w[13], w[14],
    )  # fmt: skip


@inlined
def store(worlds: Particles, n: int, s: State, once_seen: int) -> None:
    for column in range(SEEN):
        worlds[n, column] = s[column]
    worlds[n, SEEN] = once_seen


@called
def holding(s: State, pile: int, card: int, seen: int, sure: int, word: int) -> tuple[State, float]:
    """The position with `card` in `pile`, and the chance that it was there.

    Cards of a grade that the viewer never saw in the rival's hand could be one another.
    """
    if card & pile & seen:
        return s, 1.0
    unplaced = s.stock | ~seen & (s.mine | s.theirs | s.left | s.right) & (pile | card)
    alike = CARDS_OF_GRADE[grade_of(card)] & unplaced
    if card & alike and alike & pile:
        stand_in = card if card & pile else any_bit(word_at(word, -1), alike & pile)
        return exchanged(s, card, stand_in), popcount(alike & pile) / popcount(alike)
    return exchanged(s, card, any_bit(word_at(word, -1), pile & ~sure)), MENDED


@called
def exchanged(s: State, a: int, b: int) -> State:
    """With two cards in each other's places."""
    mine, theirs = _swapped(s.mine, a, b), _swapped(s.theirs, a, b)
    return State(
        mine, theirs, sum_of(mine), sum_of(theirs), s.my_last, s.their_last,
        s.my_empties, s.their_empties,
        _swapped(s.left, a, b), _swapped(s.face_up, a, b), _swapped(s.right, a, b),
        _swapped(s.stock, a, b), s.deck_size, s.turn, s.phase,
    )  # fmt: skip


@inlined
def _swapped(cards: int, a: int, b: int) -> int:
    return cards ^ a ^ b if (cards & a != 0) != (cards & b != 0) else cards


@called
def resample(
    worlds: Particles, spare: Particles, weights: NDArray[np.float64], word: int, least: float
) -> None:
    """Even out the weights, unless their effective share of the particles is `least` or more."""
    count, total, squares = len(weights), 0.0, 0.0
    for n in range(count):
        total += weights[n]
    for n in range(count):
        weights[n] *= count / total
        squares += weights[n] ** 2
    if count >= least * squares:
        return
    source, reached = 0, weights[0]
    for n in range(count):
        while reached < n + fraction(word) and source + 1 < count:
            source += 1
            reached += weights[source]
        for column in range(worlds.shape[1]):
            spare[n, column] = worlds[source, column]
    for n in range(count):
        for column in range(worlds.shape[1]):
            worlds[n, column] = spare[n, column]
        weights[n] = 1
