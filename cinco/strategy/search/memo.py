"""A small cache of a network's outputs, for kernels that ask about thousands of particles.

Most particles of a belief differ only in suits or in cards above 5, which no network tells apart.
They share a line of the memo, so the network runs once for each shape of hand.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import inlined
from cinco.core.streams import below, random_bits_at
from cinco.engine.state import CardMask, State, sum_of
from cinco.strategy.features.choices import ALL_CHOICES
from cinco.strategy.features.hands import shape_of
from cinco.strategy.features.memory import Memory
from cinco.strategy.players.network import Floats

LOW_DECK = 12  # with this many cards or fewer in the deck, one big card is told from another
_LINES = 512
_EMPTY = 0  # the key of a line that holds nothing


class Memo(NamedTuple):
    """A hash table of outputs by choice, in which a new line overwrites any that is in its way."""

    keys: NDArray[np.int64]
    lines: Floats


def new_memo() -> Memo:
    """Return a memo with nothing in it."""
    return Memo(np.full(_LINES, _EMPTY, np.int64), np.empty((_LINES, ALL_CHOICES), np.float32))


@inlined
def clear_memo(memo: Memo) -> None:
    """Forget every line, as is needed once the position that they were about has changed."""
    for place in range(len(memo.keys)):
        memo.keys[place] = _EMPTY


@inlined
def digest_of(memory: Memory) -> int:
    """Return a number for the moves that a player remembers, with the cards that only they saw."""
    newer_moves, older_moves = memory.my_log
    return random_bits_at(random_bits_at(memory.their_recent, newer_moves), older_moves)


@inlined
def memo_line(memo: Memo, hand: CardMask, state: State, context: int) -> tuple[Floats, bool]:
    """Return the line for a hand, and whether it is filled in. If not, the caller must fill it.

    `context` is a number that stands for anything else that tells two particles apart.
    """
    total = sum_of(hand) if state.deck_size <= LOW_DECK else 0
    digest = random_bits_at(random_bits_at(context, shape_of(hand)), total)
    key = digest | 1  # so that it is never _EMPTY
    place = below(key, len(memo.keys))
    filled = memo.keys[place] == key
    memo.keys[place] = key
    return memo.lines[place], filled
