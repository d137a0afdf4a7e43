"""The legal actions of the side to move, which depend on nothing that this side cannot see.

Each `_add` function writes actions to `out` after the `size` that it already holds, and returns
the new size.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, lowest_bit
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import REPAIR_COST, RESULT_COUNT
from cinco.cousins.engine.state import (
    CENTRAL,
    NONE,
    NORTH,
    SOUTH,
    Box,
    PackedAction,
    State,
    has_bit,
    pack_action,
)

Actions = NDArray[np.int64]  # of packed actions
_ALL_ZONES = (1 << st.ZONES) - 1


@called
def list_options(state: State, box: Box, out: Actions) -> int:
    """Fill `out` with the mover's legal actions, in a fixed order, and return their count."""
    phase = state.phase
    if phase <= st.ACTING:
        return _list_card_options(state, box, out)
    size = 0
    if phase == st.PLACING:
        size = _add_placements(state, box, NONE, state.placed, out, size)
    elif phase <= st.OFFERED:
        base = pack_action(st.EFFECT, NONE, 0, 0, 0, 0)
        size = _add_effects(state, box, state.card, state.part, state.step, base, out, size)
    elif phase <= st.DEFENDING:
        size = _list_battle_options(state, box, out)
    elif phase == st.WITHDRAWING:
        for region in range(st.REGIONS):
            if abs(region - box.region[state.field]) <= 1:  # the field's region or a neighbour
                size = _add(out, size, pack_action(st.WITHDRAW, NONE, 0, region, 0, 0))
        size = _add(out, size, pack_action(st.WITHDRAW, NONE, 0, st.RESERVE, 0, 0))
    elif phase == st.KEEPING:
        size = _add(out, size, st.KEEP)
        size = _add(out, size, st.DISCARD)
    if phase == st.PLACING or phase == st.OFFERED or st.CAUGHT <= phase <= st.DEFENDING:
        size = _add(out, size, st.DECLINE)
    return size


@inlined
def _add(out: Actions, size: int, action: PackedAction) -> int:
    out[size] = action
    return size + 1


@inlined
def _lowest_index(mask: int) -> int:
    return bit_length(lowest_bit(mask)) - 1


@called
def _list_card_options(state: State, box: Box, out: Actions) -> int:
    """Fill `out` with the ways to swap, commit or play a card, and return their count."""
    cards = state.hands[state.mover]
    if state.phase == st.COMMITTING and (cards & st.BATTLE_CARDS):
        cards &= st.BATTLE_CARDS
    size = 0
    while cards:
        card = _lowest_index(cards)
        cards &= cards - 1
        if state.phase == st.ACTING:
            base = pack_action(st.EVENT, card, 0, 0, 0, 0)
            size = _add_effects(state, box, card, st.MAIN, 0, base, out, size)
            size = _add_commands(state, box, card, out, size)
        else:
            kind = st.SWAP if state.phase == st.SWAPPING else st.COMMIT
            size = _add(out, size, pack_action(kind, card, 0, 0, 0, 0))
    return size


@inlined
def _add_commands(state: State, box: Box, card: int, out: Actions, size: int) -> int:
    """Add the ways to spend a card's command points. Recruiting no cubes is always one of them."""
    points = board.points_of(state, box, card)
    side = state.mover
    for count in range(min(points, state.cubes[side, st.SUPPLY]) + 1):
        size = _add(out, size, pack_action(st.RECRUIT, card, 0, 0, count, 0))
    if board.is_allowed(state, box, st.DEPLOY):
        for count in range(1, min(points, state.cubes[side, st.RESERVE]) + 1):
            size = _add(out, size, pack_action(st.DEPLOY, card, 0, 0, count, 0))
    if board.is_allowed(state, box, st.MOVE):
        size = _add_moves(state, card, points, out, size)
    if board.is_allowed(state, box, st.PLACE):
        size = _add_placements(state, box, card, 0, out, size)
    if board.is_allowed(state, box, st.REMOVE):
        for region in range(st.REGIONS):
            if board.removing_face(state, box, side, region):
                size = _add(out, size, pack_action(st.REMOVE, card, 0, region, 0, 0))
    return size


