"""The battle, which is a series of exchanges until a side has no troops left.

In an exchange the attacker rolls three dice in secret and claims a result. The defender accepts
the claim or challenges it, and whoever is proved wrong loses a troop. The defender then rolls in
the open, and the worse result loses troops. A side's last card can repair an exposed lie or a
defence roll. The sides take turns to attack.
"""

from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.dice import REPAIRED, RESULT_OF, losses
from cinco.cousins.engine.state import NONE, SUPPLY, Box, State
from cinco.cousins.engine.tape import Tape, note


@called
def begin_exchange(state: State, box: Box, tape: Tape) -> None:
    """Roll for the next attacker, or end the battle if either side has no troops left."""
    state.claim = NONE
    state.attack = NONE
    state.attack_roll = NONE
    state.defence_roll = NONE
    follower = 1 - state.leader
    if not board.troops(state, follower):  # the leader also wins an empty field
        _end_battle(state, tape, state.leader)
        return
    if not board.troops(state, state.leader):
        _end_battle(state, tape, follower)
        return

    if state.attacker != NONE:
        state.attacker = 1 - state.attacker
    elif board.lead(state, follower, box.region[state.field]) > 0:
        state.attacker = follower
    else:
        state.attacker = state.leader
    state.attack_roll = tp.roll_dice(tape)
    state.mover = state.attacker
    state.phase = st.CLAIMING
    note(tape, tp.SECRET_ROLL, state.attacker, state.attack_roll, 0, 0)


@inlined
def _end_battle(state: State, tape: Tape, victor: int) -> None:
    """Declare the victor, who must withdraw any cubes of their own that survive."""
    state.victor = victor
    state.mover = victor
    state.attacker = NONE
    state.phase = st.WITHDRAWING if state.cubes[victor, st.FIELD] else st.ROUND_END
    note(tape, tp.WON, victor, state.field, 0, 0)


@called
def fight(state: State, box: Box, tape: Tape, kind: int, result: int) -> None:
    """Carry out one decision of an exchange. `result` is the one claimed, or repaired to."""
    if kind == st.CLAIM:
        state.claim = result
        state.mover = 1 - state.attacker
        state.phase = st.DOUBTING
    elif kind == st.ACCEPT:
        state.attack = state.claim
        state.phase = st.DEFENCE
    elif kind == st.CHALLENGE:
        _expose(state, box, tape)
    elif state.phase == st.DEFENDING:
        if kind == st.REPAIR:
            state.defence_roll = _repair(state, tape, state.defence_roll, result)
        state.phase = st.CLASH
    elif kind == st.REPAIR:  # the attacker makes an exposed lie true
        state.attack_roll = _repair(state, tape, state.attack_roll, result)
        state.attack = state.claim
        state.phase = st.DEFENCE
    else:  # the attacker declines to
        _penalise(state, tape, state.attacker)


@inlined
def _expose(state: State, box: Box, tape: Tape) -> None:
    """Show the challenged dice, and penalise whoever was wrong unless a liar may still repair."""
    honest = RESULT_OF[state.attack_roll] == state.claim
    note(tape, tp.EXPOSED, state.attacker, state.attack_roll, 1 if honest else 0, 0)
    if honest:
        _penalise(state, tape, 1 - state.attacker)
    elif _may_repair(state, box, state.attacker):
        state.mover = state.attacker
        state.phase = st.CAUGHT
    else:
        _penalise(state, tape, state.attacker)


@inlined
def _may_repair(state: State, box: Box, side: int) -> bool:
    """Return whether `side` must be asked if it wants to repair its dice.

    Whoever holds a card is asked even if it is too weak, since not asking would give that away.
    """
    return state.held[side] > 0 and board.is_allowed(state, box, st.REPAIR)


@called
def _penalise(state: State, tape: Tape, side: int) -> None:
    """Take a troop from the side that lost a challenge, and go on with the true result."""
    board.lose_troops(state, tape, side, SUPPLY, 1)
    state.attack = RESULT_OF[state.attack_roll]
    state.phase = st.DEFENCE if board.troops(state, side) else st.NEW_EXCHANGE


@called
def _repair(state: State, tape: Tape, roll: int, result: int) -> int:
    """Spend the mover's last card, and return the nearest roll to `roll` that makes `result`."""
    discard(state, tape)
    new_roll = int(REPAIRED[roll, result])
    note(tape, tp.SHIFTED, state.mover, new_roll, 0, 0)
    return new_roll


@called
def discard(state: State, tape: Tape) -> None:
    """Discard the mover's last card, face up."""
    card = board.last_card(state, state.mover)
    board.spend_card(state, state.mover, card)
    note(tape, tp.SPENT, state.mover, card, 0, 0)


@called
def defend(state: State, box: Box, tape: Tape) -> None:
    """Roll the defender's dice in the open, and offer a repair if they hold a card."""
    state.defence_roll = tp.roll_dice(tape)
    state.mover = 1 - state.attacker
    note(tape, tp.OPEN_ROLL, state.mover, state.defence_roll, 0, 0)
    state.phase = st.DEFENDING if _may_repair(state, box, state.mover) else st.CLASH


@called
def clash(state: State, tape: Tape) -> None:
    """Compare the attack with the defence, and take troops from the side with the worse result."""
    defence = RESULT_OF[state.defence_roll]
    note(tape, tp.COMPARED, state.attacker, state.attack, defence, 0)
    loser = state.attacker if state.attack < defence else 1 - state.attacker
    board.lose_troops(state, tape, loser, SUPPLY, losses(state.attack, defence))
    state.phase = st.NEW_EXCHANGE
