"""Playing a battle by the solved plans, in a position whose two hands are filled in."""

from typing import Any

from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import below
from cinco.cousins.engine import state as st
from cinco.cousins.engine.board import spare_points, troops
from cinco.cousins.engine.dice import REPAIR_COST, RESULT_OF, THROW_OF, losses
from cinco.cousins.engine.state import NONE, Box, State, action
from cinco.cousins.strategy.plans import SCALE, Plans

Stand = tuple[int, int, int, int]


@inlined
def in_battle(s: State) -> bool:
    return bool(st.CLAIMING <= s.phase <= st.DEFENDING)


@called
def stand_of(s: State, box: Box) -> Stand:
    one, other = s.attacker, 1 - s.attacker
    return troops(s, one), troops(s, other), spare_points(s, box, one), spare_points(s, box, other)


@called
def tactic(s: State, box: Box, plans: Plans, word: int) -> int:
    stand = stand_of(s, box)
    if s.phase == st.CLAIMING:
        return action(st.CLAIM, NONE, 0, 0, 0, _claim(plans[stand], s.attack_roll, word))
    if s.phase == st.DOUBTING:
        return st.CHALLENGE if below(word, SCALE) < plans[stand].challenges[s.claim] else st.ACCEPT
    result = _mended_lie(s, plans, stand) if s.phase == st.CAUGHT else _mended(s, plans, stand)
    return st.DECLINE if result == NONE else action(st.REPAIR, NONE, 0, 0, 0, result)


@inlined
def _claim(plan: Any, roll: int, word: int) -> int:
    left = below(word, SCALE)
    for result in range(15):
        left -= int(plan.claims[THROW_OF[roll], result])
        if left < 0:
            return result
    return 15


@inlined
def _mended_lie(s: State, plans: Plans, stand: Stand) -> int:
    attackers, defenders, points, spare = stand
    repaired = plans[attackers, defenders, 0, spare].settled[s.claim]
    left = plans[attackers - 1, defenders, points, spare].settled[RESULT_OF[s.attack_roll]]
    return s.claim if REPAIR_COST[s.attack_roll, s.claim] <= points and repaired > left else NONE


@inlined
def _mended(s: State, plans: Plans, stand: Stand) -> int:
    rolled, best = RESULT_OF[s.defence_roll], 15
    while REPAIR_COST[s.defence_roll, best] > stand[3]:
        best -= 1
    kept = _after_clash(plans, stand, s.attack, rolled, stand[3])
    return best if best != rolled and _after_clash(plans, stand, s.attack, best, 0) < kept else NONE


@called
def _after_clash(plans: Plans, stand: Stand, attack: int, defence: int, spare: int) -> float:
    """The attacker's chance."""
    attackers, defenders, points, _ = stand
    if attack < defence:
        attackers = max(attackers - losses(attack, defence), 0)
    else:
        defenders = max(defenders - losses(attack, defence), 0)
    return float(1 - plans[defenders, attackers, spare, points].value)


@called
def likely_roll(s: State, box: Box, plans: Plans, word: int) -> int:
    """The dice behind a claim, as likely as the plans make them. One never made is believed."""
    plan = plans[stand_of(s, box)]
    total = 0
    for roll in range(216):
        total += _likelihood(plan, roll, s.claim)
    left = below(word, total)
    for roll in range(215):
        left -= _likelihood(plan, roll, s.claim)
        if left < 0:
            return roll
    return 215


@inlined
def _likelihood(plan: Any, roll: int, claim: int) -> int:
    return int(plan.claims[THROW_OF[roll], claim]) + int(RESULT_OF[roll] == claim)
