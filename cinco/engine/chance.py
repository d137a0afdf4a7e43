"""The one source of chance in a deal.

The deck has no order: a card is picked at random from a pile at the moment that it is needed.
A replay names the cards that chance must come up with, and so runs through the same rules.
"""

from typing import NamedTuple

from cinco.core.jit.compiling import inlined
from cinco.core.streams import RandomBits, any_bit, random_bits_at
from cinco.engine.state import CardMask

# The purposes for which a step may need a card: the first, second and third that a player takes
# or looks at, and the three of a new centre.
TAKEN, NEW_FACE_UP, TAKEN_TOO, NEW_LEFT, NEW_RIGHT, TAKEN_THIRD = range(6)

# A deal's streams, for `stream_key`. Seat 1's player has the lane after seat 0's.
CHANCE_LANE = 0
PLAYER_LANE = 1

_GIVEN_BITS = 6
_GIVEN_MASK = (1 << _GIVEN_BITS) - 1


class ChanceOutcome(NamedTuple):
    """All that decides which cards come up in one step."""

    bits: RandomBits
    given: int  # six bits for each purpose: a card's index plus 1, or 0 to leave it to `bits`


@inlined
def moment(turn: int, phase: int) -> int:
    """Return the position at which a step of this turn and phase reads its random streams.

    A turn has two positions, one for its action and one for an offered call. The opening reads
    the streams at negative positions.
    """
    return 2 * turn + phase


@inlined
def pick(outcome: ChanceOutcome, purpose: int, pile: CardMask) -> CardMask:
    """Pick one card of `pile` for a purpose such as TAKEN, or return 0 if the pile is empty.

    If the outcome names a card for that purpose, and it is in the pile, that card is picked.
    Otherwise each card is as likely.
    """
    given_code = (outcome.given >> (_GIVEN_BITS * purpose)) & _GIVEN_MASK
    given_card = (1 << given_code) >> 1
    if given_card & pile:
        return given_card
    if purpose == TAKEN:
        return any_bit(outcome.bits, pile)
    if purpose == NEW_FACE_UP:
        # Every round needs this card, so it saves a draw by using the low half of the same bits.
        return any_bit(outcome.bits << 32, pile)
    return any_bit(random_bits_at(outcome.bits, purpose), pile)
