"""A game from set-up to victory. `step` trusts that its action came from `list_options`."""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import battle, board, plays
from cinco.cousins.engine import state as st
from cinco.cousins.engine.merging import merged
from cinco.cousins.engine.state import LANCASTER, NONE, YORK, Box, State
from cinco.cousins.engine.tape import Tape

BEGIN = -1  # in place of an action: set the game up and deal


@called
def step(s: State, box: Box, tape: Tape, act: int) -> None:
    """Play an action, and all that follows until somebody must decide again."""
    tape.draws = tape.noted = 0
    if act == BEGIN:
        _set_up(s)
    else:
        _apply(s, box, tape, act)
    while s.phase > st.OVER:
        _proceed(s, box, tape)


@inlined
def _set_up(s: State) -> None:
    for side in range(2):
        for zone in range(st.ZONES):
            s.cubes[side, zone] = st.STARTING_CUBES[zone]
        s.french[side] = s.hands[side] = s.held[side] = s.known[side] = s.won[side] = 0
    s.sealed = s.field = s.card = s.attacker = s.ending = NONE
    s.claim = s.attack = s.attack_roll = s.defence_roll = NONE
    s.round_number = s.actor = s.part = s.step = s.tries = s.placed = 0
    s.change, s.changes_left, s.phase = st.NO_CHANGE, (1 << st.CHANGES) - 1, st.NEW_ROUND


@merged
def _apply(s: State, box: Box, tape: Tape, act: int) -> None:
    kind, card, _, target, _, result = st.unpacked(act)
    if s.phase <= st.COMMITTING:
        plays.seal(s, box, tape, card)
    elif s.phase == st.ACTING:
        plays.play_card(s, box, tape, act)
    elif st.CLAIMING <= s.phase <= st.DEFENDING:
        battle.fight(s, box, tape, kind, result)
    elif kind == st.DECLINE:
        s.phase = st.PLAYED if s.phase == st.PLACING else st.NEXT_TURN
    elif kind == st.PLACE:
        plays.try_placing(s, box, tape, target)
    elif kind == st.EFFECT:
        plays.resolve(s, box, tape, act)
    elif kind == st.WITHDRAW:
        board.shift(s, tape, s.victor, st.FIELD, target, s.cubes[s.victor, st.FIELD])
        s.phase = st.ROUND_END
    else:
        if kind == st.DISCARD:
            battle.discard(s, tape)
        s.phase = st.CLEAN_UP


@merged
def _proceed(s: State, box: Box, tape: Tape) -> None:
    if s.phase == st.NEW_ROUND:
        plays.new_round(s, box, tape)
    elif s.phase <= st.NEXT_TURN:
        plays.carry_on(s, box)
    elif s.phase == st.NEW_EXCHANGE:
        battle.new_exchange(s, box, tape)
    elif s.phase == st.DEFENCE:
        battle.defend(s, box, tape)
    elif s.phase == st.CLASH:
        battle.clash(s, tape)
    elif s.phase == st.ROUND_END:
        _end_round(s, tape)
    elif s.mover == s.leader and s.held[1 - s.leader]:
        s.mover, s.phase = 1 - s.leader, st.KEEPING
    else:
        s.phase = st.NEW_ROUND


@inlined
def _end_round(s: State, tape: Tape) -> None:
    board.lose(s, tape, s.victor, st.SUPPLY, s.french[s.victor])
    s.won[s.victor] |= 1 << s.field
    s.field = NONE
    regions = board.regions_held(s, YORK) - board.regions_held(s, LANCASTER)
    if abs(regions) == st.REGIONS:
        _finish(s, regions, st.ALL_REGIONS)
    elif s.round_number < st.ROUNDS:
        s.mover, s.phase = s.leader, st.KEEPING if s.held[s.leader] else st.CLEAN_UP
    elif regions:
        _finish(s, regions, st.MORE_REGIONS)
    else:
        _finish(s, popcount(s.won[YORK]) - popcount(s.won[LANCASTER]), st.MORE_BATTLES)


@inlined
def _finish(s: State, yorks_lead: int, ending: int) -> None:
    s.victor = YORK if yorks_lead > 0 else LANCASTER
    s.ending, s.mover, s.phase = ending, NONE, st.OVER
