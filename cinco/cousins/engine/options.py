"""What the side to move may do. It depends on nothing that this side cannot see.

Each function writes actions to `out` from index `n` on, and returns the next free index.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, lowest_bit
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import REPAIR_COST
from cinco.cousins.engine.state import CENTRAL, NONE, NORTH, SOUTH, Box, State, action

Actions = NDArray[np.int64]


@called
def list_options(s: State, box: Box, out: Actions) -> int:
    """Fill `out` with the legal actions, in a fixed order, and say how many there are."""
    phase, n = s.phase, 0
    if phase <= st.ACTING:
        return _card_options(s, box, out)
    if phase == st.PLACING:
        n = _placements(s, box, NONE, s.placed, out, n)
    elif phase <= st.OFFERED:
        n = _effects(s, box, s.card, s.part, s.step, action(st.EFFECT, NONE, 0, 0, 0, 0), out, n)
    elif phase <= st.DEFENDING:
        n = _battle_options(s, box, out)
    elif phase == st.WITHDRAWING:
        for zone in range(st.RESERVE + 1):
            if zone == st.RESERVE or abs(zone - box.region[s.field]) < 2:
                n = _add(out, n, action(st.WITHDRAW, NONE, 0, zone, 0, 0))
    elif phase == st.KEEPING:
        n = _add(out, _add(out, n, st.KEEP), st.DISCARD)
    if phase == st.PLACING or phase == st.OFFERED or st.CAUGHT <= phase <= st.DEFENDING:
        n = _add(out, n, st.DECLINE)
    return n


@inlined
def _add(out: Actions, n: int, act: int) -> int:
    out[n] = act
    return n + 1


@called
def _card_options(s: State, box: Box, out: Actions) -> int:
    cards, n = s.hands[s.mover], 0
    if s.phase == st.COMMITTING and cards & st.BATTLE_CARDS:
        cards &= st.BATTLE_CARDS
    while cards:
        card = bit_length(lowest_bit(cards)) - 1
        cards &= cards - 1
        if s.phase == st.ACTING:
            n = _effects(s, box, card, st.MAIN, 0, action(st.EVENT, card, 0, 0, 0, 0), out, n)
            n = _commands(s, box, card, out, n)
        else:
            n = _add(out, n, action(st.COMMIT if s.phase else st.SWAP, card, 0, 0, 0, 0))
    return n


@inlined
def _commands(s: State, box: Box, card: int, out: Actions, n: int) -> int:
    points, side = board.points_of(s, box, card), s.mover
    for count in range(min(points, s.cubes[side, st.SUPPLY]) + 1):
        n = _add(out, n, action(st.RECRUIT, card, 0, 0, count, 0))
    if board.allowed(s, box, st.DEPLOY):
        for count in range(1, min(points, s.cubes[side, st.RESERVE]) + 1):
            n = _add(out, n, action(st.DEPLOY, card, 0, 0, count, 0))
    if board.allowed(s, box, st.MOVE):
        n = _moves(s, card, points, out, n)
    if board.allowed(s, box, st.PLACE):
        n = _placements(s, box, card, 0, out, n)
    if board.allowed(s, box, st.REMOVE):
        for region in range(st.REGIONS):
            if board.removing_face(s, box, side, region):
                n = _add(out, n, action(st.REMOVE, card, 0, region, 0, 0))
    return n


@inlined
def _moves(s: State, card: int, points: int, out: Actions, n: int) -> int:
    for count in range(1, min(points, s.cubes[s.mover, CENTRAL]) + 1):
        n = _add(out, n, action(st.MOVE, card, 0, NORTH, count, 0))
        n = _add(out, n, action(st.MOVE, card, 0, SOUTH, count, 0))
    for north in range(min(points, s.cubes[s.mover, NORTH]) + 1):
        for south in range(0 if north else 1, min(points - north, s.cubes[s.mover, SOUTH]) + 1):
            n = _add(out, n, action(st.MOVE, card, 0, CENTRAL, north + south, south))
    return n


@called
def open_regions(s: State, box: Box, placed: int) -> int:
    """The regions in which a try could add a cube."""
    regions = 0
    for region in range(st.REGIONS):
        if s.cubes[s.mover, st.RESERVE] and board.placing_faces(s, box, s.mover, region):
            regions |= 1 << region
    return regions & ~placed


@inlined
def _placements(s: State, box: Box, card: int, placed: int, out: Actions, n: int) -> int:
    regions = open_regions(s, box, placed)
    for region in range(st.REGIONS):
        if regions >> region & 1:
            n = _add(out, n, action(st.PLACE, card, 0, region, 0, 0))
    return n


@called
def _effects(
    s: State, box: Box, card: int, part: int, step: int, base: int, out: Actions, n: int
) -> int:
    whose, most = box.effects[card, part, step, st.WHOSE], box.effects[card, part, step, st.MOST]
    sources = _zones(s, box, box.effects[card, part, step, st.SOURCES])
    while sources:
        source = bit_length(lowest_bit(sources)) - 1
        sources &= sources - 1
        targets = _zones(s, box, box.effects[card, part, step, st.TARGETS]) & ~(1 << source)
        while targets:
            target = bit_length(lowest_bit(targets)) - 1
            targets &= targets - 1
            for count in range(1, min(most, _available(s, whose, source)) + 1):
                n = _add(out, n, base | action(0, NONE, source, target, count, 0))
    return n


@called
def can_resolve(s: State, box: Box) -> bool:
    """Whether the mover could carry out the pending effect."""
    whose = box.effects[s.card, s.part, s.step, st.WHOSE]
    sources = _zones(s, box, box.effects[s.card, s.part, s.step, st.SOURCES])
    targets = _zones(s, box, box.effects[s.card, s.part, s.step, st.TARGETS])
    for zone in range(st.ZONES):
        if sources >> zone & 1 and targets & ~(1 << zone) and _available(s, whose, zone):
            return True
    return False


@inlined
def _zones(s: State, box: Box, zones: int) -> int:
    return int((zones | zones >> st.BATTLE_REGION << box.region[s.field]) & (1 << st.ZONES) - 1)


@called
def _available(s: State, whose: int, zone: int) -> int:
    if whose == st.FRENCH:
        return int(st.FRENCH_CUBES - s.french[0] - s.french[1])
    if whose == st.RIVAL and zone == st.FIELD:
        return board.troops(s, 1 - s.mover)
    return int(s.cubes[s.mover ^ whose, zone])


@inlined
def _battle_options(s: State, box: Box, out: Actions) -> int:
    n = 0
    if s.phase == st.DOUBTING:
        return _add(out, _add(out, n, st.ACCEPT), st.CHALLENGE)
    if s.phase == st.CLAIMING:
        for result in range(16):
            n = _add(out, n, action(st.CLAIM, NONE, 0, 0, 0, result))
        return n
    points = board.spare_points(s, box, s.mover)
    roll = s.attack_roll if s.phase == st.CAUGHT else s.defence_roll
    for result in range(16):
        if 0 < REPAIR_COST[roll, result] <= points and (s.phase != st.CAUGHT or result == s.claim):
            n = _add(out, n, action(st.REPAIR, NONE, 0, 0, 0, result))
    return n
