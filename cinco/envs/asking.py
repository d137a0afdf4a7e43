"""A step with its chance asked for card by card, as a game tree wants it.

The piles are found by offering the engine each card in turn, so no rule is written again here.
"""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, called
from cinco.engine.chance import NEW_FACE_UP, TAKEN, TAKEN_TOO, ChanceOutcome
from cinco.engine.rules import step
from cinco.engine.sight import as_rival_sees, card_field, event_of, sight_of
from cinco.engine.single import Numbers, packed, unpacked
from cinco.engine.state import Act, State
from cinco.envs.encoding import act_for


@brief_kernel
def question(state: Numbers, number: int, given: int, at_once: bool) -> tuple[int, int]:
    """What chance must decide next for this action, and among which cards: none if it is done."""
    s = unpacked(state)
    act = act_for(number, s.mine)
    for purpose in (TAKEN, TAKEN_TOO, NEW_FACE_UP):
        if not card_field(given, purpose):
            pile = _pile(s, act, given, purpose, at_once)
            if popcount(pile) > 1:
                return purpose, pile
    return 0, 0


@brief_kernel
def answered(
    state: Numbers, number: int, seat: int, given: int, at_once: bool
) -> tuple[Numbers, Numbers, int, int]:
    """The next position, what its mover sees, and the event as its player and the rival saw it."""
    before = unpacked(state)
    act = act_for(number, before.mine)
    s, got = _stepped(before, act, given, at_once)
    event = event_of(seat, act, got, before.face_up)
    return packed(s), sight_of(s)[:], event, as_rival_sees(event)


@called
def _stepped(s: State, act: Act, given: int, at_once: bool) -> tuple[State, int]:
    return step(s, act, ChanceOutcome(0, given), at_once)


@called
def _pile(s: State, act: Act, given: int, purpose: int, at_once: bool) -> int:
    pile = 0
    for index in range(48):
        after, got = _stepped(s, act, given | index + 1 << 6 * purpose, at_once)
        came_up = after.face_up if purpose == NEW_FACE_UP else got & ~card_field(given, TAKEN)
        pile |= came_up & 1 << index
    return pile
