"""The one source of chance. A replay gives it the cards that it must come up with."""

from typing import NamedTuple

from cinco.core.jit.compiling import inlined
from cinco.core.streams import any_bit, random_bits_at

# What a step can ask of chance.
TAKEN, NEW_FACE_UP, TAKEN_TOO, NEW_LEFT, NEW_RIGHT, TAKEN_THIRD = range(6)

# A deal's streams, for `stream_key`. Seat 1's player has the lane after seat 0's.
CHANCE_LANE, PLAYER_LANE = 0, 1


class ChanceOutcome(NamedTuple):
    """The chance of one step."""

    bits: int
    given: int  # six bits for each thing asked: a card's index plus 1, or 0 to leave it to `word`


@inlined
def moment(turn: int, phase: int) -> int:
    """Where a step reads its streams. The opening reads them at negative positions."""
    return 2 * turn + phase


@inlined
def pick(outcome: ChanceOutcome, purpose: int, pile: int) -> int:
    """One card of `pile`, each as likely."""
    given = 1 << (outcome.given >> 6 * purpose & 63) >> 1 & pile
    if given:
        return given
    if purpose == TAKEN:
        return any_bit(outcome.bits, pile)
    if purpose == NEW_FACE_UP:  # every round needs it, so it shares the word: the low half
        return any_bit(outcome.bits << 32, pile)
    return any_bit(random_bits_at(outcome.bits, purpose), pile)
