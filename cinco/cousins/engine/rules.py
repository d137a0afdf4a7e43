"""A game from set-up to victory, as a machine that goes from phase to phase."""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import battle, board, plays
from cinco.cousins.engine import state as st
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.state import LANCASTER, NONE, YORK, Box, PackedAction, State
from cinco.cousins.engine.tape import Tape

BEGIN = -1  # in place of an action: set the game up and deal


@called
def step(state: State, box: Box, tape: Tape, action: PackedAction) -> None:
    """Play an action in place, and all that follows until somebody must decide again.

    The action is not checked: it must be BEGIN or come from `list_options`. Afterwards the tape
    holds the draws and the notes of this step alone.
    """
    tape.draws = 0
    tape.noted = 0
    if action == BEGIN:
        _set_up(state)
    else:
        _apply(state, box, tape, action)
    while state.phase > st.OVER:  # the phases that need no decision
        _proceed(state, box, tape)


@inlined
def _set_up(state: State) -> None:
    """Put the starting cubes out, and clear whatever an earlier game left in the record."""
    for side in range(2):
        for zone in range(st.ZONES):
            state.cubes[side, zone] = st.STARTING_CUBES[zone]
        state.french[side] = state.won[side] = 0
        state.hands[side] = state.held[side] = state.known[side] = 0
    state.sealed = state.field = state.card = state.attacker = state.ending = NONE
    state.claim = state.attack = state.attack_roll = state.defence_roll = NONE
    state.actor = state.part = state.step = state.tries = state.placed = 0
    state.round_number = 0
    state.change = st.NO_CHANGE
    state.changes_left = st.ALL_CHANGES
    state.phase = st.NEW_ROUND


@merged
def _apply(state: State, box: Box, tape: Tape, action: PackedAction) -> None:
    """Carry out the mover's decision, and nothing that follows from it."""
    kind, card, _, target, _, result = st.unpack_action(action)
    if state.phase <= st.COMMITTING:
        plays.choose_in_secret(state, box, tape, card)
    elif state.phase == st.ACTING:
        plays.play_card(state, box, tape, action)
    elif st.CLAIMING <= state.phase <= st.DEFENDING:
        battle.fight(state, box, tape, kind, result)
    elif kind == st.DECLINE:  # a further try at placing, or a secondary event
        state.phase = st.PLAYED if state.phase == st.PLACING else st.NEXT_TURN
    elif kind == st.PLACE:
        plays.try_placing(state, box, tape, target)
    elif kind == st.EFFECT:
        plays.resolve_effect(state, box, tape, action)
    elif kind == st.WITHDRAW:
        survivors = state.cubes[state.victor, st.FIELD]
        board.shift(state, tape, state.victor, st.FIELD, target, survivors)
        state.phase = st.ROUND_END
    else:  # the last card is kept or discarded
        if kind == st.DISCARD:
            battle.discard(state, tape)
        state.phase = st.CLEAN_UP


@merged
def _proceed(state: State, box: Box, tape: Tape) -> None:
    """Run one of the phases that need no decision."""
    if state.phase == st.NEW_ROUND:
        plays.begin_round(state, box, tape)
    elif state.phase <= st.NEXT_TURN:
        plays.continue_turn(state, box)
    elif state.phase == st.NEW_EXCHANGE:
        battle.begin_exchange(state, box, tape)
    elif state.phase == st.DEFENCE:
        battle.defend(state, box, tape)
    elif state.phase == st.CLASH:
        battle.clash(state, tape)
    elif state.phase == st.ROUND_END:
        _end_round(state, tape)
    # What is left is CLEAN_UP: after the leader, the other side may keep its last card too.
    elif state.mover == state.leader and state.held[1 - state.leader]:
        state.mover = 1 - state.leader
        state.phase = st.KEEPING
    else:
        state.phase = st.NEW_ROUND


@inlined
def _end_round(state: State, tape: Tape) -> None:
    """Send the French home, give the victor the battle card, and end the game if it is decided."""
    board.lose_troops(state, tape, state.victor, st.SUPPLY, state.french[state.victor])
    state.won[state.victor] |= 1 << state.field
    state.field = NONE
    region_lead = board.regions_held(state, YORK) - board.regions_held(state, LANCASTER)
    if abs(region_lead) == st.REGIONS:
        _finish(state, region_lead, st.ALL_REGIONS)
    elif state.round_number < st.ROUNDS:
        state.mover = state.leader
        state.phase = st.KEEPING if state.held[state.leader] else st.CLEAN_UP
    elif region_lead:
        _finish(state, region_lead, st.MORE_REGIONS)
    else:
        battle_lead = popcount(state.won[YORK]) - popcount(state.won[LANCASTER])
        _finish(state, battle_lead, st.MORE_BATTLES)


@inlined
def _finish(state: State, yorks_lead: int, ending: int) -> None:
    """End the game, which York wins if its lead is positive and Lancaster otherwise."""
    state.victor = YORK if yorks_lead > 0 else LANCASTER
    state.ending = ending
    state.mover = NONE
    state.phase = st.OVER
