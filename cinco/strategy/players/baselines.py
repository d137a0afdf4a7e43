"""The players that were written, not trained: `random`, `greedy` and `novice`."""

from cinco.core.bits import bit_length, highest_bit, lowest_bit, lowest_index, popcount, select
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import RandomBits, any_bit, below, left_over, random_bits_at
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
from cinco.strategy.features.hands import cards_of_rank

_SLOTS = 3
_ONLY_CALL = 1 << CALL  # masks of kinds of action
_ONLY_CHOOSE = 1 << CHOOSE
_ONE_USE_IN = 4  # of `random`'s turns with an extra to play
_ONE_SUSPICION_IN = 4  # of `greedy`'s turns after a short hand has replaced or discarded
_ONE_STEAL_IN = 3  # of the turns on which `greedy` or `novice` needs a second card


@inlined
def baseline_act(
    seen: Sight, observation: ModeObservation | None, bits: RandomBits, random: bool, wary: bool
) -> Act:
    """Return the action of `random` if so told, or else of `greedy` if `wary`, or of `novice`.

    The last two never play an extra. Handed a deal in the middle of one, they choose at random.
    """
    if random or (observation is not None and observation.legal == _ONLY_CHOOSE):
        return random_act(seen, observation, bits)
    return greedy_act(seen, bits, wary)


@inlined
def random_act(seen: Sight, observation: ModeObservation | None, bits: RandomBits) -> Act:
    """Return a call if that is legal, and else any legal kind, card and slot, each as likely.

    On one in four of the turns on which it could play an extra, it plays one instead.
    """
    if observation is not None:
        more_bits = random_bits_at(bits, 1)
        if observation.legal == _ONLY_CHOOSE:
            given = any_bit(bits, seen.hand)
            taken = any_bit(more_bits, observation.doing.offer)
            return Act(CHOOSE, given, taken)
        if observation.usable and not _may(seen, CALL) and below(more_bits, _ONE_USE_IN) == 0:
            extra = lowest_index(any_bit(bits, observation.usable))
            return Act(USE, 0, extra)
    kinds = select(seen.legal & _ONLY_CALL, _ONLY_CALL, seen.legal)
    kind = bit_length(any_bit(bits, kinds)) - 1
    # What each draw leaves of the random bits serves the next.
    bits = left_over(bits, popcount(kinds))
    slot = below(bits, _SLOTS)
    card = any_bit(left_over(bits, _SLOTS), seen.hand)
    gives_a_card = (kind == REPLACE) | (kind == DISCARD)
    return Act(kind, select(gives_a_card, card, 0), select(kind == REPLACE, slot, 0))


@called
def greedy_act(seen: Sight, bits: RandomBits, wary: bool) -> Act:
    """Return an action that calls or makes 5 if there is one, and else sheds the highest card.

    A wary player also steals from a short hand. One who is not has a beginner's faults: minds
    only their own cards, and steals only to get a card or to win at once by a forfeit.
    """
    if _may(seen, CALL):
        return Act(CALL, 0, 0)
    if _may(seen, REFILL):
        return Act(REFILL, 0, 0)
    on_last_strike = strikes(seen.house, seen.their_empties) == LAST_STRIKE
    if _may(seen, STEAL) and seen.rival_cards == 1 and on_last_strike:
        return Act(STEAL, 0, 0)

    # Make 5 in one move.
    face_up = rank_of(seen.face_up)
    spare = seen.hand & cards_of_rank(seen.total - GOAL)
    if spare and _may(seen, DISCARD):
        return Act(DISCARD, lowest_bit(spare), 0)
    spare = seen.hand & cards_of_rank(seen.total + face_up - GOAL)
    if spare and _may(seen, REPLACE):
        return Act(REPLACE, lowest_bit(spare), FACE_UP)

    if wary and _may(seen, STEAL) and seen.rival_cards <= 2 and _suspects_five(seen, bits):
        return Act(STEAL, 0, 0)

    # Shed the highest card. A wary player who would fall short of 5 keeps a card to swap.
    size = popcount(seen.hand)
    highest = highest_bit(seen.hand)
    fewest = 2 if wary and seen.total - rank_of(highest) < GOAL else 1
    if seen.total > GOAL and size > fewest and _may(seen, DISCARD):
        return Act(DISCARD, highest, 0)
    if _may(seen, REPLACE):
        face_up_helps = face_up <= GOAL and face_up < rank_of(highest) and seen.total > GOAL
        return Act(REPLACE, highest, FACE_UP if face_up_helps else LEFT)
    if seen.total > GOAL and size > 1 and _may(seen, DISCARD):
        return Act(DISCARD, highest, 0)

    if size == 1:
        steals = _may(seen, STEAL) and below(bits, _ONE_STEAL_IN) == 0
        return Act(STEAL if steals else DRAW, 0, 0)
    return Act(PASS, 0, 0)


@inlined
def _may(seen: Sight, kind: int) -> bool:
    """Return whether a kind of action is legal."""
    return ((seen.legal >> kind) & 1) == 1


@inlined
def _suspects_five(seen: Sight, bits: RandomBits) -> bool:
    """Guess, only some of the time, that a rival who has just replaced or discarded holds 5."""
    has_shed = seen.their_last == REPLACE or seen.their_last == DISCARD
    return has_shed and below(bits, _ONE_SUSPICION_IN) == 0