@inlined
def _add_moves(state: State, card: int, points: int, out: Actions, size: int) -> int:
    """Add the moves of up to `points` cubes into one region from its neighbours."""
    side = state.mover
    for count in range(1, min(points, state.cubes[side, CENTRAL]) + 1):
        size = _add(out, size, pack_action(st.MOVE, card, 0, NORTH, count, 0))
        size = _add(out, size, pack_action(st.MOVE, card, 0, SOUTH, count, 0))
    for from_north in range(min(points, state.cubes[side, NORTH]) + 1):
        fewest = 0 if from_north else 1
        most = min(points - from_north, state.cubes[side, SOUTH])
        for from_south in range(fewest, most + 1):
            count = from_north + from_south
            size = _add(out, size, pack_action(st.MOVE, card, 0, CENTRAL, count, from_south))
    return size


@called
def open_regions(state: State, box: Box, placed: int) -> int:
    """Return a mask of the regions where the mover could place a cube, less the mask `placed`."""
    side = state.mover
    regions = 0
    for region in range(st.REGIONS):
        if state.cubes[side, st.RESERVE] and board.placing_faces(state, box, side, region):
            regions |= 1 << region
    return regions & ~placed


@inlined
def _add_placements(state: State, box: Box, card: int, placed: int, out: Actions, size: int) -> int:
    """Add a try at placing in each open region. `card` is NONE after a card's first try."""
    regions = open_regions(state, box, placed)
    for region in range(st.REGIONS):
        if has_bit(regions, region):
            size = _add(out, size, pack_action(st.PLACE, card, 0, region, 0, 0))
    return size


@called
def _add_effects(
    state: State,
    box: Box,
    card: int,
    part: int,
    step: int,
    base: PackedAction,
    out: Actions,
    size: int,
) -> int:
    """Add each way to carry out one effect of a card. `base` holds the actions' kind and card."""
    whose = box.effects[card, part, step, st.WHOSE]
    most = box.effects[card, part, step, st.MOST]
    sources = _actual_zones(state, box, box.effects[card, part, step, st.SOURCES])
    while sources:
        source = _lowest_index(sources)
        sources &= sources - 1
        targets = _actual_zones(state, box, box.effects[card, part, step, st.TARGETS])
        targets &= ~(1 << source)
        while targets:
            target = _lowest_index(targets)
            targets &= targets - 1
            for count in range(1, min(most, _available_cubes(state, whose, source)) + 1):
                size = _add(out, size, base | pack_action(0, NONE, source, target, count, 0))
    return size


@called
def can_resolve(state: State, box: Box) -> bool:
    """Return whether the pending effect has a cube to shift, and another zone to put it in."""
    card = state.card
    whose = box.effects[card, state.part, state.step, st.WHOSE]
    sources = _actual_zones(state, box, box.effects[card, state.part, state.step, st.SOURCES])
    targets = _actual_zones(state, box, box.effects[card, state.part, state.step, st.TARGETS])
    for zone in range(st.ZONES):
        other_targets = targets & ~(1 << zone)
        if has_bit(sources, zone) and other_targets and _available_cubes(state, whose, zone):
            return True
    return False


@inlined
def _actual_zones(state: State, box: Box, places: int) -> int:
    """Return an effect's mask of zones, with the field's region in place of BATTLE_REGION."""
    zones = places & _ALL_ZONES
    if has_bit(places, st.BATTLE_REGION):
        zones |= 1 << box.region[state.field]
    return int(zones)


@called
def _available_cubes(state: State, whose: int, zone: int) -> int:
    """Count the cubes that an effect on OWN, RIVAL or FRENCH cubes could take from a zone."""
    if whose == st.FRENCH:
        return int(st.FRENCH_CUBES - state.french[0] - state.french[1])
    if whose == st.RIVAL and zone == st.FIELD:
        return board.troops(state, 1 - state.mover)
    return int(state.cubes[board.owner_of_cubes(state, whose), zone])


@inlined
def _list_battle_options(state: State, box: Box, out: Actions) -> int:
    """Fill `out` with the claims, the answers to one, or the repairs, and return their count."""
    size = 0
    if state.phase == st.DOUBTING:
        size = _add(out, size, st.ACCEPT)
        return _add(out, size, st.CHALLENGE)
    if state.phase == st.CLAIMING:
        for result in range(RESULT_COUNT):
            size = _add(out, size, pack_action(st.CLAIM, NONE, 0, 0, 0, result))
        return size
    points = board.spare_points(state, box, state.mover)
    caught = state.phase == st.CAUGHT
    roll = state.attack_roll if caught else state.defence_roll
    for result in range(RESULT_COUNT):
        if caught and result != state.claim:  # a liar may only make the claim true
            continue
        if 0 < REPAIR_COST[roll, result] <= points:
            size = _add(out, size, pack_action(st.REPAIR, NONE, 0, 0, 0, result))
    return size
