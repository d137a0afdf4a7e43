"""A step whose chance is asked for card by card, as a game tree wants it.

The engine takes all of a step's chance at once, in `given`: a field for each *purpose* (the card
taken, a second card taken, the new face-up card) that may name a card. A game tree needs a chance
node for each instead. So the caller asks `next_chance` what is still open, adds a card with
`give_card`, and when nothing is open calls `apply_action`.

The cards that a purpose may have are found by offering the engine each card in turn, so that no
rule is written again here.
"""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, called, inlined
from cinco.engine.chance import NEW_FACE_UP, TAKEN, TAKEN_TOO, ChanceOutcome
from cinco.engine.rules import step
from cinco.engine.sight import PackedEvent, as_rival_sees, card_field, event_of, sight_of
from cinco.engine.single import Numbers, pack_state, unpack_state
from cinco.engine.state import Act, CardMask, State
from cinco.envs.encoding import act_for
from cinco.game.cards import DECK
from cinco.game.view import FIELD_BITS

_CARDS = len(DECK)


@brief_kernel
def next_chance(state: Numbers, number: int, given: int, at_once: bool) -> tuple[int, CardMask]:
    """Return the next purpose that chance must decide for an action, and its possible cards.

    `number` is the action's. The mask is 0 when nothing is left that could go more than one way.
    """
    before = unpack_state(state)
    act = act_for(number, before.mine)
    for purpose in (TAKEN, TAKEN_TOO, NEW_FACE_UP):
        if not card_field(given, purpose):
            possible = _possible_cards(before, act, given, purpose, at_once)
            if popcount(possible) > 1:
                return purpose, possible
    return 0, 0


@inlined
def give_card(given: int, purpose: int, card_index: int) -> int:
    """Return `given` with a card, by its index from 0 to 47, named for a purpose that had none."""
    return given | ((card_index + 1) << (FIELD_BITS * purpose))


@brief_kernel
def apply_action(
    state: Numbers, number: int, seat: int, given: int, at_once: bool
) -> tuple[Numbers, Numbers, PackedEvent, PackedEvent]:
    """Play a seat's action, by its number, with the cards that `given` names for its chance.

    It returns the next packed state, what that state's mover sees, and the event as the seat and
    as its rival saw it.
    """
    before = unpack_state(state)
    act = act_for(number, before.mine)
    after, got = _step(before, act, given, at_once)
    event = event_of(seat, act, got, before.face_up)
    return pack_state(after), sight_of(after)[:], event, as_rival_sees(event)


@called
def _step(state: State, act: Act, given: int, at_once: bool) -> tuple[State, CardMask]:
    """Run the engine's step with no random bits, and return the next state and the cards got."""
    return step(state, act, ChanceOutcome(0, given), at_once)


@called
def _possible_cards(state: State, act: Act, given: int, purpose: int, at_once: bool) -> CardMask:
    """Return the cards that the engine really brings up for a purpose when it is offered them."""
    already_taken = card_field(given, TAKEN)
    possible = 0
    for index in range(_CARDS):
        after, got = _step(state, act, give_card(given, purpose, index), at_once)
        came_up = after.face_up if purpose == NEW_FACE_UP else got & ~already_taken
        possible |= came_up & (1 << index)
    return possible
