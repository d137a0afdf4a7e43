"""A quick player: it takes whatever adds most to the worth of the board at once.

Worth is in rough units of a contested region. The search plays its play-outs this way too.
"""

import numpy as np

from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import fraction, random_bits_at
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.state import FIELD, RESERVE, SUPPLY, Box, State
from cinco.cousins.strategy.plans import Plans
from cinco.cousins.strategy.tactics import in_battle, tactic

EPSILON = 0.15  # the most that chance adds to a gain, so that near ties go either way
_POINT, _SECONDARY, _SECOND_EFFECT, _BATTLE = 0.1, 0.3, 0.4, 0.5
_SPAN = 20  # no lead or count of troops reaches it
_LEADS, _COUNTS = np.arange(-_SPAN, _SPAN), np.arange(_SPAN)
_REGION = 0.6 * np.tanh(_LEADS / 1.2) + 0.45 * _LEADS.clip(-4, 4) + 0.2 * _LEADS
_RESERVE = 0.15 * np.minimum(_COUNTS, 3) + 0.15 * _COUNTS


def _field_worth() -> np.ndarray:
    """By own troops and the rival's: the battle, and its survivors as influence."""
    mine, theirs = np.meshgrid(_COUNTS, _COUNTS, indexing="ij")
    chance = 1 / (1 + np.exp(-1.2 * (mine - theirs) / np.sqrt((mine + theirs) / 2 + 1)))
    survivors = np.where(mine > 0, np.maximum(mine - 0.6 * theirs, 0.35 * mine + 0.65), 0)
    prize = chance * (_BATTLE + 0.8 * survivors)
    return np.asarray(prize - prize.T)


_FIELD = _field_worth()


@called
def greedy_action(s: State, box: Box, plans: Plans, word: int, out: Actions) -> int:
    if in_battle(s):
        return tactic(s, box, plans, word)
    best, most = 0, -np.inf
    for index in range(list_options(s, box, out)):
        worth = gain(s, box, out[index]) + EPSILON * fraction(random_bits_at(word, index))
        if worth > most:
            best, most = out[index], worth
    return best


@called
def gain(s: State, box: Box, act: int) -> float:
    """What an action outside the battle is worth to the side to move."""
    kind, card, _, _, _, _ = st.unpacked(act)
    if kind == st.KEEP:
        return box.points[board.last_card(s, s.mover)] - 2.0  # type: ignore[no-any-return]
    if card == st.NONE:
        return _on_the_board(s, box, act)
    points = board.points_of(s, box, card)
    gift = _SECONDARY * board.offers_secondary(s, box, card, 1 - s.mover)
    if kind == st.SWAP:
        return gift - 0.3 * points - 0.3 * (card >= st.BATTLES)
    if kind == st.COMMIT:
        edge = box.troops[card, s.mover] - box.troops[card, 1 - s.mover] if card < st.BATTLES else 0
        return gift + 0.5 * edge - 0.3 * points
    return _on_the_board(s, box, act) - gift - _POINT * points


@inlined
def _on_the_board(s: State, box: Box, act: int) -> float:
    kind, card, source, target, count, from_south = st.unpacked(act)
    if kind == st.EVENT:
        more = _SECOND_EFFECT if box.effects[card, st.MAIN, 1, st.MOST] else 0.0
        return _effect(s, box.effects[card, st.MAIN, 0, st.WHOSE], source, target, count) + more
    if kind == st.EFFECT:
        return _effect(s, box.effects[s.card, s.part, s.step, st.WHOSE], source, target, count)
    if kind == st.RECRUIT:
        return _added(s, s.mover, RESERVE, count)
    if kind == st.DEPLOY:
        return _effect(s, st.OWN, RESERVE, FIELD, count)
    if kind == st.MOVE:
        left = _added(
            s, s.mover, st.NORTH if target == st.CENTRAL else st.CENTRAL, from_south - count
        )
        return left + _added(s, s.mover, st.SOUTH, -from_south) + _added(s, s.mover, target, count)
    if kind == st.WITHDRAW:
        return _added(s, s.mover, target, s.cubes[s.mover, FIELD])
    if kind == st.PLACE or kind == st.REMOVE:
        return _by_die(
            s, box, kind, s.tries if card == st.NONE else board.points_of(s, box, card), target
        )
    return 0.0


@inlined
def _by_die(s: State, box: Box, kind: int, tries: int, region: int) -> float:
    if kind == st.REMOVE:
        miss = 1 - min(board.removing_face(s, box, s.mover, region), 6) / 6
        return (1 - miss**tries) * (_effect(s, st.RIVAL, region, SUPPLY, 1) - 0.1)
    hits = tries * board.placing_faces(s, box, s.mover, region) / 6  # later tries go elsewhere
    hits = min(hits, 0.9 * s.cubes[s.mover, RESERVE]) if tries > 1 else hits
    return hits * _effect(s, st.OWN, RESERVE, region, 1)


@called
def _effect(s: State, whose: int, source: int, target: int, count: int) -> float:
    side = s.mover ^ (whose == st.RIVAL)
    change = _added(s, side, source, -count) + _added(s, side, target, count)
    return -change if whose == st.RIVAL else change


@called
def _added(s: State, side: int, zone: int, count: int) -> float:
    """What `count` more cubes in a zone are worth to their side."""
    if zone < st.REGIONS:
        lead = board.lead(s, side, zone) + _SPAN
        return float(_REGION[lead + count] - _REGION[lead])
    if zone == FIELD:
        mine, theirs = board.troops(s, side), board.troops(s, 1 - side)
        return float(_FIELD[mine + count, theirs] - _FIELD[mine, theirs])
    if zone == SUPPLY or (s.round_number == st.ROUNDS and s.held[side] <= 2):  # too late
        return 0.0
    return float(_RESERVE[s.cubes[side, zone] + count] - _RESERVE[s.cubes[side, zone]])
