"""The first four phases of a round: the deal, the swap, choosing the field, and playing cards."""

from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import shift
from cinco.cousins.engine.dice import SIDES
from cinco.cousins.engine.options import can_resolve, open_regions
from cinco.cousins.engine.state import (
    FIELD,
    LANCASTER,
    NONE,
    RESERVE,
    SUPPLY,
    YORK,
    Box,
    PackedAction,
    State,
)
from cinco.cousins.engine.tape import Tape, note


@called
def begin_round(state: State, box: Box, tape: Tape) -> None:
    """Start the next round: draw its card of change, if any, and deal both hands up to six."""
    state.round_number += 1
    note(tape, tp.ROUND, 0, state.round_number, 0, 0)
    if box.variant:
        state.change = tp.pick(tape, state.changes_left)
        state.changes_left &= ~(1 << state.change)
        note(tape, tp.CHANGE, 0, state.change, 0, 0)

    deck = st.ALL_CARDS & ~(state.won[0] | state.won[1] | state.hands[0] | state.hands[1])
    for side in range(2):
        for _ in range(st.HAND - state.held[side]):
            card = tp.pick(tape, deck)
            deck &= ~(1 << card)
            state.hands[side] |= 1 << card
            note(tape, tp.DEALT, side, card, 0, 0)
        state.held[side] = st.HAND
        state.battleless[side] = 0

    state.spent = 0
    state.leader = NONE
    state.victor = NONE
    state.mover = YORK
    state.phase = st.SWAPPING if board.is_allowed(state, box, st.SWAP) else st.COMMITTING


@called
def choose_in_secret(state: State, box: Box, tape: Tape, card: int) -> None:
    """Take the card that the mover swaps or commits, and carry out both once both are in.

    The choices are simultaneous in the rules. Here York's stays sealed until Lancaster has chosen.
    """
    if state.mover == YORK:
        state.sealed = card
        state.mover = LANCASTER
        return
    cards = (state.sealed, card)
    state.sealed = NONE
    if state.phase == st.SWAPPING:
        _swap(state, tape, cards)
    else:
        _choose_field(state, box, tape, cards)


@inlined
def _swap(state: State, tape: Tape, cards: tuple[int, int]) -> None:
    """Pass each side's chosen card to the other, whose hand is then known to hold it."""
    for side in range(2):
        given = 1 << cards[side]
        taken = 1 << cards[1 - side]
        state.hands[side] = (state.hands[side] & ~given) | taken
        state.known[side] = (state.known[side] & ~given) | taken
        note(tape, tp.PASSED, side, cards[side], 0, 0)
    state.phase = st.COMMITTING
    state.mover = YORK


@inlined
def _choose_field(state: State, box: Box, tape: Tape, cards: tuple[int, int]) -> None:
    """Make the earlier of the committed battles the field, and bring its troops to it."""
    for side in range(2):
        board.spend_card(state, side, cards[side])
        # Only a side with no battle may commit an event.
        state.battleless[side] = 1 if cards[side] >= st.BATTLES else 0
        note(tape, tp.COMMITTED, side, cards[side], 0, 0)
    state.leader = YORK if cards[YORK] < cards[LANCASTER] else LANCASTER
    state.mover = state.leader
    state.field = cards[state.leader]
    state.phase = st.ACTING
    note(tape, tp.CHOSEN, state.leader, state.field, 0, 0)
    for side in range(2):
        troops = box.troops[state.field, side] + box.extra_troops[state.change]
        shift(state, tape, side, SUPPLY, FIELD, troops)


@called
def play_card(state: State, box: Box, tape: Tape, action: PackedAction) -> None:
    """Spend a card, and carry out its command or the first effect of its event."""
    kind, card, _, target, count, from_south = st.unpack_action(action)
    side = state.mover
    board.spend_card(state, side, card)
    state.actor = side
    state.card = card
    state.part = st.MAIN
    state.step = 0
    state.tries = board.points_of(state, box, card)
    state.placed = 0
    state.phase = st.PLAYED
    if kind == st.EVENT:
        resolve_effect(state, box, tape, action)
    elif kind == st.RECRUIT:
        shift(state, tape, side, SUPPLY, RESERVE, count)
    elif kind == st.DEPLOY:
        shift(state, tape, side, RESERVE, FIELD, count)
    elif kind == st.MOVE:
        source = st.NORTH if target == st.CENTRAL else st.CENTRAL
        shift(state, tape, side, source, target, count - from_south)
        shift(state, tape, side, st.SOUTH, target, from_south)
    elif kind == st.PLACE:
        try_placing(state, box, tape, target)
    else:
        _try_removing(state, box, tape, target)


@called
def try_placing(state: State, box: Box, tape: Tape, region: int) -> None:
    """Use one try: roll a die, and on a hit move a cube from the mover's reserve to the region."""
    face = tp.roll_die(tape)
    hit = face > SIDES - board.placing_faces(state, box, state.mover, region)
    note(tape, tp.DIE, state.mover, face, region, 1 if hit else 0)
    if hit:
        shift(state, tape, state.mover, RESERVE, region, 1)
        state.placed |= 1 << region
    state.tries -= 1
    state.phase = st.NEXT_TRY


@inlined
def _try_removing(state: State, box: Box, tape: Tape, region: int) -> None:
    """Roll a die for each try, until one removes a rival's cube from the region."""
    highest_hit = board.removing_face(state, box, state.mover, region)
    for _ in range(state.tries):
        face = tp.roll_die(tape)
        hit = face <= highest_hit
        note(tape, tp.DIE, state.mover, face, region, 1 if hit else 0)
        if hit:
            target = RESERVE if face == highest_hit else SUPPLY
            shift(state, tape, 1 - state.mover, region, target, 1)
            return


@called
def resolve_effect(state: State, box: Box, tape: Tape, action: PackedAction) -> None:
    """Carry out the pending effect of an event, with the zones and the count of `action`."""
    _, _, source, target, count, _ = st.unpack_action(action)
    whose = box.effects[state.card, state.part, state.step, st.WHOSE]
    if whose == st.FRENCH:
        state.french[state.mover] += count
        note(tape, tp.FRENCH_CUBE, state.mover, SUPPLY, FIELD, count)
    elif whose == st.RIVAL and source == FIELD:
        board.lose_troops(state, tape, 1 - state.mover, target, count)
    else:
        shift(state, tape, board.owner_of_cubes(state, whose), source, target, count)
    state.phase = st.NEXT_EFFECT


@called
def continue_turn(state: State, box: Box) -> None:
    """Run one of the phases between a card's first action and the next card.

    They lead to the card's further tries or effects, then to the rival's secondary event, and
    then to the next turn, or to the battle once both sides are down to one card.
    """
    if state.phase == st.NEXT_TRY:
        may_try = state.tries > 0 and open_regions(state, box, state.placed) != 0
        state.phase = st.PLACING if may_try else st.PLAYED
    elif state.phase == st.NEXT_EFFECT:
        state.step += 1
        if state.step == st.STEPS:
            state.phase = st.PLAYED if state.part == st.MAIN else st.NEXT_TURN
        elif can_resolve(state, box):  # otherwise the phase stays, and the effect is skipped
            state.phase = st.RESOLVING
    elif state.phase == st.PLAYED:
        state.mover = 1 - state.actor
        state.part = st.SECONDARY
        state.step = 0
        offered = board.offers_secondary(state, box, state.card, state.mover)
        state.phase = st.OFFERED if offered and can_resolve(state, box) else st.NEXT_TURN
    else:
        state.card = NONE
        state.phase = st.ACTING if state.held[state.mover] > 1 else st.NEW_EXCHANGE
