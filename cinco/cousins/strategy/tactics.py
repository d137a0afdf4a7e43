"""Playing a battle by the solved plans, in a position whose two hands are filled in."""

from typing import Any

from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import RandomBits, below
from cinco.cousins.engine import state as st
from cinco.cousins.engine.board import spare_points, troops
from cinco.cousins.engine.dice import (
    REPAIR_COST,
    RESULT_COUNT,
    RESULT_OF,
    ROLL_COUNT,
    THROW_OF,
    losses,
)
from cinco.cousins.engine.state import NONE, Box, PackedAction, State, pack_action
from cinco.cousins.strategy.exchange import Stand
from cinco.cousins.strategy.plans import SCALE, Plans

_BEST_RESULT = RESULT_COUNT - 1
_LAST_ROLL = ROLL_COUNT - 1


@inlined
def in_battle(state: State) -> bool:
    """Return whether the decision is a claim, the answer to one, or a repair."""
    return bool(st.CLAIMING <= state.phase <= st.DEFENDING)


@called
def stand_of(state: State, box: Box) -> Stand:
    """Return the attacker's troops, the defender's, and the spare command points of each."""
    attacker = state.attacker
    defender = 1 - attacker
    return (
        troops(state, attacker),
        troops(state, defender),
        spare_points(state, box, attacker),
        spare_points(state, box, defender),
    )


@called
def battle_action(state: State, box: Box, plans: Plans, bits: RandomBits) -> PackedAction:
    """Draw the mover's claim, answer or repair, with the frequencies that the plans give."""
    stand = stand_of(state, box)
    if state.phase == st.CLAIMING:
        claim = _draw_claim(plans[stand], state.attack_roll, bits)
        return pack_action(st.CLAIM, NONE, 0, 0, 0, claim)
    if state.phase == st.DOUBTING:
        challenges = below(bits, SCALE) < plans[stand].challenges[state.claim]
        return st.CHALLENGE if challenges else st.ACCEPT
    if state.phase == st.CAUGHT:
        result = _repair_of_lie(state, plans, stand)
    else:
        result = _repair_of_defence(state, plans, stand)
    if result == NONE:
        return st.DECLINE
    return pack_action(st.REPAIR, NONE, 0, 0, 0, result)


@inlined
def _draw_claim(plan: Any, roll: int, bits: RandomBits) -> int:
    """Draw the result to claim with a roll, as often as the plan claims each."""
    remaining = below(bits, SCALE)
    for result in range(_BEST_RESULT):
        remaining -= int(plan.claims[THROW_OF[roll], result])
        if remaining < 0:
            return result
    return _BEST_RESULT


@inlined
def _repair_of_lie(state: State, plans: Plans, stand: Stand) -> int:
    """Return the claim if the caught attacker can make it true and gains by that, else NONE."""
    attackers, defenders, attacker_points, defender_points = stand
    rolled = RESULT_OF[state.attack_roll]
    if_repaired = plans[attackers, defenders, 0, defender_points].settled[state.claim]
    if_penalised = plans[attackers - 1, defenders, attacker_points, defender_points].settled[rolled]
    affordable = REPAIR_COST[state.attack_roll, state.claim] <= attacker_points
    return state.claim if affordable and if_repaired > if_penalised else NONE


@inlined
def _repair_of_defence(state: State, plans: Plans, stand: Stand) -> int:
    """Return the best result within the defender's reach if it is worth the card, else NONE."""
    _, _, _, defender_points = stand
    rolled = RESULT_OF[state.defence_roll]
    best = _BEST_RESULT
    while REPAIR_COST[state.defence_roll, best] > defender_points:
        best -= 1
    if best == rolled:
        return NONE
    if_kept = _chance_after_clash(plans, stand, state.attack, rolled, defender_points)
    if_repaired = _chance_after_clash(plans, stand, state.attack, best, 0)
    return best if if_repaired < if_kept else NONE


@called
def _chance_after_clash(
    plans: Plans, stand: Stand, attack: int, defence: int, defender_points: int
) -> float:
    """Return the attacker's chance in the battle after two results, with the points left."""
    attackers, defenders, attacker_points, _ = stand
    if attack < defence:
        attackers = max(attackers - losses(attack, defence), 0)
    else:
        defenders = max(defenders - losses(attack, defence), 0)
    # The defender attacks next.
    return float(1 - plans[defenders, attackers, defender_points, attacker_points].value)


@called
def likely_roll(state: State, box: Box, plans: Plans, bits: RandomBits) -> int:
    """Draw the roll behind the current claim, in proportion to how often the plans so claim it.

    A claim that the plans never make is believed.
    """
    plan = plans[stand_of(state, box)]
    total = 0
    for roll in range(ROLL_COUNT):
        total += _likelihood(plan, roll, state.claim)
    remaining = below(bits, total)
    for roll in range(_LAST_ROLL):
        remaining -= _likelihood(plan, roll, state.claim)
        if remaining < 0:
            return roll
    return _LAST_ROLL


@inlined
def _likelihood(plan: Any, roll: int, claim: int) -> int:
    """Return how often in SCALE the plan makes a claim with a roll, plus 1 if it is true."""
    benefit_of_doubt = 1 if RESULT_OF[roll] == claim else 0
    return int(plan.claims[THROW_OF[roll], claim]) + benefit_of_doubt
