"""The players that were written, not trained: `random`, `greedy` and `novice`."""

from cinco.core.bits import bit_length, highest_bit, lowest_bit, lowest_index, popcount, select
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import any_bit, below, left_over, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import LAST_STRIKE, strikes
from cinco.engine.modes.sight import ModeObservation
from cinco.engine.modes.state import CHOOSE, USE
from cinco.engine.sight import Sight
from cinco.engine.state import (
    CALL,
    DISCARD,
    DRAW,
    FACE_UP,
    LEFT,
    PASS,
    REFILL,
    REPLACE,
    STEAL,
    Act,
    rank_of,
)

_ONE_USE_IN = 4  # of `random`'s turns with an extra to play


@inlined
def baseline_act(
    seen: Sight, observation: ModeObservation | None, bits: int, random: bool, wary: bool
) -> Act:
    """`greedy` never plays an extra; it chooses cards at random only if handed a deal half way."""
    if random or (observation is not None and observation.legal == 1 << CHOOSE):
        return random_act(seen, observation, bits)
    return greedy_act(seen, bits, wary)


@inlined
def random_act(seen: Sight, observation: ModeObservation | None, bits: int) -> Act:
    """Calls when it may; else any legal kind, any card and any slot, each as likely."""
    if observation is not None:
        other = random_bits_at(bits, 1)
        if observation.legal == 1 << CHOOSE:
            return Act(CHOOSE, any_bit(bits, seen.hand), any_bit(other, observation.doing.offer))
        if observation.usable and not _may(seen, CALL) and below(other, _ONE_USE_IN) == 0:
            return Act(USE, 0, lowest_index(any_bit(bits, observation.usable)))
    kinds = select(seen.legal & 1 << CALL, 1 << CALL, seen.legal)
    kind = bit_length(any_bit(bits, kinds)) - 1
    bits = left_over(bits, popcount(kinds))
    card = any_bit(left_over(bits, 3), seen.hand)
    gives = (kind == REPLACE) | (kind == DISCARD)
    return Act(kind, select(gives, card, 0), select(kind == REPLACE, below(bits, 3), 0))


@called
def greedy_act(seen: Sight, bits: int, wary: bool) -> Act:
    """Makes 5 if it can, and else sheds its highest card.

    A wary player also steals from a short hand. One who is not has a beginner's faults: minds
    only their own cards, and steals only to get a card.
    """
    if seen.legal & (1 << CALL | 1 << REFILL):
        return Act(CALL if _may(seen, CALL) else REFILL, 0, 0)
    size, highest, face_up = popcount(seen.hand), highest_bit(seen.hand), rank_of(seen.face_up)
    on_the_brink = strikes(seen.house, seen.their_empties) == LAST_STRIKE
    if _may(seen, STEAL) and seen.rival_cards == 1 and on_the_brink:
        return Act(STEAL, 0, 0)
    for kind, excess in ((DISCARD, seen.total - GOAL), (REPLACE, seen.total + face_up - GOAL)):
        spare = seen.hand & 0xF << 4 * (excess - 1) if 1 <= excess <= 12 else 0
        if spare and _may(seen, kind):
            return Act(kind, lowest_bit(spare), FACE_UP * (kind == REPLACE))
    if wary and _may(seen, STEAL) and seen.rival_cards <= 2 and _looks_ready(seen, bits):
        return Act(STEAL, 0, 0)
    fewest = 2 if wary and seen.total - rank_of(highest) < GOAL else 1  # keep a card to swap
    if seen.total > GOAL and size > fewest and _may(seen, DISCARD):
        return Act(DISCARD, highest, 0)
    if _may(seen, REPLACE):
        fits = face_up <= GOAL and face_up < rank_of(highest) and seen.total > GOAL
        return Act(REPLACE, highest, FACE_UP if fits else LEFT)
    if seen.total > GOAL and size > 1 and _may(seen, DISCARD):
        return Act(DISCARD, highest, 0)
    if size == 1:
        return Act(STEAL if _may(seen, STEAL) and below(bits, 3) == 0 else DRAW, 0, 0)
    return Act(PASS, 0, 0)


@inlined
def _may(seen: Sight, kind: int) -> bool:
    return seen.legal >> kind & 1 == 1


@inlined
def _looks_ready(seen: Sight, bits: int) -> bool:
    """A rival who has just replaced or discarded may hold 5; the guess is mixed."""
    return (seen.their_last == REPLACE or seen.their_last == DISCARD) and below(bits, 4) == 0
