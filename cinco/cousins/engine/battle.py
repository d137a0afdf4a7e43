"""The battle: claim, challenge, repair and losses."""

from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.dice import REPAIRED, RESULT_OF, losses
from cinco.cousins.engine.state import NONE, SUPPLY, Box, State
from cinco.cousins.engine.tape import Tape, note


@called
def new_exchange(s: State, box: Box, tape: Tape) -> None:
    s.claim = s.attack = s.attack_roll = s.defence_roll = NONE
    leaders, others = board.troops(s, s.leader), board.troops(s, 1 - s.leader)
    if not (leaders and others):
        s.victor = s.mover = 1 - s.leader if others else s.leader
        s.attacker = NONE
        s.phase = st.WITHDRAWING if s.cubes[s.victor, st.FIELD] else st.ROUND_END
        note(tape, tp.WON, s.victor, s.field, 0, 0)
        return
    if s.attacker != NONE:
        s.attacker = 1 - s.attacker
    else:
        s.attacker = 1 - s.leader if board.lead(s, s.leader, box.region[s.field]) < 0 else s.leader
    s.attack_roll, s.mover, s.phase = tp.roll(tape), s.attacker, st.CLAIMING
    note(tape, tp.SECRET_ROLL, s.attacker, s.attack_roll, 0, 0)


@called
def fight(s: State, box: Box, tape: Tape, kind: int, result: int) -> None:
    """One decision of an exchange."""
    if kind == st.CLAIM:
        s.claim, s.mover, s.phase = result, 1 - s.attacker, st.DOUBTING
    elif kind == st.ACCEPT:
        s.attack, s.phase = s.claim, st.DEFENCE
    elif kind == st.CHALLENGE:
        _expose(s, box, tape)
    elif s.phase == st.DEFENDING:
        if kind == st.REPAIR:
            s.defence_roll = _repair(s, tape, s.defence_roll, result)
        s.phase = st.CLASH
    elif kind == st.REPAIR:
        s.attack_roll = _repair(s, tape, s.attack_roll, result)
        s.attack, s.phase = s.claim, st.DEFENCE
    else:
        _penalise(s, tape, s.attacker)


@inlined
def _expose(s: State, box: Box, tape: Tape) -> None:
    honest = RESULT_OF[s.attack_roll] == s.claim
    note(tape, tp.EXPOSED, s.attacker, s.attack_roll, 1 if honest else 0, 0)
    if not honest and _may_repair(s, box, s.attacker):
        s.mover, s.phase = s.attacker, st.CAUGHT
    else:
        _penalise(s, tape, 1 - s.attacker if honest else s.attacker)


@inlined
def _may_repair(s: State, box: Box, side: int) -> bool:
    """Whoever holds a card is asked even if it is too weak: not asking would give it away."""
    return s.held[side] > 0 and board.allowed(s, box, st.REPAIR)


@called
def _penalise(s: State, tape: Tape, side: int) -> None:
    board.lose(s, tape, side, SUPPLY, 1)
    s.attack = RESULT_OF[s.attack_roll]
    s.phase = st.DEFENCE if board.troops(s, side) else st.NEW_EXCHANGE


@called
def _repair(s: State, tape: Tape, roll: int, result: int) -> int:
    discard(s, tape)
    note(tape, tp.SHIFTED, s.mover, REPAIRED[roll, result], 0, 0)
    return int(REPAIRED[roll, result])


@called
def discard(s: State, tape: Tape) -> None:
    """The mover gives up their last card."""
    card = board.last_card(s, s.mover)
    board.release(s, s.mover, card)
    note(tape, tp.SPENT, s.mover, card, 0, 0)


@called
def defend(s: State, box: Box, tape: Tape) -> None:
    s.defence_roll, s.mover = tp.roll(tape), 1 - s.attacker
    note(tape, tp.OPEN_ROLL, s.mover, s.defence_roll, 0, 0)
    s.phase = st.DEFENDING if _may_repair(s, box, s.mover) else st.CLASH


@called
def clash(s: State, tape: Tape) -> None:
    defence = RESULT_OF[s.defence_roll]
    note(tape, tp.COMPARED, s.attacker, s.attack, defence, 0)
    loser = s.attacker if s.attack < defence else 1 - s.attacker
    board.lose(s, tape, loser, SUPPLY, losses(s.attack, defence))
    s.phase = st.NEW_EXCHANGE
